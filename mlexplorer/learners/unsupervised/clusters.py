"""What the clustering learners share: their settings, refusals, scores and small tables."""

from typing import Annotated, Any

import numpy as np

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.core.capabilities.clustering import AGREEMENT
from mlexplorer.core.errors import InputError, TooManyRowsError
from mlexplorer.core.exhibits import Lines, Markers, Overlay
from mlexplorer.core.scores import Measure, Scores
from mlexplorer.core.settings import Control
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import counted, number
from mlexplorer.core.worksheet import Bar, Cell, ClassName, Handle, Table
from mlexplorer.numerics.cluster_scores import adjusted_rand_index
from mlexplorer.numerics.fast.centers import Cloud, cloud_around, distinct_rows
from mlexplorer.numerics.fast.reuse import Reusing

INERTIA = Measure("inertia", "Inertia", "inertia (summed squared distance to the center)")
INERTIA_PER_ROW = Measure("inertia_per_row", "Inertia per row", "inertia per row")
CENTERS = "centers"
"""The handle by which `Learner.moved` is given all the centers."""
MOST_CLUSTERS = 256
_MOST_MEMBERSHIPS, _MOST_PRODUCTS = 50_000_000, 1.5e9
_FARTHEST = 1e120
CENTER = "center μ"
_MOST_LISTED = 12
_COORDINATES = 3
_USUAL_CANDIDATES = 10
_LONGEST_TRAIL, _TRAIL_CELLS = 100, 100_000

K = Annotated[int, Control("Clusters k", "How many groups to look for.", 1, MOST_CLUSTERS, span=(1, 10))]


def cloud_of(task: Samples) -> Cloud:
    with Reusing(task):
        return cloud_around(task.x)


def check_k(
    task: Samples, k: int, most_pairs: float = _MOST_MEMBERSHIPS, most_products: float = _MOST_PRODUCTS
) -> None:
    """The limits are on pairs of a row and a cluster, and on those times the row's values."""
    if task.rows > (most := int(min(most_pairs, most_products / max(task.values_per_row, 1)) / k)):
        message = f"Finding {counted(k, 'cluster')} takes too long past {most:,} training rows like these"
        raise TooManyRowsError(f"{message}, and there are {task.rows:,}.", most)
    task.check_held_out(k, "memberships")
    if (distinct := distinct_rows(task.x, k)) < k:
        raise InputError(f"{k} clusters need at least {k} different training rows, and the data has {distinct}.")


def candidates(task: Samples, k: int) -> tuple[int, ...]:
    most = task.remember("candidates", lambda: distinct_rows(task.x, _USUAL_CANDIDATES))
    return tuple(sorted({*range(1, most + 1), k}))


def agreement(clusters: Indices, samples: Samples) -> Scores:
    """The only use of true classes. One row, or one class, leaves nothing to agree on."""
    if not samples.classes:
        return {}
    latest: list[tuple[Indices, Scores]] = samples.remember("agreement", list)
    for asked, answer in latest[:]:
        if asked is clusters:  # only every other step regroups the rows
            return answer
    latest[:] = [(clusters, answer := _agreement(clusters, samples))]
    return answer


def _agreement(clusters: Indices, samples: Samples) -> Scores:
    known = samples.labeled
    found, truth = (clusters, samples.y) if known.all() else (clusters[known], samples.y[known])
    if not len(truth) or truth.min() == truth.max():
        return {}
    return {AGREEMENT.key: adjusted_rand_index(found, truth)}


def dragged(centers: Array, values: Array) -> Array:
    if values.size != centers.size:
        raise InputError(f"The centers take {counted(centers.size, 'number')}, and the move gives {values.size:,}.")
    if np.abs(values).max() > _FARTHEST:
        raise InputError("That is too far from the data to compute with.")
    return values.reshape(centers.shape)


def extended(trail: Array, centers: Array) -> Array:
    """A trail is (clusters, places, features). Only its newest places are kept."""
    places = min(_LONGEST_TRAIL, max(1, _TRAIL_CELLS // centers.size))
    return np.concatenate([trail[:, -places:], centers[:, None]], axis=1)


def center_overlays(trail: Array) -> tuple[Overlay, ...]:
    groups = np.arange(len(trail))
    centers = Markers("centers", trail[:, -1], groups, handle=CENTERS)
    return (Lines("trails", trail, groups), centers) if trail.shape[1] > 1 else (centers,)


def cluster_name(index: int) -> ClassName:
    return ClassName(f"cluster {index}", index)


def coordinates(point: Array) -> str:
    shown = ", ".join(number(value) for value in point[:_COORDINATES])
    return f"({shown}, …)" if len(point) > _COORDINATES else f"({shown})"


def cluster_table(columns: dict[str, Any], bold: int | None = None, best_first: Array | None = None) -> Table:
    """One row for each cluster. A column of points is written as coordinates, and a column named " " as bars.

    A column named CENTER can be typed over.
    """
    k = len(next(iter(columns.values())))
    order = np.arange(k) if best_first is None else np.argsort(best_first, kind="stable")

    def cell(header: str, index: int) -> Cell:
        value = columns[header][index]
        if header == " ":
            return Bar(float(value), index)
        return coordinates(value) if np.ndim(value) else value.item()

    shown = sorted(order[:_MOST_LISTED].tolist())
    rows: list[tuple[Cell, ...]] = [(cluster_name(j), *(cell(header, j) for header in columns)) for j in shown]
    if k > len(shown):
        rows.append((f"{k - len(shown)} more", *[""] * len(columns)))
    handles = {
        (row, place): Handle.of(CENTERS, columns[header], j)
        for place, header in enumerate(columns, 1)
        for row, j in enumerate(shown)
        if header == CENTER and columns[header].shape[1] <= _COORDINATES
    }
    return Table(("", *columns), tuple(rows), bold, handles)


def center_summary(task: Samples, centers: Array, header: str, sizes: Any) -> tuple[Table, ...]:
    """For the readable report, in the user's units."""
    names, shown = task.space.names[:6], task.space.to_original(centers)[:, :6].tolist()
    rows = tuple((cluster_name(index).name, sizes[index].item(), *center) for index, center in enumerate(shown))
    return (Table(("", header, *names), rows),)
