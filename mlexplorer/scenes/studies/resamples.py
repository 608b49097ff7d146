"""The fits of a bias and variance study, as lines to lay over one another."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Values, thinned
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.data.dataset import Dataset
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.studies.bias_variance import BiasVariance, bias_variance, true_function
from mlexplorer.engine.studies.folds import Folds
from mlexplorer.engine.studies.sweep_axes import SweepAxis
from mlexplorer.scenes.data.axes import Axes, Bounds, home, plottable, points, slice_caption
from mlexplorer.scenes.data.grids import contours
from mlexplorer.scenes.data.lines import NO_LINES, joined
from mlexplorer.scenes.data.telling_axes import usual_axes

_ALONG, _SIDE, _MOST_DOTS = 200, 56, 600


@dataclass(frozen=True, eq=False)
class Canvas:
    """Curves along one input, or class boundaries over two."""

    names: tuple[str, str]
    bounds: Bounds
    xs: Array
    ys: Array | None
    probe: dict[str, Values]
    dots: Array
    classes: Values
    truth: Array
    caption: str

    def line(self, predicted: Array) -> Array:
        if self.ys is None:
            return np.column_stack([self.xs, predicted])
        return self._boundary(np.array([predicted]))

    def average(self, fits: tuple[Array, ...]) -> Array:
        """The mean curve, or the boundary of the majority vote."""
        if not fits:
            return NO_LINES
        return self.line(np.mean(fits, axis=0)) if self.ys is None else self._boundary(np.array(fits))

    def _boundary(self, fits: Array) -> Array:
        assert self.ys is not None
        votes = np.array([(fits == label).mean(axis=0) for label in np.unique(fits)])
        lines = []
        for own in range(len(votes) if len(votes) > 2 else len(votes) - 1):
            lead = votes[own] - np.delete(votes, own, axis=0).max(axis=0)
            lines.append(contours(self.xs, self.ys, lead.reshape(len(self.ys), -1), [0.0]))
        return joined(lines)


@dataclass(frozen=True, eq=False)
class Resamples:
    study: BiasVariance
    canvas: Canvas | None
    """None where the inputs do not lie along axes."""
    lines: tuple[tuple[Array, ...], ...]
    """For each value of the axis, each fit's."""


def resamples(
    experiment: Experiment, dataset: Dataset, sweep_axis: SweepAxis, samples: int, progress: Progress = unwatched
) -> Iterator[Resamples]:
    folds = Folds.of(experiment, dataset)
    canvas = _canvas(folds)
    lines: list[tuple[Array, ...]] = [() for _ in sweep_axis.values]
    for study in bias_variance(folds, sweep_axis, samples, canvas.probe if canvas else None, progress):
        if canvas:
            for place, part in enumerate(study.parts):
                known = lines[place][: len(part.probed)]
                lines[place] = (*known, *map(canvas.line, part.probed[len(known) :]))
        yield Resamples(study, canvas, tuple(lines))


def _canvas(folds: Folds) -> Canvas | None:
    problem = folds.problem
    if not plottable(problem) or not problem.target:
        return None
    axes = usual_axes(problem)
    if not problem.classes:
        axes = Axes(axes.x, None)
    columns = [problem.table.column(name) for name in axes.inputs]
    if not all(column.is_numeric for column in columns) or (problem.classes and axes.y is None):
        return None
    bounds, drawn = home(problem, axes), points(problem, axes)
    some, truth, ys = thinned(drawn.training, _MOST_DOTS), NO_LINES, None
    xs = np.linspace(bounds.left, bounds.right, _SIDE if axes.y else _ALONG)
    probe: dict[str, Values] = {axes.x: xs}
    if axes.y:
        ys = np.linspace(bounds.bottom, bounds.top, _SIDE)
        probe = {axes.x: np.tile(xs, _SIDE), axes.y: np.repeat(ys, _SIDE)}
    causes = folds.dataset.features or set(folds.dataset.names) - {problem.target.name}
    if (function := true_function(folds)) and set(causes) <= set(problem.features.typical):
        held = {name: np.full(len(xs), value) for name, value in problem.features.typical.items()}
        truth = np.column_stack([xs, function(held | probe)])
    names = columns[0].label, (columns[1] if axes.y else problem.target).label
    dots = drawn.places[some]
    return Canvas(names, bounds, xs, ys, probe, dots, drawn.classes[some], truth, slice_caption(problem, axes))
