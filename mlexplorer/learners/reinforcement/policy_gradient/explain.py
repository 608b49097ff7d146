"""A policy network as a model, and what its coming batch teaches."""

from functools import cached_property
from math import isfinite

import numpy as np

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.core.capabilities.acting import Imitates, Roams
from mlexplorer.core.mdp import Transition
from mlexplorer.core.randomness import generator
from mlexplorer.core.scores import Measure, Scores
from mlexplorer.core.wording import counted, number, short
from mlexplorer.core.worksheet import Bar, Cell, Formula, Table, Worksheet
from mlexplorer.learn import State
from mlexplorer.learners.reinforcement import agent
from mlexplorer.learners.reinforcement.agent import AgentModel, action_name, shown
from mlexplorer.numerics import bellman
from mlexplorer.numerics.episodes import Episodes
from mlexplorer.numerics.optimizers import OPTIMIZERS

_MOVES_SHOWN = 5

_NEVER = "has no value, since the policy may never reach an end"


class PolicyNetwork(AgentModel[State], Roams, Imitates):
    @cached_property
    def _chances(self) -> Array:
        return np.asarray(self.algorithm.policy(self.state, self.mdp) * self.mdp.active[:, None])

    def policy(self) -> Array:
        return self._chances

    @cached_property
    def estimates(self) -> Array:
        """The network holds no values. These are its policy's, worked out from the world's rules for the viewer."""
        return bellman.evaluate(self.mdp, self._chances, self.discount)

    @property
    def position(self) -> int:
        trail = self.state["trail"]
        return int(self.mdp.successors[tuple(trail[-1])]) if len(trail) else self.mdp.start

    def trail(self) -> tuple[Transition, ...]:
        return tuple(self.mdp.transition(*move) for move in self.state["trail"].tolist())

    def visits(self) -> Indices:
        return np.asarray(self.state["visits"])

    @property
    def episodes(self) -> int:
        return int(self.state["episodes"])

    @property
    def trail_episode(self) -> int:
        """The first of its batch."""
        return self.episodes - int(self.state["last_batch"]) + 1

    def measures(self) -> tuple[Measure, ...]:
        return agent.EARNED, agent.ROUTE_ERROR

    def performance(self) -> Scores:
        scores = agent.known({agent.ROUTE_ERROR.key: self.errors()[agent.ROUTE_ERROR.key]})
        return scores if "earned" not in self.state else scores | {agent.EARNED.key: self.state["earned"]}

    def report(self) -> dict[str, object]:
        return super().report() | {"episodes": self.episodes}

    def verdict(self) -> str:
        own, best = self.estimates[self.mdp.start], self.exact.values[self.mdp.start]
        if not isfinite(own):
            return "Its policy all but never reaches an end. Try a lower learning rate, or a larger entropy bonus."
        return f"From the start its policy can expect a return of {number(own)}; the best possible is {number(best)}."

    def backup_of_open(self, cell: int) -> Worksheet:
        (table, q), counts, value = self.look_ahead(cell), self.mdp.demonstrated[cell], self.estimates[cell]
        rows = tuple(
            (action_name(a), int(counts[a]), float(p), Bar(float(p)), shown(q[a]))
            for a, p in enumerate(self._chances[cell])
        )
        return (
            self.heading(cell),
            Table(("a", "demonstrated", "π(a | s)", "", "Q(s, a)"), rows, bold=2),
            Formula(r"V(s) = \sum_a \pi(a \mid s)\, Q(s, a)", f"= {number(value)}" if isfinite(value) else _NEVER),
            "The network gives only π. The values are worked out from the world's rules, which it does not know:",
            agent.LOOK_AHEAD,
            table,
        )

    def this_step(self) -> Worksheet:
        learner = self.algorithm
        batch = learner.batch(self.state, self.mdp, generator(self.state["seed"], "episodes", self.state["step"]))
        loss, reward, entropy, copying = learner.losses(self.state, batch, self.mdp)
        gradient = np.concatenate(list(learner.gradient(self.state, batch, self.mdp).values()), axis=None)
        played, m, sigma = batch["played"], learner.imitation * self.mdp.demonstrated.any(), batch["sigma"]
        said = (
            f"The coming batch: {counted(len(played.last), 'episode')}, of which {self.mdp.ends[played.last].sum()} "
            f"reach an end, with a mean return of {number(played.mean_return)}. σ = {number(sigma)}, "
            f"m = {short(m)}, c = {short(learner.entropy)}, α = {short(learner.learning_rate)}."
        )
        if not sigma:
            said += " No move did better or worse than usual, so reward teaches nothing."
        return (
            said,
            self._first_moves(played, batch["b"], sigma),
            Formula(r"A = (G - b(s)) / \sigma"),
            Formula(r"L_R = -\mathrm{mean}\,[A \ln \pi(a \mid s)]", f"= {number(reward)}"),
            Formula(r"H = -\mathrm{mean} \sum_a \pi \ln \pi", f"= {number(entropy)}"),
            Formula(r"L_I = -\mathrm{mean}_{\mathrm{shown}} \ln \pi(a \mid s)", f"= {number(copying)}"),
            Formula(r"L = (1 - m)(L_R - c\,H) + m\, L_I", f"= {number(loss)}"),
            Formula(r"g = \nabla_\theta L", f"of length {number(float(np.linalg.norm(gradient)))}"),
            *map(Formula, OPTIMIZERS[learner.optimizer].latex),
        )

    def _first_moves(self, played: Episodes, baseline: Array, sigma: float) -> Table:
        rows: list[tuple[Cell, ...]] = []
        for t in np.flatnonzero(played.made[:_MOVES_SHOWN, 0]):
            s, a, g = played.cells[t, 0], played.actions[t, 0], played.returns[t, 0]
            advantage = (g - baseline[s]) / sigma if sigma else 0.0
            numbers = self._chances[s, a], g, baseline[s], advantage
            rows.append((self.mdp.name(s), action_name(a), *map(shown, numbers)))
        return Table(("s", "a", "π(a | s)", "G", "b(s)", "A"), tuple(rows), bold=5)
