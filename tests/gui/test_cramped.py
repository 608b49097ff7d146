"""Large text, a banner and a small window can leave a view next to no room."""

import pytest


@pytest.mark.parametrize("name", ["loop", "confusion"])
def test_a_view_with_no_room_for_its_words_draws_without_a_warning(app, qtlog, name):
    app.open("iris", "Logistic regression")
    view = app.view(name)
    for size in (400, 90), (400, 50), (60, 300), (20, 20):
        view.setFixedSize(*size)
        view.grab()
    assert not [each.message for each in qtlog.records if each.message.startswith(("QFont", "QPainter"))]
