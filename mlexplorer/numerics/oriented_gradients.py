"""Histograms of oriented gradients: in each small cell of a picture, how much edge runs in each direction."""

import numpy as np

from mlexplorer.core.arrays import Array, Values

DIRECTIONS = 8
_FAINT, _GLYPH = 0.5, 11


def oriented_gradients(gray: Values, cells: tuple[int, int]) -> Array:
    """From (rows, height, width) brightnesses of 0 to 1, to (rows, cells down, cells across, directions).

    Direction k is an edge at k × 22.5° from upright, clockwise. Each pixel votes for the two nearest with the size of
    its gradient. A cell is then divided by its length, so that the lighting matters less.
    """
    padded = np.pad(gray, ((0, 0), (1, 1), (1, 1)), "edge")
    down, across = padded[:, 2:, 1:-1] - padded[:, :-2, 1:-1], padded[:, 1:-1, 2:] - padded[:, 1:-1, :-2]
    size, direction = np.hypot(down, across), np.arctan2(down, across) * (DIRECTIONS / np.pi)
    gap = np.abs((direction[..., None] - np.arange(DIRECTIONS) + DIRECTIONS / 2) % DIRECTIONS - DIRECTIONS / 2)
    votes = size[..., None] * np.maximum(1 - gap, 0)
    for axis, count in enumerate(cells, 1):
        votes = np.add.reduceat(votes, np.arange(count) * gray.shape[axis] // count, axis)
    return np.asarray(votes / np.sqrt((votes**2).sum(axis=3, keepdims=True) + _FAINT**2))


def as_strokes(histograms: Array) -> Array:
    """One picture's histograms, drawn: each cell has a stroke in each direction, of that direction's value."""
    down, across = np.mgrid[:_GLYPH, :_GLYPH] - _GLYPH // 2
    angles = np.arange(DIRECTIONS)[:, None, None] * np.pi / DIRECTIONS
    on_stroke = np.maximum(1 - np.abs(across * np.cos(angles) + down * np.sin(angles)), 0)
    strokes = histograms[..., None, None] * (on_stroke * (np.hypot(down, across) < _GLYPH / 2 - 0.4))
    strongest = np.take_along_axis(strokes, np.abs(strokes).argmax(axis=2, keepdims=True), 2)[:, :, 0]
    return strongest.transpose(0, 2, 1, 3).reshape(_GLYPH * len(histograms), -1)
