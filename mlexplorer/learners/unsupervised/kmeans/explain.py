"""The centers of k-means as a model: their clusters, their scores and their worksheets."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix, dense, thinned
from mlexplorer.core.capabilities.clustering import AGREEMENT, AssignsRows, ChoosesK, HasCenters, InPhases, Trial
from mlexplorer.core.exhibits import Lines, Overlay
from mlexplorer.core.model import Clusterer, Explains, ShowsStep
from mlexplorer.core.randomness import generator, restarts
from mlexplorer.core.scores import Measure, Scores
from mlexplorer.core.task import Samples
from mlexplorer.core.verdicts import scaling_remark
from mlexplorer.core.wording import counted, listed, number
from mlexplorer.core.worksheet import Formula, Table, Worksheet
from mlexplorer.learn import State
from mlexplorer.learners.algorithms import Fit
from mlexplorer.learners.unsupervised import clusters
from mlexplorer.learners.unsupervised.clusters import INERTIA, INERTIA_PER_ROW, cloud_of, cluster_table
from mlexplorer.learners.unsupervised.kmeans.algorithm import KMeans
from mlexplorer.numerics.cluster_scores import silhouette
from mlexplorer.numerics.fast.centers import Cloud, k_means
from mlexplorer.numerics.fast.reuse import Reusing

_ASSIGN = Formula(r"c_i \leftarrow \arg\min_j \|x_i - \mu_j\|^2")
_MOVE = Formula(r"\mu_j \leftarrow \frac{1}{n_j} \sum_{c_i = j} x_i")
_PHASES = {
    "move": "Points assigned. Next: move the centers",
    "assign": "Centers moved. Next: assign the points",
    "done": "Points assigned. The centers are at rest",
}
_MOST_SPOKES = 500
_TRIAL_STARTS = 5


@dataclass(frozen=True, eq=False)
class KMeansModel(Fit, Clusterer, AssignsRows, ChoosesK, HasCenters, InPhases, ShowsStep, Explains):
    algorithm: KMeans
    next_state: Callable[[], State]

    @property
    def members(self) -> Indices | None:
        """None before the first assignment."""
        return np.asarray(self.state["cluster"]) if np.ndim(self.state["cluster"]) else None

    @property
    def coming(self) -> str:
        return "done" if self.ask(self.algorithm.done, self.task.x) else str(self.state["next"])

    @property
    def groups(self) -> int:
        return self.algorithm.k

    @property
    def has_probabilities(self) -> bool:
        return False

    def predict(self, x: Matrix) -> Indices:
        return self._nearest(x)[0]

    def probabilities(self, x: Matrix) -> Array:
        return np.eye(self.groups)[self.predict(x)]

    def memberships(self) -> Array:
        members = self.members
        return np.zeros((self.task.rows, self.groups)) if members is None else np.eye(self.groups)[members]

    def centers(self) -> Array:
        return np.asarray(self.state["centers"])

    def phase(self) -> str:
        if self.members is None:
            return "Next: assign each point to a center"
        return _PHASES[self.coming]

    def measures(self) -> tuple[Measure, ...]:
        return INERTIA_PER_ROW, INERTIA, AGREEMENT

    def scores(self, samples: Samples) -> Scores:
        """Training rows count in the cluster that they were last given; other rows in the nearest."""
        members, inertia = self.members, float(self.state.get("inertia", 0))
        if members is None or samples.x is not self.task.x:
            members, squared = self._nearest(samples.x)
            inertia = float(squared.sum())
        own = {INERTIA.key: inertia, INERTIA_PER_ROW.key: inertia / samples.rows}
        return own | clusters.agreement(members, samples)

    def overlays(self, query: Array | None) -> tuple[Overlay, ...]:
        centers, members, lines = self.centers(), self.members, []
        if members is not None:
            rows = thinned(self.task.rows, _MOST_SPOKES)
            spokes = np.stack([cloud_of(self.task).at(rows), centers[members[rows]]], axis=1)
            lines.append(Lines("assignments", spokes, members[rows], "faint"))
        if query is not None:
            own = self.predict(query)
            lines.append(Lines("nearest center", np.stack([dense(query), centers[own]], axis=1), own, "dashed"))
        return *lines, *clusters.center_overlays(self.state["trail"])

    def this_step(self) -> Worksheet:
        after = self.next_state()
        sizes, before = np.bincount(after["cluster"], minlength=self.groups), self.scores(self.task)[INERTIA.key]
        columns = {"rows n": sizes, clusters.CENTER: self.centers()}
        if self.coming == "move":
            rule, said, columns["next μ"] = _MOVE, "Move: each center goes to the mean of its rows.", after["centers"]
        elif self.coming == "assign":
            rule = _ASSIGN
            said = f"Assign: each row goes to its nearest center, which is new for {counted(after['changed'], 'row')}."
        else:
            rule, said = _ASSIGN, "Done: each row is with its nearest center."
        if empty := [str(index) for index in np.flatnonzero(sizes == 0)]:
            said += f" No row is nearest to center {listed(empty, last='or')}, so it jumps to the row farthest from"
            said += " the other centers."
        inertia = Formula(r"J = \sum_i \|x_i - \mu_{c_i}\|^2", f"= {number(before)} → {number(after['inertia'])}")
        return rule, inertia, cluster_table(columns, bold=len(columns)), " ".join([said, *scaling_remark(self.task)])

    def why(self, query: Array, truth: float | None) -> Worksheet:
        squared = ((dense(query) - self.centers()) ** 2).sum(axis=1)
        table = cluster_table({clusters.CENTER: self.centers(), "‖x − μ‖²": squared}, bold=2, best_first=squared)
        verdict = f"x = {clusters.coordinates(dense(query)[0])} is nearest to center {self.predict(query)[0]}."
        return Formula(r"c = \arg\min_j \|x - \mu_j\|^2"), table, verdict, *scaling_remark(self.task)

    def cost_measure(self) -> Measure:
        return INERTIA

    def candidates(self) -> tuple[int, ...]:
        return clusters.candidates(self.task, self.groups)

    def trial(self, k: int) -> Trial:
        """The best of a few starts, since one unlucky start would put a false elbow in the curve."""

        def run() -> Trial:
            with Reusing(self.task):
                best = k_means(self.task.x, k, *restarts(generator(self.state["seed"], "start"), _TRIAL_STARTS))
            return Trial(k, best.inertia, silhouette(self.task.x, best.cluster))

        return self.task.remember(("k-means trial", k, self.state["seed"]), run)

    def report(self) -> dict[str, object]:
        centers = self.task.space.to_original(self.centers())
        return {"features": list(self.task.space.names), "centers": centers.tolist(), "sizes": self._sizes().tolist()}

    def summary(self) -> tuple[Table, ...]:
        return clusters.center_summary(self.task, self.centers(), "rows", self._sizes())

    def _sizes(self) -> Indices:
        return np.bincount(self.predict(self.task.x), minlength=self.groups)

    def _nearest(self, x: Matrix) -> tuple[Indices, Array]:
        """Always measured from the training rows' mean, so that no tie depends on what else is asked about."""
        training = cloud_of(self.task)
        return (training if x is training.x else Cloud(x, training.origin)).nearest(self.centers())
