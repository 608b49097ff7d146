"""The pieces of "why this prediction" for a model that ends in a weighted sum."""

from collections.abc import Callable

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.wording import number, percent
from mlexplorer.core.worksheet import Bar, Cell, ClassName, Formula, Handle, Table, Worksheet
from mlexplorer.numerics.losses import Loss

MOST_CLASSES = 4
_MOST_TERMS = 8
_MOST_CLASS_ROWS = 10
_LARGEST_EXPONENT = 20


def contributions(
    names: tuple[str, ...], values: Array, weights: Array, bias: Array, outputs: tuple[str, ...], scaled: bool = False
) -> Table:
    """Each input's share of each score. Beyond a few, the small ones are summed so that the total still adds up."""
    shares = values[:, None] * weights
    shown = np.sort(np.argsort(-np.abs(shares).max(axis=1), kind="stable")[:_MOST_TERMS])
    single, largest = len(outputs) == 1, float(np.abs(shares).max()) or 1.0

    def row(name: str, value: Cell, weight: Cell, amounts: Array, bar: bool = False) -> tuple[Cell, ...]:
        if single:
            return name, value, weight, float(amounts[0]), Bar(float(amounts[0]) / largest) if bar else ""
        return name, value, *map(float, amounts)

    rows = [row(names[j], float(values[j]), float(weights[j, 0]), shares[j], bar=True) for j in shown]
    if len(shown) < len(names):
        rows.append(row(f"{len(names) - len(shown):,} others", "", "", shares.sum(axis=0) - shares[shown].sum(axis=0)))
    rows += [row("bias", "", "", bias), row("score s", "", "", shares.sum(axis=0) + bias)]
    headers = ("weight", "contribution", "") if single else tuple(f"adds to {output}" for output in outputs)
    return Table(("", "scaled value" if scaled else "value", *headers), tuple(rows), bold=3 if single else None)


def number_verdict(target: str, prediction: float, truth: float | None, loss: Loss, charge: float | None) -> Worksheet:
    predicted = f"The predicted {target} is {number(prediction)}."
    if truth is None or charge is None:
        return (predicted,)
    return f"{predicted} The truth is {number(truth)}.", Formula(loss.latex, f"= {number(charge)}")


def class_verdict(
    classes: tuple[str, ...],
    scores: Array,
    chances: Array | None,
    truth: int | None,
    loss: Loss,
    charge: float | None,
    handle_of: Callable[[int], Handle] | None = None,
) -> Worksheet:
    notes = []
    if len(classes) == 2:
        scores = np.array([0.0, scores[0]])
        notes.append(f"With two classes, {classes[0]} keeps a score of 0.")
    scores = np.where(np.abs(scores) < 1e-12 * np.abs(scores).max(), 0.0, scores)  # a 0 that was typed
    shift = float(scores.max()) if np.abs(scores.max()) > _LARGEST_EXPONENT else 0.0
    columns: dict[str, list[Cell]] = {"score s": scores.tolist()}
    if chances is not None:
        columns["exp(s − max)" if shift else "exp(s)"] = np.exp(scores - shift).tolist()
        columns["probability"] = chances.tolist()
        columns[" "] = [Bar(float(chance), k) for k, chance in enumerate(chances)]
    if truth is not None:
        columns["truth"] = [int(k == truth) for k in range(len(classes))]
    likeliest = np.argsort(-scores, kind="stable")
    shown = sorted({*likeliest[:_MOST_CLASS_ROWS].tolist(), *([] if truth is None else [truth])})
    rows = tuple((ClassName(classes[k], k), *(column[k] for column in columns.values())) for k in shown)
    first = int(len(classes) == 2)
    handles = {(row, 1): handle_of(k - first) for row, k in enumerate(shown) if handle_of and k >= first}
    table = Table(("", *columns), rows, bold=1 if chances is None else 3, handles=handles)
    sentence = " ".join([f"The prediction is {classes[likeliest[0]]}.", *notes])
    return (table, sentence) if charge is None else (table, Formula(loss.latex, f"= {number(charge)}"), sentence)


def number_pair(prediction: float, truth: float) -> tuple[str, str]:
    return number(prediction), number(truth)


def class_pair(classes: tuple[str, ...], scores: Array, chances: Array | None, truth: int) -> tuple[str, str]:
    winner = int(scores.argmax()) if len(scores) > 1 else int(scores[0] > 0)
    return classes[winner] + ("" if chances is None else f" ({percent(chances[winner])})"), classes[truth]
