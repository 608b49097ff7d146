"""The arithmetic of one link, set as on a blackboard: symbols, then formulas, then numbers, in columns."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF, QPainter

from mlexplorer.core.wording import short
from mlexplorer.core.worksheet import HIDDEN
from mlexplorer.gui.widgets.painting import CENTER, LEFT, RIGHT, draw_text, font
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.descent.chain_rule import Link, Term

_LARGEST, _BREAKS_BELOW, _SMALLEST, _LEADING = 24, 13, 8, 1.5


def draw_working(painter: QPainter, room: QRectF, link: Link, below: tuple[str, ...], hides_result: bool) -> None:
    """In the largest type that fits. A long sum goes on in a second band."""
    look, result = theme(), f"= {HIDDEN if hides_result else short(link.result)}"
    rows = [index for index in range(len(Term._fields)) if any(term[index] for term in link.terms)]
    for size in range(_LARGEST, _SMALLEST - 1, -1):
        measure, line = QFontMetricsF(font(look, size, True)).horizontalAdvance, look.px(size) * _LEADING
        head, tail, gap = measure(f"{link.symbol} = "), measure(f" {result}") + 4, measure(" × ")
        widths = [max(map(measure, term)) for term in link.terms]
        bands = _bands(widths, gap, room.width() - head - tail)
        width = head + tail + max(sum(widths[i] + gap for i in band) - gap for band in bands)
        height = (len(bands) * len(rows) + 0.9 * len(below)) * line
        may_break = len(bands) == 1 or size <= _BREAKS_BELOW
        if (
            may_break
            and height <= room.height()
            and max([width, *(0.72 * measure(text) for text in below)]) <= room.width()
        ):
            break
    ink, left, top = look.model if link.is_backward else look.text, room.center().x() - width / 2, room.top()
    top += max(0.0, room.height() - height) / 2
    draw_text(painter, QRectF(left, top, head, line), link.symbol, ink, LEFT, size, bold=True)
    x = left
    for band in bands:
        for row in rows:
            x, color = left + head, look.muted if row == 1 else look.text
            draw_text(
                painter, QRectF(left, top, head, line), f"{link.operator if band[0] else '='} ", look.muted, RIGHT, size
            )
            for index in band:
                draw_text(
                    painter, QRectF(x - 2, top, widths[index] + 4, line), link.terms[index][row], color, CENTER, size
                )
                x += widths[index]
                if index != band[-1]:
                    draw_text(painter, QRectF(x, top, gap, line), link.operator, look.muted, CENTER, size)
                    x += gap
            top += line
    draw_text(painter, QRectF(x, top - line, tail, line), result, ink, RIGHT, size, bold=True)
    for index, text in enumerate(() if hides_result else below):
        box = QRectF(room.left(), top + 0.9 * index * line, room.width(), 0.9 * line)
        draw_text(painter, box, text, look.text, CENTER, round(0.8 * size))


def _bands(widths: list[float], gap: float, room: float) -> list[list[int]]:
    bands: list[list[int]] = [[]]
    for index, width in enumerate(widths):
        if bands[-1] and sum(widths[i] + gap for i in bands[-1]) + width > room:
            bands.append([])
        bands[-1].append(index)
    return bands
