"""Numbers as people write them, and which decimal mark a column uses."""

import math
import re
import unicodedata
from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Mask
from mlexplorer.data.tables.cells import Tick, watched
from mlexplorer.data.tables.options import Mark

_SYMBOL = r"R\$|[$€£¥₹₩₽%]"
_DRESSED = re.compile(rf"([+-]?) ?({_SYMBOL})? ?([+-]?)([0-9.,][0-9.,' ]*?(?:[eE][+-]?[0-9]+)?) ?({_SYMBOL})?(-?)")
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


def is_number(text: str) -> bool:
    point, comma, _ = read_number(text)
    return not (math.isnan(point) and math.isnan(comma))


@dataclass(frozen=True, eq=False)
class Readings:
    """A column's distinct texts, read under both decimal marks."""

    point: Array
    comma: Array
    symbols: tuple[str, ...] = ()

    @classmethod
    def of(cls, texts: list[str], tick: Tick) -> "Readings":
        point, comma, symbols = np.empty(len(texts)), np.empty(len(texts)), set()
        for index, text in enumerate(watched(texts, tick)):
            point[index], comma[index], symbol = read_number(text)
            symbols.add(symbol)
        return cls(point, comma, tuple(sorted(symbols - {""})))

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
