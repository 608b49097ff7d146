"""One state of label propagation, seen as a model. A new point takes a blend of its neighbors' shares."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix
from mlexplorer.core.capabilities.few_labels import RIVAL_ACCURACY, FewLabels
from mlexplorer.core.exhibits import Highlight, Overlay
from mlexplorer.core.model import Classifier, Explains, ShowsStep
from mlexplorer.core.scores import ACCURACY, Measure, Scores, class_scores
from mlexplorer.core.task import UNLABELED, Samples
from mlexplorer.core.wording import percent
from mlexplorer.core.worksheet import Cell, Formula, Table, Worksheet
from mlexplorer.learners.algorithms import Fit
from mlexplorer.learners.neighbor_graph import graph_overlays
from mlexplorer.learners.semi_supervised import picks
from mlexplorer.learners.semi_supervised.line import line_through
from mlexplorer.learners.semi_supervised.propagation.algorithm import LabelPropagation
from mlexplorer.numerics.fast.reuse import Reusing
from mlexplorer.numerics.graphs import BROAD, NeighborGraph

REACHED = Measure("reached", "Rows reached", "rows that a label has reached", higher_is_better=True, is_share=True)
_MOST_LISTED, _MOST_CLASSES = 2, 4


@dataclass(frozen=True, eq=False)
class PropagationModel(Fit, FewLabels, ShowsStep, Explains):
    algorithm: LabelPropagation
    by_hand: tuple[picks.Pick, ...]

    @property
    def graph(self) -> NeighborGraph:
        with Reusing(self.task):
            return self.algorithm.graph(self.task.x)

    def labeled_rows(self) -> Indices:
        return np.flatnonzero(self.state["y"] != UNLABELED)

    def rival(self) -> Classifier | None:
        rows = self.labeled_rows()
        return self.task.remember(("line", rows.tobytes()), lambda: line_through(self.task, rows))

    def arrived(self, x: Matrix) -> Array:
        totals: Array = self.state["amounts"].sum(axis=1, keepdims=True)
        if self.state["change"] < self.algorithm.tolerance:  # the shares are final, however little they rest on
            totals = np.sign(totals)
        return (totals if x is self.task.x else self.graph.blend(totals, x))[:, 0]

    def showing(self, row: int, shown: bool | None) -> dict[str, object]:
        return {"by_hand": picks.with_pick(self.task, self.by_hand, row, shown)}

    def keeping(self, per_class: int) -> dict[str, object]:
        return {"keep": "per-class", "per_class": per_class, "fraction": None, "by_hand": ()}

    def memberships(self) -> Array:
        return np.asarray(self.state["shares"])

    def probabilities(self, x: Matrix) -> Array:
        return self.ask(self.algorithm.scores, x)

    def measures(self) -> tuple[Measure, ...]:
        return ACCURACY, RIVAL_ACCURACY, REACHED

    def scores(self, samples: Samples) -> Scores:
        """Hidden labels count too. A row that no label has reached ties, and a tie goes to the first class."""
        shares, known, rival = self.state["shares"], samples.labeled, self.rival()
        if samples is not self.task:
            graph = self.graph
            with Reusing(samples):  # they are scored at every step, and their neighbors do not change
                shares = graph.blend(shares, samples.x)
        scores = {REACHED.key: float(shares.any(axis=1).mean())}
        if known.any():
            scores |= class_scores(shares.argmax(axis=1)[known], samples.y[known])
        if known.any() and rival:
            line = samples.remember(("line", rival), lambda: rival.scores(samples.take(known)))
            scores[RIVAL_ACCURACY.key] = line[ACCURACY.key]
        return scores

    def overlays(self, query: Array | None) -> tuple[Overlay, ...]:
        return Highlight("labeled", self.labeled_rows()), *graph_overlays(self.task, self.graph, query)

    def this_step(self) -> Worksheet:
        now, after = self.state["amounts"], self.after()["amounts"]
        rule = (
            Formula(r"f_{ic} \leftarrow \sum_j w_{ij} f_{jc} / \sum_j w_{ij}"),
            Formula(BROAD.latex),
        )
        reached = int(now.any(axis=1).sum())
        said = f"Reached so far: {reached:,} of {self.task.rows:,} rows." if reached < self.task.rows else ""
        changes = np.abs(after - now).max(axis=1)
        if not changes.any():
            return *rule, said or "Nothing changes any more."
        row, weights = int(changes.argmax()), self.graph.weights
        links = slice(weights.indptr[row], weights.indptr[row + 1])
        portions = weights.data[links] / weights.data[links].sum()
        table = self._sum(self.state["amounts"], weights.indices[links], portions, "w / Σw")
        return *rule, table, f"{said} The sum is the next f of the row that gains most.".strip()

    def why(self, query: Array, truth: float | None) -> Worksheet:
        _, rows, votes = self.graph.votes(query)
        classes, shares = self.task.classes, self.graph.blend(self.state["shares"], query)[0]
        said = f"The prediction is {classes[shares.argmax()]}, at {percent(_scaled(shares[None]).max())}."
        if not shares.any():
            said = f"No label has reached its neighbors, so the classes tie, and the tie goes to {classes[0]}."
        if rival := self.rival():
            said += f" The supervised line says {classes[rival.predict(query)[0]]}."
        if truth is not None:
            said += f" It is scored against {classes[int(truth)]}."
        rule = Formula(r"v_j = d_j^{-2} / \sum_l d_l^{-2}"), Formula(r"p_c \propto \sum_j v_j\, \mathrm{share}_{jc}")
        return *rule, self._sum(self.state["shares"], rows[0], votes[0], "vote v"), said

    def _sum(self, values: Array, rows: Indices, weights: Array, header: str) -> Table:
        """What each neighbor adds to each class. Beyond a few, the small ones are summed."""
        parts = weights[:, None] * values[rows]
        total = parts.sum(axis=0)
        classes = np.sort(np.argsort(-total, kind="stable")[:_MOST_CLASSES])
        order = np.lexsort((-weights, -parts.sum(axis=1)))
        shown, rest = order[:_MOST_LISTED], order[_MOST_LISTED:]
        lines: list[tuple[Cell, ...]] = [
            (
                f"{place}{', labeled' if rows[j] in self.labeled_rows() else ''}",
                float(weights[j]),
                *parts[j, classes].tolist(),
            )
            for place, j in enumerate(shown, 1)
        ]
        if len(rest):
            lines.append((f"{len(rest)} more", float(weights[rest].sum()), *parts[rest].sum(axis=0)[classes].tolist()))
        lines.append(("sum", float(weights.sum()), *total[classes].tolist()))
        lines.append(("shares", "", *_scaled(total[None])[0, classes].tolist()))
        return Table(("neighbor", header, *(f"adds to {self.task.classes[c]}" for c in classes)), tuple(lines))

    def report(self) -> dict[str, object]:
        return {"labels_kept": len(self.labeled_rows()), "pieces": self.graph.piece_count}

    def summary(self) -> tuple[Table, ...]:
        shares, classes = self.state["shares"], self.task.classes
        kept = shares[self.labeled_rows()].sum(axis=0).astype(int).tolist()
        given = np.bincount(shares[shares.any(axis=1)].argmax(axis=1), minlength=len(classes)).tolist()
        return (Table(("", "labels kept", "rows given it"), tuple(zip(classes, kept, given, strict=True))),)


def _scaled(shares: Array) -> Array:
    total = shares.sum(axis=1, keepdims=True)
    return np.asarray(np.divide(shares, total, out=np.full(shares.shape, 1 / shares.shape[1]), where=total > 0))
