"""The longest pause of the window while other learners train, and while it loads, sweeps and exports."""

import math
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer

from benchmarks.common import dataset_of, experiment_of, report
from benchmarks.stage import Stage
from mlexplorer.data.dataset import Dataset
from mlexplorer.gui.panels.model import ModelPanel
from mlexplorer.gui.shell.pane import views_for
from mlexplorer.gui.shell.picker import Picker
from mlexplorer.gui.tools.exports import Exports

CASES = [
    *(("moons", model) for model in ("logistic", "knn", "tree", "svm", "gda", "naive-bayes", "label-propagation")),
    *(("three-blobs", model) for model in ("kmeans", "gmm", "spectral", "pca", "autoencoder")),
    *(("sine", model) for model in ("kernel-lms", "kernel-ridge")),
    ("bikes", "glm"),
    ("bikes", "tree"),
    ("fashion", "mlp"),
    ("tiles", "convnet"),
    ("digits", "tsne"),
    ("spirals", "diffusion"),
    *(("names", model) for model in ("ngram", "rnn", "transformer")),
    ("reviews", "logistic"),
    *(("maze", model) for model in ("value-iteration", "policy-iteration", "q-learning", "sarsa", "policy-gradient")),
]


def longest(work: str, pauses: dict[str, float]) -> None:
    worst = max(pauses, key=pauses.__getitem__)
    over = sum(pause > 100 for pause in pauses.values())
    measured = f"longest {pauses[worst]:.0f} ms ({worst}); {over} of {len(pauses)} over"
    report(work, measured, "100 ms", not over)


def awkward_tables() -> dict[str, Dataset]:
    rng = np.random.default_rng(0)
    wide, long = rng.normal(size=(1_500, 3_000)), rng.normal(size=(200_000, 2))
    return {
        "3,000 columns": dataset_of(wide, (wide[:, 0] > 0).astype(int)),
        "60 classes": dataset_of(long, rng.integers(60, size=len(long))),
    }


def through_every_view(stage: Stage, dataset: Dataset) -> dict[str, float]:
    stage.session.apply(experiment_of("mlp", split="60/20/20"), "benchmark", dataset, step=100)
    pauses = {"opening": stage.settle().max()}
    for name in views_for(stage.session.snapshot):
        QTimer.singleShot(10, partial(stage.board.show_view, name, 1))
        pauses[name] = stage.watch(1).max()
    for job in stage.session.jobs.running:
        job.cancel()
    return pauses


def through_the_choosers(stage: Stage) -> dict[str, float]:
    window, pauses = stage.window, {}
    models = next(panel for panel in window.sidebar.panels if isinstance(panel, ModelPanel)).model
    ways = {"models": models.showPopup, "views": stage.board.panes[0].title.click}
    for name, way in (
        ways | {name: window.commands[name].trigger for name in ("gallery", "search", "lessons")}
    ).items():
        QTimer.singleShot(10, way)
        pauses[name] = stage.watch(1.5).max()
        picker = next(each for each in window.findChildren(Picker) if each.isVisible())
        QTimer.singleShot(10, partial(picker.search.setText, "t"))
        pauses[f"typing in {name}"] = stage.watch(0.3).max()
        picker.reject()
    return pauses


if __name__ == "__main__":
    with Stage() as stage, tempfile.TemporaryDirectory() as folder:
        opening, training = {}, {}
        for data, model in CASES:
            opening[f"{model} on {data}"] = stage.open(data, model).max()
            stage.window.transport.set_speed(math.inf)
            stage.session.play()
            training[f"{model} on {data}"] = stage.watch(2).max()
        longest("Pauses while each other learner trains flat out", training)
        longest("Pauses while changing data and model", opening)

        stage.open("spirals", "mlp")
        stage.session.apply(stage.session.experiment, "benchmark", afresh=True, step=300)
        stage.settle()
        exports, window, out = stage.window.tool(Exports), stage.window, Path(folder)
        chores = {
            "PNG": lambda: exports.save_still(window.board, out / "views.png"),
            "SVG": lambda: exports.save_still(window.board, out / "views.svg"),
            "GIF": lambda: exports.save_film(stage.board.panes[0], out / "film.gif"),
            "script": lambda: exports.save_script(out / "script.py"),
            "sweep": lambda: (stage.board.show_view("sweep", 0), stage.board.panes[0].view.run()),
        }
        pauses = {}
        for name, chore in chores.items():
            QTimer.singleShot(10, chore)
            pauses[name] = max(stage.watch(0.3).max(), stage.settle().max())
        longest("Pauses while exporting and sweeping", pauses)
        longest("Pauses while a chooser opens, and is typed into", through_the_choosers(stage))

        pauses = {
            f"{view}, {name}": pause
            for name, dataset in awkward_tables().items()
            for view, pause in through_every_view(stage, dataset).items()
        }
        longest("Pauses while opening each view on a wide table, and on a long one of many classes", pauses)
