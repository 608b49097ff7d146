"""The patches of the training pictures to which each filter answers most strongly."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Values, thinned
from mlexplorer.core.capabilities.convolution import Maps, ReceptiveField
from mlexplorer.core.progress import Progress
from mlexplorer.data.pictures import Shape
from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.pictures.convolution import as_inputs, network_of

MOST_PATCHES = 8
_PIXELS_SEARCHED, _PICTURES_SEARCHED, _PIXELS_AT_ONCE = 400_000, (120, 500), 30_000


@dataclass(frozen=True, eq=False)
class Excited:
    """One layer. Each array is (filters, patches), strongest first, with no picture twice for a filter."""

    layer: int
    field: ReceptiveField
    strengths: Array
    pictures: Indices
    down: Indices
    across: Indices


@dataclass(frozen=True, eq=False)
class Excitations:
    rows: Indices
    pictures: Values
    """Of those rows, at the size that the network sees."""
    layers: list[Excited]

    def patch(self, excited: Excited, index: int, rank: int) -> Values:
        """Black past the picture's edge. A unit that sees more than the picture gets the whole of it."""
        picture, size = self.pictures[excited.pictures[index, rank]], excited.field.size
        if size > max(picture.shape[:2]):
            return np.asarray(picture)
        top, left = (size + excited.field.first_pixel(at[index, rank]) for at in (excited.down, excited.across))
        return np.pad(picture, ((size, size), (size, size), (0, 0)))[top : top + size, left : left + size]


def excitations(snapshot: Snapshot, progress: Progress) -> Excitations:
    problem, network = snapshot.table, network_of(snapshot)
    encoder, training = problem.features.picture, problem.rows(Part.TRAIN)
    pixels = encoder.shape[0] * encoder.shape[1]
    rows = training[thinned(len(training), int(np.clip(_PIXELS_SEARCHED // pixels, *_PICTURES_SEARCHED)))]
    pictures, at_once = problem.table.column(encoder.column).values[rows], max(1, _PIXELS_AT_ONCE // pixels)
    peaks: list[list[Array]] = []
    for start in range(0, len(rows), at_once):
        progress(start / len(rows))
        maps = network.maps(as_inputs(problem, pictures[start : start + at_once]))
        maps = [each for each in maps if each.layer > 1 or each is maps[0]]
        peaks.append([_peaks(each, encoder.shape) for each in maps])
    layers = []
    for each, blocks in zip(maps, zip(*peaks, strict=True), strict=True):
        found = np.concatenate(blocks, axis=2)
        best = np.argsort(-found[0], axis=1, kind="stable")[:, :MOST_PATCHES]
        strengths, down, across = np.take_along_axis(found, best[None], 2)
        layers.append(Excited(each.layer, each.field, strengths, best, down.astype(np.intp), across.astype(np.intp)))
    return Excitations(rows, encoder.pictures({encoder.column: pictures}), layers)


def _peaks(maps: Maps, shape: Shape) -> Array:
    """(3, filters, pictures): each map's largest value, its row and its column.

    The picture's own edge excites many filters, so only units that see none of it count, where there are any.
    """
    values, kept = maps.values.transpose(3, 0, 1, 2), []
    for units, pixels in zip(values.shape[2:], shape, strict=False):
        firsts = maps.field.start + maps.field.stride * np.arange(units)
        is_inside = (firsts >= 0) & (firsts + maps.field.size <= pixels)
        kept.append(np.flatnonzero(is_inside if is_inside.any() else ~is_inside))
    flat = np.nan_to_num(values[:, :, kept[0][:, None], kept[1]].reshape(*values.shape[:2], -1))
    down, across = np.divmod(flat.argmax(axis=2), len(kept[1]))
    return np.array([flat.max(axis=2), kept[0][down], kept[1][across]], float)
