"""Digits as a mouse would draw them, in a box from (0, 0) at the top left to (1, 1)."""

import numpy as np


def arc(x, y, across, down, start, end):
    """Angles in degrees, anticlockwise from the right."""
    angles = np.radians(np.linspace(start, end, 14))
    return [(x + across * np.cos(angle), y - down * np.sin(angle)) for angle in angles]


DIGITS = {
    "0": [arc(0.5, 0.5, 0.33, 0.5, 90, 450)],
    "1": [[(0.52, 0), (0.48, 1)]],
    "2": [[*arc(0.48, 0.25, 0.3, 0.25, 160, -35), (0.15, 1), (0.88, 1)]],
    "3": [[*arc(0.47, 0.24, 0.3, 0.24, 150, -90), *arc(0.47, 0.74, 0.34, 0.26, 90, -150)]],
    "4": [[(0.45, 0), (0.12, 0.65), (0.9, 0.65)], [(0.68, 0.25), (0.62, 1)]],
    "5": [[(0.82, 0), (0.25, 0), (0.2, 0.42), *arc(0.46, 0.7, 0.36, 0.3, 115, -145)]],
    "6": [[(0.65, 0), (0.38, 0.2), (0.22, 0.5), *arc(0.5, 0.74, 0.3, 0.26, 170, 520)]],
    "7": [[(0.15, 0), (0.85, 0), (0.4, 1)]],
    "8": [arc(0.5, 0.23, 0.27, 0.23, -90, 270), arc(0.5, 0.73, 0.32, 0.27, 90, 450)],
    "9": [[*arc(0.5, 0.26, 0.3, 0.26, 0, 360), (0.78, 0.7), (0.6, 0.97), (0.28, 1)]],
}


def written(digit, rng):
    """Of any size, anywhere on the sheet, with some slant and a shaky hand."""
    size = rng.uniform(0.25, 0.7)
    shape = size * np.array([[rng.uniform(0.8, 1.2), 0], [rng.normal(0, 0.08), 1]])
    middle = rng.uniform(0.05 + size / 2, 0.95 - size / 2, 2)
    lines = [(np.array(line) - 0.5 + rng.normal(0, 0.015, (len(line), 2))) @ shape + middle for line in DIGITS[digit]]
    return tuple(tuple(map(tuple, line.clip(0, 1).tolist())) for line in lines)
