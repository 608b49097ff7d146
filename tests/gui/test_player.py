import math

import numpy as np
import pytest

from mlexplorer.engine.race import Race
from mlexplorer.engine.run import Run


def drawn(app):
    """What each of the four first views shows."""
    return (
        app.view("data").layers.equation.text,
        app.view("surface").dot.points.tolist(),
        app.view("curves").readouts["train"].text,
        app.view("step").sheet.blocks,
    )


def test_every_view_follows_the_timeline(app):
    app.press("Right", times=5)
    at_five = drawn(app)
    app.press("Right", times=15)
    assert all(now != then for now, then in zip(drawn(app), at_five, strict=True))
    app.slide("Timeline", 0.25)
    assert drawn(app) == at_five
    assert app.window.transport.status.text().startswith("Step 5 of 20")
    app.click("◂ Back")
    assert app.snapshot.step == 4
    app.press("Home")
    assert (app.snapshot.step, app.snapshot.frontier) == (0, 20)


def test_space_plays_and_pauses(app):
    app.press("Space")
    app.wait_until(lambda: app.snapshot.step >= 2)
    app.press("Space")
    assert not app.session.frame.playing
    assert app.window.transport.play.text() == "▶ Play"


def test_reset_repeats_the_run_and_a_new_seed_does_not(app):
    app.press("Right", times=3)
    first = drawn(app)
    app.click("↺ Reset")
    assert app.snapshot.frontier == 0
    app.press("Right", times=3)
    assert drawn(app) == first
    app.click("New seed")
    app.press("Right", times=3)
    assert drawn(app)[0] != first[0]


def test_the_speed_runs_from_one_step_a_second_to_flat_out(app):
    app.slide("Speed", 0)
    assert app.window.transport.speed_name.text() == "Speed: 1/s"
    app.slide("Speed", 1)
    assert app.window.transport.speed_name.text() == "Speed: flat out"


def test_live_changes_while_playing_leave_marks_and_replay_to_the_bit(app):
    app.open("moons", "Neural network")
    app.window.transport.set_speed(500)
    app.press("Space")
    for name, value in ("Learning rate", "0,005"), ("Batch size", "16"):
        step = app.snapshot.step
        app.wait_until(lambda step=step: app.snapshot.step > step + 5)
        app.type(name, value)
    app.session.pause()
    app.settle()
    names = [layer.text for layer in app.view("curves").mark_names.layers]
    assert names == ["learning rate 0.02 → 0.005", "batch size all → 16"]
    assert not app.snapshot.ghosts
    replay = Run(app.session.experiment, app.session.dataset)
    replay.advance(app.snapshot.step)
    assert np.array_equal(replay.state.parameters, app.snapshot.model.parameters)


def test_l1_chosen_mid_run_gives_exact_zeros_on_screen(app):
    app.click("weight")
    app.play_to_end()
    app.choose("Penalty", "L1 (lasso)")
    app.type("Strength", 4)
    app.wait_until(lambda: app.snapshot.outcome and app.window.is_settled)
    height, weight, _ = app.view("coefficients").sheet.blocks[0].column("coefficient")
    assert (height > 0, weight) == (True, 0)


def test_a_blow_up_pauses_explains_and_is_mended_by_its_button(app):
    app.type("Learning rate", 3)
    app.play_to_end()
    banner = app.window.banner
    assert "learning rate is too high" in banner.text.text()
    assert "nan" not in (app.window.transport.status.text() + str(drawn(app))).lower()
    app.click(banner.buttons["Rewind and lower it to 0.1"])
    app.wait_until(lambda: app.snapshot.outcome and app.snapshot.outcome.status == "converged")
    assert banner.isHidden()


def test_the_log_scale_and_accuracy(app):
    app.open("blobs")
    app.press("Right", times=10)
    curves = app.view("curves")
    losses = app.snapshot.curves.series["validation", "loss"]
    app.click("log scale")
    assert curves.lines["validation"].points[:, 1] == pytest.approx(np.log10(losses))
    app.choose("Measure", "Accuracy")
    assert curves.lines["train"].points[:, 1] == pytest.approx(app.snapshot.curves.series["train", "accuracy"])
    assert curves.baseline.points[0, 1] == 0.5


def test_changing_data_and_model_flat_out_never_shows_a_stale_frame(app):
    app.open("spirals", "Neural network")
    app.window.transport.set_speed(math.inf)
    app.press("Space")
    stale = []

    def look():
        wanted = app.session.experiment
        stale.extend(
            pane.view.name
            for pane in app.board.panes
            if hasattr(pane.drawn, "snapshot") and not pane.drawn.snapshot.experiment.same_setup(wanted)
        )

    app.session.framed.connect(look)
    for name in "Rings", "Height and wingspan", "XOR", "Three spirals":
        app.click(name)
        app.choose("Activation", "ReLU" if len(name) % 2 else "Sigmoid")
    assert app.snapshot.dataset.title.startswith("Three spirals")
    assert not stale


def test_closing_mid_run_ends_the_thread(app):
    app.open("spirals", "Neural network")
    app.window.transport.set_speed(math.inf)
    app.press("Space")
    app.close()
    assert app.session.trainer.isFinished()


def test_the_status_line_counts_the_neighbors_asked(app):
    app.open("moons", "k nearest neighbors")
    assert app.window.transport.status.text().startswith("Neighbors asked: 0 · paused")
    app.press("Right", 8)
    assert app.window.transport.status.text().startswith("Neighbors asked: 8 · paused")


def test_runs_that_come_back_take_a_change_that_never_reached_them(app):
    """As when a setting is typed just as a lesson sets the user's work aside."""
    session = app.session
    set_aside = Race(Run(session.experiment, session.dataset))
    app.type("Degree", 3)
    session.adopt(set_aside, session.history)
    app.settle()
    assert app.snapshot.experiment.features.degree == 3
