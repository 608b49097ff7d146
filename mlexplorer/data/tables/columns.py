"""From a column's cells to its kind and values."""

import re
from dataclasses import replace

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.arrays import Array, Indices, Mask
from mlexplorer.core.wording import counted, listed, short
from mlexplorer.data.dataset import Column
from mlexplorer.data.notes import with_bare
from mlexplorer.data.tables import labels
from mlexplorer.data.tables.cells import NO_TEXT, Cells, Tick, quoted, rows_named, watched
from mlexplorer.data.tables.dates import depends_on_order, is_date, read_dates, serial_days
from mlexplorer.data.tables.doubts import doubt
from mlexplorer.data.tables.draft import Draft
from mlexplorer.data.tables.markers import SHEET_ERRORS, is_gap
from mlexplorer.data.tables.numbers import is_number, read_number
from mlexplorer.data.tables.options import ReadOptions

_DATE_NAME = re.compile(r"\b(date|day|datum)\b", re.IGNORECASE)
_LEADING_ZERO = re.compile(r"0\d+")


class Typist:
    """Types the columns of one table, and keeps the notes."""

    def __init__(self, options: ReadOptions, row_numbers: Indices, tick: Tick, markers: tuple[str, ...] = ()) -> None:
        self._options, self._row_numbers, self._tick = options, row_numbers, tick
        self._markers = {*options.markers, *markers}
        self._markers_met: dict[str, None] = {}
        self._notes: list[str] = []

    @property
    def notes(self) -> list[str]:
        notes = []
        if self._markers_met:
            notes.append(f"Cells with {listed(list(map(quoted, self._markers_met)), last='or')} count as missing.")
        return notes + self._notes

    def column(self, draft: Draft) -> Column:
        draft = replace(draft, cells=self._without_markers(draft))
        kind, column = draft.kind, None
        used = (draft.cells.texts[code] for code in np.flatnonzero(draft.cells.counts)[:1_000])
        if (
            kind is None
            and (code := next(filter(_LEADING_ZERO.fullmatch, used), None))
            and not np.nansum(draft.numbers % 1)
        ):
            self._notes.append(
                f"'{draft.name}' has leading zeros, as in {quoted(code)}, so it holds codes, not amounts."
            )
            return self._words(draft)
        if kind in (None, "number"):
            column = self._numbers(draft)
        if column is None and kind in (None, "date"):
            column = self._dates(draft)
        return column or self._words(draft)

    def _without_markers(self, draft: Draft) -> Cells:
        cells = draft.cells
        marked = cells.among(
            self._markers - {*draft.levels} if self._options.missing_markers is None else self._markers
        )
        point = draft.mark == "point"
        if values := [read_number(text)[0 if point else 1] for text in self._markers if is_number(text)]:
            marked |= np.isin(draft.readings.under(draft.mark), values)
            cells = replace(cells, numbers=np.where(np.isin(cells.numbers, values), np.nan, cells.numbers))
        return self._blanked(cells, marked)

    def _blanked(self, cells: Cells, marked: Mask) -> Cells:
        if not marked.any():
            return cells
        self._markers_met |= dict.fromkeys(cells.texts[code] for code in np.flatnonzero(marked & (cells.counts > 0)))
        return replace(cells, codes=np.where(np.append(marked, False)[cells.codes], NO_TEXT, cells.codes))

    def _unread(self, cells: Cells, per_text: Array) -> tuple[Mask, Mask]:
        """Of the texts that have no value: those that stand for a gap, and the rest."""
        unread = np.isnan(per_text) & (cells.counts > 0)
        gaps = np.zeros_like(unread)
        codes = np.flatnonzero(unread).tolist()
        gaps[codes] = [is_gap(cells.texts[code]) for code in watched(codes, self._tick)]
        return gaps, unread & ~gaps

    def _numbers(self, draft: Draft) -> Column | None:
        cells, per_text = draft.cells, draft.readings.under(draft.mark)
        good = int(np.count_nonzero(~np.isnan(cells.numbers)) + cells.counts[~np.isnan(per_text)].sum())
        if not good and len(cells.worded) and draft.kind is None:
            return None
        gaps, wrong = self._unread(cells, per_text)
        errors = [code for code in np.flatnonzero(wrong).tolist() if cells.texts[code] in SHEET_ERRORS]
        bad = int(cells.counts[wrong].sum() - cells.counts[errors].sum())
        if draft.kind is None and bad and not _are_slips(draft.numbers, good, bad, int(wrong.sum())):
            if good > bad or draft.readings.unit:
                example = self._example(cells, cells.rows_with(wrong))
                self._notes.append(
                    f"'{draft.name}' is not read as numbers, since {bad:,} cells are words or other units: {example}."
                )
            return None
        self._blanked(cells, gaps)
        self._report(draft, cells.rows_with(wrong), "a number")
        values = cells.spread(per_text, in_place=True)
        infinite = np.flatnonzero(np.isinf(values))
        self._report(draft, infinite, "a finite number")
        values[infinite] = np.nan
        if _DATE_NAME.search(draft.name) and serial_days(values) is not None:
            self._notes.append(f"'{draft.name}' may hold a spreadsheet's serial dates; if so, set its kind to date.")
        readings = draft.readings
        if readings.example is not None:
            text, value = cells.texts[readings.example], short(per_text[readings.example], 6)
            self._notes.append(
                f"In '{draft.name}', cells such as {quoted(text)} are read as numbers: that one is {value}."
            )
        return Column(draft.name, "number", values, unit=draft.unit or readings.unit)

    def _dates(self, draft: Draft) -> Column | None:
        cells, forced = draft.cells, draft.kind == "date"
        used = np.flatnonzero(cells.counts)
        sample = [text for code in used[:: len(used) // 50 + 1] if not is_gap(text := cells.texts[code])]
        if not forced and (not sample or sum(map(is_date, sample)) < len(sample) / 2):
            return None
        order = self._options.date_order
        per_text = read_dates(cells.texts, order or "day-first", self._tick)
        if order is None and any(map(depends_on_order, sample)):
            other = read_dates(cells.texts, "month-first", self._tick)
            only_day, only_month = (
                (~np.isnan(one) & np.isnan(two))[used].sum() for one, two in ((per_text, other), (other, per_text))
            )
            differs = (np.abs(per_text - other) > 0) & (cells.counts > 0)
            if differs.any() and max(only_day, only_month) <= 10 * min(only_day, only_month):
                example = self._example(cells, cells.rows_with(differs))
                sentence = (
                    f"The dates in '{draft.name}' are kept as text, since {example} "
                    "could have the day or the month first; choose the date order to use them as numbers."
                )
                self._notes.append(doubt("date_order", sentence))
                return labels.text_column(draft.name, labels.all_as_texts(cells, self._tick))
            per_text = other if only_month > only_day else per_text
            self._notes.append(f"The dates in '{draft.name}' have the {'month' if per_text is other else 'day'} first.")
        values = np.append(per_text, np.nan)[cells.codes]
        if forced and np.isnan(values).all() and (serials := serial_days(draft.numbers)) is not None:
            self._notes.append(f"The numbers in '{draft.name}' are read as a spreadsheet's days since 1900.")
            return Column(draft.name, "date", serials)
        gaps, wrong = self._unread(cells, per_text)
        bad = np.union1d(cells.rows_with(wrong), np.flatnonzero(~np.isnan(cells.numbers)))
        good = int(np.count_nonzero(~np.isnan(values)))
        if not forced and len(bad) > max(good / 4, good >= 2):
            return None
        self._blanked(cells, gaps)
        self._report(draft, bad, "a date")
        self._notes.append(f"'{draft.name}' holds dates; chosen as a feature, they count days since 1970.")
        return Column(draft.name, "date", values)

    def _words(self, draft: Draft) -> Column:
        name, cells = draft.name, labels.all_as_texts(draft.cells, self._tick)
        cells = self._blanked(cells, cells.among(SHEET_ERRORS))
        if draft.kind == "text" or (draft.kind is None and labels.is_free_text(cells)):
            if draft.kind is None:
                self._notes.append(f"'{name}' holds free text, so it is not a feature unless chosen.")
            return labels.text_column(name, cells)
        distinct = int(np.count_nonzero(cells.counts))
        if draft.kind == "category":
            limits.refuse_above(distinct, 100 * limits.CATEGORY_LEVELS, f"categories of '{name}'")
        elif distinct > limits.CATEGORY_LEVELS:
            if draft.kind is None:
                self._notes.append(f"'{name}' has {distinct:,} different values, too many for categories.")
            names_rows = draft.kind == "identifier" or distinct > len(cells.worded) / 2
            return replace(labels.text_column(name, cells), is_identifier=names_rows)
        column, notes = labels.category_column(name, cells, self._tick, draft.levels)
        self._notes += notes
        return replace(column, is_identifier=draft.kind == "identifier")

    def _example(self, cells: Cells, rows: Indices) -> str:
        return f"{quoted(cells.text_at(rows[0]))} in row {self._row_numbers[rows[0]]}"

    def _report(self, draft: Draft, rows: Indices, expected: str) -> None:
        if len(rows):
            note = f"In '{draft.name}', {self._example(draft.cells, rows)} is not {expected} and counts as missing"
            if len(rows) > 1:
                note += f", like {counted(len(rows) - 1, 'other cell')} ({rows_named(self._row_numbers[rows[1:]])})"
            bare = (
                f"In '{draft.name}', what is not {expected} counts as missing: {rows_named(self._row_numbers[rows])}."
            )
            self._notes.append(with_bare(f"{note}.", bare))


def _are_slips(values: Array, good: int, bad: int, kinds_of_bad: int) -> bool:
    """Whether the words in a column are mistakes among numbers, rather than levels as in 1, 2, 3, more."""
    if bad == 1:
        return good >= 2
    distinct = np.unique(values[np.isfinite(values)])
    if len(distinct) <= 10 and not np.any(distinct % 1):
        return bad <= good / 20 or (bad == kinds_of_bad and bad <= good / 4)
    return bad <= good / 4 or (kinds_of_bad <= 3 and bad < good)
