"""Language models, by mouse."""

import numpy as np
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QComboBox

from mlexplorer.data.sources import DataFile
from tests.gui.test_importing import dialog_of
from tests.learners.test_language import NAMES, PROSE


def pasted(app, lines, model=None, steps=0):
    QGuiApplication.clipboard().setText("\n".join(lines))
    app.command("paste")
    app.click("Open", dialog_of(app))
    if model:
        app.choose("Model", model)
    app.session.go_to(steps, app.session.experiment)
    app.settle()


def test_pasted_text_opens_in_a_transformer_and_a_table_brings_back_another_model(app):
    pasted(app, NAMES)
    assert (app.snapshot.learner.name, app.snapshot.dataset.rows) == ("transformer", 200)
    assert app.board.names == ["attention", "next", "writes", "curves"]
    app.choose("Text as", "Running text")
    assert app.snapshot.problem.is_running
    app.open("auto-mpg")
    assert app.snapshot.learner.name == "linear"
    app.choose("Model", "N-gram counts")
    assert app.snapshot.problem.column.name == "name"


def test_the_preview_can_read_a_text_file_either_way(app, tmp_path):
    (path := tmp_path / "pairs.txt").write_text("\n".join(f"{name},{len(name)}" for name in NAMES))
    app.window.open_source(DataFile(path=str(path)))
    app.settle()
    assert app.find(QComboBox, "Read as", dialog_of(app)).currentText() == "Auto: A table"
    app.choose("Read as", "Plain text", dialog_of(app))
    app.click("Open", dialog_of(app))
    assert app.snapshot.problem.column.values[0] == f"{NAMES[0]},{len(NAMES[0])}"


def test_drawing_at_temperature_0_spells_the_likeliest_item_and_then_begins_again(app):
    pasted(app, ["abc", "abcd", "xabc", "yabc"] * 2, "N-gram counts", 40)
    app.choose("Split", "All for training")
    view = app.view("next")
    app.type("Prompt", "a")
    app.slide("Temperature", 0)
    for _ in range(3):
        app.click("Draw one ▸")
    assert view.field.text() == "abc" and "drew the end" in view.note.text()
    app.click("Draw one ▸")
    assert view.field.text() == "a"


def test_a_click_on_a_bar_adds_its_character_and_odd_prompts_get_a_sentence(app):
    pasted(app, PROSE, steps=5)
    view = app.view("next")
    app.type("Prompt", "th")
    second = app.snapshot.problem.alphabet[view.scene.tokens[1]]
    app.drag(view, view.in_pixels(view.lines()[1]).center())
    assert app.session.focus.asking.typed == f"th{second}"
    assert app.view("attention").scene.names[1:3] == ("t", "h")
    app.type("Prompt", "#" + "a" * 40)
    assert "no '#'" in view.note.text() and "last 32 characters" in view.note.text()


def test_a_head_is_chosen_switched_off_and_worked_by_hand(app):
    pasted(app, NAMES, steps=30)
    view, chances, scores = app.view("attention"), app.view("next").scene.chances, app.snapshot.scores
    app.drag(view, view.in_pixels(view.places().heads[1, 2]).center())
    matrix = view.in_pixels(view.places().matrix)
    app.drag(view, matrix.topLeft() + (matrix.center() - matrix.topLeft()) / 2)
    assert (view.scene.head, view.scene.position) == ((1, 2), 1)
    app.click("Head off")
    assert "Without head 3 of layer 2" in view.note.text()
    assert not np.array_equal(app.view("next").scene.chances, chances) and app.snapshot.scores == scores
    app.click("By hand")
    assert app.view("attention-row").sheet.blocks[0].startswith("Layer 2, head 3, position 2.")
    app.type("Prompt", "Ann")
    assert view.scene.names == ("▸", "a", "n", "n")
    app.session.focus.set(asking=app.session.focus.asking._replace(typed=None))
    app.board.set_views(["next"])
    app.settle()
    np.testing.assert_array_equal(app.view("next").scene.chances, chances)


def test_the_prompt_and_the_switches_are_kept_with_the_layout(app):
    pasted(app, NAMES)
    app.type("Prompt", "anna")
    app.click("Positions off")
    layout = app.board.current_layout()
    app.open("reverse")
    assert app.session.focus.asking.typed is None and not app.session.focus.asking.ablation
    app.board.restore(layout)
    app.settle()
    assert app.view("next").field.text() == "anna" and app.view("attention").positions_off.isChecked()


def test_finished_counts_stand_as_a_level_beside_a_network(app):
    pasted(app, NAMES, "N-gram counts", 40)
    loss = app.snapshot.scores["validation"]["loss"]
    app.click("Pin run")
    app.choose("Model", "Recurrent network")
    app.session.go_to(80, app.session.experiment)
    app.settle()
    step, level = app.view("curves")._ghosts.layers[0].points[-1]
    assert step >= 80 and level == loss


def test_the_test_score_is_revealed_and_text_is_exported(app, tmp_path, monkeypatch):
    pasted(app, NAMES, "N-gram counts", 40)
    view = app.view("test-score")
    app.click("Reveal the test score")
    assert 2 < float(view.sheet.blocks[0].rows[-1][2]) < 3
    monkeypatch.setattr("mlexplorer.gui.tools.predicting.ask_to_save", lambda *asked: asked[-1](tmp_path / "new.txt"))
    app.command("generated-csv")
    assert len((tmp_path / "new.txt").read_text("utf-8-sig").splitlines()) == 1_000
