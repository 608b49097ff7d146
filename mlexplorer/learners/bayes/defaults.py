"""What the learners that fit p(y) and p(x|y) in one go share: limits and endings."""

from typing import ClassVar

from mlexplorer.core.errors import TooManyRowsError
from mlexplorer.core.learner import Outcome, TargetKind
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import listed
from mlexplorer.learn import State
from mlexplorer.learners.algorithms import Stepwise
from mlexplorer.learners.bayes.rule import class_sizes
from mlexplorer.learners.diagnostics import explained
from mlexplorer.numerics.fast.classes import are_alike

_MOST_CELLS = 60_000_000


class BayesLearner(Stepwise[Samples]):
    refits: ClassVar[bool] = True

    def predicts(self) -> tuple[TargetKind, ...]:
        return ("classes",)

    def outcome(self, state: State, task: Samples) -> Outcome:
        fitted = Outcome("converged", "Counts and averages give this fit at once, so there are no steps to take.")
        cause = "The features may not tell the classes apart, or the shape assumed for each class may not suit them."
        if any((getattr(self, key, None) or 0) > 1 for key in ("alpha", "ridge")):
            cause = "The smoothing is so strong that the classes look alike."
        return explained(fitted, self.view(state, task), task, cause)

    def notes(self, task: Samples) -> tuple[str, ...]:
        unseen = [name for name, size in zip(task.classes, class_sizes(task), strict=True) if not size]
        return (f"With no training row, {listed(unseen)} will never be predicted.",) if unseen else ()

    def companions(self, task: Samples) -> tuple[str, ...]:
        if task.space.image_shape:
            return "samples", "confusion", "bayes", "why", "step"
        return "bayes", "samples", "step", "confusion"


def usual_ridge(task: Samples) -> float:
    """For a singular covariance. Pixels, words and other wide data need much more than a table does."""
    return 0.3 if are_alike(task.x, task.space) or task.width >= task.rows else 0.01


def refuse_too_many_cells(task: Samples) -> None:
    task.check_held_out(task.width, "values")
    if task.rows > (most := max(2, _MOST_CELLS // task.width)):
        message = f"Gaussians over {task.width:,} features can be fitted to at most {most:,} training rows"
        raise TooManyRowsError(f"{message}, and there are {task.rows:,}.", most)
