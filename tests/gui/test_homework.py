"""An assignment is written on a teacher's own table, taken by three students, and graded."""

import csv

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QFileDialog, QLineEdit, QMessageBox, QPlainTextEdit, QRadioButton

from mlexplorer.data.edits import PointEdit
from mlexplorer.data.sources import DataFile
from mlexplorer.engine import own_code
from mlexplorer.gui.lessons.ends import Beginning, Ending
from mlexplorer.gui.tools.grading import Grading
from mlexplorer.gui.tools.lessons import Lessons
from mlexplorer.workspace.homework import answers
from mlexplorer.workspace.lessons import file
from tests.gui.test_authoring import CAPTURE, answer, begin, write
from tests.gui.test_lessons import RATES, arrive, start
from tests.gui.test_own_learner import editor_of, save
from tests.gui.test_projects import another_window
from tests.workspace.homework import LESSON


def shown(parent, kind):
    return next(each for each in parent.findChildren(kind) if each.isVisible())


def pick(app, parent, path):
    chooser = shown(parent, QFileDialog)
    chooser.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    chooser.accept()
    app.settle()


def add_step(app, editor, title, page, switch):
    app.click(CAPTURE, editor)
    editor.forms.show_page(editor.forms.text)
    write(app, editor, "Step title", title)
    write(app, editor, "Step text", "See [the notes](https://example.org/notes).", QPlainTextEdit)
    editor.forms.show_page(page)
    app.find(QCheckBox, switch, editor).click()


def write_assignment(app, folder):
    (table := folder / "marks.csv").write_text("hours,mark\n" + "".join(f"{i},{3 * i + i % 4}\n" for i in range(60)))
    app.open(table)
    app.type("Learning rate", 0.05)
    editor = begin(app)
    forms = editor.forms
    write(app, editor, "Lesson title", "Marks")
    add_step(app, editor, "Direction", forms.question, "Ask for a choice")
    write(app, editor, "Question", "Which way?", QPlainTextEdit)
    write(app, editor, "Choice 1", "Down")
    write(app, editor, "Choice 2", "Up")
    app.find(QRadioButton, "Choice 2 is right", editor).click()

    add_step(app, editor, "Loss", forms.number, "Ask for a number")
    write(app, editor, "Question for a number", "The validation loss at the end?", QPlainTextEdit)
    app.wait_until(lambda: forms.number.source.count() > 1)
    app.choose(source := forms.number.source, source.itemText(1))

    add_step(app, editor, "Hurry", forms.challenge, "Set a challenge")
    write(app, editor, "Challenge", "Be quick.", QPlainTextEdit)
    write(app, editor, "Value", "3")
    forms.challenge.within.setValue(5)
    forms.challenge.points.setValue(2)
    forms.show_page(forms.controls)
    forms.controls.list.findItems("Learning rate", Qt.MatchFlag.MatchExactly)[0].setCheckState(Qt.CheckState.Checked)

    add_step(app, editor, "Why", forms.written, "Ask for words")
    write(app, editor, "Question for a written answer", "Why was it faster?", QPlainTextEdit)
    forms.written.points.setValue(4)

    add_step(app, editor, "Your own", forms.challenge, "Set a challenge")
    write(app, editor, "Challenge", "Fit it yourself.", QPlainTextEdit)
    write(app, editor, "Value", "3")
    app.find(QCheckBox, "By a learner that they write", editor).click()
    forms.challenge.starter.setPlainText(own_code.template("regressor"))

    app.click("Recap and homework", editor)
    for name in "An assignment, to hand in", "Each student has their own seed":
        app.find(QCheckBox, name, editor).click()
    for button, name in ("Save", "own"), ("Students' copy…", "copy"):
        app.click(button, editor)
        pick(app, editor, folder / f"{name}.mllesson")
    app.click("Close", editor)
    table.unlink()


def sit_down(app, path, student, index=0):
    app.window.open_source(DataFile(path=str(path)))
    app.settle()
    write(app, dialog := shown(app.window, Beginning), "Your name", student)
    app.click("Begin", dialog)
    return arrive(app, index)


def turn(app, index):
    app.click("Next")
    return arrive(app, index)


def take(app, folder, student, choice, is_diligent, writes_code=False):
    card = sit_down(app, folder / "copy.mllesson", student)
    app.click("Down", card)
    app.click(choice, card)
    assert card.choice.title.text() == "Answered"
    card = turn(app, 1)
    app.play_to_end()
    write(app, card, "Your number", f"{app.snapshot.scores['validation']['loss'] * (1 if is_diligent else 2):.4g}")
    turn(app, 2)
    if is_diligent:
        app.type("Learning rate", 0.4)
    app.play_to_end()
    write(app, turn(app, 3), "Your answer", f"<b>{student}</b> took longer steps.", QPlainTextEdit)
    card = turn(app, 4)
    if writes_code:
        app.click("Open the code", card)
        save(app, folder / "mine.py")
        editor_of(app).close()
        app.play_to_end()
        assert card.challenge.title.text() == "✓ Challenge met"
    app.click("Finish")
    app.click("Save my answers…", ending := shown(app.window, Ending))
    pick(app, ending, folder / "class" / f"{student}.mlanswers")
    app.click("Leave the lesson", ending)


def cell(app, sheet, row, column, click=QTest.mouseClick):
    index = sheet.model.index(row, column)
    click(sheet.table.viewport(), Qt.MouseButton.LeftButton, pos=sheet.table.visualRect(index).center())
    app.settle()
    return index.data()


def test_an_assignment_is_written_taken_three_times_and_graded(app, tmp_path):
    (tmp_path / "class").mkdir()
    write_assignment(app, tmp_path)
    take(app, tmp_path, "Ada", "Up", True, writes_code=True)
    take(app, tmp_path, "Ben", "Down", True)
    take(app, tmp_path, "Cy", "Up", False)
    first = answers.load(tmp_path / "class" / "Ada.mlanswers").given["1 choice"].first
    assert (first.text, first.seemed_right) == ("Down", None)

    app.command("grade")
    pick(app, app.window, tmp_path / "class")
    app.click("Open it…", shown(app.window, QMessageBox))
    pick(app, app.window, tmp_path / "own.mllesson")
    sheet = app.window.tool(Grading).sheet
    app.wait_until(lambda: sheet.model)
    assert [cell(app, sheet, 0, column) for column in range(7)] == ["Ada", "?", "1", "1", "2", "?", "?"]

    cell(app, sheet, 0, 5)
    assert app.find(QPlainTextEdit, "The answer of Ben", sheet).toPlainText() == "<b>Ben</b> took longer steps."
    for student, points in ("Ada", "4"), ("Ben", "2,5"), ("Cy", "0"):
        write(app, sheet, f"Points for {student}", points)
    app.click("Run their code…", sheet)
    answer(app, sheet, "Run it")
    app.wait_until(sheet.save.isEnabled)
    app.click("Save as CSV…", sheet)
    pick(app, sheet, tmp_path / "grades.csv")
    with (tmp_path / "grades.csv").open(encoding="utf-8-sig") as saved:
        assert {row["student"]: row["score"] for row in csv.DictReader(saved)} == {"Ada": "9", "Ben": "5.5", "Cy": "1"}

    cell(app, sheet, 1, 4)
    app.click("Open their run", sheet)
    app.wait_until(lambda: app.snapshot.learner.learning_rate == 0.4)
    assert app.snapshot.dataset.names == ("hours", "mark") and app.snapshot.scores["validation"]["loss"] < 3


def test_a_practice_lesson_goes_on_after_a_crash_and_restart_does_not_undo_a_wrong_answer(app):
    guide = app.window.tool(Lessons).guide
    start(app)
    index, question = next((i, s.script.question) for i, s in enumerate(guide.walk.lesson.steps) if s.script.question)
    for place in range(index):
        turn(app, place + 1)
    wrong = next(choice for choice in question.choices if choice != question.answer)
    app.click(wrong, guide.card)
    app.command("lesson-restart")
    app.click(question.answer, arrive(app, index))
    with another_window(app) as other:
        other.window.tool(Lessons).start(RATES)
        answer(other, other.window, "Go on")
        arrive(other, index)
        kept = other.window.tool(Lessons).walk.sheet.given[f"{index + 1} choice"]
        assert (kept.first.text, kept.last.text) == (wrong, question.answer)


@pytest.mark.parametrize("size", [(40, 30), (3_000, 1_500)])
def test_the_editor_takes_a_picture_and_leaves_the_board_uncovered(app, tmp_path, size):
    image = QImage(*size, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.red)
    image.save(str(tmp_path / "photo.jpg"))
    editor = begin(app)
    write(app, editor, "Lesson title", "Pictured")
    add_step(app, editor, "Look", editor.forms.written, "Ask for words")
    write(app, editor, "Question for a written answer", "What is it?", QPlainTextEdit)
    editor.forms.show_page(editor.forms.text)
    app.click("Add a picture…", editor)
    pick(app, editor, tmp_path / "photo.jpg")
    app.click("Save", editor)
    pick(app, editor, tmp_path / "a.mllesson")
    (picture,) = file.load(tmp_path / "a.mllesson").steps[0].script.pictures
    assert QImage.fromData(picture.content).width() == min(size[0], 800)
    assert app.board.mapTo(app.window, app.board.rect().topRight()).x() < editor.mapTo(app.window, QPoint()).x()


def test_a_number_says_when_its_run_would_not_count(app, tmp_path):
    file.save_handout(path := tmp_path / "copy.mllesson", LESSON)
    card = sit_down(app, path, "Ada")
    assert not card.number.remark.isVisible()
    app.session.edit_points([PointEdit(row=0, cells=(("height", 50.0),))], "a slip")
    app.settle()
    assert "does not count" in card.number.remark.text()
