"""Working by hand in the window: typing numbers and tables, hiding answers, and finding cuts and axes."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtTest import QTest

from mlexplorer.core.worksheet import Table
from mlexplorer.data.sources import Builtin, Given
from mlexplorer.data.split import Split
from mlexplorer.data.typed import TypedTable
from mlexplorer.engine.setups import experiment_on, objection, with_learner
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.shell.pane import views_for
from mlexplorer.gui.tools.lessons import Lessons
from mlexplorer.gui.views.view import GENERALIZATION, JUDGE
from mlexplorer.gui.widgets.cell_grid import HEADER
from mlexplorer.gui.widgets.lettering import lettered
from mlexplorer.gui.widgets.type_over import TypeOver
from mlexplorer.learners import registry
from mlexplorer.workspace import project


def type_over(app, widget, at, text, key=Qt.Key.Key_Return):
    if at is not None:
        app.drag(widget, at)
    (field,) = [each for each in app.window.findChildren(TypeOver) if each.isVisible()]
    QTest.keyClicks(field, text)
    QTest.keyClick(field, key)
    app.settle()


def type_in_sheet(app, name, index, text):
    sheet = app.view(name).sheet
    type_over(app, sheet.widget(), list(sheet.typable().values())[index].center(), text)


def type_in_table(app, row, name, text, key=Qt.Key.Key_Return):
    view = app.view("table")
    place = next(j for j, column in enumerate(view.cells.columns) if column and column.name == name)
    type_over(app, view.grid.viewport(), view.grid.box(row, place).center(), text, key)


def table_in(app, name="step"):
    return next(block for block in app.view(name).sheet.blocks if isinstance(block, Table))


def test_a_textbook_example_is_typed_worked_through_and_saved(app, tmp_path):
    app.command("type-table")
    app.choose("Model", "Neural network")
    app.type("Learning rate", 0.1)
    view, start = app.view("graph"), [0.5, -0.3, 0.2, 0.4, 0.1, 0, 1, -0.5, 0.2]
    view.grab()
    for index, value in enumerate(start):
        type_over(app, view, None if index else view.place_of("w₁₁"), str(value), Qt.Key.Key_Tab)
    type_in_table(app, 0, "y", "2")
    type_in_table(app, 0, "y", "1,5")
    app.command("reset")
    assert app.snapshot.model.parameters.tolist() == start
    assert app.snapshot.scores["train"]["loss"] == pytest.approx(0.5921, abs=1e-4)
    for _ in range(len(view.scene.links) + 1):
        assert app.snapshot.step == 0
        app.click(view.onward)
    assert app.snapshot.model.parameters[2] == pytest.approx(0.3293, abs=1e-4)
    saved = []
    app.session.ask(lambda race: saved.append(project.save(tmp_path / "a.mlexp", project.Project(race))))
    app.wait_until(lambda: saved)
    run = project.load(tmp_path / "a.mlexp").race.run
    run.advance(1)
    app.press("Right")
    assert run.snapshot().scores == app.snapshot.scores
    assert experiment_on(Builtin(name="rings"), Builtin(name="rings").load(), run.experiment).split == Split()


def test_the_half_halves_the_step_of_a_worked_example(app):
    app.board.set_views(["surface"])
    app.board.enlarge(0)
    app.command("type-table")
    assert app.view("table").isVisible()
    whole = table_in(app).column("update")
    app.session.set_setting("loss", "half-squared")
    app.settle()
    assert table_in(app).column("update") == pytest.approx(np.array(whole) / 2)


def test_a_small_table_is_typed_and_all_of_it_trains_unscaled(app):
    app.command("type-table")
    app.click("+ row")
    app.click("+ row")
    type_in_table(app, 1, "x1", "3", Qt.Key.Key_Tab)
    type_over(app, None, None, "-4")
    type_in_table(app, HEADER, "x1", "size")
    type_in_table(app, HEADER, "x2", "SIZE")
    assert "already a column" in app.window.banner.notice.text
    app.click("+ column")
    task = app.snapshot.table.task
    assert task.space.names == ("size", "x2", "x3") and task.x.tolist() == [[1, 2, 0], [3, -4, 0], [1, 2, 0]]
    for row, label in enumerate(["cat", "dog", "cat"]):
        type_in_table(app, row, "y", label)
    assert (app.snapshot.learner.name, app.snapshot.table.classes) == ("logistic", ("cat", "dog"))
    app.click("− column")
    assert app.snapshot.table.task.space.names == ("size", "x2")
    app.click("− row")
    assert app.snapshot.table.task.rows == 2
    app.press("Ctrl+Z")
    assert app.snapshot.table.task.rows == 3
    app.open("penguins")
    assert app.snapshot.table.task.space.is_scaled and "validation" in app.snapshot.scores


def test_a_cell_of_any_other_table_is_edited_like_a_point(app):
    view = app.view("table")
    row = int(app.snapshot.table.rows(0)[0])
    app.mouse(view.grid.viewport(), QEvent.Type.MouseButtonDblClick, view.grid.box(row, 0).center())
    type_over(app, None, None, "99")
    assert app.snapshot.table.task.y[0] == 99


def test_weights_coefficients_scores_and_centers_can_be_typed_over(app):
    type_in_sheet(app, "step", 1, "80")
    assert app.snapshot.model.parameters[1] == 80
    type_in_sheet(app, "step", 0, "steep")
    assert "not a number" in app.window.banner.notice.text
    type_in_sheet(app, "coefficients", 0, "1")
    type_in_sheet(app, "coefficients", 1, "-2")
    assert app.snapshot.model.predict(app.snapshot.table.features.at({"height": np.array([70.0])})) == pytest.approx(68)
    app.open("iris", "Logistic regression")
    for index, score in enumerate((2, 1, 0.1)):
        type_in_sheet(app, "why", index, str(score))
    assert table_in(app, "why").column("probability") == pytest.approx([0.659, 0.2424, 0.0986], abs=1e-4)
    app.open("moons", "k-means")
    type_in_sheet(app, "step", 2, "(0.5, -1)")
    assert app.snapshot.model.centers()[2].tolist() == [0.5, -1]


def test_a_weight_is_dragged_in_the_network_as_one_change(app):
    app.open("moons", "Neural network")
    app.type("Hidden units", "2")
    view, before = app.view("network"), app.snapshot.model.parameters
    middle = view.link_line((2, 1, 0)).center() * view.magnification
    app.drag(view, middle, middle - QPointF(0, 20), middle - QPointF(0, 50))
    assert app.snapshot.model.parameters - before == pytest.approx(np.eye(9)[7] / view.magnification)
    app.press("Ctrl+Z")
    assert app.snapshot.model.parameters.tolist() == before.tolist()


def answers_shown(app):
    data, surface = app.view("data"), app.view("surface")
    return [bool(len(data.picture.best)), bool(len(surface.minimum.points)), "?" not in table_in(app).column("next")]


def test_answers_are_hidden_until_revealed_and_again_after_a_step(app):
    app.command("hide-answers")
    assert not any(answers_shown(app))
    app.click("Reveal")
    assert all(answers_shown(app))
    app.press("Right")
    assert not any(answers_shown(app))
    app.command("hide-answers")
    assert all(answers_shown(app))


def test_a_challenge_hides_the_best_fit_and_a_question_explains_only_after_the_experiment(app):
    lessons = app.window.tool(Lessons)
    lessons.start("02-learning-loop")
    app.wait_until(lambda: lessons.guide.card)
    app.click("Next")
    assert not len(app.view("data").picture.best)
    app.session.move("parameters", np.array([3.0, 82]))
    app.settle()
    assert len(app.view("data").picture.best)
    app.click("Next")
    box = lessons.guide.card.question
    app.click("Raise it")
    assert box.experiment.isVisible() and not box.explanation.isVisible() and box.title.text() == "Now find out"
    app.press("Right")
    assert box.explanation.isVisible() and "Not quite" in box.title.text()


def test_a_dragged_cut_draws_its_gain_and_shows_in_the_data(app):
    app.open("moons", "Decision tree")
    view = app.view("cut")
    app.choose("Feature to cut", "x2")
    app.drag_on(view.rows, (-2, 0.5), (0.4, 0.5))
    assert view.dot.points[0, 0] == pytest.approx(0.4) == view.curve.points[:, 0].max()
    assert not len(view.best.points)
    (cut,) = [stroke.points for stroke in app.view("data").picture.drawn.strokes if stroke.style == "bold"]
    assert np.nanmax(np.abs(cut[:, 1] - 0.4)) < 1e-6
    app.click("Whole curve")
    assert view.best.points[0, 1] >= view.dot.points[0, 1] > 0.2


def test_an_axis_is_turned_and_so_is_a_surface(app):
    view = app.view("surface-3d")
    app.drag(view.plot, QPointF(100, 100), QPointF(150, 120))
    assert (view.choices()["turn"], view.choices()["tilt"]) == pytest.approx((1.1, 0.75))
    app.open("moons", "Principal components")
    view = app.view("turn")
    app.drag_on(view.cloud, (1, 0), (-1, 1))
    assert view.dot.points[0] == pytest.approx([135, app.snapshot.model.components().variances[0]])


@pytest.mark.parametrize("enlarged", [None, 0])
def test_principal_axes_meet_at_a_right_angle_on_screen(app, enlarged):
    app.open("faithful", "Principal components")
    app.board.enlarge(enlarged)
    app.settle()
    view = app.view("data")
    lines = [stroke.points for stroke in view.picture.drawn.strokes if stroke.style != "faint"]
    ends = np.vstack(lines)
    a, b, c, d = (np.array(view.plot.widget_point(*end).toTuple()) for end in ends[~np.isnan(ends[:, 0])])
    assert (b - a) @ (d - c) / np.linalg.norm(b - a) / np.linalg.norm(d - c) == pytest.approx(0, abs=0.003)
    assert (view.plot.magnification > 1.25) == (enlarged == 0)


def test_each_line_of_the_key_has_a_look_of_its_own(app):
    for model, name in ("k-means", "trails"), ("Support vector machine", "slack"):
        app.open("blobs", model)
        if name == "slack":
            app.choose("Kernel", "Linear")
        app.play_to_end()
        looks = {entry.text: (entry.symbol, entry.color) for entry in app.view("data").key.entries}
        assert looks["boundary"] != looks[name]


def test_tick_labels_keep_apart(app):
    plot = app.view("data").findChild(Plot)
    plot.x_axis.names, plot.x_axis.gap = [f"a long name {n}" for n in range(20)], 20
    ((_, ticks),) = plot.x_axis.tickValues(0, 19, 400)
    assert 2 <= len(ticks) <= 5


def test_minus_signs_and_names_written_from_the_right():
    assert lettered("(-0.5, -2) k-2 1e-05 2024-01-05 a - b") == "(−0.5, −2) k-2 1e−05 2024-01-05 a - b"
    assert lettered("מחיר = 3 × גובה הבית + 2") == "\u200eמחיר\u200e = 3 × גובה הבית\u200e + 2"


def test_data_of_another_kind_brings_its_own_views(app):
    app.board.set_views(["table", "curves"])
    app.open("digits")
    app.board.set_views(["table", "curves"])
    app.open("reviews")
    assert "sentence" in app.board.names


@pytest.mark.parametrize("cells", ["1,2,1", "1,2,1\n1,2,1", "0,0,0\n0,1,1\n1,0,1", "1,a,2.5\n2,b,\n3,,7\n4,a,1"])
def test_every_model_and_view_bears_a_tiny_table(app, cells):
    rows = [line.split(",") for line in cells.splitlines()]
    typed = TypedTable(dict(zip(("a", "b", "y"), map(list, zip(*rows, strict=True)), strict=True)))
    app.session.open_data(Given(), typed.dataset("Tiny", "y"))
    for kind in registry().values():
        if not objection(kind(), app.session.experiment, app.session.dataset):
            app.session.apply(with_learner(app.session.experiment, kind()), "model", step=1)
            app.settle()
            for name, view in views_for(app.snapshot).items():
                if view.group not in (JUDGE, GENERALIZATION) and name != "code":
                    app.board.set_views([name])
                    app.settle()
                    app.board.grab()
    assert list(app.snapshot.scores) in ([], ["train"])
