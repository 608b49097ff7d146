"""What the mouse does in the data picture: ask about a point, drag the model, edit the data, or label it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.differentiable import PARAMETERS
from mlexplorer.core.capabilities.few_labels import FewLabels
from mlexplorer.core.model import Explains
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.plot.plot import Drag, Plot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.data.labeling import LABEL, LABEL_TIP, Labeler
from mlexplorer.gui.views.data.point_tools import TOOLS, PointTools, Stroke, tools_for
from mlexplorer.gui.widgets.basic import Choice, toggle
from mlexplorer.scenes.data.axes import Axes, Points, points
from mlexplorer.scenes.data.data_picture import DataPicture
from mlexplorer.scenes.data.overlays import moved_marker
from mlexplorer.scenes.data.query import Query

INSPECT = "Inspect"
_INSPECT_TIP = "Click anywhere to ask about that point. Drag the line or a center to move it, and elsewhere to pan."


class Hands(QObject):
    asked = Signal()
    let_go = Signal()

    def __init__(self, session: Session, plot: Plot, tools: QHBoxLayout) -> None:
        super().__init__(plot)
        self.session, self.plot = session, plot
        self.picture: DataPicture | None = None
        self.is_dragging = False
        self.offered: tuple[str, ...] = ()
        self.tool, self._axes = INSPECT, Axes("", None)
        self.brush = Choice("Class to paint", "The class that painted and relabeled points get.", "quiet")
        self.labeler = Labeler(session)
        tips = {LABEL: LABEL_TIP, INSPECT: _INSPECT_TIP, **TOOLS}
        self.buttons = {name: toggle(name, partial(self.use, name), tip) for name, tip in tips.items()}
        for widget in self.buttons.values():
            tools.addWidget(widget)
        plot.grab_at = self._grab
        plot.clicked.connect(self._click)
        plot.hovered.connect(self._show_cursor)

    def bind(self, snapshot: Snapshot, axes: Axes) -> None:
        problem, offered = snapshot.table, tools_for(snapshot.table, axes)
        if axes != self._axes or not offered:
            self.plot.cancel_drag()
        if isinstance(snapshot.model, FewLabels):  # Label stands in for Relabel, which would show nothing
            offered = LABEL, *(tool for tool in offered if tool != "Relabel")
        starts_labeling = LABEL in offered and LABEL not in self.offered
        self._axes, self.picture, self.offered = axes, None, offered
        for name, widget in self.buttons.items():
            widget.setVisible(bool(offered) and name in (INSPECT, *offered))
        classes = problem.classes if problem.paradigm != "unsupervised" else ()
        current = self.brush.value if self.brush.value in classes else next(iter(classes), None)
        self.brush.offer([(name, f"class: {name}") for name in classes], current)
        self.labeler.bind(snapshot)
        keeps_tool = self.tool in offered or (self.tool == INSPECT and not starts_labeling)
        self.use(self.tool if keeps_tool and problem.table.rows else self.usual_tool(snapshot))

    def usual_tool(self, snapshot: Snapshot) -> str:
        if LABEL in self.offered:
            return LABEL
        return "Paint" if "Paint" in self.offered and not snapshot.table.table.rows else INSPECT

    def use(self, tool: str) -> None:
        self.tool = tool
        for name, widget in self.buttons.items():
            widget.setChecked(name == tool)
        self.brush.setVisible(tool in ("Paint", "Relabel") and self.brush.count() > 0)
        self.labeler.brush.setVisible(tool == LABEL)

    def _grab(self, x: float, y: float) -> Drag | None:
        if self.tool == LABEL:
            return None
        if self.tool != INSPECT:
            stroke = PointTools(self.session, self.plot, self._axes, self.brush.value).begin(self.tool, x, y)
            drag = stroke and self._drag(stroke, holds_training=False)
            if drag and self.tool == "Move":
                self.labeler.hold(self.plot, self._points(), x, y)
            return drag
        if on_ring := self._on_query(x, y):
            return self._drag(on_ring, holds_training=False)
        handle = self._on_marker(x, y) or self._on_line(x, y)
        return handle and self._drag(handle, holds_training=True)

    def _drag(self, moved: Stroke, holds_training: bool) -> Drag:
        """Training waits while the model is in the user's hand, and then goes on from where it was put."""
        resumes = holds_training and self.session.frame.playing
        self.is_dragging = True
        self.session.focus.set(is_drawing=True)
        if resumes:
            self.session.pause()

        def released() -> None:
            self.is_dragging = False
            self.session.focus.set(is_drawing=False)
            self.let_go.emit()
            if resumes:
                self.session.resume()

        return Drag(moved, released)

    def _on_query(self, x: float, y: float) -> Stroke | None:
        at = self.picture and self.picture.query_at
        return self._place_query if at and self.plot.nearest(np.array([at]), x, y, within=13) is not None else None

    def _on_marker(self, x: float, y: float) -> Stroke | None:
        snapshot, gesture = self.session.snapshot, object()
        for markers, placed in self.picture.drawn.markers if self.picture else ():
            if markers.handle and (index := self.plot.nearest(placed, x, y, within=12)) is not None:
                located = partial(moved_marker, snapshot, self._axes, markers, index)
                handle = markers.handle
                return lambda x, y: self.session.move(handle, located((x, y)), gesture)
        return None

    def _on_line(self, x: float, y: float) -> Stroke | None:
        """A grip turns the line about the other grip. Anywhere else on it, it slides."""
        line = self.picture and self.picture.straight
        grips = line.grips(self.plot.bounds) if line else None
        if not line or grips is None:
            return None
        held = self.plot.nearest(grips, x, y, within=12)
        along = grips[0] + np.linspace(-0.2, 1.2, 400)[:, None] * (grips[1] - grips[0])
        if held is None and self.plot.nearest(along, x, y, within=5) is None:
            return None
        grips_moved, gesture = np.array([[held in (0, None)], [held in (1, None)]]), object()

        def moved(to_x: float, to_y: float) -> None:
            parameters = line.parameters_through(grips + grips_moved * np.array([to_x - x, to_y - y]))
            if parameters is not None:
                self.session.move(PARAMETERS, parameters, gesture)

        return moved

    def _points(self) -> Points:
        return points(self.session.snapshot.table, self._axes)

    def _click(self, x: float, y: float) -> None:
        if self.tool == LABEL:
            self.labeler.click(self.plot, self._points(), x, y)
        elif self.tool == INSPECT:
            self._ask(x, y)

    def _ask(self, x: float, y: float) -> None:
        shown = self._points()
        index = self.plot.nearest(shown.places, x, y, within=7)
        if index is None:
            self._place_query(x, y)
        else:
            self.session.focus.set(query=Query(int(shown.rows[index])))
        if isinstance(self.session.snapshot.model, Explains):
            self.asked.emit()

    def _place_query(self, x: float, y: float) -> None:
        """On the slice that is drawn, so that the answer matches the shading under the ring."""
        table, changed = self.session.snapshot.table.table, dict[str, Array]()
        for name, value in zip(self._axes.inputs, (x, y), strict=False):
            levels = len(table.column(name).levels)
            changed[name] = np.array([min(max(round(value), 0), levels - 1) if levels else value])
        self.session.focus.set(query=Query(None, changed))

    def _show_cursor(self, at: tuple[float, float] | None) -> None:
        shape = Qt.CursorShape.CrossCursor if self.tool != INSPECT else Qt.CursorShape.ArrowCursor
        if at and self.tool == INSPECT and (self._on_query(*at) or self._on_marker(*at) or self._on_line(*at)):
            shape = Qt.CursorShape.OpenHandCursor
        self.plot.viewport().setCursor(shape)
