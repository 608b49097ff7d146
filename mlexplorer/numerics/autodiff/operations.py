"""Each operation of NumPy that can be traced, with its rules beside it.

A rule is given the gradient g that arrives at the result y, then y, then the operation's own arguments. It returns the
gradient with respect to one input.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from mlexplorer.numerics.autodiff.tape import TRACERS, Node, UntraceableError, WithRules, layer, operation

AFFINE, PRODUCT = "x·w + b", "·"
_SYMBOLS = {"add": "+", "subtract": "−", "multiply": "×", "divide": "÷", "matmul": PRODUCT, "_relu": "ReLU"}
_FEW_EMBEDDINGS = 256
_ones = lru_cache(maxsize=8)(np.ones)


def define(function: Any, *rules: Callable[..., Any] | None, is_view: bool = False) -> None:
    TRACERS[function] = tracer(function, *rules, is_view=is_view)


def tracer(function: Any, *rules: Callable[..., Any] | None, is_view: bool = False) -> Callable[..., Any]:
    """One rule for each leading argument that may be traced; None for one that passes no gradient."""
    name = _SYMBOLS.get(function.__name__, function.__name__.strip("_"))

    def trace(*arguments: Any, **options: Any) -> Any:
        if any(isinstance(each, Node) for each in (*arguments[len(rules) :], *options.values())):
            raise UntraceableError(f"the autodiff needs the arrays of '{name}' first, and without names")
        result = [None]  # a rule that read the new node itself would make a cycle, and every graph garbage

        def values() -> list[Any]:
            return [each.value if isinstance(each, Node) else each for each in arguments]

        def compute() -> Any:
            result[0] = function(*values(), **options)
            return result[0]

        def back(rule: Callable[..., Any], source: Node, g: Any) -> Any:
            return _summed_to(rule(g, result[0], *values(), **options), source.value.shape)

        pairs = zip(arguments, rules, strict=False)
        inputs = [(each, rule and partial(back, rule, each)) for each, rule in pairs if isinstance(each, Node)]
        if not inputs:
            return compute()
        node = operation(name, compute, *inputs)
        node.is_view = is_view
        return node.value if node.is_eager and not any(rule for _, rule in inputs) else node

    return trace


def _summed_to(g: Any, shape: tuple[int, ...]) -> Any:
    """Undoes broadcasting: a value that was used in many places collects the gradient of them all."""
    if getattr(g, "shape", ()) == shape:
        return g
    extra = np.ndim(g) - len(shape)
    stretched = (extra + axis for axis, length in enumerate(shape) if length == 1)
    return np.sum(g, axis=(*range(extra), *stretched)).reshape(shape)


# Element by element

_add = tracer(np.add, lambda g, y, a, b: g, lambda g, y, a, b: g)
define(np.subtract, lambda g, y, a, b: g, lambda g, y, a, b: -g)
define(np.multiply, lambda g, y, a, b: g * b, lambda g, y, a, b: g * a)
define(np.divide, lambda g, y, a, b: g / b, lambda g, y, a, b: -g * y / b)
define(
    np.power,
    lambda g, y, a, b: g * b * a ** (b - (b != 0)),
    lambda g, y, a, b: g * y * np.log(a + (a == 0), dtype=y.dtype),
)
define(np.negative, lambda g, y, x: -g)
define(np.positive, lambda g, y, x: g)
define(np.square, lambda g, y, x: 2 * g * x)
define(np.sqrt, lambda g, y, x: g / (2 * y))
define(np.reciprocal, lambda g, y, x: -g * y * y)
define(np.absolute, lambda g, y, x: g * np.sign(x))
define(np.exp, lambda g, y, x: g * y)
define(np.expm1, lambda g, y, x: g * (y + 1))
define(np.log, lambda g, y, x: g / x)
define(np.log1p, lambda g, y, x: g / (1 + x))
define(np.logaddexp, lambda g, y, a, b: g * np.exp(a - y), lambda g, y, a, b: g * np.exp(b - y))
define(np.sin, lambda g, y, x: g * np.cos(x))
define(np.cos, lambda g, y, x: -g * np.sin(x))
define(np.arctan, lambda g, y, x: g / (1 + x * x))
define(np.sinh, lambda g, y, x: g * np.cosh(x))
define(np.cosh, lambda g, y, x: g * np.sinh(x))
define(np.tanh, lambda g, y, x: g * (1 - y * y))
define(np.where, None, lambda g, y, c, a, b: np.where(c, g, 0), lambda g, y, c, a, b: np.where(c, 0, g))


def _if_chosen(g: Any, y: Any, own: Any, other: Any) -> Any:
    """In a tie the two share it."""
    return np.where(own == other, g / 2, g * (own == y))


for _extreme in np.maximum, np.minimum:
    define(_extreme, _if_chosen, lambda g, y, a, b: _if_chosen(g, y, b, a))


def _clip(x: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    low, high = min if a_min is None else a_min, max if a_max is None else a_max
    x = x if low is None else np.maximum(x, low)
    return x if high is None else np.minimum(x, high)


TRACERS[np.clip] = _clip


def logistic(x: Any) -> Any:
    """1 / (1 + exp(-x)). Far below 0 the exponential would overflow, and the answer is as good as 0."""
    return np.reciprocal(1.0 + np.exp(-np.maximum(x, -80.0 if getattr(x, "dtype", None) == np.float32 else -700.0)))


def _relu(x: Any) -> Any:
    return np.maximum(x, 0.0)


def _sigmoid(x: Any) -> Any:
    return logistic(x)


relu = tracer(_relu, lambda g, y, x: g * np.sign(y))
sigmoid = tracer(_sigmoid, lambda g, y, x: g * (y * (1 - y)))

# These are flat wherever they have a slope at all.
for _flat in (
    *(np.less, np.less_equal, np.greater, np.greater_equal, np.equal, np.not_equal, np.sign, np.floor, np.ceil),
    *(np.bitwise_and, np.bitwise_or, np.invert, np.isfinite, np.isnan, np.any, np.all),
    *(np.argmax, np.argmin, np.argsort, np.zeros_like, np.ones_like),
):
    define(_flat, None, None)

# Products


def _as_matrices(g: Any, a: Any, b: Any) -> tuple[Any, Any, Any]:
    """A vector on the left is a row, and one on the right a column."""
    if np.ndim(b) == 1:
        g, b = np.expand_dims(g, -1), np.expand_dims(b, -1)
    if np.ndim(a) == 1:
        g, a = np.expand_dims(g, -2), np.expand_dims(a, 0)
    return g, a, b


def _to_the_left(g: Any, y: Any, a: Any, b: Any) -> Any:
    g, _, right = _as_matrices(g, a, b)
    return g @ np.swapaxes(right, -1, -2)


def _to_the_right(g: Any, y: Any, a: Any, b: Any) -> Any:
    g, left, _ = _as_matrices(g, a, b)
    share = np.swapaxes(left, -1, -2) @ g
    return share[..., 0] if np.ndim(b) == 1 else share


_product = tracer(np.matmul, _to_the_left, _to_the_right)


def _stack_times_matrix(stack: Any, w: Any) -> WithRules:
    """As one tall matrix: NumPy would multiply the stack's matrices one by one."""
    rows = stack.reshape(-1, len(w))
    return (rows @ w).reshape(*stack.shape[:-1], -1), (
        lambda g: (g.reshape(len(rows), -1) @ w.T).reshape(stack.shape),
        lambda g: rows.T @ g.reshape(len(rows), -1),
    )


def _matmul(a: Any, b: Any, **options: Any) -> Any:
    if isinstance(a, Node) and isinstance(b, Node) and a.is_eager and b.is_eager and not options:
        stack, w = a.value, b.value
        if stack.ndim > 2 and w.ndim == 2 and stack.shape[-1] == len(w) and stack.size:
            return layer(PRODUCT, _stack_times_matrix, a, b)
    return _product(a, b, **options)


def _dot(a: Any, b: Any) -> Any:
    if np.ndim(b) > 2:
        raise UntraceableError("the autodiff does not know 'dot' of stacked matrices: use @")
    return a @ b if np.ndim(a) and np.ndim(b) else a * b


def _layer_or_sum(a: Any, b: Any) -> Any:
    """x @ w + b is the commonest step of all, and as one operation it takes half the time."""
    if isinstance(a, Node) and a.name == PRODUCT and len(a.inputs) == 2 and not a.is_overwritten:
        (x, _), (w, _) = a.inputs
        if isinstance(b, Node) and not a.is_eager and _is_leaf(w, 2) and _is_leaf(b, 1) and w.shape[1:] == b.shape:
            return _affine(x, w, b)
    return _add(a, b)


def _is_leaf(node: Node, dimensions: int) -> bool:
    return node.compute is None and node.value is not None and len(node.value.shape) == dimensions


def _affine(x: Node, w: Node, b: Node) -> Node:
    def compute() -> Any:
        y = x.value.dot(w.value)
        y += b.value
        return y

    def rows(values: Any) -> Any:
        return values if len(values.shape) == 2 else values.reshape(-1, values.shape[-1])

    def room_of(leaf: Node, g: Any) -> Any:
        return leaf.room if leaf.room is not None and leaf.room.dtype == g.dtype == x.value.dtype else None

    def to_w(g: Any) -> Any:
        room = room_of(w, g)
        return rows(x.value).T.dot(rows(g)) if room is None else rows(x.value).T.dot(rows(g), room)

    def to_b(g: Any) -> Any:
        return np.dot(
            _ones(len(rows(g)), g.dtype), rows(g), out=room_of(b, g)
        )  # the sum over rows, and faster than g.sum(0)

    return operation(AFFINE, compute, (x, lambda g: g.dot(w.value.T)), (w, to_w), (b, to_b))


def _einsum(subscripts: str, *operands: Any) -> Any:
    given, arrow, wanted = subscripts.replace(" ", "").partition("->")
    terms = given.split(",")
    if not arrow or "." in given or any(len(set(term)) < len(term) for term in terms):
        raise UntraceableError("the autodiff knows 'einsum' only with -> and without ... or a letter twice in one term")

    def einsum(*values: Any) -> Any:
        return np.einsum(subscripts, *values)

    def rule(index: int, g: Any, y: Any, *values: Any) -> Any:
        sizes = {
            letter: n
            for t, v in zip(terms, values, strict=True)
            for letter, n in zip(t, np.shape(v), strict=True)
            if n != 1
        }
        ones = np.ones([sizes.get(letter, 1) for letter in terms[index]], values[index].dtype)
        return np.einsum(f"{given},{wanted}->{terms[index]}", *values[:index], ones, *values[index + 1 :], g)

    return tracer(einsum, *(partial(rule, index) for index in range(len(terms))))(*operands)


TRACERS[np.add] = _layer_or_sum
TRACERS[np.matmul] = _matmul
TRACERS |= {np.dot: _dot, np.einsum: _einsum}
TRACERS[np.outer] = lambda a, b: np.ravel(a)[:, None] * np.ravel(b)

# Reductions


def _spread(g: Any, x: Any, axis: Any, keepdims: bool) -> Any:
    """Over the axes that were reduced."""
    return np.broadcast_to(g if keepdims or axis is None else np.expand_dims(g, axis), x.shape)


def _of_a_sum(g: Any, y: Any, x: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return _spread(g, x, axis, keepdims)


def _of_a_mean(g: Any, y: Any, x: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return _spread(g, x, axis, keepdims) * (np.size(y) / x.size)


def _of_an_extreme(g: Any, y: Any, x: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    is_chosen = (x == _spread(y, x, axis, keepdims)).astype(x.dtype)
    return _spread(g, x, axis, keepdims) * is_chosen / is_chosen.sum(axis, keepdims=True)


def _of_running_sums(g: Any, y: Any, x: Any, axis: int | None = None) -> Any:
    return np.flip(np.cumsum(np.flip(g, axis), axis), axis).reshape(x.shape)


def _variance(x: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return np.mean(np.square(x - np.mean(x, axis, keepdims=True)), axis, keepdims=keepdims)


def _length(x: Any, ord: int | None = None, axis: Any = None, keepdims: bool = False) -> Any:
    if ord is not None:
        raise UntraceableError("the autodiff does not know 'norm' with ord=")
    return np.sqrt(np.sum(np.square(x), axis, keepdims=keepdims))


define(np.sum, _of_a_sum)
define(np.mean, _of_a_mean)
define(np.max, _of_an_extreme)
define(np.min, _of_an_extreme)
define(np.cumsum, _of_running_sums)


def _log_softmax(x: Any) -> Any:
    """ln(exp(x) / Σ exp(x)), along the last axis."""
    shifted = x - np.max(x, axis=-1, keepdims=True)
    return shifted - np.log(np.sum(np.exp(shifted), axis=-1, keepdims=True))


log_softmax = tracer(_log_softmax, lambda g, y, x: g - np.exp(y) * np.sum(g, axis=-1, keepdims=True))
TRACERS |= {np.var: _variance, np.linalg.norm: _length}
TRACERS[np.std] = lambda *arguments, **options: np.sqrt(_variance(*arguments, **options))

# Shapes, parts and joins

for _reshaping in np.reshape, np.ravel, np.squeeze, np.expand_dims:
    define(_reshaping, lambda g, y, x, *_, **__: np.reshape(g, x.shape), is_view=True)
define(np.broadcast_to, lambda g, y, x, shape: g, is_view=True)
define(np.copy, lambda g, y, x: g)
define(np.swapaxes, lambda g, y, x, axis1, axis2: np.swapaxes(g, axis1, axis2), is_view=True)
define(np.moveaxis, lambda g, y, x, source, destination: np.moveaxis(g, destination, source), is_view=True)
define(np.flip, lambda g, y, x, axis=None: np.flip(g, axis), is_view=True)
define(np.roll, lambda g, y, x, shift, axis=None: np.roll(g, np.negative(shift), axis))


def _turned_back(g: Any, y: Any, x: Any, axes: Any = None) -> Any:
    return np.transpose(g, None if axes is None else np.argsort(normalize_axis_tuple(axes, x.ndim)))


def _index(x: Any, where: Any) -> Any:
    return x[where]


def _scattered(g: Any, y: Any, x: Any, where: Any) -> Any:
    if isinstance(where, np.ndarray) and where.dtype.kind == "i" and x.ndim == 2 and len(x) <= _FEW_EMBEDDINGS:
        picked = np.arange(len(x))[:, None] == where.ravel() % len(x)
        return picked.astype(x.dtype) @ g.reshape(where.size, x.shape[1])  # the same sums as below, much sooner
    share = np.zeros_like(x)
    if isinstance(where, slice):
        share[where] = g
    else:
        np.add.at(share, where, g)  # a place that was picked twice collects both
    return share


def _unpadded(g: Any, y: Any, x: Any, pad_width: Any, mode: str = "constant") -> Any:
    if mode != "constant":
        raise UntraceableError(f"the autodiff does not know 'pad' with the mode '{mode}'")
    widths = np.broadcast_to(pad_width, (x.ndim, 2))
    return g[tuple(slice(before, before + length) for (before, _), length in zip(widths, x.shape, strict=True))]


def _concatenate(arrays: Sequence[Any], axis: int = 0) -> Any:
    def concatenate(*values: Any) -> Any:
        return np.concatenate(values, axis)

    def rule(index: int, g: Any, y: Any, *values: Any) -> Any:
        return np.split(g, list(accumulate(np.shape(value)[axis] for value in values)), axis)[index]

    return tracer(concatenate, *(partial(rule, index) for index in range(len(arrays))))(*arrays)


def _stack(arrays: Sequence[Any], axis: int = 0) -> Any:
    return _concatenate([np.expand_dims(each, axis) for each in arrays], axis)


def _astype(x: Any, kind: Any) -> Any:
    return x.astype(kind)


define(np.transpose, _turned_back, is_view=True)
define(np.pad, _unpadded)
TRACERS |= {
    np.ndarray.__getitem__: tracer(_index, _scattered, None, is_view=True),
    np.ndarray.astype: tracer(_astype, lambda g, y, x, kind: g * (y.dtype.kind == "f")),
    np.concatenate: _concatenate,
    np.stack: _stack,
    np.hstack: lambda arrays: _concatenate(arrays, min(1, np.ndim(arrays[0]) - 1)),
    np.vstack: lambda arrays: _concatenate([each if np.ndim(each) > 1 else each[None] for each in arrays]),
    np.column_stack: lambda arrays: _concatenate([each if np.ndim(each) > 1 else each[:, None] for each in arrays], 1),
    np.shape: lambda x: x.shape,
    np.ndim: lambda x: x.ndim,
    np.size: lambda x: x.size,
}
