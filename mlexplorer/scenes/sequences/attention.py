"""Where each position of a prompt looks, in every head; and one row of that, worked by hand."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.language import ANSWERS, ATTENTION, LOSS, VECTORS
from mlexplorer.core.wording import counted, subscript
from mlexplorer.core.worksheet import Cell, Formula, Table, Worksheet
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.numerics.autodiff.sequences import softmax
from mlexplorer.scenes.explanations.typeset import prepared
from mlexplorer.scenes.sequences.asking import Asking, held_out, model_of

_CHARACTERS_TRIED, _WIDEST, _MOST_ROWS = 2_000, 8, 8


@dataclass(frozen=True, eq=False)
class Row:
    """One position's look back, in one head."""

    query: Array
    keys: Array
    values: Array
    weights: Array

    @property
    def scores(self) -> Array:
        return np.asarray(self.keys @ self.query / np.sqrt(len(self.query)))

    @property
    def mix(self) -> Array:
        return self.weights @ self.values


@dataclass(frozen=True, eq=False)
class Attention:
    names: tuple[str, ...]
    weights: Array
    """(layers, heads, position that looks, position looked at)"""
    head: tuple[int, int]
    position: int
    row: Row | None
    """None where the weights are not the softmax of q·k / √d."""
    remark: str


def attention(snapshot: Snapshot, asking: Asking, head: tuple[int, int], position: int | None) -> Attention:
    """With no position, the last."""
    model, prompt = asking.of(snapshot)
    found = model.probed(prompt.tokens)
    weights = np.concatenate(found[ATTENTION], dtype=float)
    layer, own = np.minimum(head, np.subtract(weights.shape[:2], 1)).tolist()
    at = len(prompt.seen) - 1 if position is None else min(position, len(prompt.seen) - 1)
    row = None
    if model.probes.issuperset(VECTORS):
        q, k, v = (found[name][layer][0, own, : at + 1].astype(float) for name in VECTORS)
        row = Row(q[at], k, v, weights[layer, own, at, : at + 1])
        row = row if q.shape == k.shape and np.allclose(softmax(row.scores), row.weights, atol=1e-3) else None
    remark = _damage(snapshot, asking) if asking.ablation else asking.remark(prompt)
    return Attention(tuple(map(model.task.name, prompt.seen.tolist())), weights, (layer, own), at, row, remark)


def _damage(snapshot: Snapshot, asking: Asking) -> str:
    model, text = model_of(snapshot), held_out(snapshot).sample(_CHARACTERS_TRIED)
    whole, damaged = model.scores(text), model.without(asking.ablation).scores(text)
    changes = [f"loss {damaged[LOSS.key] - whole[LOSS.key]:+z.2f}"]
    if ANSWERS.key in whole:
        changes.append(f"{ANSWERS.label} {ANSWERS.show(whole[ANSWERS.key])} → {ANSWERS.show(damaged[ANSWERS.key])}")
    part = "validation" if held_out(snapshot) is not model.task else "training"
    return f"Without {asking.ablation}: {', '.join(changes)}, on a sample of the {part} text."


def row_by_hand(snapshot: Snapshot, asking: Asking, head: tuple[int, int], position: int | None) -> Worksheet:
    seen = attention(snapshot, asking, head, position)
    if (row := seen.row) is None:
        return ("In this model the weights are not the softmax of q·k / √d, so they cannot be worked here.",)
    shown = np.sort(np.argsort(-row.weights, kind="stable")[:_MOST_ROWS])
    others = np.setdiff1d(np.arange(len(row.weights)), shown)

    def parts(vector: Array) -> list[str]:
        return [f"{value:z.2f}" for value in vector[:_WIDEST]]

    def headers(vector: Array) -> list[str]:
        return [f"{place + 1}" for place in range(min(len(vector), _WIDEST))]

    def name(letter: str, place: int) -> str:
        return f"{letter}{subscript(place + 1)} of {seen.names[place]}"

    keys: list[tuple[Cell, ...]] = [(name("q", seen.position), *parts(row.query), "", "")]
    keys += [(name("k", j), *parts(row.keys[j]), f"{row.scores[j]:z.2f}", f"{row.weights[j]:.3f}") for j in shown]
    values: list[tuple[Cell, ...]] = [(name("v", j), *parts(row.values[j]), f"{row.weights[j]:.3f}") for j in shown]
    if len(others):
        rest, weight = counted(len(others), "other"), f"{row.weights[others].sum():.3f}"
        keys.append((rest, *[""] * (len(keys[0]) - 2), weight))
        values.append((rest, *[""] * (len(values[0]) - 2), weight))
    cut = f" Only the first {_WIDEST} of each vector's numbers are shown." * (len(row.query) > _WIDEST)
    off = " This head is switched off, so its z is not used." * (seen.head in asking.ablation.heads)
    return prepared(
        (
            f"Layer {seen.head[0] + 1}, head {seen.head[1] + 1}, position {seen.position + 1}.{cut}{off}",
            Formula(r"s_j = q \cdot k_j / \sqrt{d}"),
            Formula("d", f"= {len(row.query)}"),
            Formula(r"w_j = e^{s_j} / \sum_i e^{s_i}"),
            Formula(r"z = \sum_j w_j\, v_j"),
            Table(("", *headers(row.query), "s", "w"), tuple(keys), bold=len(keys[0]) - 1),
            Table(("", *headers(row.mix), "w"), (*values, ("z", *parts(row.mix), ""))),
        )
    )
