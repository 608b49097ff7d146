"""Label propagation, after Zhu and Ghahramani. Each row holds an amount fᵢ of each class, at first none.

    fᵢ ← Σⱼ wᵢⱼ fⱼ / Σⱼ wᵢⱼ          a labeled row keeps 1 of its own class

The weights w are those of the neighbor graph (`numerics/graphs.py`). After t steps, fᵢ is the chance that a random
walk from row i has met a label of each class first. A row's shares are its amounts, scaled to add up to 1.

Only the shares are scaled. If the amounts were, a trickle across a gap would arrive as a flood.
"""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal, Self

import numpy as np

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.core.learner import Learner, Outcome, Remedy, TargetKind
from mlexplorer.core.settings import Control, given
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import counted, short
from mlexplorer.learners import neighbor_graph
from mlexplorer.learners.diagnostics import explained
from mlexplorer.learners.neighbor_graph import graph_of
from mlexplorer.learners.semi_supervised import picks
from mlexplorer.learners.semi_supervised.propagation_model import PropagationModel
from mlexplorer.numerics.graphs import BROAD, NeighborGraph

_MOST_ROWS = 20_000
_ENOUGH_PER_CLASS = 5
"""With fewer by default, the result on a small table is mostly the luck of the draw."""
_STRAY = 0.05
"""Of the weight of an average row's links."""


@dataclass(frozen=True)
class PropagationState:
    amounts: Array
    """(rows, classes). All 0 for a row that no label has reached."""
    shares: Array
    labeled: Indices
    change: float = 1.0
    """The most that a share changed in the last step, or 1 while labels are still on their way to some row."""


class LabelPropagation(Learner[Samples, PropagationState]):
    name: ClassVar[str] = "label-propagation"
    title: ClassVar[str] = "Label propagation"
    summary: ClassVar[str] = "Spreads a few labels from neighbor to neighbor, along the shape of the data."
    rank: ClassVar[int] = 160
    paradigm = "semi-supervised"
    every_level = True
    refits = True

    keep: Annotated[
        Literal["fraction", "per-class", "all"] | None,
        Control(
            "Labels kept",
            "Which training labels it may see. The others are hidden, and only score the result.",
            choices={"fraction": "A fraction", "per-class": "Per class", "all": "All there are"},
        ),
    ] = None
    fraction: Annotated[
        float | None,
        Control(
            "Fraction",
            "The share of each class's labels that is kept, and at least one.",
            low=0,
            high=1,
            span=(0.001, 1),
            log=True,
            when=lambda learner: learner.keep == "fraction",
        ),
    ] = None
    per_class: Annotated[
        int | None,
        Control(
            "Labels per class",
            "How many labels of each class are kept. With 0 you pick them all by hand.",
            low=0,
            high=_MOST_ROWS,
            span=(0, 20),
            when=lambda learner: learner.keep == "per-class",
        ),
    ] = None
    by_hand: picks.ByHand = ()
    neighbors: neighbor_graph.Neighbors = None
    copies: neighbor_graph.Copies = "once"
    tolerance: Annotated[
        float,
        Control(
            "Tolerance",
            "It stops when no share changes by this much in a step.",
            low=1e-12,
            high=0.1,
            log=True,
            section="training",
            live=True,
            rare=True,
        ),
    ] = 1e-3

    def predicts(self) -> tuple[TargetKind, ...]:
        return ("classes",)

    def check(self, task: Samples) -> None:
        neighbor_graph.check_graph(task, self.neighbors, self.title, _MOST_ROWS)

    def settled(self, task: Samples) -> Self:
        """A label column that has gaps already is used as it is."""
        hides = self.fraction is not None or task.labeled.all()
        usual = min(max(round(_ENOUGH_PER_CLASS * len(task.classes) / task.rows, 2), 0.1), 0.5)
        return self.edit(
            keep=self.keep or ("per-class" if self.per_class is not None else "fraction" if hides else "all"),
            fraction=usual if self.fraction is None else self.fraction,
            per_class=1 if self.per_class is None else self.per_class,
            neighbors=self.neighbors or neighbor_graph.usual_neighbors(task),
        )

    def start(self, task: Samples, seed: int) -> PropagationState:
        """One order serves every setting, so keeping more labels adds to those kept before."""
        order, shown = picks.by_lot(task, seed, self.by_hand), np.zeros(task.rows, dtype=bool)
        for index in range(len(task.classes)):
            rows = order[task.y[order] == index]
            counts = {"fraction": max(1, round(given(self.fraction) * len(rows))), "per-class": self.per_class}
            shown[rows[: counts.get(given(self.keep))]] = True
        for pick in self.by_hand:
            if pick[0] != "by lot" and (row := picks.row_of(task, pick)) is not None:
                shown[row] = pick[0] == "shown"
        labeled, shares = np.flatnonzero(shown & task.labeled), np.zeros((task.rows, len(task.classes)))
        shares[labeled, task.y[labeled]] = 1
        return PropagationState(shares, shares, labeled)

    def graph(self, task: Samples) -> NeighborGraph:
        return graph_of(task, given(self.neighbors), BROAD, self.copies)

    def advance(self, state: PropagationState, task: Samples, steps: int) -> PropagationState:
        for _ in range(steps):
            if state.change < self.tolerance:
                break
            state = self.spread(state, task)
        return state

    def spread(self, state: PropagationState, task: Samples) -> PropagationState:
        graph = self.graph(task)
        amounts = graph.weights @ state.amounts / graph.degrees[:, None]
        amounts[state.labeled] = state.amounts[state.labeled]
        total = amounts.sum(axis=1)
        shares = amounts / np.where(total > 0, total, 1)[:, None]
        on_the_way = np.isin(graph.pieces[total == 0], graph.pieces[state.labeled]).any()
        change = 1.0 if on_the_way else float(np.abs(shares - state.shares).max())
        return PropagationState(amounts, shares, state.labeled, change)

    def view(self, state: PropagationState, task: Samples) -> PropagationModel:
        return PropagationModel(self, state, task)

    def outcome(self, state: PropagationState, task: Samples) -> Outcome | None:
        if not len(state.labeled):
            return Outcome("waiting", "No row is labeled yet. Click a few points, or keep more labels.")
        if state.change >= self.tolerance:
            return None
        message = f"No share changes by {short(self.tolerance)} in a step."
        cut_off = int((~state.shares.any(axis=1)).sum())
        if not cut_off and (stray := self._stray_class(state, task)):
            message += f" The labels of {stray} sit on stray points with weak links, so they hardly spread."
            one_more = Remedy("Keep one more of each class", "per_class", given(self.per_class) + 1)
            return Outcome("converged", f"{message} Label another.", one_more if self.keep == "per-class" else None)
        if not cut_off:
            cause = "Near rows may not share a class in these features, or the labels are too few."
            return explained(Outcome("converged", message), self.view(state, task), task, cause)
        message += f" No label can reach {counted(cut_off, 'row')}: the graph has a separate piece with none in it."
        remedy = neighbor_graph.more_neighbors(task, given(self.neighbors))
        return Outcome("converged", f"{message} Label a row there, or use more neighbors.", remedy)

    def _stray_class(self, state: PropagationState, task: Samples) -> str | None:
        degrees, y = self.graph(task).degrees, task.y[state.labeled]
        reach = np.bincount(y, degrees[state.labeled]) / degrees.mean()
        return next((task.classes[c] for c in np.unique(y) if reach[c] < _STRAY), None)

    def notes(self, task: Samples) -> tuple[str, ...]:
        gaps = int((~task.labeled).sum())
        return (f"Used {counted(gaps, 'row')} with no {task.target}, unlabeled, for training.",) if gaps else ()

    def step_limit(self, task: Samples) -> int:
        return 5_000

    def at_limit(self, state: PropagationState, task: Samples) -> tuple[str, Remedy | None]:
        return "Shares even out slowly along a long chain of neighbors. More labels would shorten it.", None

    def pace(self, task: Samples) -> float:
        return 15.0

    def companions(self, task: Samples) -> tuple[str, ...]:
        return "few-labels", "step", "curves", "why"
