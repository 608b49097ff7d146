"""The rules of a grid world, written out as a table of transitions."""

from itertools import product

import numpy as np

from mlexplorer.core.mdp import ACTIONS, OFFSETS, Mdp
from mlexplorer.data.worlds.world import Place, Tile, World

_TURNS = 0, -1, 1
"""As intended, to the left, to the right."""


def mdp_of(world: World) -> Mdp:
    shape, tiles = (world.rows, world.columns), {tile.at: tile for tile in world.tiles}
    cells = world.rows * world.columns
    active, ends, worth = np.ones(shape, bool), np.zeros(shape, bool), np.zeros(shape)
    for tile in world.tiles:
        active[tile.at] = tile.kind in ("reward", "jump")
        if tile.kind == "end":
            ends[tile.at], worth[tile.at] = True, tile.reward

    successors, rewards = np.zeros((cells, len(ACTIONS)), np.intp), np.zeros((cells, len(ACTIONS)))
    for cell, heading in product(range(cells), range(len(ACTIONS))):
        at = divmod(cell, world.columns)
        to, rewards[cell, heading] = _sure_move(world, tiles, at, heading) if active[at] else (at, 0.0)
        successors[cell, heading] = to[0] * world.columns + to[1]

    demonstrated = np.zeros((*shape, len(ACTIONS)))
    for row, column, action in (choice for shown in world.demonstrations for choice in shown):
        if 0 <= row < world.rows and 0 <= column < world.columns and active[row, column]:
            demonstrated[row, column, action] += 1

    headings = np.add.outer(np.arange(len(ACTIONS)), _TURNS) % len(ACTIONS)
    return Mdp(
        shape,
        start=world.start[0] * world.columns + world.start[1],
        discount=world.discount,
        chances=np.array([1 - world.slip, world.slip / 2, world.slip / 2]),
        successors=successors[:, headings],
        rewards=rewards[:, headings],
        active=active.ravel(),
        ends=ends.ravel(),
        worth=worth.ravel(),
        demonstrated=demonstrated.reshape(cells, -1),
    )


def _sure_move(world: World, tiles: dict[Place, Tile], at: Place, heading: int) -> tuple[Place, float]:
    if (here := tiles.get(at)) and here.to:
        return here.to, here.reward
    to = at[0] + OFFSETS[heading][0], at[1] + OFFSETS[heading][1]
    there = tiles.get(to)
    if not (0 <= to[0] < world.rows and 0 <= to[1] < world.columns) or (there and there.kind == "wall"):
        return at, 0.0 - world.step_cost - world.bump_cost
    if there and there.kind == "cliff":
        return world.start, there.reward
    return to, (there.reward if there and there.kind == "reward" else 0.0) - world.step_cost
