"""A network's formulas, and the scale on which it learns a number."""

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.task import Samples
from mlexplorer.core.verdicts import scaling_remark
from mlexplorer.core.wording import number
from mlexplorer.core.worksheet import Formula
from mlexplorer.learners.descent.by_hand import ByHand
from mlexplorer.learners.descent.conditioning import target_scale
from mlexplorer.learners.descent.layers import ACTIVATION_LATEX, DroppingModel, NetworkModel
from mlexplorer.learners.descent.model import DescentClassifier, DescentRegressor
from mlexplorer.numerics.losses import ABSOLUTE


class Layers(NetworkModel, DroppingModel):
    def formulas(self) -> tuple[Formula, ...]:
        network = self.learner.model_algorithm()
        if not network.hidden:
            return (Formula(r"s = x\,W + b"),)
        sums = r"g_l\,\text{norm}(h_{l-1} W_l)" if network.batch_norm else "h_{l-1} W_l"
        unit = ACTIVATION_LATEX[network.activation].format(f"{sums} + b_l")
        return Formula(f"h_l = {unit}"), Formula(r"s = h\,W + b")


class DeepClassifier(Layers, DescentClassifier):
    def formulas(self) -> tuple[Formula, ...]:
        return *super().formulas(), *self.squashing()

    def remarks(self) -> tuple[str, ...]:
        return *self.noise_remarks(), *scaling_remark(self.task)


class DeepRegressor(Layers, DescentRegressor):
    def from_scores(self, scores: Array) -> Array:
        unit, mean = target_scale(self.task)
        return np.asarray(scores[:, 0] * unit + mean)

    def mean_loss(self, outputs: Array, samples: Samples) -> float:
        """In the target's own units, so that it compares with any other model's."""
        loss, (unit, mean) = self.learner.criterion(self.task), target_scale(self.task)
        targets = (samples.y[:, None] - mean) / unit
        return loss.average(outputs, targets) * (unit if loss is ABSOLUTE else unit**2)

    def remarks(self) -> tuple[str, ...]:
        unit, mean = target_scale(self.task)
        rescaled = (
            f"The predicted {self.task.target} is {number(unit)} × s + {number(mean)}. "
            "The network is trained on the scale of s, and the loss curve is in the target's own units."
        )
        return *[rescaled] * (not self.task.is_worked), *self.noise_remarks(), *scaling_remark(self.task)


class PlainClassifier(DeepClassifier, ByHand):
    """With no dropout or normalization, a step can be worked by hand."""


class PlainRegressor(DeepRegressor, ByHand):
    pass
