import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import mlexplorer
from mlexplorer import InputError, InputWarning
from mlexplorer.data import formulas
from mlexplorer.data.edits import PointEdit
from mlexplorer.data.sources import DataFile
from mlexplorer.data.split import Part
from mlexplorer.engine.changes import DataChange
from mlexplorer.engine.run import Run
from mlexplorer.scenes.data.axes import Axes, Bounds, slice_caption
from mlexplorer.scenes.data.grids import grid
from mlexplorer.scenes.data.query import Query
from mlexplorer.scenes.data.table import ordered_rows
from mlexplorer.workspace.new_rows import read_for
from mlexplorer.workspace.predictions import predicted_on_own_rows, scored
from mlexplorer.workspace.script_export import script_of


@pytest.fixture
def homes():
    rng = np.random.default_rng(0)
    area, rooms = rng.uniform(30, 200, 200), rng.integers(1, 7, 200)
    kind = rng.choice(["flat", "house", "barn"], 200)
    price = np.exp(3 + np.log(area) + 0.2 * (kind == "house") + rng.normal(0, 0.1, 200))
    return pd.DataFrame({"area": area, "rooms": rooms, "kind": kind, "price": price})


def train(frame, model="linear", target="price", **options):
    return mlexplorer.train(frame, model=model, target=target, **options)


def with_features(run, **changes):
    experiment = run.run.experiment
    return Run(experiment.edit(features=experiment.features.edit(**changes)), run.run.dataset).snapshot()


def test_a_computed_column_is_like_one_from_the_file(homes):
    computed = train(homes, add={"space": "area / rooms", "big": "log(space) > 3"})
    space = homes.area / homes.rooms
    ready = train(homes.assign(space=space, big=1.0 * (np.log(space) > 3)))
    assert computed.report()["coefficients"] == pytest.approx(ready.report()["coefficients"])
    assert computed.report()["metrics"]["validation"] == pytest.approx(ready.report()["metrics"]["validation"])


def test_new_rows_need_only_the_sources(homes, tmp_path):
    run = train(homes, add={"space": "area / rooms", "flat": 'kind = "flat"'}, features=["space", "flat"])
    found = run.report()
    expected = found["intercept"] + 20 * found["coefficients"]["space"] + found["coefficients"]["flat"]
    (path := tmp_path / "new.csv").write_text("kind,rooms,area,space\nFlat,3,60,999\n")
    assert run.predict(path) == pytest.approx([expected])
    assert run.predict({"kind": ["flat"], "rooms": [3], "area": [60]}) == pytest.approx([expected])


def test_what_uses_the_target_is_no_feature(homes):
    add = {"rate": "price / area", "twice": "2 * rate"}
    assert {"rate", "twice"}.isdisjoint(train(homes, add=add).report()["coefficients"])
    with pytest.raises(InputError, match="'twice' is computed from the target"):
        train(homes, add=add, features=["area", "twice"])


def test_a_computed_target_is_not_predicted_from_its_source(homes):
    run = train(homes, "tree", "dear", add={"dear": "price > 2500", "half": "price / 2"})
    assert run.run.snapshot().table.choice.inputs == ("area", "rooms", "kind")
    assert set(run.predict(homes.drop(columns="price"))) == {0, 1}


def test_a_value_that_does_not_exist_is_not_filled_in_as_a_gap(homes):
    with pytest.raises(InputError, match=r"log\(rooms - 1\) has no value in \d+ rows"):
        train(homes, add={"spare": "log(rooms - 1)"})
    assert "spare" in train(homes, add={"spare": "log(rooms - 1)"}, where="rooms > 1").report()["coefficients"]
    assert "spare" in train(homes, add={"spare": "if(rooms > 1, log(rooms - 1), gap)"}).report()["coefficients"]


def test_a_filter_moves_no_row_to_another_part_and_unseals_none(homes):
    run = train(homes)
    before, after = run.run.snapshot().table, with_features(run, where="area > 100", left_out=[0, 1, 2])
    kept = (homes.area > 100).to_numpy() & (np.arange(200) > 2)
    assert np.array_equal(after.table.parts, np.where(kept, before.parts, Part.UNUSED))
    assert np.array_equal(after.table.dealt == Part.TEST, before.parts == Part.TEST)
    assert not np.isin(ordered_rows(after.table, Part.UNUSED, None, False), before.rows(Part.TEST)).any()
    assert predicted_on_own_rows(after).column("prediction").missing[before.rows(Part.TEST)].all()


def test_a_class_that_is_filtered_out_is_none_of_the_models(homes):
    run = train(homes, "logistic", "kind", where='kind != "barn"')
    assert run.report()["classes"] == ["flat", "house"]
    assert list(run.compare("tree").status) == ["scored", "scored"]


@pytest.mark.parametrize(("where", "cause"), [("area > 999", "leaves no rows"), ("area + 1", "true or false")])
def test_a_filter_that_will_not_do(homes, where, cause):
    with pytest.raises(InputError, match=cause):
        train(homes, where=where)


def test_new_rows_outside_the_filter_are_answered_with_a_note_and_not_scored(homes):
    run = train(homes, where="area > 100")
    with pytest.warns(InputWarning, match="no rows like 1 of these"):
        assert np.isfinite(run.predict({"area": [50, 150], "rooms": [1, 2], "kind": ["flat"] * 2})).all()
    assert run.score(homes[:50]) == run.score(homes[:50].query("area > 100"))


def test_a_log_target_is_scored_and_predicted_in_its_own_units(homes):
    run = train(homes, add={"size": "log(area)"}, features=["size", "kind"], target_scale="log")
    problem, found = run.run.snapshot().table, run.report()
    assert found["coefficients"]["size"] == pytest.approx(1, abs=0.05)
    held_out, mean = homes.iloc[problem.rows(Part.VALIDATION)], homes.price[problem.rows(Part.TRAIN)].mean()
    errors = run.predict(held_out) - held_out.price
    assert found["metrics"]["validation"]["mae"] == pytest.approx(errors.abs().mean())
    assert found["metrics"]["validation"]["r2"] == pytest.approx(1 - (errors**2).mean() / held_out.price.var(ddof=0))
    assert found["baseline"]["validation"]["mae"] == pytest.approx((held_out.price - mean).abs().mean())
    assert run.score(held_out)["mae"] == pytest.approx(errors.abs().mean())
    logged, plain = run.sweep({"target_scale": ["log", "plain"]}, metric="rmse")["mean"]
    assert 100 < logged < plain


def test_a_log_target_needs_amounts_above_zero(homes):
    with pytest.raises(InputError, match="no value in 1 row"):
        train(homes.assign(price=[0, *homes.price[1:]]), target_scale="log")
    with pytest.raises(InputError, match="no logarithm"):
        train(homes, "logistic", "kind", target_scale="log")


def test_a_computed_column_follows_an_edit_of_its_source(homes):
    run = train(homes, add={"space": "area / rooms"}).run
    edit = DataChange(step=0, point=PointEdit(row=3, cells=(("area", 120.0), ("rooms", 4.0))))
    table = Run(run.experiment.with_change(edit), run.dataset).snapshot().table.table
    assert table.column("space").values[2:4] == pytest.approx([homes.area[2] / homes.rooms[2], 30])


@pytest.mark.parametrize("model", ["linear", "boosting"])
def test_it_is_all_saved_and_exported(homes, tmp_path, model):
    options = {"add": {"space": "area / rooms"}, "features": ["space"], "where": 'kind != "barn"'}
    run = train(homes, model, target_scale="log", **options)
    run.save(path := tmp_path / "homes.mlexp")
    again = mlexplorer.load(path)
    assert again.report()["metrics"] == run.report()["metrics"]
    assert np.array_equal(again.run.snapshot().table.dealt, run.run.snapshot().table.dealt)
    (script := tmp_path / "homes.py").write_text(script_of(again.run.snapshot()), encoding="utf-8")
    printed = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True).stdout
    assert f"{run.report()['metrics']['validation']['r2']:.6g}" in printed


def test_a_language_model_does_not_pass_over_a_filter():
    with pytest.raises(InputError, match="no formulas or filter"):
        mlexplorer.start(["anna", "bo", "cy"] * 9, model="ngram", where="length(text) > 2")


def test_a_file_is_scored_by_a_target_of_whole_numbers(homes, tmp_path):
    homes = homes.assign(price=homes.price.round().astype(int))
    run, new = train(homes[:150]), homes[150:]
    new.to_csv(tmp_path / "new.csv", index=False)
    snapshot = run.run.snapshot()
    scores, _, rows = scored(snapshot, read_for(snapshot, DataFile(path=str(tmp_path / "new.csv"))))
    errors = run.predict(new) - new.price.to_numpy()
    assert (rows, scores["mae"]) == (50, pytest.approx(np.abs(errors).mean()))


def test_a_log_target_raises_no_question_and_its_loss_says_so(homes):
    snapshot = train(homes, target_scale="log").run.snapshot()
    assert not snapshot.table.questions
    assert snapshot.measures[0].label == "mean squared error of the log"


def test_a_computed_column_follows_the_axis_that_it_is_computed_from(homes):
    problem = with_features(
        train(homes),
        computed=[{"name": "big", "formula": "area > 100"}],
        columns=["area", "rooms", "big"],
        scale="none",
    ).table
    on, big = grid(problem, Axes("area", None), Bounds(50, 150, 0, 1), 10), problem.features.space.names.index("big")
    assert on.features[:, big].tolist() == (on.xs > 100).tolist()
    assert "big" not in slice_caption(problem, Axes("area", None))
    small = next(row for row in problem.rows(Part.TRAIN) if homes.area[row] < 100)
    assert Query(small).with_value("area", 120).features(problem)[0, big] == 1


def test_a_name_with_its_unit_is_typed_as_it_is_shown(homes):
    run = train(homes.rename(columns={"area": "area (sq m)"}), where="area (sq m) < 100")
    assert len(run.run.snapshot().table.filtered_out) == (homes.area >= 100).sum()


def test_a_chain_of_formulas_is_read_a_few_times_and_not_once_for_each_link(homes, monkeypatch):
    read, columns_in = [], formulas.columns_in
    monkeypatch.setattr(formulas, "columns_in", lambda *arguments: read.append(1) or columns_in(*arguments))
    chain = {"c0": "area"} | {f"c{link + 1}": f"sqrt(c{link})" for link in range(19)}
    mlexplorer.start(homes, target="price", model="tree", add=chain)
    assert len(chain) <= len(read) <= 5 * len(chain)
