"""What the learners that work on a neighbor graph share: its setting and limits, its picture, and new points."""

from typing import Annotated, Literal

import numpy as np

from mlexplorer.core.arrays import Array, dense, is_sparse
from mlexplorer.core.errors import InputError, TooManyRowsError
from mlexplorer.core.exhibits import Highlight, Lines, Overlay
from mlexplorer.core.learner import Remedy
from mlexplorer.core.settings import Control
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import counted, rounded
from mlexplorer.numerics.fast.neighbors import uses_tree
from mlexplorer.numerics.graphs import NeighborGraph

MOST_NEIGHBORS = 50
_USUAL_NEIGHBORS = 15
_MOST_COMPARISONS = 1e11
_MOST_LINKS_DRAWN, _MOST_CELLS_DRAWN = 4_000, 500_000
_STRONG_LINK = 0.05

Neighbors = Annotated[
    int | None,
    Control(
        "Neighbors",
        "Each row is linked to this many of the nearest: too few break the graph up, too many bridge the gaps.",
        low=1,
        high=MOST_NEIGHBORS,
    ),
]


Copies = Annotated[
    Literal["once", "each"],
    Control(
        "Repeated rows",
        "Counted each by itself, the copies of a row are one another's only neighbors, and form an island.",
        choices={"once": "Count as one", "each": "Each counts"},
        rare=True,
    ),
]


def usual_neighbors(task: Samples) -> int:
    return min(_USUAL_NEIGHBORS, max(3, task.rows // 6), task.rows - 1)


def check_graph(task: Samples, neighbors: int | None, title: str, most: int) -> None:
    if not uses_tree(task.x) and not is_sparse(task.x):
        most = min(most, int(rounded((_MOST_COMPARISONS / task.width) ** 0.5, 2)))
    if task.rows > most:
        raise TooManyRowsError(f"{title} takes up to {most:,} training rows of this data, not {task.rows:,}.", most)
    if neighbors and neighbors >= task.rows:
        raise InputError(f"Among {task.rows} training rows, none can have {counted(neighbors, 'neighbor')}.")


def more_neighbors(task: Samples, neighbors: int) -> Remedy | None:
    """For a graph that has fallen into pieces. None if there can be no more."""
    more = min(2 * neighbors, MOST_NEIGHBORS, task.rows - 1)
    return Remedy(f"Use {more} neighbors", "neighbors", more) if more > neighbors else None


def graph_overlays(task: Samples, graph: NeighborGraph, query: Array | None) -> tuple[Overlay, ...]:
    links = task.remember(("links", graph), lambda: _links(task, graph))
    return (links,) if query is None else (links, Highlight("neighbors", graph.votes(query)[1][0]))


def _links(task: Samples, graph: NeighborGraph) -> Lines:
    """Drawn alike, links too weak to matter would seem to bridge the gaps. Each row's strongest come first."""
    most = min(_MOST_LINKS_DRAWN, _MOST_CELLS_DRAWN // task.width)
    strength = graph.links / graph.links.max(axis=1, keepdims=True)
    order = np.argsort(-strength, axis=None, kind="stable")[: min(most, int((strength >= _STRONG_LINK).sum()))]
    ends = np.column_stack([order // strength.shape[1], graph.neighbors.ravel()[order]])
    ends = np.unique(np.sort(ends, axis=1), axis=0)
    return Lines("strong links", dense(task.x[ends.ravel()]).reshape(len(ends), 2, task.width), style="faint")
