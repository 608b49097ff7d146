"""Paint, move, relabel and erase. Each stroke is one step to undo."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from mlexplorer.data.edits import PointEdit
from mlexplorer.data.split import Part
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.scenes.data.axes import Axes, points, predicts_numbers, shows_whole_points
from mlexplorer.workspace.revisions import next_row

TOOLS = {
    "Paint": "Click or drag to add training points. With Shift held, they are validation points.",
    "Move": "Drag a point somewhere else.",
    "Relabel": "Click or drag over points to give them the chosen class.",
    "Erase": "Click or drag over points to take them out. Your file is never changed.",
}
MOST_EDITED_ROWS = 20_000
_PAINT_SPACING, _BRUSH_RADIUS = 16, 12
Stroke = Callable[[float, float], object]


def tools_for(problem: TableProblem, axes: Axes) -> tuple[str, ...]:
    """Only where the picture shows all there is to a point."""
    if not shows_whole_points(problem, axes) or problem.table.rows > MOST_EDITED_ROWS:
        return ()
    if predicts_numbers(problem):
        return ("Move", "Erase") if axes.y else ("Paint", "Move", "Erase")
    return ("Paint", "Move", "Erase") if problem.paradigm == "unsupervised" else tuple(TOOLS)


class PointTools:
    def __init__(self, session: Session, plot: Plot, axes: Axes, class_name: str | None) -> None:
        self._session, self._plot, self._axes, self._class_name = session, plot, axes, class_name
        self._problem = session.snapshot.table
        shown = points(self._problem, axes)
        self._rows, self._places = shown.rows, shown.places
        self._touched: set[int] = set()
        self._last_painted = np.zeros((0, 2))

    def begin(self, tool: str, x: float, y: float) -> Stroke | None:
        if tool == "Move":
            index = self._plot.nearest(self._places, x, y)
            return None if index is None else lambda x, y: self._edit("move of a point", int(self._rows[index]), x, y)
        stroke: Stroke = {"Paint": self._paint, "Relabel": self._relabel, "Erase": self._erase}[tool]
        stroke(x, y)
        return stroke

    def _cells(self, x: float, y: float) -> tuple[tuple[str, float | str], ...]:
        upright = self._axes.y or (self._problem.target_name if predicts_numbers(self._problem) else None)
        return ((self._axes.x, x), (upright, y)) if upright else ((self._axes.x, x),)

    def _label(self) -> tuple[tuple[str, float | str], ...]:
        target = self._problem.target_name
        return ((target, self._class_name),) if target and self._class_name else ()

    def _edit(self, label: str, row: int, x: float, y: float) -> None:
        self._session.edit_points([PointEdit(row=row, cells=self._cells(x, y))], label, self)

    def _paint(self, x: float, y: float) -> None:
        if self._plot.nearest(self._last_painted, x, y, _PAINT_SPACING) is None:
            self._last_painted, session = np.array([[x, y]]), self._session
            held_out = QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier
            edit = PointEdit(
                row=next_row(session.experiment, session.dataset, session.step),
                cells=(*self._cells(x, y), *self._label()),
                part=Part.VALIDATION if held_out else Part.TRAIN,
            )
            session.edit_points([edit], "painting", self)

    def _under_brush(self, x: float, y: float) -> list[int]:
        near = self._rows[self._plot.distances(self._places, x, y) <= _BRUSH_RADIUS].tolist()
        new = [row for row in near if row not in self._touched]
        self._touched.update(new)
        return new

    def _relabel(self, x: float, y: float) -> None:
        edits = [PointEdit(row=row, cells=self._label()) for row in self._under_brush(x, y)]
        self._session.edit_points(edits, "relabeling", self)

    def _erase(self, x: float, y: float) -> None:
        edits = [PointEdit(row=row, part=Part.UNUSED) for row in self._under_brush(x, y)]
        self._session.edit_points(edits, "erasing", self)
