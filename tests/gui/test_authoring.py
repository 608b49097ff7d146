"""A teacher makes a lesson in the window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QLineEdit, QMessageBox, QPlainTextEdit, QRadioButton

from mlexplorer.data.sources import DataFile
from mlexplorer.gui.lessons.chooser import Chooser
from mlexplorer.gui.tools.authoring import Authoring
from mlexplorer.workspace.lessons import file
from tests.gui.test_lessons import arrive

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

    forms.setCurrentWidget(forms.question)
    app.find(QCheckBox, "Ask for a prediction", editor).click()
    write(app, editor, "Question", "Which way?", QPlainTextEdit)
    write(app, editor, "Choice 1", "Down")
    app.click("Save", editor)
    assert "at least two choices" in editor.message.text()
    write(app, editor, "Choice 3", "Up")
    app.find(QRadioButton, "Choice 3 is right", editor).click()

    forms.setCurrentWidget(forms.challenge)
    app.find(QCheckBox, "Set a challenge", editor).click()
    write(app, editor, "Challenge", "Be quick.", QPlainTextEdit)
    write(app, editor, "Value", "3")
    app.click("Check", editor)
    assert "just pressing Play" in forms.challenge.verdict.text()
    forms.challenge.within.setValue(5)
    app.click("Check", editor)
    assert "Play alone does not meet it" in forms.challenge.verdict.text()
    app.click("Save", editor)
    assert not editor.isWindowModified()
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
    app.click("Learning rate and scaling", app.window.findChild(Chooser))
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
