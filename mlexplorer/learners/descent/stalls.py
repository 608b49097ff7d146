"""Why gradient descent has come to its limit with little to show for it."""

from mlexplorer.core.learner import Remedy
from mlexplorer.core.settings import given
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import rounded
from mlexplorer.learners.descent.conditioning import spread
from mlexplorer.learners.descent.learner import DescentLearner, DescentState
from mlexplorer.learners.descent.settings import NEWTON
from mlexplorer.learners.diagnostics import rate_too_low, shortfall

TOO_STRONG = "The penalty may be too strong: it holds the weights near zero."
_FAR = 10
"""A rate this many times the usual one, or this many times less, is taken for the cause."""
_HALF, _UNEVEN = 0.5, 100


def stalled(
    learner: DescentLearner, state: DescentState, task: Samples, otherwise: str
) -> tuple[str, Remedy | None] | None:
    """None if it has learned. `otherwise` is the cause to name where no setting is to blame."""
    now, first = (_loss(learner, each, task) for each in (state, learner.start(task, state.seed)))
    symptom = shortfall(learner.view(state, task), task)
    if learner.optimizer != NEWTON:
        rate, usual = given(learner.learning_rate), rounded(learner.suitable_rate(task), 2)
        if (rate > 2 * usual and now >= first) or (rate > _FAR * usual and symptom):
            symptom = symptom or "The loss is no lower than at the start."
            cause = "The learning rate is too high, so the steps overshoot."
            return f"{symptom} {cause}", learner.after_blow_up(task)[1]
        if symptom or now > _HALF * first:
            if rate < usual / _FAR:
                cause, remedy = rate_too_low(usual)
                return f"{symptom} {cause}".strip(), remedy
            if learner.criterion(task).curvature and rate / (1 + given(learner.decay) * state.step) < usual / _FAR**2:
                remedy = Remedy("Turn the decay off", "decay", 0.0)
                return f"{symptom} The rate has decayed so far that the steps hardly move it.".strip(), remedy
    if not symptom and now >= first:
        symptom = "The loss is no lower than at the start."
    return (f"{symptom} {_likely_cause(learner, task, otherwise)}", None) if symptom else None


def _likely_cause(learner: DescentLearner, task: Samples, otherwise: str) -> str:
    if learner.penalty_of(task):
        return TOO_STRONG
    x = spread(task)
    if not task.space.is_scaled and (x.deviation.max() < 1 / _UNEVEN or x.largest_eigenvalue > _UNEVEN**2):
        return "The features are far from a size of 1, so scaling them may help."
    return otherwise


def _loss(learner: DescentLearner, state: DescentState, task: Samples) -> float:
    """On the scale that it is trained on, with the penalty."""
    outputs = learner.graph(task, state.parameters).predict(task.x)
    fit = learner.criterion(task).average(outputs, learner.targets(task))
    return float(fit + learner.penalty_of(task).value(state.parameters))
