"""Policy iteration.

    Q(s, a) = Σ P(s' | s, a) [r + γ V(s')]
    evaluate:  V(s) ← Σ π(a | s) Q(s, a)            improve:  π(s) ← argmax Q(s, a)

It begins with the policy that acts at random. One step is a sweep of either kind. Evaluation goes on until the values
settle or its sweeps are used up, which makes this modified policy iteration; "exact" solves for them in one step.
"""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.learner import Outcome, Remedy
from mlexplorer.core.mdp import ACTIONS, Mdp
from mlexplorer.core.settings import Control
from mlexplorer.core.wording import counted, listed, number
from mlexplorer.core.worksheet import Formula, Table, Worksheet
from mlexplorer.learners.reinforcement import planning
from mlexplorer.learners.reinforcement.agent import LOOK_AHEAD, Agent, action_name
from mlexplorer.numerics import bellman


@dataclass(frozen=True)
class Round:
    values: Array
    policy: Array
    evaluations: int = 0
    """Sweeps since the last improvement."""
    improvements: int = 0


class PolicyIteration(Agent[Round]):
    name: ClassVar[str] = "policy-iteration"
    title: ClassVar[str] = "Policy iteration"
    summary: ClassVar[str] = "Knows the world's rules, and takes turns at valuing its policy and improving it."
    rank: ClassVar[int] = 220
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

    def start(self, task: Mdp, seed: int) -> Round:
        return Round(task.worth, bellman.uniform(task))

    def evaluated(self, state: Round, task: Mdp) -> Array:
        if self.sweeps == "exact":
            solved = bellman.evaluate(task, state.policy, self.gamma)
            if not np.isnan(solved).any():  # a policy that never ends has no solution, but can still be swept
                return solved
        q = bellman.action_values(task, state.values, self.gamma)
        return np.where(task.active, (state.policy * q).sum(axis=1), state.values)

    def improved(self, state: Round, task: Mdp) -> Array:
        return bellman.greedy(task, bellman.action_values(task, state.values, self.gamma))

    def improves_next(self, state: Round, task: Mdp) -> bool:
        if not state.evaluations:
            return False
        used_up = self.sweeps == "exact" or state.evaluations >= self.sweeps
        return used_up or planning.has_settled(task, state.values, self.evaluated(state, task))

    def is_done(self, state: Round, task: Mdp) -> bool:
        """The policy has just been improved, and neither it nor any other action would change a value."""
        best = bellman.action_values(task, state.values, self.gamma).max(axis=1)
        fresh = state.improvements > 0 and not state.evaluations
        return fresh and planning.has_settled(task, state.values, np.where(task.active, best, state.values))

    def advance(self, state: Round, task: Mdp, steps: int) -> Round:
        for _ in range(steps):
            if self.is_done(state, task):
                break
            if self.improves_next(state, task):
                state = Round(state.values, self.improved(state, task), 0, state.improvements + 1)
            else:
                state = Round(self.evaluated(state, task), state.policy, state.evaluations + 1, state.improvements)
        return state

    def outcome(self, state: Round, task: Mdp) -> Outcome | None:
        if not self.is_done(state, task):
            return None
        message = f"After {counted(state.improvements, 'round')} of improvement, no action beats the policy's own."
        return planning.settled_outcome(task, state.values, self.gamma, message)

    def view(self, state: Round, task: Mdp) -> "PolicyTable":
        return PolicyTable(self, state, task)

    def step_limit(self, task: Mdp) -> int:
        return planning.MOST_SWEEPS

    def at_limit(self, state: Round, task: Mdp) -> tuple[str, Remedy | None]:
        return planning.SLOW, Remedy("Evaluate exactly", "sweeps", "exact")

    def pace(self, task: Mdp) -> float:
        return 1.5 if self.sweeps == "exact" else planning.sweeps_to_watch(task, self.gamma) / 3.5 + 2


class PolicyTable(planning.Plan[PolicyIteration, Round]):
    @property
    def estimates(self) -> Array:
        return self.state.values

    def policy(self) -> Array:
        return self.state.policy

    def backup_of_open(self, cell: int) -> Worksheet:
        (table, q), chances = self.look_ahead(cell), self.state.policy[cell]
        heading, terms = self.heading(cell), (LOOK_AHEAD, table)
        if self.learner.improves_next(self.state, self.mdp):
            result = f"= {_names(self.learner.improved(self.state, self.mdp)[cell])} (now {_names(chances)})"
            return heading, Formula(r"\pi(s) \leftarrow \arg\max_a Q(s, a)", result), *terms
        rows = tuple((action_name(a), float(p), float(q[a]), float(p * q[a])) for a, p in enumerate(chances) if p)
        weighted = Table(("a", "π(a | s)", "Q(s, a)", "π × Q"), rows, bold=3)
        result = f"= {number(chances @ q)} (now {number(self.estimates[cell])})"
        sheet = heading, Formula(r"V(s) \leftarrow \sum_a \pi(a \mid s)\, Q(s, a)", result), weighted, *terms
        if self.learner.sweeps != "exact":
            return sheet
        solved = number(self.learner.evaluated(self.state, self.mdp)[cell])
        return *sheet, f"Exact evaluation goes straight to where such sweeps would settle: {solved}."

    def this_step(self) -> Worksheet:
        learner, state = self.learner, self.state
        if learner.improves_next(state, self.mdp):
            changes = (learner.improved(state, self.mdp) != state.policy).any(axis=1).astype(float)
            said = f"Improvement {state.improvements + 1} changes the policy in {counted(int(changes.sum()), 'cell')}."
        else:
            changes = np.abs(learner.evaluated(state, self.mdp) - state.values)
            said = f"Evaluation sweep {state.evaluations + 1} changes a value by at most {number(changes.max())}."
        return said, *self.backup_of_open(int(changes.argmax()) if changes.any() else self.mdp.start)


def _names(chances: Array) -> str:
    return listed([ACTIONS[action] for action in np.flatnonzero(chances)], last="or")
