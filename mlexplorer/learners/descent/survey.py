"""The optimum of a convex loss, found ahead of time by Newton's method, and the shape of the bowl around it.

It is only used to mark the minimum, to choose automatic settings and to tell when no optimum exists. The run itself
never peeks at it.
"""

from dataclasses import dataclass, replace

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.learners.descent.conditioning import Spread
from mlexplorer.numerics.newton import LinearObjective

TOLERANCE = 1e-6
"""How near to the optimum counts as having arrived, in standardized units."""
_MOST_STEPS = 100


@dataclass(frozen=True)
class Survey:
    optimum: Array | None
    """None where the loss can always be made lower."""
    lowest: float
    stretch: float
    """The loss's greatest curvature over its least, were the features standardized."""
    redundant: bool
    """Some feature is a combination of the others."""
    runaway_share: float = 0.0
    """Of the rows, those that ever larger weights fit ever better."""

    @property
    def steps_needed(self) -> float:
        """Roughly, by plain gradient descent."""
        return float(-np.log(TOLERANCE) * self.stretch)


def survey_of(
    objective: LinearObjective, x: Spread, flat_bias: Array, steepest: float, unit: float, can_run_away: bool
) -> Survey:
    """`steepest` is the most that one row's loss curves, and `unit` the natural size of a change in the scores."""
    rows, columns, outputs = *objective.design.shape, len(flat_bias)
    start = np.append(np.zeros((columns - 1) * outputs), flat_bias)
    theta, lowest, runaway_share = _descend(objective, start, steepest, unit)
    runaway_share *= can_run_away
    exists = not runaway_share

    standard = replace(objective, design=objective.design - np.append(x.mean, 0))
    np.divide(standard.design, np.append(x.deviation, 1), out=standard.design)
    widths = np.linalg.eigvalsh(standard.design.T @ standard.design / rows)
    curvatures = np.linalg.eigvalsh(standard.hessian(objective.scores(theta)))
    redundant = bool(widths[0] < 1e-14 * widths[-1])
    # Adding one number to every class's score changes nothing, so softmax has flat directions of its own.
    flat = 1 if objective.penalty.l2 else columns
    flattest = curvatures[flat if outputs > 1 else 0] if exists else steepest * widths[0]
    sharpest = steepest * widths[-1] + 2 * objective.penalty.l2
    stretch = float(sharpest / max(flattest, 1e-30 * sharpest))
    return Survey(theta if exists else None, lowest, stretch, redundant, runaway_share)


def _descend(objective: LinearObjective, theta: Array, steepest: float, unit: float) -> tuple[Array, float, float]:
    """Where Newton's method comes to rest, the loss there, and the share of rows that keep it from being an optimum."""
    loss = objective.value(theta)
    for _ in range(_MOST_STEPS):
        start, before = theta, loss
        theta, _ = objective.step(start)
        loss = objective.value(theta)
        if before - loss <= 1e-11 * steepest * unit**2:
            # Scores that still run away while the loss no longer falls are heading for infinity.
            shifts = np.abs(objective.scores(theta - start)).max(axis=1)
            return theta, loss, float(np.mean(shifts >= 0.2 * unit))
    return theta, loss, 0.0
