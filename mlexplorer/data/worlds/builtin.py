"""The worlds that come with the program."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from mlexplorer.data.worlds.world import Tile, World

_LEGEND: dict[str, dict[str, Any]] = {
    "#": {"kind": "wall"},
    "+": {"kind": "end", "reward": 1},
    "-": {"kind": "end", "reward": -1},
    "0": {"kind": "end", "reward": 0},
    "C": {"kind": "cliff", "reward": -100},
    "A": {"kind": "jump", "reward": 10, "to": (4, 1)},
    "B": {"kind": "jump", "reward": 5, "to": (2, 3)},
}
_MAZE = """
    S..#.....
    ##.#.###.
    ...#...#.
    .#####.#.
    ...#...#.
    .#.#.###.
    .#...#+..
"""
BLANK = World(title="Blank world", rows=5, columns=7, start=(4, 0))


@dataclass(frozen=True)
class WorldEntry:
    world: World
    teaches: str

    @property
    def name(self) -> str:
        return self.world.name

    @property
    def title(self) -> str:
        return self.world.title


@cache
def worlds() -> Mapping[str, WorldEntry]:
    entries = (
        WorldEntry(
            _drawn("grid-4x3", "Slippery 4×3", "...+ .#.- S...", step_cost=0.04, slip=0.2, discount=1),
            "Russell and Norvig's world: when moves can slip, the long way round is best.",
        ),
        WorldEntry(
            _drawn("grid-5x5", "Jumps 5×5", ".A.B. ..... ..... ..... ....S", bump_cost=1, discount=0.9),
            "Sutton and Barto's world: it never ends, and the discount keeps its values finite.",
        ),
        WorldEntry(
            _drawn("cliff", "Cliff", "............ " * 3 + "SCCCCCCCCCC0", step_cost=1, discount=1),
            "Q-learning walks along the edge; SARSA allows for its own exploring and keeps away.",
        ),
        WorldEntry(
            _drawn("maze", "Maze", _MAZE, discount=0.95),
            "One reward, far away: chance seldom finds it, and a demonstration shows the way.",
        ),
    )
    return {entry.name: entry for entry in entries}


def _drawn(name: str, title: str, picture: str, **numbers: Any) -> World:
    lines = picture.split()
    marks = {(row, column): mark for row, line in enumerate(lines) for column, mark in enumerate(line)}
    return World(
        name=name,
        title=title,
        rows=len(lines),
        columns=len(lines[0]),
        start=next(at for at, mark in marks.items() if mark == "S"),
        tiles=tuple(Tile(at=at, **_LEGEND[mark]) for at, mark in marks.items() if mark in _LEGEND),
        **numbers,
    )
