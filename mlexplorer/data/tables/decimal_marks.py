"""Which decimal mark each column uses."""

from dataclasses import replace

from mlexplorer.core.arrays import Indices
from mlexplorer.core.errors import InputError
from mlexplorer.data.tables.cells import as_text, quoted
from mlexplorer.data.tables.doubts import doubt
from mlexplorer.data.tables.draft import Draft
from mlexplorer.data.tables.options import Mark, ReadOptions


def with_marks(drafts: list[Draft], options: ReadOptions, rows: Indices) -> tuple[list[Draft], Mark | None, list[str]]:
    """The drafts with their marks; the table's mark, if they agree; and notes.

    A column's own numbers settle it, or else those of the other columns.
    """
    if options.decimal:
        return [replace(draft, mark=options.decimal) for draft in drafts], options.decimal, []
    numeric = [draft for draft in drafts if draft.cells.texts and (draft.kind == "number" or draft.is_mostly_numbers)]
    marks = {draft: mark for draft in numeric if (mark := draft.readings.evident_mark)}
    evident, notes = set(marks.values()), []
    for draft in numeric:
        unsure = draft.cells.rows_with(draft.readings.ambiguous)
        if not len(unsure):
            continue
        text, code = draft.cells.text_at(unsure[0]), draft.cells.codes[unsure[0]]
        if draft not in marks:
            # Files with commas between their cells have decimal points; semicolons hint at decimal commas.
            is_usual = options.separator == "comma" or ("," not in text and options.separator != "semicolon")
            if len(evident) != 1 and not is_usual:
                point, comma = as_text(draft.readings.point[code]), as_text(draft.readings.comma[code])
                question = (
                    f"{quoted(text)} in row {rows[unsure[0]]} of '{draft.name}' could be {point} or {comma}, and no "
                    "other number settles it: choose the decimal mark (--decimal point or --decimal comma)."
                )
                raise InputError(doubt("decimal", question))
            marks[draft] = next(iter(evident)) if len(evident) == 1 else "point"
        if ("," in text) == (marks[draft] == "point"):
            value = as_text(draft.readings.under(marks[draft])[code])
            notes.append(f"In '{draft.name}', {quoted(text)} is read as {value}: its mark groups thousands.")
    used: set[Mark] = set(marks.values()) or {"point"}
    if "comma" in used:
        notes.insert(0, f"{'Some columns' if len(used) > 1 else 'The numbers'} have a decimal comma.")
    usual = next(iter(used)) if len(used) == 1 else None
    return [replace(draft, mark=marks.get(draft, usual or "point")) for draft in drafts], usual, notes
