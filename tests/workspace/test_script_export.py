"""Every exported script is run, and must give the numbers of the run that it came from."""

import ast
import inspect
import itertools
import os
import subprocess
import sys

import numpy as np
import pytest

import mlexplorer
from mlexplorer.core.discovery import classes_in
from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import Learner
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.edits import PointEdit
from mlexplorer.data.features.choice import Term
from mlexplorer.data.sources import source_named
from mlexplorer.data.split import Part
from mlexplorer.engine import own_code
from mlexplorer.engine.changes import DataChange, Move, SettingChange
from mlexplorer.engine.report import report
from mlexplorer.numerics.optimizers import OPTIMIZERS
from mlexplorer.workspace.script_export import script_of
from tests.helpers import demonstrated, run_of, table

ODD_NAMES = ['a"b', 'it\'s "both"', '"""\nimport os #? x', "back\\", "$steps ${x}", "größe\u2028身長", "{x}\x1b[2J\0"]


def matches(run, numpy_alone=True, tolerance=1e-9):
    snapshot, space = run.snapshot(), {"__name__": "__main__"}
    script = script_of(snapshot)
    exec(compile(script, "script.py", "exec"), space)
    result, expected = space["result"], report(snapshot)
    imported = {node.names[0].name for node in ast.walk(ast.parse(script)) if isinstance(node, ast.Import)}
    assert ("mlexplorer" not in imported) == numpy_alone
    if not numpy_alone:
        assert (result["steps"], result["metrics"]) == (expected["steps"], expected["metrics"])
        return script
    for part, scores in snapshot.scores.items():
        assert result[part] == pytest.approx(scores, rel=tolerance, abs=1e-12)
    assert result["parameters"] == pytest.approx(run.state.parameters, rel=tolerance, abs=tolerance)
    if isinstance(expected.get("intercept"), float):
        assert result["intercept"][0] == pytest.approx(expected["intercept"], rel=tolerance * 100)
        assert result["coefficients"][:, 0] == pytest.approx(list(expected["coefficients"].values()), tolerance * 100)
    return script


def advanced(run, steps):
    run.advance(steps)
    return run


def change(run, kind, **fields):
    run.revise(run.experiment.with_change(kind(step=run.step, **fields)))


@pytest.mark.parametrize(("optimizer", "penalty"), list(itertools.product(OPTIMIZERS, ["none", "l1", "l2"])))
def test_every_optimizer_and_penalty(optimizer, penalty):
    for data, model, size in ("wingspan", "linear", "all"), ("iris", "logistic", 16), ("moons", "mlp", 32):
        run = run_of(data, model, optimizer=optimizer, penalty=penalty, batch_size=size, seed=3)
        matches(advanced(run, 25))


@pytest.mark.parametrize(
    ("data", "model", "settings"),
    [
        *(("auto-mpg", m, {"loss": loss}) for m in ("linear", "mlp") for loss in ("squared", "absolute", "huber")),
        *((data, "logistic", {"loss": loss}) for data in ("moons", "penguins") for loss in ("log", "hinge")),
        *(("penguins", "mlp", {"activation": name}) for name in ("tanh", "relu", "sigmoid", "linear")),
        ("moons", "mlp", {"hidden": "none"}),
        ("moons", "logistic", {"features": {"scale": "none"}, "split": "100/0/0", "decay": 0.1}),
        ("moons", "logistic", {"features": {"scale": "minmax", "degree": 3}}),
    ],
)
def test_every_loss_activation_and_scaling(data, model, settings):
    matches(advanced(run_of(data, model, optimizer="adam", **settings), 20))


@pytest.mark.parametrize("penalty", ["none", "l1", "l2"])
@pytest.mark.parametrize(
    ("data", "model", "settings"),
    [
        ("auto-mpg", "linear", {}),
        ("auto-mpg", "linear", {"loss": "huber"}),
        ("wingspan", "linear", {"features": {"degree": 5}}),
        ("moons", "logistic", {}),
        ("iris", "logistic", {}),
    ],
)
def test_newtons_method(data, model, settings, penalty):
    matches(advanced(run_of(data, model, optimizer="newton", penalty=penalty, **settings), 3), tolerance=1e-6)


@pytest.mark.parametrize(("data", "features"), [("spirals", {}), ("penguins", {}), ("auto-mpg", {"degree": 2})])
def test_a_long_noisy_run_of_a_network_does_not_drift(data, features):
    run = run_of(data, "mlp", batch_size=8, learning_rate=0.1, features=features, stop={"early": "off"})
    matches(advanced(run, 1_500))


@pytest.mark.parametrize(("model", "optimizer"), [("linear", "adam"), ("linear", "sgd"), ("mlp", "momentum")])
def test_live_changes_hand_moves_and_edited_points(model, optimizer):
    run = run_of("wingspan", model, optimizer=optimizer, loss="huber")
    rows, training = run.dataset.rows, run.snapshot().table.rows(Part.TRAIN)
    sealed = int(run.snapshot().table.rows(Part.TEST)[0])
    for kind, fields in [
        (SettingChange, {"setting": "batch_size", "value": 7}),
        (DataChange, {"point": PointEdit(row=rows, cells=(("height", 70.0), ("wingspan", 95.0)))}),
        (SettingChange, {"setting": "penalty", "value": "l1"}),
        (Move, {"handle": "parameters", "values": tuple(np.linspace(-1, 1, len(run.state.parameters)))}),
        (DataChange, {"point": PointEdit(row=int(training[3]), part=Part.UNUSED)}),
        (DataChange, {"point": PointEdit(row=sealed, part=Part.TRAIN)}),
        (SettingChange, {"setting": "penalty", "value": "l2"}),
        (DataChange, {"point": PointEdit(row=rows + 1, cells=(("wingspan", 60.0),))}),
        (SettingChange, {"setting": "batch_size", "value": "all"}),
        (DataChange, {"point": PointEdit(row=int(training[0]), cells=(("height", 90.0),))}),
    ]:
        run.advance(4)
        change(run, kind, **fields)
        matches(run)
    matches(advanced(run, 5))
    run.seek(10)
    matches(run)


def test_the_model_the_loss_and_the_optimizer_are_the_text_that_ran():
    run = advanced(run_of("moons", "mlp", optimizer="rmsprop"), 3)
    script, learner = matches(run), run.stage.learner
    for ran in learner.algorithm.forward, learner.rule().update, learner.criterion(run.stage.problem.task).value:
        assert inspect.getsource(ran) in script
    assert "def adam" not in script and "np.einsum" not in script


def test_a_large_network_keeps_its_single_precision():
    data = source_named("breast-cancer").load()
    run = advanced(run_of(data, "mlp", hidden=200, batch_size=32), 40)
    assert run.stage.learner.precision == "single"
    matches(run, tolerance=1e-6)


def test_a_learner_of_ones_own_is_in_its_script(tmp_path):
    (tmp_path / "mine.py").write_text(own_code.template("classifier"), encoding="utf-8")
    run = mlexplorer.start("moons", model=tmp_path / "mine.py").advance(5).run
    assert "def scores" in matches(run, numpy_alone=False)


def test_points_painted_on_an_empty_canvas():
    run = run_of("canvas", "logistic")
    with pytest.raises(InputError, match="no run to export"):
        script_of(run.snapshot())
    problem, rng = run.snapshot().table, np.random.default_rng(0)
    for row in range(12):
        cells = (
            *zip(problem.choice.inputs, rng.normal(size=2), strict=True),
            (problem.target_name, problem.classes[row % 2]),
        )
        change(run, DataChange, point=PointEdit(row=row, cells=cells))
    matches(advanced(run, 10))


def odd_table():
    rng = np.random.default_rng(1)
    columns = {name: np.where(rng.random(80) < 0.1, np.nan, rng.normal(size=80)) for name in ODD_NAMES[:-2]}
    levels = [ODD_NAMES[index] for index in rng.choice(7, 70, p=[0.1, 0.4, *[0.1] * 5])]
    columns[ODD_NAMES[-2]] = [*levels, "", "", *(f"rare {index}" for index in range(8))]
    return table(**columns, **{ODD_NAMES[-1]: [ODD_NAMES[index] for index in rng.integers(4, 7, size=80)]})


@pytest.mark.parametrize("model", ["logistic", "mlp", "knn"])
@pytest.mark.parametrize("missing", ["impute", "drop"])
def test_odd_names_gaps_rare_levels_and_derived_terms(model, missing, capsys):
    terms = Term(kind="sine", columns=(ODD_NAMES[2],)), Term(columns=(ODD_NAMES[0], ODD_NAMES[3]))
    run = run_of(odd_table(), model, features={"terms": terms, "missing": missing, "columns": ODD_NAMES[:-1]})
    script = matches(advanced(run, 2), numpy_alone=model != "knn", tolerance=1e-6)
    assert "\x1b" not in script + capsys.readouterr().out


@pytest.mark.parametrize("model", ["logistic", "tree"])
def test_a_large_table_is_packed(model):
    rng = np.random.default_rng(0)
    data = table(
        a=rng.normal(size=20_000),
        b=list(rng.choice(["p", "q"], 20_000)),
        c=rng.normal(size=20_000),
        y=list(rng.choice(["u", "v"], 20_000)),
    )
    assert len(matches(advanced(run_of(data, model), 2), model == "logistic").splitlines()) < 400


OTHERS = [kind for kind in classes_in("mlexplorer.learners", Learner) if kind.name not in ("linear", "logistic", "mlp")]


@pytest.mark.parametrize("kind", OTHERS, ids=lambda kind: kind.name)
def test_every_other_learner_goes_through_the_api(kind):
    data = "digits" if kind.reads_pictures else "moons" if "classes" in kind().predicts() else "wingspan"
    run = run_of({"reinforcement": "grid-4x3", "language": "auto-mpg"}.get(kind.paradigm, data), kind.name, seed=2)
    matches(advanced(run, 4), numpy_alone=False)


def test_the_api_script_replays_changes_worlds_pictures_and_texts():
    run = advanced(run_of("moons", "kmeans"), 1)
    x, y = run.snapshot().table.choice.inputs
    change(run, DataChange, point=PointEdit(row=run.dataset.rows, cells=((x, 3.0), (y, 3.0))))
    matches(advanced(run, 3), numpy_alone=False)
    run = advanced(run_of(demonstrated("grid-4x3"), "q-learning"), 20)
    change(run, SettingChange, setting="learning_rate", value=0.9)
    matches(advanced(run, 20), numpy_alone=False)
    for name in "digits", "reviews":
        data = source_named(name).load()
        matches(advanced(run_of(data.take(np.arange(0, data.rows, 10)), "logistic"), 3), numpy_alone=False)


def test_an_early_stop_is_exported_at_its_best_step():
    run = run_of("moons", "mlp", learning_rate=0.3, stop={"early": "on", "patience": 5})
    run.finish()
    assert run.step < run.frontier
    matches(run)


def test_it_runs_alone_prints_the_result_and_holds_nothing_sealed(tmp_path):
    x = np.arange(50.0) + 1_000.25
    data = Dataset(
        "t",
        (Column.of_numbers("x", x), Column.of_labels("secret", ["hush"] * 50), Column.of_numbers("y", 3 * x + 2)),
        target="y",
    )
    run = run_of(data, "linear", optimizer="newton", features={"columns": ("x",)})
    run.finish()
    script = script_of(run.snapshot())
    (tmp_path / "script.py").write_text(script, encoding="utf-8")
    done = subprocess.run([sys.executable, "-I", "script.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-2:] == ["intercept 2", "'x' 3"]
    assert "hush" not in script
    assert not any(str(x[row]) in script for row in run.snapshot().table.rows(Part.TEST))


@pytest.mark.parametrize("model", ["linear", "glm"])
def test_any_name_can_be_piped_on_windows(tmp_path, model):
    x = np.arange(50.0)
    data = Dataset("t", (Column.of_numbers("Δt", x), Column.of_numbers("y", 3 * x + x % 3 + 2)), target="y")
    (tmp_path / "script.py").write_text(script_of(advanced(run_of(data, model), 2).snapshot()), encoding="utf-8")
    as_on_windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, env=as_on_windows)
    assert done.returncode == 0 and "Δt" in done.stdout.decode(), done.stderr


@pytest.mark.parametrize(("data", "model"), [("moons", "logistic"), ("three-blobs", "mlp"), ("moons", "knn")])
def test_a_threshold_is_in_the_script(data, model):
    run = advanced(run_of(data, model), 9)
    usual = run.snapshot().scores
    run.revise(run.experiment.edit(threshold={"positive": "A", "value": 0.95}))
    assert run.snapshot().scores != usual
    matches(run, numpy_alone=model != "knn")


@pytest.mark.parametrize("penalty", ["none", "l1", "l2"])
@pytest.mark.parametrize(
    ("model", "settings"),
    [("linear", {"batch_size": 16}), ("linear", {"optimizer": "newton"}), ("mlp", {"optimizer": "sgd"})],
)
def test_the_loss_convention(model, settings, penalty):
    run = run_of("wingspan", model, loss="half-squared", reduction="sum", penalty=penalty, strength=0.5, **settings)
    matches(advanced(run, 12), tolerance=1e-6)


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_a_worked_example(scale):
    matches(advanced(run_of("worked-example", "mlp", split="100/0/0", features={"scale": scale}), 3))
