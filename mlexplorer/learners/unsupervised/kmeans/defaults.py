"""k-means as it is offered: its settings, limits and endings, and what is kept of its steps for the pictures."""

from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Literal

import numpy as np

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.core.learner import Learner, Outcome
from mlexplorer.core.randomness import generator
from mlexplorer.core.settings import Control
from mlexplorer.core.task import Samples
from mlexplorer.learn import State
from mlexplorer.learners.algorithms import as_algorithm
from mlexplorer.learners.unsupervised import clusters
from mlexplorer.learners.unsupervised.clusters import cloud_of
from mlexplorer.learners.unsupervised.kmeans import algorithm
from mlexplorer.learners.unsupervised.kmeans.explain import KMeansModel
from mlexplorer.numerics.centers import Cloud

# Among many rows, a few keep changing sides long after the centers have all but stopped.
_MANY_ROWS, _AT_REST = 2_000, 1e-4


@dataclass(frozen=True)
class KMeansState:
    trail: Array
    """(k, places, features): where each center has been."""
    seed: int
    members: Indices | None = None
    inertia: float = 0.0
    coming: Literal["assign", "move", "done"] = "assign"
    changed: int = 0
    """How many rows the last assignment gave another cluster."""
    shift: float = np.inf
    """The summed squares of the centers' last move."""

    @property
    def centers(self) -> Array:
        return self.trail[:, -1]


class KMeans(Learner[Samples, KMeansState]):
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

    def start(self, task: Samples, seed: int) -> KMeansState:
        with cloud_of(task).reused():
            return KMeansState(as_algorithm(self).start(task.x, generator(seed, "start"))["centers"][:, None], seed)

    def advance(self, state: KMeansState, task: Samples, steps: int) -> KMeansState:
        for _ in range(steps):
            if state.coming == "done":
                break
            state = self.half_step(state, task)
        return state

    def half_step(self, state: KMeansState, task: Samples) -> KMeansState:
        cloud, coming = cloud_of(task), "move" if state.coming == "move" else "assign"
        now = {"centers": state.centers, "cluster": -1 if state.members is None else state.members, "next": coming}
        with cloud.reused():
            after = as_algorithm(self).step(now, task.x, None)
        return _moved(state, after) if coming == "move" else _assigned(state, after, cloud)

    def moved(self, state: KMeansState, task: Samples, handle: str, values: Array) -> KMeansState:
        return KMeansState(clusters.dragged(state.centers, values)[:, None], state.seed)

    def view(self, state: KMeansState, task: Samples) -> KMeansModel:
        return KMeansModel(self, state, task)

    def outcome(self, state: KMeansState, task: Samples) -> Outcome | None:
        if state.coming != "done":
            return None
        reason = "The centers have all but stopped moving." if state.changed else "No row changed its cluster."
        if self.k > 1:
            reason += " Another start may end at a lower inertia."
        return Outcome("converged", reason)

    def best_of(self, starts: int, task: Samples, seed: int) -> KMeansState:
        seeds = [seed, *generator(seed, "restarts").integers(2**32, size=starts - 1).tolist()]
        ends: list[KMeansState] = [clusters.fitted(self, task, each) for each in seeds]
        return min(ends, key=lambda state: state.inertia)

    def steps_per_epoch(self, task: Samples) -> int:
        return 2

    def pace(self, task: Samples) -> float:
        """Slow enough to tell the two steps apart, unless there will be many."""
        return 2.0 if task.rows <= 500 else 8.0

    def companions(self, task: Samples) -> tuple[str, ...]:
        if task.space.image_shape:
            return "components", "curves", "choose-k", "step"
        return "choose-k", "step", "curves", "why"


def _assigned(state: KMeansState, after: State, cloud: Cloud) -> KMeansState:
    changed = int(after["changed"])
    resting = cloud.rows > _MANY_ROWS and state.shift <= _AT_REST * cloud.squares.mean() / len(cloud.origin)
    state = replace(state, members=after["cluster"], inertia=float(after["inertia"]), changed=changed)
    return replace(state, coming="done" if resting or not changed else "move")


def _moved(state: KMeansState, after: State) -> KMeansState:
    shifts = ((after["centers"] - state.centers) ** 2).sum(axis=1)
    # Going a distance d to the mean of n rows lowers their summed squares by exactly n d².
    inertia = max(0.0, state.inertia - float(np.bincount(after["cluster"], minlength=len(shifts)) @ shifts))
    trail = clusters.extended(state.trail, after["centers"])
    return replace(state, trail=trail, inertia=inertia, shift=float(shifts.sum()), coming="assign")
