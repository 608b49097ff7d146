"""k nearest neighbors: ask the k training rows that are closest to the query.

    p(c) = Σ wᵢ [yᵢ = c] / Σ wᵢ            ŷ = Σ wᵢ yᵢ / Σ wᵢ            wᵢ = 1, or 1 / dᵢ

There is nothing to train, so step k shows the model with k neighbors, up to the chosen k. At step 0 no row is nearer
than another and all have the same say.
"""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal, Self

import numpy as np

from mlexplorer.core.arrays import Array, Values, is_sparse
from mlexplorer.core.errors import TooManyRowsError
from mlexplorer.core.learner import Learner, Outcome
from mlexplorer.core.settings import Control, given
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import counted
from mlexplorer.learners.diagnostics import explained
from mlexplorer.learners.supervised.knn_model import NeighborMean, NeighborModel, NeighborVote
from mlexplorer.numerics.neighbor_sweeps import SweepSearch, most_rows
from mlexplorer.numerics.neighbors import Metric

_LARGEST_AUTOMATIC_K = 15


@dataclass(frozen=True)
class Sweep:
    k: int


class NearestNeighbors(Learner[Samples, Sweep]):
    name: ClassVar[str] = "knn"
    title: ClassVar[str] = "k nearest neighbors"
    summary: ClassVar[str] = "Answers with the vote, or the mean, of the most similar training rows."
    rank: ClassVar[int] = 40
    step_name: ClassVar[str] = "neighbor"
    refits: ClassVar[bool] = True
    every_level: ClassVar[bool] = True

    k: Annotated[
        int | None,
        Control(
            "Neighbors k", "Few follow every point, noise too; many smooth it away.", 1, 10_000, (1, 100), log=True
        ),
    ] = None
    metric: Annotated[
        Metric | None,
        Control(
            "Distance",
            "In a straight line, along the axes, or by the angle alone, which suits texts and is automatic for them.",
            choices={"l2": "Straight line (L2)", "l1": "City block (L1)", "cosine": "Cosine"},
        ),
    ] = None
    weights: Annotated[
        Literal["equal", "distance"],
        Control(
            "Votes",
            "All neighbors count the same, or each counts 1 / distance.",
            choices={"equal": "Equal", "distance": "Nearer counts more"},
        ),
    ] = "equal"

    def step_title(self, step: int) -> str:
        return f"k = {step:,}"

    def settled(self, task: Samples) -> Self:
        """k is about √n, odd so that two classes cannot tie, and small enough for a class of average size to win."""
        usual = min(int(task.rows**0.5), task.rows // max(1, len(task.classes)), _LARGEST_AUTOMATIC_K)
        odd = usual if usual % 2 else usual - 1
        return self.edit(k=self.k or max(1, odd), metric=self.metric or ("cosine" if is_sparse(task.x) else "l2"))

    def check(self, task: Samples) -> None:
        settled = self.settled(task)
        k = settled.last_k(task)
        task.check_held_out(2 * k, "neighbors and distances")
        if task.rows > (most := most_rows(task.x, given(settled.metric), k)):
            raise TooManyRowsError(
                f"Finding {counted(k, 'neighbor')} for each of {task.rows:,} training rows would take too long; "
                f"with these features the limit is {most:,}.",
                most,
            )

    def last_k(self, task: Samples) -> int:
        return min(given(self.k), task.rows)

    def search(self, task: Samples) -> SweepSearch:
        k = self.last_k(task)
        return task.remember(("neighbors", self.metric, k), lambda: SweepSearch(task.x, given(self.metric), k))

    def weigh(self, distances: Array) -> Array:
        if self.weights == "equal":
            return np.ones(distances.shape)
        exact = distances == 0  # 1/0 outweighs everything, so exact matches share the whole vote
        return np.where(exact[:, :1], exact, 1 / np.where(exact, 1, distances))

    def combine(self, weights: Array, y: Values, classes: int) -> Array:
        """Each query's class shares, or one column with its mean. `weights` and `y` are (queries, neighbors)."""
        count = len(y)
        if not classes:
            return np.asarray((weights * y).sum(axis=1) / weights.sum(axis=1))[:, None]
        places = y + classes * np.arange(count)[:, None]
        votes = np.bincount(places.ravel(), weights.ravel(), count * classes).reshape(count, classes)
        return np.asarray(votes / (votes @ np.ones(classes))[:, None])

    def start(self, task: Samples, seed: int) -> Sweep:
        return Sweep(0)

    def advance(self, state: Sweep, task: Samples, steps: int) -> Sweep:
        return Sweep(min(state.k + steps, self.last_k(task)))

    def view(self, state: Sweep, task: Samples) -> NeighborModel:
        return (NeighborVote if task.classes else NeighborMean)(self, min(state.k, self.last_k(task)), task)

    def outcome(self, state: Sweep, task: Samples) -> Outcome | None:
        k = self.last_k(task)
        if state.k < k:
            return None
        if k > 1:
            cause = "So many neighbors may be asked that the vote is nearly the same everywhere."
        else:
            cause = "Some rows are at no distance from each other, yet disagree."
        return explained(Outcome("converged", f"It has reached k = {k:,}."), self.view(state, task), task, cause)

    def notes(self, task: Samples) -> tuple[str, ...]:
        notes = []
        if given(self.k) > task.rows:
            notes.append(f"k is {self.k:,}, but there are only {task.rows:,} training rows, so all of them are asked.")
        if self.metric == "cosine" and task.width == 1:
            notes.append("With one feature, cosine distance sees only its sign.")
        return tuple(notes)

    def companions(self, task: Samples) -> tuple[str, ...]:
        return "neighbors", "why", "curves", "confusion", "predicted", "step"

    def step_limit(self, task: Samples) -> int:
        return given(self.k) + 1

    def pace(self, task: Samples) -> float:
        return max(1.5, self.last_k(task) / 6)
