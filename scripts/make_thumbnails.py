"""Remake the small pictures of the choosers from the real window. Run it after adding a model, a view or a lesson."""

import json
import os
import tempfile
from collections.abc import Callable
from dataclasses import asdict

from PIL import Image, ImageOps, ImageQt
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QWidget

from mlexplorer.gui.app import application, first_window, share_the_process
from mlexplorer.gui.plot.layers import TextLayer
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.shell.pane import views_for
from mlexplorer.gui.shell.picker import PICTURE
from mlexplorer.gui.shell.showcase import EXAMPLES, Example
from mlexplorer.gui.shell.window import MainWindow
from mlexplorer.gui.tools.lessons import Lessons
from mlexplorer.gui.views.studies.generalization_view import GeneralizationView
from mlexplorer.workspace.lessons.handwritten import bundled
from mlexplorer.workspace.lessons.shelf import assignment_names, bundled_names

END = 10**9
_SIDE = 330
# (run, step, the view that pictures the model). A view is drawn from the first run that has it.
RUNS = (
    (Example("moons", "knn"), END, "data"),
    (Example("wingspan", "linear"), 40, "data"),
    (Example("blobs", "logistic"), 60, "data"),
    (Example("bikes", "glm"), 200, "data"),
    (Example("blobs", "perceptron"), 30, "data"),
    (Example("three-spirals", "mlp"), 600, "data"),
    (Example("mnist", "convnet"), 200, "through"),
    (Example("moons", "tree"), END, "data"),
    (Example("three-spirals", "forest"), END, "data"),
    (Example("sine", "boosting"), 30, "data"),
    (Example("rings", "svm"), END, "data"),
    (Example("sine", "kernel-lms"), 300, "data"),
    (Example("hills", "kernel-ridge"), END, "data"),
    (Example("three-blobs", "gda"), END, "data"),
    (Example("iris", "naive-bayes"), END, "data"),
    (Example("three-blobs", "kmeans"), END, "data"),
    (Example("faithful", "gmm"), END, "data"),
    (Example("rings", "spectral"), END, "data"),
    (Example("faithful", "pca"), END, "data"),
    (Example("digits", "tsne"), 400, "embedding"),
    (Example("digits", "autoencoder"), 600, "reconstruction"),
    (Example("spirals", "diffusion"), 2_000, "noise"),
    (Example("moons", "label-propagation"), 12, "data"),
    (Example("names", "ngram"), END, "counts"),
    (Example("names", "rnn"), 200, "states"),
    (Example("names", "transformer"), 300, "attention"),
    (Example("grid-4x3", "value-iteration"), END, "world"),
    (Example("maze", "policy-iteration"), END, "world"),
    (Example("maze", "q-learning"), 300, "world"),
    (Example("grid-4x3", "sarsa"), 300, "world"),
    (Example("grid-4x3", "policy-gradient"), 100, "world"),
    (Example("digits", "logistic"), 200, None),
    (Example("digits", "pca"), END, None),
    (Example("loans", "logistic"), END, None),
    (Example("reviews", "logistic"), 100, None),
    (Example("diabetes", "linear"), END, None),
    (Example("hills", "linear"), END, None),
    (Example("moons", "mlp", {"dropout": 0.3}), 20, None),
    (Example("mnist", "convnet", {"augment": "shift"}), 20, None),
)
# by view, where the first run that has it would show little
_CLEARER_IN = {
    **dict.fromkeys(("curves", "second-curves"), ("three-spirals", "mlp")),
    **dict.fromkeys(("mistakes", "confusion", "projection", "weight-pictures"), ("digits", "logistic")),
    **dict.fromkeys(("roc", "calibration", "importance", "columns", "groups"), ("loans", "logistic")),
    **dict.fromkeys(("standard-errors", "coefficients", "penalty-path", "residual-plots"), ("diabetes", "linear")),
    **dict.fromkeys(("reconstruction", "components", "variance"), ("digits", "pca")),
    "dropout": ("moons", "mlp"),
    "embedding": ("digits", "tsne"),
    "pairs": ("iris", "naive-bayes"),
    "sweep": ("sine", "boosting"),
}


def wait_until(condition: Callable[[], object]) -> None:
    loop, timer = QEventLoop(), QTimer(interval=60)
    timer.timeout.connect(lambda: loop.quit() if condition() else None)
    timer.start()
    loop.exec()


def settle(window: MainWindow) -> None:
    for _ in range(5):  # a study starts only once the window has been quiet for a moment
        wait_until(lambda: window.is_settled)


def save(window: MainWindow, kind: str, name: str) -> None:
    """The first pane's view, made small, so that its marks stay thick. Of a plot, only what is between the axes."""
    view = window.board.panes[0].view
    assert view
    plots = [plot for plot in view.findChildren(Plot) if plot.isVisible()]
    side = _SIDE if len(plots) < 2 and view.name != "through" else 2 * _SIDE
    view.setFixedSize(side, side)
    settle(window)
    plots = plots[1:] if view.name == "roc" else plots
    shown: QWidget = plots[0].viewport() if plots else view
    area = plots[0].mapFromScene(plots[0].area).boundingRect() if plots else view.rect()
    for layer in (layer for plot in plots for layer in plot.layers if isinstance(layer, TextLayer)):
        layer.item.setVisible(name == "token-map")
    picture = ImageQt.fromqpixmap(shown.grab(area)).convert("RGB")
    picture = picture if plots else _without_margins(picture)
    path = EXAMPLES.parent / kind / f"{name}.png"
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.resize((2 * PICTURE, 2 * PICTURE), Image.Resampling.LANCZOS).quantize(64).save(path, optimize=True)
    window.board.panes[0].hold(None)


def _without_margins(picture: Image.Image) -> Image.Image:
    """Square, and padded rather than stretched if it is far from that."""
    inked = picture.crop(ImageOps.invert(picture).getbbox())
    return (
        inked if max(inked.size) < 1.6 * min(inked.size) else ImageOps.pad(inked, (max(inked.size),) * 2, color="white")
    )


def show(window: MainWindow, name: str) -> None:
    window.board.set_views([name, None, None, None])
    if isinstance(view := window.board.panes[0].view, GeneralizationView):
        view.run()
    settle(window)


def draw_models_and_views(window: MainWindow) -> None:
    examples: dict[str, Example] = {}
    for example, step, own_view in RUNS:
        dataset = example.source.load()
        window.session.apply(example.experiment(dataset), "picture", dataset, afresh=True, step=step)
        settle(window)
        if own_view:
            show(window, own_view)
            save(window, "models", example.model)
        for name in views_for(window.session.snapshot).keys() - examples.keys():
            if _CLEARER_IN.get(name, (example.data, example.model)) != (example.data, example.model):
                continue
            examples[name] = example
            show(window, name)
            save(window, "views", name)
    lines = [f"{json.dumps(name)}: {json.dumps(asdict(examples[name]))}" for name in sorted(examples)]
    EXAMPLES.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


def draw_lessons(window: MainWindow) -> None:
    guide = window.tool(Lessons).guide
    for name in *bundled_names(), *assignment_names():
        guide.start(bundled(name), index=1, is_bare=True)
        settle(window)
        window.session.go_to(150, window.session.experiment)
        settle(window)
        save(window, "lessons", name)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(XDG_DATA_HOME=scratch, XDG_CONFIG_HOME=scratch)  # your own theme stays out
        app, window = application(), first_window()
        share_the_process(app)
        window.resize(1280, 720)
        window.show()
        draw_models_and_views(window)
        draw_lessons(window)
        window.session.stop()
