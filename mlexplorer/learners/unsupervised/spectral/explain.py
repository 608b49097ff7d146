"""The stages of spectral clustering, and how each is shown."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix
from mlexplorer.core.capabilities.clustering import AGREEMENT, SILHOUETTE, AssignsRows, ChoosesK, InPhases, Trial
from mlexplorer.core.capabilities.embedding import Embedding, Embeds
from mlexplorer.core.exhibits import Overlay
from mlexplorer.core.model import Clusterer, Explains, ShowsStep
from mlexplorer.core.scores import Measure, Scores
from mlexplorer.core.task import Samples
from mlexplorer.core.verdicts import scaling_remark
from mlexplorer.core.wording import counted, number, subscript
from mlexplorer.core.worksheet import Formula, Table, Worksheet
from mlexplorer.learn import State
from mlexplorer.learners.algorithms import Fit
from mlexplorer.learners.neighbor_graph import graph_overlays
from mlexplorer.learners.unsupervised import clusters
from mlexplorer.learners.unsupervised.spectral.algorithm import SpectralClustering
from mlexplorer.numerics.cluster_scores import silhouette
from mlexplorer.numerics.fast.reuse import Reusing
from mlexplorer.numerics.graphs import NARROW, NeighborGraph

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
class Stages(Fit, Embeds, ChoosesK, InPhases, ShowsStep):
    algorithm: SpectralClustering
    at: Callable[[int, int], State]
    """The state for some k, at some stage."""

    @property
    def graph(self) -> NeighborGraph:
        with Reusing(self.task):
            return self.algorithm.graph(self.task.x)

    def _end(self, k: int | None = None) -> State:
        return self.at(k or self.algorithm.k, CLUSTERS)

    def measures(self) -> tuple[Measure, ...]:
        return NORMALIZED_CUT, AGREEMENT

    def embedding(self) -> Embedding | None:
        if self.state["stage"] < EMBEDDING:
            return None
        groups = self.state["cluster"] if self.state["stage"] == CLUSTERS else None
        points, axes = self.state["points"], axis_names(self.algorithm.k)
        if len(axes) <= 2:
            return Embedding(points, axes, groups, radius=1.0)
        return Embedding(points, axes, groups, telling=(1, 2))  # in a connected graph, the first says next to nothing

    def overlays(self, query: Array | None) -> tuple[Overlay, ...]:
        return () if self.state["stage"] == ROWS else graph_overlays(self.task, self.graph, query)

    def phase(self) -> str:
        return _PHASES[self.state["stage"]]

    def cost_measure(self) -> Measure:
        return NORMALIZED_CUT

    def silhouette_measure(self) -> Measure:
        """Among the rows themselves it would favor round clusters, which this method does not look for."""
        return replace(SILHOUETTE, title="Embedded silhouette", label="silhouette in the embedding")

    def candidates(self) -> tuple[int, ...]:
        return clusters.candidates(self.task, self.algorithm.k)

    def trial(self, k: int) -> Trial:
        return Trial(k, self._normalized_cut(k), silhouette(self._end(k)["points"], self._end(k)["cluster"]))

    def this_step(self) -> Worksheet:
        return (self._linking, self._embedding, self._clustering, self._clustering)[self.state["stage"]]()

    def _linking(self) -> Worksheet:
        graph = self.graph
        columns = graph.distances[0], graph.widths[graph.neighbors[0]], graph.shared[0], graph.links[0]
        rows = tuple((j + 1, *cells) for j, cells in enumerate(np.transpose(columns)[:_MOST_LISTED].tolist()))
        said = (
            f"Next, link each row to its {counted(self.algorithm.neighbors, 'nearest neighbor')}. These are the "
            f"links of the first training row, whose σ is {number(graph.widths[0])}. σ grows with a row's distance "
            "from its neighbors, and s is the share of their neighborhoods that two rows have in common."
        )
        table = Table(("neighbor", "distance d", "its σ", "shared s", "weight w"), rows, bold=4)
        return Formula(NARROW.latex), table, " ".join([said, *scaling_remark(self.task)])

    def _embedding(self) -> Worksheet:
        graph, k = self.graph, self.algorithm.k
        values = list(enumerate(self.at(k, EMBEDDING)["eigenvalues"].tolist()))[-_MOST_LISTED:]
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
        said = "Next, k-means groups" if self.state["stage"] < CLUSTERS else "k-means has grouped"
        return (
            Formula(r"c_i = \arg\min_j \|y_i - \mu_j\|^2"),
            Formula(r"\mathrm{Ncut} = \sum_j \mathrm{cut}_j / \mathrm{all}_j", f"= {number(self._normalized_cut())}"),
            clusters.cluster_table(columns, bold=1),
            f"{said} the rows by their places y in the embedding. A good grouping cuts little weight.",
        )

    def _cuts(self, k: int | None = None) -> tuple[Indices, Array, Array]:
        """Each cluster's rows, the weight of its links to other clusters, and that of all its links."""
        members, links = self._end(k)["cluster"], self.graph.weights.tocoo()
        source, destination, k = members[links.row], members[links.col], k or self.algorithm.k
        cuts = np.bincount(source, links.data * (source != destination), k).astype(float)
        volumes = np.bincount(source, links.data, k).astype(float)
        return np.bincount(members, minlength=k), cuts, volumes

    def _normalized_cut(self, k: int | None = None) -> float:
        sizes, cuts, volumes = self._cuts(k)
        return float((cuts[sizes > 0] / volumes[sizes > 0]).sum())


class SpectralClusters(Stages, Clusterer, AssignsRows, Explains):
    """The method only groups the rows that it was given. Any other point goes by a vote of its neighbors."""

    @property
    def groups(self) -> int:
        return self.algorithm.k

    @property
    def has_probabilities(self) -> bool:
        return False

    def memberships(self) -> Array:
        return np.asarray(np.eye(self.groups)[self.state["cluster"]])

    def probabilities(self, x: Matrix) -> Array:
        return self.ask(self.algorithm.votes, x)

    def scores(self, samples: Samples) -> Scores:
        if samples.x is self.task.x:
            found = clusters.agreement(self.state["cluster"], samples)
            return {NORMALIZED_CUT.key: self._normalized_cut()} | found
        return clusters.agreement(self.predict(samples.x), samples)

    def why(self, query: Array, truth: float | None) -> Worksheet:
        votes = self.probabilities(query)[0]
        return (
            Formula(r"v_c = \sum_{j \in c} d_j^{-2} / \sum_j d_j^{-2}"),
            clusters.cluster_table({"vote v": votes, " ": votes}, bold=1, best_first=-votes),
            f"The {counted(self.algorithm.neighbors, 'nearest training row')} put it in cluster {votes.argmax()}.",
        )

    def report(self) -> dict[str, object]:
        values, pieces = self.state["eigenvalues"], self.graph.piece_count
        return {"sizes": self._cuts()[0].tolist(), "eigenvalues": values.tolist(), "pieces": pieces}

    def summary(self) -> tuple[Table, ...]:
        rows = tuple((clusters.cluster_name(j).name, size) for j, size in enumerate(self._cuts()[0].tolist()))
        return (Table(("", "rows"), rows),)
