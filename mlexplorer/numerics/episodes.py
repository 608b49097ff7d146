"""A batch of whole episodes, played side by side under one policy."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Mask
from mlexplorer.core.mdp import Mdp


@dataclass(frozen=True)
class Episodes:
    """Shaped (moves, episodes). An episode that has ended stays in its end, with `made` false."""

    cells: Indices
    actions: Indices
    ways: Indices
    made: Mask
    returns: Array
    """The discounted payoff from each move onwards."""
    last: Indices
    """The cell in which each episode finished."""

    @property
    def moves(self) -> tuple[Indices, Indices, Array]:
        """The cell, the action and the return of every move that was made."""
        return self.cells[self.made], self.actions[self.made], self.returns[self.made]

    @property
    def first_trail(self) -> Indices:
        """(cell, action, way it went) for each move of the first episode."""
        return np.column_stack([self.cells[:, 0], self.actions[:, 0], self.ways[:, 0]])[self.made[:, 0]]

    @property
    def mean_return(self) -> float:
        return float(self.returns[0].mean())


def play(mdp: Mdp, policy: Array, count: int, limit: int, rng: np.random.Generator) -> Episodes:
    thresholds = policy.cumsum(axis=1)[:, :-1]
    draws = rng.random((limit, count, 1))
    ways = np.searchsorted(mdp.thresholds, rng.random((limit, count)), side="right")
    cells, actions = np.zeros((2, limit, count), np.intp)
    here, length = np.full(count, mdp.start), 0
    while length < limit and not mdp.ends[here].all():
        cells[length], actions[length] = here, (draws[length] >= thresholds[here]).sum(axis=1)
        here = mdp.successors[here, actions[length], ways[length]]
        length += 1
    cells, actions, ways = cells[:length], actions[:length], ways[:length]
    made, returns, ahead = mdp.active[cells], mdp.rewards[cells, actions, ways], mdp.worth[here]
    kept = np.where(made, mdp.discount, 1.0)
    for t in reversed(range(length)):
        ahead = returns[t] = returns[t] + kept[t] * ahead
    return Episodes(cells, actions, ways, made, returns, here)
