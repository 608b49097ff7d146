"""Epochs per second against scikit-learn's network: plain SGD, ReLU, float64, with our curves recorded."""

import warnings
from functools import partial
from itertools import pairwise

import numpy as np
from sklearn.datasets import load_digits
from sklearn.neural_network import MLPClassifier

from benchmarks.common import dataset_of, experiment_of, report, side_by_side
from mlexplorer.data.sources import Builtin
from mlexplorer.engine.run import Run

BLOCK = 500


def bare_products(rows: int, widths: tuple[int, ...], batch: int, epochs: int):
    """Only the matrix products of training, and of scoring every row once an epoch, on memory that stays in cache."""
    calls, scoring = [], []
    for layer, (inputs, units) in enumerate(pairwise(widths)):
        x, w, y = np.ones((batch, inputs)), np.ones((inputs, units)), np.ones((batch, units))
        calls += [partial(x.dot, w, y.copy()), partial(x.T.dot, y, w.copy())]
        calls += [partial(y.dot, w.T, x.copy())] if layer else []
        scoring.append(partial(np.ones((BLOCK, inputs)).dot, w, np.ones((BLOCK, units))))

    def run():
        for work, times in (calls, epochs * rows / batch), (scoring, epochs * rows / BLOCK):
            for _ in range(round(times)):
                for call in work:
                    call()

    return run


def compare(
    work: str, x: np.ndarray, y: np.ndarray, hidden: tuple[int, ...], batch: int, epochs: int, target: float
) -> None:
    settings = {"hidden": hidden, "activation": "relu", "optimizer": "sgd", "learning_rate": 0.01, "batch_size": batch}
    start = Run(experiment_of("mlp", epochs, **settings), dataset_of(x, y))
    task = start.stage.problem.task
    their_epochs = min(epochs, 400)  # its pace is steady; ours rises as the curves thin out
    peer = MLPClassifier(
        hidden,
        solver="sgd",
        alpha=0,
        momentum=0,
        batch_size=batch,
        learning_rate_init=0.01,
        max_iter=their_epochs,
        tol=0,
        n_iter_no_change=epochs,
    )
    widths = start.stage.learner.layout(task).widths
    ours, theirs, bare = side_by_side(
        lambda: start.branch().finish(),
        lambda: peer.fit(task.x, task.y),
        bare_products(task.rows, widths, batch, epochs),
        rounds=3,
    )
    theirs *= epochs / their_epochs
    measured = f"{theirs / ours:.1f} times ({epochs / ours:,.4g} against {epochs / theirs:,.4g} epochs a second)"
    if theirs / ours < target and theirs / bare < 2 * target:  # only where they are much of the cause
        measured += f"; its matrix products alone would reach {theirs / bare:.1f}"
    report(f"{work}; {epochs:,} epochs", measured, f"{target:g} times", theirs / ours >= target)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    x1, x2, labels = (column.values for column in Builtin(name="spirals", points=250).load().columns)
    for epochs in 4_000, 400:
        compare("Network 2-8-8-1, 250 points, batch 10", np.column_stack([x1, x2]), labels, (8, 8), 10, epochs, 10)
    compare("Digits, 64-128-10, batch 32", *load_digits(return_X_y=True), (128,), 32, 100, 4)
    rng = np.random.default_rng(0)
    pixels = rng.random((60_000, 784))
    labels = (pixels @ rng.normal(size=(784, 10))).argmax(axis=1)
    compare("Simulated 60,000 x 784-128-10, batch 128", pixels, labels, (128,), 128, 3, 1.5)
