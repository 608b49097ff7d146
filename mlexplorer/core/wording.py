"""Numbers and lists as they appear in sentences and tables."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from mlexplorer.core.errors import InputError

NO_VALUE = "–"


def rounded(value: float, digits: int) -> float:
    """To `digits` significant digits: for a rate or a limit that people will read and type."""
    return float(f"{value:.{digits}g}")


def number(value: float, digits: int = 4) -> str:
    """`digits` significant digits, without an exponent where a person would not write one."""
    if not math.isfinite(value):
        return NO_VALUE
    if value == 0:
        return "0"
    magnitude = math.floor(math.log10(abs(rounded(value, digits))))
    if -4 <= magnitude < 9:
        return f"{value:,.{max(0, digits - 1 - magnitude)}f}"
    return f"{value:.{digits - 1}e}"


def short(value: float, digits: int = 4) -> str:
    """Like `number`, without trailing zeros: for settings and ticks rather than measurements."""
    mantissa, e, exponent = number(value, digits).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + e + exponent


def percent(share: float) -> str:
    """Never rounds an imperfect score up to 100%."""
    if not math.isfinite(share):
        return NO_VALUE
    return f"{min(share * 100, 100 if share >= 1 else 99.9):.1f}".removesuffix(".0") + "%"


def with_decimal_point(typed: str) -> str:
    """A typed comma is a decimal mark, but not where it could just as well mark thousands."""
    plain = typed.replace("−", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", plain):
        raise InputError(f"'{typed}' can be read two ways. Type {plain.replace(',', '')} or {plain.replace(',', '.')}.")
    return plain.replace(",", ".")


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], most: int = 8, last: str = "and") -> str:
    if len(names) > most:
        return f"{', '.join(names[:most])} {last} {len(names) - most:,} more"
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else "".join(names)


def subscript(index: int) -> str:
    return str(index).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def glimpse(value: Any, most: int = 3) -> str:
    """Any value on one line. A long array is told by its shape and its first numbers."""
    if isinstance(value, float | np.floating):
        return number(float(value))
    if isinstance(value, int | np.integer | np.bool_ | None):
        return str(value)
    if isinstance(value, str):
        return repr(value[:60])
    if isinstance(value, dict):
        return "{" + listed(list(map(str, value)), 2 * most, last="and") + "}"
    if isinstance(value, tuple | list):
        return f"({', '.join([*(glimpse(each, 1) for each in value[:most]), *['…'] * (len(value) > most)])})"
    if isinstance(value, np.ndarray):
        first = ", ".join([*(glimpse(each) for each in value.flat[:most]), *["…"] * (value.size > most)])
        shape = "" if value.ndim == 1 and value.size <= most else f" of shape {'×'.join(map(str, value.shape))}"
        return f"[{first}]{shape}" if value.ndim else first
    return f"a {type(value).__name__}"
