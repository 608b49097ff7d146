"""A table of action values: the state of Q-learning and SARSA, and how it is shown."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.core.capabilities.acting import Roams, ValuesActions
from mlexplorer.core.mdp import ACTIONS, Transition
from mlexplorer.core.scores import Measure, Scores
from mlexplorer.core.wording import number, short
from mlexplorer.core.worksheet import Formula, Table, Worksheet
from mlexplorer.learners.reinforcement.agent import EARNED, ERROR, LOOK_AHEAD, ROUTE_ERROR, AgentModel, action_name
from mlexplorer.numerics import bellman

if TYPE_CHECKING:
    from mlexplorer.learners.reinforcement.temporal_difference import TemporalDifference  # noqa: F401


@dataclass(frozen=True)
class Experience:
    q: Array
    tries: Indices
    """How often each Q has been updated."""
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


@dataclass(frozen=True)
class Update:
    move: Transition
    old: float
    ahead: float
    rate: float
    new: float
    epsilon: float
    chosen: tuple[int, bool] | None


class QTable(AgentModel["TemporalDifference", Experience], ValuesActions, Roams):
    @property
    def estimates(self) -> Array:
        return np.where(self.mdp.active, self.state.q.max(axis=1), self.mdp.worth)

    def action_values(self) -> Array:
        return np.where(self.mdp.active[:, None], self.state.q, np.nan)

    def policy(self) -> Array:
        return bellman.greedy(self.mdp, self.state.q, tie=0.0)

    @property
    def position(self) -> int:
        trail = self.state.trail
        return int(self.mdp.successors[tuple(trail[-1, :3])]) if len(trail) else self.mdp.start

    def trail(self) -> tuple[Transition, ...]:
        return tuple(self.mdp.transition(s, a, way, bool(odd)) for s, a, way, odd in self.state.trail.tolist())

    def visits(self) -> Indices:
        return self.state.visits

    @property
    def episodes(self) -> int:
        return self.state.episode

    @property
    def trail_episode(self) -> int:
        return self.state.episode + (self.state.cell is not None)

    def measures(self) -> tuple[Measure, ...]:
        return ROUTE_ERROR, EARNED, ERROR

    def performance(self) -> Scores:
        returns = self.state.returns
        return self.errors() | ({EARNED.key: sum(returns) / len(returns)} if returns else {})

    def report(self) -> dict[str, object]:
        return super().report() | {"episodes": self.episodes, "moves": self.state.moves}

    def backup_of_open(self, cell: int) -> Worksheet:
        best = bellman.action_values(self.mdp, self.exact.values, self.discount)[cell]
        q, tries = self.state.q[cell], self.state.tries[cell]
        rows = tuple((action_name(a), int(tries[a]), float(q[a]), float(best[a])) for a in range(len(ACTIONS)))
        return (
            self.heading(cell),
            Table(("a", "tried", "learned Q", "exact Q"), rows, bold=2),
            Formula(r"V(s) = \max_a Q(s, a)", f"= {number(q.max())}"),
            "The agent does not know P. With it, a full backup of the learned values would give:",
            LOOK_AHEAD,
            self.look_ahead(cell)[0],
        )

    def this_step(self) -> Worksheet:
        update = self.learner.coming_update(self.state, self.mdp)
        move, ended = update.move, bool(self.mdp.ends[update.move.to])
        target = move.reward + self.discount * update.ahead
        said = (
            f"Episode {self.episodes + 1:,}, ε = {short(update.epsilon, 3)}. The coming move: in s = "
            f"{self.mdp.name(move.cell)} the agent {'explores' if move.exploratory else 'chooses'} "
            f"a = {ACTIONS[move.action]}{', slips,' if move.slipped else ''} "
            f"and comes to s′ = {self.mdp.name(move.to)}."
        )
        ahead = "largest Q(s′, a′)"
        if ended:
            ahead = "worth of the end s′"
        elif update.chosen:
            ahead = f"Q(s′, a′ = {ACTIONS[update.chosen[0]]}{', exploring' if update.chosen[1] else ''})"
        rows = (
            ("reward r", move.reward),
            (ahead, update.ahead),
            ("discount γ", self.discount),
            ("target", target),
            ("old Q(s, a)", update.old),
            ("surprise δ", target - update.old),
            ("rate α", update.rate),
            ("new Q(s, a)", update.new),
        )
        value = "V(s')" if ended else self.learner.target_latex
        return (
            said,
            Formula(rf"\delta = r + \gamma\, {value} - Q(s, a)", f"= {number(target - update.old)}"),
            Formula(r"Q(s, a) \leftarrow Q(s, a) + \alpha\, \delta", f"= {number(update.new)}"),
            Table(("term", "value"), rows, bold=1),
        )
