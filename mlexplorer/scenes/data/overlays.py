"""A model's overlays, brought from feature space to the axes of the data picture."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.core.exhibits import (
    Curves,
    Gaussians,
    Highlight,
    Levels,
    Lines,
    Markers,
    Overlay,
    Remark,
    Sizes,
    Spread,
)
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.numerics.gaussians import ellipse
from mlexplorer.scenes.data.axes import Axes, home, points, predicts_numbers
from mlexplorer.scenes.data.grids import Grid, band, contours
from mlexplorer.scenes.data.lines import joined

BY_CLASS = "by class"
_RADII = 1.0, 2.0
_MOST_SIZED, _LARGEST_AREA = 2_000, 30
_SILHOUETTES, _SILHOUETTE_WIDTH, _BELL_HEIGHT = 4, 0.09, 0.4


@dataclass(frozen=True)
class Stroke:
    points: Array
    """Rows of (x, y), with NaN between lines."""
    style: str
    """solid, dashed, faint, spotlight; filled or band, for a closed shape; or over, for dashes on top of the fit."""
    group: int | None = None


@dataclass
class Drawn:
    strokes: list[Stroke] = field(default_factory=list)
    rings: list[Array] = field(default_factory=list)
    markers: list[tuple[Markers, Array]] = field(default_factory=list)
    key: dict[str, str] = field(default_factory=dict)
    """From each label to what stands for it: a line style, a marker shape, "ring" or "second ring"."""
    areas: Array | None = None
    """Of all the points, where 1 is the usual."""
    remark: str = ""
    """Stands beside the query."""
    has_top_row: bool = False
    """Two classes lie along one input, the second in a row at height 1."""


def gives_away(overlay: Overlay) -> bool:
    return isinstance(overlay, Lines | Levels) and overlay.label.startswith("next")


def overlays(snapshot: Snapshot, axes: Axes, on: Grid, shown: Sequence[Overlay]) -> Drawn:
    problem = snapshot.table
    drawn = Drawn(has_top_row=axes.y is None and len(problem.classes) == 2 and problem.paradigm != "unsupervised")
    for overlay in shown:
        if (symbol := _add(drawn, overlay, snapshot, axes, on)) and overlay.label:
            is_bells = isinstance(overlay, Gaussians) and axes.y is None
            drawn.key["p(x | y) p(y), to one scale" if is_bells else overlay.label] = symbol
    return drawn


def _add(drawn: Drawn, overlay: Overlay, snapshot: Snapshot, axes: Axes, on: Grid) -> str | None:
    """Returns its symbol in the key, unless it has none or cannot be drawn on these axes."""
    problem = snapshot.table
    over_fit = axes.y is None and predicts_numbers(problem)
    match overlay:
        case Remark():
            drawn.remark = overlay.label
        case Highlight():
            shown = points(problem, axes)
            drawn.rings.append(np.column_stack([shown.x[overlay.rows], shown.y[overlay.rows]]))
            return "second ring" if drawn.rings[1:] else "ring"
        case Sizes() if (count := len(points(problem, axes).rows)) <= _MOST_SIZED:
            drawn.areas = np.append(relative_areas(overlay.amounts), np.ones(count - len(overlay.amounts)))
            drawn.key[overlay.label] = ""
        case Levels():
            lines = _level_lines(overlay, on, home(problem, axes)[2:] if axes.y is None else ())
            if overlay.is_band and len(on.ys):
                drawn.strokes.append(
                    Stroke(band(on.xs, on.ys, on.shaped(overlay.function(on.features)), *overlay.values), "band")
                )
            drawn.strokes.append(Stroke(lines, overlay.style, overlay.group))
            return overlay.style if overlay.group is None else BY_CLASS
        case Curves() if over_fit:
            heights = overlay.function(on.features)
            lines = joined([np.column_stack([on.xs, heights + shift]) for shift in overlay.shifts])
            drawn.strokes.append(Stroke(lines, "over" if overlay.style == "dashed" else overlay.style))
            return overlay.style
        case Spread() if over_fit:
            drawn.strokes.append(Stroke(_silhouettes(overlay, on), "filled"))
            return "filled"
        case Gaussians() if strokes := _gaussians(overlay, snapshot, axes):
            drawn.strokes += strokes
            return BY_CLASS
        case Lines() if len(overlay.points) and (placed := on_axes(snapshot, axes, overlay.points)) is not None:
            drawn.strokes += _by_group(placed, overlay.groups, overlay.style)
            return overlay.style if overlay.groups is None or overlay.style != "solid" else BY_CLASS
        case Markers() if (placed := on_axes(snapshot, axes, overlay.points)) is not None:
            if drawn.has_top_row and overlay.groups is not None:
                placed[:, 1] = overlay.groups
            drawn.markers.append((overlay, placed))
            return overlay.shape
    return None


def relative_areas(amounts: Array) -> Array:
    """1 for the mean amount, unless the largest would then cover too much. None is quite 0."""
    return np.asarray(np.maximum(amounts / max(amounts.mean(), amounts.max() / _LARGEST_AREA), 1e-9))


def on_axes(snapshot: Snapshot, axes: Axes, located: Array) -> Array | None:
    """None unless each axis is itself one of the features, or is the target and has a height given."""
    features = snapshot.table.features
    space, coordinates = features.space, []
    for name in axes.inputs:
        if (j := features.position_of(name)) is None:
            return None
        coordinates.append(located[..., j] * space.scale[j] + space.offset[j])
    if axes.y is None:
        has_height = located.shape[-1] > len(space.names)
        if not has_height and predicts_numbers(snapshot.table):
            return None
        coordinates.append(located[..., -1] if has_height else np.zeros_like(coordinates[0]))
    return np.stack(coordinates, axis=-1)


def moved_marker(snapshot: Snapshot, axes: Axes, markers: Markers, index: int, place: tuple[float, float]) -> Array:
    """All the markers in feature space, with one put at a place on the axes."""
    features, located = snapshot.table.features, markers.points.copy()
    for name, value in zip(axes.inputs, place, strict=False):
        j = features.position_of(name)
        located[index, j] = (value - features.space.offset[j]) / features.space.scale[j]
    return located.ravel()


def _level_lines(levels: Levels, on: Grid, upright: tuple[float, ...]) -> Array:
    heights = levels.function(on.features)
    if len(on.ys):
        return contours(on.xs, on.ys, on.shaped(heights), levels.values)
    return contours(on.xs, np.array(upright), np.array([heights, heights]), levels.values)


def _silhouettes(spread: Spread, on: Grid) -> Array:
    """Each is closed at its base, which stands where the prediction is made."""
    shapes, reach = [], _SILHOUETTE_WIDTH * np.ptp(on.xs)
    for index in (np.linspace(0.16, 0.8, _SILHOUETTES) * len(on.xs)).astype(int):
        along, out = spread.density(on.features[index : index + 1])
        if spread.counts:  # as steps, each as tall as the gap to the next count
            half = np.diff(along).min(initial=1.0) / 2
            along, out = np.add.outer(along, [-half, half]).ravel(), out.repeat(2)
        across = on.xs[index] + reach * np.array([0, *out, 0, 0]) / (out.max() or 1.0)
        shapes.append(np.column_stack([across, [along[0], *along, along[-1], along[0]]]))
    return joined(shapes)


def _gaussians(gaussians: Gaussians, snapshot: Snapshot, axes: Axes) -> list[Stroke]:
    """Like the points, they are projected on the axes rather than sliced."""
    features = tuple(j for j in map(snapshot.table.features.position_of, axes.inputs) if j is not None)
    if len(features) < len(axes.inputs):
        return []
    groups, (means, covariances) = gaussians.groups.tolist(), gaussians.marginals(features)
    if axes.y is not None:
        return [Stroke(joined([ellipse(means[k], covariances[k], r) for r in _RADII]), "solid", k) for k in groups]
    sigma, strokes = np.sqrt(covariances[:, 0, 0]), []
    peaks = gaussians.priors / sigma.clip(1e-300)
    for k in groups:
        z = np.linspace(-4, 4, 81)
        bell = _BELL_HEIGHT * peaks[k] / peaks[groups].max() * np.exp(-(z**2) / 2)
        strokes.append(Stroke(np.column_stack([means[k, 0] + sigma[k] * z, bell]), "filled", k))
    return strokes


def _by_group(lines: Array, groups: Indices | None, style: str) -> list[Stroke]:
    if groups is None:
        return [Stroke(joined(lines), style)]
    return [Stroke(joined(lines[groups == group]), style, int(group)) for group in np.unique(groups)]
