"""Names for the kinds of array passed around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]
Values: TypeAlias = NDArray[Any]
Matrix: TypeAlias = Any
"""Rows of features: an Array, or a SciPy CSR array for word counts."""


def is_sparse(x: Matrix) -> bool:
    return not isinstance(x, np.ndarray)


def dense(x: Matrix) -> Array:
    return np.asarray(x.toarray() if is_sparse(x) else x, dtype=float)


def thinned(count: int, most: int) -> Indices:
    """At most `most` positions, spread evenly from the first to the last of `count`."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def spread_over(values: Values, places: Mask, gap: object) -> Values:
    """A new array, with the values where `places` is true and `gap` everywhere else."""
    spread = np.full((len(places), *values.shape[1:]), gap, values.dtype)
    spread[places] = values
    return spread


def read_only(array: Any) -> Any:
    view = array.view()
    view.flags.writeable = False
    return view
