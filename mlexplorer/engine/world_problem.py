"""A world, as the problem of acting well in it."""

from dataclasses import dataclass, field
from typing import Self

from mlexplorer.core.capabilities.acting import Acts
from mlexplorer.core.mdp import Mdp
from mlexplorer.core.model import Model
from mlexplorer.core.scores import Scores
from mlexplorer.core.wording import counted
from mlexplorer.data.worlds import World, mdp_of
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.problem import TRAIN, Problem
from mlexplorer.engine.targets import require_agent


@dataclass(frozen=True, eq=False)
class WorldProblem(Problem):
    world: World
    mdp: Mdp
    notes: tuple[str, ...] = field()

    @classmethod
    def prepare(cls, experiment: Experiment, world: World) -> Self:
        require_agent(experiment.learner)
        mdp, notes = mdp_of(world), []
        if mdp.ends.any() and not mdp.can_end[mdp.start]:
            notes.append("No end can be reached from the start.")
        if experiment.features.target or experiment.features.columns:
            notes.append("A world has no columns, so the target and features have no effect.")
        return cls(world, mdp, tuple(notes))

    @property
    def task(self) -> Mdp:
        return self.mdp

    @property
    def summary(self) -> str:
        parts = [counted(int(self.mdp.active.sum()), "open cell"), counted(int(self.mdp.ends.sum()), "end")]
        shown = len(self.world.demonstrations)
        return " · ".join([*parts, counted(shown, "demonstration")] if shown else parts)

    def score(self, model: Model, training: Scores | None = None) -> dict[str, Scores]:
        return {TRAIN: model.performance() if isinstance(model, Acts) else {}}

    @property
    def is_draft(self) -> bool:
        """Any world may be halfway through an edit."""
        return True
