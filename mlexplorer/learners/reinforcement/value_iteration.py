"""Value iteration.

    Q(s, a) = Σ P(s' | s, a) [r + γ V(s')]            V(s) ← max Q(s, a)

One step is a sweep: every cell is backed up at once, from the values of the sweep before. They begin at 0, but for
the ends, which hold their worth. The policy takes the action with the largest Q.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.learner import Outcome, Remedy
from mlexplorer.core.mdp import Mdp
from mlexplorer.core.wording import number
from mlexplorer.core.worksheet import Formula, Worksheet
from mlexplorer.learners.reinforcement import planning
from mlexplorer.learners.reinforcement.agent import LOOK_AHEAD, Agent
from mlexplorer.numerics import bellman


@dataclass(frozen=True)
class Sweep:
    values: Array


class ValueIteration(Agent[Sweep]):
    name: ClassVar[str] = "value-iteration"
    title: ClassVar[str] = "Value iteration"
    summary: ClassVar[str] = "Knows the world's rules, and backs up each cell's best value, sweep by sweep."
    rank: ClassVar[int] = 210
    step_name: ClassVar[str] = "sweep"
    refits: ClassVar[bool] = True

    def start(self, task: Mdp, seed: int) -> Sweep:
        return Sweep(task.worth)

    def swept(self, values: Array, task: Mdp) -> Array:
        q = bellman.action_values(task, values, self.gamma)
        return np.where(task.active, q.max(axis=1), values)

    def advance(self, state: Sweep, task: Mdp, steps: int) -> Sweep:
        for _ in range(steps):
            values = self.swept(state.values, task)
            if planning.has_settled(task, state.values, values):
                break
            state = Sweep(values)
        return state

    def outcome(self, state: Sweep, task: Mdp) -> Outcome | None:
        if not planning.has_settled(task, state.values, self.swept(state.values, task)):
            return None
        return planning.settled_outcome(task, state.values, self.gamma, "Another sweep would change next to nothing.")

    def view(self, state: Sweep, task: Mdp) -> "ValueTable":
        return ValueTable(self, state, task)

    def step_limit(self, task: Mdp) -> int:
        return planning.MOST_SWEEPS

    def at_limit(self, state: Sweep, task: Mdp) -> tuple[str, Remedy | None]:
        return planning.SLOW, None

    def pace(self, task: Mdp) -> float:
        return planning.sweeps_to_watch(task, self.gamma) / 5


class ValueTable(planning.Plan[ValueIteration, Sweep]):
    @property
    def estimates(self) -> Array:
        return self.state.values

    def policy(self) -> Array:
        return bellman.greedy(self.mdp, bellman.action_values(self.mdp, self.estimates, self.discount))

    def backup_of_open(self, cell: int) -> Worksheet:
        table, q = self.look_ahead(cell)
        result = f"= {number(q.max())} (now {number(self.estimates[cell])})"
        return self.heading(cell), Formula(r"V(s) \leftarrow \max_a Q(s, a)", result), LOOK_AHEAD, table

    def this_step(self) -> Worksheet:
        changes = np.abs(self.learner.swept(self.estimates, self.mdp) - self.estimates)
        if not changes.any():
            return "The coming sweep changes no value. At the start:", *self.backup_of_open(self.mdp.start)
        said = f"The coming sweep backs up every cell at once. Its largest change is {number(changes.max())}, here:"
        return said, *self.backup_of_open(int(changes.argmax()))
