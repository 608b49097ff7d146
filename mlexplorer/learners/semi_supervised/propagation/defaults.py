"""Label propagation as it is offered: its settings, limits and endings."""

from typing import Annotated, Any, ClassVar, Self

import numpy as np

from mlexplorer.core.learner import Outcome, Remedy
from mlexplorer.core.settings import Control, given
from mlexplorer.core.task import UNLABELED, Samples
from mlexplorer.core.wording import counted, short
from mlexplorer.learn import State
from mlexplorer.learners import neighbor_graph
from mlexplorer.learners.algorithms import Stepwise, as_algorithm
from mlexplorer.learners.diagnostics import explained
from mlexplorer.learners.semi_supervised.hiding import HidesLabels
from mlexplorer.learners.semi_supervised.propagation import algorithm
from mlexplorer.learners.semi_supervised.propagation.explain import PropagationModel

_MOST_ROWS = 20_000
_STRAY = 0.05
"""Of the weight of an average row's links."""


class LabelPropagation(Stepwise[Samples], HidesLabels):
    name: ClassVar[str] = "label-propagation"
    title: ClassVar[str] = "Label propagation"
    summary: ClassVar[str] = "Spreads a few labels from neighbor to neighbor, along the shape of the data."
    rank: ClassVar[int] = 160
    algorithm = algorithm.LabelPropagation
    every_level = True
    refits = True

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

    def check(self, task: Samples) -> None:
        neighbor_graph.check_graph(task, self.neighbors, self.title, _MOST_ROWS)

    def settled(self, task: Samples) -> Self:
        return super().settled(task).edit(neighbors=self.neighbors or neighbor_graph.usual_neighbors(task))

    def data(self, task: Samples, state: State) -> tuple[Any, ...]:
        return task.x, state["y"] if "y" in state else self.shown_labels(task, state["seed"])

    def view(self, state: State, task: Samples) -> PropagationModel:
        return PropagationModel(as_algorithm(self, task), state, task, self.by_hand)

    def outcome(self, state: State, task: Samples) -> Outcome | None:
        if state["y"].max() == UNLABELED:
            return Outcome("waiting", "No row is labeled yet. Click a few points, or keep more labels.")
        if not self.is_done(state, task):
            return None
        message = f"No share changes by {short(self.tolerance)} in a step."
        cut_off = int((~state["shares"].any(axis=1)).sum())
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

    def _stray_class(self, state: State, task: Samples) -> str | None:
        degrees, y = self.view(state, task).graph.degrees, state["y"][state["y"] != UNLABELED]
        reach = np.bincount(y, degrees[state["y"] != UNLABELED]) / degrees.mean()
        return next((task.classes[c] for c in np.unique(y) if reach[c] < _STRAY), None)

    def step_limit(self, task: Samples) -> int:
        return 5_000

    def at_limit(self, state: State, task: Samples) -> tuple[str, Remedy | None]:
        return "Shares even out slowly along a long chain of neighbors. More labels would shorten it.", None

    def pace(self, task: Samples) -> float:
        return 15.0

    def companions(self, task: Samples) -> tuple[str, ...]:
        return "few-labels", "step", "curves", "why"
