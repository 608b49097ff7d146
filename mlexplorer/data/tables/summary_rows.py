"""Rows that are about the table rather than in it: totals, averages and footnotes."""

import re

import numpy as np

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.data.notes import quoting
from mlexplorer.data.tables.cells import NO_TEXT, Tick, quoted, rows_named
from mlexplorer.data.tables.draft import Draft

_TOTAL = (
    r"(?:grand |sub-? ?)?total(?:s|e|es)?|sum|summe|gesamt|insgesamt|totaal|totalt|summa|suma|somme|razem"
    r"|итого|всего|合计|合計|总计|합계"
)
_IS_TOTAL = re.compile(rf"(?:{_TOTAL}) ?:?", re.IGNORECASE)
_HAS_TOTAL = re.compile(rf"(?:{_TOTAL})\b.*|.* total|all", re.IGNORECASE)
_IS_STATISTIC = re.compile(
    r"(mean|average|avg|median|min(imum)?|max(imum)?|count|sd|std|st(d|andard)?\.? ?dev(iation)?"
    r"|mittelwert|moyenne)[.:]?",
    re.IGNORECASE,
)
_IS_FOOTNOTE = re.compile(r"(sources?|notes?|quelle)\b.*:.*|[*#©].+|\(\d+ rows?.*\)", re.IGNORECASE | re.DOTALL)
_LAST_ROWS = 30


class _Table:
    def __init__(self, drafts: list[Draft], rows: Indices) -> None:
        self.drafts, self.rows = drafts, rows
        self.numeric = [draft for draft in drafts if draft.kind in (None, "number") and draft.is_mostly_numbers]
        self._values: dict[Draft, Array] = {}

    def values(self, draft: Draft) -> Array:
        if draft not in self._values:
            self._values[draft] = draft.numbers
        return self._values[draft]

    def words(self, row: int) -> list[tuple[Draft, str]]:
        codes = ((draft, draft.cells.codes[row]) for draft in self.drafts)
        return [(d, d.cells.texts[code]) for d, code in codes if code != NO_TEXT and not d.readings.readable[code]]

    def filled(self, row: int) -> int:
        return sum(bool(draft.cells.text_at(row)) for draft in self.drafts)

    def matches(self, row: int, others: slice, statistics: tuple[str, ...] = ("sum",)) -> tuple[int, int]:
        """In how many columns the row holds such a statistic of the others, and in how many it holds a number."""
        hits = numbers = 0
        for draft in self.numeric[:50]:
            if numbers > 3 and not hits:
                break
            value, rest = self.values(draft)[row], self.values(draft)[others]
            if np.isfinite(value) and value:
                rest = rest[np.isfinite(rest)]
                numbers += 1
                with np.errstate(all="ignore"):
                    found = [getattr(np, name)(rest) for name in statistics] if np.count_nonzero(rest) > 1 else []
                    hits += bool(np.isclose(found, value, rtol=1e-6 if len(statistics) == 1 else 5e-3, atol=0).any())
        return hits, numbers


def find_summary_rows(drafts: list[Draft], rows: Indices, tick: Tick) -> tuple[list[int], list[str]]:
    """Their positions, and notes. A doubtful row stays in, and gets a note too."""
    table, end = _Table(drafts, rows), len(rows)
    found: dict[int, str] = {}
    # From the first of the last rows that is a summary, each further one may be too.
    for row in range(max(end - _LAST_ROWS, 2), end):
        tick()
        top = min(found, default=row)
        if reason := _at_foot(table, row, top, is_last=row == end - 1):
            found[row] = reason
    while found and not all(row in found for row in range(min(found), end)):
        del found[min(found)]
    notes: list[str] = [quoting(f"Left out row {rows[row]}", f": {reason}") for row, reason in found.items()]
    totals, doubtful = _labelled_totals(table, min(found, default=end), tick)
    if totals:
        notes.append(f"Left out {rows_named(rows[totals])}: totals of other rows.")
    if doubtful:
        notes.append(f"A total may stand in {rows_named(rows[doubtful])}; it is kept, as the numbers do not add up.")
    return [*totals, *found], notes


def _at_foot(table: _Table, row: int, top: int, is_last: bool) -> str:
    """Why a row is not data, given that the data ends before `top`; "" if it is."""
    words = table.words(row)
    is_apart = top < row or table.rows[row] > table.rows[row - 1] + 1
    for draft, text in words[:2]:
        is_alone = draft.cells.counts[draft.cells.codes[row]] == 1
        if is_alone and _IS_TOTAL.fullmatch(text) and table.numeric:
            return f"{quoted(text)} marks a row of totals"
        if is_alone and _IS_STATISTIC.fullmatch(text):
            hits, numbers = table.matches(row, slice(top), ("mean", "median"))
            if top < row or draft in table.numeric or hits > numbers / 2:
                return f"{quoted(text)} marks a summary of the rows above"
    if len(words) == 1 and len(table.drafts) > 1 and table.filled(row) == 1:
        draft, text = words[0]
        is_sentence = len(text.split()) > 2 and (draft in table.numeric or len(table.drafts) > 2)
        if _IS_FOOTNOTE.fullmatch(text) or (is_apart and len(text) > 3) or (is_sentence and draft is table.drafts[0]):
            return f"{quoted(text)} is a remark under the table"
    if is_last and top >= 3:
        is_unlabelled = table.filled(row) < table.filled(row - 1) and not words
        hits, numbers = table.matches(row, slice(top))
        if hits >= max(2, numbers - 1) + (top < 5 and not is_unlabelled) or (hits == numbers == 1 and is_unlabelled):
            return "it holds the totals of the rows above"
    return ""


def _labelled_totals(table: _Table, end: int, tick: Tick) -> tuple[list[int], list[int]]:
    """Rows elsewhere that are called a total: those that add up, and those that do not."""
    labelled: dict[int, str] = {}
    for draft in table.drafts[:3]:
        if table.numeric and len(draft.cells.texts) <= 10_000:
            chosen = np.array([len(text) < 60 and bool(_HAS_TOTAL.fullmatch(text)) for text in draft.cells.texts], bool)
            labelled |= {row: draft.cells.text_at(row) for row in draft.cells.rows_with(chosen).tolist() if row < end}
    totals, doubtful = [], []
    order = sorted(labelled)
    for before, row, after in zip([-1, *order], order, [*order[1:], end], strict=False):
        tick()
        sides = (table.matches(row, others) for others in (slice(before + 1, row), slice(row + 1, after)))
        if len(order) <= 2_000 and any(hits and hits >= numbers / 2 for hits, numbers in sides):
            totals.append(row)
        elif _IS_TOTAL.fullmatch(labelled[row]):
            doubtful.append(row)
    if len(totals) < len(order) / 2:  # a level that happens to be called so, and a few sums by chance
        return [], sorted(doubtful + [row for row in totals if _IS_TOTAL.fullmatch(labelled[row])])
    return totals, doubtful
