"""One filter at one place, worked by hand."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QMenu

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.convolution import Convolves, filter_handle
from mlexplorer.core.settings import given
from mlexplorer.core.wording import number
from mlexplorer.core.worksheet import HIDDEN
from mlexplorer.data.features.images import CHANNELS
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.pictures.weights_button import weights_button
from mlexplorer.gui.views.view import PaintedView
from mlexplorer.gui.widgets.basic import Choice, button, column
from mlexplorer.gui.widgets.examples import draw_frame
from mlexplorer.gui.widgets.painting import CENTER, draw_text, shade_signed
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.gui.widgets.type_over import TypeOver, numbers_in
from mlexplorer.scenes.pictures.convolution import KNOWN_FILTERS, WindowSum, has_filters, window_sum
from mlexplorer.scenes.scene import READABLE, Scene

_LINE, _SIGN, _LEGIBLE, _LARGEST = 18, 18, 25, 76
_PIXELS, _WEIGHTS, _PRODUCTS = range(3)


class FilterView(PaintedView):
    name, title, rank = "filter", "This filter, here", 23
    summary = "One filter at one place, worked by hand."
    uses_query = True
    scene: WindowSum | None

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.channel = Choice("Channel", "The color whose numbers are shown.", "quiet")
        self.channel.offer(list(enumerate(CHANNELS)), 0)
        self.known = button("Set to", tip="Replace this filter by a well-known one.", role="quiet")
        self.known.setMenu(menu := QMenu(self))
        for name in KNOWN_FILTERS:
            menu.addAction(name, partial(self._set_to, name))
        self.missing = weights_button(session)
        self.setLayout(column(self.missing))
        self.tools.addWidget(self.channel)
        self.tools.addWidget(self.known)
        self.channel.chosen.connect(lambda _: self.update())
        self.setMouseTracking(True)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return has_filters(snapshot)

    @property
    def can_change(self) -> bool:
        return isinstance(self.snapshot.model, Convolves) and self.snapshot.learner.source is None

    def bind(self, snapshot: Snapshot) -> None:
        super().bind(snapshot)
        self.known.setVisible(self.can_change)

    def request(self, snapshot: Snapshot) -> Scene:
        self.update()  # the answers may have been hidden
        return Scene(window_sum, (self.focus.query, self.focus.filter, self.focus.window), READABLE)

    def draw(self, snapshot: Snapshot, scene: WindowSum | None) -> None:
        super().draw(snapshot, scene)
        self.missing.setVisible(scene is None)
        self.channel.setVisible(scene is not None and scene.pixels.shape[2] > 1)

    def table(self) -> list[list[str]]:
        if not (scene := self.scene):
            return []
        terms = zip(*(each.ravel() for each in (scene.pixels, scene.weights, scene.products)), strict=True)
        return [["pixel", "weight", "product"], *([number(value) for value in term] for term in terms)]

    @property
    def _channel(self) -> int:
        assert self.scene
        return int(min(self.channel.value, self.scene.pixels.shape[2] - 1))

    def cell(self, grid: int, row: int, column: int) -> QRectF:
        assert self.scene
        px, room, count = theme().px, self.room, len(self.scene.pixels)
        height = room.height() - px(4 * _LINE + 2)
        side = max(min((room.width() - 2 * px(_SIGN) - 4) / 3 / count, height / count, px(_LARGEST)), 1)
        left = room.center().x() + (grid - 1) * (count * side + px(_SIGN)) - count * side / 2
        return QRectF(left + column * side, px(_LINE) + (height - count * side) / 2 + row * side, side, side)

    def paint(self, painter: QPainter) -> None:
        scene, look, px = self.scene, theme(), theme().px
        assert scene
        count, hides = len(scene.pixels), self.focus.hides_answers
        titles = (
            "pixels" if scene.pixels.min() >= 0 and scene.pixels.max() <= 1 else "scaled pixels",
            f"filter {scene.index + 1}",
            "products",
        )
        for grid, values in enumerate((scene.pixels, scene.weights, scene.products)):
            whole = self.cell(grid, 0, 0).united(self.cell(grid, count - 1, count - 1))
            draw_text(
                painter,
                QRectF(whole.left(), whole.top() - px(_LINE), whole.width(), px(_LINE)),
                titles[grid],
                look.muted,
                CENTER,
                12,
            )
            sign = QRectF(whole.right(), whole.top(), px(_SIGN), whole.height())
            draw_text(painter, sign, ("×", "=", "")[grid], look.muted, CENTER, 15)
            self._paint_grid(painter, grid, np.nan_to_num(values), hides and grid == _PRODUCTS)
            draw_frame(painter, whole, look.model if grid == _PIXELS else look.border, 1.5 if grid == _PIXELS else 1)
        line = QRectF(0, whole.bottom() + 4, self.room.width(), px(_LINE))
        total, result = (HIDDEN if hides else _fixed(value, 3) for value in (scene.products.sum(), scene.result))
        parts = [
            f"{name} ({_fixed(part, 3)})" for name, part in zip(CHANNELS, scene.products.sum((0, 1)), strict=False)
        ]
        summed = " + ".join(parts) if len(parts) > 1 and not hides else "sum of the products"
        draw_text(painter, line, f"{summed} = {total}", look.text, CENTER, 12)
        said = f"{_rest_of_the_layer(scene, total)} = {result}"
        draw_text(painter, line.translated(0, px(_LINE + 2)), said, look.model, CENTER, 14, bold=True)
        if self.cell(0, 0, 0).width() < px(_LEGIBLE):
            note = "Purple +, khaki −. Enlarge the view for the numbers."
        elif scene.norm is not None:
            note = "Batch norm: gain × (sum − mean) / deviation"
        else:
            note = "" if scene.is_inside.all() else "Hatched: past the picture's edge, where all is 0."
        draw_text(painter, line.translated(0, px(2 * _LINE + 1)), note, look.muted, CENTER, 11)

    def _paint_grid(self, painter: QPainter, grid: int, values: Array, is_hidden: bool) -> None:
        look, shown = theme(), values[..., self._channel]
        is_light = grid == _PIXELS and values.min() >= 0 and values.max() <= 1
        colors = shade_signed(shown / (np.abs(values).max() or 1), 0.55)
        for (row, across), value in np.ndenumerate(shown):
            cell, ink, paper = self.cell(grid, row, across), look.text, QColor(int(colors[row, across]))
            if is_light:  # as in the picture
                ink, paper = "black" if value > 0.5 else "white", QColor.fromRgbF(value, value, value)
            painter.fillRect(cell.adjusted(0.5, 0.5, -0.5, -0.5), QColor(look.grid) if is_hidden else paper)
            if grid == _PIXELS and self.scene and not self.scene.is_inside[row, across]:
                painter.fillRect(cell, QColor(look.card))
                painter.fillRect(cell, QBrush(QColor(look.border), Qt.BrushStyle.BDiagPattern))
                ink = look.text
            if cell.width() >= look.px(_LEGIBLE):
                size = min(max(round(cell.width() / look.px(10) * 2.7), 9), 18)
                draw_text(
                    painter, cell.adjusted(-2, 0, 2, 0), HIDDEN if is_hidden else _fixed(value), ink, CENTER, size
                )

    def _weight_at(self, point: QPointF) -> int | None:
        """Counted row by row. One past the last is the bias."""
        if not (self.scene and self.can_change):
            return None
        count = len(self.scene.pixels) ** 2 + 1
        return next((place for place in range(count) if self._box_of(place).contains(point)), None)

    def _box_of(self, place: int) -> QRectF:
        assert self.scene
        side, px = len(self.scene.pixels), theme().px
        if place < side**2:
            return self.cell(_WEIGHTS, *divmod(place, side))
        return QRectF(
            self.room.center().x() - px(30), self.cell(_WEIGHTS, side, 0).top() + px(_LINE + 6), px(90), px(_LINE)
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        can_type = self._weight_at(self.point(event)) is not None
        self.setCursor(Qt.CursorShape.IBeamCursor if can_type else Qt.CursorShape.ArrowCursor)
        self.setToolTip("Click to type another value." if can_type else "")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (place := self._weight_at(self.point(event))) is not None:
            self.session.pause()
            self._edit(place)

    def _edit(self, place: int) -> None:
        assert self.scene
        values = [*self.scene.weights[..., self._channel].ravel(), self.scene.bias]
        onward = partial(self._edit, place + 1) if place + 1 < len(values) else None
        box = self.in_pixels(self._box_of(place))
        TypeOver(self, box, "Weight", f"{values[place]:.4g}", partial(self._typed, place), onward)

    def _typed(self, place: int, text: str) -> None:
        if scene := self.scene:
            weights, (value,), is_bias = scene.weights.copy(), numbers_in(text), place == len(scene.pixels) ** 2
            if not is_bias:
                weights[*divmod(place, len(weights)), self._channel] = value
            self._put(weights, value if is_bias else given(scene.bias))

    def _set_to(self, name: str) -> None:
        if self.scene:
            channels = self.scene.weights.shape[2]
            self._put(np.repeat(KNOWN_FILTERS[name][..., None] / channels, channels, axis=2), 0.0)

    def _put(self, weights: Array, bias: float) -> None:
        """Kept at once, since the next number may be typed before the run has caught up."""
        assert self.scene
        self.scene = replace(self.scene, weights=weights, bias=bias)
        self.session.move(filter_handle(self.scene.index), np.append(weights, bias))


def _rest_of_the_layer(scene: WindowSum, total: str) -> str:
    def plus(value: float, name: str = "") -> str:
        return f" {'−' if value < 0 else '+'} {name}{_fixed(abs(value), 3)}"

    if scene.bias is None:
        return "after the rest of the layer"
    if scene.norm is None:
        return f"ReLU({total}{plus(scene.bias, 'bias ')})"
    gain, mean, deviation = scene.norm
    return f"ReLU({_fixed(gain, 3)} × ({total}{plus(-mean)}) / {_fixed(deviation, 3)}{plus(scene.bias)})"


def _fixed(value: float, decimals: int = 2) -> str:
    """A large number gives up its decimals, to stay within its cell."""
    decimals -= len(f"{abs(value):.0f}") - 1
    return (f"{value:z.{decimals}f}" if decimals >= 0 else f"{value:.0e}".replace("+0", "")).replace("-", "−")
