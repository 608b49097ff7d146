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
from mlexplorer.core.clustering import AGREEMENT, SILHOUETTE, AssignsRows, ChoosesK, InPhases, Trial
from mlexplorer.core.embedding import Embedding, Embeds
from mlexplorer.core.exhibits import Overlay
from mlexplorer.core.learner import Learner, Outcome, Remedy
from mlexplorer.core.model import Clusterer, Explains, ShowsStep
from mlexplorer.core.scores import Measure, Scores
from mlexplorer.core.settings import given
from mlexplorer.core.task import FeatureSpace, Samples
from mlexplorer.core.wording import counted, number, subscript
from mlexplorer.core.worksheet import Formula, Table, Worksheet
from mlexplorer.learners import neighbor_graph
from mlexplorer.learners.descent.model import scaling_remark
from mlexplorer.learners.neighbor_graph import MOST_NEIGHBORS, blend, graph_of, graph_overlays, votes_of
from mlexplorer.learners.unsupervised import clusters
from mlexplorer.learners.unsupervised.kmeans import KMeans
from mlexplorer.numerics.cluster_scores import silhouette
from mlexplorer.numerics.graphs import NARROW, NeighborGraph, laplacian_eigenvectors
from mlexplorer.numerics.neighbors import nearest

ROWS, GRAPH, EMBEDDING, CLUSTERS = range(4)
NORMALIZED_CUT = Measure("normalized_cut", "Normalized cut", "normalized cut")
_PHASES = (
    "Next: link each point to its neighbors",
    "Graph built. Next: embed it by its eigenvectors",
    "Embedded. Next: cluster the embedding",
    "Clustered in the embedding",
)
_MOST_ROWS, _MOST_COORDINATES = 10_000, 300_000
_STARTS = 10
_EIGENVALUES_BEYOND_K, _MOST_LISTED = 3, 15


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
    refits = True

    k: clusters.K = 2
    neighbors: neighbor_graph.Neighbors = None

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
        return graph_of(task, given(self.neighbors), NARROW)

    def embed(self, task: Samples) -> tuple[Array, Array]:
        """The smallest eigenvalues, a few more than k, and each row's place."""

        def compute() -> tuple[Array, Array]:
            values, vectors = laplacian_eigenvectors(self.graph(task), min(self.k + _EIGENVALUES_BEYOND_K, task.rows))
            points = _with_every_row_placed(vectors[:, : self.k], self.graph(task), task.x)
            return values, points / np.linalg.norm(points, axis=1, keepdims=True)

        return task.remember(("embedding", self), compute)

    def members(self, task: Samples, seed: int) -> Indices:
        def compute() -> Indices:
            space = FeatureSpace(_axes(self.k), np.zeros(self.k), np.ones(self.k))
            return given(KMeans(k=self.k).best_of(_STARTS, Samples(self.embed(task)[1], task.y, space), seed).members)

        return task.remember(("members", self, seed), compute)

    def view(self, state: SpectralState, task: Samples) -> "Stages":
        return (SpectralClusters if state.stage == CLUSTERS else Stages)(self, state, task)

    def outcome(self, state: SpectralState, task: Samples) -> Outcome | None:
        if state.stage < CLUSTERS:
            return None
        pieces, more = self.graph(task).piece_count, min(2 * given(self.neighbors), MOST_NEIGHBORS, task.rows - 1)
        if pieces <= self.k:
            return Outcome("converged", f"The graph is divided into {counted(self.k, 'cluster')}.")
        message = (
            f"The graph falls into {pieces:,} separate pieces, more than k = {self.k}. The largest became the "
            "clusters, and each other piece joined the nearest. More neighbors or a larger k would help."
        )
        remedy = Remedy(f"Use {more} neighbors", "neighbors", more) if more > given(self.neighbors) else None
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


def _axes(count: int) -> tuple[str, ...]:
    return tuple(f"eigenvector u{subscript(j + 1)}" for j in range(count))


@dataclass(frozen=True, eq=False)
class Stages(Embeds, ChoosesK, InPhases, ShowsStep):
    learner: SpectralClustering
    state: SpectralState
    task: Samples

    def measures(self) -> tuple[Measure, ...]:
        return NORMALIZED_CUT, AGREEMENT

    def embedding(self) -> Embedding | None:
        if self.state.stage < EMBEDDING:
            return None
        groups = self.learner.members(self.task, self.state.seed) if self.state.stage == CLUSTERS else None
        points, axes = self.learner.embed(self.task)[1], _axes(self.learner.k)
        if len(axes) <= 2:
            return Embedding(points, axes, groups, radius=1.0)
        return Embedding(points, axes, groups, telling=(1, 2))  # in a connected graph, the first says next to nothing

    def overlays(self, query: Array | None) -> tuple[Overlay, ...]:
        return () if self.state.stage == ROWS else graph_overlays(self.task, self.learner.graph(self.task), query)

    def phase(self) -> str:
        return _PHASES[self.state.stage]

    def cost_measure(self) -> Measure:
        return NORMALIZED_CUT

    def silhouette_measure(self) -> Measure:
        """Among the rows themselves it would favor round clusters, which this method does not look for."""
        return replace(SILHOUETTE, title="Embedded silhouette", label="silhouette in the embedding")

    def candidates(self) -> tuple[int, ...]:
        return clusters.candidates(self.task, self.learner.k)

    def trial(self, k: int) -> Trial:
        other, task = replace(self, learner=self.learner.edit(k=k)), self.task
        members = other.learner.members(task, self.state.seed)
        return Trial(k, other._normalized_cut(), silhouette(other.learner.embed(task)[1], members))

    def this_step(self) -> Worksheet:
        return (self._linking, self._embedding, self._clustering, self._clustering)[self.state.stage]()

    def _linking(self) -> Worksheet:
        graph = self.learner.graph(self.task)
        columns = graph.distances[0], graph.widths[graph.neighbors[0]], graph.shared[0], graph.links[0]
        rows = tuple((j + 1, *cells) for j, cells in enumerate(np.transpose(columns)[:_MOST_LISTED].tolist()))
        said = (
            f"Next, link each row to its {counted(given(self.learner.neighbors), 'nearest neighbor')}. These are the "
            f"links of the first training row, whose σ is {number(graph.widths[0])}. σ grows with a row's distance "
            "from its neighbors, and s is the share of their neighborhoods that two rows have in common."
        )
        table = Table(("neighbor", "distance d", "its σ", "shared s", "weight w"), rows, bold=4)
        return Formula(NARROW.latex), table, " ".join([said, *scaling_remark(self.task)])

    def _embedding(self) -> Worksheet:
        graph, k = self.learner.graph(self.task), self.learner.k
        values = list(enumerate(self.learner.embed(self.task)[0].tolist()))[-_MOST_LISTED:]
        rows = tuple((j + 1, value, "used" if j < k else "") for j, value in values)
        said = (
            f"The graph has {counted(graph.weights.nnz // 2, 'link')}, in {counted(graph.piece_count, 'piece')}. Next, "
            f"place each row by its entries in the first {counted(k, 'eigenvector')}, scaled to length 1. Each piece "
            "gives an eigenvalue of 0, and each group that is only weakly tied to the rest gives one near 0."
        )
        rule = Formula(r"L = I - D^{-1/2} W D^{-1/2}"), Formula(r"D_{ii} = \sum_j w_{ij}")
        return *rule, Formula(r"L\,u_j = \lambda_j u_j"), Table(("j", "eigenvalue λ", ""), rows, bold=1), said

    def _clustering(self) -> Worksheet:
        sizes, cuts, volumes = self._cuts()
        columns = {"rows": sizes, "weight cut": cuts, "all weight": volumes}
        said = "Next, k-means groups" if self.state.stage < CLUSTERS else "k-means has grouped"
        return (
            Formula(r"c_i = \arg\min_j \|y_i - \mu_j\|^2"),
            Formula(r"\mathrm{Ncut} = \sum_j \mathrm{cut}_j / \mathrm{all}_j", f"= {number(self._normalized_cut())}"),
            clusters.cluster_table(columns, bold=1),
            f"{said} the rows by their places y in the embedding. A good grouping cuts little weight.",
        )

    def _cuts(self) -> tuple[Indices, Array, Array]:
        """Each cluster's rows, the weight of its links to other clusters, and that of all its links."""
        members, links = self.learner.members(self.task, self.state.seed), self.learner.graph(self.task).weights.tocoo()
        source, destination, k = members[links.row], members[links.col], self.learner.k
        cuts = np.bincount(source, links.data * (source != destination), k).astype(float)
        volumes = np.bincount(source, links.data, k).astype(float)
        return np.bincount(members, minlength=k), cuts, volumes

    def _normalized_cut(self) -> float:
        sizes, cuts, volumes = self._cuts()
        return float((cuts[sizes > 0] / volumes[sizes > 0]).sum())


class SpectralClusters(Stages, Clusterer, AssignsRows, Explains):
    """The method only groups the rows that it was given. Any other point goes by a vote of its neighbors."""

    @property
    def groups(self) -> int:
        return self.learner.k

    @property
    def has_probabilities(self) -> bool:
        return False

    def memberships(self) -> Array:
        return np.eye(self.groups)[self.learner.members(self.task, self.state.seed)]

    def probabilities(self, x: Matrix) -> Array:
        return blend(self.memberships(), *self.learner.graph(self.task).votes(x)[1:])

    def scores(self, samples: Samples) -> Scores:
        if samples.x is self.task.x:
            found = clusters.agreement(self.learner.members(self.task, self.state.seed), samples)
            return {NORMALIZED_CUT.key: self._normalized_cut()} | found
        votes = blend(self.memberships(), *votes_of(samples, self.learner.graph(self.task))[1:])
        return clusters.agreement(votes.argmax(axis=1), samples)

    def why(self, query: Array, truth: float | None) -> Worksheet:
        votes = self.probabilities(query)[0]
        return (
            Formula(r"v_c = \sum_{j \in c} d_j^{-2} / \sum_j d_j^{-2}"),
            clusters.cluster_table({"vote v": votes, " ": votes}, bold=1, best_first=-votes),
            f"The {counted(given(self.learner.neighbors), 'nearest training row')} put it in cluster {votes.argmax()}.",
        )

    def report(self) -> dict[str, object]:
        values, pieces = self.learner.embed(self.task)[0], self.learner.graph(self.task).piece_count
        return {"sizes": self._cuts()[0].tolist(), "eigenvalues": values.tolist(), "pieces": pieces}

    def summary(self) -> tuple[Table, ...]:
        rows = tuple((clusters.cluster_name(j).name, size) for j, size in enumerate(self._cuts()[0].tolist()))
        return (Table(("", "rows"), rows),)
