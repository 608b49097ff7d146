"""Memory over 20 minutes of play, and over some 200 changes of model and data."""

import gc
import math

from benchmarks.common import megabytes, report
from benchmarks.pauses import CASES
from benchmarks.stage import FOREVER, Stage

MINUTES, FLAT = 20, 25


def resident():
    gc.collect()
    return megabytes()


def flat(work, readings):
    """The first reading is taken once caches have filled."""
    measured = ", ".join(f"{reading:.0f}" for reading in readings) + " MB"
    report(work, measured, f"last at most {FLAT} MB above first", readings[-1] - readings[0] <= FLAT)


def while_playing(stage):
    stage.open("three-spirals", "mlp", FOREVER)
    stage.window.transport.set_speed(math.inf)
    stage.session.play()
    readings = [(stage.watch(MINUTES * 15), resident())[1] for _ in range(4)]
    flat(f"Memory at each quarter of {MINUTES} minutes flat out", readings)


def while_changing(stage):
    """Each reading follows whole rounds of the cases, so that the same run is open."""
    readings, quarter = [], CASES * 2
    for _ in range(4):
        for data, model in quarter:
            stage.open(data, model)
            stage.session.play()
            stage.watch(0.1)
        readings.append(resident())
    flat(f"Memory at each quarter of {4 * len(quarter)} changes of model and data", readings)


if __name__ == "__main__":
    with Stage() as stage:
        while_playing(stage)
        while_changing(stage)
