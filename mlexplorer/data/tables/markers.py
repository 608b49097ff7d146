"""What stands in a cell in place of a value."""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from mlexplorer.core.wording import listed
from mlexplorer.data.dataset import Column
from mlexplorer.data.tables.doubts import doubt
from mlexplorer.data.tables.options import USUAL_MARKERS

SHEET_ERRORS = frozenset({"#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"})
_GAPS = {marker.casefold() for marker in USUAL_MARKERS} | {
    *("-", "--", "–", "—", ".", "..", "...", "…", ":", "*"),
    *("none", "missing", "unknown", "n.a.", "n.d.", "nd", "#nv"),
}


_NINES = [10**digits - 1 for digits in range(2, 10)]
_CODES = {
    float(code) for nines in _NINES for code in (nines, nines - 1, nines - 2, nines / 9 * 8, nines + 0.9, nines + 0.99)
}
_CODES |= {-code for code in _CODES} | {-9.0, -100.0, -200.0, -1_000.0, -32_768.0}
_LONE = "One {} lies far outside the other values of '{}'. If it means missing, add it to the missing markers."


def is_gap(text: str) -> bool:
    """Whether it means "no value" among numbers or dates. Among categories, "none" or "-" may well be a level."""
    return text.casefold() in _GAPS


def without_missing_codes(columns: list[Column]) -> tuple[list[Column], list[str]]:
    """A value that looks like a code, lies far outside the rest of its column, and comes again, is a gap.

    One that comes only once may be a real extreme. It stays, and is asked about.
    """
    suspects = [_outlying_codes(column) for column in columns]
    uses: Counter[float] = sum(map(Counter, suspects), Counter())
    result, lone, names = [], [], defaultdict(list)
    for column, found in zip(columns, suspects, strict=True):
        codes = tuple(code for code in found if uses[code] > 1)
        if codes:
            values = np.where(np.isin(column.values, codes), np.nan, column.values)
            column = replace(column, values=values, missing_codes=codes)
        result.append(column)
        lone += [_LONE.format(f"{code:.15g}", column.name) for code in found if code not in codes]
        for code in codes:
            names[f"{code:.15g}"].append(f"'{column.name}'")
    said = "{} counts as missing in {}: it looks like a code, and lies far outside the other values."
    notes: list[str] = [doubt("missing_codes", said.format(c, listed(each, 4)), c) for c, each in names.items()]
    return result, notes + [doubt("missing_markers", sentence) for sentence in lone]


def _outlying_codes(column: Column) -> dict[float, int]:
    """With how often each comes."""
    values = column.values
    ends = (np.fmin.reduce(values, initial=0), np.fmax.reduce(values, initial=0)) if column.kind == "number" else ()
    if not _CODES.intersection(ends):
        return {}
    is_code = np.isin(values, list(_CODES))
    rest = values[~is_code & ~column.missing]
    if not len(rest) or not (spread := np.ptp(rest)):
        return {}
    low, high, found = rest.min(), rest.max(), zip(*np.unique(values[is_code], return_counts=True), strict=True)
    # Below values that never come near it, -200 is far off however widely they spread upwards.
    return {float(c): int(n) for c, n in found if c > high + 3 * spread or c < min(4 * low, -spread if c > -99 else 0)}
