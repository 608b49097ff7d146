"""What stands in a cell in place of a value."""

from mlexplorer.data.tables.options import USUAL_MARKERS

SHEET_ERRORS = frozenset({"#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"})
_GAPS = {marker.casefold() for marker in USUAL_MARKERS} | {
    *("-", "--", "–", "—", ".", "..", "...", "…", ":", "*"),
    *("none", "missing", "unknown", "n.a.", "n.d.", "nd", "#nv"),
}


def is_gap(text: str) -> bool:
    """Whether it means "no value" among numbers or dates. Among categories, "none" or "-" may well be a level."""
    return text.casefold() in _GAPS
