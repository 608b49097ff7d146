"""The stages of spectral clustering, and how each is shown."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix
from mlexplorer.core.capabilities.clustering import AGREEMENT, SILHOUETTE, AssignsRows, ChoosesK, InPhases, Trial
from mlexplorer.core.capabilities.embedding import Embedding, Embeds
from mlexplorer.core.exhibits import Overlay
from mlexplorer.core.model import Clusterer, Explains, ShowsStep
from mlexplorer.core.scores import Measure, Scores
from mlexplorer.core.settings import given
from mlexplorer.core.task import Samples
from mlexplorer.core.verdicts import scaling_remark
from mlexplorer.core.wording import counted, number, subscript
from mlexplorer.core.worksheet import Formula, Table, Worksheet
from mlexplorer.learners.neighbor_graph import blend, graph_overlays, votes_of
from mlexplorer.learners.unsupervised import clusters
from mlexplorer.numerics.cluster_scores import silhouette
from mlexplorer.numerics.graphs import NARROW

if TYPE_CHECKING:
    from mlexplorer.learners.unsupervised.spectral import SpectralClustering, SpectralState

ROWS, GRAPH, EMBEDDING, CLUSTERS = range(4)
NORMALIZED_CUT = Measure("normalized_cut", "Normalized cut", "normalized cut")
_PHASES = (
    "Next: link each point to its neighbors",
    "Graph built. Next: embed it by its eigenvectors",
    "Embedded. Next: cluster the embedding",
    "Clustered in the embedding",
)
_MOST_LISTED = 15


def axis_names(count: int) -> tuple[str, ...]:
    return tuple(f"eigenvector u{subscript(j + 1)}" for j in range(count))


@dataclass(frozen=True, eq=False)
class Stages(Embeds, ChoosesK, InPhases, ShowsStep):
    learner: "SpectralClustering"
    state: "SpectralState"
    task: Samples

    def measures(self) -> tuple[Measure, ...]:
        return NORMALIZED_CUT, AGREEMENT

    def embedding(self) -> Embedding | None:
        if self.state.stage < EMBEDDING:
            return None
        groups = self.learner.members(self.task, self.state.seed) if self.state.stage == CLUSTERS else None
        points, axes = self.learner.embed(self.task)[1], axis_names(self.learner.k)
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
