"""Time and memory at ten times the usual size. Linear growth is a factor of 10; a sort adds a little."""

import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
from sklearn.datasets import make_classification

from benchmarks.common import dataset_of, experiment_of, report, side_by_side
from mlexplorer.data.sources import DataFile
from mlexplorer.engine.run import Run

USUAL, MOST_GROWTH = 10_000, 15


def peak(work):
    tracemalloc.start()
    work()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most


def compare(name, make):
    small, large = make(USUAL), make(10 * USUAL)
    times = side_by_side(small, large, rounds=3)
    time, memory = times[1] / times[0], peak(large) / peak(small)
    measured = f"time {time:.1f} times, memory {memory:.1f} times"
    report(
        f"{name}: 100,000 rows against 10,000",
        measured,
        f"at most {MOST_GROWTH} times",
        max(time, memory) <= MOST_GROWTH,
    )


def training(model, steps, **settings):
    def make(rows):
        dataset = dataset_of(*make_classification(rows, random_state=0))
        return lambda: Run(experiment_of(model, split="60/20/20", **settings), dataset).advance(steps)

    return make


def reading(rows):
    path = Path(folder, f"{rows}.csv")
    header = ",".join(f"x{j}" for j in range(20))
    np.savetxt(path, np.random.default_rng(0).normal(size=(rows, 20)), "%.4f", ",", header=header, comments="")
    return DataFile(path=str(path)).load


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        compare("Reading a CSV", reading)
    compare("50 steps of logistic regression", training("logistic", 50, optimizer="sgd"))
    compare("20 full-batch steps of a network", training("mlp", 20, batch_size="all"))
    compare("10 rounds of k-means", training("kmeans", 20, k=8))
    compare("A tree of depth 8", training("tree", 1_000, max_depth=8))
