"""Pictures as arrays of bytes, shaped (height, width, channels) with 1 channel for gray and 3 for color."""

from typing import TypeAlias

import numpy as np

from mlexplorer.core.arrays import Values
from mlexplorer.core.errors import InputError

Shape: TypeAlias = tuple[int, int, int]
LARGEST_SIDE = 128


def with_longer_side(height: float, width: float, side: float) -> tuple[int, int]:
    """(height, width) in the same proportions."""
    factor = side / max(height, width)
    return max(1, round(height * factor)), max(1, round(width * factor))


def stacked(pictures: Values) -> Values:
    """One picture or several, as (rows, height, width, channels). Values beyond 0 to 255 are clipped."""
    stack = np.atleast_3d(pictures)[None] if pictures.ndim in (2, 3) else pictures
    if stack.ndim != 4 or stack.shape[-1] not in (1, 3) or 0 in stack.shape[1:]:
        raise InputError(f"A picture must be (height, width, 1 or 3 channels), and this is {pictures.shape}.")
    return stack if stack.dtype == np.uint8 else np.nan_to_num(stack).clip(0, 255).round().astype(np.uint8)


def reshaped(pictures: Values, shape: Shape) -> Values:
    """A stack of the pictures, stretched to this size and turned gray or color."""
    stack = stacked(pictures)
    if stack.shape[1:] == shape:
        return stack

    from PIL import Image

    height, width, channels = shape
    result = np.empty((len(stack), *shape), dtype=np.uint8)
    for row, picture in enumerate(stack):
        image = Image.fromarray(picture if picture.shape[-1] == 3 else picture[..., 0])
        image = image.resize((width, height), Image.Resampling.BILINEAR).convert("RGB" if channels == 3 else "L")
        result[row] = np.atleast_3d(np.asarray(image))
    return result


def backgrounds(pictures: Values) -> Values:
    """(rows, channels): the median of each one's outermost pixels."""
    sides = pictures[:, 0], pictures[:, -1], pictures[:, :, 0], pictures[:, :, -1]
    return np.asarray(np.median(np.concatenate(sides, axis=1), axis=1), dtype=np.uint8)
