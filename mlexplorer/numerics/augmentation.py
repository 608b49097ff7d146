"""Training pictures, altered a little at random, so that a model never sees quite the same one twice."""

import numpy as np

from mlexplorer.core.arrays import Values

MOST_DEGREES = 15
_PIXELS_PER_SHIFT = 14


def most_shift(height: int, width: int) -> int:
    return max(1, round(min(height, width) / _PIXELS_PER_SHIFT))


def augmented(pictures: Values, how: str, rng: np.random.Generator) -> Values:
    """Each is shifted; for "flip" half are also mirrored, and for "turn" all are also rotated. Edges are drawn out."""
    count, height, width, channels = pictures.shape
    down, across = np.arange(height)[:, None] - (height - 1) / 2, np.arange(width) - (width - 1) / 2
    shifts = rng.integers(-(most := most_shift(height, width)), most + 1, (2, count, 1, 1))
    if how == "flip":
        across = across * rng.choice([-1, 1], (count, 1, 1))
    elif how == "turn":
        angle = np.radians(rng.uniform(-MOST_DEGREES, MOST_DEGREES, (count, 1, 1)))
        down, across = down * np.cos(angle) - across * np.sin(angle), down * np.sin(angle) + across * np.cos(angle)
    rows, columns = (
        np.rint(place + (side - 1) / 2 - shift).clip(0, side - 1).astype(np.intp)
        for place, side, shift in zip((down, across), (height, width), shifts, strict=True)
    )
    pixels = (np.arange(count)[:, None, None] * height + rows) * width + columns
    return np.asarray(pictures.reshape(-1, channels).take(pixels, 0))
