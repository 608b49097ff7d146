"""Convolution and pooling, of pictures or maps shaped (rows, height, width, channels).

In memory they are kept as (channels, height, width, rows), where a shifted copy is a few long runs. That is two to
three times as fast, and cannot be seen from outside.
"""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from mlexplorer.core.arrays import Values
from mlexplorer.numerics.autodiff.tape import Node, WithRules, layer

CONVOLVE, MAX_POOL, MEAN_POOL = "convolve", "max pool", "mean pool"


def convolve(h: Any, w: Any, stride: int = 1) -> Any:
    """z[n, i, j, f] = Σ h[n, i + a, j + b, c] w[a, b, c, f] over a window centered on (i, j), with 0 past the edge."""
    return _sliding(layer(CONVOLVE, lambda h, w: _convolve(h, w, stride), h, w), None, stride)


def max_pool(h: Any, size: int = 2, stride: int = 2) -> Any:
    """The largest value in each square. A map that is one value high or wide stays so."""
    return _sliding(layer(MAX_POOL, lambda h: _pool(h, size, stride, _largest), h), size, stride)


def mean_pool(h: Any) -> Any:
    """The mean of each 2×2 square."""
    return _sliding(layer(MEAN_POOL, lambda h: _pool(h, 2, 2, _mean), h), 2, 2)


def _sliding(result: Any, side: int | None, stride: int) -> Any:
    if isinstance(result, Node):
        result.window = side, stride
    return result


def _rows_last(h: Values) -> Values:
    return h.transpose(3, 1, 2, 0)


_rows_first = _rows_last


def _convolve(h: Values, w: Values, stride: int) -> WithRules:
    """Every window becomes a column, so that all the sums are one matrix product."""
    if h.ndim != 4 or w.ndim != 4 or h.shape[3] != w.shape[2] or w.shape[0] != w.shape[1] or w.shape[0] % 2 == 0:
        raise ValueError(
            "convolve needs (rows, height, width, channels) and filters of (side, side, channels, filters) with an "
            f"odd side, not {h.shape} and {w.shape}"
        )
    (rows, height, width, channels), side, filters = h.shape, len(w), w.shape[3]
    rim, shape = side // 2, (-(-height // stride), -(-width // stride), rows)
    inside = np.s_[:, rim : rim + height, rim : rim + width]

    def blank() -> Values:
        return np.zeros((channels, height + 2 * rim, width + 2 * rim, rows), np.result_type(h, w))

    def shifted(padded: Values) -> Iterator[Values]:
        return (padded[:, a : a + height : stride, b : b + width : stride] for a, b in product(range(side), repeat=2))

    padded = blank()
    padded[inside] = _rows_last(h)
    columns, matrix = np.stack(list(shifted(padded))).reshape(side * side * channels, -1), w.reshape(-1, filters)

    def to_h(g: Values) -> Values:
        shares, collected = (matrix @ _rows_last(g).reshape(filters, -1)).reshape(-1, channels, *shape), blank()
        for place, share in zip(shifted(collected), shares, strict=True):
            place += share
        return _rows_first(collected[inside])

    def to_w(g: Values) -> Values:
        return np.asarray(columns @ _rows_last(g).reshape(filters, -1).T).reshape(w.shape)

    return _rows_first((matrix.T @ columns).reshape(filters, *shape)), (to_h, to_w)


def _pool(h: Values, size: int, stride: int, combine: Any) -> WithRules:
    """Down, and then across."""
    lower, back_up = _pool_along(1, np.ascontiguousarray(_rows_last(h)), size, stride, combine)
    pooled, back_across = _pool_along(2, lower, size, stride, combine)
    return _rows_first(pooled), (lambda g: _rows_first(back_up(back_across(np.ascontiguousarray(_rows_last(g))))),)


def _pool_along(axis: int, h: Values, size: int, stride: int, combine: Any) -> tuple[Values, Any]:
    if h.shape[axis] < size:
        return h, lambda g: g
    end = h.shape[axis] - size + 1
    places = [(*[slice(None)] * axis, slice(start, start + end, stride)) for start in range(size)]
    pooled, shares_of = combine([h[place] for place in places])

    def back(g: Values) -> Values:
        collected = np.empty_like(h) if size == stride and h.shape[axis] % size == 0 else np.zeros_like(h)
        for place, share in zip(places, shares_of(g), strict=True):
            collected[place] = share if size == stride else collected[place] + share
        return collected

    return pooled, back


def _largest(rivals: list[Values]) -> tuple[Values, Any]:
    largest = rivals[0]
    for rival in rivals[1:]:
        largest = np.maximum(largest, rival)

    def shares_of(g: Values) -> Iterator[Values]:
        """In a tie the first gets it all."""
        for rival in rivals[:-1]:
            yield (share := g * (rival == largest))
            g = g - share
        yield g

    return largest, shares_of


def _mean(parts: list[Values]) -> tuple[Values, Any]:
    return sum(parts[1:], parts[0]) / len(parts), lambda g: [g / len(parts)] * len(parts)
