"""t-SNE's map as a model, and the forces of its coming step."""

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.embedding import TRUSTWORTHINESS
from mlexplorer.core.model import ShowsStep
from mlexplorer.core.scores import Measure, Scores
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import short, subscript
from mlexplorer.core.worksheet import Cell, Formula, Table, Worksheet
from mlexplorer.learners.algorithms import Fit
from mlexplorer.learners.unsupervised.placing import Placing
from mlexplorer.learners.unsupervised.tsne.algorithm import EARLY_STEPS, EXAGGERATION

DIVERGENCE = Measure("loss", "KL divergence", "KL divergence")
_POINTS_LISTED = 3


class NeighborMap(Fit, Placing, ShowsStep):
    @property
    def points(self) -> Array:
        return np.asarray(self.state["points"])

    def measures(self) -> tuple[Measure, ...]:
        return DIVERGENCE, TRUSTWORTHINESS

    def scores(self, samples: Samples) -> Scores:
        if samples.x is not self.task.x:
            return {}
        return {DIVERGENCE.key: self.ask(self.algorithm.loss, self.task.x)} | self.trust()

    def this_step(self) -> Worksheet:
        pull, push = self.ask(self.algorithm.forces, self.task.x)
        columns = self.points, -4 * pull, 4 * push, self.after()["points"]
        rows: tuple[tuple[Cell, ...], ...] = tuple(
            (f"y{subscript(j + 1)} of point {i + 1}", *(float(column[i, j]) for column in columns))
            for i in range(min(_POINTS_LISTED, self.task.rows))
            for j in range(2)
        )
        said = f"Each row has about {short(self.algorithm.perplexity)} neighbors. A point moves with the sum of its "
        said += "pull and push, and keeps some of its speed."
        if self.state["step"] < EARLY_STEPS:
            said += f" For the first {EARLY_STEPS} steps the pull is {EXAGGERATION} times as strong."
        return (
            Formula(r"w_{ij} = 1 / (1 + \|y_i - y_j\|^2)"),
            Formula(r"q_{ij} = w_{ij} / \sum w"),
            Formula(r"\text{pull}_i = 4 \sum_j p_{ij} w_{ij} (y_j - y_i)"),
            Formula(r"\text{push}_i = 4 \sum_j q_{ij} w_{ij} (y_i - y_j)"),
            Table(("", "now", "pull", "push", "next"), rows, bold=4),
            said,
        )
