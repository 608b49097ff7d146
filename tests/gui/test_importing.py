"""From a file, a folder or the clipboard to an open experiment."""

import threading

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication, QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLabel, QLineEdit

from mlexplorer.gui.importing import incoming
from mlexplorer.gui.panels.features import FeaturesPanel
from mlexplorer.gui.tools.importing import Importing
from mlexplorer.gui.widgets.cell_grid import HEADER
from tests.data.tables.helpers import xlsx
from tests.gui.driver import LEFT

TREES = "height,girth,zone,mass\n" + "".join(
    f"{n + 0.5},{n * 7 % 11},{n % 3},{2 * n + 1.25 + n % 4 / 8}\n" for n in range(30)
)


@pytest.fixture
def saved(tmp_path):
    def save(text, name="data.csv", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding=encoding)
        return tmp_path / name

    return save


def dialog_of(app):
    return app.window.tool(Importing).dialog


def drop(app, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    app.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier))
    app.settle()
    return dialog_of(app)


def pick_in_file_dialog(app, path):
    (chooser,) = [each for each in app.window.findChildren(QFileDialog) if each.isVisible()]
    filters = chooser.nameFilters()
    chooser.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    chooser.accept()
    app.settle()
    return filters


def headings(dialog):
    return {heading.name: heading.detail for heading in dialog.grid.cells.headings}


def first_row(dialog):
    return [dialog.grid.cells.cell(0, place).text for place in range(len(dialog.grid.cells.headings))]


def doubts(dialog):
    return {key: box.text.text() for key, box in dialog.controls.troubles.items() if box.isVisible()}


def click_heading(dialog, place, keys=Qt.KeyboardModifier.NoModifier):
    QTest.mouseClick(dialog.grid.viewport(), LEFT, keys, dialog.grid.box(HEADER, place).center().toPoint())


def test_an_ordinary_file_trains_after_four_clicks(app, saved):
    app.click("Open file…")
    filters = pick_in_file_dialog(app, saved(TREES))
    assert {"Projects (*.mlexp)", "Lessons (*.mllesson)", "All files (*)"} < set(filters)
    dialog = dialog_of(app)
    assert headings(dialog)["mass"] == "number · target"
    assert not doubts(dialog)
    app.click("Open", dialog)
    app.play_to_end()
    assert app.snapshot.scores["validation"]["r2"] > 0.999


def test_an_ambiguous_mark_is_asked_beside_its_control(app, saved):
    dialog = drop(app, saved("x;y\n" + "".join(f"{n}.500;{n % 7}\n" for n in range(1, 20))))
    assert "could be 1.5 or 1500" in doubts(dialog)["decimal"]
    assert "--" not in doubts(dialog)["decimal"]
    assert not dialog.open_button.isEnabled()
    app.choose("Decimal mark", "Comma (1.234,5)", dialog)
    assert (doubts(dialog), first_row(dialog)) == ({}, ["1500", "1"])
    app.click("Open", dialog)
    assert app.snapshot.experiment.data.options.model_dump(exclude_defaults=True) == {"decimal": "comma"}


def test_dates_become_a_feature_once_their_order_is_known(app, saved):
    dialog = drop(app, saved("day,level\n" + "".join(f"{n:02}/02/2024,{n * 1.5}\n" for n in range(1, 13))))
    assert "day or the month first" in doubts(dialog)["date_order"]
    app.choose("Date order", "Day first", dialog)
    app.click("Open", dialog)
    app.play_to_end()
    assert app.window.findChild(FeaturesPanel).chips["day"].isChecked()
    assert app.snapshot.scores["train"]["r2"] > 0.999


def test_encoding_separator_header_and_markers_update_the_table(app, saved):
    dialog = drop(app, saved("вес:b\n1:x\n2:5\n3:6\n4:7\n", encoding="cp1251"))
    app.choose("Encoding", "cp1251 (Cyrillic)", dialog)
    app.choose("Separator", "Another character…", dialog)
    QTest.keyClicks(dialog.controls.other, ":")
    app.settle()
    assert list(headings(dialog)) == ["вес", "b"]
    dialog.controls.markers.selectAll()
    QTest.keyClicks(dialog.controls.markers, "x, 1")
    app.wait_until(lambda: first_row(dialog) == ["–", "–"])
    app.choose("Header row", "Row 2: 1, x", dialog)
    assert list(headings(dialog)) == ["1", "x"]
    app.click("As in the file", dialog)
    assert (first_row(dialog), dialog.grid.cells.row_label(1)) == (["вес", "b"], ("2", "header"))


def test_a_code_for_missing_is_settled_by_one_click(app, saved):
    dialog = drop(app, saved(TREES + "-999,1,1,1\n-999,2,0,5\n"))
    assert dialog.grid.cells.summary(0).missing == 2
    app.click("Keep -999 as a number", dialog)
    assert (doubts(dialog), dialog.grid.cells.summary(0).missing) == ({}, 0)


def test_a_code_for_missing_is_named_after_opening_and_one_click_undoes_it(app, saved):
    app.window.tool(Importing)._is_starting = True
    assert drop(app, saved(TREES + "-999,1,1,1\n-999,2,0,5\n")) is None
    assert app.snapshot.dataset.column("height").gaps == 2
    assert "−999 counts as missing in 'height'" in app.window.banner.text.text()
    app.click("Keep -999 as a number")
    assert app.snapshot.dataset.column("height").values.min() == -999


def test_another_sheet(app, tmp_path):
    path = tmp_path / "book.xlsx"
    path.write_bytes(xlsx(One=[["a", "b"], [1, 2], [3, 5]], Two=[["c", "d"], [7, 8], [9, 4]]))
    dialog = drop(app, path)
    assert not dialog.controls.choices["separator"].isVisible()
    app.choose("Sheet", "Two", dialog)
    assert first_row(dialog) == ["7", "8"]


def test_kinds_and_target_are_kept_and_can_be_changed_later(app, saved):
    dialog = drop(app, saved(TREES))
    click_heading(dialog, 1)
    click_heading(dialog, 2, Qt.KeyboardModifier.ShiftModifier)
    app.choose("Column kind", "Category", dialog)
    app.choose("Predict", "zone", dialog)
    app.click("Open", dialog)
    assert app.snapshot.table.classes == ("0", "1", "2")
    app.click("mass")
    app.click("Import settings…")
    dialog = dialog_of(app)
    assert list(headings(dialog).values()) == ["number", "category", "category · target", "number"]
    click_heading(dialog, 1)
    app.choose("Column kind", "Auto", dialog)
    app.click("Open", dialog)
    assert app.snapshot.table.features.space.names == ("height", "girth")


def test_kinds_of_columns_that_are_renamed_are_dropped(app, saved):
    dialog = drop(app, saved(TREES))
    click_heading(dialog, 1)
    app.choose("Column kind", "Text", dialog)
    app.choose("Header row", "No header", dialog)
    assert "column 1" in headings(dialog)


def test_pasting_goes_to_a_text_field_if_one_has_the_keyboard(app):
    QGuiApplication.clipboard().setText(TREES.replace(",", "\t"))
    field = app.find(QLineEdit, "Points")
    field.setFocus()
    QTest.keyClick(field, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    assert dialog_of(app) is None
    assert "girth" in field.text()
    field.undo()
    field.clearFocus()
    app.press("Ctrl+V")
    app.click("Open", dialog_of(app))
    assert (app.snapshot.dataset.title, app.snapshot.dataset.rows) == ("Pasted cells", 30)
    app.command("import settings")
    app.choose("Header row", "No header", dialog_of(app))
    app.click("Open", dialog_of(app))
    assert app.snapshot.dataset.rows == 31


def test_nothing_to_paste(app):
    QGuiApplication.clipboard().clear()
    app.command("paste")
    assert "nothing to paste" in app.window.banner.text.text()


@pytest.mark.parametrize("how", ["menu", "drop"])
def test_a_folder_opens_without_a_preview(app, tmp_path, how):
    for shade, name in enumerate(["dark", "light"]):
        (tmp_path / "shades" / name).mkdir(parents=True)
        for n in range(5):
            Image.fromarray(np.full((4, 4), 200 * shade + n, np.uint8)).save(tmp_path / "shades" / name / f"{n}.png")
    if how == "menu":
        app.command("open folder")
        pick_in_file_dialog(app, tmp_path / "shades")
    else:
        drop(app, tmp_path / "shades")
    assert app.snapshot.table.classes == ("dark", "light")
    assert not app.window.commands["import settings"].isEnabled()


@pytest.mark.parametrize(("text", "asks"), [(TREES, False), (TREES + "-999,1,1,1\n", True), ('{"a": 1}', True)])
def test_a_file_from_the_command_line_asks_only_if_it_must(app, saved, text, asks):
    app.window.tool(Importing)._is_starting = True
    assert (drop(app, saved(text)) is not None) == asks
    assert (app.snapshot.dataset.title == "data.csv") != asks


def test_a_doubt_in_later_rows_is_shown_before_the_table_opens(app, saved):
    dialog = drop(app, saved(TREES + TREES.partition("\n")[2] * 50 + "-999,1,1,1\n"))
    assert not doubts(dialog)
    app.click("Open", dialog)
    assert "−999" in doubts(dialog)["missing_markers"]
    app.click("Open", dialog)
    assert app.snapshot.dataset.rows == 1531


def test_a_hasty_open_does_not_skip_a_doubt(app, saved):
    dialog = app.window.tool(Importing).preview(incoming.Incoming(saved(TREES + "-999,1,1,1\n")))
    app.click(dialog.open_button)
    assert "−999" in doubts(dialog)["missing_markers"]
    assert "mass" in headings(dialog)


def test_a_failed_or_cancelled_load_changes_nothing(app, saved, monkeypatch):
    app.press("Right", times=3)
    before, path = app.snapshot, saved(TREES)
    dialog = drop(app, path)
    path.unlink()
    app.click("Open", dialog)
    assert "cannot be read" in dialog.problem.text.text()

    def endless(path, options, progress):
        assert threading.current_thread() is not threading.main_thread()
        while not threading.Event().wait(0.01):
            progress(0.5)

    monkeypatch.setattr(incoming, "read_path", endless)
    QTest.mouseClick(dialog.open_button, LEFT)
    app.wait_until(lambda: dialog.bar.isVisible() and dialog.bar.value() > 0)
    app.click("Cancel", dialog)
    assert app.snapshot is before
    assert app.session.history.undo_label is None


def test_a_table_that_cannot_train_opens_with_a_sentence(app, saved):
    app.click("Open", drop(app, saved("x,y\n1.5,2\n")))
    assert app.snapshot.dataset.title == "data.csv"
    assert app.window.banner.text.text() == "Learning needs at least 2 training rows, and there is 1."
    assert (app.board.names[0], app.snapshot.learner.name) == ("table", "linear")
    app.click("Open", drop(app, saved(TREES)))
    assert app.board.names[0] == "data"
    assert None not in app.board.names


def test_markup_stays_text(app, saved):
    dialog = drop(app, saved(TREES.replace("girth", "<b>a&b</b>"), name="<i>x.csv"))
    tip = dialog.grid.tip_at(dialog.grid.box(HEADER, 1).center().toPoint())
    assert QTextDocumentFragment.fromHtml(tip).toPlainText().startswith("<b>a&b</b>")
    click_heading(dialog, 1)
    shown = [each for each in dialog.findChildren(QLabel) if "<b>" in each.text()]
    assert shown
    assert all(each.textFormat() == Qt.TextFormat.PlainText for each in shown)


def test_any_of_many_columns_can_be_found_and_chosen(app, saved):
    values = np.random.default_rng(0).random((12, 300)).round(4).astype(str)
    rows = [[f"gene{n}" for n in range(300)], *values]
    app.click("Open", drop(app, saved("\n".join(map(",".join, rows)))))
    panel = app.window.findChild(FeaturesPanel)
    app.click(f"{299 - len(panel.chips)} more…")
    app.type("Find a column", "E288")
    app.click("gene288")
    assert "gene288" not in app.snapshot.table.choice.inputs
