import math
import weakref

import numpy as np
import pytest

from mlexplorer.numerics import autodiff as ad
from mlexplorer.numerics import losses
from mlexplorer.numerics.autodiff import Node, Tape


def finite_differences(tape, leaf):
    slopes = np.zeros_like(leaf.value)
    for index in np.ndindex(leaf.value.shape):
        leaf.value[index] += 1e-6
        above = tape.forward()
        leaf.value[index] -= 2e-6
        slopes[index] = (above - tape.forward()) / 2e-6
        leaf.value[index] += 1e-6
    return slopes


def leaves(*shapes):
    rng = np.random.default_rng(0)
    return [Node("leaf", rng.normal(size=shape)) for shape in shapes]


PICKS = np.array([0, 2, 2])
OF_TWO = {
    "broadcast": lambda a, b: a[:, None, :] * b[0] + b[:1, :1] - a[:, :1, None] / (2 + b[1] ** 2),
    "powers": lambda a, b: np.abs(a) ** b + 2.0**a + a**0 + np.square(+b) + np.reciprocal(3 + np.cos(-a)),
    "curves": lambda a, b: np.sqrt(np.exp(a)) * np.log1p(b * b) + np.log(np.cosh(a)) + np.expm1(np.sin(b)),
    "more curves": lambda a, b: np.arctan(a) * np.sinh(b) + np.logaddexp(a, b) + np.tanh(a) * ad.sigmoid(b),
    "kinks": lambda a, b: np.maximum(a, b) * np.minimum(a, 0.1) + ad.relu(a) * b.clip(-0.5, 0.5),
    "choices": lambda a, b: np.where((a > 0) & (b <= a), a * b, 1.0) + a * np.sign(b) + b * (a != 0).astype(a.dtype),
    "matrices": lambda a, b: a @ b.T + a.dot(b.T).T,
    "vectors": lambda a, b: (a @ b[0]) * (a[:, 0] @ b[:, :3]) + a[0] @ b[1] + np.outer(a[:, 0], b[0, :3]),
    "stacked": lambda a, b: a.reshape(2, 2, 3) @ b.reshape(2, 3, 2) + a.reshape(2, 2, 3) @ b[:, :2],
    "stacked and vector": lambda a, b: a.reshape(2, 2, 3) @ b[:, 0] + a[:, 0] @ b.reshape(2, 3, 2),
    "einsum": lambda a, b: np.einsum("ij,kj->ik", a, b) + np.einsum("ij,ik->k", a, b)[:3],
    "sums": lambda a, b: a.sum(0) * b.mean(axis=1, keepdims=True) + np.sum(a) * np.mean(b, axis=(0, -1)),
    "spreads": lambda a, b: a.var(axis=0) * b.std() + np.linalg.norm(a, axis=1, keepdims=True),
    "extremes": lambda a, b: a.max(axis=1, keepdims=True) * b.min(0) + np.max(a) + a.cumsum(1) * b.cumsum()[:4],
    "shapes": lambda a, b: a.reshape(2, 3, 2).transpose(2, 0, 1).ravel() * np.squeeze(b[None]).flatten().copy(),
    "axes": lambda a, b: np.moveaxis(a[None], 0, 2).swapaxes(0, 1) * np.broadcast_to(b[0, :3, None], (4, 3, 1)),
    "shifts": lambda a, b: np.pad(np.flip(a, 0) * np.roll(b, 1, axis=1), ((1, 0), (0, 2))),
    "indexing": lambda a, b: a[PICKS] * b[PICKS, PICKS][:, None] + a[::-1, 1:2] + b[a > 0].sum(),
    "picked by value": lambda a, b: a[np.arange(3), b.argmax(axis=1)],
    "joins": lambda a, b: np.concatenate([a, np.ones((3, 1), a.dtype), b], axis=1) * np.hstack([a, b, a[:, :1]]),
    "stacks": lambda a, b: np.stack([a, b], axis=-1)[0] * np.column_stack([a[0], b[1]]) * np.vstack([a[0], b])[:, :2],
    "branches": lambda a, b: sum(row * b[len(a) - 1] if row.sum() > 0 else row for row in a),
    "unused": lambda a, b: a * 2,
}


def weighted(function):
    """Each number of the result counts for a different amount, so that a misplaced gradient shows."""

    def one_number(p):
        result = function(p["a"], p["b"])
        return np.sum(result * np.cos(np.arange(result.size, dtype=p["a"].dtype)).reshape(result.shape))

    return one_number


def two_arrays(kind=float):
    return dict(zip("ab", np.random.default_rng(1).normal(size=(2, 3, 4)).astype(kind), strict=True))


@pytest.mark.parametrize("name", OF_TWO)
def test_every_operation_matches_finite_differences(name):
    function, p = weighted(OF_TWO[name]), two_arrays()
    assert ad.worst_slope(function, ad.grad(function)(p), p).error < 1e-6


@pytest.mark.parametrize("name", OF_TWO)
def test_float32_stays_float32_all_the_way_back(name):
    leaves = [Node(key, value, is_eager=True) for key, value in two_arrays(np.float32).items()]
    tape = Tape(weighted(OF_TWO[name])(dict(zip("ab", leaves, strict=True))), leaves)
    gradients = tape.backward(np.float32(1))
    assert {each.dtype for each in (*gradients, *(node.value for node in tape.nodes)) if each is not None} == {
        np.dtype("f4")
    }


def test_the_check_finds_a_wrong_gradient():
    worst = ad.worst_slope(lambda p: (p["a"] ** 2).sum(), {"a": np.array([2.0, 2.0])}, {"a": np.array([1.0, 2.0])})
    assert (worst.place, worst.claimed, worst.measured) == ((1,), 2, pytest.approx(4))


def overwritten(a):
    other_name = h = a * 2
    h += 1
    return other_name * 3


@pytest.mark.parametrize(
    ("function", "named"),
    [
        (np.sort, "sort"),
        (np.tan, "tan"),
        (np.add.reduce, "add.reduce"),
        (lambda a: a.round(), "round"),
        (lambda a: np.sum(a, where=True), "where="),
        (lambda a: np.array([a[0], a[1]]), "plain array"),
        (lambda a: math.exp(a[0, 0]), "plain number"),
        (lambda a: np.pad(a, 1, "edge"), "edge"),
        (overwritten, "in place"),
    ],
)
def test_what_it_cannot_differentiate_is_an_error_that_names_it(function, named):
    with pytest.raises(ad.UntraceableError, match=named):
        ad.grad(lambda p: np.sum(function(p["a"])))(two_arrays())


def test_a_long_chain_and_a_running_total():
    def chain(p):
        total = np.zeros(1)
        for _ in range(3_000):
            total += p["a"]
        return total.sum()

    assert ad.grad(chain)({"a": 1})["a"] == 3_000


@pytest.mark.parametrize("rows", [(5, 3), (2, 5, 3), (3,)])
def test_a_layer_is_one_operation_with_the_right_gradient_for_every_input(rows):
    x, w, b = inputs = leaves(rows, (3, 2), (2,))
    tape = Tape(np.sum(np.tanh(x @ w + b)), inputs)
    assert [node.name for node in tape.nodes if node.compute] == [ad.AFFINE, "tanh", "sum"]
    for leaf, gradient in zip(inputs, tape.gradients(), strict=True):
        np.testing.assert_allclose(gradient, finite_differences(tape, leaf), atol=1e-7)


def test_the_tape_replays_with_new_values_of_another_size():
    x, w = Node("x", np.array([[3.0]])), Node("w", np.array([[2.0]]))
    tape = Tape(np.sum(x @ w), [w])
    assert tape.gradients()[0] == 3
    x.value = np.array([[1.0], [10.0]])
    assert tape.gradients()[0] == 11


@pytest.mark.parametrize("peek", [lambda h: bool(h.sum() > 0), len, str])
def test_a_trace_without_values_cannot_be_made_to_depend_on_them(peek):
    with pytest.raises(ad.UntraceableError):
        peek(leaves((2, 2))[0] * 2)


def test_a_graph_is_freed_without_the_garbage_collector():
    """The window collects on its own thread, so cycles made while training would pause it."""
    x, w, b = leaves((5, 3), (3, 2), (2,))
    tape = Tape(np.tanh(ad.relu(x @ w + b)))
    output = weakref.ref(tape.forward())
    del tape
    assert output() is None


NUMBERS, ZERO_ONE, ONE_HOT = np.arange(6.0)[:, None] / 3, np.arange(6.0)[:, None] % 2, np.eye(3)[np.arange(6) % 3]
LOSSES = [
    (losses.SQUARED, NUMBERS),
    (losses.ABSOLUTE, NUMBERS),
    (losses.huber(0.8), NUMBERS),
    (losses.LOGISTIC, ZERO_ONE),
    (losses.HINGE, ZERO_ONE),
    (losses.SOFTMAX, ONE_HOT),
    (losses.MULTICLASS_HINGE, ONE_HOT),
]


@pytest.mark.parametrize(("loss", "targets"), LOSSES)
def test_each_loss_has_the_right_slope_and_curvature(loss, targets):
    (scores,) = leaves(targets.shape)
    tape = Tape(loss.mean(scores, Node("y", targets)), [scores])
    np.testing.assert_allclose(tape.gradients()[0], finite_differences(tape, scores), atol=1e-7)
    if loss.curvature:
        nudge = 1e-6 * np.eye(targets.shape[1])[0]
        change = (loss.slope(scores.value + nudge, targets) - loss.slope(scores.value - nudge, targets)) / 2e-6
        np.testing.assert_allclose(loss.curvature(scores.value, targets)[:, 0], change, atol=1e-5)


def test_extreme_scores_do_not_overflow():
    scores, ones = np.array([[-1e4], [1e4]]), np.ones((2, 1))
    assert losses.LOGISTIC.value(scores, ones) == pytest.approx([1e4, 0])
    assert losses.LOGISTIC.slope(scores, ones).ravel() == pytest.approx([-1, 0])
    assert losses.SOFTMAX.value(np.array([[1e4, 0, -1e4]]), np.eye(3)[[1]]) == pytest.approx([1e4])
