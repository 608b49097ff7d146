"""Check an installed or bundled mlexplorer, for whatever packing can lose. Run it from outside the checkout."""

import math
import ssl
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QEventLoop, QStandardPaths, QTimer

import mlexplorer
from mlexplorer.cli import main as command
from mlexplorer.core.discovery import modules_in
from mlexplorer.data.sources import source_named
from mlexplorer.engine import own_code
from mlexplorer.engine.run import Run
from mlexplorer.engine.setups import with_learner
from mlexplorer.gui import desktop
from mlexplorer.gui.app import application, first_window, share_the_process
from mlexplorer.gui.shell.window import MainWindow
from mlexplorer.gui.tools.lessons import Lessons
from mlexplorer.gui.views.explanations.code import CodeView
from mlexplorer.workspace.homework.answers import Attempt, Replay
from mlexplorer.workspace.homework.code_trial import judge_apart
from mlexplorer.workspace.homework.items import items_of
from mlexplorer.workspace.lessons.formulas import drawn
from mlexplorer.workspace.lessons.handwritten import bundled

_PATIENCE = 120


def confirm(what: str, is_so: object, why: object = "") -> None:
    if not is_so:
        sys.exit(f"Failed: {what}. {why}")
    print(f"ok: {what}", flush=True)


def expect(window: MainWindow, what: str, condition: Callable[[], object]) -> None:
    deadline, loop = time.monotonic() + _PATIENCE, QEventLoop()
    while not (is_so := window.is_settled and condition()):
        if time.monotonic() > deadline or (window.banner.notice and window.banner.notice.is_trouble):
            break
        QTimer.singleShot(50, loop.quit)
        loop.exec()
    confirm(what, is_so, window.banner.notice)


def check_the_window() -> None:
    app, window = application(), first_window()
    share_the_process(app)
    session, lessons = window.session, window.tool(Lessons)
    try:
        window.show()
        expect(window, "the window opens, drawn", lambda: all(pane.drawn for pane in window.board.panes))
        confirm("it has an icon", not window.windowIcon().pixmap(32).isNull())
        window.commands["show-code"].trigger()
        expect(window, "the Code view marks a step", lambda: any(v.text.marked for v in window.findChildren(CodeView)))
        window.transport.set_speed(math.inf)
        session.play()
        expect(window, "it trains", lambda: "converged" in window.transport.status.text())
        lessons.start("07-softmax-on-images")
        expect(window, "a lesson opens on its data", lambda: session.snapshot.table.features.space.image_shape)
        source = f"{own_code.template('classifier')}\nimport fractions, scipy.signal"
        own = own_code.run_source("mine.py", source)()
        session.apply(with_learner(session.experiment, own), "a template")
        expect(window, "a learner of one's own runs", lambda: session.snapshot.learner == own)
    finally:
        session.stop()


def check_the_libraries(folder: Path) -> None:
    from huggingface_hub import get_session, hf_hub_download  # noqa: F401
    from python_calamine import CalamineWorkbook  # noqa: F401
    from safetensors.numpy import load  # noqa: F401

    confirm("every part can be imported", all(modules_in(f"mlexplorer.{part}") for part in ("gui", "workspace")))
    confirm("a download can be prepared", get_session() and ssl.create_default_context())
    confirm("a formula is typeset", drawn(r"\sum_i \alpha_i^2"))
    rows = "".join(f"{n};{('Привет, это город', 'Москва и её жители')[n % 2]}\n" for n in range(40))
    (table := folder / "table.csv").write_bytes(f"возраст;город\n{rows}".encode("cp1251"))
    confirm("a table's encoding is found", "возраст" in source_named(str(table)).load().names)
    for kind in "png", "jpg", "webp":
        (folder / "pictures" / kind).mkdir(parents=True)
        for shade in range(3):
            Image.new("RGB", (16, 16), (90 * shade, len(kind), ord(kind[0]))).save(
                folder / "pictures" / kind / f"{shade}.{kind}"
            )
    confirm("pictures are read", source_named(str(folder / "pictures")).load().rows == 9)


def check_other_processes(folder: Path) -> None:
    training = mlexplorer.train("moons", model="mlp", epochs=2)
    confirm("a child process draws a figure", training.figure("data").png)
    training.save(project := folder / "moons.mlexp")
    confirm("a script is exported", command(["export", str(project), str(folder / "script.py")]) == 0)
    lesson = bundled("a3-write-a-learner")
    item = next(item for item in items_of(lesson) if item.kind == "learner")
    step, own = lesson.steps[item.index], own_code.run_source("mine.py", item.part.starter)()
    run = Run(with_learner(step.experiment, own), step.dataset(step.experiment))
    verdict = judge_apart(step, item, Attempt(run=Replay.of(run.snapshot())), _PATIENCE, lambda _: None)
    confirm("a child process grades code", "train.r2" in verdict.remark, verdict)
    confirm("there is a program for the desktop", desktop.program().is_file())


def main() -> None:
    if Path(__file__).resolve().parent.parent == Path(mlexplorer.__file__).resolve().parent.parent:
        sys.exit("This is the checkout, not an installed copy.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        QStandardPaths.writableLocation = lambda _: folder  # the user's own profile stays out of it
        check_the_window()
        check_the_libraries(Path(folder))
        check_other_processes(Path(folder))


if __name__ == "__main__":
    main()
