"""Policy gradient as it is offered: its settings, limits and endings."""

from typing import Annotated, Any, ClassVar

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import Remedy
from mlexplorer.core.mdp import ACTIONS, Mdp
from mlexplorer.core.settings import Control, given
from mlexplorer.core.wording import short
from mlexplorer.learn import State
from mlexplorer.learners.algorithms import Stepwise, as_algorithm
from mlexplorer.learners.descent import network, settings
from mlexplorer.learners.diagnostics import rate_too_high, rate_too_low
from mlexplorer.learners.reinforcement.defaults import MoveLimit, WorldLearner
from mlexplorer.learners.reinforcement.policy_gradient import algorithm
from mlexplorer.learners.reinforcement.policy_gradient.explain import PolicyNetwork
from mlexplorer.numerics import bellman
from mlexplorer.numerics.optimizers import OPTIMIZERS
from mlexplorer.numerics.parameters import ParameterLayout

_ENTROPY = 0.15
_MOST_PARAMETERS = 200_000
_RATES = {"sgd": 1.0, "momentum": 0.1, "nesterov": 0.1, "adagrad": 0.1, "rmsprop": 0.005, "adam": 0.01}


class PolicyGradient(WorldLearner, Stepwise[Mdp]):
    name: ClassVar[str] = "policy-gradient"
    title: ClassVar[str] = "Policy gradient"
    summary: ClassVar[str] = "A network picks the actions, and learns from reward, from your demonstrations, or both."
    rank: ClassVar[int] = 250
    algorithm = algorithm.PolicyGradient
    step_name: ClassVar[str] = "update"
    random_stream = "episodes"
    race: ClassVar[tuple[str, tuple[str, ...]]] = "optimizer", tuple(OPTIMIZERS)

    imitation: Annotated[
        float, Control("Imitation", "0 learns from reward alone; 1 only copies the demonstrations.", 0, 1, live=True)
    ] = 0.5
    hidden: network.Hidden = None
    optimizer: settings.FirstOrderOptimizer = None
    learning_rate: settings.LearningRate = None
    momentum: settings.Momentum = 0.9
    batch_episodes: Annotated[
        int,
        Control("Batch", "Episodes played for each step.", 1, 256, log=True, section="training", live=True, rare=True),
    ] = 16
    entropy: Annotated[
        float,
        Control(
            "Entropy bonus",
            "The weight c of a reward for staying undecided, which keeps the agent exploring.",
            low=0,
            high=10,
            span=(0, 0.5),
            section="training",
            live=True,
            rare=True,
        ),
    ] = _ENTROPY
    move_limit: MoveLimit = None

    def automatic(self, task: Mdp) -> dict[str, Any]:
        return {
            "hidden": (32,),
            "optimizer": "adam",
            "learning_rate": _RATES[self.optimizer or "adam"],
            "move_limit": max(100, 2 * int(task.active.sum())),
        }

    def check(self, task: Mdp) -> None:
        super().check(task)
        if len(self.hidden or ()) > network.MOST_LAYERS:
            raise InputError(f"A network can have at most {network.MOST_LAYERS} hidden layers.")
        limits.refuse_above(self.settled(task).layout(task).size, _MOST_PARAMETERS, "parameters", "Use smaller layers.")

    def layout(self, task: Mdp) -> ParameterLayout:
        """The input has a 1 for the agent's cell, and a 0 for every other."""
        return ParameterLayout.of_layers((task.cells, *given(self.hidden), len(ACTIONS)))

    def noted(self, state: State, before: State, task: Mdp) -> State:
        if not state["step"]:
            return state | {"seed": before["seed"], "episodes": 0, "last_batch": 0, "trail": np.zeros((0, 3), np.intp)}
        return state | {"episodes": before["episodes"] + self.batch_episodes, "last_batch": self.batch_episodes}

    def view(self, state: State, task: Mdp) -> PolicyNetwork:
        return PolicyNetwork(as_algorithm(self, task), state, self.discounted(task))

    def notes(self, task: Mdp) -> tuple[str, ...]:
        if self.imitation and not task.demonstrated.any():
            return ("There are no demonstrations to imitate, so it learns from reward alone.",)
        return ()

    def step_limit(self, task: Mdp) -> int:
        return 400

    def at_limit(self, state: State, task: Mdp) -> tuple[str, Remedy | None]:
        unused = task.demonstrated.any() and not self.imitation
        remedy = Remedy("Imitate the demonstrations too", "imitation", 0.5) if unused else None
        model = self.view(state, task)
        own, best = model.estimates[task.start], model.exact.values[task.start]
        is_poor = not own >= best - abs(best) / 2
        if is_poor and (culprit := self._culprit(task)):
            return f"{model.verdict()} {culprit[0]}", culprit[1]
        if task.can_end[task.start] and not state["visits"][task.ends].any():
            return "No episode has reached an end. Drive there a few times, and let it imitate you.", remedy
        if is_poor and np.isfinite(own):
            return f"{model.verdict()} More updates, a larger network or another optimizer may do better.", None
        return model.verdict(), None

    def _culprit(self, task: Mdp) -> tuple[str, Remedy | None] | None:
        """A setting that is so far from the usual as to account for a poor policy."""
        rate, usual = given(self.learning_rate), _RATES[given(self.optimizer)]
        if rate > 10 * usual:
            return "The learning rate is so high that it settles at once.", self.after_blow_up(task)[1]
        if rate < usual / 10:
            return rate_too_low(usual)
        if given(self.move_limit) < 2 * len(bellman.solution(self.discounted(task), self.gamma).route):
            return "The episodes are cut off too soon to find the way.", Remedy("Allow longer ones", "move_limit", None)
        if self.entropy > 2 * _ENTROPY:
            remedy = Remedy(f"Lower it to {short(_ENTROPY)}", "entropy", _ENTROPY)
            return "The entropy bonus is so large that it pays to stay undecided.", remedy
        return None

    def after_blow_up(self, task: Mdp) -> tuple[str, Remedy | None]:
        lower = min(given(self.learning_rate) / 2, _RATES[given(self.optimizer)])
        return rate_too_high(lower)

    def companions(self, task: Mdp) -> tuple[str, ...]:
        return "step", "curves", "drive"

    def pace(self, task: Mdp) -> float:
        return 25.0
