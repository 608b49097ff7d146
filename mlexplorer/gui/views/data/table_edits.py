"""Typing in the table. A worked example is retyped as a whole; in other data a cell is edited like a painted point."""

from itertools import count

import numpy as np

from mlexplorer.core.arrays import Mask
from mlexplorer.core.errors import InputError
from mlexplorer.core.wording import listed
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.edits import PointEdit, apply_edits
from mlexplorer.data.split import Part
from mlexplorer.data.typed import TypedTable
from mlexplorer.engine.changes import DataChange
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.data.point_tools import MOST_EDITED_ROWS
from mlexplorer.gui.widgets.type_over import numbers_in
from mlexplorer.workspace.revisions import with_features, with_typed_table


def can_type(problem: TableProblem, column: Column | None, row: int) -> bool:
    is_plain = column is not None and column.kind in ("number", "category")
    return is_plain and problem.table.rows <= MOST_EDITED_ROWS and problem.dealt[row] != Part.TEST


class TableEdits:
    def __init__(self, session: Session) -> None:
        self.session = session

    def set_cell(self, column: Column, row: int, text: str) -> None:
        if self.session.dataset.is_worked:
            self._retype(self._typed().with_cell(column.name, self._place_of(row), text))
            return
        if column.kind == "category" and text.strip() not in column.levels:
            raise InputError(f"{column.name} is {listed(column.levels, last='or')}, and cannot be '{text}'.")
        cell = text.strip() if column.kind == "category" else float(numbers_in(text)[0])
        self.session.edit_points([PointEdit(row=row, cells=((column.name, cell),))], "edit of a cell")

    def leave_out(self, row: int) -> None:
        """Or take it back."""
        session = self.session
        if row >= session.dataset.rows:
            session.edit_points([PointEdit(row=row, part=Part.UNUSED)], "erasing")
            return
        if session.snapshot.table.parts[row] == Part.VALIDATION:
            raise InputError(
                f"Row {row + 1:,} is a validation row. Picking those out would raise the score of the very same model. "
                "Use a filter, under Analyze ▸ Prepare, which treats all rows alike."
            )
        rows = sorted(set(session.experiment.features.left_out) ^ {row})
        session.apply(with_features(session.experiment, session.step, left_out=rows), "leaving out a row")

    def rename(self, old: str, text: str) -> None:
        self._retype(self._typed().renamed(old, text.strip()), (old, text.strip()))

    def add_row(self) -> None:
        self._retype(self._typed().with_row())

    def remove_row(self, row: int) -> None:
        if self._edited()[1].sum() < 2:
            raise InputError("One row must be left.")
        self._retype(self._typed().without_row(self._place_of(row)))

    def add_column(self) -> None:
        taken = {name.casefold() for name in self.session.dataset.names}
        self._retype(self._typed().with_column(next(name for n in count(len(taken)) if (name := f"x{n}") not in taken)))

    def remove_column(self) -> None:
        dataset = self.session.dataset
        target = self.session.experiment.features.spelled_out(dataset).target
        others = [name for name in dataset.names if name != target]
        if len(others) < 2:
            raise InputError("One column must be left to learn from.")
        self._retype(self._typed().without_column(others[-1]))

    def _edited(self) -> tuple[Dataset, Mask]:
        """As last asked for, which the frame may lag behind; and which of its rows have not been erased."""
        dataset, changes = self.session.dataset, self.session.experiment.restarted(self.session.step).changes
        edits = [change.point for change in changes if isinstance(change, DataChange)]
        table, parts = apply_edits(dataset, np.zeros(dataset.rows, np.int8), edits)
        return table, parts != Part.UNUSED

    def _typed(self) -> TypedTable:
        table, kept = self._edited()
        return TypedTable.of(table.take(kept))

    def _place_of(self, row: int) -> int:
        kept = self._edited()[1]
        if row >= len(kept) or not kept[row]:
            raise InputError(f"Row {row + 1} has been erased.")
        return int(kept[:row].sum())

    def _retype(self, typed: TypedTable, renamed: tuple[str, str] = ("", "")) -> None:
        session = self.session
        experiment, dataset = with_typed_table(session.experiment, session.dataset, typed, session.step, renamed)
        session.apply(experiment, "typing", dataset, is_same_data=True)
