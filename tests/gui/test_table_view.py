import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.sources import Given
from mlexplorer.data.split import Part
from mlexplorer.gui.widgets.cell_grid import HEADER
from mlexplorer.scenes.data.query import Query


def click(app, view, row, place=0):
    view.grid.reveal_row(max(row, 0))
    app.drag(view.grid.viewport(), view.grid.box(row, place).center())


def texts(view, place):
    return [view.cells.cell(row, place).text for row in range(view.cells.rows)]


def counted(rows):
    x = np.arange(rows, dtype=float)
    return Dataset("Counts", (Column.of_numbers("x", np.where(x % 4 == 1, np.nan, x)), Column.of_numbers("y", -x)))


def test_a_row_selects_its_point_and_a_point_its_row(app):
    view, problem = app.view("table"), app.snapshot.table
    first, last = problem.rows(Part.TRAIN)[[0, -1]].tolist()
    click(app, view, first)
    at = [problem.table.column(name).values for name in ("height", "wingspan")]
    data = app.view("data")
    assert data.hands.picture.query_at[0] == at[0][first]
    QTest.keyClick(view.grid, Qt.Key.Key_Down)
    assert app.session.focus.query.row == min(row for row in range(first + 1, 99) if problem.parts[row] != Part.TEST)
    app.drag_on(data.plot, (at[0][last], at[1][last]))
    assert view.grid.chosen_row == last
    assert last in view.grid.rows_in_sight()


def test_test_rows_show_in_no_cell_count_or_order(app):
    app.session.open_data(Given(), counted(40))
    app.settle()
    view, parts = app.view("table"), app.snapshot.table.parts
    sealed = np.flatnonzero(parts == Part.TEST)
    assert [row for row, text in enumerate(texts(view, 0)) if text == "sealed"] == sealed.tolist()
    assert view.cells.row_label(sealed[0])[1] == "test"
    gaps = int(((np.arange(40) % 4 == 1) & (parts != Part.TEST)).sum())
    assert (view.cells.summary(2).missing, view.cells.summary(2).counts.sum()) == (gaps, 32 - gaps)
    click(app, view, int(sealed[0]))
    assert "is sealed" in app.window.banner.text.text()
    click(app, view, HEADER)
    assert texts(view, 0) == [f"{-row}" for row in np.flatnonzero(parts != Part.TEST)[::-1]] + ["sealed"] * 8
    assert view.cells.order[-8:].tolist() == sealed.tolist()


def test_predictions_follow_the_timeline_and_choices_are_kept(app):
    view = app.view("table")
    app.choose("Rows shown", "Validation rows")
    at_start = view.cells.cell(0, 1).text
    app.play_to_end()
    expected = app.snapshot.model.predict(app.snapshot.table.samples(Part.VALIDATION).x)[0]
    assert abs(float(view.cells.cell(0, 1).text) - expected) < 0.01
    app.board.rebuild()
    app.press("Home")
    assert app.view("table").cells.cell(0, 1).text == at_start


def test_pictures_show_as_pictures(app):
    app.open("digits")
    view = app.view("table")
    row = int(app.snapshot.table.rows(Part.TRAIN)[0])
    assert view.cells.cell(row, 2).picture.shape == (8, 8, 1)
    assert view.cells.summary(2).span == "8 × 8 pixels"


def test_a_long_table_is_predicted_only_where_it_is_seen(app):
    app.session.open_data(Given(), counted(200_000))
    app.settle()
    view, last = app.view("table"), int(app.snapshot.table.rows(Part.TRAIN)[-1])
    app.session.focus.set(query=Query(last))
    app.settle()
    assert last in view.cells.predictions
    assert len(view.cells.predictions) < 30
