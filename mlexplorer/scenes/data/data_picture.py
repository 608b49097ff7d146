"""The model drawn over the data: a curve along one input, or shading over two."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix, thinned
from mlexplorer.core.capabilities.clustering import AssignsRows, InPhases
from mlexplorer.core.capabilities.differentiable import Parametric
from mlexplorer.core.capabilities.ensembles import Ensemble
from mlexplorer.core.capabilities.few_labels import FewLabels
from mlexplorer.core.capabilities.trees import Branching, Tree
from mlexplorer.core.exhibits import Markers
from mlexplorer.core.model import Classifier, Clusterer, Cutoff, Explains, Model, Partition, Regressor
from mlexplorer.core.wording import counted
from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.scenes.data import grids
from mlexplorer.scenes.data.axes import Axes, Bounds, points
from mlexplorer.scenes.data.grids import Grid, leaders
from mlexplorer.scenes.data.handles import StraightLine, straight_line
from mlexplorer.scenes.data.lines import NO_LINES, joined, upright
from mlexplorer.scenes.data.overlays import Drawn, Stroke, gives_away, overlays
from mlexplorer.scenes.data.query import Query
from mlexplorer.scenes.explanations.equation import equation
from mlexplorer.scenes.scene import Scene

_GHOST_SIDE = 80
_MOST_RESIDUALS, _MOST_ROWS_WITH_RESIDUALS = 400, 2_000
_MOST_CHECKED, _MOST_SHARP_CUTS, _MOST_SHARP_TREES = 1_000, 100, 10
_MOST_RECOLORED = 50_000
_ENSEMBLE_SIDES, _SMALL_TREE, _MOST_WALKS = (320, 220, 150, 104, 72, 52), 300, 15_000_000
"""The last counts each question that a tree asks of a point."""
_FAINTEST, _VIVID = -3.0, -1.3
"""How much label has arrived where color begins, and where it is full, as powers of ten."""


@dataclass(frozen=True)
class Spotlight:
    """Something to show in place of the prediction, such as one hidden unit.

    `function(model, x, *arguments)` gives a number for each row. Over two inputs they are shaded by sign.
    """

    label: str
    function: Callable[..., Array]
    arguments: tuple[Any, ...] = ()
    ends: tuple[str, str] = "negative", "positive"


@dataclass
class DataPicture:
    axes: Axes
    bounds: Bounds
    side: int
    drawn: Drawn
    winners: Indices | None = None
    """(y, x): the likeliest group, with `confidence` its lead over the next."""
    confidence: Array | None = None
    heights: Array | None = None
    """(y, x): a predicted number."""
    signed: Array | None = None
    """(y, x): the spotlight, from -1 to 1."""
    line: Array = field(default_factory=lambda: NO_LINES)
    """The boundary, or the fitted curve."""
    class_curves: list[Stroke] = field(default_factory=list)
    residuals: Array = field(default_factory=lambda: NO_LINES)
    best: Array = field(default_factory=lambda: NO_LINES)
    ghosts: list[tuple[int, str, Array]] = field(default_factory=list)
    """(color, name, line)"""
    groups: Array | None = None
    """For each point, its share in each cluster."""
    straight: StraightLine | None = None
    equation: str = ""
    phase: str = ""
    query_at: tuple[float, float] | None = None


def data_picture(
    snapshot: Snapshot,
    axes: Axes,
    bounds: Bounds,
    side: int,
    query: Query | None,
    spotlight: Spotlight | None,
    hides_answers: bool = False,
    trial: Scene | None = None,
) -> DataPicture:
    problem, model = snapshot.table, snapshot.model
    on = grids.grid(problem, axes, bounds, _affordable(snapshot, side))
    asked = query.features(problem) if query and isinstance(model, Explains) else None
    shown = [
        each for each in model.overlays(None if trial else asked) if not ((hides_answers or trial) and gives_away(each))
    ]
    shown += trial.build(snapshot) if trial else ()
    picture = DataPicture(axes, bounds, side, overlays(snapshot, axes, on, shown))
    if not is_projection(problem, axes):
        add_model = _along_one if axes.y is None else _over_two
        add_model(picture, model, on)
        if _few_trees(model) and len(picture.line):
            picture.line = _outline(model, _grid_for(snapshot, axes, bounds, min(side, _GHOST_SIDE)))
        if hides_answers:
            picture.best = NO_LINES
        picture.ghosts = _ghosts(snapshot, axes, bounds, min(side, _GHOST_SIDE))
    if axes.y is None and len(problem.features.inputs) == 1 and isinstance(model, Regressor):
        picture.residuals = _residuals(problem, model, axes)
    if len(problem.features.inputs) > len(axes.inputs) and isinstance(model, Classifier):
        _mark_mistakes(picture, problem, model)
    if spotlight:
        _light(picture, on, spotlight.function(model, on.features, *spotlight.arguments))
    if isinstance(model, Clusterer | AssignsRows) and len(points(problem, axes).rows) <= _MOST_RECOLORED:
        picture.groups = memberships(problem, model)
    if query and asked is not None:
        picture.query_at = _query_place(problem, model, axes, query, asked)
    picture.straight, picture.equation = straight_line(snapshot, axes), equation(snapshot)
    if isinstance(model, InPhases):
        picture.phase = model.phase()
    return picture


def is_projection(problem: TableProblem, axes: Axes) -> bool:
    """Where the model colors the points themselves, a slice through other inputs would seem to contradict them."""
    return problem.paradigm != "supervised" and len(problem.features.inputs) > len(axes.inputs)


def _affordable(snapshot: Snapshot, side: int) -> int:
    """An ensemble adds a tree to a grid at once, and so seems able to afford a finer one, on which it would stall."""
    model, features = snapshot.model, snapshot.table.features
    if not isinstance(model, Ensemble) or not model.trees:
        return side
    walks = len(model.trees) * int(model.trees[0].depth.max() + 1)
    is_simple = len(features.space.names) == len(features.inputs) and model.trees[0].size <= _SMALL_TREE
    fitting = (each for each in _ENSEMBLE_SIDES if each**2 * walks <= _MOST_WALKS * (10 if is_simple else 1))
    return min(side, next(fitting, _ENSEMBLE_SIDES[-1]))


def _boundary(model: Partition, on: Grid, chances: Array) -> Array:
    """To sharpen an ensemble's, every tree would be asked several more times in each frame."""
    return grids.boundary(on, chances, None if isinstance(model, Ensemble) else model.claims)


def _ghosts(snapshot: Snapshot, axes: Axes, bounds: Bounds, side: int) -> list[tuple[int, str, Array]]:
    """The pinned runs that need no input beyond the open run's."""
    inputs, found = set(snapshot.table.features.inputs), []
    for ghost in snapshot.ghosts:
        other = ghost.snapshot
        if isinstance(other.problem, TableProblem) and set(other.table.features.inputs) <= inputs:
            found.append((ghost.color, ghost.name, _outline(other.model, _grid_for(other, axes, bounds, side))))
    return found


def _grid_for(snapshot: Snapshot, axes: Axes, bounds: Bounds, side: int) -> Grid:
    """To draw its line on."""
    problem, model = snapshot.table, snapshot.model
    if not (trees := _few_trees(model)):
        return grids.grid(problem, axes, bounds, side)
    return grids.grid(problem, axes, bounds, side, cuts_along(problem, axes, trees, _MOST_SHARP_CUTS))


def _few_trees(model: Model) -> tuple[Tree, ...]:
    """Those whose cuts its line is made to follow exactly."""
    if isinstance(model, Ensemble) and len(trees := model.trees) <= _MOST_SHARP_TREES:
        return trees if sum(tree.splits for tree in trees) <= _MOST_SHARP_CUTS else ()
    return (model.tree,) if isinstance(model, Branching) else ()


def cuts_along(problem: TableProblem, axes: Axes, trees: tuple[Tree, ...], most: int) -> grids.Cuts:
    """For each axis, the thresholds on it among each tree's first so many splits."""
    splits, features = [(tree, node) for tree in trees for node in tree.split_order[:most]], problem.features
    asked = [features.position_of(name) for name in axes.inputs]
    return tuple(tuple(tree.cut(n, features.space)[0] for tree, n in splits if tree.feature[n] == j) for j in asked)


def _along_one(picture: DataPicture, model: Model, on: Grid) -> None:
    if isinstance(model, Classifier) and model.threshold:
        _draw_threshold(picture, model, model.threshold, on)
    if isinstance(model, Partition):
        chances = model.probabilities(on.features)
        if chances.shape[1] != 2 or isinstance(model, Clusterer):
            picture.class_curves = [Stroke(np.column_stack([on.xs, p]), "solid", k) for k, p in enumerate(chances.T)]
            return
    picture.line = _outline(model, on)
    if isinstance(model, Parametric) and (minimum := model.minimum()) is not None:
        picture.best = _outline(model.at(minimum), on)


def _draw_threshold(picture: DataPicture, model: Classifier, threshold: Cutoff, on: Grid) -> None:
    """Of two classes only the second has a curve, so a threshold on the first is met from the other side."""
    is_mirrored = threshold.positive == 0 and model.probabilities(on.features[:1]).shape[1] == 2
    height = 1 - threshold.value if is_mirrored else threshold.value
    picture.drawn.strokes.append(Stroke(np.array([[on.xs[0], height], [on.xs[-1], height]]), "dashed"))
    picture.drawn.key["threshold"] = "dashed"


def _over_two(picture: DataPicture, model: Model, on: Grid) -> None:
    if isinstance(model, Regressor):
        picture.heights = on.shaped(model.predict(on.features))
    elif isinstance(model, FewLabels):
        picture.winners, picture.confidence, picture.line = spreading(model, on)
    elif isinstance(model, Partition):
        chances = model.claims(on.features)
        picture.winners, picture.confidence = leaders(on, chances)
        picture.line = _boundary(model, on, chances)


def memberships(problem: TableProblem, model: Clusterer | AssignsRows) -> Array:
    """The share of each training row, and then each validation row, in each group. All 0 where it has none yet.

    Where labels spread, a row's shares add up to its `vividness`.
    """
    held_out = problem.samples(Part.VALIDATION)
    own = model.memberships() if isinstance(model, AssignsRows) else model.probabilities(problem.task.x)
    if isinstance(model, Partition) and held_out.rows and own.any():
        shares = np.vstack([own, model.probabilities(held_out.x)])
    else:
        shares = np.vstack([own, np.zeros((held_out.rows, own.shape[1]))])
    if isinstance(model, FewLabels):
        shares *= np.concatenate([vividness(model, x) for x in (problem.task.x, held_out.x) if x.shape[0]])[:, None]
    return shares


def vividness(model: FewLabels, x: Matrix) -> Array:
    """From 0 to 1. A trickle crosses the whole graph in a few steps, and at full color would hide the spreading."""
    return np.interp(np.log10(model.arrived(x) + 1e-300), (_FAINTEST, _VIVID), (0.0, 1.0))


def spreading(model: FewLabels, on: Grid) -> tuple[Indices, Array, Array]:
    """The leaders, paler where little label has arrived; and their boundary, once some has arrived everywhere."""
    chances, vivid = model.claims(on.features), vividness(model, on.features)
    winners, lead = leaders(on, chances)
    return winners, lead * on.shaped(vivid), grids.boundary(on, chances) if vivid.all() else NO_LINES


def _outline(model: Model, on: Grid) -> Array:
    """The one line that stands for a model: its curve, or its boundary."""
    if isinstance(model, Partition):
        if len(on.ys):
            return _boundary(model, on, model.claims(on.features))
        chances = model.probabilities(on.features)
        return joined([np.column_stack([on.xs, p]) for p in (chances.T[1:] if chances.shape[1] == 2 else chances.T)])
    if isinstance(model, Regressor) and not len(on.ys):
        return np.column_stack([on.xs, model.predict(on.features)])
    return NO_LINES


def _residuals(problem: TableProblem, model: Regressor, axes: Axes) -> Array:
    shown = points(problem, axes)
    some = thinned(shown.training, _MOST_RESIDUALS if shown.training <= _MOST_ROWS_WITH_RESIDUALS else 0)
    return upright(shown.x[some], shown.y[some], model.predict(problem.task.x[some]))


def _mark_mistakes(picture: DataPicture, problem: TableProblem, model: Classifier) -> None:
    """On a slice, a point can lie in another class's color and still be predicted rightly."""
    shown = points(problem, picture.axes)
    if problem.paradigm == "supervised" and len(shown.rows) <= _MOST_CHECKED:
        parts = (problem.samples(part) for part in (Part.TRAIN, Part.VALIDATION))
        wrong = np.concatenate([model.predict(part.x) != part.y for part in parts if part.rows])
        places, name = shown.places[wrong], counted(int(wrong.sum()), "real mistake")
        picture.drawn.markers.append((Markers(name, places, shape="cross"), places))
        picture.drawn.key[name] = "cross"


def _light(picture: DataPicture, on: Grid, values: Array) -> None:
    values = values / (np.abs(values).max() or 1.0)
    if len(on.ys):
        picture.signed = on.shaped(values)
    else:
        height = picture.bounds.bottom + picture.bounds.height * (0.5 + 0.4 * values)
        picture.drawn.strokes.append(Stroke(np.column_stack([on.xs, height]), "spotlight"))


def _query_place(problem: TableProblem, model: Model, axes: Axes, query: Query, asked: Matrix) -> tuple[float, float]:
    shown, row = points(problem, axes), query.row_in(problem)
    if row is not None and not query.changed:
        index = int(np.flatnonzero(shown.rows == row)[0])
        return shown.x[index], shown.y[index]
    x = query.value(problem, axes.x)
    if axes.y is not None:
        return x, query.value(problem, axes.y)
    if isinstance(model, Partition):
        chances = model.probabilities(asked)[0]
        return x, chances[1] if len(chances) == 2 else chances.max()
    return x, model.predict(asked)[0] if isinstance(model, Regressor) else 0.0
