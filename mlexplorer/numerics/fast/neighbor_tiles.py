"""A shortcut for the nearest neighbors of a grid, where queries that lie together have nearly the same neighbors.

The plane is cut into tiles. The k-d tree is asked once for each tile, for more than k candidates, and the tile's
queries choose among those. The triangle inequality tells where that choice is certain.
"""

from typing import Any

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Mask

_FEWEST_QUERIES = 2_000
_QUERIES_PER_TILE = 25
_PAIRS_AT_ONCE = 1 << 15
_PLACE_BITS = 10


def nearest_by_tiles(tree: Any, queries: Array, k: int, p: int) -> tuple[Array, Indices, Mask]:
    """Lp distances and rows from a SciPy k-d tree, and which queries they hold for. Near ties never do."""
    count, wanted = len(queries), min(tree.n, max(16, (k + k // 2 + 15) // 8 * 8))
    distances, found, is_sure = np.empty((count, k)), np.empty((count, k), np.intp), np.zeros(count, dtype=bool)
    columns = np.ascontiguousarray(queries.T)
    if count < _FEWEST_QUERIES or not k < wanted <= 1 << _PLACE_BITS or np.count_nonzero(np.ptp(columns, axis=1)) > 2:
        return distances, found, is_sure

    tiles = _tiles_of(columns)
    sizes = np.bincount(tiles)
    centers = np.array([np.bincount(tiles, column) for column in columns]) / sizes
    off_center = np.linalg.norm(columns - centers.take(tiles, axis=1), ord=p, axis=0)
    reach, candidates = tree.query(centers.T, wanted, p=p)
    # No other point is nearer to a query than this.
    horizon = (reach[:, -1].take(tiles) - off_center) * (1 - 1e-9)
    hopeful = np.flatnonzero(horizon + off_center / 2 > reach[:, k - 1].take(tiles))

    places, mask, step = np.arange(wanted), (1 << _PLACE_BITS) - 1, _PAIRS_AT_ONCE // wanted
    coordinates = [column.take(candidates) for column in tree.data.T]
    for first in range(0, len(hopeful), step):
        some = hopeful[first : first + step]
        tile, total = tiles.take(some), np.zeros((len(some), wanted))
        for of_candidates, column in zip(coordinates, columns, strict=True):
            gaps = of_candidates.take(tile, axis=0)
            gaps -= column.take(some)[:, None]
            total += (np.square if p == 2 else np.abs)(gaps, out=gaps)
        keys = total.view(np.int64)  # a candidate's place rides along in the last bits of its distance
        keys &= ~mask
        keys |= places
        keys.sort(axis=1)
        best = np.ascontiguousarray(keys[:, : k + 1].T)
        near = (best[:k] & ~mask).view(float)
        near = np.sqrt(near) if p == 2 else near
        distances[some], found[some] = near.T, candidates.take((best[:k] & mask) + tile * wanted).T
        is_sure[some] = (near[-1] < horizon.take(some)) & (np.diff(best, axis=0).min(axis=0) > 4 * mask)
    return distances, found, is_sure


def _tiles_of(columns: Array) -> Indices:
    """Numbered from 0, with none empty."""
    side, tiles = int((columns.shape[1] / _QUERIES_PER_TILE) ** 0.5), np.zeros(columns.shape[1], np.intp)
    for column in columns:
        if extent := np.ptp(column):
            tiles = tiles * side + np.minimum(((column - column.min()) / extent * side).astype(np.intp), side - 1)
    return np.asarray((np.bincount(tiles) > 0).cumsum().take(tiles) - 1)
