"""Seeking in a run of a million steps."""

import numpy as np

from benchmarks.common import experiment_of, megabytes, report, seconds
from mlexplorer.data.sources import Builtin
from mlexplorer.engine.run import Run

if __name__ == "__main__":
    dataset = Builtin(name="spirals", points=250).load()
    run = Run(experiment_of("mlp", 40_000, batch_size=10, optimizer="adam", learning_rate=0.001), dataset)
    before = megabytes()
    run.finish()
    history = megabytes() - before
    steps = np.random.default_rng(0).integers(0, run.frontier, 300).tolist()
    slowest = 1000 * max(seconds(lambda step=step: (run.seek(step), run.snapshot())) for step in steps)
    measured = f"slowest of 300: {slowest:.0f} ms; history {history:.0f} MB"
    report(
        f"Seek in a {run.frontier:,}-step run of Adam", measured, "100 ms; 256 MB", slowest <= 100 and history <= 256
    )
