"""A teacher makes a lesson in the window."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QLineEdit, QMessageBox, QPlainTextEdit, QRadioButton

from mlexplorer.data.sources import DataFile
from mlexplorer.engine import own_code
from mlexplorer.engine.setups import with_learner
from mlexplorer.gui.code.consent import Consent
from mlexplorer.gui.tools.authoring import Authoring
from mlexplorer.learners.own import loading
from mlexplorer.workspace.lessons import draft_file, drafts, file
from mlexplorer.workspace.lessons.handwritten import bundled
from mlexplorer.workspace.lessons.shelf import bundled_names
from tests.gui.test_lessons import arrive
from tests.gui.test_projects import another_window, autosave

CAPTURE = "Capture the window as a step"


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr("mlexplorer.gui.lessons.editor.ask_to_save", lambda *given: given[-1](tmp_path / "a.mllesson"))
    return tmp_path / "a.mllesson"


def begin(app):
    app.command("make-lesson")
    return app.window.tool(Authoring).editor


def write(app, editor, name, text, kind=QLineEdit):
    field = app.find(kind, name, editor)
    field.selectAll()
    QTest.keyClicks(field, text)


def answer(app, editor, text):
    app.click(text, next(box for box in editor.findChildren(QMessageBox) if box.isVisible()))


def test_a_lesson_on_the_teachers_own_data_is_made_saved_and_played(app, path, tmp_path):
    (table := tmp_path / "marks.csv").write_text("hours,mark\n" + "".join(f"{i},{3 * i + i % 4}\n" for i in range(30)))
    app.open(table)
    app.type("Learning rate", 0.01)
    editor = begin(app)
    app.click(CAPTURE, editor)
    write(app, editor, "Lesson title", "Marks")
    write(app, editor, "Step title", "Hours")
    write(app, editor, "Step text", "A **line**: $wx+b$", QPlainTextEdit)
    forms = editor.forms
    app.wait_until(lambda: forms.text.preview.set_at(300).formulas)
    forms.controls.list.findItems("Learning rate", Qt.MatchFlag.MatchExactly)[0].setCheckState(Qt.CheckState.Checked)

    forms.show_page(forms.question)
    app.find(QCheckBox, "Ask for a choice", editor).click()
    write(app, editor, "Question", "Which way?", QPlainTextEdit)
    write(app, editor, "Choice 1", "Down")
    app.click("Save", editor)
    assert "at least two choices" in editor.message.text()
    write(app, editor, "Choice 3", "Up")
    app.find(QRadioButton, "Choice 3 is right", editor).click()

    forms.show_page(forms.challenge)
    app.find(QCheckBox, "Set a challenge", editor).click()
    write(app, editor, "Challenge", "Be quick.", QPlainTextEdit)
    write(app, editor, "Value", "3")
    app.click("Check", editor)
    assert "just pressing Play" in forms.challenge.verdict.text()
    forms.challenge.within.setValue(5)
    app.click("Check", editor)
    assert "Play alone does not meet it" in forms.challenge.verdict.text()
    app.click("Save", editor)
    assert not editor.heading.text().endswith("*")
    app.click("Close", editor)

    table.unlink()
    app.open("moons")
    app.window.open_source(DataFile(path=str(path)))
    card = arrive(app, 0)
    assert (card.title.text(), app.snapshot.dataset.names) == ("Hours", ("hours", "mark"))
    app.click("Up", card)
    assert card.question.title.text() == "✓ Right"
    app.type("Learning rate", 0.4)
    app.play_to_end()
    assert card.challenge.title.text() == "✓ Challenge met"


def test_a_copy_is_reordered_changed_and_tried(app, path):
    app.command("copy-lesson")
    app.click("3. Learning rate and scaling", app.picker)
    editor = app.window.tool(Authoring).editor
    for index in range(5, -1, -1):
        editor.steps.setCurrentRow(index)
    app.settle()
    assert not editor.is_modified
    app.click("Down", editor)
    app.click("Show in window", editor)
    arrive(app, 1)
    app.type("Learning rate", 0.2)
    app.press("Right", 4)
    app.click("Replace", editor)
    answer(app, editor, "Replace")
    editor.steps.setCurrentRow(5)
    app.click("Delete", editor)
    answer(app, editor, "Delete")
    editor.steps.setCurrentRow(1)
    app.click("Try it", editor)
    app.wait_until(editor.isHidden)
    assert arrive(app, 1).title.text() == "Small steps crawl"
    assert (app.snapshot.step, app.snapshot.learner.learning_rate) == (4, 0.2)
    app.click("Leave the lesson")
    assert editor.isVisible()
    assert app.snapshot.step == 0
    app.click("Save", editor)
    titles = [step.script.title for step in file.load(path).steps]
    assert (len(titles), titles[:2]) == (5, ["A race of three rates", "Small steps crawl"])


def test_unsaved_authoring_is_asked_about(app, path):
    editor = begin(app)
    app.click(CAPTURE, editor)
    write(app, editor, "Lesson title", "Draft")
    assert not app.window.close()
    answer(app, editor, "Cancel")
    app.click("Close", editor)
    assert editor.isVisible()
    answer(app, editor, "Save")
    app.wait_until(editor.isHidden)
    assert file.load(path).title == "Draft"

    app.window.tool(Authoring).open(path)
    app.settle()
    write(app, editor, "Lesson title", "Other")
    app.click("Close", editor)
    answer(app, editor, "Don't save")
    assert (editor.isHidden(), file.load(path).title) == (True, "Draft")
    assert app.window.close()


def test_a_half_written_lesson_is_recovered_along_with_the_experiment(app, path, tmp_path):
    (table := tmp_path / "marks.csv").write_text("hours,mark\n" + "".join(f"{i},{3 * i + i % 4}\n" for i in range(30)))
    with another_window(app) as crashed:
        crashed.open(table)
        crashed.press("Right", 3)
        editor = begin(crashed)
        crashed.click(CAPTURE, editor)
        forms = editor.forms
        forms.text.text.setPlainText("Too long. " * 400)
        forms.question.is_on.click()
        forms.question.choices[1].setText("The only choice")
        forms.challenge.is_on.click()
        crashed.settle()
        autosave(crashed)
        script = editor.lesson.steps[0].script
    table.unlink()
    with another_window(app) as after:
        assert "work of" in after.window.banner.text.text() and "lesson of" in after.window.banner.text.text()
        after.click("Recover")
        after.settle()
        editor = after.window.tool(Authoring).editor
        (step,) = editor.lesson.steps
        assert (step.script, step.dataset().names, after.snapshot.step) == (script, ("hours", "mark"), 3)
        assert editor.isVisible() and editor.heading.text().endswith("*") and not after.window.banner.isVisible()
        assert len(list(tmp_path.rglob("*.mldraft"))) == 1
        editor.forms.text.text.setPlainText("Short.")
        editor.forms.question.is_on.click()
        editor.forms.challenge.is_on.click()
        write(after, editor, "Lesson title", "Marks")
        after.click("Save", editor)
        assert file.load(path).title == "Marks" and not list(tmp_path.rglob("*.mldraft"))


def test_a_lesson_that_was_given_up_is_not_offered_back(app, tmp_path):
    editor = begin(app)
    write(app, editor, "Lesson title", "No steps yet")
    autosave(app)
    assert draft_file.load(next(tmp_path.rglob("*.mldraft"))) == editor.lesson
    app.window.close()
    next(button for button in editor.findChild(QMessageBox).buttons() if button.text() == "Don't save").click()
    assert app.window.isHidden() and not list(tmp_path.rglob("*.mldraft"))


def test_the_autosave_keeps_the_questions_and_challenges_of_the_bundled_lessons(tmp_path):
    for name in bundled_names():
        lesson = drafts.copy_of(bundled(name))
        steps = tuple(step for step in lesson.steps if step.script.challenge or step.script.question)
        draft_file.save(tmp_path / "a.mldraft", replace(lesson, steps=steps))
        assert [step.script for step in draft_file.load(tmp_path / "a.mldraft").steps] == [s.script for s in steps]


def test_a_lesson_with_a_learner_of_ones_own_asks_before_it_runs_it(app, path, monkeypatch):
    app.open("moons")
    own = own_code.run_source("mine.py", own_code.template("classifier"))()
    app.session.apply(with_learner(app.session.experiment, own), "own")
    app.settle()
    editor = begin(app)
    app.click(CAPTURE, editor)
    write(app, editor, "Lesson title", "Mine")
    write(app, editor, "Step title", "Creep")
    write(app, editor, "Step text", "Press Play.", QPlainTextEdit)
    app.click("Save", editor)
    app.click("Close", editor)
    app.open("line")
    monkeypatch.setattr(loading, "_has_run", {})

    app.window.open_source(DataFile(path=str(path)))
    app.settle()
    assert not loading._has_run
    app.click("Run it", app.window.findChild(Consent))
    arrive(app, 0)
    app.press("Right")
    assert (app.snapshot.learner.name, app.snapshot.step) == ("mine.py", 1)
