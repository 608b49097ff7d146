"""Every step of every bundled lesson, in the window. `-k learning-rate` picks one lesson."""

import pytest

from mlexplorer.gui.tools.lessons import Lessons
from mlexplorer.workspace.lessons import patches
from mlexplorer.workspace.lessons.handwritten import bundled
from mlexplorer.workspace.lessons.playing import acted, opened
from mlexplorer.workspace.lessons.shelf import bundled_names

OUTSIDE_THE_CARD = {patches.POINTS, patches.MOVE, patches.PAINT, patches.DRIVE, patches.PIN, patches.RACE}


def controls_that_come_later(step):
    """Such as the strength of a penalty, once the pupil has chosen one."""
    challenge, later = step.script.challenge, set()
    if challenge:
        later |= set(acted(step, opened(step).run, challenge.solution).stage.learner.applicable())
    if patches.MODEL in step.script.controls:
        later |= set(step.script.controls) - set(patches.controls_of(step.experiment))
    owners = step.experiment.learner, step.experiment.features, step.experiment.stop
    return later | {patches.control_name(type(o), key) for o in owners for key, c in o.controls().items() if c.when}


@pytest.mark.parametrize("name", bundled_names())
def test_each_step_shows_the_views_and_controls_that_it_names(app, name):
    app.window.resize(1280, 720)
    lessons = app.window.tool(Lessons)
    lessons.start(name)
    for index, step in enumerate(bundled(name).steps):
        script = step.script
        if index:
            app.click("Next")
        app.wait_until(lambda step=step: lessons.guide.walk and lessons.guide.walk.step is step)
        app.settle()
        card = lessons.guide.card
        views = [view and view.name for view in script.layout.views]
        assert app.board.names == [*views, *[None] * (4 - len(views))], script.title
        for pane, view in zip(app.board.panes, script.layout.views, strict=False):
            for key, value in view.choices.items() if view else ():
                assert key == "zoom" or pane.view.choices()[key] == value, script.title
        assert card.controls.shown <= set(script.controls), script.title
        if missing := set(script.controls) - card.controls.shown - OUTSIDE_THE_CARD:
            assert card.controls.shown, script.title
            assert missing <= controls_that_come_later(step), script.title
        assert index not in lessons.guide.walk.met, script.title
        assert (app.window.width(), app.window.height()) == (1280, 720), script.title
