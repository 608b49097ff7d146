"""Picture files of any size and kind, as one stack of bytes."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from mlexplorer.core.arrays import Values
from mlexplorer.core.progress import Progress
from mlexplorer.core.wording import counted
from mlexplorer.data.pictures import LARGEST_SIDE, with_longer_side

if TYPE_CHECKING:
    from PIL.Image import Image

PICTURE_ENDINGS = frozenset(
    f".{ending}"
    for ending in ["avif", "bmp", "gif", "jfif", "jpeg", "jpg", "pbm", "pgm", "png", "ppm", "tif", "tiff", "webp"]
)
HEIC_ENDINGS = frozenset({".heic", ".heif"})
MOST_PIXELS = 80_000_000
MOST_BYTES = 320_000_000
"""For the whole stack. Pictures are kept smaller to stay within it."""
_FORMATS = "JPEG", "PNG", "BMP", "GIF", "PPM", "TIFF", "WEBP", "AVIF"
_MEASURING, _NEARLY_WHITE = 0.2, 215
_WHITES = [2**bits - 1 for bits in (1, *range(8, 33, 2))]
_ORIENTATION, _ON_ITS_SIDE = 0x0112, (5, 6, 7, 8)


Ranges = dict[str, tuple[float, float]]
"""Of all the deep pictures of whole numbers, and of all those of floats. Scaled one by one, dark would be bright."""


def read_pictures(paths: Sequence[Path], progress: Progress) -> tuple[Values, list[int], list[str]]:
    """The stack, which of the paths it holds, and notes on what was done to them."""
    sizes: dict[int, tuple[int, int]] = {}
    ranges: Ranges = {}
    for place, path in enumerate(paths):
        progress(_MEASURING * place / len(paths))
        with suppress(Exception), _opened(path) as image:  # Pillow's decoders raise errors of every kind
            sizes[place] = _upright_size(image)
            if _is_deep(image) and image.width * image.height <= MOST_PIXELS:
                values = _deep_values(image)
                darkest, brightest = ranges.get(image.mode[0], (0, 0))
                ranges[image.mode[0]] = min(darkest, values.min()), max(brightest, values.max())
    huge = {place for place, (height, width) in sizes.items() if height * width > MOST_PIXELS}
    sizes = {place: size for place, size in sizes.items() if place not in huge}
    height, width = _common_size(list(sizes.values()))

    stack = np.empty((len(sizes), height, width, 3), dtype=np.uint8)
    read: list[int] = []
    colored = False
    for place in sizes:
        progress(_MEASURING + (1 - _MEASURING) * place / len(paths))
        with suppress(Exception), _opened(paths[place]) as image:
            stack[len(read)] = picture = _pixels(image, height, width, ranges)
            colored = colored or bool((picture != picture[..., :1]).any())
            read.append(place)

    notes = []
    if resized := sum(sizes[place] != (height, width) for place in read):
        notes.append(f"Resized {counted(resized, 'picture')} to {width}×{height} pixels.")
    if huge:
        notes.append(f"A picture may have up to {MOST_PIXELS:,} pixels, and {len(huge):,} had more.")
    return np.ascontiguousarray(stack[: len(read), ..., : 3 if colored else 1]), read, notes


@contextmanager
def _opened(path: Path) -> Iterator["Image"]:
    from PIL import Image

    # Pillow warns of damaged tags, which do not matter here, and of sizes that MOST_PIXELS refuses anyway.
    # Given a name rather than a file, it maps an uncompressed TIFF into memory, which scrambles a rotated one.
    with warnings.catch_warnings(action="ignore"), path.open("rb") as file, Image.open(file, formats=_FORMATS) as image:
        yield image


def _upright_size(image: "Image") -> tuple[int, int]:
    """(height, width), from the header alone. Pillow turns a TIFF by itself, and decodes a PNG to look for tags."""
    turned = "exif" in image.info and image.getexif().get(_ORIENTATION) in _ON_ITS_SIDE
    return (image.width, image.height) if turned else (image.height, image.width)


def _common_size(sizes: list[tuple[int, int]]) -> tuple[int, int]:
    """The median, shrunk as far as the limits ask."""
    if not sizes:
        return 1, 1
    height, width = np.median(sizes, axis=0)
    affordable = int(np.sqrt(MOST_BYTES / (3 * len(sizes))))
    return with_longer_side(height, width, min(max(height, width), LARGEST_SIDE, affordable))


def _is_deep(image: "Image") -> bool:
    """It has more than 8 bits a pixel, which `convert` would clip to white instead of scaling."""
    return image.mode.startswith(("I", "F"))


def _deep_values(image: "Image") -> Values:
    return np.asarray(np.nan_to_num(np.asarray(image, dtype=float), posinf=0, neginf=0))


def _pixels(image: "Image", height: int, width: int, ranges: Ranges) -> Values:
    from PIL import Image, ImageOps

    image.draft(None, (2 * max(height, width),) * 2)  # a large JPEG can be decoded at a fraction of its size
    image = ImageOps.exif_transpose(image)
    if _is_deep(image):
        black, brightest = ranges[image.mode[0]]
        white = next((full for full in _WHITES if brightest - black <= full), brightest - black)
        image = Image.fromarray(((_deep_values(image) - black) * (255 / white)).clip(0, 255).round().astype(np.uint8))
    if image.has_transparency_data:
        image = image.convert("RGBA")
        gray, opacity = np.moveaxis(np.asarray(image.convert("LA")), -1, 0)
        is_white = opacity.any() and np.percentile(gray[opacity > opacity.max() // 2], 5) > _NEARLY_WHITE
        image = Image.alpha_composite(Image.new("RGBA", image.size, "black" if is_white else "white"), image)
    return np.asarray(image.convert("RGB").resize((width, height), Image.Resampling.BILINEAR))
