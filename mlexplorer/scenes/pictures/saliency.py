"""Which pixels matter to a classifier's answer. Both ways measure the log-odds, which never saturate at 100%."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, Values, dense
from mlexplorer.core.capabilities.differentiable import Parametric
from mlexplorer.core.model import Classifier
from mlexplorer.core.progress import Progress, watched_by
from mlexplorer.data.features.extracted import Pretrained
from mlexplorer.data.pictures import backgrounds
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.scenes.data.query import Query
from mlexplorer.scenes.pictures.examples import of_query

_COVERS_ACROSS, _SLOW_COVERS_ACROSS, _COVER_SHARE, _LEAST_CHANCE = 13, 7, 1 / 4, 1e-30


@dataclass(frozen=True, eq=False)
class Saliency:
    query: Query
    picture: Values
    class_index: int
    values: Array | None
    """(height, width). None where there is no gradient."""
    cover: int | None
    """The side of the square, if it is by covering."""
    is_signed: bool = True


def saliency(snapshot: Snapshot, query: Query, by_gradient: bool, asked: int | None, progress: Progress) -> Saliency:
    """For the `asked` class, or else the predicted one."""
    model, problem, picture = snapshot.model, snapshot.table, of_query(snapshot.table, query).picture
    assert isinstance(model, Classifier) and picture is not None
    x = query.features(problem)
    k = int(model.predict(x)[0]) if asked is None or asked >= len(problem.classes) else asked
    if by_gradient:
        slopes = _gradient(snapshot, picture, x, k)
        if slopes is None or slopes.shape[2] == 1:
            return Saliency(query, picture, k, None if slopes is None else slopes[..., 0], None)
        return Saliency(query, picture, k, np.linalg.norm(slopes, axis=2), None, is_signed=False)
    with watched_by(progress):
        masks, covered = _covered(problem, query)
    drops = _log_odds(model, x, k) - _log_odds(model, covered, k)
    return Saliency(query, picture, k, np.tensordot(drops, masks, 1) / masks.sum(axis=0), _side(picture))


def _log_odds(model: Classifier, x: Matrix, k: int) -> Array:
    chances = np.nan_to_num(model.probabilities(x)).clip(_LEAST_CHANCE)
    return np.asarray(np.log(chances[:, k]) - np.log(np.delete(chances, k, axis=1).sum(axis=1)))


def _side(picture: Values) -> int:
    return max(1, round(_COVER_SHARE * min(picture.shape[:2])))


@lru_cache(maxsize=1)
def _covered(problem: TableProblem, query: Query) -> tuple[Values, Matrix]:
    """A mask for each place of the square, and the features of the picture with its edge's color there."""
    picture, encoder = of_query(problem, query).picture, problem.features.picture
    assert picture is not None
    side, count = _side(picture), _SLOW_COVERS_ACROSS if isinstance(encoder, Pretrained) else _COVERS_ACROSS
    bands = []
    for length in picture.shape[:2]:
        starts = np.unique(np.linspace(0, length - side, max(count, -(-length // side))).round())[:, None]
        bands.append((starts <= np.arange(length)) & (np.arange(length) < starts + side))
    masks = (bands[0][:, None, :, None] & bands[1][None, :, None, :]).reshape(-1, *picture.shape[:2])
    return masks, problem.features.at({encoder.column: np.where(masks[..., None], backgrounds(picture[None]), picture)})


def _gradient(snapshot: Snapshot, picture: Values, x: Matrix, k: int) -> Array | None:
    model, problem, encoder = snapshot.model, snapshot.table, snapshot.table.features.picture
    if not isinstance(model, Parametric) or not isinstance(model, Classifier):
        return None
    others = np.where(np.arange(len(problem.classes)) == k, 0, model.probabilities(x)[0].clip(_LEAST_CHANCE))
    amounts = np.eye(len(others))[k] - others / others.sum()  # the slope of the log-odds in each score
    slopes = model.score_gradient(dense(x), amounts[None, 1:] if len(others) == 2 else amounts[None])
    if slopes is None:
        return None
    place = problem.features.blocks(type(encoder))[0][1]
    seen = encoder.pictures({encoder.column: picture})[0]
    return encoder.pixel_gradient(seen, (slopes[0] / problem.features.space.scale)[place])
