"""A table as text and small histograms. Sealed test rows count in nothing here."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Mask
from mlexplorer.core.model import Classifier, Regressor
from mlexplorer.core.progress import Progress
from mlexplorer.core.wording import counted, number, short
from mlexplorer.data.dataset import GAP_LEVEL, Column
from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.scenes.data.rows import is_visible

_BINS, _LONGEST_TEXT, _PICTURES_MEASURED = 16, 400, 2_000


@dataclass(frozen=True, eq=False)
class Summary:
    counts: Array
    """The histogram's bars: of values, of levels, of a text's words, or of a picture's brightness."""
    span: str
    """What the bars run over."""
    missing: int


def summarize(column: Column, rows: Mask | None = None) -> Summary:
    shown = np.ones(len(column.values), bool) if rows is None else rows
    present, missing = np.flatnonzero(shown & ~column.missing), int(np.count_nonzero(shown & column.missing))
    if not len(present):
        return Summary(np.zeros(0), "", missing)
    if column.kind == "category":
        counts = np.bincount(column.values[present], minlength=len(column.levels))
        bars = counts if len(counts) <= 2 * _BINS else np.sort(counts)[::-1][: 2 * _BINS]
        missing += int(counts[column.levels.index(GAP_LEVEL)]) if GAP_LEVEL in column.levels else 0
        return Summary(bars.astype(float), counted(int(np.count_nonzero(counts)), "value"), missing)
    if column.kind == "image":
        height, width = column.values.shape[1:3]
        brightness = np.array([column.values[row].mean() for row in present[:: len(present) // _PICTURES_MEASURED + 1]])
        return Summary(_histogram(brightness), f"{width} × {height} pixels", missing)
    if column.kind == "text":
        words = np.array([len(text.split()) for text in column.values[present]], dtype=float)
        span = _span(f"{words.min():,.0f}", f"{words.max():,.0f}")
        return Summary(_histogram(words), "1 word" if span == "1" else f"{span} words", missing)
    values = column.values[present]
    ends = [column.text_of(end)[:10] if column.kind == "date" else _brief(end) for end in (values.min(), values.max())]
    return Summary(_histogram(values), _span(*ends), missing)


def summaries(problem: TableProblem, names: Sequence[str], progress: Progress) -> dict[str, Summary]:
    unsealed, found = problem.dealt != Part.TEST, dict[str, Summary]()
    for name in names:
        progress(len(found) / len(names))
        found[name] = summarize(problem.table.column(name), unsealed)
    return found


def cell_text(column: Column, row: int) -> str:
    """On one line; "" for a missing value."""
    value = column.values[row]
    if column.kind == "number" and not np.isnan(value):
        return f"{value:z.{15 if value % 1 == 0 else 7}g}"
    return one_line(column.text_of(value))


def one_line(text: str) -> str:
    return " ".join(text[:_LONGEST_TEXT].split())


def ordered_rows(problem: TableProblem, part: Part | None, by: str | None, descending: bool) -> Indices:
    """Gaps sort last, and after them the sealed rows, whose places would otherwise give their values away."""
    rows = np.arange(len(problem.parts)) if part is None else np.flatnonzero(problem.dealt == part)
    if by is None:
        return rows
    column, sealed = problem.table.column(by), problem.dealt[rows] == Part.TEST
    gaps = column.missing[rows] & ~sealed
    known = rows[~gaps & ~sealed]
    ranked = known[np.argsort(column.values[known], kind="stable")]
    return np.concatenate([ranked[::-1] if descending else ranked, rows[gaps], rows[sealed]])


def can_predict(snapshot: Snapshot) -> bool:
    return isinstance(snapshot.model, Regressor | Classifier) and snapshot.table.target is not None


def predicted_cells(snapshot: Snapshot, wanted: tuple[int, ...]) -> dict[int, tuple[str, int | None]]:
    """By row, the prediction as text, and its class if it is one."""
    problem, model = snapshot.table, snapshot.model
    rows = [row for row in wanted if is_visible(problem, row)]
    if not rows or not isinstance(model, Regressor | Classifier):
        return {}
    answers = zip(rows, model.predict(problem.features_of(np.array(rows))), strict=True)
    if isinstance(model, Classifier):
        return {row: (one_line(problem.classes[int(answer)]), int(answer)) for row, answer in answers}
    return {row: (number(float(answer)).replace(",", ""), None) for row, answer in answers}


def _histogram(values: Array) -> Array:
    low, high = values.min() / 2, values.max() / 2  # halved, so that their difference cannot overflow
    if low == high:
        return np.array([float(len(values))])
    if high - low < _BINS and not np.any(values % 1):
        return np.bincount((values - 2 * low).astype(np.intp)).astype(float)
    places = ((values / 2 - low) / (high - low) * _BINS).astype(np.intp)
    return np.bincount(np.minimum(places, _BINS - 1), minlength=_BINS).astype(float)


def _brief(value: float) -> str:
    return short(value) if abs(value) < 1e5 else f"{value:.1e}".replace("e+0", "e").replace("e+", "e")


def _span(low: str, high: str) -> str:
    return low if low == high else f"{low} to {high}"
