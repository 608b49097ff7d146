"""What counts as work: the experiment, how far it has trained, and the pins. Looking around does not."""

from dataclasses import dataclass, field
from typing import Self

from mlexplorer.data.dataset import Dataset
from mlexplorer.data.sources import DataFile, Given
from mlexplorer.data.worlds import BLANK, World, worlds
from mlexplorer.engine.changes import DataChange
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.workspace.write_up import WriteUp

LONG_TRAINING = 20
"""Seconds of watching, at the model's own pace. A good fit takes about five."""


@dataclass(frozen=True)
class Work:
    dataset: Dataset
    experiment: Experiment
    frontier: int
    pins: tuple[tuple[int, str, int], ...]
    looks: int
    """At the test rows."""
    is_laborious: bool = field(compare=False)
    """It holds something made by hand, or long training."""
    write_up: WriteUp | None = None

    @classmethod
    def of(cls, snapshot: Snapshot, looks: int = 0, write_up: WriteUp | None = None) -> Self:
        pins = [(ghost.key, ghost.name, ghost.snapshot.frontier) for ghost in snapshot.ghosts]
        pins += [(key, "", 0) for key, _ in snapshot.set_aside]
        is_laborious = write_up is not None or _is_laborious(snapshot)
        return cls(snapshot.dataset, snapshot.experiment, snapshot.frontier, tuple(pins), looks, is_laborious, write_up)

    def is_worth_keeping(self, as_opened: "Work") -> bool:
        """Of work that no project holds: whether it would take more than a few clicks to make again."""
        source = self.experiment.data
        return self.is_laborious or isinstance(source, Given) or (isinstance(source, DataFile) and self != as_opened)


def _is_laborious(snapshot: Snapshot) -> bool:
    source = snapshot.experiment.data
    if isinstance(source, World) and not any(_has_tiles_of(source, known) for known in _ready_worlds()):
        return True
    runs = snapshot, *(ghost.snapshot for ghost in snapshot.ghosts)
    return (
        bool(snapshot.set_aside)
        or snapshot.experiment.features.is_prepared
        or any(not ghost.automatic for ghost in snapshot.ghosts)
        or any(isinstance(change, DataChange) for change in snapshot.experiment.changes)
        or any(
            run.frontier > 0 and run.frontier >= LONG_TRAINING * run.stage.pace
            for run in runs
            if not run.stage.obstacle
        )
    )


def _ready_worlds() -> list[World]:
    return [BLANK, *(entry.world for entry in worlds().values())]


def _has_tiles_of(world: World, known: World) -> bool:
    return (world.tiles, world.start, world.demonstrations) == (known.tiles, known.start, known.demonstrations)
