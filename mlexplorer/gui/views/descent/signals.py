"""The size of what passes through each hidden layer: forward, and back."""

import math

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from mlexplorer.core.capabilities.differentiable import Deep
from mlexplorer.core.wording import number, percent, short
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import PaintedView
from mlexplorer.gui.widgets.basic import tooltip
from mlexplorer.gui.widgets.painting import CENTER, RIGHT, draw_text
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.descent.signals import LayerSignal, layer_signals
from mlexplorer.scenes.scene import Scene

_LINE, _MARGIN, _WIDEST = 16, 50, 400
_TIP = "RMS is the root mean square: a typical size. Values of exactly 0 are counted under zeros, and not drawn."
_LOWEST, _HIGHEST = -8, 2
"""Powers of ten, for the gradients."""


class SignalsView(PaintedView):
    name, title, rank = "signals", "Activations and gradients", 36
    summary = "The size of what passes through each layer, forward and back."
    is_tall = True
    scene: tuple[list[LayerSignal], tuple[float, float]]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setToolTip(tooltip(_TIP))

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Deep) and snapshot.model.depth > 0

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(layer_signals, period=1 / 6)

    def table(self) -> list[list[str]]:
        layers = enumerate(self.scene[0] if self.scene else (), 1)
        rows = ([str(n), number(each.size), number(each.zeros), number(each.gradient_size)] for n, each in layers)
        return [["layer", "activation (root mean square)", "share at 0", "gradient (root mean square)"], *rows]

    def paint(self, painter: QPainter) -> None:
        (layers, (low, high)), look, room = self.scene, theme(), self.room
        line, margin, has_zeros = look.px(_LINE), look.px(_MARGIN), any(layer.zeros for layer in layers)
        pitch = min((room.width() - margin) / len(layers), look.px(_WIDEST))
        spare = room.height() - line * (5 + has_zeros) - 8
        above = QRectF(margin, 2 * line, pitch * len(layers), 0.62 * spare)
        below = QRectF(margin, above.bottom() + line * (2 + has_zeros) + 4, above.width(), 0.38 * spare)

        def write(box: QRectF, top: float, text: str, color: str = look.text) -> None:
            draw_text(painter, QRectF(box.left(), top, box.width(), line), text, color, CENTER, 11)

        def name(top: float, text: str) -> None:
            draw_text(painter, QRectF(0, top, margin - 5, line), text, look.muted, RIGHT, 11)

        for top, text in (
            (0, "Activations: how often each value occurs"),
            (below.top() - line, "Gradients, on a log scale"),
        ):
            draw_text(painter, QRectF(0, top, room.width(), line), text, look.text, size=12, bold=True)
        for box, bottom, top_text in (above, short(low), short(high)), (below, f"1e{_LOWEST}", str(10**_HIGHEST)):
            name(box.top() - 2, top_text)
            name(box.bottom() - line, bottom)
            draw_text(painter, QRectF(0, box.bottom(), margin - 5, line), "RMS", look.text, RIGHT, 11, bold=True)
        name(line, "layer")
        zeros = QRectF(0, above.bottom() + line, margin - 5, line)
        draw_text(painter, zeros, "zeros" * has_zeros, look.text, RIGHT, 11, bold=True)
        for index, layer in enumerate(layers):
            forward, back = (QRectF(margin + index * pitch + 1, b.top(), pitch - 2, b.height()) for b in (above, below))
            write(forward, line, str(index + 1), look.muted)
            _paint_histogram(painter, forward, layer)
            write(forward, above.bottom(), _size(layer.size))
            write(forward, above.bottom() + line, percent(round(layer.zeros, 2)) * has_zeros)
            share = (math.log10(max(layer.gradient_size, 10**_LOWEST)) - _LOWEST) / (_HIGHEST - _LOWEST)
            painter.fillRect(back, QColor(look.grid))
            bar = back.adjusted(pitch / 5, back.height() * (1 - min(share, 1)), -pitch / 5, 0)
            painter.fillRect(bar, faded(look.model, 0.6))
            write(back, below.bottom(), _size(layer.gradient_size))


def _paint_histogram(painter: QPainter, box: QRectF, layer: LayerSignal) -> None:
    painter.fillRect(box, QColor(theme().grid))
    height, widths = box.height() / len(layer.counts), layer.counts / (layer.counts.max() or 1) * (box.width() - 6)
    for place, width in enumerate(widths.tolist(), 1):
        bar = QRectF(box.center().x() - width / 2, box.bottom() - place * height, width, height + 0.3)
        painter.fillRect(bar, QColor(theme().muted))


def _size(value: float) -> str:
    return (
        short(value, 2)
        if 0.00095 <= value < 1_000 or not value
        else f"{value:.0e}".replace("e-0", "e-").replace("+0", "")
    )
