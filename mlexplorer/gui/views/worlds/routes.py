"""Paints the ways through a world, and the key to them."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from mlexplorer.core.mdp import OFFSETS, Mdp, Transition
from mlexplorer.data.worlds.world import Demonstration, Place
from mlexplorer.gui.views.worlds.grid import Grid, Lane
from mlexplorer.gui.widgets.painting import draw_marker, draw_text, font
from mlexplorer.gui.widgets.theme import theme

AGENT: Lane = 0.3, 0.3
DRIVER: Lane = -0.3, 0.3
BEST: Lane = 0.3, -0.3
Mark = Callable[[QPainter, QPointF], None]
KeyEntry = tuple[Mark | None, str]
_DIAMOND = 3
_LINE, _SAMPLE, _GAP = 16, 20, 10


def ghost_lane(index: int) -> Lane:
    return -0.36 + 0.05 * index, -0.36 + 0.05 * index


def paint_route(painter: QPainter, grid: Grid, places: Sequence[Place], lane: Lane, pen: QPen) -> None:
    for here, there in dict.fromkeys(pairwise(places)):
        _paint_leg(painter, grid, here, there, lane, pen)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(pen.color())
    painter.drawEllipse(grid.point(places[-1], lane), 3.5, 3.5)


def paint_demonstrations(painter: QPainter, grid: Grid, mdp: Mdp, shown: Iterable[Demonstration]) -> None:
    """As the moves that were asked for, which is what is imitated."""
    painter.setPen(demonstration_pen())
    for row, column, action in {choice for choices in shown for choice in choices}:
        if 0 <= row < grid.rows and 0 <= column < grid.columns and mdp.active[cell := mdp.cell_at(row, column)]:
            down, right = OFFSETS[action]
            reach = 1 if mdp.place(mdp.successors[cell, action, 0]) == (row + down, column + right) else 0.18
            goal = DRIVER[0] + reach * right, DRIVER[1] + reach * down
            painter.drawLine(grid.point((row, column), DRIVER), grid.point((row, column), goal))


def best_route_pen() -> QPen:
    return theme().pen(theme().text, 1.5, 0.7, dashed=True)


def demonstration_pen() -> QPen:
    return theme().pen(theme().live, 5, 0.45)


def paint_trail(painter: QPainter, grid: Grid, mdp: Mdp, moves: Iterable[Transition], lane: Lane, color: str) -> None:
    """A mark sits on the side of its cell that the action aimed for."""
    pen, marks = theme().pen(color, 2, 0.7), list[tuple[Mark, QPointF]]()
    for move in moves:
        here, there, (down, right) = mdp.place(move.cell), mdp.place(move.to), OFFSETS[move.action]
        aimed = grid.point(here, (lane[0] + 0.19 * right, lane[1] + 0.19 * down))
        painter.setPen(pen)
        painter.drawLine(grid.point(here, lane), aimed)
        _paint_leg(painter, grid, here, there, lane, pen)
        if move.slipped:
            marks.append((mark_slip, aimed))
        if move.exploratory:
            marks.append((mark_exploring, aimed))
    for mark, at in marks:
        mark(painter, at)


def paint_walker(color: str, radius: float, painter: QPainter, at: QPointF) -> None:
    draw_marker(painter, at, 0, radius, color=color)


def mark_exploring(painter: QPainter, at: QPointF) -> None:
    draw_marker(painter, at, _DIAMOND, 3.2, color=theme().validation)


def mark_slip(painter: QPainter, at: QPointF) -> None:
    draw_marker(painter, at, 0, 5, hollow=True, color=theme().text)


def line_mark(pen: QPen) -> Mark:
    return partial(_paint_sample, pen)


def key_places(entries: Sequence[KeyEntry], width: float) -> list[QRectF]:
    """Wrapped like words, from (0, 0)."""
    metrics, px = QFontMetricsF(font(theme(), 12, False)), theme().px
    places, x, y = [], 0.0, 0.0
    for mark, text in entries:
        needed = min(metrics.horizontalAdvance(text) + 2 + (px(_SAMPLE) if mark else 0), width)
        if x and x + needed > width:
            x, y = 0.0, y + px(_LINE)
        places.append(QRectF(x, y, needed, px(_LINE)))
        x += needed + px(_GAP)
    return places


def paint_key(painter: QPainter, box: QRectF, entries: Sequence[KeyEntry]) -> None:
    for (mark, text), place in zip(entries, key_places(entries, box.width()), strict=True):
        place.translate(box.topLeft())
        if mark:
            mark(painter, QPointF(place.left() + theme().px(8), place.center().y()))
            place.adjust(theme().px(_SAMPLE), 0, 0, 0)
        draw_text(painter, place, text, theme().muted, size=12)


def _paint_sample(pen: QPen, painter: QPainter, at: QPointF) -> None:
    painter.setPen(pen)
    painter.drawLine(at - QPointF(8, 0), at + QPointF(8, 0))


def _paint_leg(painter: QPainter, grid: Grid, here: Place, there: Place, lane: Lane, pen: QPen) -> None:
    """Being carried off, by a jump or a fall, is dotted."""
    is_carried = abs(here[0] - there[0]) + abs(here[1] - there[1]) > 1
    painter.setPen(QPen(QColor(pen.color()), 1.2, Qt.PenStyle.DotLine) if is_carried else pen)
    painter.drawLine(grid.point(here, lane), grid.point(there, lane))
