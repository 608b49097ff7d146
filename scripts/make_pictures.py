"""Remake the pictures in docs/images from the real window, and the film from the program's own export."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEventLoop, QTimer

from mlexplorer.data.sources import source_named
from mlexplorer.engine.setups import experiment_on
from mlexplorer.gui.app import application, first_window, share_the_process
from mlexplorer.gui.shell.window import MainWindow
from mlexplorer.gui.tools.lessons import Lessons
from mlexplorer.learners import learner_named
from mlexplorer.workspace.lessons.handwritten import bundled

FOLDER = Path(__file__).resolve().parent.parent / "docs" / "images"
END = 10**9
# name: (data, model, step, views)
PICTURES = {
    "regression": ("wingspan", "linear", 6, None),
    "network": ("three-spirals", "mlp", 300, ["data", "network", "curves", "why"]),
    "tree": ("moons", "tree", END, None),
    "digits": ("digits", "logistic", 300, None),
    "convnet": ("mnist", "convnet", 600, None),
    "diffusion": ("spirals", "diffusion", 3_000, None),
    "transformer": ("names", "transformer", 1_900, None),
    "forest": ("three-spirals", "forest", END, None),
    "look-first": ("loans", "logistic", 0, ["columns", "pairs", None, None]),
    "clusters": ("three-blobs", "kmeans", 4, None),
    "code": ("moons", "kmeans", 1, ["data", "code", None, None]),
    "world": ("grid-4x3", "value-iteration", END, None),
    "sweep": ("moons", "knn", END, ["sweep", "data", None, None]),
}


def wait_until(condition: Callable[[], object]) -> None:
    loop, timer = QEventLoop(), QTimer(interval=100)
    timer.timeout.connect(lambda: loop.quit() if condition() else None)
    timer.start()
    loop.exec()


def save(window: MainWindow, name: str) -> None:
    for _ in range(8):  # a study starts only once the window has been quiet for a moment
        wait_until(lambda: window.is_settled)
    window.grab().save(str(FOLDER / f"{name}.png"))


def screenshots() -> None:
    app, window = application(), first_window()
    share_the_process(app)
    window.resize(1500, 870)
    window.show()
    for name, (data, model, step, views) in PICTURES.items():
        source = source_named(data)
        dataset = source.load()
        experiment = experiment_on(source, dataset).edit(learner=learner_named(model)())
        window.session.apply(experiment, "picture", dataset, afresh=True, step=step)
        window.board.set_views(views, model)
        save(window, name)
    lessons = window.tool(Lessons)
    lessons.guide.start(bundled("16-networks"), index=4, is_bare=True)
    wait_until(lambda: lessons.guide.walk and window.is_settled)
    view: Any = window.board.panes[0].view
    view.go_to(16)
    save(window, "backpropagation")
    lessons.start("03-learning-rate")
    save(window, "lesson")
    window.session.stop()


def film(folder: str) -> None:
    project, command = str(Path(folder, "spirals.mlexp")), [sys.executable, "-m", "mlexplorer"]
    subprocess.run(
        [*command, "train", "three-spirals", "--model", "mlp", "--epochs", "240", "--save", project], check=True
    )
    subprocess.run(
        [*command, "export", project, str(FOLDER / "spirals.gif"), "--size", "1000x560", "--force"], check=True
    )


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(XDG_DATA_HOME=scratch, XDG_CONFIG_HOME=scratch)  # your own theme and recent files stay out
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        screenshots()
        film(scratch)
