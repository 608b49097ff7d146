"""A model's overlays, brought from feature space to the axes of the data picture."""

from dataclasses import dataclass, field

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix
from mlexplorer.core.exhibits import Highlight, Levels, Lines, Markers
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.axes import Axes, points
from mlexplorer.scenes.grids import Grid, contours, joined


@dataclass(frozen=True)
class Stroke:
    points: Array
    """Rows of (x, y), with NaN between lines."""
    style: str
    group: int | None = None


@dataclass
class Drawn:
    strokes: list[Stroke] = field(default_factory=list)
    rings: list[Array] = field(default_factory=list)
    markers: list[tuple[Markers, Array]] = field(default_factory=list)
    key: dict[str, str] = field(default_factory=dict)
    """From each label to what stands for it: a line style, a marker shape, "ring" or "second ring"."""


def overlays(snapshot: Snapshot, axes: Axes, on: Grid, query: Matrix | None) -> Drawn:
    drawn, problem = Drawn(), snapshot.table
    for overlay in snapshot.model.overlays(query):
        if isinstance(overlay, Highlight):
            shown = points(problem, axes)
            kind = "second ring" if drawn.rings else "ring"
            drawn.rings.append(np.column_stack([shown.x[overlay.rows], shown.y[overlay.rows]]))
        elif isinstance(overlay, Levels):
            kind = overlay.style
            drawn.strokes.append(Stroke(_level_lines(overlay, on), overlay.style, overlay.group))
        elif (placed := on_axes(snapshot, axes, overlay.points)) is None:
            continue
        elif isinstance(overlay, Lines):
            kind = overlay.style
            drawn.strokes += _by_group(placed, overlay.groups, overlay.style)
        else:
            kind = overlay.shape
            drawn.markers.append((overlay, placed))
        if overlay.label:
            drawn.key[overlay.label] = kind
    return drawn


def on_axes(snapshot: Snapshot, axes: Axes, located: Array) -> Array | None:
    """None unless each axis is itself one of the features."""
    features = snapshot.table.features
    space, coordinates = features.space, []
    for name in axes.inputs:
        if (j := features.position_of(name)) is None:
            return None
        coordinates.append(located[..., j] * space.scale[j] + space.offset[j])
    if axes.y is None:
        has_height = located.shape[-1] > len(space.names)
        coordinates.append(located[..., -1] if has_height else np.zeros_like(coordinates[0]))
    return np.stack(coordinates, axis=-1)


def moved_marker(snapshot: Snapshot, axes: Axes, markers: Markers, index: int, place: tuple[float, float]) -> Array:
    """All the markers in feature space, with one put at a place on the axes."""
    features, located = snapshot.table.features, markers.points.copy()
    for name, value in zip(axes.inputs, place, strict=False):
        j = features.position_of(name)
        located[index, j] = (value - features.space.offset[j]) / features.space.scale[j]
    return located.ravel()


def _level_lines(levels: Levels, on: Grid) -> Array:
    heights = levels.function(on.features)
    if len(on.ys):
        return contours(on.xs, on.ys, on.shaped(heights), levels.values)
    return joined([np.column_stack([on.xs, heights + shift]) for shift in levels.values])


def _by_group(lines: Array, groups: Indices | None, style: str) -> list[Stroke]:
    if groups is None:
        return [Stroke(joined(lines), style)]
    return [Stroke(joined(lines[groups == group]), style, int(group)) for group in np.unique(groups)]
