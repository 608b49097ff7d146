"""Four views live, with training flat out."""

import math
import time

import numpy as np

from benchmarks.common import report, seconds
from benchmarks.stage import FOREVER, Stage
from mlexplorer.engine.run import Run

SECONDS = 10


def measure(stage, work, data, model):
    stage.open(data, model, FOREVER)
    assert None not in stage.board.names
    stage.window.transport.set_speed(math.inf)
    stage.session.play()
    stage.watch(1)
    first, started = stage.session.snapshot.step, time.perf_counter()
    rate, lags = stage.frames_while(lambda: stage.watch(SECONDS))
    steps, elapsed = stage.session.snapshot.step - first, time.perf_counter() - started
    stage.session.pause()
    stage.settle()
    headless = Run(stage.session.experiment, stage.session.dataset)
    headless.advance(first)
    kept, lag = seconds(lambda: headless.advance(steps)) / elapsed, np.percentile(lags, 99)
    measured = f"{rate:.0f} frames a second, p99 lag {lag:.0f} ms, {kept:.0%} of the speed kept"
    report(work, measured, "55, 30 ms, 50%", rate >= 55 and lag <= 30 and kept >= 0.5)


def deep(stage, work, data, model):
    """At its own pace, as Play runs it."""
    stage.open(data, model, FOREVER)
    stage.session.play()
    stage.watch(1)
    first = stage.session.snapshot.step
    rate, lags = stage.frames_while(lambda: stage.watch(SECONDS))
    measured = f"{rate:.0f} frames a second, longest pause {lags.max():.0f} ms"
    measured += f", {(stage.session.snapshot.step - first) / SECONDS:.0f} steps a second"
    report(work, measured, "30, 100 ms", rate >= 30 and lags.max() <= 100)


if __name__ == "__main__":
    with Stage() as stage:
        measure(stage, "Four views, flat out: spiral network", "three-spirals", "mlp")
        measure(stage, "Four views, flat out: linear regression", "wingspan", "linear")
        deep(stage, "Through the network and its companions, playing: `mnist`", "mnist", "convnet")
        deep(stage, "t-SNE of the digits with thumbnails, playing", "digits", "tsne")
        deep(stage, "Diffusion with its arrows and samples, playing", "spirals", "diffusion")
        deep(stage, "Attention and its companions, playing: `names`", "names", "transformer")
        deep(stage, "The same on `novel`", "novel", "transformer")
        deep(stage, "The recurrent state and its companions, playing: `names`", "names", "rnn")
