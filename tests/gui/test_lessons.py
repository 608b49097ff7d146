"""Walking through a lesson as a pupil or a lecturer would."""

import math
import subprocess
import sys

import pytest
from PySide6.QtWidgets import QComboBox, QLineEdit, QMessageBox, QPushButton

from mlexplorer.data.sources import DataFile
from mlexplorer.gui.lessons.ends import Ending
from mlexplorer.gui.lessons.prose import Prose
from mlexplorer.gui.tools.lessons import Lessons
from mlexplorer.gui.tools.projects import Projects
from mlexplorer.workspace import project
from tests.gui.test_projects import autosave

RATES = "03-learning-rate"


@pytest.fixture
def guide(app):
    return app.window.tool(Lessons).guide


def arrive(app, index):
    guide = app.window.tool(Lessons).guide
    app.wait_until(lambda: guide.walk and guide.walk.index == index)
    app.settle()
    return guide.card


def start(app, name=RATES, index=0):
    app.window.tool(Lessons).start(name)
    arrive(app, 0)
    for _ in range(index):
        app.window.commands["lesson-next"].trigger()
    return arrive(app, index)


def work_a_little(app):
    app.open("moons", "Logistic regression")
    app.press("Right", 3)
    app.click("Pin run")
    app.type("Learning rate", 0.25)
    app.press("Right", 2)
    return app.snapshot


def test_a_lesson_is_chosen_from_the_toolbar_and_marked_when_finished(app, guide):
    app.click("Lessons")
    app.click("2. The learning loop", app.picker)
    card = arrive(app, 0)
    assert card.title.text() == "A model is a guess"
    assert card.text.set_at(card.text.width()).formulas
    assert not app.window.sidebar.isVisible()
    for index in range(1, 6):
        app.click("Next")
        arrive(app, index)
    app.click("Finish")
    ending = app.window.findChild(Ending)
    assert ending.recap.text() and guide.card is not None
    items = [standing.text() for standing in ending.standings.values()]
    assert set(items) == {"no answer", "not met"}
    app.click("Leave the lesson", ending)
    app.click("Lessons")
    marks = {card.entry.title: card.entry.mark for card in app.picker.cards if card.entry.mark}
    assert marks == {"2. The learning loop": f"0 of {len(items)} right"}
    assert guide.card is None
    assert app.window.sidebar.isVisible()


def test_the_prediction_comes_before_playing_and_the_explanation_after(app):
    box = start(app, index=1).question
    app.press("Right")
    assert app.snapshot.step == 0
    assert not box.explanation.isVisible()
    app.click("0.9", box)
    assert (box.title.text(), box.explanation.isVisible()) == ("Now find out", False)
    app.press("Right")
    assert [runner.step for runner in app.snapshot.runners] == [1, 1, 1]
    app.press("Right", times=19)
    assert (box.title.text(), box.explanation.isVisible()) == ("✗ Not quite", True)
    app.click("Restart step")
    app.click("0.3", arrive(app, 1).question)
    app.click("Explain")
    assert (app.snapshot.step, arrive(app, 1).question.title.text()) == (0, "✓ Right")


def test_only_the_steps_controls_show_and_the_challenge_ticks_itself(app):
    card = start(app, index=5)
    fields = [w for kind in (QComboBox, QLineEdit) for w in card.findChildren(kind) if w.isVisible()]
    assert {field.accessibleName() for field in fields} == {"Scaling", "Learning rate"}
    assert app.window.transport.speed_name.text() == "Speed: 15/s"
    app.choose("Scaling", "Standardize")
    app.type("Learning rate", 0.1)
    assert card.challenge.title.text() == "Challenge"
    app.play_to_end()
    assert card.challenge.title.text() == "✓ Challenge met"


def test_a_challenge_says_why_a_trick_does_not_count(app):
    card = start(app, index=3)
    app.session.set_setting("optimizer", "newton")
    app.settle()
    app.play_to_end()
    assert app.snapshot.scores["train"]["loss"] < 4.1
    assert card.challenge.title.text() == "Challenge"
    assert "optimizer" in card.challenge.remark.text()


def test_the_line_can_be_dragged_to_meet_a_challenge(app):
    card, plot = start(app, "02-learning-loop", 1), app.view("data").plot
    for _ in range(2):
        for end in 0, 1:
            x, y = app.view("data").layers.grips.points[end]
            app.drag_on(plot, (x, y), (x, 0.91 * x + 11.3))
    assert card.challenge.title.text() == "✓ Challenge met"


def test_no_tool_is_left_over_from_another_step(app):
    start(app, "02-learning-loop", 5)
    assert app.view("data").hands.tool == "Paint"
    app.click("Back in the lesson")
    arrive(app, 4)
    assert app.view("data").hands.tool == "Inspect"


def test_leaving_brings_back_the_work_its_pins_its_views_and_its_undo(app):
    before, views = work_a_little(app), app.board.names
    app.window.transport.set_speed(math.inf)
    start(app, index=1)
    app.click("Leave the lesson")
    after = app.snapshot
    assert (after.experiment, after.step, after.scores) == (before.experiment, 5, before.scores)
    assert ([ghost.snapshot.step for ghost in after.ghosts], app.board.names) == ([3], views)
    assert app.window.transport.speed_name.text() == "Speed: flat out"
    assert app.window.isWindowModified()
    app.command("undo")
    assert app.snapshot.learner.learning_rate != 0.25


def test_a_lesson_is_no_unsaved_work(app):
    start(app, index=3)
    app.type("Learning rate", 0.5)
    app.play_to_end()
    assert not app.window.isWindowModified()
    assert app.window.close()


def test_work_that_is_set_aside_is_still_autosaved_and_asked_about(app, guide, tmp_path):
    work_a_little(app)
    start(app)
    autosave(app)
    assert project.load(next(tmp_path.rglob("recovery/*.mlexp"))).race.run.experiment.data.name == "moons"
    assert not app.window.close()
    app.settle()
    assert app.window.findChild(QMessageBox).isVisible()
    assert (guide.walk, app.snapshot.experiment.data.name) == (None, "moons")


def test_saving_in_a_lesson_never_writes_over_the_open_project(app, tmp_path, monkeypatch):
    projects, names = app.window.tool(Projects), iter(["own.mlexp", "moment.mlexp"])
    monkeypatch.setattr("mlexplorer.gui.tools.projects.ask_to_save", lambda *given: given[-1](tmp_path / next(names)))
    app.command("save")
    app.wait_until(lambda: projects.path)
    start(app, index=1)
    app.command("save")
    app.wait_until((tmp_path / "moment.mlexp").exists)
    app.click("Leave the lesson")
    assert [len(project.load(tmp_path / name).race.pins) for name in ("own.mlexp", "moment.mlexp")] == [0, 2]
    assert (projects.path.name, projects.is_modified) == ("own.mlexp", False)


@pytest.mark.parametrize("go_on", [lambda app: app.open("iris"), lambda app: app.command("lesson-explore")])
def test_going_on_with_other_data_or_every_control_is_a_change_to_undo(app, guide, go_on):
    before = work_a_little(app)
    start(app)
    go_on(app)
    assert guide.walk is None
    assert app.snapshot.experiment.data.name != "moons"
    app.command("undo")
    assert (app.snapshot.experiment, app.snapshot.step, len(app.snapshot.ghosts)) == (before.experiment, 5, 1)


def test_a_clicker_turns_steps_in_present_mode_and_stops_at_the_last(app, guide):
    start(app, index=4)
    app.command("present")
    app.press("PgDown", 3)
    card = arrive(app, 5)
    assert app.find(QLineEdit, "Learning rate", card)
    app.press("PgUp")
    assert arrive(app, 4).isVisible()
    app.command("stop-presenting")
    assert not app.window.sidebar.isVisible()


def test_a_handwritten_lesson_opens_and_its_text_stays_text(app, tmp_path):
    (path := tmp_path / "mine.toml").write_text(
        "format = 1\ntitle = '<i>Mine'\n[[steps]]\ntitle = '<h1>One'\n"
        "text = '<img src=\"x.png\"> costs $5, and $\\frac{1$'\nset = { data = 'iris', model = 'knn' }\n"
        "controls = ['model', 'k', 'features.columns', 'split', 'seed']\nviews = ['no-such-view']"
    )
    app.window.open_source(DataFile(path=str(path)))
    card = arrive(app, 0)
    assert card.findChild(Prose).set_at(300).document.toPlainText() == '<img src="x.png"> costs $5, and $\\frac{1$'
    assert card.controls.shown == {"model", "k", "features.columns", "split", "seed"}
    chip = next(w for w in card.findChildren(QPushButton) if w.isVisible() and w.property("role") == "chip")
    app.click(chip)
    assert len(app.snapshot.table.choice.columns) == 3


def test_the_menus_are_made_without_loading_any_lesson_code():
    code = (
        "import sys; from mlexplorer.core.discovery import modules_in; modules_in('mlexplorer.gui.tools');"
        "print([name for name in sys.modules if '.lessons.' in name])"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "[]"
