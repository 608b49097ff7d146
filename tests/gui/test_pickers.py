import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox

from mlexplorer.data.builtin import catalog
from mlexplorer.data.worlds import worlds
from mlexplorer.engine.setups import learners
from mlexplorer.gui.shell.pane import all_views, views_for
from mlexplorer.gui.shell.picker import stored_picture
from mlexplorer.gui.shell.showcase import EXAMPLES
from mlexplorer.gui.tools.lessons import Lessons
from mlexplorer.workspace.lessons.shelf import assignment_names, bundled_names


def in_sight(picker):
    cards = [card for card in picker.cards if card.isVisible()]
    return [card.entry for card in sorted(cards, key=lambda card: (card.y(), card.x()))]


def search_for(app, words):
    app.click("Search…")
    QTest.keyClicks(app.picker.search, words)
    QTest.keyClick(app.picker.search, Qt.Key.Key_Return)
    app.settle()


def test_every_dataset_has_a_picture_of_its_own(app):
    app.click("More data…")
    assert {card.entry.key for card in app.picker.cards} == {*catalog(), *worlds()}
    images = [card.picture().toImage() for card in app.picker.cards]
    assert len({bytes(image.constBits()) for image in images}) == len(images)
    assert all(any(bytes(image.constBits())) for image in images)
    app.click(worlds()["cliff"].title, app.picker)
    assert app.snapshot.experiment.data == worlds()["cliff"].world


def test_every_model_view_and_lesson_has_a_picture_and_every_view_an_example(qapp):
    names = {"models": learners(), "views": all_views(), "lessons": [*bundled_names(), *assignment_names()]}
    assert not [(kind, name) for kind in names for name in names[kind] if stored_picture(kind, name).isNull()]
    assert json.loads(EXAMPLES.read_text("utf-8")).keys() == all_views().keys()


def test_models_that_suit_the_data_come_first_and_the_others_say_why_not(app):
    app.open("penguins")
    QTest.mouseClick(app.find(QComboBox, "Model"), Qt.MouseButton.LeftButton)
    app.settle()
    entries = in_sight(app.picker)
    assert len(entries) == len(learners())
    assert [entry.suits for entry in entries] == sorted((entry.suits for entry in entries), reverse=True)
    by_name = {entry.key: entry for entry in entries}
    assert by_name["logistic"].is_current and by_name["forest"].suits and not by_name["sarsa"].suits
    assert app.window.geometry().contains(app.picker.geometry())
    app.click("SARSA", app.picker)
    assert app.window.banner.notice.text == by_name["sarsa"].line
    assert app.snapshot.learner.name == "logistic"


def test_typing_narrows_the_list_and_the_keys_go_through_it(app):
    app.open("penguins")
    app.find(QComboBox, "Model").showPopup()
    QTest.keyClicks(app.picker.search, "TREE")
    app.settle()
    assert [entry.key for entry in in_sight(app.picker)][:2] == ["tree", "knn"]
    QTest.keyClicks(app.picker.search, " zebra")
    QTest.keyClick(app.picker.search, Qt.Key.Key_Return)
    assert not in_sight(app.picker)
    app.picker.search.setText("tree")
    for key in Qt.Key.Key_Down, Qt.Key.Key_Return:
        QTest.keyClick(app.picker.search, key)
    app.settle()
    assert app.snapshot.learner.name == "knn" and not app.picker


def test_tab_goes_through_the_cards_in_the_order_that_they_are_shown(app):
    app.click("Search…")
    QTest.keyClicks(app.picker.search, "data")
    app.settle()
    shown, reached = in_sight(app.picker), []
    for _ in shown:
        QTest.keyClick(app.picker.focusWidget(), Qt.Key.Key_Tab)
        reached.append(app.picker.focusWidget().entry)
    assert reached == shown
    QTest.keyClick(app.picker.focusWidget(), Qt.Key.Key_Tab)
    assert app.picker.focusWidget().text() == "Cancel"


def test_a_title_offers_the_views_that_apply(app):
    app.click(app.board.panes[1].title)
    assert {entry.key for entry in in_sight(app.picker)} == views_for(app.snapshot).keys()
    app.click("Predicted against actual", app.picker)
    assert app.board.names[1] == "predicted"
    app.from_title("Close this view", 1)
    assert app.board.names[1] is None


def test_a_titles_list_closes_when_its_view_goes(app):
    app.click(app.board.panes[1].title)
    app.board.set_views(["data"])
    app.settle()
    assert not app.picker


def test_with_no_feature_chosen_the_table_is_shown(app):
    usual = app.board.names
    app.click("height")
    assert app.board.names == ["table", None, None, None]
    app.click("height")
    assert app.board.names == usual


def test_the_search_reaches_data_models_views_commands_and_lessons(app):
    search_for(app, "penguins")
    assert app.snapshot.experiment.data.name == "penguins"
    search_for(app, "random forest")
    assert app.snapshot.learner.name == "forest"
    search_for(app, "confusion")
    assert "confusion" in app.board.names
    search_for(app, "undo")
    assert app.snapshot.learner.name == "logistic"
    search_for(app, "11. decision")
    app.wait_until(lambda: app.window.tool(Lessons).walk)
    assert app.window.tool(Lessons).walk.name == "11-trees"


@pytest.mark.parametrize(("words", "name"), [("bellman", "backup"), ("dropped units", "dropout")])
def test_a_view_that_does_not_apply_is_reached_through_an_example(app, words, name):
    search_for(app, words)
    assert name not in app.board.names
    app.click("Open an example")
    assert app.board.names[0] == name
