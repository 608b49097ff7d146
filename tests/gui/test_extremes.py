"""Pictures zoomed or squeezed as far as they go."""

import pytest

from mlexplorer.gui.plot.axis import Axis


@pytest.mark.parametrize(("position", "text"), [(2, "100"), (800.2, "1e800"), (-800.2, "1e-800")])
def test_a_log_axis_can_name_ends_that_no_float_holds(qapp, position, text):
    axis = Axis("bottom")
    axis.scale_kind = "log"
    assert axis.text(position, 1) == text


def test_formulas_with_no_room_are_painted_without_complaint(app, qtlog):
    app.board.show_view("loop", 0)
    app.settle()
    view = app.view("loop")
    for width in range(60, 120):
        view.setFixedSize(width, 200)
        view.grab()
    assert not [record.message for record in qtlog.records if "QPainter" in record.message]
