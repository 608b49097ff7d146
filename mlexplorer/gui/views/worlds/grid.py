"""Where the cells of a world lie on the screen."""

from dataclasses import dataclass
from typing import Self

from PySide6.QtCore import QPointF, QRectF

from mlexplorer.data.worlds.world import Place

Lane = tuple[float, float]
"""How far right of and below a cell's middle, in cells. Lines keep to the corners, and leave the numbers clear."""
_OBLONG = 1.4


@dataclass(frozen=True)
class Grid:
    box: QRectF
    rows: int
    columns: int

    @classmethod
    def fitted(cls, room: QRectF, rows: int, columns: int) -> Self:
        """Cells may be a little oblong, which gives their numbers and arrows room."""
        across, down = room.width() / columns, room.height() / rows
        width, height = max(1, int(min(across, down * _OBLONG))), max(1, int(min(down, across * _OBLONG)))
        left, top = room.center().x() - width * columns / 2, room.center().y() - height * rows / 2
        return cls(QRectF(round(left), round(top), width * columns, height * rows), rows, columns)

    @property
    def width(self) -> float:
        return self.box.width() / self.columns

    @property
    def height(self) -> float:
        return self.box.height() / self.rows

    def rect(self, at: Place) -> QRectF:
        left, top = self.box.left() + at[1] * self.width, self.box.top() + at[0] * self.height
        return QRectF(left, top, self.width, self.height)

    def point(self, at: Place, lane: Lane = (0, 0)) -> QPointF:
        return self.rect(at).center() + QPointF(lane[0] * self.width, lane[1] * self.height)

    def nearest(self, point: QPointF) -> Place:
        row, column = (point.y() - self.box.top()) // self.height, (point.x() - self.box.left()) // self.width
        return min(max(int(row), 0), self.rows - 1), min(max(int(column), 0), self.columns - 1)
