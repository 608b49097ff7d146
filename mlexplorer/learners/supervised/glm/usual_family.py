"""Which family a generalized linear model takes when none is chosen."""

import numpy as np

from mlexplorer.core.arrays import Array, dense, thinned
from mlexplorer.core.task import Samples
from mlexplorer.learners.supervised.glm.explain import pearson_dispersion
from mlexplorer.numerics.families import FAMILIES
from mlexplorer.numerics.newton import LinearObjective
from mlexplorer.numerics.penalties import Penalty

_SMALL_COUNT = 10
_ROWS_TRIED, _WIDEST_TRIED, _FOLDS, _NEWTON_STEPS = 2_000, 150, 5, 12
_LEEWAY = 1.1


def usual_family(task: Samples) -> str:
    """The one that suits the target's shape, unless it predicts clearly worse than the Gaussian.

    A log link exponentiates the features too. Where the target follows them in a straight line, one large row then gets
    a prediction that is wrong by orders of magnitude.
    """
    family = family_by_shape(task)
    if not FAMILIES[family].log_link or task.rows < 4 * _FOLDS:  # with so few rows the two cannot be told apart
        return family
    if task.width > _WIDEST_TRIED:
        return "gaussian"
    rows = thinned(task.rows, _ROWS_TRIED)
    design, y = np.column_stack([dense(task.x[rows]), np.ones(len(rows))]), task.y[rows]
    return (
        family if _held_out_error(family, design, y) <= _LEEWAY * _held_out_error("gaussian", design, y) else "gaussian"
    )


def family_by_shape(task: Samples) -> str:
    """Counts get Poisson, positive amounts with a long upper tail gamma, and other numbers Gaussian."""
    if task.classes:
        return "multinomial"
    y = task.y
    if _looks_like_counts(task):
        return "poisson"
    skew = np.mean(((y - y.mean()) / (y.std() or 1.0)) ** 3)
    return "gamma" if y.min() > 0 and skew > 1 else "gaussian"


def _looks_like_counts(task: Samples) -> bool:
    """Prices and lengths can be whole numbers too. Counts start near 0, or else scatter as Poisson says."""
    y = task.y
    if y.min() < 0 or np.mean(y % 1 == 0) < 0.9:  # a few dragged points leave counts as counts
        return False
    if y.min() <= _SMALL_COUNT:
        return True
    features = dense(task.x) if task.width < min(100, task.rows / 2) else np.zeros((task.rows, 0))
    design = np.column_stack([features, np.ones(task.rows)])
    scores = design @ np.linalg.lstsq(design, np.log(y))[0]
    return 1 / 3 < pearson_dispersion(FAMILIES["poisson"], scores[:, None], y, design.shape[1]) < 3


@np.errstate(all="ignore")
def _held_out_error(name: str, design: Array, y: Array) -> float:
    """The summed squared error of cross-validation within the training rows."""
    family, error = FAMILIES[name], 0.0
    for fold in range(_FOLDS):
        held = np.arange(len(y)) % _FOLDS == fold
        objective = LinearObjective(design[~held], y[~held, None], family.loss, Penalty(np.zeros(design.shape[1])))
        theta = np.zeros(design.shape[1])
        theta[-1] = np.log(y.mean() or 1.0) if family.log_link else 0
        for _ in range(_NEWTON_STEPS if family.log_link else 1):
            theta, _ = objective.step(theta)
        scores = design[held] @ theta
        error += float(np.sum((y[held] - (np.exp(scores) if family.log_link else scores)) ** 2))
    return error
