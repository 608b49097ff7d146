"""What to predict, and from what, in a table that does not say."""

import re
from pathlib import PurePath

from mlexplorer.core import limits
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.features import FeatureChoice, usable_as_feature

_TARGET_NAMES = "target|label|response", "y", "survived|diagnosis|species", "class"
"""From the surest down: a passenger's class is no target beside `survived`."""
_AMOUNT_NAME = re.compile(r"counts?|price|sales|cost|yield|score|mpg", re.IGNORECASE)
_NUMBERED_OUTPUT = re.compile(r"y_?\d+", re.IGNORECASE)
_MOST_GUESSED_CLASSES, _MOST_CODES = 20, 10


def can_be_target(column: Column) -> bool:
    return column.kind == "number" or (column.kind == "category" and column.distinct <= limits.CLASSES)


def likely_target(dataset: Dataset) -> str | None:
    if dataset.target and can_be_target(dataset.column(dataset.target)):
        return dataset.target
    candidates = [column for column in _candidates(dataset) if dataset.rows < 2 or column.has_more_than(1)]
    target = _customary(dataset, candidates)
    return target.name if target else None


def constant_target(dataset: Dataset) -> Column | None:
    """The column that would have been guessed, but for having only one value."""
    target = _customary(dataset, _candidates(dataset))
    return target if target and not dataset.target and not target.has_more_than(1) and target.distinct else None


def first_features(dataset: Dataset, target: str | None = None) -> FeatureChoice:
    """The usual features, for this target or the likely one."""
    target = target or likely_target(dataset)
    if dataset.features is not None or target is None:
        return FeatureChoice(target=target)
    others = [column for column in dataset.columns if column.name != target]
    inputs = [column for column in others if usable_as_feature(column)]
    columns = None
    if _NUMBERED_OUTPUT.fullmatch(target):  # Y1 would give Y2 away
        kept = tuple(column.name for column in inputs if not _NUMBERED_OUTPUT.fullmatch(column.name))
        columns = kept if 0 < len(kept) < len(inputs) else None
    elif not any(column.has_more_than(1) for column in inputs):  # a time series has nothing but its dates
        columns = tuple(column.name for column in others if column.kind == "date") or None
    return FeatureChoice(target=target, columns=columns)


def _candidates(dataset: Dataset) -> list[Column]:
    if sum(not column.is_identifier for column in dataset.columns) < 2:
        return []  # nothing would be left to predict it from
    return [column for column in dataset.columns if usable_as_feature(column) and can_be_target(column)]


def _customary(dataset: Dataset, candidates: list[Column]) -> Column | None:
    """The one that is named like a target, or else the last, unless the first is the more convincing."""
    if named := _named_as_target(dataset, candidates):
        return named
    few = [c for c in candidates if c.kind == "number" or c.distinct <= _MOST_GUESSED_CLASSES] or candidates
    columns = [column for column in few if column.gaps <= dataset.rows / 4] or few
    if not columns:
        return None
    first, last = columns[0], columns[-1]
    if _holds_codes(last):
        ends_in_names = dataset.columns[-1].is_identifier and not _holds_codes(first)
        is_factor = not last.holds_classes and (ends_in_names or _AMOUNT_NAME.fullmatch(first.name))
        return first if is_factor else last
    return first if len(columns) > 4 and _holds_codes(first) and not any(map(_holds_codes, columns[1:])) else last


def _named_as_target(dataset: Dataset, candidates: list[Column]) -> Column | None:
    names = [name.casefold() for name in dataset.names]
    y_is_a_place = "x" in names and "y" in names[names.index("x") : -1]
    title_words = re.findall(r"[^\W\d_]{4,}", PurePath(dataset.title).stem)
    as_the_file = title_words if len(title_words) == 1 else []
    for pattern in (*_TARGET_NAMES, *as_the_file):
        found = [column for column in candidates if re.fullmatch(pattern, column.name, re.IGNORECASE)]
        if found and not (pattern == "y" and y_is_a_place):
            return found[-1]
    return None


def _holds_codes(column: Column) -> bool:
    return column.kind == "category" or not (column.has_more_than(_MOST_CODES) or (column.values % 1 > 0).any())
