"""The covariance of a maximum-likelihood fit: the noise times the inverse of the information, Xᵀ W X."""

import numpy as np

from mlexplorer.core.arrays import Array, is_sparse
from mlexplorer.core.capabilities.inference import Sampling
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import short
from mlexplorer.learners.descent.class_weights import WeighsClasses
from mlexplorer.learners.descent.linear_family import NEWTON_PARAMETERS, LinearFamily
from mlexplorer.numerics.families import FAMILIES
from mlexplorer.numerics.losses import HALF_SQUARED, SQUARED

_FAMILIES = {family.loss: family for family in FAMILIES.values()} | dict.fromkeys(
    (SQUARED, HALF_SQUARED), FAMILIES["gaussian"]
)
_MOST_DISPERSION, _COLLINEAR = 2.0, 1e-7


def sampling_of(learner: LinearFamily, task: Samples, parameters: Array) -> Sampling | str:
    loss, freedom = learner.criterion(task), task.rows - task.width - 1
    if learner.penalty_of(task):
        return "A penalty pulls the coefficients towards 0, so the usual intervals would miss the truth."
    if len(task.classes) > 2:
        return "With more than two classes, only the differences between their coefficients have a meaning."
    if isinstance(learner, WeighsClasses) and learner.is_balanced(task):
        return "Class weights count some rows several times, so the usual errors would be wrong. Set them to None."
    if loss not in _FAMILIES:
        return f"The usual standard errors are those of a likelihood, and {loss.label} is none."
    if freedom < 1:
        return "There are no more rows than coefficients, so nothing is left to measure the noise by."
    if is_sparse(task.x) or task.width >= NEWTON_PARAMETERS:
        return "There are too many features to find them for."
    if (survey := learner.survey(task)) and survey.optimum is None:
        return "Some rows are perfectly separable, so the coefficients grow without end."
    family, objective = _FAMILIES[loss], learner.objective(task)
    mean = family.mean(objective.scores(parameters))[:, 0]
    variance = family.scatter.variance(mean) if family.scatter else mean * (1 - mean)
    weights = mean**2 / variance if family.log_link else variance
    noise, is_estimated = 1.0, family.scatter is not None and not family.scatter.counts
    if family.scatter:
        noise = float(((task.y - mean) ** 2 / variance).sum() / freedom)
    if not is_estimated and noise > _MOST_DISPERSION:
        return f"The counts vary {short(noise, 2)} times as much as Poisson counts, so its errors would be too small."
    design = objective.design * np.sqrt(weights)[:, None]
    lengths = np.linalg.norm(design, axis=0)
    if not (np.isfinite(design).all() and lengths.all()):
        return "The fit is too far from its optimum."
    _, widths, turns = np.linalg.svd(np.linalg.qr(design / lengths, mode="r"))  # Xᵀ X would square its condition
    if widths[-1] < _COLLINEAR * widths[0]:
        return "Some features are combinations of others, so their coefficients cannot be told apart. Leave one out."
    root = turns.T / widths / lengths[:, None]
    return Sampling(root @ root.T * (noise if is_estimated else 1), freedom if is_estimated else None)
