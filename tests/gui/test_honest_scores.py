"""The window's side of the defaults: what it says about them, and how they are changed by mouse."""

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from mlexplorer.core.scores import ACCURACY
from mlexplorer.data.split import Part
from mlexplorer.gui.tools.questions import Questions
from mlexplorer.scenes.scores.curve_lines import curve_lines
from mlexplorer.scenes.scores.standings import standings

KNN = "k nearest neighbors"


@pytest.fixture
def opened(app, tmp_path):
    def open_table(model=KNN, **columns):
        rows = [list(columns), *zip(*columns.values(), strict=True)]
        (tmp_path / "simulated.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
        app.open(tmp_path / "simulated.csv", model)

    return open_table


def asked(app):
    questions = app.window.tool(Questions)
    return questions.text.text() if questions.bar.isVisible() else ""


def sealed(app):
    return set(app.snapshot.table.rows(Part.TEST))


def test_class_codes_are_asked_about_and_either_answer_ends_the_question(app, opened):
    opened(x=np.random.default_rng(0).normal(size=90), grade=np.resize([1, 2, 3], 90))
    assert "names of classes" in asked(app) and len(app.snapshot.table.classes) == 3
    app.click("They are numbers")
    assert not asked(app) and not app.snapshot.table.classes
    app.press("Ctrl+Z")
    app.click("They are classes")
    assert not asked(app) and len(app.snapshot.table.classes) == 3


def test_columns_that_add_up_to_the_target_are_left_out_by_one_click(app, opened):
    a, b, c = np.random.default_rng(0).integers(99, size=(3, 20))
    opened(casual=a, weather=c, members=b, total=a + b)
    assert "'casual' and 'members'" in asked(app)
    app.click("Leave them out")
    assert app.snapshot.table.choice.inputs == ("weather",) and not asked(app)


def test_a_split_by_group_is_chosen_from_the_list(app, opened):
    x, y = np.random.default_rng(0).normal(size=(2, 100))
    opened(ward=np.resize(list("abcdefghij"), 100), x=x, y=y)
    app.choose("Split", "By group…")
    menu = QApplication.activePopupWidget()
    next(action for action in menu.actions() if action.text() == "ward").trigger()
    menu.close()
    app.settle()
    assert len({row % 10 for row in sealed(app)}) == 2


def test_a_new_seed_leaves_the_test_rows_and_a_shuffle_keeps_the_count_of_looks(app):
    app.open("blobs", KNN)
    app.play_to_end()
    view, before = app.view("test-score"), sealed(app)
    app.click("Reveal the test score")
    app.command("new-seed")
    assert sealed(app) == before and "1 look" in view.seal.words.text()
    app.choose("Split", "Shuffle again")
    assert sealed(app) != before and "1 look" in view.seal.words.text()


def test_a_pin_keeps_its_name_and_is_not_compared_on_other_rows(app):
    app.open("moons", "Decision tree")
    app.play_to_end()
    app.command("pin")
    name = app.snapshot.ghosts[0].name
    app.choose("Model", KNN)
    app.play_to_end()
    assert "other rows" not in str(standings(app.snapshot))
    ((_, _, line),) = curve_lines(app.snapshot, ACCURACY, 10).ghosts
    assert (line.scored_on, line.now) == (
        "validation",
        app.snapshot.ghosts[0].snapshot.scores["validation"]["accuracy"],
    )
    app.choose("Split", "Shuffle again")
    app.play_to_end()
    assert "other rows" in str(standings(app.snapshot))
    assert app.snapshot.ghosts[0].name == name


def test_a_model_without_labels_sees_the_column_that_was_to_be_predicted(app, opened):
    a, b, c = np.random.default_rng(0).normal(size=(3, 50))
    opened(a=a, b=b, c=c)
    app.choose("Predict", "b")
    app.choose("Model", "Principal components")
    assert app.snapshot.table.choice.inputs == ("a", "b", "c")
    app.choose("Model", "k-means")
    app.choose("Model", "Linear regression")
    assert (app.snapshot.table.target_name, app.snapshot.table.choice.inputs) == ("b", ("a", "c"))


def test_points_with_a_gap_are_not_passed_off_as_measured(app, opened):
    x, y = np.random.default_rng(0).normal(size=(2, 50))
    opened(x=["", "", *x[2:]], y=y)
    app.choose("Split", "All for training")
    assert "2 points with no x" in app.view("data").caption.text()


def test_a_lasso_chosen_for_large_numbers_starts_at_a_strength_that_matters(app, opened):
    x, idle, noise = np.random.default_rng(0).normal(size=(3, 300))
    opened("Linear regression", x=x, idle=idle, price=1e5 * x + 1e4 * noise)
    app.choose("Penalty", "L1 (lasso)")
    app.play_to_end()
    (used,), (unused,) = app.snapshot.model.weights().matrix
    assert used > 9e4 and unused == 0
