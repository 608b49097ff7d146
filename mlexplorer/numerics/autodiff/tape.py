"""Nodes stand in for arrays and note what is done to them. A Tape runs that forward, and the chain rule backward.

A graph is usually traced once with no values, and replayed for each batch by giving its leaves new ones. A function
that looks at a shape or branches on a value cannot be traced so, and says so by raising. From eager leaves it can:
each node then gets its value as it is made, and the graph holds for those values alone.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from mlexplorer.core.arrays import Array

Rule: TypeAlias = Callable[[Array], Array]
"""From the gradient with respect to a node, to the gradient with respect to one of its inputs."""

WithRules: TypeAlias = tuple[Any, Sequence[Rule]]
"""A result, and a rule for each argument."""

TRACERS: dict[object, Callable[..., Any]] = {}
"""For each function of NumPy that is known, what to call in its place."""
_METHODS = "sum", "mean", "var", "std", "max", "min", "argmax", "argmin", "cumsum", "clip", "dot", "any", "all"
_METHODS_OF_SHAPE = "ravel", "squeeze", "swapaxes", "copy"


class UntraceableError(TypeError):
    """What was asked of a Node would lose its gradient."""


class Node(NDArrayOperatorsMixin):
    """A leaf holds data or a parameter. Any other node has `compute`, and `inputs` with their rules."""

    __slots__ = ("compute", "inputs", "is_eager", "is_overwritten", "is_view", "name", "room", "value", "window")
    __hash__ = object.__hash__

    def __init__(self, name: str, value: Any = None, is_eager: bool = False) -> None:
        self.name, self.value, self.is_eager = name, value, is_eager
        self.is_view = self.is_overwritten = False
        self.room: Array | None = None
        """Where a layer writes its parameter's gradient, to save copying it there."""
        self.window: tuple[int | None, int] | None = None
        """Of a layer that slides over a picture: its side, unless its filters say that, and its stride."""
        self.compute: Callable[[], Any] | None = None
        self.inputs: tuple[tuple[Node, Rule | None], ...] = ()

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        is_in_place = "out" in options and options["out"][0] is inputs[0] and options.pop("out")
        result = _traced(ufunc if method == "__call__" else getattr(ufunc, method), inputs, options)
        overwritten = inputs[0] if is_in_place else None
        while isinstance(overwritten, Node):  # h += b makes a new h, so no other name for the old one may be used
            overwritten.is_overwritten = True
            overwritten = overwritten.inputs[0][0] if overwritten.is_view else None
        return result

    def __array_function__(self, function: Any, types: Any, inputs: Any, options: dict[str, Any]) -> Any:
        return _traced(function, inputs, options)

    def __getattr__(self, name: str) -> Any:
        if name in ("shape", "ndim", "size", "dtype"):
            return getattr(self.value if self.compute is None and self.value is not None else self._read(), name)
        if name in _METHODS or name in _METHODS_OF_SHAPE:
            return lambda *inputs, **options: _traced(getattr(np, name), (self, *inputs), options)
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(f"an array has no attribute '{name}'")
        raise UntraceableError(f"the autodiff does not know .{name}")

    def __getitem__(self, where: Any) -> Any:
        return TRACERS[np.ndarray.__getitem__](self, where)

    @property
    def T(self) -> Any:
        return np.transpose(self)

    def transpose(self, *axes: Any) -> Any:
        return np.transpose(self, axes[0] if len(axes) == 1 else axes or None)

    def reshape(self, *shape: Any, **options: Any) -> Any:
        return _traced(np.reshape, (self, shape[0] if len(shape) == 1 else shape), options)

    def flatten(self) -> Any:
        return np.ravel(self)

    def astype(self, kind: Any) -> Any:
        return TRACERS[np.ndarray.astype](self, kind)

    def __len__(self) -> int:
        return int(self.shape[0])

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __bool__(self) -> bool:
        return bool(self._read())

    def __repr__(self) -> str:
        return str(self._read())

    def __format__(self, spec: str) -> str:
        return format(self._read(), spec)

    def _read(self) -> Any:
        if not self.is_eager:
            raise UntraceableError("it has no value yet")
        return self.value

    def __setitem__(self, where: Any, value: Any) -> NoReturn:
        raise UntraceableError("the autodiff cannot write into an array: use np.where, np.stack or np.concatenate")

    def __array__(self, *_: Any, **__: Any) -> NoReturn:
        raise UntraceableError("making a plain array of this would lose its gradient: use np.stack, or @ for .dot")

    def __float__(self) -> NoReturn:
        raise UntraceableError("making a plain number of this would lose its gradient: use NumPy, not float or math")


def _traced(function: Any, inputs: Sequence[Any], options: dict[str, Any]) -> Any:
    if not options and function in TRACERS:
        return TRACERS[function](*inputs)
    owner = getattr(function, "__self__", None)
    name = f"{owner.__name__}.{function.__name__}" if isinstance(owner, np.ufunc) else function.__name__
    if function not in TRACERS:
        raise UntraceableError(f"the autodiff does not know the operation '{name}'")
    if unknown := {"out", "where", "initial", "order", "dtype", "ddof"} & {
        k for k, v in options.items() if v is not None
    }:
        raise UntraceableError(f"the autodiff does not know '{name}' with {unknown.pop()}=")
    return TRACERS[function](*inputs, **options)


def operation(name: str, compute: Callable[[], Any], *inputs: tuple[Node, Rule | None]) -> Node:
    node = Node(name)
    for source, _ in inputs:
        if source.is_overwritten:
            raise UntraceableError("this array was changed in place under another name: write h = h + b for h += b")
        node.is_eager |= source.is_eager
    node.compute, node.inputs = compute, inputs
    if node.is_eager:
        node.value = compute()
    return node


def layer(name: str, function: Callable[..., WithRules], *arguments: Any) -> Any:
    """An operation whose rules reuse its forward work: `function` returns them with its result."""
    latest: list[Sequence[Rule]] = [()]

    def compute() -> Any:
        result, latest[0] = function(*(each.value if isinstance(each, Node) else each for each in arguments))
        return result

    def rule(index: int) -> Rule:
        return lambda g: latest[0][index](g)

    inputs = [(each, rule(index)) for index, each in enumerate(arguments) if isinstance(each, Node)]
    return operation(name, compute, *inputs) if inputs else compute()


class Tape:
    """The nodes that `result` depends on, in an order in which each comes after its inputs."""

    def __init__(self, result: Node, parameters: Sequence[Node] = ()) -> None:
        self.nodes: list[Node] = []
        self._place: dict[Node, int] = {}
        self._record(result)
        self._parameters = [(node, self.place(node)) for node in parameters]
        self._forward = [(node, node.compute) for node in self.nodes if node.compute]
        self._before_result = self._forward[:-1]

        # Gradients are only passed along the edges that lead to a parameter.
        needed = set(parameters)
        for node in self.nodes:
            if any(rule and source in needed for source, rule in node.inputs):
                needed.add(node)
        self._backward = [
            (self._place[node], self._place[source], rule)
            for node in reversed(self.nodes)
            for source, rule in node.inputs
            if rule and source in needed
        ]

    def _record(self, result: Node) -> None:
        waiting = [result]  # by recursion, a long chain would overflow the stack
        while waiting:
            for source, _ in waiting[-1].inputs:
                if source not in self._place:
                    waiting.append(source)
                    break
            else:
                self._place[waiting[-1]] = len(self.nodes)
                self.nodes.append(waiting.pop())

    def place(self, node: Node) -> int | None:
        return self._place.get(node)

    def forward(self) -> Any:
        for node, compute in self._forward:
            node.value = compute()
        return self.nodes[-1].value

    def backward(self, seed: Any = 1.0) -> list[Any]:
        """The gradient of the result with respect to each node; None where no parameter needs it."""
        gradients: list[Any] = [None] * len(self.nodes)
        gradients[-1] = seed
        for node, source, rule in self._backward:
            if gradients[node] is None:  # it leads to the result only through a comparison
                continue
            share = rule(gradients[node])
            # A value that is used twice collects a gradient from both uses.
            gradients[source] = share if gradients[source] is None else gradients[source] + share
        return gradients

    def gradients(self) -> list[Array]:
        """One for each parameter. The result, a loss, is not itself computed: its rules must not read it."""
        for node, compute in self._before_result:
            node.value = compute()
        return self.of_parameters(self.backward())

    def of_parameters(self, gradients: list[Any]) -> list[Array]:
        """One that the result does not depend on has a gradient of 0."""
        found = ((node, None if place is None else gradients[place]) for node, place in self._parameters)
        return [np.zeros_like(node.value) if gradient is None else gradient for node, gradient in found]
