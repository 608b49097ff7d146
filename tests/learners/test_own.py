"""A learner of one's own: what it gets, and what is said of its mistakes."""

import json
import re
import threading
import time

import numpy as np
import pytest
from sklearn.linear_model import Perceptron

import mlexplorer
from mlexplorer.cli import main
from mlexplorer.core.errors import CodeError, InputError
from mlexplorer.engine import own_code
from mlexplorer.engine.listings import copy_of, listing
from mlexplorer.engine.race import rivals_of
from mlexplorer.learn import Regressor, setting
from mlexplorer.learners import registry
from mlexplorer.learners.own import loading
from mlexplorer.workspace import project
from tests.helpers import finished, run_of, same_state, table

DATA = {"regressor": "line", "loss": "line", "optimizer": "line", "agent": "cliff", "clusterer": "three-blobs"}
DATA |= {"classifier": "three-blobs", "network": "moons"}


@pytest.fixture
def saved(tmp_path):
    def save(template, *changes):
        source = own_code.template(template) if template in DATA else template
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert old in source
            source = source.replace(old, new)
        (tmp_path / "mine.py").write_text(source, encoding="utf-8")
        return tmp_path / "mine.py"

    return save


@pytest.fixture
def forget(monkeypatch):
    """As if the program had been started again."""
    return lambda: monkeypatch.setattr(loading, "_has_run", {})


def metrics(fit):
    return fit.report()["metrics"]["train"]


@pytest.mark.parametrize("template", own_code.TEMPLATES)
def test_a_template_rewinds_and_is_saved_with_its_code(template, saved, tmp_path, forget):
    fit = mlexplorer.start(DATA[template], model=saved(template)).advance(7)
    early = fit.run.state
    late = fit.advance(30).run.state
    assert same_state(fit.rewind(7).run.state, early) and not same_state(early, late)
    fit.save(tmp_path / "a.mlexp")
    forget()
    with pytest.raises(InputError, match="trust_code"):
        mlexplorer.load(tmp_path / "a.mlexp")
    again = mlexplorer.load(tmp_path / "a.mlexp", trust_code=True)
    assert metrics(again.advance(40)) == metrics(fit.advance(40))


@pytest.mark.parametrize(
    ("template", "measure", "least"),
    [
        ("classifier", "accuracy", 0.9),
        ("regressor", "r2", 0.8),
        ("network", "accuracy", 0.95),
        ("optimizer", "r2", 0.8),
        ("clusterer", "ari", 0.75),
    ],
)
def test_a_template_learns(template, measure, least, saved):
    assert metrics(mlexplorer.train(DATA[template], model=saved(template)))[measure] > least


def test_the_quantile_loss_leaves_its_share_below_the_line(saved):
    fit = mlexplorer.train("line", model=saved("loss"), share=0.8, split="100/0/0")
    task = fit.run.stage.problem.task
    assert np.mean(task.y < fit.run.snapshot().model.predict(task.x)) == pytest.approx(0.8, abs=0.05)


def test_the_agent_finds_the_best_route(saved):
    assert metrics(mlexplorer.train("cliff", model=saved("agent")))["route_error"] < 0.5


def test_an_own_optimizer_that_is_plain_descent_takes_its_steps_and_races(saved):
    plain = saved("optimizer", 'np.sign(memory["m"])', "g")
    own, ours = (
        mlexplorer.start("line", model=plain, optimizer=each, learning_rate=0.1).advance(9) for each in ("own", "sgd")
    )
    assert np.array_equal(own.run.state.parameters, ours.run.state.parameters)
    assert [each.learner.optimizer for each in rivals_of(own.run.snapshot())[1]][::4] == ["sgd", "adam"]


def test_a_median_in_place_of_the_mean_gives_k_medians(saved):
    fit = mlexplorer.train("three-blobs", model=saved(copy_of(registry()["kmeans"]), "np.mean", "np.median"))
    values, x = fit.run.state.values, fit.run.stage.problem.task.x
    np.testing.assert_allclose(values["centers"], [np.median(x[values["cluster"] == j], axis=0) for j in range(3)])


@pytest.mark.parametrize(
    ("template", "old", "new", "blamed", "words"),
    [
        ("classifier", "for c in np.unique(y):", "for c in np.unique(y)", "np.unique", "SyntaxError"),
        ("classifier", "x[y == c]", "z[y == c]", "z[y", "NameError: name 'z'"),
        ("classifier", 'return {"centers": centers}', "return centers", "return centers", "must return the state"),
        ("classifier", '{"centers": centers}', '{"centers": list(centers)}', "list(centers)", "a list in the state"),
        ("classifier", "np.column_stack", "np.vstack", "np.vstack", "must return the shape"),
        ("classifier", "x[y == c].mean(axis=0)", "np.log(x[y == c]).mean(axis=0)", "np.log", "NaN"),
        ("classifier", "rng.normal", "np.random.normal", "np.random", "could not be rewound"),
        (
            "classifier",
            'centers = state["centers"]',
            'centers = self.c = state["centers"]',
            "self.c =",
            "keep it in the state",
        ),
        ("classifier", 'centers = state["centers"]', 'centers = state["centers"]; x *= 2', "x *= 2", "make a copy"),
        ("classifier", "def scores(", "def score(", "class Creep", "needs a method named scores"),
        ("classifier", "low=0.01, ", "", "rate: float", "a low and a high"),
        ("classifier", "rate: float", "view: float", "view: float", "uses the name 'view'"),
        ("classifier", "steps = 100", "raise SystemExit", "SystemExit", "SystemExit"),
        ("clusterer", '"centers"])[0]', '"centers"])[1]', "return nearest", "whole numbers"),
        ("network", 'h @ p["v"]', 'h @ p["w"]', "return h @", "ValueError"),
        ("network", "np.exp(", "np.sort(", "np.sort", "does not know the operation 'sort'"),
        ("network", "return h @", "return (h * np.random.rand(len(x), 1)) @", "np.random", "noise must be an input"),
        ("network", 'h @ p["v"] + p["bias"]', '1 / (1 + np.exp(h @ p["v"]))', "return 1 /", "must return scores"),
        ("loss", "np.maximum(", "np.fmax(", "np.fmax", "does not know the operation 'fmax'"),
        ("optimizer", 'np.sign(memory["m"])', "g.sum()", "g.sum()", "must return the shape"),
        ("agent", "rng.choice(np.flatnonzero(q == q.max()))", "7", "return 7", "an action from 0 to 3"),
    ],
)
def test_a_mistake_is_told_at_its_line_before_a_run_opens(template, old, new, blamed, words, saved):
    path = saved(template, old, new)
    with pytest.raises(CodeError, match=re.escape(words)) as raised:
        mlexplorer.start(DATA[template], model=path)
    assert raised.value.file == "mine.py" and blamed in path.read_text("utf-8").splitlines()[raised.value.line - 1]


def test_a_later_mistake_leaves_the_run_at_its_last_good_step(saved):
    fit = mlexplorer.start(
        "line",
        model=saved(
            "regressor",
            "        g = self",
            '        assert state["b"] < 0.6 * y.mean()\n        g = self',
            "self.rate * g[name]",
            "self.rate * g[name] / 4",
        ),
    )
    with pytest.raises(CodeError, match="AssertionError"):
        fit.finish()
    assert fit.step > 5 and fit.rewind(2).advance(1).step == 3


@pytest.mark.parametrize(
    "loop", ["while True:\n            try: pass\n            except Exception: pass", "[n for n in iter(int, 1) if n]"]
)
def test_an_endless_loop_is_stopped_at_its_line(loop, saved):
    def stop():
        while own_code.longest_call() < 0.2:
            time.sleep(0.02)
        own_code.stop_all()

    threading.Thread(target=stop, daemon=True).start()
    with pytest.raises(CodeError, match="line 17: it was still running"):
        mlexplorer.start(
            "blobs", model=saved("classifier", "        for c in np", f"        {loop}\n        for c in np")
        )


def test_prints_come_once_a_step_and_stay_out_of_the_json(saved, capsys, monkeypatch):
    monkeypatch.setattr(own_code.guard, "echo", True)
    path = saved("classifier", "        for c in np", '        print("in step")\n        for c in np')
    assert main(["train", "blobs", "--model", str(path), "--epochs", "3", "--json"]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["steps"] == 3 and err == "in step\n" * 3


def test_a_gradient_by_hand_is_checked(saved):
    assert "agrees" in mlexplorer.start("line", model=saved("regressor")).report()["notes"][-1]
    halved = saved("regressor", "2 * error.mean()", "error.mean()")
    assert "wrong: for b" in mlexplorer.start("line", model=halved).report()["notes"][-1]


@pytest.mark.parametrize(
    "hidden",
    [
        "np.tanh(z)",
        'np.tanh(x.dot(p["w"]) + z)',
        "np.tanh(z).reshape(len(x), -1)",
        'np.tanh(z) if p["b"].sum() > 0 else np.sin(z)',
    ],
)
def test_a_forward_that_looks_at_shapes_or_branches_still_gets_the_right_gradient(hidden, saved):
    path = saved(
        "network", 'h = np.exp(-((x @ p["w"] + p["b"]) ** 2))', f'z = x @ p["w"] + p["b"]\n        h = {hidden}'
    )
    model = mlexplorer.start("moons", model=path, batch_size=16).advance(5).run.snapshot().model
    for at in model.parameters, -model.parameters:
        nudges = 1e-6 * np.eye(len(at))
        slopes = (model.objective_at(at + nudges) - model.objective_at(at - nudges)) / 2e-6
        np.testing.assert_allclose(model.at(at).gradient(), slopes, atol=1e-6)


def test_a_project_whose_code_is_not_run_shows_its_curves_and_is_saved_again_whole(saved, tmp_path, forget):
    mark = tmp_path / "ran"
    path = saved("network", "import numpy as np", f"import numpy as np\nopen({str(mark)!r}, 'w').close()")
    fit = mlexplorer.start("moons", model=path, units=4, epochs=18).advance(9).set(learning_rate=0.001).finish()
    fit.save(tmp_path / "a.mlexp")
    mark.unlink()
    forget()
    opened = project.load(tmp_path / "a.mlexp")
    opened.race.run.seek(5)
    assert opened.race.run.snapshot().scores["train"]["loss"] == fit.curves["train loss"][5]
    opened.race.run.advance(100)
    opened.race.run.resume()
    opened.race.run.advance(100)
    assert opened.race.run.step == 18
    project.save(tmp_path / "b.mlexp", opened)
    assert not mark.exists()
    assert metrics(mlexplorer.load(tmp_path / "b.mlexp", trust_code=True).advance(3)) == metrics(fit.advance(3))


SHRINK = 0.5


class Shrunk(Regressor):
    power: int = setting(1, low=1, high=3)

    def start(self, x, y, rng):
        return {"answer": np.mean(y) * SHRINK**self.power}

    def predict(self, state, x):
        return np.full(len(x), state["answer"])


def test_a_class_is_a_model_and_is_saved_without_the_script_around_it(tmp_path):
    fit = mlexplorer.train(np.arange(8.0)[:, None], np.arange(8.0) + 0.5, model=Shrunk, power=2, split="100/0/0")
    assert fit.report()["status"] == "converged" and fit.predict([[3]]) == [1]
    fit.save(tmp_path / "a.mlexp")
    assert "def test_" not in fit.run.experiment.learner.source
    assert mlexplorer.load(tmp_path / "a.mlexp", trust_code=True).predict([[3]]) == [1]


def test_the_lines_of_the_coming_half_step_are_marked_with_their_values():
    def marked():
        found = listing(run.snapshot())
        lines = found.pages[0].text.splitlines()
        return " ".join(lines[number - 1] for _, number in found.coming), list(found.coming.values())[-1]

    run = run_of("moons", "kmeans", k=2)
    assert "nearest(" in marked()[0] and "np.mean" not in marked()[0] and marked()[1]["self.k"] == "2"
    run.advance(1)
    assert "np.mean" in marked()[0] and "nearest(" not in marked()[0]


@pytest.mark.parametrize("model", registry())
def test_every_model_shows_some_line_that_runs(model):
    learner = registry()[model]()
    data = "cliff" if learner.paradigm == "reinforcement" else "blobs" if "classes" in learner.predicts() else "line"
    data = "auto-mpg" if learner.paradigm == "language" else data
    assert listing(run_of("digits" if learner.reads_pictures else data, model).snapshot()).coming


def test_descent_shows_its_model_loss_and_update_together():
    pages = listing(run_of("line", "linear", optimizer="adam").snapshot()).pages
    assert [
        name in page.text for name, page in zip(("def forward", "def squared_error", "def adam"), pages, strict=True)
    ] == [True] * 3


def test_the_perceptron_takes_scikit_learns_steps_and_stops_once_the_classes_are_apart():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(60, 2))
    run = run_of(table(a=x[:, 0], b=x[:, 1], y=x @ [1, 2] > 0.5), "perceptron", rate=0.3)
    peer, task = Perceptron(eta0=0.3), run.stage.problem.task
    while not run.outcome:
        run.advance(1)
        row = run.state.values["row"]
        peer.partial_fit(task.x[[row]], task.y[[row]], classes=[0, 1])
    assert run.step > 3 and run.snapshot().scores["train"]["accuracy"] == 1
    assert [*run.state.values["w"], run.state.values["b"]] == pytest.approx([*peer.coef_[0], *peer.intercept_])
    assert "never settles" in finished("moons", "perceptron").outcome.message


def test_a_setting_of_ones_own_can_be_swept(saved, capsys):
    words = ["sweep", "line", "--model", str(saved("regressor")), "--vary", "rate=0.001,0.1", "--folds", "3", "--json"]
    assert main(words) == 0
    assert json.loads(capsys.readouterr().out)["best"]["settings"] == {"rate": 0.1}


def test_the_values_in_a_network_s_code_are_numbers():
    values = {
        name: value
        for each in listing(run_of("line", "mlp").snapshot()).coming.values()
        for name, value in each.items()
    }
    assert values["h"].endswith("×8") and values['p["w1"]'].endswith("1×8")


def test_a_probability_given_as_a_score_is_pointed_out(saved):
    one_score = "return 1 / (1 + np.exp(x[:, 1]))  # np.column_stack"
    assert (
        "subtract 0.5"
        in mlexplorer.train("moons", model=saved("classifier", "return np.column_stack", one_score)).report()["notes"][
            -1
        ]
    )
