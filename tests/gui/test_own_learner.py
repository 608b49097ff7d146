"""Reading a model's code, and writing one's own, in the window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

import mlexplorer
from mlexplorer.engine import own_code
from mlexplorer.gui.code.consent import Consent
from mlexplorer.gui.shell.pane import views_for
from mlexplorer.gui.tools.code import OwnCode
from mlexplorer.gui.tools.lessons import Lessons
from mlexplorer.gui.tools.projects import Projects
from mlexplorer.gui.tools.recovery import Recovery
from mlexplorer.gui.views.view import GENERALIZATION, JUDGE
from mlexplorer.learners import registry
from mlexplorer.learners.own import loading
from mlexplorer.workspace.lessons import file as lesson_file
from mlexplorer.workspace.lessons.lesson import Lesson, Script, Step
from tests.learners.test_copies import CASES
from tests.learners.test_own import DATA


def editor_of(app):
    return app.window.tool(OwnCode).editor


def save(app, path=None, old="", new=""):
    editor = editor_of(app)
    assert old in editor.text.toPlainText()
    editor.text.setPlainText(editor.text.toPlainText().replace(old, new) if old else editor.text.toPlainText())
    app.click("Save and run", editor)
    for chooser in (each for each in editor.findChildren(QFileDialog) if each.isVisible()):
        chooser.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        chooser.accept()
    app.settle()


def begin(app, template, path):
    app.open(DATA[template])
    menu = app.window.tool(OwnCode).menu
    with app.qtbot.waitSignal(menu.aboutToShow):
        app.choose("Model", "Write your own…")
    next(action for action in menu.actions() if action.text() == own_code.TEMPLATES[template]).trigger()
    menu.close()
    save(app, path)


def marked(view):
    return " ".join(view.text.toPlainText().split("\n")[line] for line in view.text.marked)


def test_k_means_becomes_k_medians_beside_the_original(app, tmp_path):
    app.open("moons", "k-means")
    app.press("Ctrl+U")
    view = app.view("code")
    assert "nearest(" in marked(view) and "np.mean" not in marked(view)
    app.press("Right")
    assert "np.mean" in marked(view)
    view.text.moveCursor(QTextCursor.MoveOperation.Start)
    assert view.text.find('"cluster"], sel')
    view.text.ensureCursorVisible()
    app.hover(view.text.viewport(), view.text.cursorRect().center())
    assert view.value.text() == "self.k = 3"

    app.click("Edit a copy")
    save(app, tmp_path / "medians.py", "np.mean", "np.median")
    snapshot = app.snapshot
    values, x = snapshot.state.values, snapshot.problem.task.x
    assert snapshot.outcome.status == "converged" and {"data", "code"} <= set(app.board.names)
    np.testing.assert_allclose(values["centers"][0], np.median(x[values["cluster"] == 0], axis=0))
    assert [(ghost.name, ghost.snapshot.outcome.status) for ghost in snapshot.ghosts] == [
        ("k-means, the original", "converged")
    ]
    app.press("Home")
    app.press("Right")
    assert app.snapshot.step == 1 and "np.median" in marked(app.view("code"))
    app.press("Ctrl+Z")
    assert app.snapshot.learner.name == "kmeans"


@pytest.mark.parametrize("template", own_code.TEMPLATES)
def test_every_view_that_takes_a_template_draws_it(app, tmp_path, template):
    begin(app, template, tmp_path / "mine.py")
    assert app.snapshot.learner.name == "mine.py"
    app.press("Right", times=3)
    for name, view in views_for(app.snapshot).items():
        if view.group not in (JUDGE, GENERALIZATION):
            app.view(name).grab()
    assert app.snapshot.step == 3 and not app.window.banner.isVisible()


def test_a_mistake_is_marked_and_the_last_good_run_stays(app, tmp_path):
    begin(app, "classifier", tmp_path / "mine.py")
    app.press("Right", times=4)
    save(app, None, "x[y == c]", "z[y == c]")
    editor = editor_of(app)
    assert "z[y" in marked(editor) and "NameError" in editor.mistake.text()
    assert app.snapshot.step == 4 and "z[y" not in app.snapshot.learner.source
    save(
        app,
        None,
        "            centers[c] += self.rate * (z",
        '            print("class", c)\n            centers[c] += self.rate * (x',
    )
    app.wait_until(lambda: "class 2" in editor.output.toPlainText())
    assert not editor.text.marked and app.snapshot.step == 4


def test_another_editor_s_save_is_run_and_keeps_the_sliders(app, tmp_path):
    begin(app, "classifier", path := tmp_path / "mine.py")
    app.type("Rate", 0.5)
    path.write_text(path.read_text().replace("steps = 100", "steps = 7"))
    app.wait_until(lambda: app.snapshot.stage.step_limit == 7)
    assert app.snapshot.learner.rate == 0.5 and "steps = 7" in editor_of(app).text.toPlainText()


def test_an_endless_loop_is_stopped_from_the_banner(app, tmp_path):
    begin(app, "classifier", path := tmp_path / "mine.py")
    app.press("Right", times=2)
    path.write_text(path.read_text().replace("        for c in np", "        while True: pass\n        for c in np"))
    app.wait_until(lambda: "Stop it" in app.window.banner.buttons and app.window.banner.isVisible())
    app.click("Stop it", editor_of(app))
    assert "while True" in marked(editor_of(app)) and app.snapshot.step == 2


def test_saving_mended_code_ends_the_endless_loop_of_the_old(app, tmp_path):
    begin(app, "network", path := tmp_path / "mine.py")
    path.write_text(path.read_text().replace("        h = ", "        while True: pass\n        h = "))
    app.wait_until(lambda: "endless" in editor_of(app).mistake.text())
    save(app, None, "while True: pass", "x = 2 * x")
    assert "2 * x" in app.snapshot.learner.source and not editor_of(app).mistake.text()


def test_a_template_that_does_not_suit_the_data_offers_some_that_does(app, tmp_path):
    app.window.tool(OwnCode)._begin("agent")
    save(app, tmp_path / "mine.py")
    app.click("Open data that suits it", app.window.banner)
    assert app.snapshot.learner.name == "mine.py"
    app.press("Right", times=3)
    app.press("Ctrl+Z")
    assert app.snapshot.learner.name == "linear"


def test_opening_a_python_file_does_not_run_it_and_closing_asks_about_typing(app, tmp_path):
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert app.window.tool(OwnCode).opens(tmp_path / "mine.py")
    editor_of(app).text.append("# more")
    app.qtbot.wait(600)
    assert not app.window.close() and not (tmp_path / "ran").exists()
    assert "mine.py" in QApplication.activeModalWidget().text()


@pytest.mark.parametrize("template", ["network", "optimizer", "clusterer", "agent"])
def test_a_project_shows_its_code_and_asks_and_declined_still_has_its_curves(app, tmp_path, monkeypatch, template):
    (tmp_path / "theirs.py").write_text(own_code.template(template))
    fit = mlexplorer.start(DATA[template], model=tmp_path / "theirs.py").advance(20)
    fit.save(tmp_path / "a.mlexp")
    monkeypatch.setattr(loading, "_has_run", {})
    loading._unrun.cache_clear()
    app.window.tool(Projects).open(tmp_path / "a.mlexp")
    app.settle()
    consent = app.window.findChild(Consent)
    assert consent.text.toPlainText() == own_code.template(template)
    app.click("Don't run it", consent)
    app.press("Right")
    assert "curves" in app.board.names and app.snapshot.step == 20 and not loading._has_run
    assert app.snapshot.scores == fit.run.snapshot().scores
    app.click("Run it…", app.view("code").parent())
    app.click("Run it", QApplication.activeModalWidget())
    app.settle()
    app.press("Right")
    assert app.snapshot.scores == fit.advance(1).run.snapshot().scores


@pytest.mark.parametrize(
    ("model", "data"), [(model, datas[-1]) for model, datas in CASES.items()] + [("sarsa", "cliff")]
)
def test_a_copy_of_any_model_runs_beside_its_original_in_every_view(app, tmp_path, model, data):
    app.open(data, registry()[model].title)
    app.press("Ctrl+U")
    assert marked(app.view("code"))
    app.click("Edit a copy")
    save(app, tmp_path / "mine.py")
    app.press("Right", times=2)
    for name, view in views_for(app.snapshot).items():
        if view.group not in (JUDGE, GENERALIZATION):
            app.view(name).grab()
    assert app.snapshot.learner.name == "mine.py" and len(app.snapshot.ghosts) == 1


def test_a_lesson_shows_its_data_until_its_code_is_allowed_and_then_goes_on(app, tmp_path, monkeypatch):
    (tmp_path / "theirs.py").write_text(own_code.template("classifier"))
    run = mlexplorer.start("moons", model=tmp_path / "theirs.py").run
    steps = tuple(Step(Script(title="A step", at=at), run.experiment, (), run.dataset) for at in (4, 9))
    lesson_file.save(tmp_path / "a.mllesson", Lesson("Theirs", steps=steps))
    monkeypatch.setattr(loading, "_has_run", {})
    loading._unrun.cache_clear()
    app.window.tool(Lessons).opens(tmp_path / "a.mllesson")
    app.settle()
    app.click("Don't run it", app.window.findChild(Consent))
    assert app.board.names[0] == "data" and app.snapshot.learner.is_unrun and not loading._has_run
    app.click("Run it…", app.view("code").parent())
    app.click("Run it", QApplication.activeModalWidget())
    app.wait_until(lambda: app.snapshot.step == 4)
    app.command("lesson-next")
    assert app.snapshot.step == 9


def test_typing_survives_a_crash_and_is_not_run(app, tmp_path):
    app.window.tool(OwnCode)._begin("classifier")
    editor_of(app).text.append("# größe")
    typed, crashed = editor_of(app).text.toPlainText(), app.window.tool(Recovery).autosaves[2]
    crashed._leave()
    editor_of(app).recover("")
    after = type(crashed)(app.window)
    after.recover()
    app.settle()
    assert editor_of(app).text.toPlainText() == typed and editor_of(app).is_modified
    assert app.snapshot.learner.name == "linear"


def test_the_code_of_a_finished_run_opens_at_the_step(app):
    app.window.resize(1280, 560)  # too low for the rest of the file, so that any line can be scrolled to the top
    app.open("moons", "k-means")
    app.play_to_end()
    app.press("Ctrl+U")
    text = app.view("code").text
    assert not text.marked
    assert "def step(" in text.cursorForPosition(QPoint(0, 10)).block().text()


def test_a_mistake_in_steps_per_epoch_is_refused_and_the_window_goes_on(app, tmp_path):
    app.open("iris", "k-means")
    app.session.code_wanted.emit()
    save(app, tmp_path / "mine.py")
    save(app, None, "rows: int) -> int:\n        return ", "rows: int) -> int:\n        ")
    assert "steps_per_epoch must return one number" in editor_of(app).mistake.text()
    app.open("moons")
    assert app.snapshot.experiment.data.name == "moons"


@pytest.mark.parametrize("method", ["step", "scores"])
def test_a_mistake_that_shows_only_later_pauses_the_run_where_it_last_worked(app, tmp_path, method):
    begin(app, "classifier", tmp_path / "mine.py")
    save(app, None, '{"centers": rng', '{"age": 0, "centers": rng')
    save(app, None, '{"centers": centers}', '{"age": state["age"] + 1, "centers": centers}')
    heading = next(line for line in editor_of(app).text.toPlainText().split("\n") if f"def {method}(" in line)
    save(app, None, heading, f'{heading}\n        assert state["age"] < 3')
    app.session.play()
    app.wait_until(lambda: "AssertionError" in editor_of(app).mistake.text())
    app.wait_until(lambda: not app.session.frame.playing and app.window.is_settled)
    app.press("Right", times=4)
    assert app.snapshot.step == (3 if method == "step" else 2)
