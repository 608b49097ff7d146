"""One example's way through a network, as named scalars and the links between them."""

from dataclasses import dataclass, field

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.backpropagation import BatchPass
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import short, subscript
from mlexplorer.numerics.losses import chances_of

MOST_UNITS = 8
LOSS = "L"


@dataclass(frozen=True)
class Parameter:
    name: str
    index: int
    value: float
    gradient: float
    gradients: Array
    """One for each example of the batch."""


@dataclass
class Scalar:
    name: str
    value: float
    gradient: float | None = None
    caption: str = ""
    bias: Parameter | None = None
    weights: dict[str, Parameter] = field(default_factory=dict)
    """For a weighted sum, by the name of each input that is drawn."""
    sources: tuple[str, ...] = ()
    """For any other function."""
    function: str = ""


@dataclass
class Column:
    scalars: list[Scalar]
    places: list[int]
    """Which of its layer's units they are."""
    left_out: int = 0


def columns_of(batch: BatchPass, example: int, task: Samples) -> list[Column]:
    """Inputs x, sums z and their activations h, the output, any probabilities p, and the loss."""
    x, places = batch.layers[0].inputs[example], _drawn(task.width)
    inputs = [Scalar(_named("x", j, len(x)), x[j], caption=task.space.names[j]) for j in places]
    columns, numbered = [Column(inputs, places, len(x) - len(places))], 0
    numbers = places
    truth = int(batch.targets[example].argmax())
    for depth, layer in enumerate(batch.layers):
        is_last, before, units = layer is batch.layers[-1], columns[-1], len(layer.bias)
        places, sums = _drawn(units, truth if is_last else 0), []
        letter = "w" if depth == 0 else "v" if is_last else "u"
        for j in places:
            own = [] if is_last and units == 1 else [j if is_last else numbered + j]
            gradients = layer.z_gradient[:, j]
            name = _with("z" if not is_last else "s" if task.classes or batch.are_targets_scaled else "ŷ", own)
            bias_name, index = _with("c" if is_last and depth else "b", own), layer.first_parameter + j
            z = Scalar(name, layer.z[example, j], gradients[example])
            z.bias = Parameter(bias_name, index + layer.weights.size, layer.bias[j], gradients[example], gradients)
            for source, i, number in zip(before.scalars, before.places, numbers, strict=True):
                weight = _with(letter, [number, *own] if own or len(layer.weights) > 1 else [])
                each = layer.inputs[:, i] * gradients
                z.weights[source.name] = Parameter(weight, index + i * units, layer.weights[i, j], each[example], each)
            sums.append(z)
        columns.append(Column(sums, places, units - len(places)))
        numbers, numbered = [numbered + j for j in places], numbered + units
        if layer.activation:
            outputs = [
                Scalar(f"h{z.name[1:]}", layer.h[example, j], layer.h_gradient[example, j], sources=(z.name,))
                for z, j in zip(sums, places, strict=True)
            ]
            for h in outputs:
                h.function = {"relu": "ReLU", "sigmoid": "σ"}.get(layer.activation, layer.activation)
            columns.append(Column(outputs, places, units - len(places)))
    return columns + _head(batch, example, task, columns[-1])


def _head(batch: BatchPass, example: int, task: Samples, scores: Column) -> list[Column]:
    target, names = batch.targets[example], tuple(score.name for score in scores.scalars)
    truth = int(target.argmax() if len(target) > 1 else target[0])
    loss = Scalar(LOSS, batch.losses[example], 1.0, f"truth: {task.classes[truth]}" if task.classes else "")
    loss.caption, loss.sources = loss.caption or f"{'scaled ' * batch.are_targets_scaled}y = {short(target[0])}", names
    if batch.loss != "log":
        return [Column([loss], [0])]
    chances = chances_of(batch.layers[-1].z[example : example + 1])[0]
    with np.errstate(divide="ignore", over="ignore"):
        steepness = 1 / chances[truth]
    if len(target) == 1:
        p = [Scalar("p", chances[1], -steepness if truth else steepness, f"of {task.classes[1]}", function="σ")]
    else:
        p = [
            Scalar(_with("p", [k]), chances[k], -steepness if k == truth else None, task.classes[k], function="softmax")
            for k in scores.places
        ]
    for each in p:
        each.sources = names
    loss.sources = tuple(each.name for each in p if each.gradient is not None)
    return [Column(p, scores.places, scores.left_out), Column([loss], [0])]


def _drawn(count: int, needed: int = 0) -> list[int]:
    return list(range(count)) if count <= MOST_UNITS else sorted({*range(MOST_UNITS - 2), max(needed, MOST_UNITS - 2)})


def _named(letter: str, index: int, count: int) -> str:
    return _with(letter, [index] if count > 1 else [])


def _with(letter: str, indices: list[int]) -> str:
    return letter + ("," if max(indices, default=0) > 8 else "").join(subscript(index + 1) for index in indices)
