"""A histogram as one line."""

import numpy as np

from mlexplorer.core.arrays import Array


def outline(edges: Array, heights: Array) -> Array:
    """Up from the axis, along the tops of the bars, and down again."""
    return np.column_stack([np.repeat(edges, 2), np.concatenate([[0], np.repeat(heights, 2), [0]])])
