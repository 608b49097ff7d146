"""Policy iteration as it is offered: its setting, limit and endings."""

from typing import Annotated, Any, ClassVar, Literal

from mlexplorer.core.learner import Outcome, Remedy
from mlexplorer.core.mdp import Mdp
from mlexplorer.core.settings import Control
from mlexplorer.core.wording import counted
from mlexplorer.learn import State
from mlexplorer.learners.algorithms import Stepwise, as_algorithm
from mlexplorer.learners.reinforcement import planning
from mlexplorer.learners.reinforcement.defaults import WorldLearner
from mlexplorer.learners.reinforcement.policy_iteration import algorithm
from mlexplorer.learners.reinforcement.policy_iteration.explain import PolicyTable


class PolicyIteration(WorldLearner, Stepwise[Mdp]):
    name: ClassVar[str] = "policy-iteration"
    title: ClassVar[str] = "Policy iteration"
    summary: ClassVar[str] = "Knows the world's rules, and takes turns at valuing its policy and improving it."
    rank: ClassVar[int] = 220
    algorithm = algorithm.PolicyIteration
    step_name: ClassVar[str] = "sweep"
    refits: ClassVar[bool] = True

    sweeps: Annotated[
        int | Literal["exact"],
        Control(
            "Evaluation",
            "The most sweeps spent on valuing a policy before it is improved; exact solves for its values at once.",
            low=1,
            high=10_000,
            span=(1, 100),
            log=True,
            top="exact",
            section="training",
            live=True,
        ),
    ] = 10

    def for_algorithm(self, task: Mdp) -> dict[str, Any]:
        return {"exact": True, "sweeps": 1} if self.sweeps == "exact" else {}

    def outcome(self, state: State, task: Mdp) -> Outcome | None:
        if not self.is_done(state, task):
            return None
        message = f"After {counted(state['improvements'], 'round')} of improvement, no action beats the policy's own."
        return planning.settled_outcome(self.discounted(task), state["values"], message)

    def view(self, state: State, task: Mdp) -> PolicyTable:
        return PolicyTable(as_algorithm(self, task), state, self.discounted(task))

    def step_limit(self, task: Mdp) -> int:
        return planning.MOST_SWEEPS

    def at_limit(self, state: State, task: Mdp) -> tuple[str, Remedy | None]:
        return planning.SLOW, Remedy("Evaluate exactly", "sweeps", "exact")

    def pace(self, task: Mdp) -> float:
        return 1.5 if self.sweeps == "exact" else planning.sweeps_to_watch(task, self.gamma) / 3.5 + 2
