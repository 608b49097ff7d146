"""Bellman's equations over a whole world at once, and their exact solution.

Values hold an end's worth, and 0 for a cell in which the agent can never be.
"""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Mask
from mlexplorer.core.errors import InputError
from mlexplorer.core.mdp import ACTIONS, Mdp
from mlexplorer.core.wording import short

_TIE, _SETTLED = 1e-11, 1e-7
_LONGEST_EPISODE = 1e9
_MOST_IMPROVEMENTS = 500


def action_values(mdp: Mdp, values: Array, discount: float) -> Array:
    """Q(s, a) = Σ P(s' | s, a) (r + γ V(s'))"""
    return np.asarray((mdp.rewards + discount * values[mdp.successors]) @ mdp.chances)


def greedy(mdp: Mdp, q: Array, tie: float = _TIE) -> Array:
    """The policy that takes the best action. Actions that differ only by rounding share the chance."""
    best = q >= q.max(axis=1, keepdims=True) - tie * np.abs(q[mdp.active]).max()
    return np.asarray(best / best.sum(axis=1, keepdims=True) * mdp.active[:, None])


def uniform(mdp: Mdp) -> Array:
    return np.outer(mdp.active, np.full(len(ACTIONS), 1 / len(ACTIONS)))


def has_settled(mdp: Mdp, old: Array, new: Array) -> bool:
    """Cell by cell, so that one huge reward hides nothing. A value on its way to 0 is judged by the smallest one."""
    return bool((np.abs(new - old) <= _SETTLED * (np.abs(new) + mdp.smallest_reward)).all())


def policy_values(mdp: Mdp, policy: Array) -> Array:
    """Where sweeps of evaluation would settle, with the world's own discount."""
    return evaluate(mdp, policy, mdp.discount)


def evaluate(mdp: Mdp, policy: Array, discount: float) -> Array:
    """Solves V = r + γ P V. Without a discount, a cell from which the policy may never end gets NaN."""
    known = mdp.active
    if discount == 1:
        stuck = mdp.active & ~mdp.leading_to(mdp.ends, policy > 0)
        known = mdp.active & ~mdp.leading_to(stuck, policy > 0)
    moves = np.zeros((mdp.cells, mdp.cells))
    np.add.at(moves, (np.arange(mdp.cells)[:, None, None], mdp.successors), policy[:, :, None] * mdp.chances)
    reward = (policy * action_values(mdp, mdp.worth, discount)).sum(axis=1)[known]
    values = np.where(mdp.active, np.nan, mdp.worth)
    system = np.eye(len(reward)) - discount * moves[np.ix_(known, known)]
    try:
        solved, duration = np.linalg.solve(system, np.column_stack([reward, np.ones(len(reward))])).T
    except np.linalg.LinAlgError:  # it ends so seldom that rounding makes it never
        return values
    # The longer an episode lasts, the more digits are lost in solving for its value.
    values[known] = np.where((duration > 0) & (duration < _LONGEST_EPISODE), solved, np.nan)
    return values


@dataclass(frozen=True)
class Solution:
    values: Array
    policy: Array
    route: tuple[int, ...]
    """From the start, by the best actions and their likeliest results."""


def solution(mdp: Mdp, discount: float) -> Solution:
    """The best values, or an InputError that says why there are none."""
    return mdp.remember(("solution", discount), lambda: _solve(mdp, discount))


def _solve(mdp: Mdp, discount: float) -> Solution:
    """Policy iteration from the random policy. It can only stop ending by finding a loop that pays."""
    if discount == 1:
        _require_ends(mdp)
    policy = uniform(mdp)
    for _ in range(_MOST_IMPROVEMENTS):
        values = evaluate(mdp, policy, discount)
        if np.isnan(values).any():
            raise InputError(
                f"With a discount of {short(discount, 12)} the values have no bound, as the agent can go on "
                "collecting rewards forever: lower the discount."
            )
        q = action_values(mdp, values, discount)
        policy = greedy(mdp, q)
        if (q.max(axis=1) - values)[mdp.active].max() <= 10 * _TIE * np.abs(q[mdp.active]).max():
            break
    if discount == 1 and (idle := _free_to_idle(mdp) & (values < -1e-9 * np.abs(values).max())).any():
        raise InputError(
            f"With a discount of 1 and moves that cost nothing, the agent in {mdp.name(int(idle.argmax()))} does best "
            "by never ending: lower the discount, or add a step cost."
        )
    return Solution(values, policy, _route(mdp, policy))


def _require_ends(mdp: Mdp) -> None:
    if not mdp.ends.any():
        raise InputError("With a discount of 1, rewards add up forever in a world with no end: lower the discount.")
    if (stuck := mdp.active & ~mdp.can_end).any():
        cell = mdp.start if stuck[mdp.start] else int(stuck.argmax())
        raise InputError(
            f"No end can be reached from {mdp.name(cell)}, so with a discount of 1 its rewards add up forever: "
            "open a way, or lower the discount."
        )


def _free_to_idle(mdp: Mdp) -> Mask:
    """The cells from which the agent can go on forever with no reward and no cost."""
    possible, idle = mdp.chances > 0, mdp.active
    free = mdp.rewards[:, :, possible] == 0
    while True:
        fewer = idle & (free & idle[mdp.successors[:, :, possible]]).all(axis=2).any(axis=1)
        if np.array_equal(fewer, idle):
            return idle
        idle = fewer


def _route(mdp: Mdp, policy: Array) -> tuple[int, ...]:
    """Of tied routes to an end, the shortest. With no end in sight, the first tie is taken until the route loops."""
    onward = mdp.successors[:, :, mdp.chances.argmax()]
    routes, queue = {mdp.start: [mdp.start]}, [mdp.start]
    for cell in queue:
        if mdp.ends[cell]:
            return tuple(routes[cell])
        for to in onward[cell, policy[cell] > 0].tolist():
            if to not in routes:
                routes[to] = [*routes[cell], to]
                queue.append(to)
    route = [mdp.start]
    while (to := int(onward[route[-1], policy[route[-1]].argmax()])) not in route:
        route.append(to)
    return tuple(route)
