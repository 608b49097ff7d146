"""Plays an agent's moves. The world, its episodes and the record of them are here; the agent only acts and learns."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np

from mlexplorer.core.arrays import Indices
from mlexplorer.core.mdp import ACTIONS, Exploring, Mdp
from mlexplorer.learn import State

Luck: TypeAlias = Callable[[int], Iterator[tuple[float, Any, Any]]]
"""For each move from this one on: the draw that decides its slip, and generators for its action and the one after."""
_RETURNS_KEPT = 20


@dataclass(frozen=True)
class Experience:
    learned: State
    """The agent's own state."""
    tries: Indices
    """How often each action has been taken in each cell."""
    visits: Indices
    trail: Indices
    """(cell, action, way it went, exploratory) for each move of the latest episode."""
    seed: int
    cell: int | None = None
    """None between episodes."""
    chosen: tuple[int, bool] | None = None
    """The next action and whether it is exploratory, if the last update had to choose it."""
    moves: int = 0
    episode: int = 0
    payoff: float = 0.0
    returns: tuple[float, ...] = ()
    """Of the latest finished episodes."""

    @classmethod
    def first(cls, learned: State, mdp: Mdp, seed: int) -> Self:
        tries = np.zeros((mdp.cells, len(ACTIONS)), np.intp)
        return cls(learned, tries, np.zeros(mdp.cells, np.intp), _trail([]), seed)


class _Rules(NamedTuple):
    """The world as lists, which are several times quicker than arrays for one number at a time."""

    successors: list[list[list[int]]]
    rewards: list[list[list[float]]]
    ends: list[bool]
    worth: list[float]


def played(agent: Any, state: Experience, mdp: Mdp, luck: Luck, limit: int, steps: int, by_move: bool) -> Experience:
    """So many moves later, or so many episodes. An episode is cut off at `limit` moves."""
    rules = mdp.remember("rules", lambda: _Rules(*(getattr(mdp, name).tolist() for name in _Rules._fields)))
    learned, tries, visits, trail = state.learned, state.tries.tolist(), state.visits.tolist(), state.trail.tolist()
    moves, episode, returns, payoff = state.moves, state.episode, state.returns, state.payoff
    s, gamma, (straight, left) = state.cell, mdp.discount, mdp.thresholds
    chosen = state.chosen and (Exploring if state.chosen[1] else int)(state.chosen[0])
    for slip, rng, next_rng in luck(moves):
        if not steps:
            break
        if s is None:
            s, trail, payoff = mdp.start, [], 0.0
            visits[s] += 1
        a = agent.act(learned, s, rng) if chosen is None else chosen
        way = (slip >= straight) + (slip >= left)  # 0 goes straight; 1 and 2 slip to a side
        to = rules.successors[s][a][way]
        reward, discount = rules.rewards[s][a][way] + gamma * rules.worth[to], 0.0 if rules.ends[to] else gamma
        if agent.on_policy:
            chosen = 0 if rules.ends[to] else agent.act(learned, to, next_rng)
            learned = agent.learn(learned, s, a, reward, to, discount, chosen)
        else:
            learned = agent.learn(learned, s, a, reward, to, discount)
        payoff += gamma ** len(trail) * reward
        trail.append((s, a, way, type(a) is Exploring))
        tries[s][a] += 1
        visits[to] += 1
        moves, s = moves + 1, to
        if rules.ends[to] or len(trail) >= limit:
            learned = agent.end_episode(learned)
            s, chosen, episode, returns = None, None, episode + 1, (*returns, payoff)[-_RETURNS_KEPT:]
        if by_move or s is None:
            steps -= 1
    tables = np.array(tries, np.intp), np.array(visits, np.intp), _trail(trail)
    planned = None if chosen is None else (int(chosen), type(chosen) is Exploring)
    return Experience(learned, *tables, state.seed, s, planned, moves, episode, payoff, returns)


def _trail(moves: list[tuple[int, int, int, bool]]) -> Indices:
    return np.array(moves, np.intp).reshape(-1, 4)
