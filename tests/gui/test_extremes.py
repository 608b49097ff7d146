"""Pictures zoomed or squeezed as far as they go."""

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from mlexplorer.gui.plot.axis import Axis
from mlexplorer.gui.widgets.painting import blank_pixmap, draw_formula


@pytest.mark.parametrize(("position", "text"), [(2, "100"), (800.2, "1e800"), (-800.2, "1e-800")])
def test_a_log_axis_can_name_ends_that_no_float_holds(qapp, position, text):
    axis = Axis("bottom")
    axis.scale_kind = "log"
    assert axis.text(position, 1) == text


def test_a_formula_shrunk_to_nothing_is_painted_without_complaint(qapp, qtlog):
    picture = blank_pixmap(20, 20, 1)
    with QPainter(picture) as painter:
        draw_formula(painter, QPointF(2, 10), "w - g", 0.3, "#000000")
    assert not qtlog.records
