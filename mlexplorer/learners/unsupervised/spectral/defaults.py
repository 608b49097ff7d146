"""Spectral clustering as it is offered: its settings, limits and endings."""

from functools import partial
from typing import ClassVar, Self

from mlexplorer.core.learner import Outcome
from mlexplorer.core.settings import given
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import counted
from mlexplorer.learn import State
from mlexplorer.learners import neighbor_graph
from mlexplorer.learners.algorithms import Stepwise, as_algorithm
from mlexplorer.learners.unsupervised import clusters
from mlexplorer.learners.unsupervised.spectral import algorithm
from mlexplorer.learners.unsupervised.spectral.explain import CLUSTERS, ROWS, SpectralClusters, Stages

_MOST_ROWS, _MOST_COORDINATES = 10_000, 300_000


class SpectralClustering(Stepwise[Samples]):
    name: ClassVar[str] = "spectral"
    title: ClassVar[str] = "Spectral clustering"
    summary: ClassVar[str] = "Links near points into a graph, and cuts it where the links are weakest."
    rank: ClassVar[int] = 130
    algorithm = algorithm.SpectralClustering
    paradigm = "unsupervised"
    step_name = "stage"
    every_level = True
    holds_out = False
    refits = True
    random_stream = "step"

    k: clusters.K = 2
    neighbors: neighbor_graph.Neighbors = None
    copies: neighbor_graph.Copies = "once"

    def check(self, task: Samples) -> None:
        neighbor_graph.check_graph(task, self.neighbors, self.title, _MOST_ROWS)
        clusters.check_k(task, self.k, _MOST_COORDINATES)

    def settled(self, task: Samples) -> Self:
        return self.edit(neighbors=self.neighbors or neighbor_graph.usual_neighbors(task))

    def noted(self, state: State, before: State, task: Samples) -> State:
        return state | {"seed": before["seed"], "step": state["stage"]}

    def advance(self, state: State, task: Samples, steps: int) -> State:
        return self.staged(task, state["seed"], min(state["stage"] + steps, CLUSTERS))

    def staged(self, task: Samples, seed: int, stage: int) -> State:
        """Each stage is slow, and the worksheet of the one before already needs it."""
        if stage == ROWS:
            return self.start(task, seed)
        before = partial(self.staged, task, seed, stage - 1)
        return task.remember((self, seed, stage), lambda: Stepwise.advance(self, before(), task, 1))

    def view(self, state: State, task: Samples) -> Stages:
        def at(k: int, stage: int) -> State:
            return (self if k == self.k else self.edit(k=k)).staged(task, state["seed"], stage)

        return (SpectralClusters if state["stage"] == CLUSTERS else Stages)(as_algorithm(self, task), state, task, at)

    def outcome(self, state: State, task: Samples) -> Outcome | None:
        if state["stage"] < CLUSTERS:
            return None
        pieces = self.view(state, task).graph.piece_count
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
