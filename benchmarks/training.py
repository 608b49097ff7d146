"""Epochs per second against scikit-learn's network: plain SGD, ReLU, our automatic precision for both, with curves."""

import warnings

import numpy as np
from sklearn.datasets import load_digits
from sklearn.neural_network import MLPClassifier

from benchmarks.common import dataset_of, experiment_of, report, side_by_side
from mlexplorer.data.sources import Builtin
from mlexplorer.engine.run import Run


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
    x = task.x.astype(start.stage.learner.float_type)
    ours, theirs = side_by_side(
        lambda: start.branch().finish(),
        lambda: peer.fit(x, task.y),
        rounds=3,
    )
    theirs *= epochs / their_epochs
    measured = f"{theirs / ours:.1f} times ({epochs / ours:,.4g} against {epochs / theirs:,.4g} epochs a second)"
    report(f"{work}; {epochs:,} epochs in {x.dtype}", measured, f"{target:g} times", theirs / ours >= target)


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
