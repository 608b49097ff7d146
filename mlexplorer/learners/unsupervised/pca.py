"""Principal component analysis.

    C = Σᵢ (xᵢ − μ)(xᵢ − μ)ᵀ / N          C vⱼ = λⱼ vⱼ          zⱼ = vⱼ·(x − μ)          x̂ = μ + Σⱼ zⱼ vⱼ

The eigenvector v₁ is the direction in which the rows vary most, and λ₁ is that variance; each later one is at right
angles to those before. No other k directions rebuild the rows with a smaller squared error. Nothing iterates.
"""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Self

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, is_sparse
from mlexplorer.core.capabilities.embedding import (
    EXPLAINED,
    RECONSTRUCTION,
    Components,
    Decomposes,
    Embedding,
    reconstruction_scores,
)
from mlexplorer.core.errors import InputError, TooManyRowsError
from mlexplorer.core.exhibits import Lines, Markers, Overlay
from mlexplorer.core.learner import Learner, Outcome
from mlexplorer.core.model import Explains, ShowsStep
from mlexplorer.core.scores import Measure, Scores
from mlexplorer.core.settings import Control, given
from mlexplorer.core.task import Samples
from mlexplorer.core.verdicts import scaling_remark
from mlexplorer.core.wording import counted, number, percent
from mlexplorer.core.worksheet import Bar, Cell, Formula, Table, Worksheet
from mlexplorer.learners.unsupervised import codes
from mlexplorer.learners.unsupervised.clusters import cloud_of, coordinates
from mlexplorer.numerics.centers import Cloud
from mlexplorer.numerics.principal_axes import most_rows, most_sparse_axes, principal_axes

_FOUND_AT_LEAST = 64
_MOST_LISTED = 10
_AXES_DRAWN = 3
_ROUND_TRIP = Formula(r"z_j = v_j \cdot (x - \mu)"), Formula(r"\hat{x} = \mu + \sum_{j \le k} z_j v_j")


class PrincipalComponents(Learner[Samples, Components]):
    name: ClassVar[str] = "pca"
    title: ClassVar[str] = "Principal components"
    summary: ClassVar[str] = "Finds the directions in which the data varies most, and keeps only those."
    rank: ClassVar[int] = 140
    paradigm = "unsupervised"
    every_level = True
    holds_out = False
    refits = True

    k: Annotated[int | None, Control("Components k", "How many directions to keep.", 1, 1_000, span=(1, 64))] = None

    def check(self, task: Samples) -> None:
        codes.check_varies(task)
        task.check_held_out(self.k or 1, "codes")
        if self.k and self.k > min(task.rows, task.width):
            scarce = counted(task.width, "feature") if task.width <= task.rows else counted(task.rows, "training row")
            raise InputError(f"There cannot be {self.k:,} components with only {scarce}.")
        if is_sparse(task.x):
            if (self.k or 0) > (most := max(_FOUND_AT_LEAST, most_sparse_axes(task.width, task.x.nnz))):
                raise InputError(f"With this many words there can be up to {most:,} components, not {self.k:,}.")
        elif task.rows > (most := most_rows(task.width)):
            message = f"The components of {task.width:,} features take too long past {most:,} training rows"
            raise TooManyRowsError(f"{message}, and there are {task.rows:,}.", most)

    def settled(self, task: Samples) -> Self:
        return self.edit(k=self.k or codes.usual_k(task))

    def start(self, task: Samples, seed: int) -> Components:
        """More are found than kept, to show what keeping more would gain."""
        count = min(task.rows, task.width, max(given(self.k), _FOUND_AT_LEAST))
        return task.remember(("axes", count), lambda: principal_axes(cloud_of(task), count))

    def view(self, state: Components, task: Samples) -> "Projection":
        return Projection(state, given(self.k), task)

    def outcome(self, state: Components, task: Samples) -> Outcome:
        share = percent(round(float(state.shares[: self.k].sum()), 12))
        return Outcome("converged", f"Keeping {counted(given(self.k), 'component')} explains {share} of the variance.")

    def companions(self, task: Samples) -> tuple[str, ...]:
        if task.space.image_shape:
            return "reconstruction", "components", "variance", "embedding"
        return "embedding", "variance", "components", "step", "why"


@dataclass(frozen=True, eq=False)
class Projection(Decomposes, ShowsStep, Explains):
    found: Components
    k: int
    task: Samples

    @property
    def kept(self) -> int:
        return self.k

    def components(self) -> Components:
        return self.found

    def encode(self, x: Matrix) -> Array:
        return self.found.encode(x, self.k)

    def decode(self, codes: Array) -> Array:
        return self.found.decode(codes)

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
