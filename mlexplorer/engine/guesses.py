"""What to predict, and from what, in a table that does not say."""

import re
from pathlib import PurePath

from mlexplorer.core import limits
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.features import FeatureChoice, usable_as_feature

_TARGET_NAMES = "target|label|response", "y", "survived|diagnosis|species", "class"
"""From the surest down: a passenger's class is no target beside `survived`."""
_MOST_GUESSED_CLASSES = 20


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
    return FeatureChoice(target=target or likely_target(dataset))


def _candidates(dataset: Dataset) -> list[Column]:
    if sum(not column.is_identifier for column in dataset.columns) < 2:
        return []  # nothing would be left to predict it from
    return [column for column in dataset.columns if usable_as_feature(column) and can_be_target(column)]


def _customary(dataset: Dataset, candidates: list[Column]) -> Column | None:
    """The one that is named like a target, or else the last, unless the first alone holds classes."""
    if named := _named_as_target(dataset, candidates):
        return named
    few = [c for c in candidates if c.kind == "number" or c.distinct <= _MOST_GUESSED_CLASSES] or candidates
    columns = [column for column in few if column.gaps <= dataset.rows / 4] or few
    if not columns:
        return None
    first, last = columns[0], columns[-1]
    is_alone = first.holds_classes and not any(column.holds_classes for column in columns[1:])
    return first if len(columns) > 4 and is_alone else last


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
