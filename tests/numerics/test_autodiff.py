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


@pytest.mark.parametrize("activation", ad.ACTIVATIONS.values())
def test_a_layer_has_the_right_gradient_for_every_input(activation):
    inputs = leaves((5, 3), (3, 2), (2,))
    tape = Tape(ad.total(activation(ad.affine(*inputs))), inputs)
    for leaf, gradient in zip(inputs, tape.gradients(), strict=True):
        np.testing.assert_allclose(gradient, finite_differences(tape, leaf), atol=1e-7)


def test_a_value_used_twice_collects_both_gradients():
    (x,) = leaves((2, 2))
    tape = Tape(ad.total(ad.add(ad.multiply(x, x), ad.matmul(x, x))), [x])
    np.testing.assert_allclose(tape.gradients()[0], finite_differences(tape, x), atol=1e-7)


def test_the_tape_replays_with_new_values_of_another_size():
    x, w = Node("x", np.array([[3.0]])), Node("w", np.array([[2.0]]))
    tape = Tape(ad.total(ad.matmul(x, w)), [w])
    assert tape.gradients()[0] == 3
    x.value = np.array([[1.0], [10.0]])
    assert tape.gradients()[0] == 11


def test_a_graph_is_freed_without_the_garbage_collector():
    """The window collects on its own thread, so cycles made while training would pause it."""
    for activation in ad.ACTIVATIONS.values():
        tape = Tape(activation(ad.affine(*leaves((5, 3), (3, 2), (2,)))))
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
