"""Each column by itself, and how closely it goes with the target."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Indices, thinned
from mlexplorer.core.progress import Progress
from mlexplorer.core.wording import percent, short
from mlexplorer.data.dataset import GAP_LEVEL, Column
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.scenes.data.rows import visible_rows
from mlexplorer.scenes.data.table import summarize

MOST_CLASSES = 10
_MOST_CARDS, _BINS, _LEVELS, _ROWS_RANKED_BY, _CELLS_RANKED_BY = 200, 16, 6, 20_000, 3_000_000


@dataclass(frozen=True, eq=False)
class Card:
    name: str
    role: str
    facts: tuple[str, ...]
    shares: Array
    """(classes, bars): each class's rows add up to 1. One row where the classes are not told apart."""
    labels: tuple[str, ...]
    """One for each bar, or else the two ends of the axis."""
    has_levels: bool
    link: float | None
    counts: tuple[int, ...] = ()
    """Of the target's classes, if this is the target."""


@dataclass(frozen=True)
class Glance:
    cards: tuple[Card, ...]
    rows: int
    columns: int


def shows_classes(problem: TableProblem) -> bool:
    """Labels that are hidden from the learner stay hidden here."""
    return problem.paradigm == "supervised" and 0 < len(problem.classes) <= MOST_CLASSES


def links(problem: TableProblem, progress: Progress) -> dict[str, float]:
    """From 0 to 1, the closest first: the root of the share of the target's variance that a column explains alone.

    Between numbers, that is the size of their correlation.
    """
    if problem.target is None or problem.paradigm != "supervised":
        return {}
    rows = visible_rows(problem)[0]
    rows = rows[thinned(len(rows), min(_ROWS_RANKED_BY, _CELLS_RANKED_BY // len(problem.table.columns)))]
    y = problem.target.values[rows]
    truth, found = np.eye(len(problem.classes))[y] if problem.classes else y[:, None], {}
    for index, column in enumerate(problem.table.columns):
        progress(index / len(problem.table.columns))
        is_target = column.name in (problem.target_name, problem.choice.target)
        if not is_target and (column.is_numeric or column.kind == "category"):
            found[column.name] = _link(column.take(rows), truth)
    return dict(sorted(found.items(), key=lambda item: -item[1]))


@np.errstate(all="ignore")
def _link(column: Column, truth: Array) -> float:
    x, y = column.values[~column.missing], truth[~column.missing]
    if len(x) < 3:
        return 0.0
    y = y - y.mean(axis=0)
    if column.kind == "category":
        _, level, counts = np.unique(x, return_inverse=True, return_counts=True)
        explained, terms = sum((np.bincount(level, each) ** 2 / counts).sum() for each in y.T), len(counts) - 1
        # Many levels explain much by chance alone, and that part is taken off.
        share = 1 - (1 - explained / (y**2).sum()) * (len(x) - 1) / np.float64(len(x) - 1 - terms)
    else:
        x = x - x.mean()
        share = ((x @ y) ** 2).sum() / (x @ x) / (y**2).sum()
    return float(np.sqrt(np.clip(share, 0, 1))) if np.isfinite(share) else 0.0


def glance(problem: TableProblem, by_link: bool, progress: Progress) -> Glance:
    rows, linked = visible_rows(problem)[0], links(problem, lambda share: progress(share / 2))
    targets = [name for name in (problem.target_name, problem.choice.target) if name]
    names = list(dict.fromkeys([*targets, *(linked if by_link else ()), *problem.table.names]))
    names = [name for name in names if problem.paradigm == "supervised" or name not in targets]
    cards: list[Card] = []
    for name in names[:_MOST_CARDS]:
        progress((1 + len(cards) / min(len(names), _MOST_CARDS)) / 2)
        role = "target" if name in targets else "feature" if name in problem.choice.inputs else "not used"
        cards.append(_card(problem, problem.table.column(name), rows, role, linked.get(name)))
    return Glance(tuple(cards), len(rows), len(names))


@np.errstate(all="ignore")
def _card(problem: TableProblem, column: Column, rows: Indices, role: str, link: float | None) -> Card:
    summary = summarize(column, np.isin(np.arange(problem.table.rows), rows))
    gaps = [f"{summary.missing:,} missing ({percent(summary.missing / len(rows))})"] if summary.missing else []
    present = rows[~column.missing[rows]]
    if not len(present) or column.kind in ("text", "image"):
        shares = summary.counts[None] / max(summary.counts.sum(), 1)
        return Card(column.name, role, (summary.span, *gaps), shares, (), False, link)
    values = column.values[present]
    distinct, bars, counts = np.unique(values, return_inverse=True, return_counts=True)
    if role == "target" and shows_classes(problem):
        sizes = np.bincount(values, minlength=len(problem.classes))
        return Card(
            column.name, role, (), sizes[None] / sizes.sum(), problem.classes, True, None, tuple(sizes.tolist())
        )
    facts = [summary.span]
    if column.kind == "number":
        facts = [
            f"mean {short(values.mean(), 3)}, SD {short(values.std(), 3)}",
            f"median {short(float(np.median(values)), 3)}",
        ]
    if has_levels := column.kind == "category" or len(distinct) <= _LEVELS:
        shown = np.sort(np.argsort(-counts, kind="stable")[: _LEVELS - (len(distinct) > _LEVELS)])
        bars = np.where(np.isin(bars, shown), np.searchsorted(shown, bars), len(shown))
        labels = [column.text_of(value).replace(GAP_LEVEL, "gap") for value in distinct[shown]]
        labels += ["other"] * (len(shown) < len(distinct))
        size = len(labels)
    else:
        low, high = distinct[0] / 2, distinct[-1] / 2
        is_whole = high - low < _BINS and not (distinct % 1).any()
        size = int(2 * (high - low)) + 1 if is_whole else _BINS
        bars = np.minimum((values / 2 - low) / (high - low) * size, size - 1).astype(np.intp)
        labels = summary.span.split(" to ")
    classes = problem.target.values[present] if problem.target and shows_classes(problem) else np.zeros_like(bars)
    groups = len(problem.classes) if shows_classes(problem) else 1
    table = np.bincount(classes * size + bars, minlength=groups * size).reshape(groups, size)
    return Card(
        column.name,
        role,
        (*facts, *gaps),
        table / table.sum(axis=1, keepdims=True).clip(1),
        tuple(labels),
        has_levels,
        link,
    )
