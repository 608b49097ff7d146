"""SARSA, named for the five things in its update: s, a, r, s', a'.

    Q(s, a) ← Q(s, a) + α [r + γ Q(s', a') − Q(s, a)]

It values the next cell by the action a' that it will really take there, exploratory or not. So it learns the values of
the policy that it follows: it is on-policy. The moves are made in `temporal_difference.py`.
"""

from collections.abc import Callable
from typing import Any, ClassVar

from mlexplorer.core.mdp import Mdp
from mlexplorer.learners.reinforcement.temporal_difference import Choice, TemporalDifference


class Sarsa(TemporalDifference):
    name: ClassVar[str] = "sarsa"
    title: ClassVar[str] = "SARSA"
    summary: ClassVar[str] = "Learns the action values of the policy that it follows, exploring and all."
    rank: ClassVar[int] = 240
    target_latex: ClassVar[str] = "Q(s', a')"

    def value_ahead(self, q: list[float], choose: Callable[[], Choice]) -> tuple[float, Choice | None]:
        action, exploratory = choose()
        return q[action], (action, exploratory)

    def automatic(self, task: Mdp) -> dict[str, Any]:
        """Its own exploring makes its targets noisy even where moves are sure, so its rate always decays. It decays
        slowly, after a short warm-up, since what was learned while acting at random has to be unlearned."""
        usual = super().automatic(task)
        return usual | {"decay": 0.01 if task.chances[0] < 1 else 0.005, "warm_up": min(usual["warm_up"], 400)}

    def notes(self, task: Mdp) -> tuple[str, ...]:
        note = "SARSA's values allow for its own exploring, so they settle below the exact ones unless ε falls to 0."
        return (note,) if self.exploration else ()
