"""Each rule against its published form, written out on plain numbers, for the loss θ⁴."""

from math import sqrt

import numpy as np
import pytest

from mlexplorer.numerics.optimizers import OPTIMIZERS

RATE, BETA, START, STEPS = 0.01, 0.9, 1.5, 12


def slope(theta):
    return 4 * theta**3


def ours(name):
    optimizer, theta = OPTIMIZERS[name], np.array([START])
    memory = optimizer.blank_memory(1)
    for t in range(1, STEPS + 1):
        change, memory, _ = optimizer.update(slope(theta), memory, RATE, BETA, t)
        theta = theta + change
    return theta[0]


def test_gradient_descent():
    theta = START
    for _ in range(STEPS):
        theta -= RATE * slope(theta)
    assert ours("sgd") == pytest.approx(theta, rel=1e-12)


def test_polyaks_heavy_ball():
    theta = before = START
    for _ in range(STEPS):
        theta, before = theta - RATE * slope(theta) + BETA * (theta - before), theta
    assert ours("momentum") == pytest.approx(theta, rel=1e-12)


def test_nesterov_keeps_the_look_ahead_point():
    theta, velocity = START, 0
    for _ in range(STEPS):
        velocity = BETA * velocity - RATE * slope(theta + BETA * velocity)
        theta += velocity
    assert ours("nesterov") == pytest.approx(theta + BETA * velocity, rel=1e-12)


def test_adagrad():
    theta, seen = START, []
    for _ in range(STEPS):
        seen.append(slope(theta))
        theta -= RATE * seen[-1] / sqrt(sum(g * g for g in seen))
    assert ours("adagrad") == pytest.approx(theta, rel=1e-9)


def test_rmsprop():
    theta, mean_square = START, 0
    for _ in range(STEPS):
        mean_square = 0.9 * mean_square + 0.1 * slope(theta) ** 2
        theta -= RATE * slope(theta) / sqrt(mean_square)
    assert ours("rmsprop") == pytest.approx(theta, rel=1e-9)


def test_adam():
    theta, m, v = START, 0, 0
    for t in range(1, STEPS + 1):
        m, v = 0.9 * m + 0.1 * slope(theta), 0.999 * v + 0.001 * slope(theta) ** 2
        theta -= RATE * (m / (1 - 0.9**t)) / (sqrt(v / (1 - 0.999**t)) + 1e-8)
    assert ours("adam") == pytest.approx(theta, rel=1e-12)
