"""Numbers as people write them, and which decimal mark a column uses."""

import math
import re
import unicodedata
from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Mask
from mlexplorer.data.tables.cells import Tick, watched
from mlexplorer.data.tables.options import Mark
from mlexplorer.data.units import is_same_scale

_CURRENCY = r"R\$|[$€£¥₹₩₽]"
_SYMBOL = f"{_CURRENCY}|%"
_DRESSED = re.compile(rf"([+-]?) ?({_SYMBOL})? ?([+-]?)([0-9.,][0-9.,' ]*?(?:[eE][+-]?[0-9]+)?) ?({_SYMBOL})?(-?)")
_LIMIT = re.compile(r"^[<>≤≥~≈]=? ?")
_WITH_A_WORD = re.compile(r"(\D{0,3}\d(?:[\d.,' ]*\d)?) ?((?:[^\W\d_]|°)(?:[^\W\d_]|[°/.²³]){0,11}[23]?)")
_CLOCK = re.compile(r"(-?)(\d{1,5}):([0-5]\d(?:\.\d+)?)(?::([0-5]\d(?:\.\d+)?))?(?: ?([AaPp])\.?[Mm]\.?)?")
HOURS, SIXTIETHS = "h", "h or min"
_INFINITE = re.compile(r"[+-]?(inf|infinity|∞)", re.IGNORECASE)
_PLAIN = re.compile(r"[+-]?[0-9]+(\.[0-9]*)?([eE][+-]?[0-9]+)?")
_LOOKALIKES = str.maketrans("−–’", "--'")
_NOT_A_NUMBER = (math.nan, math.nan, "")


def _spelling(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}([{thousands}' ])\d{{3}}(?:\1\d{{3}})*"
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if thousands == "," else ""
    return re.compile(rf"(?:(?:\d+|{grouped}{lakhs})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?")


_WITH_POINT = _spelling(".", ","), str.maketrans("", "", ",' ")
_WITH_COMMA = _spelling(",", "."), str.maketrans(",", ".", ".' ")


def read_number(text: str) -> tuple[float, float, str]:
    """Its value with a decimal point, its value with a decimal comma, and its currency or percent sign.

    A value is NaN where the text is no number under that mark.
    """
    if len(text) > 400:
        return _NOT_A_NUMBER
    if plain := _PLAIN.fullmatch(text):
        if not plain[1]:
            return float(text), float(text), ""
        if len(plain[1]) != 4:  # 1.234 may be a thousand and more
            return float(text), math.nan, ""
    if not text.isascii():
        if any(unicodedata.category(character) == "No" for character in text):  # NFKC would make 10² into 102
            return _NOT_A_NUMBER
        text = unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)
    if _INFINITE.fullmatch(text):
        return math.inf, math.inf, ""
    bracketed = text.startswith("(") and text.endswith(")")
    match = _DRESSED.fullmatch(text[1:-1] if bracketed else text)
    if not match:
        return _NOT_A_NUMBER
    signs = match[1] + match[3] + match[6] + ("-" if bracketed else "")
    if len(signs) > 1:
        return _NOT_A_NUMBER
    point, comma = (
        float(signs + match[4].translate(plainly)) if pattern.fullmatch(match[4]) else math.nan
        for pattern, plainly in (_WITH_POINT, _WITH_COMMA)
    )
    return point, comma, match[2] or match[5] or ""


def read_quantity(text: str) -> tuple[float, float, str]:
    """As `read_number`, and also with a unit or a flag (150 cm, 8.4 p), as a limit (<0.5), or as a time.

    20:07 is 20.117 of its first part, whether that is hours or minutes.
    """
    if clock := _CLOCK.fullmatch(text):
        whole = int(clock[2]) % 12 + 12 * (clock[5] in "Pp") if clock[5] else int(clock[2])
        value = (whole + float(clock[3]) / 60 + float(clock[4] or 0) / 3_600) * (-1 if clock[1] else 1)
        return value, value, HOURS if clock[4] or clock[5] else SIXTIETHS
    text = _LIMIT.sub("", text)
    if is_number(text) or len(text) > 40 or not (worded := _WITH_A_WORD.fullmatch(text)):
        return read_number(text)
    point, comma, symbol = read_number(worded[1])
    return point, comma, symbol + (worded[2].removesuffix("s") if len(worded[2]) > 3 else worded[2])


def is_quantity(text: str) -> bool:
    point, comma, _ = read_quantity(text)
    return not (math.isnan(point) and math.isnan(comma))


def is_number(text: str) -> bool:
    point, comma, _ = read_number(text)
    return not (math.isnan(point) and math.isnan(comma))


@dataclass(frozen=True, eq=False)
class Readings:
    """A column's distinct texts, read under both decimal marks."""

    point: Array
    comma: Array
    unit: str = ""
    """That of most cells."""
    example: int | None = None
    """A text that is more than a plain number."""

    @classmethod
    def of(cls, texts: list[str], tick: Tick, counts: Indices | None = None, loosely: bool = False) -> "Readings":
        """A text in another unit than most is no number: nothing is converted, and 1.6 m is not 1.6 cm."""
        read = [read_number(text) for text in watched(texts, tick)]
        loose = [index for index, reading in enumerate(read) if loosely and reading is _NOT_A_NUMBER]
        for index in watched(loose, tick):
            read[index] = read_quantity(texts[index])
        values = np.array([reading[:2] for reading in read]).reshape(-1, 2).T.copy()
        units = np.array([reading[2] for reading in read], object)
        if HOURS in units:  # beside 1:02:10, 59:30 has minutes first
            values[:, units == SIXTIETHS] /= 60
            units[units == SIXTIETHS] = HOURS
        sizes = np.fmin(*np.abs(values))
        groups = {unit: np.isfinite(sizes) & (units == unit) for unit in set(units[np.isfinite(sizes)])}
        weights = np.ones(len(texts)) if counts is None else counts
        usual = max(sorted(groups), key=lambda unit: weights[groups[unit]].sum(), default="")
        for unit, own in groups.items():
            is_flag = not (unit and usual) or (len(unit + usual) == 2 and (unit + usual).isalpha())
            bare, marked = (own, groups[usual]) if usual else (groups[usual], own)
            is_money = re.fullmatch(_CURRENCY, unit + usual)  # ledgers put the sign on a few rows only
            if (
                unit != usual
                and not is_money
                and not (is_flag and is_same_scale(sizes[bare], sizes[marked], usual or unit))
            ):
                values[:, own] = np.nan
        unusual = (index for index in (*loose, *np.flatnonzero(units != "")) if not np.isnan(values[:, index]).all())
        return cls(values[0], values[1], usual, next(unusual, None))

    @classmethod
    def of_words(cls, count: int) -> "Readings":
        return cls(np.full(count, np.nan), np.full(count, np.nan))

    def under(self, mark: Mark) -> Array:
        return self.point if mark == "point" else self.comma

    @property
    def readable(self) -> Mask:
        return np.asarray(~(np.isnan(self.point) & np.isnan(self.comma)))

    @property
    def ambiguous(self) -> Mask:
        """Such as 1,234: a number under either mark, but not the same one."""
        return np.asarray(~np.isnan(self.point) & ~np.isnan(self.comma) & (self.point != self.comma))

    @property
    def evident_mark(self) -> Mark | None:
        """The mark under which more of the texts are numbers."""
        lead = int(np.isnan(self.comma).sum() - np.isnan(self.point).sum())
        return None if lead == 0 else "point" if lead > 0 else "comma"
