"""What every learner in a world shares: the discount, and the limit on an episode."""

from dataclasses import fields, replace
from typing import Annotated, Any, ClassVar, Self

import numpy as np

from mlexplorer.core.arrays import read_only
from mlexplorer.core.learner import Learner, Paradigm, TargetKind
from mlexplorer.core.mdp import Mdp
from mlexplorer.core.settings import Control, given
from mlexplorer.numerics import bellman

MoveLimit = Annotated[
    int | None,
    Control(
        "Episode length",
        "An episode that has not ended after this many moves is cut off.",
        low=1,
        high=5_000,
        span=(10, 2_000),
        log=True,
        section="training",
        rare=True,
    ),
]


class WorldLearner(Learner[Any, Any]):
    paradigm: ClassVar[Paradigm] = "reinforcement"

    discount: Annotated[
        float | None,
        Control("Own discount", "A discount γ to use in place of the world's own.", 0, 1, live=True, rare=True),
    ] = None

    @property
    def gamma(self) -> float:
        return given(self.discount)

    def discounted(self, task: Mdp) -> Mdp:
        """With the discount that is in use, and rules that no algorithm can change."""

        def make() -> Mdp:
            values = {field.name: getattr(task, field.name) for field in fields(task)}
            rules: dict[str, Any] = {
                name: read_only(each) for name, each in values.items() if isinstance(each, np.ndarray)
            }
            return replace(task, discount=self.gamma, **rules)

        return task.remember(("world", self.gamma), make)

    def data(self, task: Mdp, state: Any) -> tuple[Any, ...]:
        return (self.discounted(task),)

    def predicts(self) -> tuple[TargetKind, ...]:
        return ()

    def check(self, task: Mdp) -> None:
        world = self.settled(task).discounted(task)
        bellman.solution(world, world.discount)

    def automatic(self, task: Mdp) -> dict[str, Any]:
        """The values of its other automatic settings."""
        return {}

    def settled(self, task: Mdp) -> Self:
        usual = {"discount": task.discount} | self.automatic(task)
        return self.edit(**{key: value for key, value in usual.items() if getattr(self, key) is None})

    def curve_stride(self, task: Mdp) -> int:
        """Scoring a policy solves an equation for each cell, which in a large world dwarfs a step."""
        return max(1, task.cells**2 // 10_000)

    def companions(self, task: Mdp) -> tuple[str, ...]:
        return "backup", "curves", "drive"
