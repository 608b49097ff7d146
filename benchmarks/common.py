"""Timing and reporting."""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.sources import Given
from mlexplorer.data.split import Split
from mlexplorer.engine.experiment import Experiment, StopRule
from mlexplorer.learners import learner_named

SEEDS = range(3)


def report(work: str, measured: str, target: str, met: bool) -> None:
    print(f"| {work} | {measured} | {target} | {'yes' if met else '**no**'} |", flush=True)


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def side_by_side(*contenders: Callable[[], object], rounds: int = 5) -> list[float]:
    """The best time of each. They take turns, so that a slow spell of the machine falls on all."""
    return np.min([[seconds(work) for work in contenders] for _ in range(rounds)], axis=0).tolist()


def megabytes(field: str = "VmRSS") -> float:
    """Resident memory, or its peak with "VmHWM". Linux only."""
    line = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith(field))
    return int(line.split()[1]) / 1024


def dataset_of(x: np.ndarray, y: np.ndarray) -> Dataset:
    is_class = y.dtype.kind == "i"
    target = Column.of_numbers("y", y).as_category() if is_class else Column.of_numbers("y", y)
    return Dataset("Simulated", (*(Column.of_numbers(f"x{j}", v) for j, v in enumerate(x.T)), target), target="y")


def experiment_of(model: str, epochs: int | None = None, split: str = "100/0/0", **settings: Any) -> Experiment:
    learner = learner_named(model).create(**settings)
    return Experiment(data=Given(), learner=learner, split=Split().with_shares(split), stop=StopRule(epochs=epochs))


def from_the_command_line(data: str, *options: str) -> tuple[list[dict], float]:
    """The report for each seed, and the longest time, with Python's start and the reading."""
    printed, times = [], []
    for seed in SEEDS:
        command = [sys.executable, "-m", "mlexplorer", "train", data, *options, "--seed", str(seed), "--json"]
        times.append(seconds(lambda command=command: printed.append(subprocess.check_output(command))))
    return [*map(json.loads, printed)], max(times)
