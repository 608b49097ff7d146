"""Memory over 20 minutes of play, and over 200 changes of model and data."""

import gc
import itertools
import math

from benchmarks.common import megabytes, report
from benchmarks.pauses import CASES
from benchmarks.stage import FOREVER, Stage

MINUTES, CHANGES, FLAT = 20, 200, 25


def resident():
    gc.collect()
    return megabytes()


def flat(work, readings):
    """The first reading is taken once caches have filled."""
    measured = ", ".join(f"{reading:.0f}" for reading in readings) + " MB"
    report(work, measured, f"last at most {FLAT} MB above first", readings[-1] - readings[0] <= FLAT)


if __name__ == "__main__":
    with Stage() as stage:
        stage.open("three-spirals", "mlp", FOREVER)
        stage.window.transport.set_speed(math.inf)
        stage.session.play()
        flat(
            f"Memory at each quarter of {MINUTES} minutes flat out",
            [(stage.watch(MINUTES * 15), resident())[1] for _ in range(4)],
        )
        readings = []
        for count, (data, model) in zip(range(1, CHANGES + 1), itertools.cycle(CASES)):
            stage.open(data, model)
            stage.session.play()
            stage.watch(0.1)
            if count % (CHANGES // 4) == 0:
                readings.append(resident())
        flat(f"Memory at each quarter of {CHANGES} changes of model and data", readings)
