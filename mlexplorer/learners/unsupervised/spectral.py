"""Spectral clustering, after Ng, Jordan and Weiss, in three stages.

    1. graph       link each row to its nearest neighbors, with weights W and their sums D (`numerics/graphs.py`)
    2. embedding   take the k eigenvectors of L = I − D^−½ W D^−½ with the smallest eigenvalues, as columns, and
                   scale each row to length 1
    3. clusters    run k-means on those rows

Such eigenvectors barely change along strong links. Rows joined by a chain of them land together, whatever shape the
chain has.
"""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix
from mlexplorer.core.learner import Learner, Outcome
from mlexplorer.core.settings import given
from mlexplorer.core.task import FeatureSpace, Samples
from mlexplorer.core.wording import counted
from mlexplorer.learners import neighbor_graph
from mlexplorer.learners.neighbor_graph import graph_of
from mlexplorer.learners.unsupervised import clusters
from mlexplorer.learners.unsupervised.kmeans.defaults import KMeans
from mlexplorer.learners.unsupervised.spectral_model import (
    CLUSTERS,
    ROWS,
    SpectralClusters,
    Stages,
    axis_names,
)
from mlexplorer.numerics.graphs import NARROW, NeighborGraph, laplacian_eigenvectors
from mlexplorer.numerics.neighbors import nearest

_MOST_ROWS, _MOST_COORDINATES = 10_000, 300_000
_STARTS = 10
_EIGENVALUES_BEYOND_K = 3


@dataclass(frozen=True)
class SpectralState:
    """The graph and the eigenvectors follow from the task alone, which remembers them."""

    seed: int
    stage: int = ROWS


class SpectralClustering(Learner[Samples, SpectralState]):
    name: ClassVar[str] = "spectral"
    title: ClassVar[str] = "Spectral clustering"
    summary: ClassVar[str] = "Links near points into a graph, and cuts it where the links are weakest."
    rank: ClassVar[int] = 130
    paradigm = "unsupervised"
    step_name = "stage"
    every_level = True
    holds_out = False
    refits = True

    k: clusters.K = 2
    neighbors: neighbor_graph.Neighbors = None
    copies: neighbor_graph.Copies = "once"

    def check(self, task: Samples) -> None:
        neighbor_graph.check_graph(task, self.neighbors, self.title, _MOST_ROWS)
        clusters.check_k(task, self.k, _MOST_COORDINATES)

    def settled(self, task: Samples) -> Self:
        return self.edit(neighbors=self.neighbors or neighbor_graph.usual_neighbors(task))

    def start(self, task: Samples, seed: int) -> SpectralState:
        return SpectralState(seed)

    def advance(self, state: SpectralState, task: Samples, steps: int) -> SpectralState:
        return replace(state, stage=min(state.stage + steps, CLUSTERS))

    def graph(self, task: Samples) -> NeighborGraph:
        return graph_of(task, given(self.neighbors), NARROW, self.copies)

    def embed(self, task: Samples) -> tuple[Array, Array]:
        """The smallest eigenvalues, a few more than k, and each row's place."""

        def compute() -> tuple[Array, Array]:
            values, vectors = laplacian_eigenvectors(self.graph(task), min(self.k + _EIGENVALUES_BEYOND_K, task.rows))
            points = _with_every_row_placed(vectors[:, : self.k], self.graph(task), task.x)
            return values, points / np.linalg.norm(points, axis=1, keepdims=True)

        return task.remember(("embedding", self), compute)

    def members(self, task: Samples, seed: int) -> Indices:
        def compute() -> Indices:
            space = FeatureSpace(axis_names(self.k), np.zeros(self.k), np.ones(self.k))
            return given(KMeans(k=self.k).best_of(_STARTS, Samples(self.embed(task)[1], task.y, space), seed).members)

        return task.remember(("members", self, seed), compute)

    def view(self, state: SpectralState, task: Samples) -> Stages:
        return (SpectralClusters if state.stage == CLUSTERS else Stages)(self, state, task)

    def outcome(self, state: SpectralState, task: Samples) -> Outcome | None:
        if state.stage < CLUSTERS:
            return None
        pieces = self.graph(task).piece_count
        if pieces <= self.k:
            return Outcome("converged", f"The graph is divided into {counted(self.k, 'cluster')}.")
        message = (
            f"The graph falls into {pieces:,} separate pieces, more than k = {self.k}. The largest became the "
            "clusters, and each other piece joined the nearest. More neighbors or a larger k would help."
        )
        remedy = neighbor_graph.more_neighbors(task, given(self.neighbors))
        return Outcome("converged", message, remedy)

    def pace(self, task: Samples) -> float:
        return 1.0

    def companions(self, task: Samples) -> tuple[str, ...]:
        return "embedding", "step", "choose-k", "why"


def _with_every_row_placed(points: Array, graph: NeighborGraph, x: Matrix) -> Array:
    """Two repairs to the eigenvectors' rows, which a connected graph of distinct rows does not need."""
    k = points.shape[1]
    placed = graph.pieces < k
    if not placed.all():  # a piece with no eigenvector of its own goes with the nearest that has one
        gaps, found = nearest(x[np.flatnonzero(placed)], x[np.flatnonzero(~placed)], 1)
        pieces = graph.pieces[~placed] - k
        by_gap = np.argsort(gaps[:, 0], kind="stable")
        closest = by_gap[np.unique(pieces[by_gap], return_index=True)[1]]
        points[~placed] = points[placed][found[closest, 0]][pieces]
    totals = np.zeros_like(points)
    np.add.at(totals, graph.originals, points)  # copies of a row have links of their own, but must not be parted
    return totals[graph.originals]
