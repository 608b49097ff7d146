"""A decision tree after some of its splits: its answers, its scores and its worksheets."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix, dense
from mlexplorer.core.capabilities.trees import CutTrials, Tree, TriesCuts
from mlexplorer.core.exhibits import Overlay
from mlexplorer.core.model import Classifier, Explains, Regressor, ShowsStep
from mlexplorer.core.scores import ACCURACY, MSE, R2, Scores, share_explained
from mlexplorer.core.task import Samples
from mlexplorer.core.verdicts import class_standings, number_answer
from mlexplorer.core.wording import counted, number, short
from mlexplorer.core.worksheet import Answer, Cell, ClassName, Formula, Table, Worksheet
from mlexplorer.learners.supervised.tree.algorithm import DecisionTree
from mlexplorer.learners.supervised.tree.overlays import tree_overlays
from mlexplorer.numerics.fast.tree_growth import gains

_IMPURITY = {
    "gini": r"I = 1 - \sum_k p_k^2",
    "entropy": r"I = -\sum_k p_k \log_2 p_k",
    "variance": r"I = \frac{1}{n} \sum (y - \bar{y})^2",
}
_GAIN = r"\text{gain} = (n I - n_{\text{yes}} I_{\text{yes}} - n_{\text{no}} I_{\text{no}}) / N"
_MOST_LISTED = 12


@dataclass(frozen=True, eq=False)
class TreeModel(TriesCuts, ShowsStep, Explains):
    criterion: str
    full: Tree
    """Grown to the end. The model is its first `splits` splits."""
    splits: int
    task: Samples

    @cached_property
    def tree(self) -> Tree:
        return self.full.after(self.splits)

    @property
    def impurity_name(self) -> str:
        return "Gini" if self.criterion == "gini" else self.criterion

    @property
    def coming_node(self) -> int:
        return int(self.full.split_order[self.splits]) if self.splits < self.full.splits else 0

    def cuts(self, node: int, feature: int) -> CutTrials:
        task, rows = self.task, np.flatnonzero(self.full.reaches(node, self.task.x))
        rows = rows[np.argsort(task.x[rows, feature], kind="stable")]
        values, firsts = np.unique(task.x[rows, feature], return_index=True)
        y, n_yes = task.y[rows], firsts[1:]
        sums = (np.eye(len(task.classes))[y] if task.classes else (y - y[0])[:, None] ** [1, 2]).cumsum(axis=0)
        impurity = DecisionTree(criterion=self.criterion, classes=len(task.classes)).impurity
        yes = impurity(sums[n_yes - 1] / n_yes[:, None])
        no = impurity((sums[-1] - sums[n_yes - 1]) / (len(y) - n_yes)[:, None])
        gain = len(y) * self.full.impurity[node] - n_yes * yes - (len(y) - n_yes) * no
        return CutTrials(rows, values, n_yes, yes, no, gain.clip(0) / task.rows)

    def answers(self, nodes: Indices) -> Array:
        values = self.full.values[nodes]
        return np.asarray(values.argmax(axis=1) if self.task.classes else values[:, 0])

    def error(self, samples: Samples) -> float:
        """Mistakes or squared error, summed. One walk down the full tree serves every step."""

        def by_node() -> Array:
            errors, answers = np.zeros(self.full.size), self.answers(np.arange(self.full.size))
            nodes, y = self.full.leaves_of(samples.x), samples.y
            while len(nodes):
                np.add.at(errors, nodes, 1.0 * (y != answers[nodes]) if samples.classes else (y - answers[nodes]) ** 2)
                nodes, y = self.full.parent[nodes[nodes > 0]], y[nodes > 0]
            return errors

        return float(samples.remember(("tree errors", self.full), by_node)[: self.tree.size] @ self.tree.is_leaf)

    def overlays(self, query: Array | None) -> tuple[Overlay, ...]:
        coming = self.full.after(self.splits + 1) if self.splits < self.full.splits else None
        return tree_overlays(self.tree, self.task, query, coming)

    def _cells(self, node: int) -> tuple[Cell, ...]:
        answer = self.answers(np.array([node]))[0]
        said = ClassName(self.task.classes[int(answer)], int(answer)) if self.task.classes else float(answer)
        return int(self.full.rows[node]), float(self.full.impurity[node]), said

    def this_step(self) -> Worksheet:
        full, impurity, headers = self.full, Formula(_IMPURITY[self.criterion]), ("rows n", "impurity I", "predicts")
        if not full.splits:
            return impurity, Table(("", *headers), (("root", *self._cells(0)),)), "There is no split to make."
        node = int(full.split_order[min(self.splits, full.splits - 1)])
        gain = self.task.remember(("gains", full), lambda: gains(full)) / self.task.rows
        question, (yes, no) = full.question(node, self.task.space), full.sides(node, self.task.space)
        rows = ("leaf", *self._cells(node)), ("yes", *self._cells(yes)), ("no", *self._cells(no))
        no_gain = "" if gain[node] else " It gains nothing itself, but splits below it may."
        sheet: Worksheet = (
            impurity,
            Formula(_GAIN, f"= {number(gain[node])}", is_answer=True),
            Answer(
                f"{'The next split asks' if self.splits < full.splits else 'The last split asked'}: {question}? "
                f"N = {self.task.rows:,}.{no_gain}"
            ),
            Table(("", *headers), rows, bold=2, answers=(1, 2, 3)),
        )
        waiting = np.flatnonzero(self.tree.is_leaf & ~full.is_leaf[: self.tree.size])
        best = waiting[np.argsort(-gain[waiting], kind="stable")[:5]]
        rivals = tuple((full.question(n, self.task.space), int(full.rows[n]), float(gain[n])) for n in best)
        others = Table(("best question of each leaf", "rows n", "gain"), rivals, 2, answers=(0, 2))
        return (*sheet, others) if best[1:].size else sheet

    def why(self, query: Array, truth: float | None) -> Worksheet:
        tree, space, path = self.tree, self.task.space, self.tree.path_of(query)
        values, leaf, rows = self.task.space.as_typed(dense(query)[0]), path[-1], list[tuple[Cell, ...]]()
        for node, child in pairwise(path):
            value, answer = float(values[tree.feature[node]]), tree.answer(child, space)
            shown = "" if tree.asks_category(node, space) else short(value, 7 if abs(value) < 1e4 else 12)
            rows.append((tree.question(node, space, value), shown, answer, int(tree.rows[child])))
        if (hidden := len(rows) - _MOST_LISTED) > 1:
            rows[_MOST_LISTED // 2 : -_MOST_LISTED // 2] = [(f"{hidden:,} more questions", "", "", "")]
        asked: Worksheet = (Table(("question", "value", "answer", "rows left"), tuple(rows), bold=2),) if rows else ()
        asked += (f"It ends in a leaf with {counted(int(tree.rows[leaf]), 'training row')}.",)
        if not self.task.classes:
            mean = float(tree.values[leaf, 0])
            formula = Formula(r"\hat{y} = \frac{1}{n} \sum_{\text{leaf}} y", f"= {number(mean)}")
            return *asked, formula, number_answer(self.task, mean, truth)
        counts = {"rows": np.rint(tree.values[leaf] * tree.rows[leaf]).astype(int).tolist()}
        return *asked, Formula("p_k = n_k / n"), *class_standings(self.task, counts, "share", tree.values[leaf], truth)

    def _importances(self) -> dict[str, float]:
        """Each feature's share of all the gain so far, the largest first."""
        split = self.tree.split_order
        totals = np.bincount(self.tree.feature[split], gains(self.tree)[split])
        order = np.argsort(-totals, kind="stable")
        return {self.task.space.names[j]: float(totals[j] / totals.sum()) for j in order if totals[j] > 0}

    def report(self) -> dict[str, object]:
        return {"leaves": self.splits + 1, "depth": int(self.tree.depth.max()), "importances": self._importances()}

    def summary(self) -> tuple[Table, ...]:
        tree, gain = self.tree, gains(self.tree) / self.task.rows
        rows = tuple(
            (step, tree.question(node, self.task.space), int(tree.depth[node]), int(tree.rows[node]), float(gain[node]))
            for step, node in enumerate(tree.split_order[:_MOST_LISTED], start=1)
        )
        return (Table(("split", "question", "depth", "rows", "gain"), rows),) if rows else ()


class ClassTree(TreeModel, Classifier):
    def probabilities(self, x: Matrix) -> Array:
        return self.tree.values[self.tree.leaves_of(x)]

    def scores(self, samples: Samples) -> Scores:
        return {ACCURACY.key: (samples.rows - self.error(samples)) / samples.rows}


class NumberTree(TreeModel, Regressor):
    def predict(self, x: Matrix) -> Array:
        return self.answers(self.tree.leaves_of(x))

    def scores(self, samples: Samples) -> Scores:
        y, mse = samples.y, self.error(samples) / samples.rows
        variance = samples.remember("variance of y", lambda: float(y.var()) if y.min() < y.max() else 0.0)
        return {MSE.key: mse} | ({R2.key: share_explained(mse, variance)} if variance else {})
