"""k-means as it is offered: its settings, limits and endings, and what is kept of its steps for the pictures."""

from functools import partial
from typing import Annotated, ClassVar, Literal

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.learner import Outcome
from mlexplorer.core.settings import Control
from mlexplorer.core.task import Samples
from mlexplorer.learn import State
from mlexplorer.learners.algorithms import Stepwise, as_algorithm
from mlexplorer.learners.unsupervised import clusters
from mlexplorer.learners.unsupervised.kmeans import algorithm
from mlexplorer.learners.unsupervised.kmeans.explain import KMeansModel


class KMeans(Stepwise[Samples]):
    name: ClassVar[str] = "kmeans"
    title: ClassVar[str] = "k-means"
    summary: ClassVar[str] = "Gives each point to its nearest center, then moves each center to its points' mean."
    rank: ClassVar[int] = 110
    algorithm = algorithm.KMeans
    paradigm = "unsupervised"
    every_level = True
    holds_out = False
    refits = True

    k: clusters.K = 3
    start_from: Annotated[
        Literal["k-means++", "random"],
        Control(
            "Start",
            "The first centers are rows: any at random, or (k-means++) rows that tend to lie far apart.",
            choices={"k-means++": "k-means++", "random": "Random rows"},
            section="training",
        ),
    ] = "k-means++"

    def check(self, task: Samples) -> None:
        clusters.check_k(task, self.k)

    def noted(self, state: State, before: State, task: Samples) -> State:
        """The centers' trail, and the inertia after a move too."""
        centers = state["centers"]
        if "centers" not in before:
            return state | {"seed": before["seed"], "trail": centers[:, None]}
        if state["next"] == "move":
            return state
        shifts = ((centers - before["centers"]) ** 2).sum(axis=1)
        # Going a distance d to the mean of n rows lowers their summed squares by exactly n d².
        inertia = max(0.0, state["inertia"] - float(np.bincount(state["cluster"], minlength=self.k) @ shifts))
        return state | {"trail": clusters.extended(state["trail"], centers), "inertia": inertia}

    def moved(self, state: State, task: Samples, handle: str, values: Array) -> State:
        afresh = {"centers": clusters.dragged(state["centers"], values), "cluster": -1, "next": "assign"}
        return self.noted(afresh, {"seed": state["seed"]}, task)

    def view(self, state: State, task: Samples) -> KMeansModel:
        return KMeansModel(as_algorithm(self, task), state, task, partial(self.advance, state, task, 1))

    def outcome(self, state: State, task: Samples) -> Outcome | None:
        if not self.is_done(state, task):
            return None
        reason = "The centers have all but stopped moving." if state["changed"] else "No row changed its cluster."
        if self.k > 1:
            reason += " Another start may end at a lower inertia."
        return Outcome("converged", reason)

    def steps_per_epoch(self, task: Samples) -> int:
        return 2

    def pace(self, task: Samples) -> float:
        """Slow enough to tell the two steps apart, unless there will be many."""
        return 2.0 if task.rows <= 500 else 8.0

    def companions(self, task: Samples) -> tuple[str, ...]:
        if task.space.image_shape:
            return "components", "curves", "choose-k", "step"
        return "choose-k", "step", "curves", "why"
