"""k nearest neighbors: ask the k training rows that are closest to the query.

    p(c) = Σ wᵢ [yᵢ = c] / Σ wᵢ            ŷ = Σ wᵢ yᵢ / Σ wᵢ            wᵢ = 1, or 1 / dᵢ

There is nothing to train, so step k shows the model with k neighbors, up to the chosen k. At step 0 no row is nearer
than another and all have the same say.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Literal, Self

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, Values, dense, is_sparse, thinned
from mlexplorer.core.errors import TooManyRowsError
from mlexplorer.core.exhibits import Highlight, Levels, Lines, Overlay, Remark
from mlexplorer.core.learner import Learner, Outcome
from mlexplorer.core.model import Classifier, Explains, Regressor, ShowsStep
from mlexplorer.core.neighbors import AsksNeighbors, Neighborhood
from mlexplorer.core.scores import Scores, class_scores, number_scores
from mlexplorer.core.settings import Control, given
from mlexplorer.core.task import Samples
from mlexplorer.core.verdicts import class_standings, number_answer
from mlexplorer.core.wording import counted, number, percent
from mlexplorer.core.worksheet import Cell, ClassName, Formula, Table, Worksheet
from mlexplorer.learners.setbacks import explained
from mlexplorer.numerics.neighbor_sweeps import SweepSearch, most_rows
from mlexplorer.numerics.neighbors import Metric, distances_from

_DISTANCE = {
    "l2": r"d = \sqrt{\sum_j (x_j - q_j)^2}",
    "l1": r"d = \sum_j |x_j - q_j|",
    "cosine": r"d = 1 - \frac{x \cdot q}{\|x\| \, \|q\|}",
}
_WEIGHT = {"equal": "w_i = 1", "distance": "w_i = 1 / d_i"}
_VOTE = r"p(c) = \sum_i w_i [y_i = c] \, / \sum_i w_i"
_MEAN = r"\hat{y} = \sum_i w_i y_i \, / \sum_i w_i"
_MOST_LISTED, _MOST_SPOKES, _MOST_DRAWN_FEATURES = 10, 50, 50
_MOST_FIRST_SPOKES, _LARGEST_AUTOMATIC_K = 300, 15


@dataclass(frozen=True)
class Sweep:
    k: int


@dataclass(frozen=True, eq=False)
class NeighborModel(AsksNeighbors, ShowsStep, Explains):
    learner: "NearestNeighbors"
    k: int
    task: Samples

    def weights(self, distances: Array) -> Array:
        if self.learner.weights == "equal":
            return np.ones(distances.shape)
        exact = distances == 0  # 1/0 outweighs everything, so exact matches share the whole vote
        return np.where(exact[:, :1], exact, 1 / np.where(exact, 1, distances))

    def combine(self, weights: Array, y: Values) -> Array:
        """Each query's class shares, or one column with its mean. Both arguments are (queries, neighbors)."""
        classes, count = len(self.task.classes), len(y)
        if not classes:
            return np.asarray((weights * y).sum(axis=1) / weights.sum(axis=1))[:, None]
        places = y + classes * np.arange(count)[:, None]
        votes = np.bincount(places.ravel(), weights.ravel(), count * classes).reshape(count, classes)
        return np.asarray(votes / (votes @ np.ones(classes))[:, None])

    def answers(self, x: Matrix) -> Array:
        if not self.k or not x.shape[0]:
            return self.combine(np.ones((1, self.task.rows)), self.task.y[None]).repeat(x.shape[0], axis=0)
        found = self.learner.search(self.task).in_parts(x, self.k)
        return np.vstack([self.combine(self.weights(distances), self.task.y[rows]) for distances, rows in found])

    def scores(self, samples: Samples) -> Scores:
        """One search scores every k: each next neighbor only adds its vote."""
        search, classes = self.learner.search(self.task), len(self.task.classes)

        def score(answers: Array) -> Scores:
            return class_scores(answers.argmax(1), samples.y) if classes else number_scores(answers[:, 0], samples.y)

        def for_each_k() -> Iterator[Scores]:
            distances, rows = search.nearest(samples.x, search.k)
            sums, total, each = np.zeros((samples.rows, classes or 1)), np.zeros(samples.rows), np.arange(samples.rows)
            for weights, y in zip(self.weights(distances).T, self.task.y[rows].T, strict=True):
                if classes:
                    sums[each, y] += weights
                else:
                    sums[:, 0] += weights * y
                total += weights
                yield score(sums / total[:, None])

        if not self.k:
            return score(self.answers(samples.x))
        return dict(samples.remember((search, self.learner.weights), lambda: tuple(for_each_k()))[self.k - 1])

    def neighborhood(self, query: Matrix) -> Neighborhood:
        if not self.k:
            return Neighborhood(np.zeros(0, np.intp), np.zeros(0), np.zeros(0))
        distances, rows = self.learner.search(self.task).nearest(query, self.k)
        weights = self.weights(distances)[0]
        return Neighborhood(rows[0], distances[0], weights / weights.sum())

    def last_neighborhood(self, query: Matrix) -> Neighborhood:
        return replace(self, k=self.learner.last_k(self.task)).neighborhood(query)

    def overlays(self, query: Array | None) -> tuple[Overlay, ...]:
        if query is None:
            return ()
        task, near = self.task, self.neighborhood(query)
        rings = (Highlight(counted(self.k, "neighbor"), near.rows),) if self.k else ()
        if is_sparse(task.x) or task.width > _MOST_DRAWN_FEATURES:
            return *rings, self._vote(query)
        point, spoked = dense(query)[0], near.rows[:_MOST_SPOKES] if self.k else thinned(task.rows, _MOST_FIRST_SPOKES)
        ends = np.stack(np.broadcast_arrays(point, task.x[spoked]), axis=1)
        spokes = (Lines("", ends, task.y[spoked] if task.classes else None, "faint"),) if task.width > 1 else ()
        ball = (self._ball(point, float(near.distances[-1])),) if self.k else ()
        return *rings, *spokes, *ball, self._vote(query)

    def _ball(self, point: Array, radius: float) -> Overlay:
        """Everything as far from the query as its last neighbor is."""
        metric, label = given(self.learner.metric), f"distance {number(radius, 3)}"
        if self.task.width == 2 and metric != "cosine":
            angles = np.linspace(0, 2 * np.pi, 5 if metric == "l1" else 65)
            ball = point + radius * np.column_stack([np.cos(angles), np.sin(angles)])
            return Lines(label, ball[None], style="dashed")
        return Levels(label, lambda x: distances_from(point, x, metric), (radius,))

    def _vote(self, query: Array) -> Remark:
        answer, classes, who = self.answers(query)[0], self.task.classes, "" if self.k else "all rows: "
        if not classes:
            return Remark(f"{who}mean {number(answer[0])}")
        leaders = [c for c in np.argsort(-answer, kind="stable")[:3] if answer[c]]
        if self.k and self.learner.weights == "distance":
            return Remark(", ".join(f"{classes[c]} {percent(answer[c])}" for c in leaders))
        return Remark(
            who + ", ".join(f"{round(answer[c] * (self.k or self.task.rows)):,} × {classes[c]}" for c in leaders)
        )

    def _formulas(self, result: str = "") -> Worksheet:
        rule = Formula(_VOTE) if self.task.classes else Formula(_MEAN, result)
        return Formula(_DISTANCE[given(self.learner.metric)]), Formula(_WEIGHT[self.learner.weights]), rule

    def _who_is_asked(self) -> str:
        if not self.k:
            return f"No neighbor is asked yet, so all {self.task.rows:,} training rows have the same say."
        scaled = ", by distance between the scaled features" if self.task.space.is_scaled else ""
        return f"k = {self.k:,}: the query q asks the nearest {self.k:,} of {self.task.rows:,} training rows{scaled}."

    def this_step(self) -> Worksheet:
        sheet = *self._formulas(), self._who_is_asked()
        if not self.k:
            return *sheet, "Each step asks one more neighbor."
        example = self.why(self.task.x[:1], float(self.task.y[0]))[len(sheet) :]
        return *sheet, "A training row counts as its own neighbor, which flatters its score. The first one:", *example

    def why(self, query: Array, truth: float | None) -> Worksheet:
        task, near, answer = self.task, self.neighborhood(query), self.answers(query)[0]
        y = task.y[near.rows] if self.k else task.y
        weights = self.weights(near.distances[None])[0] if self.k else np.ones(task.rows)
        sheet = *self._formulas("" if task.classes else f"= {number(answer[0])}"), self._who_is_asked()
        rows: list[tuple[Cell, ...]] = [
            (i + 1, float(d), float(w), ClassName(task.classes[own], int(own)) if task.classes else float(own))
            for i, d, w, own in zip(range(_MOST_LISTED), near.distances, weights, y, strict=False)
        ]
        if len(rows) < self.k:
            rest, their_y = weights[len(rows) :], y[len(rows) :]
            mean = float(rest @ their_y / rest.sum()) if rest.any() and not task.classes else ""
            rows.append((f"{len(rest):,} more", "", float(rest.sum()), mean))
        if rows:
            sheet += (Table(("neighbor i", "distance d", "weight w", task.target), tuple(rows)),)
        if self.k and self.learner.weights == "distance" and not near.distances[0]:
            sheet += ("Rows at distance 0 take the whole vote.",)
        if not task.classes:
            return *sheet, number_answer(task, float(answer[0]), truth)
        votes = np.bincount(y, None if self.learner.weights == "equal" else weights, len(task.classes))
        return *sheet, *class_standings(task, {"votes": votes.tolist()}, "p(c)", answer, truth)


class NeighborVote(NeighborModel, Classifier):
    def probabilities(self, x: Matrix) -> Array:
        return self.answers(x)


class NeighborMean(NeighborModel, Regressor):
    def predict(self, x: Matrix) -> Array:
        return self.answers(x)[:, 0]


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

    def settled(self, task: Samples) -> Self:
        """k is about √n, odd so that two classes cannot tie, and small enough for a class of average size to win."""
        usual = min(int(task.rows**0.5), task.rows // max(1, len(task.classes)), _LARGEST_AUTOMATIC_K)
        odd = usual if usual % 2 else usual - 1
        return self.edit(k=self.k or max(1, odd), metric=self.metric or ("cosine" if is_sparse(task.x) else "l2"))

    def check(self, task: Samples) -> None:
        settled = self.settled(task)
        k = settled.last_k(task)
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
