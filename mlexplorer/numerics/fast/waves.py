"""Fourier features."""

import numpy as np

from mlexplorer.core.arrays import Array


def with_waves(x: Array, frequencies: Array) -> Array:
    """x beside sin(x F) and cos(x F). Those are taken in single precision, which NumPy does many at a time."""
    angles = (x @ frequencies).astype(np.float32)
    return np.hstack([x, np.sin(angles), np.cos(angles)])
