"""Inside a convolutional network, whether it is the model or only makes the model's features."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from mlexplorer.core.arrays import Array, Mask, Values
from mlexplorer.core.capabilities.convolution import Convolves, Filters, Maps
from mlexplorer.core.errors import NoWeightsError
from mlexplorer.core.model import Classifier
from mlexplorer.data.features.extracted import Extracted
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.scenes.data.query import Query
from mlexplorer.scenes.pictures.alteration import Spot
from mlexplorer.scenes.pictures.examples import of_query
from mlexplorer.scenes.pictures.picture_path import Answer, answer_for

KNOWN_FILTERS = {
    "Upright edge": np.outer([1, 2, 1], [-1, 0, 1]) / 2,
    "Level edge": np.outer([-1, 0, 1], [1, 2, 1]) / 2,
    "Blur": np.full((3, 3), 1 / 9),
    "Sharpen": np.array([[0.0, -1, 0], [-1, 5, -1], [0, -1, 0]]),
    "All 0": np.zeros((3, 3)),
}


def has_filters(snapshot: Snapshot) -> bool:
    problem = snapshot.problem
    if not isinstance(problem, TableProblem) or snapshot.stage.obstacle or snapshot.learner.is_unrun:
        return False
    return isinstance(snapshot.model, Convolves) or problem.features.has(Extracted)


def network_of(snapshot: Snapshot) -> Convolves:
    encoder = snapshot.table.features.picture
    if isinstance(encoder, Extracted):
        return encoder.network
    assert isinstance(snapshot.model, Convolves)
    return snapshot.model


def as_inputs(problem: TableProblem, pictures: Values) -> Values:
    """From pictures as the table holds them, to what the network takes."""
    encoder = problem.features.picture
    if isinstance(encoder, Extracted):
        return encoder.network.inputs(encoder.pictures({encoder.column: pictures}))
    return np.reshape(problem.features.at({encoder.column: pictures}), (-1, *encoder.shape))


@dataclass(frozen=True, eq=False)
class Inside:
    """Of one picture."""

    inputs: Values
    filters: Filters
    maps: list[Maps]

    def place(self, spot: Spot | None) -> tuple[int, int]:
        """(row, column) in the first maps. Without a spot, where the picture changes most."""
        height, width = self.maps[0].values.shape[1:3]
        if spot is None:
            gray = np.pad(self.inputs.mean(axis=2), 1, "edge")
            change = np.hypot(gray[2:, 1:-1] - gray[:-2, 1:-1], gray[1:-1, 2:] - gray[1:-1, :-2])
            change[[0, -1]] = change[:, [0, -1]] = -1  # there the filter would hang over the edge
            down, across = np.add(np.unravel_index(change.argmax(), change.shape), 0.5) / change.shape
            spot = across, down
        return min(int(spot[1] * height), height - 1), min(int(spot[0] * width), width - 1)

    def corners(self, maps: Maps, place: tuple[int, int]) -> tuple[Spot, Spot]:
        """Of the pixels on which a unit depends."""
        first = np.array([maps.field.first_pixel(unit) for unit in place])
        (top, left), (bottom, right) = (np.array([first, first + maps.field.size]) / self.inputs.shape[:2]).clip(0, 1)
        return (left, top), (right, bottom)


def _inside(snapshot: Snapshot, query: Query) -> Inside | None:
    """None without the pretrained weights."""
    problem = snapshot.table
    try:
        network = network_of(snapshot)
    except NoWeightsError:
        return None
    return (_remembered if problem.features.has(Extracted) else _worked_out)(network, problem, query)


def _worked_out(network: Convolves, problem: TableProblem, query: Query) -> Inside:
    picture = of_query(problem, query).picture
    assert picture is not None
    inputs = as_inputs(problem, picture[None])
    return Inside(inputs[0], network.first_filters(), network.maps(inputs))


_remembered = lru_cache(maxsize=2)(_worked_out)


@dataclass(frozen=True, eq=False)
class Through:
    query: Query
    inside: Inside | None
    answer: Answer | None


def through(snapshot: Snapshot, query: Query, compare: bool) -> Through:
    inside = _inside(snapshot, query)
    if not isinstance(snapshot.model, Classifier) or (query.changed and not inside):
        return Through(query, inside, None)
    return Through(query, inside, replace(answer_for(snapshot, query, compare), sums={}))


@dataclass(frozen=True, eq=False)
class WindowSum:
    """One first filter at one place."""

    index: int
    pixels: Array
    """(side, side, channels), with 0 past the picture's edge."""
    is_inside: Mask
    """(side, side): false past the picture's edge."""
    weights: Array
    bias: float | None
    norm: Array | None
    result: float
    """As the network itself has it."""

    @property
    def products(self) -> Array:
        return self.pixels * self.weights


def window_sum(snapshot: Snapshot, query: Query, index: int, spot: Spot | None) -> WindowSum | None:
    if (inside := _inside(snapshot, query)) is None:
        return None
    filters, first, (row, column) = inside.filters, inside.maps[0], inside.place(spot)
    side, stride = len(filters.weights), first.field.stride
    index, rim = min(index, filters.count - 1), ((side // 2,) * 2,) * 2
    window = np.s_[row * stride : row * stride + side, column * stride : column * stride + side]
    return WindowSum(
        index,
        np.pad(inside.inputs, (*rim, (0, 0)))[window].astype(float),
        np.pad(np.ones(inside.inputs.shape[:2], bool), rim)[window],
        filters.weights[..., index].astype(float),
        None if filters.bias is None else float(filters.bias[index]),
        None if filters.norm is None else filters.norm[:, index],
        float(first.values[0, row, column, index]),
    )
