"""Kernel LMS seen as a model, with its feature-map form beside its kernel form."""

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, thinned
from mlexplorer.core.capabilities.lift import FeatureMap, Form, HasTwoForms
from mlexplorer.core.exhibits import Curves, Overlay
from mlexplorer.core.scores import MSE, R2, Measure, Scores, number_scores
from mlexplorer.core.settings import given
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import number, short
from mlexplorer.core.worksheet import Formula, Table, Worksheet
from mlexplorer.learners.kernel.explain import MOST_TERMS, KernelRegressor, size_of_map
from mlexplorer.numerics.fast.reuse import Reusing
from mlexplorer.numerics.feature_maps import lifted


class LmsFit(KernelRegressor, HasTwoForms):
    @property
    def phi(self) -> FeatureMap | None:
        """None where it cannot be written out."""
        return self.feature_map() if len(self.state["theta"]) else None

    def measures(self) -> tuple[Measure, ...]:
        return Measure("loss", "Loss", MSE.label), R2

    def scores(self, samples: Samples) -> Scores:
        predicted = self.task.y - self.state["errors"] if samples.x is self.task.x else self.predict(samples.x)
        scores = number_scores(predicted, samples.y)
        return {"loss": scores[MSE.key]} | scores

    def predict_with_map(self, x: Matrix) -> Array:
        phi = given(self.phi)
        parts = [phi.function(x[start : start + 2_048]) @ self.state["theta"] for start in range(0, x.shape[0], 2_048)]
        return np.asarray(self.mean + np.concatenate(parts))

    def overlays(self, query: Array | None) -> tuple[Overlay, ...]:
        if not len(self.state["theta"]):
            return super().overlays(query)
        return *super().overlays(query), Curves("feature-map form", self.predict_with_map)

    def disagreement(self) -> float | None:
        if not len(self.state["theta"]):
            return None
        with Reusing(self.task):
            by_map = self.mean + lifted(self.kernel, self.task.x) @ self.state["theta"]
        return float(np.abs(by_map - (self.task.y - self.state["errors"])).max())

    def forms(self) -> tuple[Form, Form]:
        now, after, phi = self.state, self.after(), self.phi
        size = size_of_map(self.kernel, self.task.width)
        by_map: Worksheet = (
            Formula(r"\hat{y} = \bar{y} + \theta \cdot \phi(x)"),
            Formula(r"\theta \leftarrow \theta + \frac{\alpha}{N} \sum_i (y_i - \hat{y}_i)\, \phi(x_i)"),
        )
        if phi:
            lines = tuple(
                (phi.names[k], float(now["theta"][k]), float(after["theta"][k]))
                for k in thinned(len(now["theta"]), MOST_TERMS)
            )
            by_map += Table(("φ", "θ", "next"), lines, bold=2), f"θ has a weight for each of φ's {size}."
        else:
            by_map += (f"φ has {size}, too many to write out, so only the kernel form can be run.",)
        rows = tuple(
            (self.row_name(i), float(now["errors"][i]), float(now["beta"][i]), float(after["beta"][i]))
            for i in self.sample[::2]
        )
        by_kernel = (
            self.formula,
            Formula(r"\beta_i \leftarrow \beta_i + \frac{\alpha}{N} (y_i - \hat{y}_i)"),
            Table(("xᵢ", "yᵢ − ŷᵢ", "βᵢ", "next"), rows, bold=3),
            Formula(self.kernel.latex),
            f"β has a weight for each of the {self.task.rows:,} training rows.",
        )
        return (
            Form("With the feature map", by_map, now["theta"], self.predict_with_map if phi else None),
            Form("With the kernel", by_kernel, now["beta"], self.predict),
        )

    def this_step(self) -> Worksheet:
        (by_map, by_kernel), gap = self.forms(), self.disagreement()
        agreement = [] if gap is None else [f"The two forms' predictions differ by at most {number(gap, 2)}."]
        rate = short(self.algorithm.learning_rate)
        constants = self.constants(f"N = {self.task.rows:,}", f"α = {rate}", f"ȳ = {short(self.mean)}")
        return *by_map.sheet, *by_kernel.sheet, *agreement, constants
