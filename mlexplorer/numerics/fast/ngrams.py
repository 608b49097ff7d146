"""A table of counts in which nearly all are 0, kept as the sorted numbers of the other cells and their counts."""

import numpy as np

from mlexplorer.core.arrays import Array, Indices


def tallied(cells: Indices, counts: Indices, seen: Indices) -> tuple[Indices, Indices]:
    """Plainly: for cell in seen: table[cell] += 1."""
    new, times = np.unique(seen, return_counts=True)
    places = np.searchsorted(cells, new)
    is_known = np.append(cells, -1)[places] == new
    counts = counts.copy()
    counts[places[is_known]] += times[is_known]
    return np.insert(cells, places[~is_known], new[~is_known]), np.insert(counts, places[~is_known], times[~is_known])


def table_rows(cells: Indices, counts: Indices, rows: Indices, width: int) -> Array:
    """Plainly: table.reshape(-1, width)[rows]."""
    distinct, places = np.unique(rows, return_inverse=True)
    starts = np.searchsorted(cells, distinct * width)
    sizes = np.searchsorted(cells, distinct * width + (width - 1), "right") - starts
    found = np.arange(sizes.sum()) + np.repeat(starts - np.cumsum(sizes) + sizes, sizes)
    table = np.zeros((len(distinct), width))
    table[np.repeat(np.arange(len(distinct)), sizes), cells[found] % width] = counts[found]
    return table[places.reshape(rows.shape)]
