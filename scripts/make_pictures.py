"""Remake the pictures in docs/images from the real window, and the film from the program's own export.

Usage: make_pictures.py [NAME ...], such as `tutorial`, `grading` or `spirals`. Without a name, all of them.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QComboBox, QWidget

from mlexplorer.data.sources import source_named
from mlexplorer.engine.race import Race
from mlexplorer.engine.setups import experiment_on, with_learner
from mlexplorer.gui.app import application, first_window, share_the_process
from mlexplorer.gui.grading.table import FIRST_ITEM
from mlexplorer.gui.shell.picker import Picker
from mlexplorer.gui.shell.window import MainWindow
from mlexplorer.gui.tools.grading import Grading
from mlexplorer.gui.tools.lessons import Lessons
from mlexplorer.learners import learner_named
from mlexplorer.workspace.homework import answers
from mlexplorer.workspace.homework.answers import Answers, Attempt, Replay
from mlexplorer.workspace.homework.items import for_student, items_of
from mlexplorer.workspace.lessons.facts import Facts
from mlexplorer.workspace.lessons.handwritten import bundled
from mlexplorer.workspace.lessons.lesson import Challenge, Lesson, Number, Question
from mlexplorer.workspace.lessons.playing import acted, bring_to, opened

FOLDER = Path(__file__).resolve().parent.parent / "docs" / "images"
END = 10**9
# name: (data, model, step, views)
PICTURES = {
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
# For each simulated student: the items that they get wrong, and what they write.
CLASS = [
    ((), "About 7.6 miles per gallon less. A truck is far heavier than any car that the line has seen."),
    (("1 choice", "4 number"), "The mileage goes down, because heavy cars use more fuel."),
    (("3 challenge",), "A thousand times the slope. For a truck the line would go below zero."),
    (("2 number", "5 number"), "It drops by 0.0076. Trucks run on diesel."),
]


def wait_until(condition: Callable[[], object]) -> None:
    loop, timer = QEventLoop(), QTimer(interval=100)
    timer.timeout.connect(lambda: loop.quit() if condition() else None)
    timer.start()
    loop.exec()


def settle(window: MainWindow) -> None:
    for _ in range(8):  # a study starts only once the window has been quiet for a moment
        wait_until(lambda: window.is_settled)


def save(window: MainWindow, name: str, part: QWidget | None = None) -> None:
    settle(window)
    (part or window).grab().save(str(FOLDER / f"{name}.png"))


def model_picture(window: MainWindow, name: str) -> None:
    data, model, step, views = PICTURES[name]
    source = source_named(data)
    dataset = source.load()
    experiment = experiment_on(source, dataset).edit(learner=learner_named(model)())
    window.session.apply(experiment, "picture", dataset, afresh=True, step=step)
    settle(window)  # data of another kind brings back the model's own views
    window.board.set_views(views, model)
    save(window, name)


def tutorial_pictures(window: MainWindow) -> None:
    """The steps of docs/tutorial.md, from the window as it opens."""
    session, commands = window.session, window.commands

    def do(*actions: Callable[[], object]) -> None:
        for action in actions:
            action()
            settle(window)

    save(window, "tutorial-start")
    do(session.train_to_the_end, commands["rewind"].trigger, lambda: session.set_setting("learning_rate", 0.9))
    do(*[session.step_forward] * 7)
    save(window, "tutorial-fork")
    do(lambda: session.load(source_named("moons"), "Loading"), session.train_to_the_end, commands["pin"].trigger)
    next(box for box in window.findChildren(QComboBox) if box.accessibleName() == "Model").showPopup()
    chooser = next(each for each in window.findChildren(Picker) if each.isVisible())
    save(window, "chooser", chooser)
    chooser.close()
    do(lambda: session.apply(with_learner(session.experiment, learner_named("mlp")()), "model"))
    do(lambda: session.go_to(300, session.experiment))
    save(window, "tutorial-network")
    do(commands["analyze-compare"].trigger)
    save(window, "tutorial-compare", window.board)
    do(commands["model-views"].trigger, lambda: session.ask(Race.clear))  # or the pin would be in later pictures


def lesson_pictures(window: MainWindow) -> None:
    lessons = window.tool(Lessons)
    lessons.guide.start(bundled("16-networks"), index=4, is_bare=True)
    wait_until(lambda: lessons.guide.walk and window.is_settled)
    view: Any = window.board.panes[0].view
    view.go_to(16)
    save(window, "backpropagation")
    lessons.start("03-learning-rate")
    save(window, "lesson")


def simulated_answers(lesson: Lesson, student: str, slips: tuple[str, ...], words: str) -> Answers:
    sheet, steps = Answers.blank(lesson, student), for_student(lesson, student).steps
    for item in items_of(lesson):
        step, part, slipped = steps[item.index], item.part, item.key in slips
        challenge = step.script.challenge
        is_solved = challenge and f"{item.index + 1} challenge" not in slips
        run = acted(step, opened(step).run, challenge.solution if challenge and is_solved else ())
        bring_to(run, "end")
        replay = Replay.of(Race(run).snapshot())
        if isinstance(part, Question):
            attempt = Attempt(text=next(choice for choice in part.choices if (choice != part.answer) == slipped))
        elif isinstance(part, Number):
            attempt = Attempt(text=f"{Facts(run.snapshot()).get(part.fact) * (1 + slipped):.3g}", run=replay)
        elif isinstance(part, Challenge):
            attempt = Attempt(run=replay)
        elif item.index == 1:
            attempt = Attempt(text=words)
        else:
            continue
        sheet = sheet.with_attempt(item.key, attempt)
    return sheet


def grading_picture(window: MainWindow, folder: Path) -> None:
    lesson, grading = bundled("a1-regression"), window.tool(Grading)
    folder.mkdir()
    for number, (slips, words) in enumerate(CLASS, 1):
        sheet = simulated_answers(lesson, f"Simulated student {number}", slips, words)
        answers.save(folder / f"simulated-{number}.mlanswers", sheet)
    grading.open(lesson, folder)
    grades: Any = grading.sheet
    grades.resize(1100, 600)
    wait_until(lambda: grades.model)
    graded = grades.model.sheet
    place, written = next((place, item) for place, item in enumerate(graded.items) if item.kind == "written")
    for paper, points in zip(graded.papers, (1, 0), strict=False):  # the others still wait for theirs
        graded.marks.give(paper.answers, written, points)
    grades.grade()
    wait_until(grades.save.isEnabled)
    grades.table.setCurrentIndex(grades.model.index(2, FIRST_ITEM + place))
    save(window, "grading", grades)
    grades.close()


def screenshots(is_wanted: Callable[[str], bool], scratch: Path) -> None:
    app, window = application(), first_window()
    share_the_process(app)
    window.resize(1500, 870)
    window.show()
    if is_wanted("tutorial") or is_wanted("chooser"):
        tutorial_pictures(window)
    for name in filter(is_wanted, PICTURES):
        model_picture(window, name)
    if is_wanted("grading"):
        grading_picture(window, scratch / "class")
    if is_wanted("lesson") or is_wanted("backpropagation"):
        lesson_pictures(window)
    window.session.stop()


def film(folder: str) -> None:
    project, command = str(Path(folder, "spirals.mlexp")), [sys.executable, "-m", "mlexplorer"]
    subprocess.run(
        [*command, "train", "three-spirals", "--model", "mlp", "--epochs", "240", "--save", project], check=True
    )
    subprocess.run(
        [*command, "export", project, str(FOLDER / "spirals.gif"), "--size", "1000x560", "--force"], check=True
    )


def is_asked_for(name: str) -> bool:
    return name in sys.argv[1:] or not sys.argv[1:]


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(XDG_DATA_HOME=scratch, XDG_CONFIG_HOME=scratch)  # your own theme and recent files stay out
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        screenshots(is_asked_for, Path(scratch))
        if is_asked_for("spirals"):
            film(scratch)
