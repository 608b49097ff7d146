"""Rows on their way into noise, or new ones on their way out of it, with the arrows that they follow."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from mlexplorer.core.arrays import Array, dense, thinned
from mlexplorer.core.capabilities.generative import Denoises
from mlexplorer.core.randomness import generator
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.data.lines import NO_LINES, joined

REACH = 2.5
"""In standard deviations: where nearly all of the noise lies."""
_PARTICLES, _ROWS, _TRAILS, _ARROWS_ACROSS = 200, 600, 15, 23
_BARB_ANGLE, _BARB_LENGTH = 0.45, 0.35

_paths = WeakKeyDictionary[Denoises, tuple[Array, Array]]()
"""So that moving the level costs one pass of the network, and not the whole way back."""


@dataclass(frozen=True, eq=False)
class NoisePicture:
    """Along two features, in the user's units."""

    rows: Array
    points: Array
    trails: Array
    """Of a few of the points, from where they began."""
    arrows: Array


def noise_picture(snapshot: Snapshot, features: tuple[int, int], level: float, is_adding: bool) -> NoisePicture:
    model, task, seed = snapshot.model, snapshot.table.task, snapshot.experiment.seed
    assert isinstance(model, Denoises)
    rows, arrows = dense(task.x[thinned(task.rows, _ROWS)]), None
    if is_adding:
        noise = generator(seed, "added noise").normal(size=rows.shape)
        way = np.array([model.noisy(rows, noise, each) for each in np.linspace(0, level, 8).tolist()])
    else:
        if model not in _paths:
            _paths[model] = model.paths(_PARTICLES, seed)
        way = _down_to(level, *_paths[model])
        arrows = _arrows(model, rows, level) if task.width == 2 else None

    def placed(x: Array) -> Array:
        return task.space.to_original(x)[..., features]

    trails = placed(way[:, thinned(way.shape[1], _TRAILS)]).swapaxes(0, 1)
    return NoisePicture(
        placed(rows), placed(way[-1]), joined(trails), NO_LINES if arrows is None else joined(placed(arrows))
    )


def _down_to(level: float, levels: Array, paths: Array) -> Array:
    """Between two of its levels, a point is drawn on the straight line."""
    place = float(np.interp(-level, -levels, np.arange(len(levels))))
    passed = min(int(place), len(levels) - 2)
    now = paths[passed] + (place - passed) * (paths[passed + 1] - paths[passed])
    return np.concatenate([paths[: passed + 1], now[None]])


def _arrows(model: Denoises, rows: Array, level: float) -> Array | None:
    """Only where rows of this level are found: anywhere else the network has never been trained."""
    across, spacing = np.linspace(-REACH, REACH, _ARROWS_ACROSS, retstep=True)
    grid = np.stack(np.meshgrid(across, across), axis=-1).reshape(-1, 2)
    middles = model.noisy(rows, np.zeros_like(rows), level)
    spread = np.abs(model.noisy(rows[:1], np.ones((1, 2)), level) - middles[0]).max()
    squares = (grid**2).sum(axis=1)[:, None] - 2 * grid @ middles.T + (middles**2).sum(axis=1)
    if not len(tails := grid[squares.min(axis=1) < (2.5 * spread) ** 2]):
        return None
    v = model.way_back(tails, level) @ [1, 1j]
    shaft = 0.9 * spacing * v / np.maximum(np.abs(v), 1)  # all but the longest are in proportion
    tip = tails @ [1, 1j] + shaft
    left, right = (tip - _BARB_LENGTH * shaft * np.exp(side * _BARB_ANGLE) for side in (1j, -1j))
    strokes = np.column_stack([tip - shaft, tip, left, tip, right])
    return np.stack([strokes.real, strokes.imag], axis=-1)
