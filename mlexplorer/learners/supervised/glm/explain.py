"""A generalized linear model, seen as the distribution that it predicts."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, dense
from mlexplorer.core.capabilities.distribution import Distribution, LogPartition, PredictsDistribution
from mlexplorer.core.exhibits import Curves, Overlay, Spread
from mlexplorer.core.scores import Scores, number_scores
from mlexplorer.core.settings import given
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import number
from mlexplorer.core.worksheet import Formula, Table, Worksheet
from mlexplorer.learners.descent.linear_model import LinearFamilyModel
from mlexplorer.learners.descent.model import DescentClassifier, DescentRegressor
from mlexplorer.numerics.families import Family

_DENSITY = Formula(r"p(y) = h(y, \phi)\, \exp((\eta \cdot y - A(\eta)) / \phi)")
_POINTS, _TAIL = 121, 0.002


def pearson_dispersion(family: Family, scores: Array, y: Array, parameters: int) -> float:
    """The squared misses, each over the variance expected of it, for each row beyond the number of parameters."""
    mean = family.mean(scores)[:, 0]
    misses = (y - mean) / np.sqrt(given(family.scatter).variance(mean))
    return float(misses @ misses) / max(1, len(y) - parameters)


def _in_a_row(table: Table, symbols: tuple[str, ...]) -> Table:
    """A column of named numbers laid on its side, to fit under a picture."""
    return Table(("", *symbols), ((table.headers[0], *table.column("here")),))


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
        bend = 0.0  # the way to where the two likeliest classes tie. Far from there A is straight.
        if self.task.classes:
            bend = float(np.sort(scores[0])[-2] if scores.shape[1] > 1 else 0.0) - scores[0, k]
        around[:, k] += np.linspace(min(bend, 0) - reach, max(bend, 0) + reach, _POINTS)
        etas, here = family.natural(around), family.natural(scores)
        return LogPartition(
            f"η of {self.task.classes[k]}" if self.task.classes[2:] else "natural parameter η",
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
        table = _in_a_row(self.natural_table(scores), ("s", "η", "A(η)", "p"))
        sheet: Worksheet = table, *self.formulas(), _DENSITY, "For classes, φ = 1."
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
        estimated = "" if counts else " φ is estimated from the training rows' misses."
        sheet: Worksheet = (
            _in_a_row(self._table(scores), ("s", "η", "A(η)", "μ", "φ", "variance")),
            *self.formulas(),
            _DENSITY,
            f"The middle 90% of this distribution runs from {likely}.{estimated}",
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
        band = (Curves("middle 90%", partial(self.quantile, share), style="faint") for share in (0.05, 0.95))
        spread = Spread(f"{self.family.title} p(y | x)", self.density, given(self.family.scatter).counts)
        return *band, spread, *super().overlays(query)

    def report(self) -> dict[str, object]:
        return super().report() | {"dispersion": self.dispersion}
