"""How well a classifier does on held-out pictures that have been moved."""

import numpy as np

from mlexplorer.core.arrays import Matrix, Values, thinned
from mlexplorer.core.model import Classifier
from mlexplorer.data.features.extracted import Pretrained
from mlexplorer.data.features.images import PictureEncoder, Pixels
from mlexplorer.data.pictures import backgrounds
from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem

MOST_PICTURES, _MOST_IF_SLOW, _MOST_SHIFTS = 1_000, 100, 7
_WAYS = (0, 1), (1, 0), (0, -1), (-1, 0)


def can_be_shifted(snapshot: Snapshot) -> bool:
    problem = snapshot.problem
    if not (isinstance(problem, TableProblem) and isinstance(snapshot.model, Classifier)):
        return False
    return problem.features.has(PictureEncoder) and bool(problem.samples(Part.VALIDATION).labeled.any())


def usual_shifts(problem: TableProblem) -> list[int]:
    """In pixels, up to a quarter of the picture."""
    most = max(1, min(problem.table.column(problem.features.picture.column).values.shape[1:3]) // 4)
    return list(range(0, most + 1, -(-most // _MOST_SHIFTS)))


def shifted_accuracy(snapshot: Snapshot, pixels: int, most: int = MOST_PICTURES) -> float:
    """The pictures take turns to go right, down, left and up."""
    problem, model, encoder = snapshot.table, snapshot.model, snapshot.table.features.picture
    assert isinstance(model, Classifier)
    validation = problem.samples(Part.VALIDATION)
    labeled = np.flatnonzero(validation.labeled)
    some = labeled[thinned(len(labeled), _MOST_IF_SLOW if isinstance(encoder, Pretrained) else most)]

    def features() -> Matrix:
        rows = problem.rows(Part.VALIDATION)[some]
        inputs = {name: problem.table.column(name).values[rows] for name in problem.features.inputs}
        return problem.features.transform(inputs | {encoder.column: shifted(inputs[encoder.column], pixels)}, len(rows))

    x = features() if isinstance(encoder, Pixels) else validation.remember(("shifted", pixels, len(some)), features)
    return float(np.mean(model.predict(x) == validation.y[some]))


def shifted(pictures: Values, pixels: int) -> Values:
    """What comes in from outside has the color of the picture's edge."""
    moved, (_, height, width, _) = np.empty_like(pictures), pictures.shape
    fills = backgrounds(pictures)[:, None, None]
    for turn, way in enumerate(_WAYS):
        own, (down, across) = np.s_[turn :: len(_WAYS)], np.multiply(way, pixels)
        rows, columns = np.arange(height) - down, np.arange(width) - across
        is_inside = ((rows >= 0) & (rows < height))[:, None, None] & ((columns >= 0) & (columns < width))[:, None]
        moved[own] = np.where(is_inside, np.roll(pictures[own], (down, across), (1, 2)), fills[own])
    return moved
