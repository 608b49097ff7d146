"""Bayes' rule, written out for a student."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix
from mlexplorer.core.capabilities.generative import ClassConditional
from mlexplorer.core.model import Weights
from mlexplorer.core.task import Samples
from mlexplorer.core.verdicts import class_standings
from mlexplorer.core.worksheet import Bar, Cell, Formula, Table, Worksheet

PRIOR = Formula(r"p(y) = n_y / N")
BAYES = Formula(r"p(y|x) = \frac{p(x|y) \, p(y)}{\sum_c p(x|c) \, p(c)}")
_LARGEST_EXPONENT = 50
_MOST_LISTED, _FEW_CLASSES = 8, 4


def class_sizes(task: Samples) -> Indices:
    return np.bincount(task.y, minlength=len(task.classes))


def contenders(model: ClassConditional, query: Matrix) -> tuple[int, int]:
    """The two likeliest classes, told apart even where their probabilities round to 0."""
    with np.errstate(divide="ignore"):
        first, second = np.argsort(-model.log_likelihoods(query)[0] - np.log(model.priors), kind="stable")[:2]
    return int(first), int(second)


def score_weights(matrix: Array, bias: Array, priors: Array, classes: tuple[str, ...]) -> Weights:
    """From a ln p(x|y) that is linear in x, to scores laid out as logistic regression's are."""
    bias = bias + np.log(np.maximum(priors, np.finfo(float).tiny))
    if len(classes) == 2:
        return Weights(np.diff(matrix, axis=1), np.diff(bias), classes[1:])
    seen = priors > 0
    return Weights(matrix - matrix[:, seen].mean(axis=1, keepdims=True), bias - bias[seen].mean(), classes)


def evidence_table(
    task: Samples,
    pair: tuple[int, int],
    names: Sequence[str],
    value: Callable[[int], str],
    factors: Array,
    logs: Array,
    symbol: str,
) -> Table:
    """The features that most separate two classes. `logs` are their terms of ln p(x|y), shaped (2, features)."""
    (first, second), lead = pair, logs[0] - logs[1]
    order = np.argsort(-np.abs(lead), kind="stable")[: np.count_nonzero(logs.any(axis=0))]
    shown, rest, largest = order[:_MOST_LISTED], order[_MOST_LISTED:], float(np.abs(lead).max()) or 1.0
    rows: list[tuple[Cell, ...]] = [
        (
            names[j],
            value(j),
            *factors[:, j].tolist(),
            float(lead[j]),
            Bar(abs(float(lead[j])) / largest, first if lead[j] >= 0 else second),
        )
        for j in shown
    ]
    if len(rest):
        rows.append((f"{len(rest):,} others", "", "", "", float(lead[rest].sum()), ""))
    rows.append(("all", "", "", "", float(lead.sum()), ""))
    headers = f"{symbol} {task.classes[first]}", f"{symbol} {task.classes[second]}", f"ln lead of {task.classes[first]}"
    return Table(("", "x", *headers, " "), tuple(rows), bold=4)


def bayes_sheet(model: ClassConditional, task: Samples, query: Matrix, truth: float | None) -> Worksheet:
    """In logarithms where the numbers themselves would be too small or too large to read."""
    logs, priors, seen = model.log_likelihoods(query)[0], model.priors, model.priors > 0

    def cells(values: Array) -> list[Cell]:
        return [float(value) if known else "" for value, known in zip(values, seen, strict=True)]

    logs = np.where(seen, logs, 0)
    if abs(logs[seen].max()) < _LARGEST_EXPONENT:
        working = {"p(y)": priors.tolist(), "p(x|y)": cells(np.exp(logs)), "product": cells(priors * np.exp(logs))}
    else:
        log_priors = np.log(np.where(seen, priors, 1))
        working = {"ln p(y)": cells(log_priors), "ln p(x|y)": cells(logs), "sum": cells(log_priors + logs)}
    table, verdict = class_standings(task, working, "p(y|x)", model.probabilities(query)[0], truth)
    if isinstance(table, Table) and len(table.rows) > _FEW_CLASSES:  # or the winner could be scrolled out of sight
        order = np.argsort(-np.array(table.column("p(y|x)"), dtype=float), kind="stable")
        table = replace(table, rows=tuple(table.rows[k] for k in order))
    return BAYES, table, verdict
