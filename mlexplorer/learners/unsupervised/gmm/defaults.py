"""The mixture of Gaussians as it is offered: its settings, limits and endings."""

from functools import partial
from typing import Annotated, ClassVar, Literal, Self

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.arrays import Array, is_sparse
from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import Outcome
from mlexplorer.core.settings import Control, given
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import short
from mlexplorer.learn import State
from mlexplorer.learners.algorithms import Stepwise, as_algorithm
from mlexplorer.learners.unsupervised import clusters, codes
from mlexplorer.learners.unsupervised.gmm import algorithm
from mlexplorer.learners.unsupervised.gmm.explain import MixtureModel
from mlexplorer.numerics.fast.mixtures import Shape

_MOST_PAIRS, _MOST_PRODUCTS = 10_000_000, 5e8  # its start is a whole run of k-means
_FEW_FEATURES, _MANY_ROWS = 20, 2_000
_WIDEST_FULL = 1_000


class GaussianMixture(Stepwise[Samples]):
    name: ClassVar[str] = "gmm"
    title: ClassVar[str] = "Gaussian mixture"
    summary: ClassVar[str] = "Explains the data as a blend of bell-shaped clouds, each with its own size and tilt."
    rank: ClassVar[int] = 120
    algorithm = algorithm.GaussianMixture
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

    def noted(self, state: State, before: State, task: Samples) -> State:
        if "trail" not in before:
            return state | {"seed": before["seed"], "trail": state["centers"][:, None]}
        return state if state["next"] == "M" else state | {"trail": clusters.extended(state["trail"], state["centers"])}

    def moved(self, state: State, task: Samples, handle: str, values: Array) -> State:
        """A dragged component keeps its shape, and gets a fair weight again if it had lost its rows."""
        means = clusters.dragged(state["centers"], values)
        weights = np.where(state["weights"] * task.rows < 1, 1 / self.k, state["weights"])
        afresh = {"weights": weights / weights.sum(), "centers": means, "gain": np.inf, "next": "E"}
        shapes = {name: state[name] for name in ("covariances", "floored")}
        return self.noted(afresh | shapes, {"seed": state["seed"]}, task)

    def view(self, state: State, task: Samples) -> MixtureModel:
        return MixtureModel(as_algorithm(self, task), state, task, partial(self._fitted, task, state["seed"]))

    def _fitted(self, task: Samples, seed: int, k: int) -> MixtureModel:
        other = self.edit(k=k)
        return other.view(other.advance(other.start(task, seed), task, other.step_limit(task)), task)

    def outcome(self, state: State, task: Samples) -> Outcome | None:
        if not self.is_done(state, task):
            return None
        rested = f"The log-likelihood rose by less than {short(given(self.tolerance))} a row in the last M step."
        return Outcome("converged", " ".join([rested, *self.view(state, task).troubles()]))

    def steps_per_epoch(self, task: Samples) -> int:
        return 2

    def pace(self, task: Samples) -> float:
        return 4.0

    def companions(self, task: Samples) -> tuple[str, ...]:
        if task.space.image_shape:
            return "samples", "components", "curves", "step"
        return "step", "curves", "samples", "choose-k", "why"
