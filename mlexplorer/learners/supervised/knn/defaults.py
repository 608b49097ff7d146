"""k nearest neighbors as it is offered: its settings, limits and endings."""

from collections.abc import Callable
from typing import Annotated, ClassVar, Literal, Self

from mlexplorer.core.arrays import is_sparse
from mlexplorer.core.errors import TooManyRowsError
from mlexplorer.core.learner import Outcome
from mlexplorer.core.settings import Control, given
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import counted
from mlexplorer.learn import State
from mlexplorer.learners.algorithms import Stepwise, as_algorithm
from mlexplorer.learners.diagnostics import explained
from mlexplorer.learners.supervised.knn import algorithm
from mlexplorer.learners.supervised.knn.explain import NeighborMean, NeighborModel, NeighborVote
from mlexplorer.numerics.fast.neighbor_sweeps import most_rows
from mlexplorer.numerics.fast.neighbors import Metric

_LARGEST_AUTOMATIC_K = 15


class NearestNeighbors(Stepwise[Samples]):
    name: ClassVar[str] = "knn"
    title: ClassVar[str] = "k nearest neighbors"
    summary: ClassVar[str] = "Answers with the vote, or the mean, of the most similar training rows."
    listed_under = "Neighbors and trees"
    rank: ClassVar[int] = 40
    algorithm = algorithm.NearestNeighbors
    measures_distance = True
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
        return f"Neighbors asked: {step:,}"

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

    def view(self, state: State, task: Samples) -> NeighborModel:
        return (NeighborVote if task.classes else NeighborMean)(as_algorithm(self, task), state, task)

    def rehearsal(self, state: State, task: Samples, seed: int) -> Callable[[], object]:
        """Its work is in answering, so the first training row is asked about."""
        return lambda: self.view(self.advance(state, task, 1), task).answers(task.x[:1])

    def outcome(self, state: State, task: Samples) -> Outcome | None:
        k = self.last_k(task)
        if state["k"] < k:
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
