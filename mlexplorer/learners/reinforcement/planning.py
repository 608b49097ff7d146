"""What value iteration and policy iteration share. Both know the world's rules, and never make a move."""

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.learner import Outcome
from mlexplorer.core.mdp import Mdp
from mlexplorer.core.scores import Measure, Scores
from mlexplorer.core.wording import number
from mlexplorer.learn import State
from mlexplorer.learners.reinforcement.agent import ERROR, RETURN, AgentModel, known
from mlexplorer.numerics import bellman

MOST_SWEEPS = 10_000
SLOW = "The values are still changing: the nearer the discount is to 1, the more sweeps they need."


def sweeps_to_watch(mdp: Mdp, discount: float) -> float:
    """About how many it takes for the values to take shape: the way across, or with no end, the discount's reach."""
    return max(15.0, mdp.cells / 1.6 if mdp.ends.any() else 4 / max(1 - discount, 0.01))


def settled_outcome(mdp: Mdp, values: Array, message: str) -> Outcome:
    exact = bellman.solution(mdp, mdp.discount)
    error = float(np.abs(values - exact.values).max())
    if error <= 0.01 * (np.abs(exact.values).max() + mdp.smallest_reward):
        return Outcome("converged", message)
    return Outcome(
        "stopped",
        f"The values have stopped changing, yet are up to {number(error)} from the exact ones: where waiting costs "
        "nothing, too high a value keeps itself up. Lower the discount, or add a step cost.",
    )


class Plan(AgentModel[State]):
    @property
    def estimates(self) -> Array:
        return np.asarray(self.state["values"])

    def policy(self) -> Array:
        return np.asarray(self.algorithm.policy(self.state, self.mdp))

    def measures(self) -> tuple[Measure, ...]:
        return ERROR, RETURN

    def performance(self) -> Scores:
        earned = bellman.evaluate(self.mdp, self.policy(), self.discount)[self.mdp.start]
        return known({ERROR.key: self.errors()[ERROR.key], RETURN.key: float(earned)})
