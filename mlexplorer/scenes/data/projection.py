"""Rows of many features, seen along two directions that are found from the training rows."""

import math
from dataclasses import dataclass, replace

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Mask, Matrix, Values, dense, is_sparse, thinned
from mlexplorer.core.capabilities.clustering import AssignsRows
from mlexplorer.core.capabilities.differentiable import Deep
from mlexplorer.core.model import Clusterer, Partition, Regressor
from mlexplorer.core.progress import Progress
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import percent
from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.numerics.fast.centers import Cloud
from mlexplorer.numerics.fast.principal_axes import principal_axes
from mlexplorer.scenes.data.groups import leading_groups
from mlexplorer.scenes.data.query import Query

_ROWS_FITTED, _WIDEST_IN_FULL, _ROWS_IN_A_LAYER = 2_000, 5_000, 750
_ROWS_SHOWN = {Part.TRAIN: 1_200, Part.VALIDATION: 600}


@dataclass(frozen=True, eq=False)
class Plane:
    mean: Array
    directions: Array
    """(2, features)"""
    names: tuple[str, str]

    def place(self, x: Matrix) -> Array:
        return np.asarray(x @ self.directions.T - self.mean @ self.directions.T)


@dataclass(frozen=True, eq=False)
class Projection:
    """An even sample of the training rows, and then of the validation rows."""

    problem: TableProblem
    plane: Plane
    rows: Indices
    in_task: Indices
    """Where the training rows among them stand in the task."""
    x: Matrix
    truth: Values
    points: Array

    @property
    def is_validation(self) -> Mask:
        return np.arange(len(self.rows)) >= len(self.in_task)


def project(problem: TableProblem, by_classes: bool, plane: Plane | None, progress: Progress) -> Projection:
    """Too slow for a scene. `plane` is one already found for these features."""
    training = problem.samples(Part.TRAIN)
    share = 1 if is_sparse(training.x) else min(1, _WIDEST_IN_FULL / max(training.width, 1))  # the rows are copied
    plane = plane or _plane(training.take(thinned(training.rows, math.ceil(share * _ROWS_FITTED))), by_classes)
    progress(0.8)
    picks = {part: thinned(len(problem.rows(part)), math.ceil(share * most)) for part, most in _ROWS_SHOWN.items()}
    rows = np.concatenate([problem.rows(part)[some] for part, some in picks.items()])
    x = problem.features_of(rows)
    truth = problem.target.values[rows] if problem.target else np.full(len(rows), np.nan)
    return Projection(problem, plane, rows, picks[Part.TRAIN], x, truth, plane.place(x))


def _plane(samples: Samples, by_classes: bool) -> Plane:
    directions, names = np.zeros((2, samples.width)), ["", ""]
    if samples.rows < 2 or not samples.width:
        return Plane(np.zeros(samples.width), directions, ("no direction", "no direction"))
    cloud, found = Cloud(samples.x), 0
    if by_classes and cloud.squares.any():
        separating = _separating(samples, cloud)
        found = len(separating)
        directions[:found] = separating
        names[:found] = [f"class direction {j + 1}" for j in range(found)]
    if found < 2:
        axes = principal_axes(cloud, min(2 - found, samples.width))
        for j, (direction, variance) in enumerate(zip(axes.directions, axes.variances, strict=True)):
            share = percent(variance / (axes.total_variance or 1))
            directions[found + j], names[found + j] = direction, f"component {j + 1} ({share})"
    return Plane(cloud.origin, directions, (names[0], names[1] or "no second direction"))


def _separating(samples: Samples, cloud: Cloud) -> Array:
    """Ridge regression onto the classes, and then the one or two directions in which its answers vary most."""
    x, mean, classes = samples.x, cloud.origin, np.unique(samples.y[samples.labeled])
    targets = (samples.y[:, None] == classes).astype(float)
    targets -= targets.mean(axis=0)
    ridge = cloud.squares.sum() / min(x.shape)
    if not is_sparse(x):
        x, mean = x - mean, 0 * mean
    if samples.width <= samples.rows:
        scatter = dense(x.T @ x) - samples.rows * np.outer(mean, mean)
        weights = np.linalg.solve(scatter + ridge * np.eye(samples.width), x.T @ targets)
    else:
        along = x @ mean
        gram = dense(x @ x.T) - along - along[:, None] + mean @ mean
        weights = x.T @ np.linalg.solve(gram + ridge * np.eye(samples.rows), targets)
    answers = x @ weights - mean @ weights
    mixes = np.linalg.eigh(answers.T @ answers)[1][:, ::-1][:, : max(0, min(2, len(classes) - 1))]
    directions = (weights @ mixes).T
    return np.asarray(directions / np.linalg.norm(directions, axis=1, keepdims=True).clip(1e-300))


@dataclass(frozen=True, eq=False)
class Coloring:
    projection: Projection
    mode: str | None
    """What the colors stand for. Only "truth" and None need no predictions."""
    predicted: Values | None
    """Classes, clusters or numbers. -1 for a row that is in no cluster yet."""
    query: Query
    query_at: Array
    answer: float | None
    """The prediction for the query."""
    shown: Projection
    """The same, or some of its rows in a hidden layer."""


def _in_layer(model: Deep, projection: Projection, layer: int, by_classes: bool) -> Projection:
    """Its axes point the way that those of the inputs do, or the picture would flip from one step to the next."""
    some = thinned(len(projection.rows), _ROWS_IN_A_LAYER)
    x, truth, training = projection.x[some], projection.truth[some], np.count_nonzero(some < len(projection.in_task))
    h, problem = np.nan_to_num(model.responses(x)[layer - 1], posinf=0, neginf=0), projection.problem
    plane = _plane(Samples(h[:training], truth[:training], problem.features.space, problem.classes), by_classes)
    signs = np.where((plane.place(h) * projection.points[some]).sum(axis=0) < 0, -1, 1)
    plane = replace(plane, directions=plane.directions * signs[:, None])
    return Projection(
        problem, plane, projection.rows[some], projection.in_task[some[:training]], x, truth, plane.place(h)
    )


def coloring(
    snapshot: Snapshot,
    projection: Projection | None,
    query: Query,
    mode: str | None,
    layer: int = 0,
    by_classes: bool = False,
) -> Coloring | None:
    """`layer` is a hidden one, counted from 1; or 0 for the inputs."""
    model, problem = snapshot.model, snapshot.table
    if projection is None or problem.features is not projection.problem.features:
        return None
    x, predicted, answer = query.features(problem), None, None
    shown, at = projection, x
    if isinstance(model, Deep) and 0 < layer <= model.depth:
        shown, at = _in_layer(model, projection, layer, by_classes), model.responses(x)[layer - 1]
    if isinstance(model, Partition | Regressor):
        answer = float(model.predict(x)[0])
        predicted = model.predict(shown.x) if mode not in ("truth", None) else None
    is_assigned = isinstance(model, Clusterer) and problem is projection.problem
    if predicted is not None and is_assigned and isinstance(model, AssignsRows):
        shares = model.memberships()[projection.in_task]
        predicted[: len(shares)] = leading_groups(shares)
        if not shares.any():
            predicted[:], answer = -1, None
    return Coloring(projection, mode, predicted, query, shown.plane.place(at), answer, shown)
