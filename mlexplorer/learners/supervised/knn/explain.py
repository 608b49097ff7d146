"""The nearest neighbors as a model: their answer, their scores for every k, and how they are shown."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, dense, is_sparse, thinned
from mlexplorer.core.capabilities.neighbors import AsksNeighbors, Neighborhood
from mlexplorer.core.exhibits import Highlight, Levels, Lines, Overlay, Remark
from mlexplorer.core.model import Classifier, Explains, Regressor, ShowsStep
from mlexplorer.core.scores import Scores, class_scores, number_scores
from mlexplorer.core.task import Samples
from mlexplorer.core.verdicts import class_standings, number_answer
from mlexplorer.core.wording import counted, number, percent
from mlexplorer.core.worksheet import Cell, ClassName, Formula, Table, Worksheet
from mlexplorer.learners.algorithms import Fit
from mlexplorer.learners.supervised.knn.algorithm import NearestNeighbors
from mlexplorer.numerics.fast.neighbor_sweeps import MOST_FOUND
from mlexplorer.numerics.fast.neighbors import distances_from

_DISTANCE = {
    "l2": r"d = \sqrt{\sum_j (x_j - q_j)^2}",
    "l1": r"d = \sum_j |x_j - q_j|",
    "cosine": r"d = 1 - \frac{x \cdot q}{\|x\| \, \|q\|}",
}
_WEIGHT = {"equal": "w_i = 1", "distance": "w_i = 1 / d_i"}
_VOTE = r"p(c) = \sum_i w_i [y_i = c] \, / \sum_i w_i"
_MEAN = r"\hat{y} = \sum_i w_i y_i \, / \sum_i w_i"
_MOST_LISTED, _MOST_SPOKES, _MOST_DRAWN_FEATURES = 10, 50, 50
_MOST_FIRST_SPOKES = 300


class NeighborModel(Fit, AsksNeighbors, ShowsStep, Explains):
    algorithm: NearestNeighbors

    @property
    def k(self) -> int:
        return int(self.state["k"])

    @property
    def at_last_k(self) -> "NeighborModel":
        return replace(self, state=self.state | {"k": min(self.algorithm.k, self.task.rows)})

    def answers(self, x: Matrix) -> Array:
        """Each query's class shares, or one column with its mean."""
        answer = self.algorithm.scores if self.task.classes else self.algorithm.predict
        size, width = max(1, MOST_FOUND // self.at_last_k.k), len(self.task.classes) or 1
        parts = [self.ask(answer, x[first : first + size]) for first in range(0, x.shape[0], size)]
        return np.concatenate(parts or [np.zeros(0)]).reshape(-1, width)

    def scores(self, samples: Samples) -> Scores:
        """One search scores every k: each next neighbor only adds its vote."""
        classes = len(self.task.classes)

        def score(answers: Array) -> Scores:
            return class_scores(answers.argmax(1), samples.y) if classes else number_scores(answers[:, 0], samples.y)

        def for_each_k() -> Iterator[Scores]:
            distances, rows = self.at_last_k.ask(self.algorithm.neighbors, samples.x)
            sums, total, each = np.zeros((samples.rows, classes or 1)), np.zeros(samples.rows), np.arange(samples.rows)
            for weights, y in zip(self.algorithm.weigh(distances).T, self.task.y[rows].T, strict=True):
                if classes:
                    sums[each, y] += weights
                else:
                    sums[:, 0] += weights * y
                total += weights
                yield score(sums / total[:, None])

        if not self.k:
            return score(self.answers(samples.x))
        key = self.task, self.algorithm.k, self.algorithm.metric, self.algorithm.weights
        return dict(samples.remember(key, lambda: tuple(for_each_k()))[self.k - 1])

    def neighborhood(self, query: Matrix) -> Neighborhood:
        if not self.k:
            return Neighborhood(np.zeros(0, np.intp), np.zeros(0), np.zeros(0))
        distances, rows = self.ask(self.algorithm.neighbors, query)
        weights = self.algorithm.weigh(distances)[0]
        return Neighborhood(rows[0], distances[0], weights / weights.sum())

    def last_neighborhood(self, query: Matrix) -> Neighborhood:
        return self.at_last_k.neighborhood(query)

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
        metric, label = self.algorithm.metric, f"distance {number(radius, 3)}"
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
        if self.k and self.algorithm.weights == "distance":
            return Remark(", ".join(f"{classes[c]} {percent(answer[c])}" for c in leaders))
        return Remark(
            who + ", ".join(f"{round(answer[c] * (self.k or self.task.rows)):,} × {classes[c]}" for c in leaders)
        )

    def _formulas(self, result: str = "") -> Worksheet:
        rule = Formula(_VOTE) if self.task.classes else Formula(_MEAN, result)
        return Formula(_DISTANCE[self.algorithm.metric]), Formula(_WEIGHT[self.algorithm.weights]), rule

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
        weights = self.algorithm.weigh(near.distances[None])[0] if self.k else np.ones(task.rows)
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
        if self.k and self.algorithm.weights == "distance" and not near.distances[0]:
            sheet += ("Rows at distance 0 take the whole vote.",)
        if not task.classes:
            return *sheet, number_answer(task, float(answer[0]), truth)
        votes = np.bincount(y, None if self.algorithm.weights == "equal" else weights, len(task.classes))
        return *sheet, *class_standings(task, {"votes": votes.tolist()}, "p(c)", answer, truth)


class NeighborVote(NeighborModel, Classifier):
    def probabilities(self, x: Matrix) -> Array:
        return self.answers(x)


class NeighborMean(NeighborModel, Regressor):
    def predict(self, x: Matrix) -> Array:
        return self.answers(x)[:, 0]
