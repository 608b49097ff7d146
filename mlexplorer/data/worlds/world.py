"""A grid world as a value. Every edit gives a new, valid world, or an InputError that says why not."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import field_validator, model_validator

from mlexplorer.core.mdp import ACTIONS
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.core.settings import Control, Settings
from mlexplorer.core.wording import counted, short
from mlexplorer.data.dataset import Dataset

LONGEST_SIDE = 20
LARGEST_REWARD = 1e6
MOST_DEMONSTRATED_MOVES = 20_000

Place: TypeAlias = tuple[int, int]
"""(row, column), from 0 at the top left."""
Demonstration: TypeAlias = tuple[tuple[int, int, int], ...]
"""(row, column, action) for each move."""
TileKind: TypeAlias = Literal["wall", "reward", "end", "cliff", "jump"]


class Tile(Settings):
    """A cell that is not plain floor.

    wall: cannot be entered. reward: pays on each entry, on top of the step cost. end: finishes the episode, and is
    worth its reward. cliff: entering pays its reward alone, and leads back to the start. jump: any action in it pays
    its reward alone, and leads to `to`.
    """

    at: Place
    kind: TileKind
    reward: Annotated[
        float,
        Control(
            "Reward", "What the cell pays; less than 0 is a cost.", -LARGEST_REWARD, LARGEST_REWARD, span=(-10, 10)
        ),
    ] = 0.0
    to: Place | None = None

    @model_validator(mode="after")
    def _only_a_jump_leads_somewhere(self) -> Self:
        if (self.kind == "jump") != (self.to is not None):
            raise ValueError("A jump needs a cell to lead to, and no other kind of cell takes one.")
        return self


class World(Settings):
    kind: Literal["world"] = "world"
    name: str = ""
    """The built-in world that it began as, if any."""
    title: str = "Grid world"
    rows: Annotated[int, Control("Rows", "The height of the grid.", 1, LONGEST_SIDE)] = 4
    columns: Annotated[int, Control("Columns", "The width of the grid.", 1, LONGEST_SIDE)] = 4
    start: Place = (0, 0)
    tiles: tuple[Tile, ...] = ()
    step_cost: Annotated[
        float,
        Control("Step cost", "What each move costs.", -LARGEST_REWARD, LARGEST_REWARD, span=(0, 2)),
    ] = 0.0
    bump_cost: Annotated[
        float,
        Control(
            "Bump cost",
            "What it costs, on top of that, to run into a wall or the edge.",
            low=-LARGEST_REWARD,
            high=LARGEST_REWARD,
            span=(0, 2),
            rare=True,
        ),
    ] = 0.0
    slip: Annotated[
        float, Control("Slip", "The chance that a move goes sideways instead, half of it to each side.", 0, 1)
    ] = 0.0
    discount: Annotated[float, Control("Discount", "The share γ of its worth that a reward keeps per move.", 0, 1)] = (
        0.9
    )
    demonstrations: tuple[Demonstration, ...] = ()
    """They outlast edits. A move from a cell in which the agent can no longer act is passed over."""

    @field_validator("tiles")
    @classmethod
    def _in_reading_order(cls, tiles: tuple[Tile, ...]) -> tuple[Tile, ...]:
        """So that two worlds that look the same are equal."""
        return tuple(sorted(tiles, key=lambda tile: tile.at))

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        kinds = {tile.at: tile.kind for tile in self.tiles}
        if len(kinds) < len(self.tiles):
            raise ValueError("A cell can be of only one kind.")
        for place in self.start, *kinds, *(tile.to for tile in self.tiles if tile.to):
            if not _inside(place, self.rows, self.columns):
                raise ValueError(f"{place} is outside a grid of {self._size}.")
        if kinds.get(self.start) in ("wall", "end", "cliff"):
            raise ValueError(f"The start cannot be on the {kinds[self.start]} at {self.start}.")
        for tile in self.tiles:
            if tile.to and kinds.get(tile.to) in ("wall", "cliff"):
                raise ValueError(f"The jump from {tile.at} cannot land on the {kinds[tile.to]} at {tile.to}.")
        if sum(map(len, self.demonstrations)) > MOST_DEMONSTRATED_MOVES:
            raise ValueError(f"The demonstrations may hold at most {MOST_DEMONSTRATED_MOVES:,} moves in all.")
        if any(not 0 <= action < len(ACTIONS) for shown in self.demonstrations for _, _, action in shown):
            raise ValueError("A demonstrated action must be from 0 (up) to 3 (left).")
        return self

    def load(self, progress: Progress = unwatched) -> Dataset:
        """A world has no rows: the agent makes its own experience."""
        note = (
            f"{self.title} is a world of {self._size}, not a table: step cost {short(self.step_cost)}, "
            f"slip {short(self.slip)}, its own discount {short(self.discount)}."
        )
        return Dataset(self.title, (), (note,))

    def tile(self, at: Place) -> Tile | None:
        return next((tile for tile in self.tiles if tile.at == at), None)

    def with_tile(self, at: Place, kind: TileKind, reward: float = 0.0, to: Place | None = None) -> Self:
        """It takes the place of whatever was there."""
        tile = Tile.create(at=at, kind=kind, reward=0.0 if kind == "wall" else reward, to=to)
        return self.edit(tiles=(*(other for other in self.tiles if other.at != tile.at), tile))

    def cleared(self, at: Place) -> Self:
        return self.edit(tiles=tuple(tile for tile in self.tiles if tile.at != at))

    def with_start(self, at: Place) -> Self:
        return self.edit(start=at)

    def with_demonstration(self, choices: Sequence[tuple[int, int, int]]) -> Self:
        return self.edit(demonstrations=(*self.demonstrations, tuple(choices))) if choices else self

    def without_demonstrations(self) -> Self:
        return self.edit(demonstrations=())

    def edit(self, **changes: Any) -> Self:
        """A smaller grid drops the tiles beyond its edge, and moves the start to the nearest cell that is left."""
        if changes.keys() & {"rows", "columns"} and not changes.keys() & {"tiles", "start"}:
            size = World.create(rows=changes.get("rows", self.rows), columns=changes.get("columns", self.columns))
            changes |= self._cropped(size.rows, size.columns)
        return super().edit(**changes)

    def _cropped(self, rows: int, columns: int) -> dict[str, Any]:
        tiles = [t for t in self.tiles if _inside(t.at, rows, columns) and _inside(t.to or t.at, rows, columns)]
        barred = {tile.at for tile in tiles if tile.kind in ("wall", "end", "cliff")}
        places = [(row, column) for row in range(rows) for column in range(columns)]
        start = min(places, key=lambda at: (at in barred, abs(at[0] - self.start[0]) + abs(at[1] - self.start[1])))
        return {"start": start, "tiles": tuple(t for t in tiles if t.at != start or start not in barred)}

    @property
    def _size(self) -> str:
        return f"{counted(self.rows, 'row')} and {counted(self.columns, 'column')}"


def _inside(place: Place, rows: int, columns: int) -> bool:
    return 0 <= place[0] < rows and 0 <= place[1] < columns
