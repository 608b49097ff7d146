"""A generalized linear model, seen as the distribution that it predicts."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, dense
from mlexplorer.core.curve import is_curve
from mlexplorer.core.distribution import Distribution, LogPartition, PredictsDistribution
from mlexplorer.core.exhibits import Levels, Lines, Overlay
from mlexplorer.core.scores import Scores, number_scores
from mlexplorer.core.settings import given
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import number
from mlexplorer.core.worksheet import Formula, Table, Worksheet
from mlexplorer.learners.descent.linear_model import LinearFamilyModel
from mlexplorer.learners.descent.model import DescentClassifier, DescentRegressor
from mlexplorer.numerics.families import Family

_DENSITY = Formula(r"p(y) = h(y, \phi)\, \exp((\eta \cdot y - A(\eta)) / \phi)")
_POINTS, _TAIL, _SILHOUETTES = 121, 0.002, 4


def pearson_dispersion(family: Family, scores: Array, y: Array, parameters: int) -> float:
    """The squared misses, each over the variance expected of it, for each row beyond the number of parameters."""
    mean = family.mean(scores)[:, 0]
    misses = (y - mean) / np.sqrt(given(family.scatter).variance(mean))
    return float(misses @ misses) / max(1, len(y) - parameters)


@dataclass(frozen=True, eq=False)
class GlmModel(LinearFamilyModel, PredictsDistribution):
    family: Family

    def formulas(self) -> tuple[Formula, ...]:
        score = r"s_k = w_k \cdot x + b_k" if len(self.task.classes) > 2 else r"s = w \cdot x + b"
        family = self.family
        return tuple(map(Formula, (score, family.natural_latex, family.log_partition_latex, family.mean_latex)))

    def log_partition(self, scores: Array) -> LogPartition:
        """With several scores, the largest varies while the others are held."""
        family, k = self.family, int(scores[0].argmax())
        reach = 1.5 if family.log_link else 3 * self.learner.score_unit(self.task) * (2 if self.task.classes else 1)
        around = scores.repeat(_POINTS, axis=0)
        around[:, k] += np.linspace(-reach, reach, _POINTS)
        etas, here = family.natural(around), family.natural(scores)
        return LogPartition(
            "natural parameter η" + (f" of {self.task.classes[k]}" if self.task.classes[2:] else ""),
            etas[:, k],
            family.log_partition(etas),
            float(here[0, k]),
            float(family.log_partition(here)[0]),
            float(family.mean(scores)[0, k]),
        )

    def natural_table(self, scores: Array, **more: float) -> Table:
        at = self.log_partition(scores)
        rows = {"score s": float(scores.max()), at.label: at.eta, "log-partition A(η)": at.value}
        rows |= {"its slope, the " + ("probability" if self.task.classes else "mean μ"): at.slope, **more}
        return Table((self.family.title, "here"), tuple(rows.items()), bold=1)

    def report(self) -> dict[str, object]:
        return {"family": self.family.title.lower()}


class GlmClassifier(GlmModel, DescentClassifier):
    def distribution(self, query: Matrix) -> Distribution:
        scores, chances = self.outputs(query), self.probabilities(query)[0]
        sheet: Worksheet = _DENSITY, *self.formulas(), self.natural_table(scores), "For classes, φ = 1."
        values = np.arange(len(chances), dtype=float)
        return Distribution(self.family.title, "classes", values, chances, None, self.log_partition(scores), sheet)

    def why(self, query: Array, truth: float | None) -> Worksheet:
        return *super().why(dense(query), truth), self.natural_table(self.outputs(query))


class GlmRegressor(GlmModel, DescentRegressor):
    def from_scores(self, scores: Array) -> Array:
        return np.asarray(self.family.mean(scores)[:, 0])

    @cached_property
    def dispersion(self) -> float:
        if given(self.family.scatter).counts:
            return 1.0
        with np.errstate(over="ignore"):
            measured = pearson_dispersion(self.family, self.outputs(self.task.x), self.task.y, len(self.parameters))
        # A perfect fit has no spread at all, and a hopeless one too much to draw.
        unit = self.learner.score_unit(self.task) ** 2
        return float(np.clip(measured, 1e-16 * unit, 1e4 if self.family.log_link else 1e300))

    def quantile(self, share: float, x: Matrix) -> Array:
        return np.asarray(given(self.family.scatter).quantile(share, self.predict(x), self.dispersion))

    def density(self, query: Matrix) -> tuple[Array, Array]:
        """The likely values of the target, and the density or probability of each."""
        scatter = given(self.family.scatter)
        low, high = (float(self.quantile(share, query)[0]) for share in (_TAIL, 1 - _TAIL))
        if scatter.counts:
            values = np.unique(np.linspace(low, max(high, low + 3), _POINTS).round())
        else:  # a gamma density can be infinite at 0
            values = np.linspace(max(low, high / 500) if self.family.log_link else low, high, _POINTS)
        return values, np.exp(scatter.log_density(values, float(self.predict(query)[0]), self.dispersion))

    def distribution(self, query: Matrix) -> Distribution:
        scores, counts = self.outputs(query), given(self.family.scatter).counts
        at, (low, high) = self.log_partition(scores), (self.quantile(share, query)[0] for share in (0.05, 0.95))
        likely = f"{low:,.0f} to {high:,.0f}" if counts and high < 1e9 else f"{number(low)} to {number(high)}"
        sheet: Worksheet = (
            _DENSITY,
            *self.formulas(),
            self._table(scores),
            f"The middle 90% of this distribution runs from {likely}."
            + " φ is estimated from the training rows' misses." * (not counts),
        )
        values, heights = self.density(query)
        return Distribution(self.family.title, "counts" if counts else "density", values, heights, at.slope, at, sheet)

    def _table(self, scores: Array) -> Table:
        variance = self.dispersion * float(given(self.family.scatter).variance(self.from_scores(scores))[0])
        return self.natural_table(scores, **{"dispersion φ": self.dispersion, "variance φ A″(η)": variance})

    def why(self, query: Array, truth: float | None) -> Worksheet:
        table = self._table(self.outputs(query))
        if truth is None or not self.family.impossible(truth):
            return *super().why(dense(query), truth), table
        remark = f"The truth is {number(truth)}, which the {self.family.title} family cannot give, so it has no loss."
        return *super().why(dense(query), None), remark, table

    def scores(self, samples: Samples) -> Scores:
        """Held-out rows are not checked beforehand. If the family rules one out, their loss does not exist."""
        if self.family.impossible(samples.y).any():
            return number_scores(self.predict(samples.x), samples.y)
        return super().scores(samples)

    def overlays(self, query: Array | None) -> tuple[Overlay, ...]:
        if not is_curve(self.task.space):
            return super().overlays(query)
        band = (Levels("middle 90%", partial(self.quantile, share), (0.0,), style="faint") for share in (0.05, 0.95))
        return *band, Lines(f"{self.family.title} p(y | x)", self._silhouettes()), *super().overlays(query)

    def _silhouettes(self) -> Array:
        """The distribution at a few training rows along the fit, each turned on its side and closed at its base."""
        x = dense(self.task.x)
        low, extent = x[:, 0].min(), np.ptp(x[:, 0])
        shapes = np.empty((_SILHOUETTES, 2 * _POINTS + 3, x.shape[1] + 1))
        for shape, share in zip(shapes, np.linspace(0.1, 0.85, _SILHOUETTES), strict=True):
            row = x[np.abs(x[:, 0] - low - share * extent).argmin()]
            values, heights = self.density(row[None])
            # Counts are drawn as steps, each as tall as the gap to the next count.
            half = np.diff(values).min(initial=1.0) / 2 if given(self.family.scatter).counts else 0.0
            picks = np.linspace(0, 2 * len(values) - 1, 2 * _POINTS).round().astype(int)
            along, out = np.add.outer(values, [-half, half]).ravel()[picks], heights.repeat(2)[picks]
            shape[:, :-1], shape[:, -1] = row, [along[0], *along, along[-1], along[0]]
            shape[1:-2, 0] += 0.1 * extent * out / (out.max() or 1.0)
        return shapes

    def report(self) -> dict[str, object]:
        return super().report() | {"dispersion": self.dispersion}
