"""First-order update rules, as published. Each is a pure function of the gradient g and a small memory.

A rule returns the change to the parameters, its new memory, and its gain: how far a steady gradient of 1 would
move each parameter. L1's shrinking step needs the gain to stop at the true optimum.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.numerics.parameters import ParameterLayout

Memory: TypeAlias = tuple[Array, ...]
Update: TypeAlias = tuple[Array, Memory, Array | float]

EPSILON = 1e-8
RMSPROP_DECAY = 0.9
ADAM_DECAY = 0.999
STEPS_TO_FADE, _TINY = 128, 1e-30


def sgd(g: Array, memory: Memory, rate: float, beta: float, t: int) -> Update:
    return -rate * g, memory, rate


def momentum(g: Array, memory: Memory, rate: float, beta: float, t: int) -> Update:
    v = beta * memory[0] + g
    return -rate * v, (v,), rate / (1 - beta)


def nesterov(g: Array, memory: Memory, rate: float, beta: float, t: int) -> Update:
    """The form that keeps the parameters at the look-ahead point, so that g is taken where they are."""
    v = beta * memory[0] + g
    return -rate * (g + beta * v), (v,), rate / (1 - beta)


def adagrad(g: Array, memory: Memory, rate: float, beta: float, t: int) -> Update:
    r = memory[0] + g * g
    gain = rate / (np.sqrt(r) + EPSILON)
    return -gain * g, (r,), gain


def rmsprop(g: Array, memory: Memory, rate: float, beta: float, t: int) -> Update:
    r = RMSPROP_DECAY * memory[0] + (1 - RMSPROP_DECAY) * g * g
    gain = rate / (np.sqrt(r) + EPSILON)
    return -gain * g, (r,), gain


def adam(g: Array, memory: Memory, rate: float, beta: float, t: int) -> Update:
    m = beta * memory[0] + (1 - beta) * g
    r = ADAM_DECAY * memory[1] + (1 - ADAM_DECAY) * g * g
    gain = rate / (np.sqrt(r / (1 - ADAM_DECAY**t)) + EPSILON)
    return gain * m / -(1 - beta**t), (m, r), gain


@dataclass(frozen=True)
class Optimizer:
    title: str
    update: Callable[[Array, Memory, float, float, int], Update]
    """(gradient, memory, learning rate, momentum β, step counted from 1)"""
    memory_names: tuple[str, ...]
    latex: tuple[str, ...]
    uses_beta: bool = False
    adaptive: bool = False
    """Its steps have about the size of the rate, whatever the size of the gradient."""

    def blank_memory(self, size: int, kind: Any = float) -> Memory:
        return tuple(np.zeros(size, kind) for _ in self.memory_names)


_VELOCITY = r"v \leftarrow \beta v + g"
_SCALED_STEP = r"\theta \leftarrow \theta - \alpha\, g / (\sqrt{r} + 10^{-8})"

OPTIMIZERS = {
    "sgd": Optimizer("Gradient descent", sgd, (), (r"\theta \leftarrow \theta - \alpha\, g",)),
    "momentum": Optimizer(
        "Momentum", momentum, ("v",), (_VELOCITY, r"\theta \leftarrow \theta - \alpha\, v"), uses_beta=True
    ),
    "nesterov": Optimizer(
        "Nesterov", nesterov, ("v",), (_VELOCITY, r"\theta \leftarrow \theta - \alpha\,(g + \beta v)"), uses_beta=True
    ),
    "adagrad": Optimizer("AdaGrad", adagrad, ("r",), (r"r \leftarrow r + g^2", _SCALED_STEP), adaptive=True),
    "rmsprop": Optimizer(
        "RMSProp", rmsprop, ("r",), (r"r \leftarrow 0.9\, r + 0.1\, g^2", _SCALED_STEP), adaptive=True
    ),
    "adam": Optimizer(
        "Adam",
        adam,
        ("m", "r"),
        (
            r"m \leftarrow \beta m + (1 - \beta)\, g",
            r"r \leftarrow 0.999\, r + 0.001\, g^2",
            r"\theta \leftarrow \theta - \alpha\, \frac{m / (1 - \beta^t)}{\sqrt{r / (1 - 0.999^t)} + 10^{-8}}",
        ),
        uses_beta=True,
        adaptive=True,
    ),
}


def without_traces(memory: Memory) -> Memory:
    """In float32 they would fade into subnormal numbers, which are slow."""
    return tuple(each * (np.abs(each) > _TINY) for each in memory)


def descend(state: dict[str, Any], gradient: dict[str, Any], name: str, rate: float, beta: float) -> dict[str, Any]:
    """One step of the optimizer on the arrays that the gradient names. The state keeps its "memory" and "step"."""
    g, step = np.concatenate(list(gradient.values()), axis=None), state.get("step", 0) + 1
    memory = tuple(state["memory"]) if "memory" in state else OPTIMIZERS[name].blank_memory(len(g), g.dtype)
    change, memory, _ = OPTIMIZERS[name].update(g, memory, rate, beta, step)
    if g.dtype == np.float32 and step % STEPS_TO_FADE == 0:
        memory = without_traces(memory)
    moved = {key: state[key] + part for key, part in ParameterLayout.of(gradient).named(change).items()}
    return state | moved | {"memory": np.reshape(memory, (-1, len(g))), "step": step}
