"""Every step of every bundled lesson, in the window. `-k learning-rate` picks one lesson."""

import pytest

from mlexplorer.gui.pane import views_for
from mlexplorer.workspace.lessons.handwritten import bundled, bundled_names
from mlexplorer.workspace.lessons.playing import opened


@pytest.mark.parametrize("name", bundled_names())
def test_each_named_view_accepts_its_step(name):
    for step in bundled(name).steps:
        named = {view.name for view in step.script.layout.views if view}
        assert named <= set(views_for(opened(step).snapshot())), step.script.title
