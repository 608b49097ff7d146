"""What one stroke of a brush does to a world."""

from dataclasses import dataclass, replace
from typing import Literal, Self, TypeAlias

from mlexplorer.core.errors import InputError
from mlexplorer.data.worlds import TileKind, World
from mlexplorer.data.worlds.world import Place

Brush: TypeAlias = TileKind | Literal["start", "erase"]


@dataclass(frozen=True)
class Stroke:
    """A cell that cannot take the brush is passed over, so that a wall can be drawn right across the start."""

    brush: Brush
    amount: float
    before: World
    after: World
    first: Place
    last: Place
    refusal: str = ""

    @classmethod
    def begun(cls, world: World, brush: Brush, amount: float, at: Place) -> Self:
        return cls(brush, amount, world, world, at, at)._touching(at)

    def extended(self, to: Place) -> Self:
        """Through every cell on the way, as a quick hand skips some."""
        stroke, (row, column) = self, self.last
        count = max(abs(to[0] - row), abs(to[1] - column))
        for share in (index / count for index in range(1, count + 1)):
            stroke = stroke._touching((round(row + (to[0] - row) * share), round(column + (to[1] - column) * share)))
        return stroke

    def _touching(self, at: Place) -> Self:
        try:
            return replace(self, after=self._painted(at), last=at)
        except InputError as error:
            after = self.before if self.brush == "jump" else self.after
            return replace(self, after=after, last=at, refusal=str(error))

    def _painted(self, at: Place) -> World:
        if self.brush == "erase":
            return self.after.cleared(at)
        if self.brush == "start":
            return self.after.with_start(at)
        if self.brush != "jump":
            return self.after.with_tile(at, self.brush, self.amount)
        if at == self.first:
            raise InputError("To make a jump, drag from its cell to the cell that it leads to.")
        return self.before.with_tile(self.first, "jump", self.amount, at)
