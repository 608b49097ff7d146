"""The number columns two by two."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Indices, thinned
from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.scenes.data.rows import visible_rows
from mlexplorer.scenes.exploring.columns import links, shows_classes

_ROWS_DRAWN, _ROWS_MEASURED = 800, 100_000


@dataclass(frozen=True, eq=False)
class Pairs:
    names: tuple[str, ...]
    correlations: Array
    points: Array
    """(a sample of the rows, columns)"""
    classes: Indices
    is_sample: bool
    others: int
    """Number columns that are not shown."""


@np.errstate(all="ignore")
def pairs(problem: TableProblem, most: int, progress: Progress) -> Pairs:
    """The target, if it is a number, and the columns that go most closely with it."""
    target = problem.target if problem.paradigm == "supervised" else None
    ranked = [*([target.name] if target else []), *links(problem, progress)] if target else problem.choice.inputs
    numbers = [c for c in map(problem.table.column, ranked) if c.kind == "number" and not c.is_identifier]
    if len(numbers) < 2:
        raise InputError("There are fewer than two number columns, so there are no pairs to draw.")
    rows = visible_rows(problem)[0]
    rows = rows[thinned(len(rows), _ROWS_MEASURED)]
    table = np.column_stack([column.values[rows] for column in numbers[:most]])
    some = thinned(len(rows), _ROWS_DRAWN)
    classes = target.values[rows[some]] if target and shows_classes(problem) else np.zeros(len(some), np.intp)
    names = tuple(column.name for column in numbers[:most])
    return Pairs(names, correlations(table), table[some], classes, len(some) < len(rows), len(numbers) - len(names))


def correlations(table: Array) -> Array:
    """Pearson's, each over the rows that have both values."""
    known = np.isfinite(table) * 1.0
    x = np.where(known, table - np.nansum(table, axis=0) / known.sum(axis=0), 0)
    x /= np.abs(x).max(axis=0, initial=1e-300)
    counts, sums = known.T @ known, x.T @ known
    spreads = (x**2).T @ known - sums**2 / counts
    return np.asarray(((x.T @ x - sums * sums.T / counts) / np.sqrt(spreads * spreads.T)).clip(-1, 1))
