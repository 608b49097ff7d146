"""New rows, drawn at random from a model of the data."""

from dataclasses import dataclass, field, replace

import numpy as np

from mlexplorer.core.arrays import Array, Indices, dense
from mlexplorer.core.capabilities.generative import ClassConditional, Generative, WordClasses
from mlexplorer.core.randomness import generator
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.scenes.data.axes import Axes
from mlexplorer.scenes.data.groups import group_names
from mlexplorer.scenes.data.lines import NO_LINES
from mlexplorer.scenes.data.overlays import on_axes
from mlexplorer.scenes.pictures import examples
from mlexplorer.scenes.pictures.examples import Example

_POINTS, _EXAMPLES, _MOST_WORDS = 400, 30, 40


@dataclass(frozen=True, eq=False)
class NewRows:
    sources: Indices
    """The class or component of each."""
    points: Array = field(default_factory=lambda: NO_LINES)
    examples: list[Example] = field(default_factory=list)
    """In place of points, where there are no axes."""


def can_place(problem: TableProblem, axes: Axes) -> bool:
    return all(problem.features.position_of(name) is not None for name in axes.inputs)


def new_rows(snapshot: Snapshot, axes: Axes | None, source: int | None, draw: int) -> NewRows:
    """From one class, or from all in proportion to their priors. Each `draw` gives others."""
    model, problem = snapshot.model, snapshot.table
    assert isinstance(model, Generative)
    count, random = _POINTS if axes else _EXAMPLES, generator(snapshot.experiment.seed, f"new rows/{draw}")
    seed = int(random.integers(2**31))
    if source is not None and isinstance(model, ClassConditional) and model.priors[source]:
        sources = np.full(count, source)
        x = model.sample_of(sources, seed)
    else:
        x, sources = model.sample(count, seed)
    if axes:
        spread = np.column_stack([dense(x), sources + random.uniform(-0.3, 0.3, count)])  # the height, along one input
        points = on_axes(snapshot, axes, spread)
        assert points is not None
        return NewRows(sources, points)
    captions = [group_names(snapshot)[k] for k in sources]
    if isinstance(model, WordClasses) and examples.input_of_kind(problem, "text"):
        counts = problem.features.space.to_original(dense(x))
        made = [Example(text=_words(problem, row, random), caption=c) for row, c in zip(counts, captions, strict=True)]
    else:
        made = examples.of_features(problem, x, captions)
    return NewRows(sources, examples=[replace(e, class_index=int(k)) for e, k in zip(made, sources, strict=True)])


def _words(problem: TableProblem, counts: Array, random: np.random.Generator) -> str:
    """In no order, as they came out of the bag."""
    drawn = np.repeat(np.arange(len(counts)), counts.round().clip(0, _MOST_WORDS).astype(np.intp))
    return " ".join(problem.features.space.names[j] for j in random.permutation(drawn)[:_MOST_WORDS])
