"""Paints the cells of a world: their colors and numbers, the policy, the tiles, the axes and the color scale."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFontMetricsF, QLinearGradient, QPainter

from mlexplorer.core.arrays import Array, Values
from mlexplorer.core.mdp import OFFSETS
from mlexplorer.core.wording import NO_VALUE, short
from mlexplorer.data.worlds import Tile, World
from mlexplorer.gui.views.worlds.grid import Grid, Lane
from mlexplorer.gui.widgets.lettering import lettered
from mlexplorer.gui.widgets.painting import CENTER, LEFT, RIGHT, draw_arrow, draw_text, font, shade, shade_signed
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.worlds.world_picture import Scale, WorldPicture

_JUMP: Lane = 0.36, -0.15
_STRENGTH = 0.6
_SMALLEST_TYPE, _LARGEST_TYPE = 8, 20
_FAINTEST_CHANCE = 0.03


def cell_number(value: float, scale: Scale, digits: int = 3) -> str:
    """About so many digits of the largest value, so that all cells have the same decimals."""
    if not math.isfinite(value):
        return NO_VALUE
    if scale.is_count:
        return f"{value:,.0f}" if value < 1e4 else f"{value / 1e3:,.0f}k"
    size = max(-scale.low, scale.high, abs(value))
    decimals = max(0, digits - 1 - math.floor(math.log10(size * 1.001)))  # 0.9999 counts as the 1 that it rounds to
    if 0.1 <= size < 1:
        decimals -= 1  # the leading zero takes a digit's room
    text = f"{value:z.{decimals}f}" if size < 1e5 and decimals < 6 else f"{value:z.2g}"
    return text.replace("-", "−")


def signed(amount: float) -> str:
    sign = "+" if amount > 0 else ""
    return sign + short(amount).replace("-", "−")


def paint_cells(painter: QPainter, grid: Grid, picture: WorldPicture) -> None:
    numbers, scale, mdp = picture.numbers, picture.scale, picture.mdp
    if numbers is not None and scale:
        colors = _colors(scale, numbers).tolist()
        for cell in np.flatnonzero(mdp.active).tolist():
            rect = grid.rect(mdp.place(cell))
            if numbers.ndim == 2:
                _paint_wedges(painter, rect, colors[cell])
            else:
                painter.fillRect(rect, QColor.fromRgb(colors[cell]))
    painter.setPen(theme().pen(theme().border))
    for row in range(grid.rows + 1):
        painter.drawLine(grid.rect((row, 0)).topLeft(), grid.rect((row, grid.columns)).topLeft())
    for column in range(grid.columns + 1):
        painter.drawLine(grid.rect((0, column)).topLeft(), grid.rect((grid.rows, column)).topLeft())


def paint_numbers(painter: QPainter, grid: Grid, picture: WorldPicture) -> None:
    """Where they are too small to read they are left out, and the colors and the tooltip remain."""
    numbers, scale, mdp = picture.numbers, picture.scale, picture.mdp
    if numbers is None or scale is None or picture.policy is None:
        return
    cells, wedges = np.flatnonzero(mdp.active).tolist(), numbers.ndim == 2
    room = grid.width * (0.36 if wedges else 0.6), grid.height * (0.2 if wedges else 0.42)
    for digits, smallest_type in (4, 17), (3, 9), (2, 0):
        longest = max((cell_number(end, scale, digits) for end in (scale.low, scale.high)), key=len)
        if (size := _type_size(longest, *room)) >= smallest_type:
            break
    jumps = {tile.at for tile in picture.world.tiles if tile.to}  # in which all actions are the same
    for cell in cells:
        at, chances = mdp.place(cell), picture.policy[cell].tolist()
        if size and wedges:
            for (down, right), value, chance in zip(OFFSETS, numbers[cell].tolist(), chances, strict=True):
                middle = grid.point(at, (0.29 * right, 0.35 * down))
                is_best = chance == max(chances) > min(chances)
                _write(painter, middle, cell_number(value, scale, digits), size, bold=is_best)
        elif size:
            _write(painter, grid.point(at), cell_number(float(numbers[cell]), scale, digits), size)
        if not scale.is_count and at not in jumps:
            _paint_policy(painter, grid.rect(at), chances, inner=bool(size and wedges))


def paint_tiles(painter: QPainter, grid: Grid, world: World) -> None:
    for tile in world.tiles:
        _paint_tile(painter, grid, tile)
    rect, look = grid.rect(world.start).adjusted(1.5, 1.5, -1.5, -1.5), theme()
    painter.setPen(look.pen(look.live, 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(rect)
    _corner(painter, rect, "start" if grid.width >= look.px(70) else "S", look.live, LEFT)
    for here, there in [(tile.at, tile.to) for tile in world.tiles if tile.to]:
        painter.setOpacity(0.75)
        draw_arrow(painter, grid.point(here, _JUMP), grid.point(there, _JUMP), look.accent, 1.5)
        painter.setOpacity(1)


def paint_axes(painter: QPainter, grid: Grid) -> None:
    look, box = theme(), grid.box
    line, every = look.px(15), math.ceil(look.px(15) / grid.height)
    for row in range(0, grid.rows, every):
        place = QRectF(box.left() - line - 6, grid.point((row, 0)).y() - line / 2, line + 2, line)
        draw_text(painter, place, str(row), look.muted, RIGHT, 11)
    for column in range(0, grid.columns, every):
        place = QRectF(grid.point((0, column)).x() - line, box.top() - line, 2 * line, line)
        draw_text(painter, place, str(column), look.muted, CENTER, 11)
    corner = QRectF(box.left() - 5 * line, box.top() - line, 5 * line - 2, line)
    draw_text(painter, corner, "column", look.muted, RIGHT, 11)
    painter.save()
    painter.translate(box.left() - 2.2 * line, box.center().y())
    painter.rotate(-90)
    draw_text(painter, QRectF(-2 * line, 0, 4 * line, line), "row", look.muted, CENTER, 11)
    painter.restore()


def paint_scale(painter: QPainter, grid: Grid, scale: Scale, shown: Array) -> None:
    """An end of it says so when some cell lies well beyond."""
    look, px = theme(), theme().px
    height = min(max(grid.box.height() - px(44), px(30)), px(200))
    bar = QRectF(grid.box.right() + px(24), grid.box.center().y() - height / 2 + px(8), px(10), height)
    levels, fade = np.linspace(0, 1, 17), QLinearGradient(bar.bottomLeft(), bar.topLeft())
    numbers = (
        np.expm1(levels * np.log1p(scale.high)) if scale.is_count else scale.low + levels * (scale.high - scale.low)
    )
    for level, color in zip(levels.tolist(), _colors(scale, numbers).tolist(), strict=True):
        fade.setColorAt(level, QColor.fromRgb(color))
    painter.setPen(look.pen(look.border))
    painter.setBrush(fade)
    painter.drawRect(bar)
    x, slack = bar.center().x(), 0.01 * (scale.high - scale.low)
    high = ("≥" if (shown > scale.high + slack).any() else "") + cell_number(scale.high, scale)
    low = ("≤" if (shown < scale.low - slack).any() else "") + cell_number(scale.low, scale)
    _write(painter, QPointF(x, bar.top() - px(22)), scale.name, 11, bold=True)
    _write(painter, QPointF(x, bar.top() - px(8)), high, 11, color=look.muted)
    _write(painter, QPointF(x, bar.bottom() + px(8)), low, 11, color=look.muted)


def _colors(scale: Scale, numbers: Array) -> Values:
    shares = scale.shares(numbers)
    return shade(shares, theme().accent, _STRENGTH) if scale.is_count else shade_signed(shares, _STRENGTH)


def _type_size(text: str, width: float, height: float) -> int:
    """0 if it cannot be read."""
    unit = QFontMetricsF(font(theme(), _LARGEST_TYPE, False)).horizontalAdvance(text) / _LARGEST_TYPE
    size = int(min(_LARGEST_TYPE, width / unit, height / theme().text_scale))
    return size if size >= _SMALLEST_TYPE else 0


def _write(painter: QPainter, middle: QPointF, text: str, size: int, bold: bool = False, color: str = "") -> None:
    painter.setFont(font(theme(), size, bold))
    painter.setPen(color or theme().text)
    painter.drawText(QRectF(middle.x() - 100, middle.y() - 30, 200, 60), CENTER, lettered(text))


def _corner(painter: QPainter, rect: QRectF, text: str, color: str, side: Qt.AlignmentFlag) -> None:
    size = min(13, max(_SMALLEST_TYPE, int(rect.height() / 4.5)))
    line = QRectF(rect.left() + 2, rect.top(), rect.width() - 4, theme().px(size + 4))
    draw_text(painter, line, text, color, side, size, bold=True)


def _paint_wedges(painter: QPainter, rect: QRectF, colors: list[int]) -> None:
    corners = rect.topLeft(), rect.topRight(), rect.bottomRight(), rect.bottomLeft()
    painter.setPen(theme().pen(theme().border, 0.6))
    for action, color in enumerate(colors):
        painter.setBrush(QColor.fromRgb(color))
        painter.drawPolygon([rect.center(), corners[action], corners[(action + 1) % 4]])


def _paint_policy(painter: QPainter, rect: QRectF, chances: list[float], inner: bool) -> None:
    """An arrowhead's area is its action's chance. Between the four numbers of the wedges, it moves to the middle."""
    painter.setPen(Qt.PenStyle.NoPen)
    full = min(min(rect.height(), rect.width() * 0.75) * (0.13 if inner else 0.22), theme().px(14))
    for (down, right), chance in zip(OFFSETS, chances, strict=True):
        if chance >= _FAINTEST_CHANCE:
            way, size = QPointF(right, down), full * math.sqrt(chance)
            reach = size + 1 if inner else (rect.width() if right else rect.height()) / 2 - 1.5
            tip, side = rect.center() + way * reach, QPointF(down, right) * size * 0.75
            painter.setBrush(faded(theme().text, 0.3 + 0.6 * chance))
            painter.drawPolygon([tip, tip - way * size + side, tip - way * size - side])


def _paint_tile(painter: QPainter, grid: Grid, tile: Tile) -> None:
    look, rect = theme(), grid.rect(tile.at).adjusted(0.5, 0.5, -0.5, -0.5)
    color, amount = look.sign_color(tile.reward), signed(tile.reward)
    if tile.kind == "wall":
        painter.fillRect(grid.rect(tile.at), QColor(look.muted))
    elif tile.kind in ("reward", "jump"):
        painter.setPen(look.pen(look.accent if tile.to else color, 2, dashed=True))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(rect.adjusted(1, 1, -1, -1))
        _corner(painter, rect.adjusted(1, 1, -1, 0), amount, look.text, RIGHT)
    else:
        painter.fillRect(rect, QColor(color if tile.kind == "end" else look.trouble_wash))
        if tile.kind == "cliff":
            painter.fillRect(rect, QBrush(faded(look.model, 0.3), Qt.BrushStyle.BDiagPattern))
        ink, named = look.card if tile.kind == "end" else look.text, grid.height >= look.px(30)
        if size := _type_size(amount, grid.width * 0.85, grid.height * (0.4 if named else 0.7)):
            _write(painter, grid.point(tile.at, (0, 0.1 if named else 0)), amount, size, True, ink)
        if named:
            _corner(painter, rect, tile.kind, ink, CENTER)
