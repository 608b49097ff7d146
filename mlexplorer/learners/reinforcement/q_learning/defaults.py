"""Q-learning as it is offered."""

from typing import ClassVar

from mlexplorer.learners.reinforcement.q_learning import algorithm
from mlexplorer.learners.reinforcement.temporal_difference import TemporalDifference


class QLearning(TemporalDifference):
    name: ClassVar[str] = "q-learning"
    title: ClassVar[str] = "Q-learning"
    summary: ClassVar[str] = "Learns the best policy's action values from its own moves, while it explores."
    rank: ClassVar[int] = 230
    algorithm = algorithm.QLearning
