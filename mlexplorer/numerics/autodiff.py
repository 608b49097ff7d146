"""Reverse-mode automatic differentiation over whole arrays.

An operation makes a Node, and says two things about it: how to compute its value from its inputs, and how a
gradient that arrives at it is passed back to each input. A Tape runs those rules: values forward, then the chain
rule backward. The graph is built once, and replayed for each batch by giving its leaves new values.

    x, w, b = Node("x", np.array([[3.0]])), Node("w", np.array([[2.0]])), Node("b", np.array([-5.0]))
    Tape(total(tanh(affine(x, w, b))), [w, b]).gradients()
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

from mlexplorer.core.arrays import Array

Rule: TypeAlias = Callable[[Array], Array]
"""From the gradient with respect to a node, to the gradient with respect to one of its inputs."""

# On small arrays NumPy spends longer converting a Python number than computing with it.
_ZERO, _ONE, _FLOOR = np.array(0.0), np.array(1.0), np.array(-700.0)
_ones = lru_cache(maxsize=8)(np.ones)


class Node:
    """A leaf holds data or a parameter. Any other node has `compute`, and `inputs` with their rules."""

    __slots__ = ("compute", "inputs", "name", "room", "value")

    def __init__(self, name: str, value: Any = None) -> None:
        self.name, self.value = name, value
        self.room: Array | None = None
        """Where a layer writes its parameter's gradient, to save copying it there."""
        self.compute: Callable[[], Any] | None = None
        self.inputs: tuple[tuple[Node, Rule | None], ...] = ()


def operation(name: str, compute: Callable[[], Any], *inputs: tuple[Node, Rule | None]) -> Node:
    node = Node(name)
    node.compute, node.inputs = compute, inputs
    return node


def affine(x: Node, w: Node, b: Node) -> Node:
    """x w + b, a whole layer at once."""

    def compute() -> Any:
        y = x.value.dot(w.value)
        y += b.value
        return y

    return operation(
        "x·w + b",
        compute,
        (x, lambda g: g.dot(w.value.T)),
        (w, lambda g: x.value.T.dot(g) if w.room is None else x.value.T.dot(g, w.room)),
        (b, lambda g: np.dot(_ones(len(g)), g, out=b.room)),  # the sum over rows, and faster than g.sum(0)
    )


def matmul(a: Node, b: Node) -> Node:
    return operation("·", lambda: a.value @ b.value, (a, lambda g: g @ b.value.T), (b, lambda g: a.value.T @ g))


def add(a: Node, b: Node) -> Node:
    """Of two arrays with the same shape."""
    return operation("+", lambda: a.value + b.value, (a, lambda g: g), (b, lambda g: g))


def multiply(a: Node, b: Node) -> Node:
    """Element by element, of two arrays with the same shape."""
    return operation("×", lambda: a.value * b.value, (a, lambda g: g * b.value), (b, lambda g: g * a.value))


def total(x: Node) -> Node:
    return operation("sum", lambda: x.value.sum(), (x, lambda g: np.full(x.value.shape, g)))


def activation(name: str, x: Node, function: Callable[[Array], Any], slope: Callable[[Array], Any]) -> Node:
    """Element by element. `slope` gives the derivative from the output y."""
    y = Node(name)  # a rule that read the new node itself would make a cycle, and every graph would become garbage

    def compute() -> Any:
        y.value = function(x.value)
        return y.value

    return operation(name, compute, (x, lambda g: g * slope(y.value)))


def tanh(x: Node) -> Node:
    return activation("tanh", x, np.tanh, lambda y: _ONE - y * y)


def relu(x: Node) -> Node:
    return activation("ReLU", x, lambda x: np.maximum(x, _ZERO), np.sign)


def sigmoid(x: Node) -> Node:
    return activation("sigmoid", x, logistic, lambda y: y * (_ONE - y))


def logistic(x: Array) -> Array:
    """1 / (1 + exp(-x)). Below -700 the exponential would overflow, and the answer is 0 to 300 places."""
    y: Array = np.reciprocal(_ONE + np.exp(-np.maximum(x, _FLOOR)))
    return y


ACTIVATIONS: dict[str, Callable[[Node], Node]] = {"tanh": tanh, "relu": relu, "sigmoid": sigmoid, "linear": lambda x: x}


class Tape:
    """The nodes that `result` depends on, in an order in which each comes after its inputs."""

    def __init__(self, result: Node, parameters: Sequence[Node] = ()) -> None:
        self.nodes: list[Node] = []
        self._place: dict[Node, int] = {}
        self._record(result)
        self._parameters = [self._place[node] for node in parameters]
        self._forward = [(node, node.compute) for node in self.nodes if node.compute]
        self._before_result = self._forward[:-1]

        # Gradients are only passed along the edges that lead to a parameter.
        needed = set(parameters)
        for node in self.nodes:
            if any(source in needed for source, _ in node.inputs):
                needed.add(node)
        self._backward = [
            (self._place[node], self._place[source], rule)
            for node in reversed(self.nodes)
            for source, rule in node.inputs
            if rule and source in needed
        ]

    def _record(self, node: Node) -> None:
        if node not in self._place:
            for source, _ in node.inputs:
                self._record(source)
            self._place[node] = len(self.nodes)
            self.nodes.append(node)

    def forward(self) -> Any:
        for node, compute in self._forward:
            node.value = compute()
        return self.nodes[-1].value

    def backward(self) -> list[Any]:
        """The gradient of the result with respect to each node; None where no parameter needs it."""
        gradients: list[Any] = [None] * len(self.nodes)
        gradients[-1] = 1.0
        for node, source, rule in self._backward:
            share = rule(gradients[node])
            # A value that is used twice collects a gradient from both uses.
            gradients[source] = share if gradients[source] is None else gradients[source] + share
        return gradients

    def gradients(self) -> list[Array]:
        """One for each parameter. The result, a loss, is not itself computed: its rules must not read it."""
        for node, compute in self._before_result:
            node.value = compute()
        gradients = self.backward()
        return [gradients[place] for place in self._parameters]
