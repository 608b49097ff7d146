"""The choice of loss for a number."""

from mlexplorer.core.task import Samples
from mlexplorer.core.wording import rounded
from mlexplorer.learners.descent.conditioning import target_unit
from mlexplorer.numerics.losses import ABSOLUTE, HALF_SQUARED, SQUARED, Loss, huber


def regression_loss(name: str | None, delta: float) -> Loss:
    if name == "huber":
        return huber(delta)
    return {"absolute": ABSOLUTE, "half-squared": HALF_SQUARED}.get(name or "", SQUARED)


def usual_delta(task: Samples) -> float:
    return rounded(target_unit(task) / 2, 2)


def delta_span(task: Samples) -> tuple[float, float]:
    return target_unit(task) / 100, 10 * target_unit(task)
