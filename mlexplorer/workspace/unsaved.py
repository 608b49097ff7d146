"""What counts as work: the experiment, how far it has trained, and the pins. Looking around does not."""

from dataclasses import dataclass
from typing import Self

from mlexplorer.data.dataset import Dataset
from mlexplorer.data.sources import Builtin, Given
from mlexplorer.data.worlds import World, worlds
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.snapshot import Snapshot


@dataclass(frozen=True)
class Work:
    dataset: Dataset
    experiment: Experiment
    frontier: int
    pins: tuple[tuple[int, str, int], ...]

    @classmethod
    def of(cls, snapshot: Snapshot) -> Self:
        pins = tuple((ghost.key, ghost.name, ghost.snapshot.frontier) for ghost in snapshot.ghosts)
        return cls(snapshot.dataset, snapshot.experiment, snapshot.frontier, pins)

    def only_opens_data_after(self, before: "Work") -> bool:
        """Other data that can be had again, with nothing done to it yet."""
        source = self.experiment.data
        if isinstance(source, Given) or self.frontier or self.pins or self.experiment.changes:
            return False
        if isinstance(source, Builtin) and source != Builtin(name=source.name):
            return False
        if isinstance(source, World) and source not in (entry.world for entry in worlds().values()):
            return False
        return self.dataset is not before.dataset
