"""The one point that the user is asking about."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from mlexplorer.core.arrays import Matrix, Values
from mlexplorer.data.features.images import PictureEncoder
from mlexplorer.data.split import Part
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.scenes.data.rows import is_visible

_FIRST_ROWS = 12


@dataclass(frozen=True, eq=False)
class Query:
    """A row of the table, with some inputs replaced; or, without a row, the typical point with them replaced."""

    row: int | None = None
    changed: Mapping[str, Values] = field(default_factory=dict)
    """By column: an array of one value, as `Column.values` holds them."""

    def inputs(self, problem: TableProblem, names: Sequence[str] | None = None) -> dict[str, Values]:
        """Of these `names`, or of all."""
        row, names = self.row_in(problem), problem.features.inputs if names is None else names
        own = {} if row is None else {name: problem.table.column(name).values[row : row + 1] for name in names}
        return own | {name: values for name, values in self.changed.items() if name in names}

    def features(self, problem: TableProblem) -> Matrix:
        stale = problem.following(self.changed)
        return problem.features_at({name: each for name, each in self.inputs(problem).items() if name not in stale})

    def value(self, problem: TableProblem, name: str) -> float:
        """Of a number or category input. A gap reads as the value that fills it."""
        column, given = problem.table.column(name), self.inputs(problem, [name]).get(name)
        if given is None or np.isnan(given[0]) or (column.kind == "category" and given[0] < 0):
            return problem.features.typical[name]
        return float(given[0])

    def truth(self, problem: TableProblem) -> float | None:
        """Known only for a row as it stands in the table."""
        row, target = self.row_in(problem), problem.target
        if row is None or self.changed or target is None or target.missing[row] or problem.paradigm == "unsupervised":
            return None
        return float(target.values[row])

    def row_in(self, problem: TableProblem) -> int | None:
        """None once its row is erased, or sealed by another split."""
        return self.row if self.row is not None and is_visible(problem, self.row) else None

    def with_value(self, name: str, value: float) -> "Query":
        return Query(self.row, {**self.changed, name: np.array([value])})


def first_query(problem: TableProblem) -> Query:
    """A held-out row if there is one, since that is what predictions are for."""
    rows = [*problem.rows(Part.VALIDATION)[:_FIRST_ROWS]] or [*problem.rows(Part.TRAIN)[:_FIRST_ROWS]]
    if problem.features.has(PictureEncoder):  # of the first few, the one with the most to see
        pictures = problem.table.column(problem.features.picture.column).values
        rows.sort(key=lambda row: -pictures[row].std(axis=(0, 1)).sum())
    return Query(int(rows[0]) if rows else None)


def saved_query(problem: TableProblem, row: int | None, values: Mapping[str, float | str]) -> Query:
    """From a file, so values that do not suit their columns are passed over."""
    changed = {}
    for name in problem.features.inputs:
        column, value = problem.table.column(name), values.get(name)
        if isinstance(value, str) and column.kind == "text":
            changed[name] = np.array([value], dtype=object)
        elif isinstance(value, float) and (column.is_numeric or value in range(len(column.levels))):
            changed[name] = np.array([value])
    query = Query(row, changed)
    return query if changed or query.row_in(problem) is not None else first_query(problem)
