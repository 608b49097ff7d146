"""What a model of the data can show: new rows, and how likely each class is to have made the query."""

from dataclasses import dataclass, field, replace

import numpy as np

from mlexplorer.core.arrays import Array, Indices, dense
from mlexplorer.core.generative import ClassConditional, Generative, WordClasses
from mlexplorer.core.model import Clusterer
from mlexplorer.core.randomness import generator
from mlexplorer.core.worksheet import Worksheet
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.scenes import examples
from mlexplorer.scenes.axes import Axes
from mlexplorer.scenes.examples import Example
from mlexplorer.scenes.grids import NO_LINES
from mlexplorer.scenes.overlays import on_axes
from mlexplorer.scenes.query import Query
from mlexplorer.scenes.typeset import prepared

_POINTS, _EXAMPLES, _MOST_WORDS = 200, 30, 40
_CURVE_POINTS, _MOST_CURVES, _LARGEST_EXPONENT = 241, 12, 50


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
    captions = [source_names(snapshot)[k] for k in sources]
    if isinstance(model, WordClasses) and examples.input_of_kind(problem, "text"):
        counts = problem.features.space.to_original(dense(x))
        made = [Example(text=_words(problem, row, random), caption=c) for row, c in zip(counts, captions, strict=True)]
    else:
        made = examples.of_features(problem, x, captions)
    return NewRows(sources, examples=[replace(e, class_index=int(k)) for e, k in zip(made, sources, strict=True)])


def source_names(snapshot: Snapshot) -> tuple[str, ...]:
    model = snapshot.model
    return (
        tuple(f"cluster {k}" for k in range(model.groups)) if isinstance(model, Clusterer) else snapshot.table.classes
    )


def _words(problem: TableProblem, counts: Array, random: np.random.Generator) -> str:
    """In no order, as they came out of the bag."""
    drawn = np.repeat(np.arange(len(counts)), counts.round().clip(0, _MOST_WORDS).astype(np.intp))
    return " ".join(problem.features.space.names[j] for j in random.permutation(drawn)[:_MOST_WORDS])


@dataclass(frozen=True, eq=False)
class AtQuery:
    sheet: Worksheet
    curves: dict[int, Array] = field(default_factory=dict)
    """For each class, p(x|y) as one input varies and the others stay as the query has them."""
    marks: dict[int, Array] = field(default_factory=dict)
    """Where each curve passes the query."""
    is_relative: bool = False
    """The densities are too small or large to read, so they are given as shares of the highest."""


def bayes(snapshot: Snapshot, query: Query, along: str | None, ends: tuple[float, float]) -> AtQuery:
    model, problem = snapshot.model, snapshot.table
    assert isinstance(model, ClassConditional)
    sheet = prepared(model.bayes_rule(query.features(problem), query.truth(problem)))
    if along is None:
        return AtQuery(sheet)
    xs = np.append(np.linspace(*ends, _CURVE_POINTS), query.value(problem, along))
    held = {name: values.repeat(len(xs)) for name, values in query.inputs(problem).items()}
    logs, seen = model.log_likelihoods(problem.features.at(held | {along: xs})), np.flatnonzero(model.priors)
    seen = seen[np.argsort(-logs[-1, seen], kind="stable")[:_MOST_CURVES]]
    highest = logs[:, seen].max()
    is_relative = bool(abs(highest) >= _LARGEST_EXPONENT)
    lines = {int(k): np.column_stack([xs, np.exp(logs[:, k] - highest * is_relative)]) for k in seen}
    return AtQuery(sheet, {k: xy[:-1] for k, xy in lines.items()}, {k: xy[-1] for k, xy in lines.items()}, is_relative)
