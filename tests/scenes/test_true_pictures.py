"""The geometry of what is drawn."""

import numpy as np
import pytest

from mlexplorer.data.sources import Builtin
from mlexplorer.scenes.data import axes as placing
from mlexplorer.scenes.data.axes import Axes
from mlexplorer.scenes.data.data_picture import data_picture
from mlexplorer.scenes.data.telling_axes import slice_misleads, usual_axes
from mlexplorer.scenes.descent.surface import Memory
from mlexplorer.scenes.solids import fit_solid, loss_solid
from mlexplorer.scenes.trees.cuts import leaf_cuts
from mlexplorer.scenes.unlabeled.turning import two_features
from tests.helpers import finished, run_of, table


def picture_of(snapshot, side=52, **options):
    axes = usual_axes(snapshot.table)
    return data_picture(snapshot, axes, placing.home(snapshot.table, axes), side, None, None, **options)


def test_a_border_between_centers_is_straight_even_on_a_coarse_grid():
    end = finished("three-blobs", "kmeans")
    line = picture_of(end).line
    x = end.table.features.at(dict(zip(("x1", "x2"), line[~np.isnan(line[:, 0])].T, strict=True)))
    distances = np.sort(np.linalg.norm(x[:, None] - end.model.centers(), axis=2))
    assert len(x) > 50 and np.quantile(distances[:, 1] - distances[:, 0], 0.95) < 0.003


def test_a_trees_boundary_runs_only_along_its_cuts():
    end = finished("moons", "tree")
    line, tree = picture_of(end).line, end.model.tree
    moves = np.abs(np.diff(line, axis=0))
    assert np.nanmax(moves.min(axis=1)) < 1e-4
    cuts = np.array([tree.cut(node, end.table.task.space)[0] for node in tree.split_order])
    assert np.nanmax(np.abs(line[:, :, None] - cuts).min(axis=(1, 2))) < 1e-4


def test_the_street_of_a_linear_machine_is_shaded_between_its_margins():
    end = finished("blobs", "svm", kernel="linear")
    (street,) = [stroke.points for stroke in picture_of(end).drawn.strokes if stroke.style == "band"]
    scores = end.model.score(end.table.features.at(dict(zip(("x1", "x2"), street[:-1].T, strict=True))))
    assert (np.nanmin(scores), np.nanmax(scores)) == pytest.approx((-1, 1))


def test_bells_cross_where_the_prediction_changes():
    end = finished("breast-cancer", "gda", features={"columns": ["mean radius"]})
    first, second = (stroke.points for stroke in picture_of(end).drawn.strokes if stroke.style == "filled")
    xs = np.linspace(first[40, 0], second[40, 0], 2_000)
    crossing = xs[np.abs(np.interp(xs, *first.T) - np.interp(xs, *second.T)).argmin()]
    chances = end.model.probabilities(end.table.features.at({"mean radius": np.array([crossing])}))
    assert chances[0, 0] == pytest.approx(0.5, abs=0.01)


def test_a_table_of_few_values_gets_telling_axes_and_its_ties_are_spread():
    rng = np.random.default_rng(0)
    deck, kin, age = rng.integers(1, 4, 700), rng.integers(0, 6, 700), rng.uniform(1, 80, 700)
    sex = rng.choice(["f", "m"], 700)
    lived = np.where(rng.random(700) < 0.2 + 0.6 * (sex == "f") - 0.05 * deck, "yes", "no")
    problem = run_of(table(deck=deck, kin=kin, sex=sex, age=age, lived=lived), "logistic").stage.problem
    assert usual_axes(problem) == Axes("sex", "age")
    shown = placing.points(problem, Axes("deck", "kin"))
    assert len(np.unique(shown.places, axis=0)) == len(shown.rows)
    assert np.array_equal(shown.x.round(), deck[shown.rows])
    assert "spread out" in placing.gaps_caption(problem, Axes("deck", "kin"))


def test_a_slice_misleads_only_among_related_inputs():
    a, b, c, noise = np.random.default_rng(0).normal(size=(4, 300))
    assert not slice_misleads(run_of(table(a=a, b=b, c=c, y=2 * a + b + noise), "linear").stage.problem)
    assert slice_misleads(run_of(table(a=a, b=a + 0.1 * b, c=c, y=a + b + 0.1 * noise), "linear").stage.problem)


@pytest.mark.parametrize("data", ["iris", "hills"])
def test_the_highest_gain_on_the_curve_is_the_split_that_the_tree_makes(data):
    run = run_of(data, "tree")
    run.advance(1)
    now = run.snapshot()
    curves = [leaf_cuts(now, j) for j in range(now.table.task.width)]
    run.advance(1)
    tree = run.snapshot().model.tree
    node, (n, impurity) = tree.split_order[-1], (tree.rows, tree.impurity)
    gain = (n[node] * impurity[node] - n[-2:] @ impurity[-2:]) / now.table.task.rows
    assert max(each.trials.gains.max() for each in curves) == pytest.approx(gain)
    assert curves[tree.feature[node]].gain_at(tree.cut(node, now.table.task.space)[0]) == pytest.approx(gain)


def test_the_variance_of_a_turned_axis_peaks_at_the_first_component():
    end = finished("moons", "pca", features={"scale": "none"})
    cloud, found = two_features(end, (0, 1)), end.model.components()
    assert cloud.variance(np.array([cloud.best_angle, cloud.best_angle + 90])) == pytest.approx(found.variances)
    assert np.tan(np.radians(cloud.best_angle)) == pytest.approx(found.directions[0, 1] / found.directions[0, 0])


def test_heights_in_three_dimensions_are_the_loss_and_the_residuals():
    end = finished("wingspan", "linear")
    bowl = loss_solid(end, Memory(), hides_minimum=False)
    assert bowl.path[:, 2] == pytest.approx(end.curves.series["train", "loss"], rel=1e-3)
    assert bowl.minimum[0, 2] == pytest.approx(end.scores["train"]["loss"], rel=1e-3)
    end = finished("hills", "linear")
    fit = fit_solid(end)
    assert np.mean((fit.dots - fit.feet)[~fit.hollow, 2] ** 2) == pytest.approx(end.scores["train"]["mse"])


def test_what_the_lesson_says_of_the_hottest_hours():
    bikes = Builtin(name="bikes").load()
    assert round(bikes.column("hires").values[bikes.column("temperature").values >= 0.9].mean()) == 223
