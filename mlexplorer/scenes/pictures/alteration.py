"""What the user does to one picture: draw it, shift it, turn it, darken it, cover parts of it."""

from typing import Annotated, TypeAlias

import numpy as np
from pydantic import Field

from mlexplorer.core.arrays import Values
from mlexplorer.core.settings import Settings
from mlexplorer.data.pictures import LARGEST_SIDE, backgrounds

Share: TypeAlias = Annotated[float, Field(ge=0, le=1)]
Spot: TypeAlias = tuple[Share, Share]
"""(across, down), as shares of the picture's width and height."""
Shift: TypeAlias = Annotated[int, Field(ge=-LARGEST_SIDE, le=LARGEST_SIDE)]


class Alteration(Settings):
    strokes: tuple[Annotated[tuple[Spot, ...], Field(min_length=1)], ...] = ()
    """A drawing, which takes the picture's place."""
    right: Shift = 0
    down: Shift = 0
    turn: Annotated[int, Field(ge=-180, le=180)] = 0
    """Degrees clockwise."""
    darken: Annotated[int, Field(ge=0, le=100)] = 0
    """Percent."""
    covers: tuple[tuple[Spot, Spot], ...] = ()
    """Opposite corners of each."""


def altered(picture: Values, alteration: Alteration) -> Values:
    """What is covered, or comes in from outside, has the color of the picture's edge."""
    from PIL import Image

    height, width, channels = picture.shape
    fill = backgrounds(picture[None])[0]
    image = Image.fromarray(picture if channels == 3 else picture[..., 0]).rotate(
        -alteration.turn,
        Image.Resampling.BILINEAR,
        translate=(alteration.right, alteration.down),
        fillcolor=tuple(fill.tolist()),
    )
    result = np.atleast_3d(np.array(image))
    for corners in alteration.covers:
        pixels = np.minimum(np.array(corners) * (width, height), (width - 1, height - 1)).astype(int)
        (left, top), (right, bottom) = np.sort(pixels, axis=0)
        result[top : bottom + 1, left : right + 1] = fill
    return np.asarray((result * (1 - alteration.darken / 100)).round(), dtype=np.uint8)
