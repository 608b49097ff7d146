"""A table of action values as a model, and the update that Q-learning or SARSA is about to make."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.core.capabilities.acting import Roams, ValuesActions
from mlexplorer.core.mdp import ACTIONS, Transition
from mlexplorer.core.scores import Measure, Scores
from mlexplorer.core.wording import number, short
from mlexplorer.core.worksheet import Formula, Table, Worksheet
from mlexplorer.learners.reinforcement.agent import EARNED, ERROR, LOOK_AHEAD, ROUTE_ERROR, AgentModel, action_name
from mlexplorer.learners.reinforcement.experience import Experience
from mlexplorer.numerics import bellman


@dataclass(frozen=True, eq=False)
class QTable(AgentModel[Experience], ValuesActions, Roams):
    after_a_move: Callable[[], Experience]

    @property
    def q(self) -> Array:
        return np.asarray(self.state.learned["q"], float)

    @property
    def estimates(self) -> Array:
        return np.where(self.mdp.active, self.q.max(axis=1), self.mdp.worth)

    def action_values(self) -> Array:
        return np.where(self.mdp.active[:, None], self.q, np.nan)

    def policy(self) -> Array:
        return bellman.greedy(self.mdp, self.q, tie=0.0)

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
        q, tries = self.q[cell], self.state.tries[cell]
        rows = tuple((action_name(a), int(tries[a]), float(q[a]), float(best[a])) for a in range(len(ACTIONS)))
        return (
            self.heading(cell),
            Table(("a", "tried", "learned Q", "exact Q"), rows, bold=2),
            Formula(r"V(s) = \max_a Q(s, a)", f"= {number(q.max())}"),
            "The agent does not know P. With it, a full backup of the learned values would give:",
            LOOK_AHEAD,
            self.look_ahead(cell)[0],
        )


class TemporalDifferenceTable(QTable):
    def this_step(self) -> Worksheet:
        agent, after = self.algorithm, self.after_a_move()
        move, chosen = replace(self, state=after).trail()[-1], after.chosen
        said = (
            f"Episode {self.episodes + 1:,}, ε = {short(agent.epsilon(self.episodes), 3)}. The coming move: in s = "
            f"{self.mdp.name(move.cell)} the agent {'explores' if move.exploratory else 'chooses'} "
            f"a = {ACTIONS[move.action]}{', slips,' if move.slipped else ''} "
            f"and comes to s′ = {self.mdp.name(move.to)}."
        )
        name, latex, ahead = "largest Q(s′, a′)", r"\max_{a'} Q(s', a')", self.q[move.to].max()
        if self.mdp.ends[move.to]:
            name, latex, ahead = "worth of the end s′", "V(s')", self.mdp.worth[move.to]
        elif chosen:
            name = f"Q(s′, a′ = {ACTIONS[chosen[0]]}{', exploring' if chosen[1] else ''})"
            latex, ahead = "Q(s', a')", self.q[move.to, chosen[0]]
        place, target = (move.cell, move.action), move.reward + self.discount * float(ahead)
        old, new = float(self.q[place]), float(after.learned["q"][place])
        rows = (
            ("reward r", move.reward),
            (name, float(ahead)),
            ("discount γ", self.discount),
            ("target", target),
            ("old Q(s, a)", old),
            ("surprise δ", target - old),
            ("rate α", agent.alpha(int(self.state.tries[place]))),
            ("new Q(s, a)", new),
        )
        return (
            said,
            Formula(rf"\delta = r + \gamma\, {latex} - Q(s, a)", f"= {number(target - old)}"),
            Formula(r"Q(s, a) \leftarrow Q(s, a) + \alpha\, \delta", f"= {number(new)}"),
            Table(("term", "value"), rows, bold=1),
        )
