"""Plain data that a model offers to be drawn over the data. Positions are in feature space."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from mlexplorer.core.arrays import Array, Indices, Matrix


@dataclass(frozen=True)
class Highlight:
    """Rings around some of the task's rows."""

    label: str
    rows: Indices


@dataclass(frozen=True)
class Markers:
    label: str
    points: Array
    groups: Indices | None = None
    """The class or cluster whose color each takes."""
    shape: Literal["center", "cross"] = "center"
    handle: str = ""
    """If set they can be dragged, and `Learner.moved` gets this name with all the points, flattened."""


@dataclass(frozen=True)
class Lines:
    """Shaped (lines, points on each, features): segments, trails, ellipses, boxes.

    Over a fitted curve, one more number after the features gives the height, in the target's units.
    """

    label: str
    points: Array
    groups: Indices | None = None
    style: Literal["solid", "dashed", "faint"] = "solid"


@dataclass(frozen=True)
class Levels:
    """Where a function of the features takes certain values: margins, densities, a ball around a query.

    Over a fitted curve the function itself is drawn, once shifted up by each value.
    """

    label: str
    function: Callable[[Matrix], Array]
    values: tuple[float, ...]
    group: int | None = None
    style: Literal["solid", "dashed", "faint"] = "dashed"


Overlay: TypeAlias = Highlight | Markers | Lines | Levels
