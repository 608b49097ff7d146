"""Columns that give the target away: a model that uses them scores well, and has learned nothing."""

from collections.abc import Sequence
from itertools import combinations, pairwise

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Values, thinned
from mlexplorer.data.dataset import Column, Dataset

_ROWS_READ, _FEWEST_ROWS, _SPARE_ROWS = 1_000, 12, 10
_EXACT = 1e-6
"""The share of the target's variance that rounding may leave unexplained."""
_FEW, _MOST_SUMMED, _MOST_PAIRED = 4, 200, 30


def recodings_of(dataset: Dataset, target: str | None) -> tuple[str, ...]:
    """Columns that are the target in other words or in other units."""

    def find(goal: Column) -> tuple[str, ...]:
        rows = np.flatnonzero(~goal.missing)
        rows = rows[thinned(len(rows), _ROWS_READ)]
        known = goal.take(rows)
        others = (c for c in dataset.columns if c is not goal and c.kind in ("number", "category"))
        return tuple(column.name for column in others if _recodes(column.take(rows), known, goal.holds_classes))

    if target is None or dataset.column(target).kind not in ("number", "category"):
        return ()
    return dataset.remember(("recodings", target), lambda: find(dataset.column(target)))


def determining(table: Dataset, inputs: Sequence[str], target: Column, rows: Indices) -> tuple[str, ...]:
    """A few of the inputs from which the target follows exactly: by a sum, a product, a sign or a list."""
    rows = rows[~target.missing[rows]]
    rows = rows[thinned(len(rows), _ROWS_READ)]
    y = target.values[rows]
    if len(rows) < _FEWEST_ROWS or not np.ptp(y):
        return ()
    columns = [table.column(name).take(rows) for name in inputs if table.column(name).kind in ("number", "category")]
    numbers = [column for column in columns if column.kind == "number" and not column.gaps and np.ptp(column.values)]
    for column in columns:
        if column.kind == "category" and _lists(column.values, y):
            return (column.name,)
    if target.kind == "number":
        positive = [column for column in numbers if column.values.min() > 0 and y.min() > 0]
        summed = _summed(numbers, [column.values for column in numbers], y)
        return summed or _summed(positive, [np.log(column.values) for column in positive], np.log(y.clip(1e-300)))
    if np.sort(np.bincount(y))[-2] < _SPARE_ROWS:  # a handful of rows can fall on one side by chance
        return ()
    signs: list[tuple[tuple[str, ...], Array]] = [((column.name,), column.values) for column in numbers]
    signs += [((a.name, b.name), a.values - b.values) for a, b in combinations(numbers[:_MOST_PAIRED], 2)]
    return next((names for names, values in signs if _cuts(values, y)), ())


def _recodes(column: Column, target: Column, is_classes: bool) -> bool:
    both = ~column.missing
    x, y = column.values[both], target.values[both]
    if len(x) < max(2 * _SPARE_ROWS, len(both) / 2) or not (np.ptp(x) and np.ptp(y)):
        return False
    if is_classes or column.kind == "category":
        return column.distinct == len(np.unique(y)) and _lists(x, y)
    forms = [(x, y), *([(x, np.log(y))] if y.min() > 0 else []), *([(np.log(x), y)] if x.min() > 0 else [])]
    with np.errstate(all="ignore"):
        return any(1 - np.corrcoef(*form)[0, 1] ** 2 < _EXACT for form in forms)


def _lists(x: Values, y: Values) -> bool:
    """Whether each value of x goes with one value of y, and comes often enough for that to mean something."""
    _, first, places = np.unique(x, return_index=True, return_inverse=True)
    return 1 < len(first) <= len(x) / 4 and bool((y == y[first][places]).all())


def _summed(columns: list[Column], values: list[Array], y: Array) -> tuple[str, ...]:
    if not 0 < len(columns) <= min(_MOST_SUMMED, len(y) - _SPARE_ROWS):
        return ()
    x, y = ((each - each.mean(axis=0)) / each.std(axis=0) for each in (np.column_stack(values), y))
    if not np.isfinite(x).all():
        return ()
    largest = np.sort(np.argsort(-np.abs(np.linalg.lstsq(x, y)[0]), kind="stable")[:_FEW])
    weights = np.linalg.lstsq(x[:, largest], y)[0]
    if not np.mean((x[:, largest] @ weights - y) ** 2) < _EXACT:
        return ()
    return tuple(columns[j].name for j in largest[weights**2 > _EXACT])


def _cuts(values: Array, y: Indices) -> bool:
    """Whether each class has a stretch of the values to itself."""
    ends = sorted((values[y == k].min(), values[y == k].max()) for k in np.flatnonzero(np.bincount(y)))
    return all(below[1] < above[0] for below, above in pairwise(ends))
