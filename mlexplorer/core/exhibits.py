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
class Sizes:
    """Each of the task's rows is drawn with an area in proportion to its amount."""

    label: str
    amounts: Array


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
    style: Literal["solid", "dashed", "faint", "bold"] = "solid"


@dataclass(frozen=True)
class Levels:
    """Where a function of the features takes certain values: margins, densities, a ball around a query.

    Along one input they are upright lines.
    """

    label: str
    function: Callable[[Matrix], Array]
    values: tuple[float, ...]
    group: int | None = None
    style: Literal["solid", "dashed", "faint", "bold"] = "dashed"
    is_band: bool = False
    """What lies between its two values is shaded."""


@dataclass(frozen=True)
class Curves:
    """A function in the target's units, once shifted up by each amount. Drawn only where the fit is a curve."""

    label: str
    function: Callable[[Matrix], Array]
    shifts: tuple[float, ...] = (0.0,)
    style: Literal["solid", "dashed", "faint"] = "dashed"


@dataclass(frozen=True)
class Spread:
    """The target's distribution, turned on its side at a few places along a fitted curve."""

    label: str
    density: Callable[[Matrix], tuple[Array, Array]]
    """From one row of features to the likely values, and the density or probability of each."""
    counts: bool


@dataclass(frozen=True)
class Gaussians:
    """One for each group, seen along whichever features are the axes: ellipses over two, bell curves along one."""

    marginals: Callable[[tuple[int, ...]], tuple[Array, Array]]
    """From some features to each group's mean and covariance over them, in the user's units."""
    groups: Indices
    priors: Array
    """They weigh the bell curves, which then cross where the prediction changes."""
    label: str = "1 and 2 SD"


@dataclass(frozen=True)
class Remark:
    """A few words beside the query."""

    label: str


Overlay: TypeAlias = Highlight | Sizes | Markers | Lines | Levels | Curves | Spread | Gaussians | Remark
