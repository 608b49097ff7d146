"""From gathered cells to a dataset: names, rows to leave out, kinds and identifiers."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlexplorer.core.arrays import Indices
from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress
from mlexplorer.core.wording import listed
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.notes import quoting
from mlexplorer.data.tables.cells import Cells, quoted
from mlexplorer.data.tables.columns import Typist
from mlexplorer.data.tables.decimal_marks import with_marks
from mlexplorer.data.tables.draft import Draft
from mlexplorer.data.tables.grid import Body, Heading
from mlexplorer.data.tables.identifiers import mark_identifiers, numbers_rows
from mlexplorer.data.tables.markers import without_missing_codes
from mlexplorer.data.tables.options import ColumnKind, Mark, ReadOptions
from mlexplorer.data.tables.summary_rows import find_summary_rows

MOST_NOTES = 40
_UNNAMED = re.compile(r"|Unnamed: \d+")


def assemble(title: str, body: Body, options: ReadOptions, progress: Progress) -> tuple[Dataset, Mark | None, Indices]:
    """The dataset, the decimal mark that its columns share, and the number of each of its rows in the file."""
    share = 0.0

    def tick() -> None:
        progress(share)

    rows, has_header = body.row_numbers, any(heading.name for heading in body.layout.headings)
    if not len(rows):
        raise InputError(" ".join([f"'{title}' has no rows of data under its header.", *body.notes[:1]]))
    body.check_is_a_table()
    found = []
    for heading, collector in zip(body.layout.headings, body.columns, strict=True):
        tick()
        found.append((heading, collector.finish(tick)))
    headings, cells, notes = _without_empty_columns(found, has_header)
    names, renamed = distinct_names([heading.name for heading in headings])
    chosen = _chosen_kinds(names, options)

    drafts = [
        Draft.of(name, column, chosen.get(name, heading.kind), tick, heading.unit, heading.levels)
        for name, heading, column in zip(names, headings, cells, strict=True)
    ]
    del found, cells
    tick()
    drafts, mark, said = with_marks(drafts, options, rows)
    notes += said
    if not any(heading.kind for heading in headings):  # a format that declares its columns holds only data
        summaries, said = find_summary_rows(drafts, rows, tick)
        notes += said
        if summaries:
            kept = np.ones(len(rows), bool)
            kept[summaries] = False
            drafts, rows = [replace(draft, cells=draft.cells.take(kept)) for draft in drafts], rows[kept]

    typist = Typist(options, rows, tick, body.layout.markers)
    columns: list[Column] = []
    for heading in headings:
        share = len(columns) / len(headings)
        tick()
        column = typist.column(drafts.pop(0))
        columns.append(
            replace(column, is_identifier=True) if heading.is_aside and column.name not in chosen else column
        )
    unnamed = [name for name, heading in zip(names, headings, strict=True) if has_header and not heading.name]
    first = columns[0]
    if has_header and _UNNAMED.fullmatch(headings[0].name) and first.name not in chosen and _is_index(columns):
        notes.append("The first column has no name and only numbers the rows, so it is left out.")
        columns, unnamed = columns[1:], [name for name in unnamed if name != first.name]
    if unnamed:
        notes.append(f"The header has no name for {listed(unnamed)}.")
    columns, coded = (columns, []) if options.missing_codes == "keep" else without_missing_codes(columns)
    columns, said = mark_identifiers(columns, chosen)
    targets = [name for name, heading in zip(names, headings, strict=True) if heading.is_target]
    notes = [*body.notes, *notes, *renamed, *coded, *typist.notes, *said]
    return Dataset(title, tuple(columns), shortened(notes), targets[0] if targets else None), mark, rows


def distinct_names(names: Sequence[str]) -> tuple[list[str], list[str]]:
    """A name of its own for each column, and notes on the repeated ones."""
    taken, given, renamed = set(names), {}, []
    for position, name in enumerate(names, 1):
        base = new = name or f"column {position}"
        count = 1
        while new in given or (new != name and new in taken):
            count += 1
            new = f"{base} ({count})"
        given[new] = position
        if name and new != name:
            renamed.append(quoted(new))
    return list(given), [f"Names that are used twice get a number: {listed(renamed)}."] if renamed else []


def shortened(notes: list[str]) -> tuple[str, ...]:
    if len(notes) <= MOST_NOTES:
        return tuple(notes)
    return (*notes[: MOST_NOTES - 1], f"There are {len(notes) - MOST_NOTES + 1:,} more notes, on later columns.")


def _is_index(columns: list[Column]) -> bool:
    return len(columns) > 1 and numbers_rows(columns[0])


def _without_empty_columns(
    found: list[tuple[Heading, Cells]], has_header: bool
) -> tuple[list[Heading], list[Cells], list[str]]:
    headings: list[Heading] = []
    kept, notes = [], list[str]()
    for heading, cells in found:
        if not heading.name:
            filled: Indices = np.flatnonzero(cells.filled)
            if not len(filled):
                continue
            if has_header and len(filled) <= len(cells.codes) / 5 and any(h.name for h in headings):
                text = quoted(cells.text_at(filled[0]))
                notes.append(
                    quoting("Left out a column beside the table that has no name and few cells", f", such as {text}")
                )
                continue
        headings.append(heading)
        kept.append(cells)
    return headings, kept, notes


def _chosen_kinds(names: list[str], options: ReadOptions) -> dict[str, ColumnKind]:
    """The user's kinds, under the names as the table spells them."""
    table = Dataset("", tuple(Column.of_numbers(name, []) for name in names if options.kinds))
    return {table.column(name).name: kind for name, kind in options.kinds}
