"""Small things that several views draw."""

import math
import re
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QByteArray, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPixmap, QPolygonF
from PySide6.QtSvg import QSvgRenderer

from mlexplorer.core.arrays import Array, Indices, Values
from mlexplorer.gui.widgets.lettering import lettered
from mlexplorer.gui.widgets.theme import Theme, theme
from mlexplorer.scenes.explanations import typeset

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTER = Qt.AlignmentFlag.AlignCenter
_SHADES = 128
# (corners, turn, size): every class has a shape as well as a color
_SHAPES = (0, 0, 1.0), (4, 45, 1.25), (3, 0, 1.35), (4, 0, 1.3), (3, 180, 1.35), (5, 0, 1.15), (3, 90, 1.35)


def draw_text(
    painter: QPainter,
    box: QRectF,
    text: str,
    color: str,
    align: Qt.AlignmentFlag = LEFT,
    size: float = 13,
    bold: bool = False,
) -> None:
    """One line. If it does not fit, a number shrinks and anything else is cut short."""
    look, text = theme(), lettered(text)
    painter.setFont(font(look, size, bold))
    painter.setPen(color)
    if len(text) * size * look.text_scale > box.width():  # otherwise it fits, however wide its letters
        excess = painter.fontMetrics().horizontalAdvance(text) / max(box.width() - 1, 1)
        if excess > 1 and text[-1].isdigit():  # a number that is cut short reads as another number
            painter.setFont(font(look, math.floor(size / min(excess, 1.5)), bold))
        is_level = re.search(r"\S=\S", text)  # the levels of one column differ only at the end
        mode = Qt.TextElideMode.ElideMiddle if is_level else Qt.TextElideMode.ElideRight
        text = painter.fontMetrics().elidedText(text, mode, math.ceil(box.width()))
    painter.drawText(box, align, text)


font = lru_cache(maxsize=256)(Theme.font)


def marker_path(class_index: int, radius: float) -> QPainterPath:
    corners, turn, size = _SHAPES[max(class_index, 0) % len(_SHAPES)]
    path = QPainterPath()
    if not corners:
        path.addEllipse(QPointF(), radius, radius)
        return path
    angles = [math.radians(turn + 360 * corner / corners) for corner in range(corners)]
    path.addPolygon(QPolygonF([QPointF(math.sin(a), -math.cos(a)) * radius * size for a in angles]))
    path.closeSubpath()
    return path


def draw_marker(
    painter: QPainter,
    at: QPointF,
    class_index: int,
    radius: float = 4.2,
    hollow: bool = False,
    color: str | None = None,
) -> None:
    """Training points are filled, validation points hollow."""
    color, card = color or theme().class_color(class_index), theme().card
    painter.setPen(QPen(QColor(color), min(1.5, radius / 2.5)) if hollow else QPen(QColor(card), radius / 6))
    painter.setBrush(QColor(card if hollow else color))
    painter.drawPath(marker_path(class_index, radius * (0.92 if hollow else 1)).translated(at))
    if color not in (*theme().classes, theme().muted, theme().text):  # a shade could be lost on its own shading
        painter.setPen(QPen(QColor(theme().muted), 0.7))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawPath(marker_path(class_index, radius + 0.6 * hollow).translated(at))


def draw_arrow(painter: QPainter, start: QPointF, end: QPointF, color: str, width: float = 1.5) -> None:
    way = end - start
    way = way * (1 / (math.hypot(way.x(), way.y()) or 1))
    side, neck = QPointF(-way.y(), way.x()) * (2.5 + width), end - way * (5 + 1.5 * width)
    painter.setPen(theme().pen(color, width))
    painter.drawLine(start, neck)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(color))
    painter.drawPolygon([end, neck + side, neck - side])


def formula_size(latex: str, size: float) -> tuple[float, float, float]:
    """Width, and height above and below the baseline."""
    drawn, scale = typeset.typeset(latex), theme().px(size) / typeset.SIZE
    return drawn.width * scale, drawn.baseline * scale, (drawn.height - drawn.baseline) * scale


def draw_formula(painter: QPainter, baseline: QPointF, latex: str, size: float, color: str) -> None:
    width, above, below = formula_size(latex, size)
    if is_vector(painter):
        _renderer(latex, color).render(painter, QRectF(baseline.x(), baseline.y() - above, width, above + below))
        return
    picture = _formula_pixmap(latex, width, above + below, color, sharpness(painter))
    painter.drawPixmap(round(baseline.x()), round(baseline.y() - above), picture)


def sharpness(painter: QPainter) -> float:
    """Pixels of the screen for each of the painter's units."""
    return round(painter.deviceTransform().m11(), 3)


def is_vector(painter: QPainter) -> bool:
    return painter.paintEngine().type() != painter.paintEngine().Type.Raster


def _renderer(latex: str, color: str) -> QSvgRenderer:
    """Left alone, its glyphs get a pen with no brush, which Qt writes to an SVG or a PDF as a black outline."""
    svg = typeset.typeset(latex).svg.replace(typeset.INK, color)
    return QSvgRenderer(QByteArray(svg.replace("<svg ", f'<svg stroke="{color}" stroke-opacity="0" ', 1).encode()))


@lru_cache(maxsize=128)
def _formula_pixmap(latex: str, width: float, height: float, color: str, ratio: float) -> QPixmap:
    picture = blank_pixmap(width, height, ratio)
    with QPainter(picture) as painter:
        _renderer(latex, color).render(painter, QRectF(0, 0, width, height))
    return picture


def blank_pixmap(width: float, height: float, ratio: float) -> QPixmap:
    """Of one pixel at least, since a painter cannot begin on less."""
    picture = QPixmap(max(1, math.ceil(width * ratio)), max(1, math.ceil(height * ratio)))
    picture.setDevicePixelRatio(ratio)
    picture.fill(Qt.GlobalColor.transparent)
    return picture


@lru_cache(maxsize=256)
def ramp(start: str, end: str, strength: float = 1.0) -> Values:
    """Packed colors that lead from `start` a share `strength` of the way to `end`."""
    first, last = (np.array([c.red(), c.green(), c.blue()]) for c in map(QColor, (start, end)))
    colors = (first + np.linspace(0, strength, _SHADES)[:, None] * (last - first)).round().astype(np.uint32)
    return np.asarray(0xFF000000 | colors[:, 0] << 16 | colors[:, 1] << 8 | colors[:, 2], dtype=np.uint32)


def shade(amount: Array, color: str, strength: float = 1.0) -> Values:
    """From the card's color at 0 to `color` at 1."""
    return np.asarray(ramp(theme().card, color, strength)[_level(amount)])


def shade_signed(amount: Array, strength: float = 1.0) -> Values:
    """From -1 to 1, in the colors of signed weights."""
    size = np.abs(amount)
    return np.where(amount >= 0, shade(size, theme().positive, strength), shade(size, theme().negative, strength))


def shade_classes(winners: Indices, confidence: Array, strength: float = 0.34) -> Values:
    ramps = np.array([ramp(theme().card, color, strength) for color in theme().classes])
    return np.asarray(ramps[winners % len(ramps), _level(confidence)])


def _level(amount: Array) -> Indices:
    return (np.fmin(np.fmax(amount, 0), 1) * (_SHADES - 1)).astype(np.intp)


def image_of(packed: Values) -> QImage:
    """Packed colors as (y, x) with y rising, as on a plot."""
    pixels = np.ascontiguousarray(packed[::-1], dtype=np.uint32)
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGB32).copy()


def draw_cells(painter: QPainter, box: QRectF, packed: Values) -> None:
    """Packed colors as (row, column) from the top, with sharp edges."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    painter.drawImage(box, image_of(packed[::-1]))
    painter.restore()
