"""Backpropagation one link at a time, each with the arithmetic that gives its number."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.backpropagation import Backpropagates, BatchPass
from mlexplorer.core.settings import given
from mlexplorer.core.wording import short
from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.descent.scalar_network import LOSS, Column, Parameter, Scalar, columns_of

_LONGEST_CHAIN, _EXAMPLES_LISTED = 5, 3
_FUNCTIONS = {
    "tanh": ("tanh({z})", "(1 − {h}²)"),
    "ReLU": ("max(0, {z})", "(1 if {z} > 0, else 0)"),
    "σ": ("1 / (1 + exp(−{z}))", "{h} (1 − {h})"),
}
_LOSSES = {
    "squared": ("({s} − {y})²", "2 ({s} − {y})"),
    "half-squared": ("½ ({s} − {y})²", "({s} − {y})"),
    "absolute": ("|{s} − {y}|", "sign({s} − {y})"),
    "huber": ("Huber({s} − {y}), δ = {delta}", "({s} − {y}, within ±{delta})"),
    "hinge": ("max(0, 1 − {y} × {s})", "(−{y} if L > 0, else 0)"),
    "many hinges": ("Σ max(0, 1 + s − s of the truth)", "(margins missed, − for the truth)"),
}
"""Each as its formula and its derivative."""


class Term(NamedTuple):
    symbol: str
    formula: str
    numbers: str


@dataclass(frozen=True)
class Link:
    subject: str
    """The scalar or parameter that it works out the value of, or going back, the gradient."""
    is_backward: bool
    terms: tuple[Term, ...]
    operator: str
    result: float
    path: frozenset[tuple[str, str]]
    """The edges that its terms lie on."""
    parameter: Parameter | None = None

    @property
    def symbol(self) -> str:
        return f"∂L/∂{self.subject}" if self.is_backward else self.subject


@dataclass(frozen=True, eq=False)
class Blackboard:
    columns: list[Column]
    links: list[Link]
    batch: BatchPass
    example: int
    row: int
    """Of the table."""

    def onward(self, parameter: Parameter) -> tuple[str, ...]:
        """From this example's gradient to the batch's, and on to the update."""
        batch, each, lines = self.batch, parameter.gradients, []
        g, after = batch.gradient[parameter.index], batch.after[parameter.index]
        from_data = each.sum() / (1 if batch.is_summed else len(each))
        has_penalty = not np.isclose(g, from_data, rtol=1e-7, atol=1e-12)
        if len(each) > 1 or has_penalty:
            terms = list(map(_bracketed, each if len(each) <= _EXAMPLES_LISTED + 1 else each[:_EXAMPLES_LISTED]))
            if rest := len(each) - len(terms):
                terms.append(f"{_bracketed(each[len(terms) :].sum())} from {rest:,} more")
            total = " + ".join(terms) if batch.is_summed else f"({' + '.join(terms)}) / {len(each):,}"
            penalty = f" + {_bracketed(g - from_data)} from the penalty" if has_penalty else ""
            lines.append(f"Batch {'sum' if batch.is_summed else 'mean'}: g = {total}{penalty} = {short(g)}")
        name, now = parameter.name, short(parameter.value)
        if batch.rate is None:
            return *lines, f"From g, the optimizer moves {name} from {now} to {short(after)}"
        return *lines, f"{name} ← {now} − {short(batch.rate)} × {_bracketed(g)} = {short(after)}"


def blackboard(snapshot: Snapshot, example: int) -> Blackboard:
    assert isinstance(snapshot.model, Backpropagates)
    batch = snapshot.model.batch_pass()
    example %= len(batch.rows)
    columns = columns_of(batch, example, snapshot.table.task)
    loss = _loss_in_words(batch, example, columns)
    links = [*_forward(columns, loss[0], batch.layers[-1].z[example]), *_backward(batch, example, columns, loss[1])]
    return Blackboard(columns, links, batch, example, int(snapshot.table.rows(Part.TRAIN)[batch.rows[example]]))


def _loss_in_words(batch: BatchPass, example: int, columns: list[Column]) -> tuple[Term, str]:
    """Its formula with the numbers put in, and its derivative. The loss's edge is labelled with the first."""
    loss, y = columns[-1].scalars[0], batch.targets[example]
    source = next(each for each in columns[-2].scalars if each.name == loss.sources[0])
    if batch.loss == "log":
        formula, slope = ("−ln(1 − {s})", "1 / (1 − {s})") if len(y) == 1 and not y[0] else ("−ln {s}", "−1 / {s}")
    else:
        formula, slope = _LOSSES["many hinges" if len(y) > 1 else batch.loss]
    truth = 2 * y[0] - 1 if batch.loss == "hinge" else y[0]
    symbols = {"s": source.name, "y": "y", "delta": short(batch.delta)}
    miss = abs(source.value - (1 if batch.loss == "log" else truth))
    lost_in_subtracting = np.log10(max(abs(source.value) / miss, 1)) if 0 < miss < np.inf else 0
    digits = 4 + min(round(lost_in_subtracting), 8)
    numbers = symbols | {"s": _bracketed(source.value, digits), "y": _bracketed(truth, digits)}
    loss.function = batch.loss.capitalize() if batch.loss in ("huber", "hinge") else formula.format(**symbols)
    return Term(formula.format(**symbols), "", formula.format(**numbers) * ("{s}" in formula)), slope.format(**symbols)


def _forward(columns: list[Column], loss: Term, scores: Array) -> Iterator[Link]:
    for before, column in pairwise(columns):
        values = {each.name: each.value for each in before.scalars}
        for scalar in column.scalars:
            path = frozenset((source, scalar.name) for source in (*scalar.weights, *scalar.sources))
            if scalar.bias:
                terms = _weighted_sum(scalar, scalar.bias, values, before.left_out)
            elif scalar.name == LOSS:
                terms = [loss]
            elif scalar.function == "softmax":
                terms = [_softmax(f"s{scalar.name[1:]}", values, scores)]
            else:
                formula, z = _FUNCTIONS[scalar.function][0], scalar.sources[0]
                number = _bracketed(values[z]) if scalar.function == "σ" else short(values[z])
                terms = [Term(formula.format(z=z), "", formula.format(z=number))]
            yield Link(scalar.name, False, tuple(terms), "+", scalar.value, path)


def _weighted_sum(z: Scalar, bias: Parameter, values: dict[str, float], left_out: int) -> list[Term]:
    terms = [
        Term(f"{w.name} {x}", "", f"{_bracketed(w.value)} × {_bracketed(values[x])}") for x, w in z.weights.items()
    ]
    if left_out:
        rest = z.value - bias.value - sum(w.value * values[x] for x, w in z.weights.items())
        terms.append(Term(f"{left_out:,} others", "", _bracketed(rest)))
    return [*terms, Term(bias.name, "", _bracketed(bias.value))]


def _softmax(own: str, values: dict[str, float], scores: Array) -> Term:
    with np.errstate(over="ignore"):
        raised = np.exp(scores)
    total = " + ".join(map(short, raised)) if len(raised) <= _EXAMPLES_LISTED + 1 else short(raised.sum())
    return Term(f"exp({own}) / Σ exp(s)", "", f"exp({short(values[own])}) / ({total})")


def _backward(batch: BatchPass, example: int, columns: list[Column], loss_slope: str) -> Iterator[Link]:
    """Where one path leads from the loss to a scalar, its link multiplies out the whole path."""
    found: dict[str, Link] = {}
    slopes = [layer.slope[example] for layer in batch.layers if layer.activation]

    def through(user: Scalar, subject: str, formula: str, local: float, result: float, edge: str) -> Link:
        before, gradient = found[user.name], given(user.gradient)
        is_chain = before.operator == "×" and len(before.terms) < _LONGEST_CHAIN
        chain = before.terms if is_chain else (Term(before.symbol, "", short(gradient)),)
        last = Term(f"∂{user.name}/∂{subject}", formula, short(local))
        path = (before.path if is_chain else frozenset()) | {(edge, user.name)}
        return Link(subject, True, (*chain, last), "×", result, path)

    for scalar in columns[-2].scalars:
        if scalar.gradient is not None:
            term = Term(f"∂L/∂{scalar.name}", loss_slope, short(scalar.gradient))
            found[scalar.name] = Link(
                scalar.name, True, (term,), "×", scalar.gradient, frozenset({(scalar.name, LOSS)})
            )
            yield found[scalar.name]
    for column, users in reversed(list(pairwise(columns[:-1]))):
        values = {each.name: each.value for each in column.scalars}
        for z in (each for each in users.scalars if each.bias):
            for x, w in [*z.weights.items(), ("", given(z.bias))]:
                link = through(z, w.name, x or "1", values.get(x, 1.0), w.gradient, x)
                yield replace(link, parameter=w)
        own_slopes = slopes.pop() if users.scalars[0].name.startswith("h") else None
        for scalar, place in zip(column.scalars, column.places, strict=True):
            if (gradient := scalar.gradient) is None:
                continue
            name = scalar.name
            used_by = [u for u in users.scalars if name in (*u.weights, *u.sources) and u.gradient is not None]
            if len(used_by) > 1:
                found[name] = _where_paths_meet(scalar, used_by, users.left_out)
            else:
                local = _local(used_by[0], scalar, users, None if own_slopes is None else own_slopes[place])
                found[name] = through(used_by[0], name, *local, gradient, name)
            yield found[name]


def _local(user: Scalar, source: Scalar, column: Column, slope: float | None) -> tuple[str, float]:
    """∂user/∂source, as a formula and as a number."""
    if weight := user.weights.get(source.name):
        return weight.name, weight.value
    if user.function == "softmax":
        p = next(each for each in column.scalars if each.name[1:] == source.name[1:])
        if p is not user:
            return f"−{user.name} {p.name}", -user.value * p.value
    formula = _FUNCTIONS.get(user.function, _FUNCTIONS["σ"])[1].format(z=source.name, h=user.name)
    return formula, user.value * (1 - user.value) if slope is None else slope


def _where_paths_meet(scalar: Scalar, users: list[Scalar], left_out: int) -> Link:
    pairs = [(user, given(user.gradient), user.weights[scalar.name]) for user in users]
    terms = [Term(f"∂L/∂{u.name} × {w.name}", "", f"{_bracketed(g)} × {_bracketed(w.value)}") for u, g, w in pairs]
    if left_out:
        rest = given(scalar.gradient) - sum(g * w.value for _, g, w in pairs)
        terms.append(Term(f"{left_out:,} other paths", "", _bracketed(rest)))
    path = frozenset((scalar.name, user.name) for user in users)
    return Link(scalar.name, True, tuple(terms), "+", given(scalar.gradient), path)


def _bracketed(value: float, digits: int = 4) -> str:
    return f"({short(value, digits)})" if value < 0 else short(value, digits)
