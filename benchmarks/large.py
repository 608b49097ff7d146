"""A CSV of a million rows and 20 columns: opened, trained live, and panned."""

import math
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtCore import QTimer

from benchmarks.common import megabytes, report, side_by_side
from benchmarks.stage import FOREVER, Stage
from mlexplorer.data.sources import DataFile


def write(path):
    rng = np.random.default_rng(0)
    with path.open("w") as file:
        print(*(f"x{j}" for j in range(19)), "y", sep=",", file=file)
        for _ in range(20):
            x = rng.normal(size=(50_000, 19))
            np.savetxt(file, np.column_stack([x, x @ np.arange(19) + rng.normal(size=len(x))]), "%.4f", ",")


def pan(stage):
    """A new range as often as the window can paint one."""
    plot, moves, timer = stage.board.panes[0].view.plot, [], QTimer(interval=0)

    def move():
        moves.append(time.perf_counter())
        plot.box.translateBy(x=0.02 * math.cos(len(moves) / 20))
        plot.viewport().repaint()

    timer.timeout.connect(move)
    timer.start()
    stage.watch(5)
    timer.stop()
    return (len(moves) - 1) / (moves[-1] - moves[0])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Stage() as stage:
        path = Path(folder, "million.csv")
        write(path)
        started = time.perf_counter()
        pause = stage.open_file(path).max()
        drawn = time.perf_counter() - started
        stage.session.apply(stage.session.experiment.edit(stop=FOREVER), "benchmark")
        stage.window.transport.set_speed(math.inf)
        stage.session.play()
        rate, steps, peak = pan(stage), stage.session.snapshot.step, megabytes("VmHWM")
        stage.session.pause()
        stage.settle()
        ours, theirs = side_by_side(DataFile(path=str(path)).load, lambda: pd.read_csv(path), rounds=3)
    work = "A simulated CSV of 1,000,000 x 20"
    report(
        f"{work}: read",
        f"{ours / theirs:.1f} times pandas ({ours:.1f} against {theirs:.1f} s)",
        "2 times",
        ours <= 2 * theirs,
    )
    report(
        f"{work}: from choosing the file to drawn, preview included",
        f"{drawn / theirs:.1f} times pandas ({drawn:.1f} s)",
        "2 times",
        drawn <= 2 * theirs,
    )
    report(f"{work}: longest pause while it opens", f"{pause:.0f} ms", "100 ms", pause <= 100)
    report(f"{work}: peak memory, training included", f"{peak:,.0f} MB", "1,500 MB", peak <= 1_500)
    report(
        f"{work}: panning while it trains",
        f"{rate:.0f} frames a second, {steps} steps in 5 s",
        "30",
        rate >= 30 and steps > 0,
    )
