"""From the filters to the probabilities: every map that a convolutional network makes of one picture."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from mlexplorer.core.arrays import Array, Values
from mlexplorer.core.capabilities.convolution import Maps
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.views.pictures.class_bars import draw_classes
from mlexplorer.gui.widgets.examples import draw_frame, fitted, picture_image
from mlexplorer.gui.widgets.magnified import Magnified
from mlexplorer.gui.widgets.painting import CENTER, draw_text, image_of, shade
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.pictures.convolution import Inside, Through

ON_A_PAGE = 8
FILTERS = -1
"""The column of the filters themselves. The others are numbered as the maps are."""
_HEADING, _GAP, _LARGEST, _MOST_DEEP = 36, 4, 84, 32
Unit = tuple[int, int, tuple[int, int]]
"""Its column, its filter, and its (row, column) in the map."""


@dataclass(frozen=True)
class _Column:
    index: int
    title: str
    size: str
    box: QRectF
    cells: dict[int, QRectF]
    """By filter."""


class LayerMaps(Magnified):
    picked = Signal(object)
    pointed = Signal(object)
    """Each gives a Unit; `pointed` gives None on leaving one."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: tuple[Snapshot, Through] | None = None
        self.first = self.chosen = 0
        self.place: tuple[int, int] | None = None
        self.unit: Unit | None = None
        self.setAccessibleName("The maps of each layer")
        self.setMouseTracking(True)

    @property
    def inside(self) -> Inside | None:
        return self.shown[1].inside if self.shown else None

    def columns(self) -> list[_Column]:
        if not (inside := self.inside):
            return []
        px, room, count = theme().px, self.room, inside.filters.count
        deep = 1.9 if len(inside.maps) < 5 else 1.4
        shares = [1.25, *(1.15 if each.layer == 1 else deep for each in inside.maps)]
        edges = np.cumsum([0, *shares]) / sum(shares) * self._answer_box().left()
        height, page = room.height() - px(_HEADING), range(self.first, min(self.first + ON_A_PAGE, count))
        side = min(height / min(count, ON_A_PAGE) - _GAP, 0.8 * edges[1] / shares[0], px(_LARGEST))
        columns = []
        for index, left, right in zip(range(FILTERS, len(inside.maps)), edges, edges[1:], strict=False):
            box = QRectF(left, px(_HEADING), right - left, height)
            values = inside.filters.weights if index == FILTERS else inside.maps[index].values[0]
            if index == FILTERS or inside.maps[index].layer == 1:
                cells = dict(zip(page, _grid(box, len(page), 1, side), strict=True))
            else:
                cells = dict(enumerate(_best_grid(box.adjusted(px(8), 0, -px(8), 0), values.shape[-1], side)))
            total, (down, across) = values.shape[-1], values.shape[:2]
            title = "filters" if index == FILTERS else _title(inside.maps[index], inside.filters.bias is not None)
            size = f"{total} of {down}×{across}"
            is_cut = len(cells) < total and index != FILTERS and inside.maps[index].layer > 1
            size = f"{len(cells)} of {total}" + f", {down}×{across}" * (box.width() > px(110)) if is_cut else size
            if box.width() < px(78):
                title, size = (
                    title if title.startswith("layer") else title.split()[-1],
                    size if is_cut else f"{down}×{across}",
                )
            cells = {j: fitted(cell, values) for j, cell in cells.items()}
            columns.append(_Column(index, title, size, box, cells))
        return columns

    def _answer_box(self) -> QRectF:
        room, px = self.room, theme().px
        width = min(max(room.width() / 5, px(175)), px(240)) if self.shown and self.shown[1].answer else 0
        return QRectF(room.right() - width, 0, width - 3, room.height())

    def paint(self, painter: QPainter) -> None:
        if not self.shown:
            return
        (snapshot, scene), look, columns = self.shown, theme(), self.columns()
        if scene.answer:
            draw_classes(painter, self._answer_box().adjusted(8, 0, 0, 0), snapshot, scene.answer)
        if not (inside := scene.inside):
            return
        self._paint_links(painter, columns, inside)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for column in columns:
            line = QRectF(column.box.left() - 4, 0, column.box.width() + 8, look.px(17))
            draw_text(painter, line, column.title, look.text, CENTER, 12, bold=True)
            draw_text(painter, line.translated(0, line.height()), column.size, look.muted, CENTER, 11)
            maps, some = None if column.index == FILTERS else inside.maps[column.index], list(column.cells)
            if maps:
                images = [image_of(each[::-1]) for each in _shaded(maps.values[0], some)]
            else:
                images = [picture_image(each) for each in _as_pictures(inside.filters.weights, some)]
            for (j, cell), image in zip(column.cells.items(), images, strict=True):
                painter.drawImage(cell, image)
                is_chosen = j == self.chosen and (maps is None or maps.layer == 1)
                draw_frame(painter, cell, look.model if is_chosen else look.border, 2 if is_chosen else 1)
                if maps and is_chosen and column.index == 0 and self.place:
                    draw_frame(painter, _unit_box(cell, maps, self.place), look.model, 1.5)
                if maps and self.unit and self.unit[:2] == (column.index, j):
                    draw_frame(painter, _unit_box(cell, maps, self.unit[2]), look.live, 2)

    def _paint_links(self, painter: QPainter, columns: list[_Column], inside: Inside) -> None:
        """Each first filter has its own map. Each deeper one reads all the maps before it."""
        look, plain, chosen = theme(), list[QLineF](), list[QLineF]()
        for before, column in zip([None, *columns], columns, strict=False):
            if before is None or inside.maps[column.index].layer == 1:
                for j, cell in column.cells.items():
                    start = _right(before.cells[j]) if before else QPointF(0, column.box.center().y())
                    (chosen if j == self.chosen else plain).append(QLineF(start, _left(cell)))
            else:
                last, first = max(cell.right() for cell in before.cells.values()), column.cells[0].left()
                starts = [_right(cell) for cell in before.cells.values() if cell.right() == last]
                ends = [_left(cell) for cell in column.cells.values() if cell.left() == first]
                plain += [QLineF(start, end) for start in starts[:: 1 + len(starts) // 9] for end in ends]
        for lines, pen in (plain, look.pen(look.border, 1, 0.8)), (chosen, look.pen(look.model, 2)):
            painter.setPen(pen)
            painter.drawLines(lines)

    def unit_at(self, point: QPointF) -> Unit | None:
        for column in self.columns():
            for j, cell in column.cells.items():
                if cell.contains(point) and self.inside:
                    height, width = self.inside.maps[max(column.index, 0)].values.shape[1:3]
                    down, across = (point.y() - cell.top()) / cell.height(), (point.x() - cell.left()) / cell.width()
                    return column.index, j, (min(int(down * height), height - 1), min(int(across * width), width - 1))
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if unit := self.unit_at(self.point(event)):
            self.picked.emit(unit)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        unit = self.unit_at(self.point(event))
        if unit and event.buttons():
            self.picked.emit(unit)
        self._point_at(unit if unit and unit[0] != FILTERS else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def _point_at(self, unit: Unit | None) -> None:
        if unit != self.unit:
            self.unit = unit
            self.pointed.emit(unit)
            self.update()


def _title(maps: Maps, is_rectified: bool) -> str:
    if maps.layer > 1:
        return f"layer {maps.layer}"
    return f"{maps.pooling} pool" if maps.pooling else "after ReLU" if is_rectified else "maps"


def _left(box: QRectF) -> QPointF:
    return QPointF(box.left(), box.center().y())


def _right(box: QRectF) -> QPointF:
    return QPointF(box.right(), box.center().y())


def _grid(box: QRectF, count: int, across: int, side: float) -> list[QRectF]:
    lines = math.ceil(count / across)
    pitch = min(box.height() / lines, 1.5 * side)
    corner = box.center() - QPointF(across * (side + _GAP) - _GAP, (lines - 1) * pitch + side) / 2
    return [
        QRectF(corner.x() + j % across * (side + _GAP), corner.y() + j // across * pitch, side, side)
        for j in range(count)
    ]


def _best_grid(box: QRectF, filters: int, first_side: float) -> list[QRectF]:
    """Of a wide layer, the first few."""
    count = filters if filters <= _MOST_DEEP else _MOST_DEEP // 2

    def side(across: int) -> float:
        return min(box.width() / across - _GAP, box.height() / math.ceil(count / across) - _GAP, 1.3 * first_side)

    across = max((n for n in range(1, 9) if n in (1, 2, 4) or count % n == 0), key=side)
    return _grid(box, count, across, max(side(across), 2))


def _unit_box(cell: QRectF, maps: Maps, place: tuple[int, int]) -> QRectF:
    side = cell.height() / maps.values.shape[1]
    return QRectF(cell.left() + place[1] * side, cell.top() + place[0] * side, side, side).adjusted(-1, -1, 1, 1)


def _shaded(values: Values, some: list[int]) -> Values:
    """On one scale for the layer. A few far values would leave the rest pale."""
    shown = np.nan_to_num(np.moveaxis(values, 2, 0)[some], posinf=0)
    return shade(shown / (np.quantile(shown, 0.99) or shown.max() or 1), theme().accent)


def _as_pictures(weights: Array, some: list[int]) -> list[Values]:
    """Signed for one channel. For three, gray is 0, and each filter has its own scale."""
    shown = np.nan_to_num(np.moveaxis(weights, 3, 0)[some].astype(float), posinf=0, neginf=0)
    if shown.shape[3] == 1:
        return list(shown / (np.abs(shown).max() or 1))
    return [np.asarray(127.5 * (1 + each / (np.abs(each).max() or 1)), np.uint8) for each in shown]
