import threading
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from mlexplorer.data.split import Part
from mlexplorer.engine.studies.trials import Score
from mlexplorer.gui.views.studies import study_view
from mlexplorer.gui.views.studies.results import StudyResults
from mlexplorer.gui.widgets.theme import DARK
from tests.gui.test_projects import drop, saved

KNN = "k nearest neighbors"


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """However slow the machine is, a study that follows the experiment runs to its end."""
    monkeypatch.setattr(study_view, "_TRIAL_SECONDS", 1e9)


def opened(app, name, **choices):
    """With fewer values than usual, to be quick."""
    app.board.set_views([name, "data", None, None])
    view = app.board.panes[0].view
    view.restore(choices, app.snapshot)
    done(app, view)
    return view


def done(app, view):
    app.settle()
    app.wait_until(lambda: view.state == "done")


def varying(key, values):
    return {"setting": key, "values": values}


def curve(chart, index):
    return chart.lines.layers[index].points


def test_four_ways_to_choose(app):
    app.open("blobs", KNN)
    view = opened(app, "choose", vary=varying("k", "1,15,40"))
    app.click("Training data")
    assert view.chart.best.points.tolist() == [[0, 1]], "k = 1 is perfect on its own rows"
    assert "misleads" in view.verdict.text()
    app.click("Validation")
    assert view.chart.best.points[0, 1] == curve(view.chart, 1)[:, 1].max() < 1
    assert view.chart.baseline.points[0, 1] == 0.5
    assert not view.seal.isVisible()
    app.click("Validation + test")
    assert "sealed" in view.seal.words.text()
    app.click("Reveal the test score")
    assert all(words in view.seal.words.text() for words in ("Test accuracy", "baseline 50%", "1 look"))
    app.click("k-fold")
    assert "Test accuracy" not in view.seal.words.text()
    app.click("Reveal the test score")
    assert "2 looks" in view.seal.words.text()


def test_the_fold_strip_steps_the_open_experiment_through_the_folds(app):
    app.open("blobs", KNN)
    view = opened(app, "choose", way="folds", vary=varying("k", "11"))
    app.drag_on(view.chart.plot, (view.chart.positions[0], 0.7))
    result = view.result
    app.click("Next fold")
    app.drag(view.strip, view.strip.boxes()[2].center())
    assert [segment.role for segment in view.strip.segments] == [*["train"] * 2, "validation", *["train"] * 2, "test"]
    assert curve(view.chart, 2)[0, 1] == app.snapshot.scores["validation"]["accuracy"] == result.trials[0].values()[2]
    assert view.result is result
    app.window.set_theme(DARK)
    app.settle()
    assert (app.view("choose").fold, app.session.experiment.split.fold) == (2, (2, 5))
    app.command("restore-views")
    assert app.session.experiment.split.fold is None


def test_a_click_on_a_sweep_loads_that_model_and_keeps_the_curves(app):
    app.open("sine")
    view = opened(app, "sweep", folds=1, vary=varying("degree", "1"))
    app.type("Values of the setting", "1..3")
    result = view.result
    app.drag_on(view.chart.plot, (3, 1))
    assert app.session.experiment.features.degree == 3
    assert app.snapshot.scores["validation"]["mse"] == pytest.approx(curve(view.chart, 1)[2, 1], rel=1e-4)
    assert view.result is result
    assert view.chart.current.points[0, 0] == 3
    app.choose("Folds", "3 folds")
    assert np.ptp(view.chart.bands.layers[1].points[[0, -2], 1]) == pytest.approx(2 * view.result.trials[0].std())
    app.type("Values of the setting", "many")
    assert view.refusal.isVisible()
    assert "'many' will not do" in view.refusal.text()


def test_two_settings_give_a_heat_map_where_a_diverged_run_cannot_be_loaded(app):
    view = opened(app, "sweep", folds=1, vary=varying("learning_rate", "0.3,50"))
    app.choose("Second setting", "Penalty")
    assert view.heat_map.isVisible()
    assert [trial.status for trial in view.result.trials] == ["scored"] * 3 + ["diverged"] * 3
    app.drag(view.heat_map, view.heat_map.cell(4).center())
    assert app.snapshot.learner.penalty == "none"
    app.drag(view.heat_map, view.heat_map.cell(2).center())
    assert (app.snapshot.learner.learning_rate, app.snapshot.learner.penalty) == (0.3, "l2")
    assert view.state == "done"


def test_results_fill_in_can_be_cancelled_and_go_with_their_experiment(app, monkeypatch):
    gate, real = threading.Semaphore(1), Score.of
    monkeypatch.setattr(Score, "of", lambda *given: gate.acquire(timeout=60) and real(*given))
    app.board.set_views(["sweep", "data", None, None])
    view = app.board.panes[0].view
    view.restore({"folds": 1, "vary": varying("degree", "1..3")}, app.snapshot)
    try:
        app.wait_until(lambda: view.chart.series and app.window.job_bar.isVisible())
        assert np.isfinite(curve(view.chart, 1)[:, 1]).tolist() == [True, False, False]
        QTest.mouseClick(app.window.job_bar.cancel, Qt.MouseButton.LeftButton)
        app.wait_until(view.run_button.isVisible)
    finally:
        gate.release(100)
    app.click("Run the study")
    assert np.isfinite(curve(view.chart, 1)).all()
    old, shown = view.result, []
    app.session.framed.connect(lambda: shown.append((app.snapshot.experiment.data.name, view.result)))
    app.open("sine")
    done(app, view)
    assert {result is old for name, result in shown if name == "sine"} == {False}


def test_a_long_study_waits_until_it_is_asked_for(app, monkeypatch):
    monkeypatch.setattr(study_view, "_TRIAL_SECONDS", -1)
    monkeypatch.setattr(study_view, "_UNASKED_SECONDS", 0)
    view = app.view("learning-curve")
    app.wait_until(view.run_button.isVisible)
    app.click("Run the study")
    sizes, errors = curve(view.chart, 1).T
    assert 10 ** sizes[-1] == pytest.approx(76)
    assert errors[-1] < errors[0]


def test_fits_to_many_samples_lie_over_the_true_curve(app):
    app.open("sine")
    view = opened(app, "bias-variance", samples=10, vary=varying("degree", "1,7"))
    x, truth = view.overlay.truth.points.T
    assert truth == pytest.approx(2 * np.sin(x))
    assert np.isnan(view.overlay.fits.points[:, 0]).sum() == 10
    bias, variance, noise, total = (curve(view.chart, index)[:, 1] for index in range(4))
    assert total == pytest.approx(bias + variance + noise)
    app.drag_on(view.chart.plot, (7, 1))
    assert np.abs(view.overlay.average.points[:, 1] - truth)[abs(x) < 4].max() < 0.4


def test_the_path_shows_l1_beside_l2_and_loads_a_strength(app):
    app.command("penalty-path")
    view = app.view("penalty-path")
    assert curve(view.weights["l1"], 0)[-1, 1] == 0 < curve(view.weights["l2"], 0)[-1, 1]
    strength, weight = curve(view.weights["l2"], 0)[12]
    app.drag_on(view.weights["l2"].plot, (strength, 1))
    assert app.snapshot.model.weights().matrix.item() == pytest.approx(weight, rel=1e-4)
    assert curve(view.summaries["l2"], 0)[12, 1] == pytest.approx(weight)
    app.choose("Lower plots", "scores below")
    assert view.summaries["l1"].baseline.points[0, 1] == app.snapshot.table.baseline(Part.VALIDATION)["mse"]


def test_the_threshold_can_be_dragged_in_every_plot(app):
    app.open("three-blobs", KNN)
    app.command("roc")
    view = app.view("roc")
    assert "press Play" in view.readout.text()
    app.play_to_end()
    app.choose("Positive class", "B")
    app.drag_on(view.scores.plot, (0.5, 1), (0.25, 1))
    rows = app.snapshot.table.samples(Part.VALIDATION)
    called, positive = app.snapshot.model.probabilities(rows.x)[:, 1] > view.threshold, rows.y == 1
    assert view.threshold == pytest.approx(0.25)
    assert view.roc.handle.points.tolist() == [[called[~positive].mean(), called[positive].mean()]]
    assert view.precision.handle.points[0, 1] == positive[called].mean()
    app.drag_on(view.roc.plot, (0.1, 0.9), (1, 1))
    assert view.precision.handle.points.tolist() == [[1, positive.mean()]]
    app.drag_on(view.precision.plot, (0, 1))
    assert view.roc.handle.points[0, 0] == 0


def test_the_threshold_is_the_models_until_it_is_reset_or_undone(app, tmp_path):
    app.open("moons", "Logistic regression")
    app.play_to_end()
    usual, step = app.snapshot.scores, app.snapshot.step
    app.command("roc")
    app.drag_on(app.view("roc").scores.plot, (0.5, 1), (0.8, 1), (0.99, 1))
    cut = app.snapshot.scores
    assert cut["validation"]["accuracy"] < usual["validation"]["accuracy"] and app.snapshot.step == step
    assert "at threshold 0.99" in app.window.transport.status.text()
    app.command("undo")
    assert app.snapshot.scores == usual and app.view("roc").threshold == 0.5
    app.command("redo")
    drop(app, saved(app, tmp_path / "a.mlexp"))
    assert app.snapshot.scores == cut and app.view("roc").threshold == pytest.approx(0.99, abs=0.005)
    app.click(app.view("roc").apply)
    assert app.snapshot.scores == usual


def test_a_version_1_project_keeps_its_looks_and_its_threshold_stays_a_trial(app):
    drop(app, Path(__file__).parents[1] / "workspace" / "fixtures" / "v1" / "window.mlexp")
    assert "3 looks" in app.view("test-score").seal.words.text()
    assert app.view("roc").threshold == 0.3 and app.snapshot.threshold is None
    app.click("Use it")
    assert str(app.snapshot.threshold) == "low above 0.3"


def test_noise_columns_bunch_the_distances(app):
    app.open("moons", KNN)
    view = opened(app, "curse", folds=2)
    app.slide("Noise columns", 0)
    assert np.array_equal(view.noisy.points, view.plain.points)
    app.slide("Noise columns", 1)
    assert view.noisy.points[:, 1].max() > 4 * view.plain.points[:, 1].max()
    assert curve(view.chart, 0)[-1, 1] < curve(view.chart, 0)[0, 1] - 0.15


def test_the_test_score_is_sealed_and_looks_are_counted_and_kept(app, tmp_path):
    def shown():
        view = app.view("test-score")
        return view.sheet.blocks[0].rows[-1][2], view.seal.words.text()

    app.open("blobs", KNN)
    app.play_to_end()
    app.command("test-score")
    assert shown()[0] == "sealed"
    app.click("Reveal the test score")
    rows = app.snapshot.table.samples(Part.TEST)
    assert float(shown()[0][:-1]) == pytest.approx(100 * (app.snapshot.model.predict(rows.x) == rows.y).mean())
    app.choose("Model", "Decision tree")
    assert shown()[0] == "sealed"
    app.click("↺ Reset")
    assert not app.view("test-score").seal.button.isEnabled()
    app.play_to_end()
    app.click("Reveal the test score")
    assert "2 looks" in shown()[1]
    project = saved(app, tmp_path / "looks.mlexp")
    before, looks = shown(), StudyResults.of(app.session).looks
    looks.counts.clear(), looks.revealed.clear()
    drop(app, project)
    assert shown() == before
    app.press("Left")
    assert shown()[0] == "sealed"
    app.press("Right")
    assert shown() == before
    app.open("moons")
    assert "No looks" in shown()[1]


def test_the_menu_says_why_a_view_does_not_apply(app):
    menu = next(action.menu() for action in app.window.menus["Run"].actions() if action.text() == "&Generalization")
    next(action for action in menu.actions() if "ROC" in action.text()).trigger()
    assert "predicts classes" in app.window.banner.text.text()
