"""SARSA as it is offered."""

from typing import Any, ClassVar

from mlexplorer.core.mdp import Mdp
from mlexplorer.learners.reinforcement.sarsa import algorithm
from mlexplorer.learners.reinforcement.temporal_difference import TemporalDifference


class Sarsa(TemporalDifference):
    name: ClassVar[str] = "sarsa"
    title: ClassVar[str] = "SARSA"
    summary: ClassVar[str] = "Learns the action values of the policy that it follows, exploring and all."
    rank: ClassVar[int] = 240
    algorithm = algorithm.Sarsa

    def automatic(self, task: Mdp) -> dict[str, Any]:
        """Its own exploring makes its targets noisy even where moves are sure, so its rate always decays. It decays
        slowly, after a short warm-up, since what was learned while acting at random has to be unlearned."""
        usual = super().automatic(task)
        return usual | {"decay": 0.01 if task.chances[0] < 1 else 0.005, "warm_up": min(usual["warm_up"], 400)}

    def notes(self, task: Mdp) -> tuple[str, ...]:
        note = "SARSA's values allow for its own exploring, so they settle below the exact ones unless ε falls to 0."
        return (note,) if self.exploration else ()
