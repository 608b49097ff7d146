"""Dates as people write them, in days since 1970."""

import math
import re
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.data.tables.cells import Tick
from mlexplorer.data.tables.options import DateOrder

_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: month for month, name in enumerate(_NAMES.split(), 1) for size in (3, 4, 9)}
_EPOCH = datetime(1970, 1, 1)
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_PLAIN_ISO_LINES = re.compile(r"(?:\d\d\d\d-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d)?+)?+\n)++", re.ASCII)
_CLOCK = re.compile(r",?[ T](\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?(?: ?UTC|Z)?$", re.IGNORECASE)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)日?")
_YEAR_AND_MONTH = re.compile(r"((?:1[6-9]|2[01])\d\d)[-/](\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/])(\d\d?)\2(\d{4}|\d\d)")
_DOTTED = re.compile(r"(\d\d?)\. ?(\d\d?)\. ?(\d{4})|(\d\d)\.(\d\d)\.(\d\d)")
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_MONTH = r"(?P<month>[A-Za-z]{3,9})\.?"
_NAMED = (
    re.compile(rf"{_DAY}[- /]?{_MONTH},?[- /]?(?P<year>\d{{4}}|\d\d)"),
    re.compile(rf"{_MONTH} {_DAY},? (?P<year>\d{{4}})"),
    re.compile(rf"{_MONTH}[- ](?P<day>)(?P<year>\d{{4}})"),
)


def read_date(text: str, order: DateOrder) -> float:
    """NaN if it is no date. `order` settles only the likes of 01/02/2024; a time with an offset is moved to UTC."""
    if not 6 <= len(text) <= 40:
        return math.nan
    try:
        if _ISO.match(text) and not text.endswith(("M", "m", "C")) and text[12:13] != ":":
            moment = datetime.fromisoformat(text)
            if moment.tzinfo:
                moment = moment.astimezone(UTC).replace(tzinfo=None)
            return (moment - _EPOCH).total_seconds() / 86_400
        clock = _CLOCK.search(text)
        day = _day(text[: clock.start()] if clock else text, order)
        return ((day - _EPOCH).total_seconds() + (_seconds(clock) if clock else 0)) / 86_400 if day else math.nan
    except (ValueError, OverflowError):
        return math.nan


def read_dates(texts: list[str], order: DateOrder, tick: Tick) -> Array:
    """As `read_date`, but a long run of plain ISO dates is left to NumPy."""
    days = np.empty(len(texts))
    for start in range(0, len(texts), 5_000):
        tick()
        part, batch = slice(start, start + 5_000), texts[start : start + 5_000]
        with suppress(ValueError):
            if _PLAIN_ISO_LINES.fullmatch("\n".join([*batch, ""])):
                days[part] = np.array(batch, "datetime64[s]").astype(np.int64) / 86_400
                continue
        days[part] = [read_date(text, order) for text in batch]
    return days


def serial_days(numbers: Array) -> Array | None:
    """A spreadsheet's serial numbers as dates, if all of them fall from 1927 to 2119."""
    present = numbers[~np.isnan(numbers)]
    return numbers - 25_569 if len(present) and present.min() >= 10_000 and present.max() <= 80_000 else None


def is_date(text: str) -> bool:
    return not (math.isnan(read_date(text, "day-first")) and math.isnan(read_date(text, "month-first")))


def depends_on_order(text: str) -> bool:
    return bool(_YEAR_LAST.match(text))


def _day(text: str, order: DateOrder) -> datetime | None:
    if match := _YEAR_FIRST.fullmatch(text):
        return datetime(int(match[1]), int(match[2]), int(match[3]))
    if match := _YEAR_AND_MONTH.fullmatch(text):
        return datetime(int(match[1]), int(match[2]), 1)
    if match := _YEAR_LAST.fullmatch(text):
        day, month = (match[1], match[3]) if order == "day-first" else (match[3], match[1])
        return datetime(_year(match[4]), int(month), int(day))
    if match := _DOTTED.fullmatch(text):
        day, month, year = filter(None, match.groups())
        return datetime(_year(year), int(month), int(day))
    for pattern in _NAMED:
        if (match := pattern.fullmatch(text)) and match["month"].lower() in _MONTHS:
            return datetime(_year(match["year"]), _MONTHS[match["month"].lower()], int(match["day"] or 1))
    return None


def _year(digits: str) -> int:
    """Two digits run from 1969 to 2068, as in POSIX."""
    year = int(digits)
    return year if len(digits) == 4 else year + (1900 if year >= 69 else 2000)


def _seconds(clock: re.Match[str]) -> float:
    hours, minutes = int(clock[1]), int(clock[2])
    if hours > 24 or minutes > 59:
        raise ValueError("no such time")
    if clock[4]:
        hours = hours % 12 + (12 if clock[4].lower() == "pm" else 0)
    return hours * 3600 + minutes * 60 + float(clock[3] or 0)
