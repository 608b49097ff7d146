"""Value iteration as it is offered: its limit and endings."""

from typing import ClassVar

from mlexplorer.core.learner import Outcome, Remedy
from mlexplorer.core.mdp import Mdp
from mlexplorer.learn import State
from mlexplorer.learners.algorithms import Stepwise, as_algorithm
from mlexplorer.learners.reinforcement import planning
from mlexplorer.learners.reinforcement.defaults import WorldLearner
from mlexplorer.learners.reinforcement.value_iteration import algorithm
from mlexplorer.learners.reinforcement.value_iteration.explain import ValueTable


class ValueIteration(WorldLearner, Stepwise[Mdp]):
    name: ClassVar[str] = "value-iteration"
    title: ClassVar[str] = "Value iteration"
    summary: ClassVar[str] = "Knows the world's rules, and backs up each cell's best value, sweep by sweep."
    rank: ClassVar[int] = 210
    algorithm = algorithm.ValueIteration
    step_name: ClassVar[str] = "sweep"
    refits: ClassVar[bool] = True

    def outcome(self, state: State, task: Mdp) -> Outcome | None:
        if not self.is_done(state, task):
            return None
        return planning.settled_outcome(
            self.discounted(task), state["values"], "Another sweep would change next to nothing."
        )

    def view(self, state: State, task: Mdp) -> ValueTable:
        return ValueTable(as_algorithm(self, task), state, self.discounted(task))

    def step_limit(self, task: Mdp) -> int:
        return planning.MOST_SWEEPS

    def at_limit(self, state: State, task: Mdp) -> tuple[str, Remedy | None]:
        return planning.SLOW, None

    def pace(self, task: Mdp) -> float:
        return planning.sweeps_to_watch(task, self.gamma) / 5
