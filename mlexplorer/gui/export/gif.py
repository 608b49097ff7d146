"""Which steps a film shows, and how its frames become a GIF."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress
from mlexplorer.workspace.atomic import replacing

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_FRAMES = 60
_FLAT_COLORS = 48
_FILM_MS, _LONGEST_FRAME_MS, _FIRST_FRAME_MS, _LAST_FRAME_MS = 6_000, 500, 700, 2_000


def steps_to_film(horizon: int) -> list[int]:
    """Every step of a short run. Of a long one, more from its start, where most of the learning happens."""
    if not horizon:
        raise InputError("There is nothing to animate: the timeline holds only step 0.")
    gaps = min(horizon, MOST_FRAMES - 1)
    return [index + round((horizon - gaps) * (index / gaps) ** 2) for index in range(gaps + 1)]


def save_gif(path: Path, steps: list[int], frame_at: Callable[[int], "Image"], progress: Progress) -> None:
    from PIL import Image

    # One palette for all frames keeps the colors from flickering, and lets the file hold only what changes.
    samples = {step: frame_at(step) for step in dict.fromkeys([steps[-1], steps[len(steps) // 4], steps[0]])}
    width, height = samples[steps[0]].size
    strip = Image.new("RGB", (width, height * len(samples)))
    for index, sample in enumerate(samples.values()):
        strip.paste(sample, (0, index * height))
    palette = _Palette(strip)

    frames = []
    for index, step in enumerate(steps):
        progress(index / (len(steps) + 1))
        frames.append(palette.applied_to(samples.pop(step) if step in samples else frame_at(step)))
    pace = min(_LONGEST_FRAME_MS, round(_FILM_MS / len(steps), -1))
    durations = [_FIRST_FRAME_MS, *[pace] * (len(steps) - 2), _LAST_FRAME_MS]
    with replacing(path) as file:
        frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
        progress(1.0)  # a Cancel that came meanwhile still leaves the old file alone


class _Palette:
    """Pillow's own mapping to a palette rounds each color first, which would tint every white card."""

    def __init__(self, sample: "Image") -> None:
        from PIL import Image

        counted = sorted(sample.getcolors(sample.width * sample.height) or [], reverse=True)
        flat = np.array([color for _, color in counted[:_FLAT_COLORS]])
        blends = sample.quantize(256 - _FLAT_COLORS, Image.Quantize.FASTOCTREE).getpalette()
        self._colors = np.unique(np.vstack([flat, np.reshape(blends or [], (-1, 3))]), axis=0).astype(np.uint8)
        self._nearest = np.full(2**24, -1, dtype=np.int16)

    def applied_to(self, frame: "Image") -> "Image":
        from PIL import Image

        packed = np.frombuffer(frame.tobytes("raw", "RGBX"), "<u4") & 0xFFFFFF
        new, colors = np.unique(packed[self._nearest[packed] < 0]), self._colors.astype(float)
        channels = new[:, None] >> np.array([0, 8, 16]) & 0xFF
        self._nearest[new] = ((colors**2).sum(axis=1) - 2 * channels @ colors.T).argmin(axis=1)
        indexed = Image.frombytes("P", frame.size, self._nearest[packed].astype(np.uint8).tobytes())
        indexed.putpalette(self._colors.tobytes())
        return indexed
