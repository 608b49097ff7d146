"""A mixture of Gaussians, p(x) = Σⱼ πⱼ N(x; μⱼ, Σⱼ), fitted by expectation-maximization.

    E   rᵢⱼ ← πⱼ N(xᵢ; μⱼ, Σⱼ) / p(xᵢ)          nⱼ = Σᵢ rᵢⱼ
    M   πⱼ ← nⱼ / N          μⱼ ← Σᵢ rᵢⱼ xᵢ / nⱼ          Σⱼ ← Σᵢ rᵢⱼ (xᵢ − μⱼ)(xᵢ − μⱼ)ᵀ / nⱼ

A component that shrinks onto one point would have an infinite likelihood, so no variance may fall below a floor.
The M step is the best one that respects the floor, so the log-likelihood never falls.
"""

from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Literal, Self

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.arrays import Array, Mask, is_sparse
from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import Learner, Outcome
from mlexplorer.core.randomness import generator
from mlexplorer.core.settings import Control, given
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import listed, short
from mlexplorer.learners.unsupervised import clusters, codes
from mlexplorer.learners.unsupervised.clusters import cloud_of
from mlexplorer.learners.unsupervised.kmeans.defaults import KMeans
from mlexplorer.learners.unsupervised.mixture_model import MixtureModel
from mlexplorer.numerics.centers import random_rows
from mlexplorer.numerics.gaussians import Covariance
from mlexplorer.numerics.mixtures import Mixture, Shape, expectation, maximization

_MOST_PAIRS, _MOST_PRODUCTS = 10_000_000, 5e8  # its start is a whole run of k-means
_FEW_FEATURES, _MANY_ROWS = 20, 2_000
_WIDEST_FULL = 1_000


@dataclass(frozen=True)
class MixtureState:
    mixture: Mixture
    trail: Array
    seed: int
    fresh: Array
    """(k, rows): the responsibilities under `mixture`. The likelihood needs them, so they are ready for the E step."""
    likelihood: float
    """The mean of ln p(x) under `mixture`."""
    held: Array | None = None
    """The responsibilities of the last E step."""
    coming: Literal["E", "M"] = "E"
    gain: float = np.inf
    """How much the last M step raised the likelihood."""


class GaussianMixture(Learner[Samples, MixtureState]):
    name: ClassVar[str] = "gmm"
    title: ClassVar[str] = "Gaussian mixture"
    summary: ClassVar[str] = "Explains the data as a blend of bell-shaped clouds, each with its own size and tilt."
    rank: ClassVar[int] = 120
    paradigm = "unsupervised"
    every_level = True
    holds_out = False
    refits = True

    k: clusters.K = 3
    covariance: Annotated[
        Shape | None,
        Control(
            "Covariance",
            "The shape of each cloud: any ellipse, one ellipse for all, an ellipse along the axes, or a ball.",
            choices={"separate": "Separate", "shared": "Shared", "diagonal": "Diagonal", "spherical": "Spherical"},
        ),
    ] = None
    start_from: Annotated[
        Literal["k-means", "random"],
        Control(
            "Start",
            "The first means: those that k-means ends with, or random rows.",
            choices={"k-means": "k-means", "random": "Random rows"},
            section="training",
        ),
    ] = "k-means"
    floor: Annotated[
        float | None,
        Control(
            "Variance floor", "No cloud's variance falls below this share of the data's.", 1e-9, 1, log=True, rare=True
        ),
    ] = None
    tolerance: Annotated[
        float | None,
        Control(
            "Tolerance",
            "It stops when an M step raises the mean log-likelihood by less than this.",
            low=1e-12,
            high=1,
            log=True,
            section="training",
            live=True,
            rare=True,
        ),
    ] = None

    def check(self, task: Samples) -> None:
        if is_sparse(task.x):
            raise InputError("Word counts are mostly zeros, nothing like a bell shape. k-means can cluster them.")
        clusters.check_k(task, self.k, _MOST_PAIRS, _MOST_PRODUCTS)
        codes.check_varies(task)
        if self.covariance in ("separate", "shared"):
            advice = "Use diagonal covariances, or fewer features."
            limits.refuse_above(task.width, _WIDEST_FULL, "features for a full covariance", advice)
            limits.refuse_above(self.k * task.width**2, limits.PARAMETERS, "covariances", advice)

    def settled(self, task: Samples) -> Self:
        narrow = task.width <= _FEW_FEATURES
        return self.edit(
            covariance=self.covariance or ("separate" if narrow else "diagonal"),
            floor=self.floor or (1e-6 if narrow else 0.01),
            tolerance=self.tolerance or (1e-4 if task.rows <= _MANY_ROWS else 1e-3),
        )

    def start(self, task: Samples, seed: int) -> MixtureState:
        if self.start_from == "random":
            return self._around(random_rows(task.x, self.k, generator(seed, "start")), task, seed)
        return self._around(clusters.fitted(KMeans(k=self.k), task, seed).centers, task, seed)

    def _around(self, means: Array, task: Samples, seed: int) -> MixtureState:
        """Equal clouds, as wide as the rows lie from their nearest mean."""
        misses = task.x - means[cloud_of(task).nearest(means)[0]]
        variances = np.maximum(np.einsum("ij,ij->j", misses, misses) / task.rows, self._floors(task))
        shape = Covariance.diagonal(
            np.full(task.width, variances.mean()) if self.covariance == "spherical" else variances
        )
        mixture = Mixture(np.full(self.k, 1 / self.k), means, (shape,) * self.k, np.zeros(self.k, dtype=bool))
        return MixtureState(mixture, means[:, None], seed, *expectation(mixture, task.x))

    def advance(self, state: MixtureState, task: Samples, steps: int) -> MixtureState:
        for _ in range(steps):
            if self._has_converged(state):
                break
            state = self.half_step(state, task)
        return state

    def half_step(self, state: MixtureState, task: Samples) -> MixtureState:
        if state.coming == "E":
            return replace(state, held=state.fresh, coming="M")
        mixture = maximization(state.mixture, task.x, state.fresh, given(self.covariance), self._floors(task))
        fresh, likelihood = expectation(mixture, task.x)
        trail, gain = clusters.extended(state.trail, mixture.means), likelihood - state.likelihood
        return MixtureState(mixture, trail, state.seed, fresh, likelihood, state.held, "E", gain)

    def _floors(self, task: Samples) -> Array:
        """Pixels share one floor, since some hardly vary in the training rows and still do in others."""
        variances: Array = task.remember("variances", lambda: task.x.var(axis=0))
        own = (variances > 1e-24 * cloud_of(task).origin ** 2) & (task.space.image_shape is None)
        return given(self.floor) * np.where(own, variances, variances.mean())

    def _has_converged(self, state: MixtureState) -> bool:
        return state.coming == "M" and abs(state.gain) < given(self.tolerance)

    def moved(self, state: MixtureState, task: Samples, handle: str, values: Array) -> MixtureState:
        """A dragged component keeps its shape, and gets a fair weight again if it had lost its rows."""
        old = state.mixture
        means = clusters.dragged(old.means, values)
        weights = np.where(old.weights * task.rows < 1, 1 / self.k, old.weights)
        mixture = replace(old, means=means, weights=weights / weights.sum())
        return MixtureState(mixture, means[:, None], state.seed, *expectation(mixture, task.x))

    def view(self, state: MixtureState, task: Samples) -> MixtureModel:
        return MixtureModel(self, state, task)

    def outcome(self, state: MixtureState, task: Samples) -> Outcome | None:
        if not self._has_converged(state):
            return None
        rested = f"The log-likelihood rose by less than {short(given(self.tolerance))} a row in the last M step."
        return Outcome("converged", " ".join([rested, *self.troubles(state, task)]))

    def troubles(self, state: MixtureState, task: Samples) -> list[str]:
        def named(mask: Mask) -> str:
            return f"component{'s' if mask.sum() > 1 else ''} {listed([str(j) for j in np.flatnonzero(mask)])}"

        empty, said = state.mixture.weights * task.rows < 0.5, []
        if empty.any():
            said.append(f"Almost no row belongs to {named(empty)}. Drag a mean into the data, or lower k.")
        if (flat := state.mixture.floored & ~empty).any():
            said.append(
                f"The rows of {named(flat)} hardly vary in some direction, so the variance floor stops a collapse "
                "there, and the log-likelihood depends on that floor."
            )
        return said

    def steps_per_epoch(self, task: Samples) -> int:
        return 2

    def pace(self, task: Samples) -> float:
        return 4.0

    def companions(self, task: Samples) -> tuple[str, ...]:
        if task.space.image_shape:
            return "samples", "components", "curves", "step"
        return "step", "curves", "samples", "choose-k", "why"
