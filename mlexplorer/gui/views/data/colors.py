"""Packed colors for rows that have a number, or a share in each of several groups.

Points get only a few distinct colors, since each color needs a sprite of its own.
"""

import numpy as np
from PySide6.QtGui import QColor

from mlexplorer.core.arrays import Array, Values
from mlexplorer.gui.widgets.painting import shade_signed
from mlexplorer.gui.widgets.theme import theme

_HEIGHT_STEPS, _BLEND_STEPS, _VIVIDNESS_STEPS = 8, 6, 4


def signed_heights(values: Array, heights: tuple[float, float]) -> Array:
    """From -1 at the first of `heights` to 1 at the second."""
    return 2 * (values - heights[0]) / (heights[1] - heights[0]) - 1


def height_colors(values: Array, heights: tuple[float, float]) -> Values:
    return shade_signed(_in_steps(signed_heights(values, heights), _HEIGHT_STEPS))


def blended_colors(shares: Array) -> Values:
    """Gray for a row that is in no group."""
    return _packed(_blend(shares))


def spread_colors(shares: Array) -> Values:
    """From gray to the blend of the classes' colors, as a row's shares add up to more."""
    gray, vividness = _channels(theme().muted), _in_steps(shares.sum(axis=1, keepdims=True), _VIVIDNESS_STEPS)
    return _packed(gray + vividness * (_blend(shares).round() - gray))


def _blend(shares: Array) -> Array:
    """Rows of (red, green, blue)."""
    weights = (_BLEND_STEPS * shares / shares.max(axis=1, keepdims=True).clip(1e-300)).round()
    weights = np.column_stack([weights, ~weights.any(axis=1)])  # the last column is gray's
    colors = np.array([_channels(theme().class_color(k)) for k in (*range(shares.shape[1]), -1)])
    return np.asarray((weights / weights.sum(axis=1, keepdims=True)) @ colors)


def _in_steps(values: Array, steps: int) -> Array:
    return (values * steps).round() / steps


def _channels(name: str) -> Array:
    color = QColor(name)
    return np.array([color.red(), color.green(), color.blue()], dtype=float)


def _packed(channels: Array) -> Values:
    return np.asarray(0xFF000000 + channels.round() @ np.array([0x10000, 0x100, 1]), dtype=np.uint32)
