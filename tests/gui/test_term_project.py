"""Two whole projects, from a file to a report, on a 1366x768 screen."""

import html

import numpy as np
import pandas as pd
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QPushButton

from mlexplorer.data.sources import Builtin
from mlexplorer.data.split import Part
from mlexplorer.gui.analysis.prepare import PrepareDialog
from mlexplorer.gui.analysis.report import ReportDialog
from mlexplorer.gui.tools.projects import Projects
from mlexplorer.gui.tools.reporting import Reporting


@pytest.fixture
def opened(app, tmp_path):
    def open_as_a_file(source, target):
        table = source.load()
        frame = pd.DataFrame({c.name: [*map(c.text_of, c.values)] for c in table.columns if c.name != target})
        frame[target] = [*map(table.column(target).text_of, table.column(target).values)]
        frame[:1_200].to_csv(path := tmp_path / "mine.csv", index=False)
        app.window.resize(1366, 738)
        app.open(path)
        app.choose("Predict", target)
        return frame[:1_200]

    return open_as_a_file


def pick(menu, *titles):
    menu.aboutToShow.emit()
    action = next(each for each in menu.actions() if each.text() == titles[0])
    return pick(action.menu(), *titles[1:]) if titles[1:] else action.trigger()


def prepare(app):
    app.click("Prepare…")
    return next(dialog for dialog in app.window.findChildren(PrepareDialog) if dialog.isVisible())


def click_in(app, widget, box):
    app.drag(widget, widget.in_pixels(box).center())


def save_report(app, button, path):
    app.command("report")
    dialog = next(each for each in app.window.findChildren(ReportDialog) if each.isVisible())
    QTest.keyClicks(dialog.conclusion, "<b>Mine</b> & true")
    app.click(button, dialog)
    chooser = next(
        each for each in QApplication.topLevelWidgets() if isinstance(each, QFileDialog) and each.isVisible()
    )
    chooser.fileSelected.emit(str(path))
    chooser.reject()
    app.settle()
    return path.read_bytes()


def test_a_classification_project(app, opened, tmp_path):
    opened(Builtin(name="loans"), "defaulted")
    assert "F1 of 'yes'" in app.window.transport.status.text()
    app.click("Look first")
    assert [card.name for card in app.view("columns").answer.cards[:2]] == ["defaulted", "letters sent"]
    matrix = app.view("pairs").matrix
    click_in(app, matrix, matrix.cell(2, 1))
    assert app.board.names[:2] == ["data", "pairs"] and app.view("data").axes.inputs == matrix.pairs.names[1:3]
    app.click("letters sent")

    dialog = prepare(app)
    pick(dialog.formula.columns, "amount")
    pick(dialog.formula.functions, "÷")
    assert "cannot be read" in dialog.column_trouble.text() and not dialog.add.isEnabled()
    pick(dialog.formula.columns, "income")
    assert dialog.preview.blocks[0].headers == ("row", "amount", "income", "amount / income")
    app.click("Add", dialog)
    app.click("Close", dialog)
    assert "amount / income" in app.snapshot.table.features.inputs

    app.click("Compare")
    compare = app.view("compare")
    names = [row.name for row in compare.ranking.rows]
    assert {"Logistic regression", "Random forest", "Boosting", "baseline"} < set(names)
    assert "within the noise" in compare.verdict.text()
    app.from_title("Add to the report")
    result = compare.result
    click_in(app, compare.ranking, compare.ranking.line(names.index("Boosting")))
    assert app.snapshot.learner.name == "boosting" and app.snapshot.outcome and compare.result is result

    app.command("analyze-importance")
    assert {row.name for row in app.view("importance").ranking.rows[:3]} == {"amount", "income", "amount / income"}
    app.command("analyze-calibration")
    assert app.view("calibration").scene.counts.sum() == len(app.snapshot.table.rows(Part.VALIDATION))
    app.command("analyze-groups")
    assert app.view("groups").sheet.blocks[0].column("region") == ["east", "north", "south", "west", "all"]
    assert "sealed" in save_report(app, "Save as HTML…", tmp_path / "early.html").decode().partition("Result")[2]
    app.command("analyze-test-score")
    app.click("Reveal the test score")
    tested = app.view("test-score").sheet.blocks[1].column("test")

    page = save_report(app, "Save as HTML…", tmp_path / "report.html").decode()
    for said in (
        "1,200 rows",
        "as amount / income",
        "Not among the features: letters sent",
        "1 look at the test rows",
        "truly yes",
        *tested,
    ):
        assert html.escape(said) in page
    assert page.count("data:image/png") == 1 and "&lt;b&gt;Mine" in page and str(tmp_path) not in page


def test_a_regression_project(app, opened, tmp_path):
    opened(Builtin(name="ames"), "price")
    app.choose("Model", "Linear regression")
    dialog = prepare(app)
    pick(dialog.formula.functions, "log")
    pick(dialog.formula.columns, "living area")
    app.click("Add", dialog)
    pick(dialog.where.columns, "central air", "is yes")
    app.click("Apply", dialog)
    app.click(dialog.log)
    app.click("Close", dialog)
    choice = app.snapshot.table.choice
    assert (choice.computed[0].formula, choice.where) == ("log(`living area`)", '(`central air` = "yes")')
    assert app.snapshot.table.target_name == "log(price)"

    app.command("analyze-standard-errors")
    assert "not there" in app.view("standard-errors").sheet.blocks[0]
    app.click("Train to the end")
    assert app.view("standard-errors").sheet.blocks[0].headers[-1] == "p"
    app.from_title("Add to the report")
    app.command("analyze-residual-plots")
    view = app.view("residual-plots")
    for part, becomes in ("validation", Part.VALIDATION), ("train", Part.UNUSED):
        app.choose(view.part, part)
        worst = int(np.abs(view.scene.residuals).argmax())
        row = int(view.scene.rows[worst])
        app.drag_on(view.plots[1], view.plots[1].points[worst])
        assert app.view("table").leave_out.text() == f"Leave out row {row + 1:,}"
        app.click(app.view("table").leave_out)
        assert app.snapshot.table.parts[row] == becomes
    app.command("undo")
    assert app.snapshot.table.parts[row] == Part.TRAIN
    app.command("finish")
    app.from_title("Add to the report")
    assert save_report(app, "Save as PDF…", tmp_path / "report.pdf").count(b"/Subtype /Image") == 1


def test_a_report_is_work_that_is_saved_with_its_own_data_alone(app, tmp_path):
    projects, reporting = app.window.tool(Projects), app.window.tool(Reporting)
    assert not projects.is_modified
    written = reporting.add(app.board.panes[0])
    assert projects.is_modified
    projects._write(path := tmp_path / "p.mlexp")
    app.settle()
    app.open("iris")
    assert not reporting.write_up.items
    projects.open(path)
    app.settle()
    assert reporting.write_up == written and not projects.is_modified


def test_what_prepare_refuses_is_said_in_place_and_changes_nothing(app):
    app.open("loans")
    dialog, before = prepare(app), app.session.experiment
    for formula, said in (
        ("log(late before)", "has no value"),
        ("income.real", "arithmetic only"),
        ("3", "needs a column"),
    ):
        app.type(dialog.formula.text, formula)
        assert said in dialog.column_trouble.text() and app.session.experiment == before
    app.type(dialog.formula.text, 'defaulted = "yes"')
    assert len(app.snapshot.table.choice.computed) == 1 and len(app.snapshot.table.choice.inputs) == 6
    app.type(dialog.name, "risk")
    app.type(dialog.formula.text, "amount / income")
    app.type(dialog.where.text, "risk < 1")
    app.click(
        next(each for each in dialog.findChildren(QPushButton) if "Remove risk" in each.toolTip() and each.isVisible())
    )
    assert "no column named 'risk'" in dialog.column_trouble.text() and len(app.snapshot.table.choice.computed) == 2
    dialog.accept()


def test_pins_and_a_chosen_measure_in_compare_and_sweep(app):
    app.open("iris", "Decision tree")
    app.session.set_setting("max_depth", 1)
    app.settle()
    app.command("pin")
    app.choose("Model", "k nearest neighbors")
    app.command("analyze-compare")
    view = app.view("compare")
    app.choose("Measure", "AUC")
    pinned = next(row for row in view.ranking.rows if row.name.startswith("pin: "))
    assert view.result.measure.key == "auc" and pinned.remark == "worse"
    pick(view.menu, "Boosting")
    app.settle()
    assert "Boosting" not in [row.name for row in view.ranking.rows]
    app.command("sweep")
    app.choose("Measure", "Recall")
    assert app.view("sweep").result.measure.label == "macro recall"
