import csv
import io

import numpy as np
import pytest

from mlexplorer.data.split import Part
from mlexplorer.engine.race import Race
from mlexplorer.learners import registry
from mlexplorer.workspace.csv_export import as_number, as_text, curves_csv
from mlexplorer.workspace.predictions import objection, predicted, predicted_on_own_rows
from tests.helpers import finished, run_of
from tests.learners.test_contract import AGENTS, examples_for


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "  =1", "\t=1", "\r=1", "＝1", '"=1', "-inf"])
def test_a_formula_becomes_text(text):
    assert as_text(text).startswith("'")


@pytest.mark.parametrize("text", ["-1", "-1.5e-3", "a-b", "x=1", "café; tea", "two\nlines", ""])
def test_other_text_is_left_alone(text):
    assert as_text(text) == text


def test_a_formula_after_a_semicolon_becomes_text_too():
    assert as_text("a;=1+1") == "a;'=1+1"


def test_numbers_keep_every_digit():
    assert [as_number(v) for v in (-0.0, -3.0, 0.1 + 0.2, np.nan)] == ["0", "-3", "0.30000000000000004", ""]


def test_curves_hold_every_recorded_score_and_name_the_pins():
    race = Race(run_of("moons", "logistic"))
    race.advance(2)
    curves_csv(race.snapshot(), file := io.StringIO())
    rows = list(csv.DictReader(io.StringIO(file.getvalue())))
    assert [row["step"] for row in rows] == ["0", "1", "2"] and "run" not in rows[0]
    assert float(rows[2]["validation loss"]) == race.snapshot().scores["validation"]["loss"]
    race.pin(name="=mine")
    curves_csv(race.snapshot(), file := io.StringIO())
    assert [row["run"] for row in csv.DictReader(io.StringIO(file.getvalue()))] == ["this run"] * 3 + ["'=mine"] * 3


def test_own_rows_agree_with_the_score_and_test_rows_stay_sealed():
    snapshot = finished("penguins", "tree")
    table, parts = predicted_on_own_rows(snapshot), snapshot.table.parts
    guess, truth = table.column("prediction"), snapshot.table.target
    right = (guess.values == truth.values)[parts == Part.VALIDATION]
    assert right.mean() == pytest.approx(snapshot.scores["validation"]["accuracy"])
    assert (guess.missing == (parts == Part.TEST)).all()
    assert {table.column("part").text_of(code) for code in table.column("part").values[guess.missing]} == {
        "test (sealed)"
    }


@pytest.mark.parametrize("model", registry())
def test_every_learner_from_a_table_answers_every_row(model):
    run = run_of(examples_for(model)[-1], model)
    run.advance(6)
    if model in AGENTS:
        assert "world" in objection(run.snapshot())
    elif model == "diffusion":
        assert "makes new rows" in objection(run.snapshot())
    elif run.stage.learner.paradigm == "language":
        assert "use generate" in objection(run.snapshot())
    elif model == "tsne":
        assert "coordinates can be exported" in objection(run.snapshot())
    else:
        table = predicted(run.snapshot(), run.dataset)
        assert table.answers and not any(column.missing.any() for column in table.columns[-table.answers :])
