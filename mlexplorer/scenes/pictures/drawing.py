"""Strokes of the mouse, redrawn as the training pictures are: in their size, place, ink and weight of line.

A model knows a digit only where and how its data had it, so a small, thin or off-center one would be misread.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from mlexplorer.core.arrays import Array, Values, thinned
from mlexplorer.data.pictures import backgrounds
from mlexplorer.data.split import Part
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.scenes.pictures.alteration import Spot

_SIDE, _PICTURES_MEASURED = 128, 200
_MOST_STRETCH = 1.4, 2.5  # across and down, over the zoom the other way
_STRAIGHTENING = 0.5  # all of it would bend a 7 out of shape
_PENS, _THICKENING = (0.03, 0.13), (0.85, 1.9)  # the least and the most of each


@dataclass(frozen=True, eq=False)
class Hand:
    """How the training pictures are typically drawn. Lengths are (across, down), as shares of the picture."""

    shape: tuple[int, int]
    paper: float
    ink: float
    size: Array
    center: Array
    """Of the ink's mass."""
    pen: float
    """The width of a line."""
    coverage: float
    """The share of the picture that is inked. A short line, such as a 1, is thickened to come near it."""

    @classmethod
    def of(cls, problem: TableProblem, column: str) -> Self:
        rows = problem.rows(Part.TRAIN)
        pictures = problem.table.column(column).values[rows[thinned(len(rows), _PICTURES_MEASURED)]]
        paper, (_, height, width, _) = float(np.median(backgrounds(pictures))), pictures.shape
        towards_ink = 1 if paper < 128 else -1
        contrast = (pictures[..., 0] - paper) * towards_ink
        strength = max(float(np.median(contrast.max(axis=(1, 2)))), 1.0)
        inks = (contrast / strength).clip(0, 1)
        size = np.median([inks.max(axis=1).mean(axis=1), (inks.max(axis=2) > 0.25).mean(axis=1)], axis=1)
        # A line of width w and length l has the area w l, and about 2 l of outline.
        padded = np.pad(inks, ((0, 0), (1, 1), (1, 1)))
        outline = np.hypot(np.diff(padded, axis=1)[:, :, 1:], np.diff(padded, axis=2)[:, 1:]).sum()
        pen = float(np.clip(2 * inks.sum() / max(outline, 1) / max(height, width), *_PENS))
        ink, center = paper + strength * towards_ink, _center_of(inks.mean(axis=0))
        return cls((height, width), paper, ink, size.clip(0.4, 1), center, pen, float(inks.mean()))

    def redrawn(self, strokes: Sequence[Sequence[Spot]]) -> Values:
        """(height, width, 1) bytes."""
        from PIL import Image

        if not strokes:
            return np.full((*self.shape, 1), round(self.paper), np.uint8)
        lines = _upright([np.array(stroke) for stroke in strokes])
        spots = np.concatenate(lines)
        middle, extent = (spots.min(axis=0) + spots.max(axis=0)) / 2, np.ptp(spots, axis=0).clip(0.02)

        def sized(pen: float) -> list[Array]:
            """As tall and as wide as the training pictures' ink, unless it is narrow like a 1, or very flat."""
            fits = (self.size - (pen if self.size.max() < 1 else self.pen)) / extent  # without a margin, ink is trimmed
            return [(line - middle) * np.minimum(fits, fits[::-1] * _MOST_STRETCH) + 0.5 for line in lines]

        trial = _inked(sized(self.pen), self.pen)
        pen = self.pen * float(np.clip(self.coverage / max(trial.mean(), 1e-9), *_THICKENING))
        lines = sized(pen)
        room = np.maximum(1 - np.ptp(np.concatenate(lines), axis=0) - pen, 0) / 2
        offset = np.clip(self.center - _center_of(_inked(lines, pen)), -room, room)
        fine = Image.fromarray(_inked([line + offset for line in lines], pen).astype(np.float32))
        shares = np.asarray(fine.resize(self.shape[::-1], Image.Resampling.BOX))
        return np.asarray((self.paper + shares * (self.ink - self.paper)).round().clip(0, 255), np.uint8)[..., None]


def _upright(lines: list[Array]) -> list[Array]:
    """With part of their slant sheared away."""
    starts, ends = np.concatenate([line[:-1] for line in lines]), np.concatenate([line[1:] for line in lines])
    lengths = np.linalg.norm(ends - starts, axis=1)
    if not lengths.any():
        return lines
    spots, weights = np.concatenate([starts, (starts + ends) / 2, ends]), np.outer((1, 4, 1), lengths)  # Simpson's rule
    (_, together), (_, down) = np.cov(spots.T, aweights=weights.ravel(), ddof=0)
    slant = _STRAIGHTENING * np.clip(together / max(down, 1e-9), -0.8, 0.8)
    return [line - slant * line[:, 1:] * (1, 0) for line in lines]


def _inked(lines: list[Array], pen: float) -> Array:
    from PIL import Image, ImageDraw

    image, radius = Image.new("L", (_SIDE, _SIDE)), pen * _SIDE / 2
    draw = ImageDraw.Draw(image)
    for line in lines:
        spots = line * _SIDE - 0.5
        draw.line(spots.ravel().tolist(), 1, round(2 * radius))
        for x, y in spots.tolist():
            draw.ellipse((x - radius + 0.5, y - radius + 0.5, x + radius, y + radius), 1)
    return np.asarray(image, dtype=float)


def _center_of(ink: Array) -> Array:
    profiles = ink.sum(axis=0) + 1e-9, ink.sum(axis=1) + 1e-9
    return np.array([np.average((np.arange(len(p)) + 0.5) / len(p), weights=p) for p in profiles])
