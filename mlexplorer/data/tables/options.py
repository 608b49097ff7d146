"""Overrides for what the reader would decide by itself."""

import io
from typing import Annotated, Literal, TypeAlias

from pydantic import field_validator

from mlexplorer.core.settings import Control, Settings
from mlexplorer.data.tables import limits

ColumnKind: TypeAlias = Literal["number", "category", "date", "text", "identifier"]
Mark: TypeAlias = Literal["point", "comma"]
DateOrder: TypeAlias = Literal["day-first", "month-first"]

SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".data", ".xlsx", ".xlsm", ".xls", ".ods", ".arff", ".tab", ".gz", ".zip")
"""For a file dialog's filter."""
PASTED = "Pasted cells"
NO_HEADER = 0
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|", "none": "\n"}
USUAL_MARKERS = ("?", "NA", "N/A", "#N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "NaT", "\\N")


class ReadOptions(Settings):
    """A field that is None is decided automatically."""

    read_as: Annotated[
        Literal["table", "text"] | None,
        Control(
            "Read as",
            "A table of cells; or plain text for a language model, as a list of items or as running text.",
            choices={"table": "A table", "text": "Plain text"},
        ),
    ] = None
    encoding: Annotated[str | None, Control("Encoding", "How the text is stored: utf-8, cp1252, utf-16, ...")] = None
    separator: Annotated[
        str | None,
        Control(
            "Separator",
            "What stands between the cells of a row. Any single character will also do.",
            choices={name: name.capitalize() for name in SEPARATORS},
        ),
    ] = None
    decimal: Annotated[
        Mark | None,
        Control(
            "Decimal mark",
            "The mark before the decimals. The other one groups thousands.",
            choices={"point": "Point (1,234.5)", "comma": "Comma (1.234,5)"},
        ),
    ] = None
    header_row: Annotated[
        int | None,
        Control("Header row", "The row of column names, counted from 1; 0 for none.", 0, limits.ROWS, span=(0, 20)),
    ] = None
    sheet: Annotated[str | None, Control("Sheet", "The sheet of a workbook, by name or by number from 1.")] = None
    missing_markers: Annotated[
        tuple[str, ...] | None,
        Control("Missing markers", "What stands for a missing value, in place of ?, NA and the like."),
    ] = None
    missing_codes: Annotated[
        Literal["missing", "keep"] | None,
        Control(
            "Codes like -999",
            "A repeated value such as -999 or 9999, far outside the rest of its column, is missing unless it is kept.",
            choices={"missing": "Count as missing", "keep": "Keep as numbers"},
        ),
    ] = None
    date_order: Annotated[
        DateOrder | None,
        Control(
            "Date order",
            "How to read a date such as 01/02/2024.",
            choices={"day-first": "Day first", "month-first": "Month first"},
            rare=True,
        ),
    ] = None
    kinds: Annotated[
        tuple[tuple[str, ColumnKind], ...],
        Control("Column kinds", "Columns to read as number, category, date, text or identifier."),
    ] = ()

    @property
    def markers(self) -> tuple[str, ...]:
        return USUAL_MARKERS if self.missing_markers is None else self.missing_markers

    def with_kind(self, names: tuple[str, ...], kind: ColumnKind | None) -> "ReadOptions":
        """Set the kind of several columns at once. None makes it automatic again."""
        kept = [pair for pair in self.kinds if pair[0] not in names]
        return self.edit(kinds=kept + [(name, kind) for name in names if kind])

    @field_validator("encoding")
    @classmethod
    def _is_an_encoding(cls, name: str | None) -> str | None:
        try:
            io.TextIOWrapper(io.BytesIO(), "utf-8" if name is None else name)
        except (LookupError, ValueError):
            raise ValueError(f"There is no encoding named '{name}'; try utf-8, cp1252 or utf-16.") from None
        return name

    @field_validator("separator")
    @classmethod
    def _is_a_separator(cls, text: str | None) -> str | None:
        if text is None:
            return None
        name = separator_name("\t" if text == "\\t" else text.lower())
        if name not in SEPARATORS and (len(text) != 1 or text.isalnum() or text in '"\r\0'):
            raise ValueError(f"The separator must be one mark or one of {', '.join(SEPARATORS)}, not '{text}'.")
        return name

    @field_validator("decimal", mode="before")
    @classmethod
    def _mark_by_name(cls, mark: object) -> object:
        return {".": "point", ",": "comma"}.get(mark, mark) if isinstance(mark, str) else mark

    @field_validator("header_row", mode="before")
    @classmethod
    def _none_is_zero(cls, row: object) -> object:
        return NO_HEADER if isinstance(row, str) and row.strip().lower() == "none" else row

    @field_validator("missing_markers", mode="before")
    @classmethod
    def _markers_as_typed(cls, markers: object) -> object:
        if not isinstance(markers, str):
            return markers
        return () if markers.strip() == "none" else tuple(filter(None, map(str.strip, markers.split(","))))


def separator_name(character: str) -> str:
    return next((name for name, known in SEPARATORS.items() if known == character), character)


AUTOMATIC = ReadOptions()
