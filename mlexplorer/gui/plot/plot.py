"""A plot: pyqtgraph gives the axes, zoom and pan, and Qt's own items draw whatever changes with each frame.

PySide holds the GIL while Python code paints, and that time comes out of training. So nothing here paints in
Python from one frame to the next: axes and points are cached, and lines and shading are native items.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem, QGraphicsSimpleTextItem, QGraphicsView

from mlexplorer.core.arrays import Array
from mlexplorer.engine import right_of_way
from mlexplorer.gui.plot.axis import Axis
from mlexplorer.gui.widgets.basic import button
from mlexplorer.gui.widgets.lettering import lettered
from mlexplorer.gui.widgets.magnified import magnification
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.data.axes import Bounds

CLICK_SLACK = 4
_FARTHEST_ZOOM, _NEAREST_ZOOM = 200, 1e-5


class Layer(Protocol):
    def place(self) -> None:
        """Work out its pixels again."""

    def clear(self) -> None: ...


@dataclass(frozen=True)
class Drag:
    moved: Callable[[float, float], object]
    released: Callable[[], object] = lambda: None


class Plot(pg.GraphicsView):  # type: ignore[misc]
    paintEvent = QGraphicsView.paintEvent
    ranged = Signal()
    clicked = Signal(float, float)
    hovered = Signal(object)
    """(x, y), or None on leaving."""

    def __init__(self, name: str, zoomable: bool = True, grid: bool = True) -> None:
        super().__init__(background=theme().card)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.BoundingRectViewportUpdate)
        self.scene().setItemIndexMethod(self.scene().ItemIndexMethod.NoIndex)
        self.grab_at: Callable[[float, float], Drag | None] = lambda x, y: None
        """Given a press, the drag that it begins. Without one, a drag pans and a click is signalled."""
        self.layers: list[Layer] = []
        self.bounds = self.home = Bounds(0, 1, 0, 1)
        self.is_zoomed = False
        self.unit_ratio: float | None = None
        """If set, so many units across are as long as one up, which keeps angles true. `home` is widened to suit."""
        self.magnification = 1.0
        self.handles: list[QGraphicsItem] = []
        """Only for the mouse, so a figure leaves them out."""
        self._is_refitting = False
        self.area = QRectF(0, 0, 1, 1)
        self._corner, self._scale = np.zeros(2), np.ones(2)
        self._drag: Drag | None = None
        self._pressed_at: QPointF | None = None
        self.titles = ["", ""]
        self._zoomable = zoomable

        self.box = pg.ViewBox(enableMenu=False, enableMouse=zoomable, defaultPadding=0)
        self.box.disableAutoRange()
        self.box.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)
        self.x_axis, self.y_axis = Axis("bottom"), Axis("left")
        self._names = QGraphicsSimpleTextItem(), QGraphicsSimpleTextItem()
        for item in self.box, self.x_axis, self.y_axis, *self._names:
            self.scene().addItem(item)
        for axis in self.x_axis, self.y_axis:
            axis.linkToView(self.box)
        for title in self._names:
            title.setBrush(QColor(theme().text))
        self._names[1].setRotation(-90)
        self._grid = QGraphicsPathItem(self.box)
        self._grid.setPen(theme().pen(theme().grid))
        self._grid.setVisible(grid)
        self.cached: list[QGraphicsItem] = [self.x_axis, self.y_axis, *self._names, self._grid]
        self.set_caching(True)

        self.home_button = button("Reset zoom", self.go_home, "Show all of it again.")
        self.home_button.setParent(self)
        self.home_button.hide()
        self.box.sigRangeChanged.connect(self._range_changed)
        self.box.sigRangeChangedManually.connect(self._zoomed)

    def set_caching(self, on: bool) -> None:
        """Off for an SVG, where a cached item would come out as pixels."""
        mode = QGraphicsItem.CacheMode
        for item in self.cached:
            item.setCacheMode(mode.DeviceCoordinateCache if on else mode.NoCache)

    def clear_layers(self) -> None:
        for layer in self.layers:
            layer.clear()

    def name_axes(self, x: str, y: str) -> None:
        """Call it after changing an axis's `names` or `scale_kind`, too."""
        self.titles = [x, y]
        for axis in self.x_axis, self.y_axis:
            axis.picture = None
            axis.update()
        self._arrange()

    def set_home(self, home: Bounds, go: bool = False) -> None:
        """The range to show unless the user has zoomed away from it."""
        if home != self.home or go:
            self.home = home
            if go or not self.is_zoomed:
                self.go_home()

    def go_home(self) -> None:
        home, self.is_zoomed = self.home, False
        self.home_button.hide()
        self.box.setLimits(xMin=None, xMax=None, yMin=None, yMax=None, minXRange=None, minYRange=None)
        self._show(home)
        self.box.setLimits(
            xMin=home.left - _FARTHEST_ZOOM * home.width,
            xMax=home.right + _FARTHEST_ZOOM * home.width,
            yMin=max(
                home.bottom - _FARTHEST_ZOOM * home.height, -300 if self.y_axis.scale_kind == "log" else -math.inf
            ),
            yMax=min(home.top + _FARTHEST_ZOOM * home.height, 300 if self.y_axis.scale_kind == "log" else math.inf),
            minXRange=_NEAREST_ZOOM * home.width,
            minYRange=_NEAREST_ZOOM * home.height,
        )

    def _show(self, wanted: Bounds) -> None:
        shown = wanted.widened(self.unit_ratio * self.area.width() / self.area.height()) if self.unit_ratio else wanted
        self.box.setRange(xRange=shown[:2], yRange=shown[2:], padding=0)

    def _keep_angles(self) -> None:
        """The area changes with the width of the tick labels, too."""
        b, area = self.bounds, self.area
        if self.unit_ratio and not self._is_refitting:
            half = self.unit_ratio * b.height * area.width() / area.height() / 2
            if abs(2 * half / b.width - 1) > 1e-3:
                self._is_refitting, middle = True, (b.left + b.right) / 2
                self._show(Bounds(middle - half, middle + half, b.bottom, b.top))
                self._is_refitting = False

    def zoom(self) -> list[Any] | None:
        """For a view's `choices`."""
        return [float(edge) for edge in self.bounds] if self.is_zoomed else None

    def restore_zoom(self, zoom: object) -> None:
        if isinstance(zoom, list) and len(zoom) == 4 and all(isinstance(edge, int | float) for edge in zoom):
            self.box.setRange(xRange=zoom[:2], yRange=zoom[2:], padding=0)
            self._zoomed()

    def to_pixels(self, points: Array) -> Array:
        """From rows of (x, y) to places inside the plot's area, with y running down."""
        with np.errstate(over="ignore", invalid="ignore"):
            return np.asarray((points - self._corner) * self._scale)

    def widget_point(self, x: float, y: float) -> QPointF:
        return (self.area.topLeft() + QPointF(*self.to_pixels(np.array([x, y])).tolist())) * self.magnification

    def data_point(self, position: QPointF) -> tuple[float, float]:
        """Of a place in the scene, which is the widget before it is magnified."""
        inside, bounds = position - self.area.topLeft(), self.bounds
        x = bounds.left + inside.x() / self.area.width() * bounds.width
        return x, bounds.top - inside.y() / self.area.height() * bounds.height

    def distances(self, points: Array, x: float, y: float) -> Array:
        """In pixels."""
        offsets = self.to_pixels(points) - self.to_pixels(np.array([x, y]))
        return np.asarray(np.nan_to_num(np.hypot(offsets[:, 0], offsets[:, 1]), nan=np.inf))

    def nearest(self, points: Array, x: float, y: float, within: float = 10) -> int | None:
        distances = self.distances(points, x, y)
        return int(distances.argmin()) if len(points) and distances.min() <= within * theme().line_scale else None

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if hasattr(self, "home_button"):  # pyqtgraph calls this while it is being made
            self.magnification = magnification(self)
            self.setSceneRect(QRectF(QPointF(), self.size().toSizeF() / self.magnification))
            self.setTransform(QTransform.fromScale(self.magnification, self.magnification))
            self._arrange()
            if self.unit_ratio and not self.is_zoomed:
                self.go_home()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = event.position() / self.magnification
        if event.button() == Qt.MouseButton.LeftButton and self.area.contains(position):
            self._drag, self._pressed_at = self.grab_at(*self.data_point(position)), position
        if not self._drag:
            super().mousePressEvent(event)
        event.accept()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position, area = event.position() / self.magnification, self.area
        if self._drag:
            x, y = min(max(position.x(), area.left()), area.right()), min(max(position.y(), area.top()), area.bottom())
            self._drag.moved(*self.data_point(QPointF(x, y)))
        elif event.buttons():
            super().mouseMoveEvent(event)
        else:
            self.hovered.emit(self.data_point(position) if area.contains(position) else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, pressed_at, self._drag, self._pressed_at = self._drag, self._pressed_at, None, None
        if drag:
            drag.released()
            return
        super().mouseReleaseEvent(event)
        if (
            pressed_at is not None
            and (event.position() / self.magnification - pressed_at).manhattanLength() <= CLICK_SLACK
        ):
            self.clicked.emit(*self.data_point(pressed_at))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        event.ignore()  # the pane enlarges

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._zoomable:
            super().wheelEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def cancel_drag(self) -> None:
        """For when what was being dragged is gone."""
        drag, self._drag, self._pressed_at = self._drag, None, None
        if drag:
            drag.released()

    def _zoomed(self, *_: Any) -> None:
        self.is_zoomed = True
        self.home_button.show()

    def _range_changed(self, *_: Any) -> None:
        (left, right), (bottom, top) = self.box.viewRange()
        self.bounds = Bounds(left, right, bottom, top)
        self._arrange()

    @right_of_way.taken()
    def _arrange(self) -> None:
        bounds, px, metrics = self.bounds, theme().px, QFontMetricsF(theme().font(12))
        whole = self.size().toSizeF() / self.magnification
        height = max(whole.height() - px(46), 10)
        ticks = self.y_axis.tickValues(bounds.bottom, bounds.top, height)[0]
        widest = max(map(metrics.horizontalAdvance, self.y_axis.tickStrings(ticks[1], 1, ticks[0])), default=0)
        left = px(22) + 8 * math.ceil((max(widest, px(20)) + 8) / 8)
        if (
            0 < self.area.left() - left <= 16
        ):  # or a range that follows the area's shape could flip between two for ever
            left = round(self.area.left())
        area = self.area = QRectF(left, px(8), max(whole.width() - left - px(18), 10), height)
        self._corner = np.array([bounds.left, bounds.top])
        self._scale = np.array([area.width() / bounds.width, -area.height() / bounds.height])
        self.box.setGeometry(area)
        self.x_axis.setHeight(px(20))
        self.y_axis.setWidth(left)
        self.x_axis.setGeometry(area.left(), area.bottom(), area.width(), px(20))
        self.y_axis.setGeometry(0, area.top(), left, area.height())
        self.scene().prepareForPaint()  # pyqtgraph's own paintEvent would, and zoom stops following without it

        for item, title, room in zip(self._names, self.titles, whole.toTuple(), strict=True):
            sizes = (
                size
                for size in (13, 12, 11)
                if QFontMetricsF(theme().font(size)).horizontalAdvance(title) < room - px(8)
            )
            item.setFont(theme().font(next(sizes, 10)))
            item.setText(
                QFontMetricsF(item.font()).elidedText(
                    lettered(" ".join(title.split())), Qt.TextElideMode.ElideRight, room - px(8)
                )
            )
        x_width, y_width = (item.boundingRect().width() for item in self._names)
        self._names[0].setPos(
            round(min(area.center().x() - x_width / 2, whole.width() - x_width)), area.bottom() + px(20)
        )
        self._names[1].setPos(1, round(max(area.center().y() + y_width / 2, y_width)))
        self.home_button.adjustSize()
        corner = (area.bottomRight() * self.magnification).toPoint()
        self.home_button.move(corner - self.home_button.rect().bottomRight() - QPoint(4, 4))

        lines = [((x, bounds.bottom), (x, bounds.top)) for x in self.x_axis.positions(*bounds[:2], area.width())]
        lines += [((bounds.left, y), (bounds.right, y)) for y in ticks[1]]
        ends = self.to_pixels(np.array(lines).reshape(-1, 2)).round() + 0.5
        self._grid.setPath(pg.arrayToQPath(ends[:, 0], ends[:, 1], connect="pairs"))
        for layer in self.layers:
            layer.place()
        self._keep_angles()
        self.ranged.emit()
