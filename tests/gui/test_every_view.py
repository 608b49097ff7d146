"""The part of the learner contract that needs the window: every view that accepts a model can draw it."""

import pytest

from mlexplorer.gui.shell.pane import views_for
from mlexplorer.learners import registry
from tests.learners.test_contract import examples_for


@pytest.mark.parametrize("model", registry())
def test_each_view_that_accepts_a_model_draws_it(app, model):
    for data in examples_for(model)[:2]:
        app.open(data, registry()[model].title)
        assert app.snapshot.learner.name == model
        assert None not in app.board.names[:3], "a model brings companions"
        app.press("Right", times=2)
        names = list(views_for(app.snapshot))
        for start in range(0, len(names), 4):
            app.board.set_views(names[start : start + 4])
            app.settle()
            assert all(pane.drawn is not None for pane in app.board.panes if pane.view)
            app.window.grab()
        app.board.set_views(None)
