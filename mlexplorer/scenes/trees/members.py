"""One tree of an ensemble, over the training rows as that tree was given them."""

from dataclasses import dataclass, field

import numpy as np

from mlexplorer.core.arrays import Array, Indices, thinned
from mlexplorer.core.capabilities.ensembles import Bagged, Boosted, ShowsMembers
from mlexplorer.core.capabilities.trees import Tree
from mlexplorer.core.exhibits import Curves, Levels, Overlay
from mlexplorer.core.settings import given
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.numerics.fast.tree_sums import answers_at
from mlexplorer.scenes.data import grids
from mlexplorer.scenes.data.axes import Axes, Bounds, home, points, span
from mlexplorer.scenes.data.data_picture import cuts_along
from mlexplorer.scenes.data.lines import NO_LINES, joined, upright
from mlexplorer.scenes.data.overlays import relative_areas

_SIDE, _LINE_SIDE, _MOST_SHARP_CUTS, _MOST_DOTS = 104, 72, 150, 1_000
_EVEN_SHADE, _MOST_HALVINGS = 0.7, 10


@dataclass
class MemberPicture:
    axes: Axes
    home: Bounds
    bounds: Bounds
    """What the tree is drawn over. It is wider than `home` where the two axes share a scale."""
    index: int
    places: Array
    """Of the training rows that are drawn. All the arrays of rows are in this order."""
    shown: Indices
    """Which of the training rows those are."""
    areas: Array | None = None
    """1 is a usual dot. A row of area 0 was left out."""
    signed_rows: Array | None = None
    """From −1 to 1, to color the dots by."""
    winners: Indices | None = None
    """(y, x): the class that the tree favors, by as much as `strength` says."""
    strength: Array | None = None
    heights: Array | None = None
    """(y, x): the tree's number."""
    reach: float = 1.0
    """The residual that stands for the ends of the color scale."""
    line: Array = field(default_factory=lambda: NO_LINES)
    """Its boundary, or its curve."""
    answers: Array = field(default_factory=lambda: NO_LINES)
    """Its number for each row, where a curve could show only a slice."""
    left_out: int = 0
    is_slice: bool = False
    is_reweighted: bool = False


def resample_picture(snapshot: Snapshot, axes: Axes, seen: Bounds | None, index: int | None) -> MemberPicture:
    """Of the newest tree, unless `index` names one that has joined."""
    model, problem = snapshot.model, snapshot.table
    assert isinstance(model, Bagged)
    index = model.current if index is None else min(index, model.current)
    picture, tree, times = _rows(problem, axes, seen, index), model.member(index), model.times_drawn(index)
    picture.areas, picture.left_out = times[picture.shown].astype(float), int(np.count_nonzero(times == 0))
    if problem.classes:
        _shade_classes(picture, problem, tree, tree.values, np.full(tree.size, _EVEN_SHADE))
    else:
        _draw_numbers(picture, problem, tree)
    return picture


def residual_picture(snapshot: Snapshot, axes: Axes, seen: Bounds | None, hides_tree: bool) -> MemberPicture:
    model, problem = snapshot.model, snapshot.table
    assert isinstance(model, Boosted)
    picture, tree, lack = _rows(problem, axes, seen, model.current), model.member(model.current), model.lack
    if not problem.classes:
        y, residuals = problem.task.y, given(lack.residuals)[picture.shown, 0]
        picture.reach = float(np.abs(y - y.mean()).max()) or 1.0  # as at the start, so that the axis holds still
        if axes.y is None:
            picture.places = np.column_stack([picture.places[:, 0], residuals])
            picture.home = picture.bounds = Bounds(*picture.home[:2], *span(picture.reach * np.array([-1, 1])))
        else:
            halvings = np.floor(np.log2(picture.reach / (np.abs(given(lack.residuals)).max() or picture.reach)))
            picture.reach /= 2 ** float(halvings.clip(0, _MOST_HALVINGS))  # or all would soon be white
            picture.signed_rows = residuals / picture.reach
        if not hides_tree:
            _draw_numbers(picture, problem, tree)
        return picture
    if lack.residuals is None:
        picture.areas, picture.is_reweighted = relative_areas(lack.weights)[picture.shown], True
    else:  # 1 − p of the row's own class
        missing = np.abs(lack.residuals).sum(axis=1) / min(lack.residuals.shape[1], 2)
        picture.areas = np.maximum(4 * missing[picture.shown], 1e-9)
    if not hides_tree:
        favor = favors(tree)
        lead = favor.max(axis=1)
        _shade_classes(picture, problem, tree, favor, _EVEN_SHADE * np.sqrt(lead.clip(0) / (lead.max() or 1)))
    return picture


def favors(tree: Tree) -> Array:
    """A column for each class, of a boosted tree. Log-odds favor one class as much as they count against the other."""
    return tree.values if tree.values.shape[1] > 1 else np.hstack([-tree.values, tree.values])


def outline_of(snapshot: Snapshot, index: int) -> tuple[Overlay, ...]:
    """One tree's boundary or curve, for the data picture."""
    model, name = snapshot.model, f"tree {index + 1:,}"
    if not isinstance(model, ShowsMembers) or index >= len(model.trees):
        return ()
    tree, classes = model.trees[index], len(snapshot.table.classes)
    if not classes:
        return (Curves(name, lambda x: tree.predict(x)[:, 0]),)
    winner = tree.values.argmax(axis=1)
    return (Levels(name, lambda x: 1.0 * winner[tree.leaves_of(x)], tuple(np.arange(0.5, classes - 1)), style="bold"),)


def _rows(problem: TableProblem, axes: Axes, seen: Bounds | None, index: int) -> MemberPicture:
    every = points(problem, axes)
    shown = thinned(every.training, _MOST_DOTS)
    is_slice = len(problem.features.inputs) > len(axes.inputs)
    whole = home(problem, axes)
    return MemberPicture(axes, whole, seen or whole, index, every.places[shown], shown, is_slice=is_slice)


def _sharp_grid(picture: MemberPicture, problem: TableProblem, tree: Tree) -> grids.Grid:
    """With places to either side of the tree's cuts, so that a line along them has square corners."""
    cuts, features = cuts_along(problem, picture.axes, (tree,), _MOST_SHARP_CUTS), problem.features
    is_exact = tree.splits <= _MOST_SHARP_CUTS and len(features.space.names) == len(features.inputs)
    side = _LINE_SIDE if is_exact and picture.axes.y else _SIDE
    return grids.grid.__wrapped__(problem, picture.axes, picture.bounds, side, cuts)  # not worth a place in the cache


def _shade_classes(picture: MemberPicture, problem: TableProblem, tree: Tree, favor: Array, strength: Array) -> None:
    """`favor` and `strength` are by node."""
    told = tree.with_values(np.column_stack([favor.argmax(axis=1), strength]))
    on, sharp = grids.grid(problem, picture.axes, picture.bounds, _SIDE), _sharp_grid(picture, problem, tree)
    shades = answers_at(on.features)(told).reshape(len(on.ys) or 1, -1, 2)
    picture.winners, picture.strength = shades[..., 0].astype(np.intp), shades[..., 1]
    won = answers_at(sharp.features)(told)[:, 0]
    if len(sharp.ys):
        regions = (1.0 * sharp.shaped(won == k) for k in np.unique(won)[:-1])
        picture.line = joined([grids.contours(sharp.xs, sharp.ys, region, [0.5]) for region in regions])
    else:
        picture.line = upright(sharp.xs[np.flatnonzero(np.diff(won))], *picture.bounds[2:])


def _draw_numbers(picture: MemberPicture, problem: TableProblem, tree: Tree) -> None:
    if picture.axes.y is not None:
        on = grids.grid(problem, picture.axes, picture.bounds, _SIDE)
        picture.heights = on.shaped(answers_at(on.features)(tree)[:, 0])
    elif picture.is_slice:
        picture.answers = np.column_stack([picture.places[:, 0], tree.predict(problem.task.x[picture.shown])[:, 0]])
        picture.is_slice = False
    else:
        on = _sharp_grid(picture, problem, tree)
        picture.line = np.column_stack([on.xs, tree.predict(on.features)[:, 0]])
