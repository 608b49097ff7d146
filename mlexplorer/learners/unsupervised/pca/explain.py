"""The principal components as a model: codes, what they leave out, and the axes over the data."""

import numpy as np

from mlexplorer.core.arrays import Array, Matrix
from mlexplorer.core.capabilities.embedding import (
    EXPLAINED,
    RECONSTRUCTION,
    Components,
    Decomposes,
    Embedding,
    reconstruction_scores,
)
from mlexplorer.core.exhibits import Lines, Markers, Overlay
from mlexplorer.core.model import Explains, ShowsStep
from mlexplorer.core.scores import Measure, Scores
from mlexplorer.core.task import Samples
from mlexplorer.core.verdicts import scaling_remark
from mlexplorer.core.wording import number, percent
from mlexplorer.core.worksheet import Bar, Cell, Formula, Table, Worksheet
from mlexplorer.learners.algorithms import Fit
from mlexplorer.learners.unsupervised import codes
from mlexplorer.learners.unsupervised.clusters import coordinates
from mlexplorer.numerics.fast.centers import Cloud

_MOST_LISTED = 10
_AXES_DRAWN = 3
_ROUND_TRIP = Formula(r"z_j = v_j \cdot (x - \mu)"), Formula(r"\hat{x} = \mu + \sum_{j \le k} z_j v_j")


class Projection(Fit, Decomposes, ShowsStep, Explains):
    @property
    def found(self) -> Components:
        return Components(**self.state)

    @property
    def k(self) -> int:
        return int(self.algorithm.k)

    @property
    def kept(self) -> int:
        return self.k

    def components(self) -> Components:
        return self.found

    def encode(self, x: Matrix) -> Array:
        return np.asarray(self.ask(self.algorithm.encode, x))

    def decode(self, codes: Array) -> Array:
        return np.asarray(self.ask(self.algorithm.decode, codes))

    def embedding(self) -> Embedding:
        axes = tuple(f"PC{j + 1} ({percent(share)})" for j, share in enumerate(self.found.shares[: self.k]))
        return Embedding(self.encode(self.task.x), axes)

    def errors(self, x: Matrix) -> Array:
        return self._errors(x, len(self.found.variances))

    def _errors(self, x: Matrix, count: int) -> Array:
        """By Pythagoras, each component takes its z² off a row's squared distance from the mean."""
        spread = Cloud(x, self.found.mean).squares.mean()
        left = spread - np.append(0, (self.found.encode(x, count) ** 2).mean(axis=0).cumsum())
        return np.where(left > 1e-14 * spread, left, 0.0)

    def measures(self) -> tuple[Measure, ...]:
        return EXPLAINED, RECONSTRUCTION

    def scores(self, samples: Samples) -> Scores:
        errors = self._errors(samples.x, self.k)
        return reconstruction_scores(float(errors[-1]), float(errors[0]))

    def overlays(self, query: Array | None) -> tuple[Overlay, ...]:
        """Each axis reaches two standard deviations to either side of the mean."""
        found = self.found
        reach = 2 * np.sqrt(found.variances[:_AXES_DRAWN, None]) * found.directions[:_AXES_DRAWN]
        axes = np.stack([found.mean - reach, found.mean + reach], axis=1)
        dropped = [Lines("axes left out", axes[self.k :], style="dashed")] if self.k < len(axes) else []
        return (
            *codes.projections(self, self.task, query),
            Lines("principal axes", axes[: self.k]),
            *dropped,
            Markers("mean", found.mean[None], shape="cross"),
        )

    def this_step(self) -> Worksheet:
        found, running = self.found, self.found.shares.cumsum().round(12)
        rows = tuple(
            (
                f"PC{j + 1}",
                coordinates(found.directions[j].round(12)),
                float(found.variances[j]),
                Bar(share),
                percent(running[j]),
            )
            for j, share in enumerate(found.shares[:_MOST_LISTED].clip(max=1).tolist())
        )
        said = (
            f"N = {self.task.rows:,}, k = {self.k}, μ = {coordinates(found.mean.round(12))}. "
            f"All the variances add up to {number(found.total_variance)}."
        )
        return (
            Formula(r"C = \frac{1}{N} \sum_i (x_i - \mu)(x_i - \mu)^T"),
            Formula(r"C\,v_j = \lambda_j v_j"),
            *_ROUND_TRIP,
            Table(("", "direction v", "variance λ", " ", "explained so far"), rows, bold=2),
            " ".join([said, *scaling_remark(self.task)]),
        )

    def why(self, query: Array, truth: float | None) -> Worksheet:
        return *_ROUND_TRIP, *codes.round_trip(self, self.task, query), *scaling_remark(self.task)

    def report(self) -> dict[str, object]:
        return {
            "features": list(self.task.space.names),
            "components": self.found.directions[: self.k].tolist(),
            "explained_variance": self.found.variances[: self.k].tolist(),
            "explained_variance_ratio": self.found.shares[: self.k].tolist(),
        }

    def summary(self) -> tuple[Table, ...]:
        found = self.found
        rows: tuple[tuple[Cell, ...], ...] = tuple(
            (f"PC{j + 1}", float(found.variances[j]), percent(found.shares[j]), *found.directions[j, :6].tolist())
            for j in range(self.k)
        )
        return (Table(("", "variance", "share", *self.task.space.names[:6]), rows),)
