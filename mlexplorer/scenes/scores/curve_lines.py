"""Curves thinned to what a screen can show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.core.capabilities.acting import Roams
from mlexplorer.core.capabilities.language import Counts
from mlexplorer.core.scores import ACCURACY, Measure
from mlexplorer.data.split import Part
from mlexplorer.engine.differences import on_the_same_rows
from mlexplorer.engine.problem import TRAIN
from mlexplorer.engine.snapshot import Ghost, Snapshot
from mlexplorer.engine.stages import Mark
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.scenes.data.lines import NO_LINES, upright

_BUCKETS = 260
_EARLY_SHARE, _DEEPEST_START = 0.1, 3
"""The first tenth of an agent's run may stretch the axis to three times what the rest needs, and no more."""


@dataclass(frozen=True)
class CurveLine:
    past: Array
    """Rows of (step, value), up to the cursor."""
    future: Array
    envelope: Array
    """Upright strokes from the least to the greatest value, where points were averaged."""
    now: float | None
    scored_on: str = ""
    """Which rows, in words."""


@dataclass(frozen=True)
class CurveLines:
    measure: Measure
    own: dict[str, CurveLine]
    ghosts: list[tuple[int, str, CurveLine]]
    """(color, name, line)"""
    low: float
    floor: float
    """The least value that the axis must show: `low`, unless an agent's first episodes are left to run off it."""
    least_positive: float
    high: float
    baseline: float | None
    """What always giving the commonest class, or the mean, would score."""


def curve_lines(snapshot: Snapshot, measure: Measure, last_step: float) -> CurveLines:
    """Pinned runs give one curve each, if they are scored by the same measure.

    It is the validation curve, since on its training rows the worst model looks the best. A race is about the training
    loss, and shows no other.
    """
    parts = [part for part in snapshot.scores if part == TRAIN or len(snapshot.runners) == 1]
    own = {part: _line(snapshot, part, measure, last_step) for part in parts}
    ghosts = [
        _ghost_line(snapshot, ghost, parts[-1] if parts else TRAIN, measure, last_step)
        for ghost in snapshot.ghosts
        if measure in ghost.snapshot.model.measures()
    ]
    lines = [*own.values(), *(line for _, _, line in ghosts)]
    values = np.concatenate([NO_LINES, *map(_drawn, lines)])[:, 1]
    if not len(values):
        return CurveLines(measure, own, ghosts, 0.0, 0.0, 0.1, 1.0, None)
    positive = values[values > 0]
    baseline = (snapshot.baseline(Part.VALIDATION) or snapshot.baseline(Part.TRAIN)).get(measure.key)
    low, least_positive, high = values.min(), positive.min() if len(positive) else 0.1, values.max()
    is_return = isinstance(snapshot.model, Roams) and measure.higher_is_better
    floor = _floor_of_returns(lines, low, high) if is_return else low
    return CurveLines(measure, own, ghosts, low, floor, least_positive, high, baseline)


def _floor_of_returns(lines: list[CurveLine], low: float, high: float) -> float:
    """An agent that knows nothing can lose a hundred times what it does later, which would flatten all the rest."""
    floor = 0.0
    for line in lines:
        steps, values = _drawn(line).T
        later = values[steps >= _EARLY_SHARE * steps.max(initial=0)]
        floor = min(floor, later.min(initial=0), line.now or 0)
    return floor if high - low > _DEEPEST_START * (high - floor) > 0 else low


def _drawn(line: CurveLine) -> Array:
    points: Array = np.concatenate([line.past, line.future, line.envelope])
    return points[np.isfinite(points[:, 1])]


def merged(marks: Sequence[Mark], within: float) -> list[Mark]:
    """One drag leaves a trail of marks. It reads better as one, from its first value to its last."""
    kept: list[Mark] = []
    for mark in marks:
        if kept and mark.step - kept[-1].step <= within and _subject(mark) == _subject(kept[-1]):
            start, arrow, _ = kept.pop().text.partition(" → ")
            mark = Mark(mark.step, start + arrow + mark.text.partition(" → ")[2])
        kept.append(mark)
    return kept


def _subject(mark: Mark) -> str:
    return mark.text.partition(" → ")[0].rpartition(" ")[0] if mark.text.count(" → ") == 1 else mark.text


def _ghost_line(
    snapshot: Snapshot, ghost: Ghost, part: str, measure: Measure, last_step: float
) -> tuple[int, str, CurveLine]:
    part = part if part in ghost.snapshot.scores else TRAIN
    line = _line(ghost.snapshot, part, measure, last_step)
    has_counted = isinstance(ghost.snapshot.model, Counts) and ghost.snapshot.outcome is not None
    if has_counted and not isinstance(snapshot.model, Counts) and line.now is not None:
        # Its steps are of another kind, so only the level at which it ends can be compared.
        line = CurveLine(np.array([[0, line.now], [last_step, line.now]]), NO_LINES, NO_LINES, line.now, line.scored_on)
    rows = line.scored_on if on_the_same_rows(snapshot, ghost.snapshot, part) else f"other {part} rows"
    return ghost.color, ghost.name, replace(line, scored_on=rows if isinstance(snapshot.problem, TableProblem) else "")


def _line(snapshot: Snapshot, part: str, measure: Measure, last_step: float) -> CurveLine:
    steps, values = snapshot.curves.steps, snapshot.curves.series.get((part, measure.key))
    now = snapshot.scores.get(part, {}).get(measure.key)
    if now is not None and snapshot.threshold and measure == ACCURACY:  # the curve was recorded without it
        now = snapshot.model.scores(snapshot.table.samples(Part[part.upper()]))[measure.key]
    name = part
    if part == TRAIN and snapshot.averages_batches:
        name, now = f"{TRAIN} (batches)", (snapshot.model.batch_scores() or {}).get(measure.key, now)
    if values is None:
        return CurveLine(NO_LINES, NO_LINES, NO_LINES, now, name)
    line, envelope = _bucketed(steps, values, last_step)
    here = NO_LINES if now is None else np.array([[snapshot.step, now]])
    past, future = line[line[:, 0] < snapshot.step], line[line[:, 0] > snapshot.step]
    return CurveLine(
        np.vstack([past, here]), np.vstack([here, future]) if len(future) else NO_LINES, envelope, now, name
    )


def _bucketed(steps: Indices, values: Array, last_step: float) -> tuple[Array, Array]:
    if len(steps) <= _BUCKETS:
        return np.column_stack([steps, values]), NO_LINES
    buckets = np.ceil(steps * (_BUCKETS / max(last_step, steps[-1])))
    starts = np.flatnonzero(np.diff(buckets, prepend=-1))
    counts = np.diff(starts, append=len(steps))
    middles, means = np.add.reduceat(steps, starts) / counts, np.add.reduceat(values, starts) / counts
    lows, highs, several = np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts), counts > 1
    return np.column_stack([middles, means]), upright(middles[several], lows[several], highs[several])
