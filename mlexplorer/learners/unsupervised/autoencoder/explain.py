"""An autoencoder's layers and formulas, and the curve that a code of one number traces."""

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.exhibits import Lines, Overlay
from mlexplorer.core.verdicts import scaling_remark
from mlexplorer.core.wording import subscript
from mlexplorer.core.worksheet import Formula
from mlexplorer.learners.descent.layers import ACTIVATION_LATEX, NetworkModel
from mlexplorer.learners.unsupervised.rebuilding import Rebuilding

_CURVE_POINTS = 200


class AutoencoderModel(NetworkModel, Rebuilding):
    sizes_setting = ""  # no one setting lists all the hidden layers

    def overlays(self, query: Array | None) -> tuple[Overlay, ...]:
        overlays = super().overlays(query)
        if self.algorithm.k != 1:
            return overlays
        used = self.encode(self.task.x)
        curve = self.decode(np.linspace(used.min(), used.max(), _CURVE_POINTS)[:, None])
        return *overlays, Lines("all that it can rebuild", curve[None])

    def formulas(self) -> tuple[Formula, ...]:
        if not self.algorithm.hidden:
            return Formula(r"z = x\,W_1 + b_1"), Formula(r"\hat{x} = z\,W_2 + b_2")
        unit = ACTIVATION_LATEX[self.algorithm.activation].format(r"h_{l-1} W_l + b_l")
        return Formula(f"h_l = {unit}"), Formula(r"z = h\,W_z + b_z"), Formula(r"\hat{x} = h\,W + b")

    def remarks(self) -> tuple[str, ...]:
        layer = len(self.algorithm.hidden) + 1
        return f"The code z is the hidden layer h{subscript(layer)}.", *scaling_remark(self.task)

    def parameter_name(self, index: int) -> str:
        layout, name = self.learner.layout(self.task), super().parameter_name(index)
        array, (*_, unit) = layout.locate(index)
        if array < len(layout.shapes) - 2:
            return name
        return f"{name.removesuffix('output')}rebuilt {self.task.space.names[unit]}"
