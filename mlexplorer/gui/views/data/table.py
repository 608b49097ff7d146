"""The data as rows and columns. Choosing a row chooses its point, and back."""

from functools import partial

import numpy as np
from PySide6.QtGui import QShowEvent

from mlexplorer.core import limits
from mlexplorer.core.arrays import Indices
from mlexplorer.core.errors import InputError
from mlexplorer.data.dataset import Column
from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.gui.runtime.jobs import Job
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.data.table_edits import TableEdits, can_type
from mlexplorer.gui.views.view import THE_DATA, View
from mlexplorer.gui.widgets.basic import Choice, button, column, label
from mlexplorer.gui.widgets.cell_grid import HEADER, Cell, CellGrid, Cells, Heading, cell_of, heading_of
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.gui.widgets.type_over import TypeOver
from mlexplorer.scenes.data.query import Query
from mlexplorer.scenes.data.table import Summary, can_predict, ordered_rows, predicted_cells, summaries
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.workspace.arrangement import Choices

_PART_NAMES = {Part.TRAIN: "train", Part.VALIDATION: "validation", Part.TEST: "test", Part.UNUSED: "left out"}
_FILTERS = {"all": None, "train": Part.TRAIN, "validation": Part.VALIDATION, "left out": Part.UNUSED}
_MOST_COPIED = 50_000
_SEALED = Cell("sealed", is_muted=True)


class TableCells(Cells):
    """The target first, then its prediction, which has no column of data, then the rest in the table's order."""

    def __init__(self, problem: TableProblem, predicts: bool, by: str | None, descending: bool) -> None:
        self.problem, target = problem, problem.target
        others = [each for each in problem.table.columns if each is not target]
        self.columns: list[Column | None] = [target] if target else []
        self.columns += [None, *others] if predicts else others
        self.order: Indices = np.zeros(0, np.intp)
        self.summaries: dict[str, Summary] = {}
        self.predictions: dict[int, tuple[str, int | None]] = {}
        self._inputs, self._arrows = set(problem.choice.inputs), {by: " ▾" if descending else " ▴"}
        self.headings = [self._heading(each) for each in self.columns]
        self.gutter = 76 + 8 * len(f"{len(problem.parts):,}")
        self.header_height = 36 if problem.table.is_worked else self.header_height
        self.row_height = 38 if any(each.kind == "image" for each in others) else 22

    def show_order(self, order: Indices) -> None:
        self.order, self.rows = order, len(order)

    def part(self, row: int) -> Part:
        return Part(self.problem.dealt[self.order[row]])

    def cell(self, row: int, column: int) -> Cell:
        if self.part(row) == Part.TEST:
            return _SEALED
        if data := self.columns[column]:
            return cell_of(data, self.order[row], self.headings[column].is_classes)
        text, class_index = self.predictions.get(int(self.order[row]), ("", None))
        return Cell(text, class_index=class_index)

    def row_label(self, row: int) -> tuple[str, str]:
        return f"{self.order[row] + 1:,}", _PART_NAMES[self.part(row)]

    def summary(self, column: int) -> Summary | None:
        data = self.columns[column]
        return self.summaries.get(data.name) if data and not self.problem.table.is_worked else None

    def _heading(self, data: Column | None) -> Heading:
        problem = self.problem
        if data is None:
            assert problem.target
            beside = heading_of(problem.target, "", bool(problem.classes))
            return Heading("prediction", "at this step", beside.width, beside.is_right)
        is_target = data.name == problem.target_name
        role = "feature" if data.name in self._inputs else "not used"
        if data.formula:
            role += ", computed"
        if is_target:
            role = "hidden label" if problem.paradigm == "unsupervised" else "target"
        return heading_of(data, role + self._arrows.get(data.name, ""), is_target and bool(problem.classes))


class TableView(View):
    name, title, rank, group = "table", "Table", 5, THE_DATA
    summary = "The rows and columns. Choosing a row chooses its point."
    uses_query = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._is_released = False
        self.grid = CellGrid(
            "Table of the data", "Test rows are not counted. Click to sort, and double-click a cell to type."
        )
        self.shown = Choice("Rows shown", "Which part of the split the table lists.", "quiet")
        self.shown.offer([(name, f"{name.capitalize()} rows") for name in _FILTERS], "all")
        self.edits, self.hint = TableEdits(session), label("", "muted")
        self.typing_tools = (
            button("+ row", self.edits.add_row, "Add a copy of the last row, to type over.", "quiet"),
            button("− row", self._remove_row, "Remove the chosen row, or else the last.", "quiet"),
            button("+ column", self.edits.add_column, "Add a feature.", "quiet"),
            button("− column", self.edits.remove_column, "Remove the last column that is not the target.", "quiet"),
        )
        self.leave_out = button("Leave out", self._leave_out, "Leave out the chosen row, or take it back.", "quiet")
        for widget in self.hint, *self.typing_tools, self.leave_out, self.shown:
            self.tools.addWidget(widget)
        self.setLayout(column(self.grid))
        self.cells: TableCells | None = None
        self._snapshot = session.snapshot
        self._by: str | None = None
        self._descending = False
        self._sorting: Job | None = None
        self._counting: Job | None = None
        self._asked: set[str] = set()
        self._followed: Query | None = None
        self.shown.chosen.connect(self._rebuild)
        self.grid.pressed.connect(self._press)
        self.grid.opened.connect(self._type_over)
        self.grid.stepped.connect(self._step)
        self.grid.moved.connect(self._look)
        self.focus.changed.connect(self._follow_query)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.problem, TableProblem) and snapshot.problem.table.rows > 0

    def bind(self, snapshot: Snapshot) -> None:
        self._snapshot, self.cells = snapshot, None
        self._by = self._by if self._by in self._sortable() else None
        is_worked = snapshot.dataset.is_worked
        for widget in self.typing_tools:
            widget.setVisible(is_worked)
        self.shown.setVisible(not is_worked)
        self.leave_out.setVisible(not is_worked and type(snapshot.problem) is TableProblem)
        self.hint.setText("Click a cell to type." if is_worked else "")
        self._rebuild()

    def request(self, snapshot: Snapshot) -> Scene:
        rows = self.cells.order[self.grid.rows_in_sight()].tolist() if self.cells and self.cells.rows else []
        return Scene(predicted_cells, (tuple(rows),), READABLE)

    def draw(self, snapshot: Snapshot, scene: dict[int, tuple[str, int | None]]) -> None:
        is_edited, self._snapshot = snapshot.problem is not self._snapshot.problem, snapshot
        if is_edited:
            self._rebuild()
        if self.cells and scene != self.cells.predictions:
            self.cells.predictions = scene
            self.grid.viewport().update()

    def choices(self) -> Choices:
        return {"rows": self.shown.value, "sort": self._by, "descending": self._descending}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        rows, by = choices.get("rows"), choices.get("sort")
        self.shown.setCurrentIndex(list(_FILTERS).index(rows) if isinstance(rows, str) and rows in _FILTERS else 0)
        self._by = by if isinstance(by, str) and by in self._sortable() else None
        self._descending = choices.get("descending") is True
        self._rebuild()

    def table(self) -> list[list[str]]:
        """The data, without its sealed rows."""
        if not self.cells:
            return []
        problem = self.cells.problem
        rows, columns = self.cells.order[problem.dealt[self.cells.order] != Part.TEST], problem.table.columns
        limits.refuse_above(len(rows) * len(columns), _MOST_COPIED, "cells to copy")
        plain = [each for each in columns if each.kind != "image"]
        return [[each.name for each in plain], *([each.text_of(each.values[row]) for each in plain] for row in rows)]

    def release(self) -> None:
        for job in self._sorting, self._counting:
            if job:
                job.cancel()
        self._sorting = self._counting = None
        self._is_released = True

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_released:  # its jobs were cancelled when it was hidden
            self._rebuild()
        else:
            self._look()

    def _sortable(self) -> list[str]:
        return [each.name for each in self._snapshot.table.table.columns if each.kind != "image"]

    def _rebuild(self) -> None:
        self.release()
        problem, part, by, descending = self._snapshot.table, _FILTERS[self.shown.value], self._by, self._descending
        old, self.cells = self.cells, TableCells(problem, can_predict(self._snapshot), by, descending)
        self._asked, self._is_released = set(), False
        if old:  # they stand in until the new ones are counted, or painting points would make them flicker
            self.cells.summaries, self.cells.predictions = old.summaries, old.predictions
        self._show_order(ordered_rows(problem, part, None, False))
        if by:
            self._sorting = self.session.jobs.start(
                "", lambda _: ordered_rows(problem, part, by, descending), self._show_sorted
            )

    def _show_order(self, order: Indices) -> None:
        assert self.cells
        self.cells.show_order(order)
        self.grid.show_cells(self.cells)
        self._follow_query(reveal=False)

    def _show_sorted(self, order: Indices) -> None:
        self._show_order(order)
        self.grid.verticalScrollBar().setValue(0)

    def _look(self) -> None:
        """Only the columns in sight are counted, and off this thread."""
        self.wants_scene.emit()
        if self.cells is None or self._counting or not self.isVisible():
            return
        problem, in_sight = self.cells.problem, (self.cells.columns[i] for i in self.grid.columns_in_sight())
        if names := [each.name for each in in_sight if each and each.name not in self._asked]:
            self._asked.update(names)
            self._counting = self.session.jobs.start("", lambda tick: summaries(problem, names, tick), self._counted)

    def _counted(self, found: dict[str, Summary]) -> None:
        assert self.cells
        self._counting = None
        self.cells.summaries |= found
        self.grid.viewport().update()
        self._look()

    def _follow_query(self, reveal: bool = True) -> None:
        query = self.focus.query
        if self.cells is None or (reveal and query is self._followed):
            return
        self._followed, row = query, query.row_in(self.cells.problem)
        places = [] if row is None else np.flatnonzero(self.cells.order == row).tolist()
        self._mark(places[0] if places else None)
        if places and reveal:
            self.grid.reveal_row(places[0])
        self.grid.viewport().update()

    def _mark(self, row: int | None) -> None:
        assert self.cells
        self.grid.chosen_row = row
        number = None if row is None else int(self.cells.order[row])
        verb = "Take back" if number in self.cells.problem.choice.left_out else "Leave out"
        self.leave_out.setText(f"{verb} row {number + 1:,}" if number is not None else "Leave out a row")
        self.leave_out.setEnabled(row is not None)
        self.grid.viewport().update()

    def _leave_out(self) -> None:
        if self.cells and self.grid.chosen_row is not None:
            self.edits.leave_out(int(self.cells.order[self.grid.chosen_row]))

    def _press(self, row: int, place: int) -> None:
        assert self.cells
        if self.cells.problem.table.is_worked and place >= 0 and self.cells.columns[place]:
            self._type_over(row, place)
        elif row != HEADER:
            self._choose(row)
        elif place >= 0 and (data := self.cells.columns[place]) and data.kind != "image":
            again = data.name == self._by  # rising, falling, and then as in the file
            self._by = None if again and self._descending else data.name
            self._descending = again and not self._descending
            self._rebuild()

    def _type_over(self, row: int, place: int) -> None:
        if not (self.cells and row < self.cells.rows and (data := self.cells.columns[place])):
            return
        self.grid.reveal_column(place)
        box, problem = self.grid.box(row, place), self.cells.problem
        if row == HEADER and problem.table.is_worked:
            box.setHeight(theme().px(24))
            TypeOver(self.grid.viewport(), box, "Name", data.name, partial(self.edits.rename, data.name))
        elif row != HEADER and can_type(problem, data, number := int(self.cells.order[row])):
            places = [each for each, column in enumerate(self.cells.columns) if column]
            after = next(((row, each) for each in places if each > place), (row + 1, places[0]))
            typed, text = partial(self.edits.set_cell, data, number), data.text_of(data.values[number])
            TypeOver(self.grid.viewport(), box, data.name, text, typed, partial(self._type_over, *after))

    def _remove_row(self) -> None:
        if self.cells:
            chosen = self.grid.chosen_row
            self.edits.remove_row(int(self.cells.order[-1 if chosen is None else chosen]))

    def _choose(self, row: int) -> None:
        assert self.cells
        number, part = int(self.cells.order[row]), self.cells.part(row)
        if part in (Part.TRAIN, Part.VALIDATION):
            self.focus.set(query=Query(number))
        elif number in self.cells.problem.choice.left_out:
            self._mark(row)
        else:
            why = "is sealed for the final test" if part == Part.TEST else "is left out"
            self.session.report(InputError(f"Row {number + 1:,} {why}, so it has no point."))

    def _step(self, rows: int, _: int) -> None:
        """To the next row that has a point."""
        if self.cells and rows:
            usable = np.flatnonzero(np.isin(self.cells.problem.parts[self.cells.order], (Part.TRAIN, Part.VALIDATION)))
            here = -1 if self.grid.chosen_row is None else self.grid.chosen_row
            if len(beyond := usable[usable > here] if rows > 0 else usable[usable < here][::-1]):
                self._choose(int(beyond[0]))
