"""The gradient of a plain NumPy function, and a check of any gradient by finite differences."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from mlexplorer.core.arrays import Values, thinned
from mlexplorer.numerics.autodiff.tape import Node, Tape

Named: TypeAlias = Mapping[str, Any]
_NUDGE, _MOST_NUDGED = 1e-6, 50


def grad(function: Callable[..., Any]) -> Callable[..., dict[str, Values]]:
    """For a function of a dict of arrays that returns one number. Further arguments are passed on as they are."""

    def gradient(parameters: Named, *others: Any) -> dict[str, Values]:
        if not isinstance(parameters, Mapping):
            raise TypeError('grad needs a dict of arrays, such as {"w": w}')
        leaves = {name: Node(name, _floats(value), is_eager=True) for name, value in parameters.items()}
        result = function(dict(leaves), *others)
        result = result if isinstance(result, Node) else Node("constant", np.asarray(result))
        if np.size(result.value) != 1:
            raise TypeError(f"a gradient is of one number, and the function returned the shape {result.shape}")
        tape = Tape(result, list(leaves.values()))
        found = tape.of_parameters(tape.backward(np.ones_like(result.value)))
        return {name: np.array(each, leaf.dtype) for (name, leaf), each in zip(leaves.items(), found, strict=True)}

    return gradient


class Slope(NamedTuple):
    name: str
    place: tuple[int, ...]
    claimed: float
    measured: float

    @property
    def error(self) -> float:
        return abs(self.claimed - self.measured) / (1 + abs(self.measured))


def worst_slope(function: Callable[[Named], Any], gradient: Named, parameters: Named) -> Slope:
    """Where a gradient differs most from (f(p + h) − f(p − h)) / 2h. Of a large array, only some places are tried."""
    slopes = []
    for name, claimed in gradient.items():
        value = np.asarray(parameters[name], float)
        for place in thinned(value.size, _MOST_NUDGED):
            index, nudge = tuple(map(int, np.unravel_index(place, value.shape))), np.zeros(value.shape)
            nudge[index] = _NUDGE
            above, below = (float(function({**parameters, name: value + each})) for each in (nudge, -nudge))
            slopes.append(Slope(name, index, float(np.asarray(claimed)[index]), (above - below) / (2 * _NUDGE)))
    return max(slopes, key=lambda slope: np.nan_to_num(slope.error, nan=np.inf))


def _floats(value: Any) -> Values:
    array = np.asarray(value)
    return array if array.dtype.kind == "f" else array.astype(float)
