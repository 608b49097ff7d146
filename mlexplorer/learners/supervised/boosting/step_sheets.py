"""One step of boosting, worked on a few rows."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.core.capabilities.ensembles import Lack
from mlexplorer.core.capabilities.trees import Tree
from mlexplorer.core.settings import given
from mlexplorer.core.wording import counted, number, short
from mlexplorer.core.worksheet import Answer, Cell, Formula, Table, Worksheet
from mlexplorer.learners.ensembles.model import EnsembleModel
from mlexplorer.learners.supervised.boosting.algorithm import LONGEST_STEP
from mlexplorer.numerics.fast.weighted_trees import node_means

_ALL_ROWS, _SOME_ROWS, _MOST_LEAVES = 10, 4, 8


@dataclass(frozen=True, eq=False)
class Round:
    model: EnsembleModel
    tree: Tree
    before: Array
    """F on the training rows, without the tree."""
    lack: Lack

    @property
    def after(self) -> Array:
        return np.asarray(self.before + self.model.algorithm.learning_rate * self.tree.predict(self.model.task.x))

    @property
    def name(self) -> str:
        index = self.model.coming
        return f"Tree {index + 1:,} is" if index == self.model.state.count else f"Tree {index + 1:,}, the last, was"


def residual_sheet(step: Round) -> Worksheet:
    task, algorithm, r = step.model.task, step.model.algorithm, given(step.lack.residuals)
    classes, leaves = len(task.classes), step.tree.leaves_of(task.x)
    column = task.y if classes > 2 else np.zeros(task.rows, np.intp)  # of several, that of the row's own class
    p, after, every = algorithm.expected(step.before), step.after, np.arange(task.rows)
    shown, which = _telling_rows(np.abs(r[every, column]), "with the largest residuals")
    rows = tuple(
        (
            step.model.class_name(task.y[i]) if classes > 2 else int(task.y[i]) if classes else float(task.y[i]),
            *map(float, (step.before[i, k], *[p[i, k]] * bool(classes), r[i, k])),
            *map(float, (step.tree.values[leaves[i], k], after[i, k])),
        )
        for i, k in zip(shown, column[shown], strict=True)
    )
    headers = ("y", "F", *["p"] * bool(classes), "r", "h", "next F")
    meaning = ""
    if classes:
        meaning = (
            f" y is 1 for {task.classes[1]}." if classes == 2 else " Each is shown for its own class, where y = 1."
        )
    return (
        Formula("r = y - p" if classes else "r = y - F"),
        Formula(r"F \leftarrow F + \eta h", f"with η = {short(algorithm.learning_rate)}"),
        Table(headers, rows, bold=len(headers) - 1, answers=(len(headers) - 2,)),
        f"{step.name} fitted to r. These are {which}.{meaning}",
        *_leaf_sheet(step, leaves, p),
    )


def _leaf_sheet(step: Round, leaves: Indices, p: Array) -> Worksheet:
    """Of several classes, each leaf is worked for the one that it raises most."""
    task, tree, weights = step.model.task, step.tree, step.lack.weights
    classes, shown = len(task.classes), np.unique(leaves)[:_MOST_LEAVES]
    means = [
        node_means(tree, task.x, each, weights)
        for each in (given(step.lack.residuals), p * (1 - p))[: 1 + bool(classes)]
    ]
    rows: list[tuple[Cell, ...]] = []
    for leaf in shown:
        k = int(tree.values[leaf].argmax())
        numbers = [float(each[leaf, k]) for each in (*means, tree.values)]
        rows.append((int(tree.rows[leaf]), *[step.model.class_name(k) for _ in range(classes > 2)], *numbers))
    headers = ("rows in the leaf", *["class"] * (classes > 2), "mean r", *["mean p (1 − p)"] * bool(classes), "h")
    latex = r"\text{mean } r / \text{mean } p (1 - p)" if classes else r"\text{mean } r"
    remarks = [step.model.shape_of(tree)]
    remarks += [f"The first {len(shown)} are listed."] * (len(shown) <= tree.splits)
    remarks += ["The means are weighted by class."] * bool(np.ptp(weights))
    remarks += [f"h is kept within ±{LONGEST_STEP}."] * bool(classes and np.abs(tree.values).max() >= LONGEST_STEP)
    return (
        Formula(rf"h = (1 - 1/K) \cdot {latex}", f"with K = {classes}") if classes > 2 else Formula(f"h = {latex}"),
        Table(headers, tuple(rows), bold=len(headers) - 1, answers=tuple(range(len(headers)))),
        Answer(" ".join(remarks)),
    )


def weight_sheet(step: Round) -> Worksheet:
    task, algorithm, w = step.model.task, step.model.algorithm, step.lack.weights
    wrong, alpha = algorithm.wrong(step.tree, task.x, task.y), float(step.tree.values.max())
    epsilon, factor = float(w[wrong].sum()), float(np.exp(algorithm.learning_rate * alpha))
    after = algorithm.weights(step.after, task.y)
    shown, which = _telling_rows(w, "that weigh most, wrong and right", np.asarray(wrong))
    rows = tuple(
        (step.model.class_name(task.y[i]), float(w[i]), "wrong" if wrong[i] else "right", float(after[i]))
        for i in shown
    )
    say = r"\alpha = \ln \frac{1 - \epsilon}{\epsilon}" + r" + \ln (K - 1)" * (len(task.classes) > 2)
    return (
        Formula(r"\epsilon = \sum_{\text{wrong}} \, w", f"= {number(epsilon)}", is_answer=True),
        Formula(say, f"= {number(alpha)}", is_answer=True),
        Formula(r"e^{\eta \alpha}", f"= {number(factor)}, with η = {short(algorithm.learning_rate)}", is_answer=True),
        Table(("y", "weight w", "the tree is", "next w"), rows, bold=3, answers=(2,)),
        Answer(
            f"{step.name} wrong on {counted(int(wrong.sum()), 'row')}. Their weights are multiplied by "
            f"{number(factor)}, and then all are divided by their new sum, {number(1 - epsilon + epsilon * factor)}."
            + " An error of almost 0 counts as 10⁻¹⁰."
            * (epsilon < 1e-10)
        ),
        f"These are {which}.",
    )


def _telling_rows(sizes: Array, which: str, groups: Array | None = None) -> tuple[Indices, str]:
    """All of a few rows. Of more, the largest: as many from each of two groups, if there are groups."""
    if len(sizes) <= _ALL_ROWS:
        return np.arange(len(sizes)), "all the training rows"
    order = np.argsort(-sizes, kind="stable")
    if groups is None:
        return order[:_SOME_ROWS], f"the rows {which}"
    return np.concatenate([order[groups[order] == each][: _SOME_ROWS // 2] for each in (1, 0)]), f"the rows {which}"
