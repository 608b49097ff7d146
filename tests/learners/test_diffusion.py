"""Diffusion, and the rows that it and the other models of the data generate."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

import mlexplorer
from mlexplorer.cli import main
from mlexplorer.core.errors import CodeError, InputError
from mlexplorer.core.randomness import generator
from mlexplorer.core.worksheet import Table
from mlexplorer.learners.unsupervised.diffusion.algorithm import Diffusion
from mlexplorer.numerics.likeness import Spacing
from mlexplorer.scenes.generative.noise import noise_picture
from tests.helpers import run_of
from tests.learners.test_copies import copied

pytestmark = pytest.mark.filterwarnings("ignore:The model is used as it is")


def ring(count=600):
    rng = np.random.default_rng(0)
    points = (10 + rng.normal(0, 0.3, count)) * np.exp(1j * rng.uniform(0, 2 * np.pi, count))
    return pd.DataFrame({"east": 100 + points.real, "=north": 1e-3 * points.imag})


def radii(rows):
    return np.hypot(rows["east"] - 100, 1e3 * rows["=north"])


@pytest.fixture(scope="module")
def trained():
    return mlexplorer.train(ring(), model="diffusion", scale="none")


def test_new_rows_lie_all_round_the_ring_in_its_own_units(trained):
    rows = trained.generate(1_500)
    assert list(rows) == ["east", "=north"]
    assert np.mean(abs(radii(rows) - 10) < 1) > 0.95
    counts = np.histogram(np.arctan2(1e3 * rows["=north"], rows["east"] - 100), 6, (-np.pi, np.pi))[0]
    assert counts.min() > 0.6 * counts.mean()
    assert not rows.duplicated().any()
    assert rows.equals(trained.generate(1_500))
    assert not rows.equals(trained.generate(1_500, seed=1))


def test_the_command_prints_the_same_rows_and_no_formula(trained, tmp_path, capsys):
    trained.save(tmp_path / "ring.mlexp")
    assert main(["generate", str(tmp_path / "ring.mlexp"), "--count", "7", "--seed", "3"]) == 0
    header, *rows = csv.reader(io.StringIO(capsys.readouterr().out))
    assert header == ["east", "'=north"]
    np.testing.assert_array_equal(np.array(rows, float), trained.generate(7, seed=3))


@pytest.mark.parametrize(
    ("options", "words"), [({"count": 0}, "at least 1"), ({"count": 10**9}, "100,000"), ({"seed": -1}, "seed must be")]
)
def test_a_bad_count_or_seed_is_refused(trained, options, words):
    with pytest.raises(InputError, match=words):
        trained.generate(**options)


def test_one_step_back_lands_near_the_mean(trained):
    state, noise = trained.run.state.values, np.random.default_rng(0).normal(size=(200, 2))
    assert np.median(np.hypot(*Diffusion(sampling_steps=1).paths(state, noise)[-1].T)) < 0.3


def test_the_arrows_point_at_the_ring_from_both_sides(trained):
    arrows = noise_picture(trained.run.snapshot(), (0, 1), 0.15, False).arrows
    strokes = arrows[~np.isnan(arrows).any(axis=1)].reshape(-1, 5, 2)
    tails, tips = (radii({"east": strokes[:, end, 0], "=north": strokes[:, end, 1]}) for end in (0, 1))
    off = abs(tails - 10) > 1
    assert (tails[off] < 10).any() and (tails[off] > 10).any()
    assert (np.sign(tips - tails) == np.sign(10 - tails))[off].all()


def test_the_picture_runs_from_the_rows_to_noise_and_from_noise_to_the_samples(trained):
    snapshot = trained.run.snapshot()
    space, ends = snapshot.table.task.space, snapshot.model.paths(200, 0)[1][[0, -1]]
    clean, lost = (noise_picture(snapshot, (0, 1), level, True) for level in (0.0, 1.0))
    np.testing.assert_allclose(clean.points, clean.rows)
    assert abs(np.corrcoef(lost.points[:, 0], lost.rows[:, 0])[0, 1]) < 0.15
    for level, expected in zip((1.0, 0.0), ends, strict=True):
        np.testing.assert_allclose(noise_picture(snapshot, (0, 1), level, False).points, space.to_original(expected))


def test_the_exact_way_back_leads_all_noise_to_a_single_row():
    x = np.array([[0.7, -1.2]])

    class Exact(Diffusion):
        def way_back(self, state, z, t):
            return self.back(x, (z - self.noisy(x, 0, t)) / self.noisy(0, 1, t), t)

    for steps in 1, 7:
        ends = Exact(sampling_steps=steps).paths({}, np.random.default_rng(0).normal(size=(5, 2)))[-1]
        np.testing.assert_allclose(ends, x.repeat(5, axis=0))


def test_the_example_by_hand_is_of_the_coming_batch_and_adds_up():
    run = run_of("moons", "diffusion", batch_size=1)
    run.advance(20)
    model = run.snapshot().model
    table = next(block for block in model.this_step() if isinstance(block, Table))
    lines = {name: numbers for name, *numbers in table.rows}
    x, noise, t = batch = model.algorithm.examples(model.task.x, 1, generator(0, "step", 20))
    c, s = np.cos(t.item() * np.pi / 2), np.sin(t.item() * np.pi / 2)
    np.testing.assert_allclose([lines["z"], lines["back"]], np.vstack([c * x + s * noise, s * x - c * noise]))
    assert sum(lines["miss²"]) == pytest.approx(model.algorithm.error(run.state.values, *batch))
    # Adam's first moment takes a tenth of the gradient, which for the last biases is twice the miss.
    before = run.state.values["memory"][0, -2:]
    run.advance(1)
    gradient = 2 * np.subtract(lines["v(z, t)"], lines["back"])
    np.testing.assert_allclose(run.state.values["memory"][0, -2:], 0.9 * before + 0.1 * gradient)


def test_it_leaves_out_categories_powers_and_rows_with_gaps():
    rows = ring(100).assign(kind=["a", "b"] * 50)
    rows.loc[:9, "east"] = np.nan
    fit = mlexplorer.start(rows, model="diffusion", degree=2, split="100/0/0")
    assert fit.run.stage.problem.task.x.shape == (90, 2)
    assert "Left out kind" in " ".join(fit.report()["notes"])
    with pytest.raises(InputError, match="two number columns"):
        mlexplorer.start(rows, model="diffusion", features=["east", "kind"])


def test_a_generative_classifier_adds_the_class_and_other_models_say_why_not():
    rows = mlexplorer.train("iris", model="gda").generate(600)
    assert rows.groupby("species")["petal length"].mean().tolist() == pytest.approx([1.46, 4.26, 5.55], abs=0.2)
    with pytest.raises(InputError, match="plain number columns"):
        mlexplorer.train("penguins", model="gda").generate()
    with pytest.raises(InputError, match="cannot generate"):
        mlexplorer.train("iris", model="tree").generate()


def test_likeness_tells_copies_from_fresh_rows_and_from_noise():
    real, fresh = np.split(ring(1_200).to_numpy() * [1, 1e3], 2)
    likeness = Spacing.of(real).likeness
    assert likeness(real) == (1, 0)
    assert likeness(fresh) == pytest.approx((0.95, 1), abs=0.1)
    assert likeness(np.random.default_rng(0).normal([100, 0], 7, (500, 2)))[0] < 0.3
    assert Spacing.of(real[[0, 1, 1, 2]]) is None


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [("np.linspace(1, 0,", "np.linspace(0, 1,", "fall from 1 to 0"), ("np.array(path)", "z", "must return the shape")],
)
def test_a_mistake_in_a_copy_is_named_at_once(old, new, words):
    with pytest.raises(CodeError, match=words):
        copied(run_of("moons", "diffusion"), old, new)
