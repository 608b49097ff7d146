"""A whole project: the open run, its pins, their data, and how the window was set."""

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import AnyLearner
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.core.settings import Settings
from mlexplorer.core.wording import listed
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.sources import Builtin
from mlexplorer.data.worlds import World
from mlexplorer.engine.race import MOST_KEPT, MOST_PINS, Pin, Race
from mlexplorer.workspace import suffixes
from mlexplorer.workspace.arrangement import Arrangement, Choices
from mlexplorer.workspace.atomic import check_writable
from mlexplorer.workspace.project.archive import Json, TooNew, reading, writing
from mlexplorer.workspace.project.datasets import restore_dataset, store_dataset
from mlexplorer.workspace.project.experiments import restore_experiment
from mlexplorer.workspace.project.migrations import PROJECT
from mlexplorer.workspace.project.runs import CapturedRun, restore_run, store_run

_MOST_RUNS = MOST_KEPT + 3 * MOST_PINS + 1
"""A race keeps pins on other data too, out of sight."""
_DRIFTED = "The scores worked out here differ from those that were saved; the curves still show the saved ones."


@dataclass(frozen=True, eq=False)
class Project:
    race: Race
    layout: Arrangement = field(default_factory=Arrangement)
    kept: Choices = field(default_factory=dict)
    """What the window's tools keep."""
    notes: tuple[str, ...] = ()
    """What the user should know about how it opened."""

    @property
    def unrun(self) -> list[AnyLearner]:
        """The learners whose code waits for the user's yes."""
        learners = (run.experiment.learner for run in (self.race.run, *(pin.run for pin in self.race.pins)))
        return list({type(learner): learner for learner in learners if learner.is_unrun}.values())

    def require_code(self, how: str) -> None:
        if self.unrun:
            names = listed([learner.name for learner in self.unrun])
            raise InputError(f"The project holds the code of {names}, which was not run. If you trust it, {how}.")


class _StoredPin(Settings):
    name: str | None
    color: Annotated[int, Field(ge=0, le=MOST_PINS)]
    racing: bool
    automatic: bool


class _StoredEntrant(Settings):
    dataset: Annotated[int, Field(ge=0)]
    pin: _StoredPin | None
    run: Json


class _Manifest(Settings):
    format: str
    version: int
    datasets: tuple[Json, ...]
    runs: Annotated[tuple[_StoredEntrant, ...], Field(min_length=1, max_length=_MOST_RUNS)]
    """The open one first."""
    layout: Arrangement
    kept: Choices


@dataclass(frozen=True, eq=False)
class Capture:
    """A project at one moment. Training may go on while it is written."""

    runs: tuple[tuple[CapturedRun, _StoredPin | None], ...]
    layout: Arrangement
    kept: Choices


def is_project(path: Path) -> bool:
    return path.suffix.lower() == suffixes.PROJECT


def holds_project(path: Path) -> bool:
    """By its content, of whatever version."""
    try:
        with reading(path, PROJECT):
            return True
    except InputError as error:
        return isinstance(error, TooNew)


def check_destination(path: Path) -> None:
    """The ending also keeps a slip from overwriting a data file."""
    if not is_project(path):
        raise InputError(f"The name of a project must end in {suffixes.PROJECT}, and '{path.name}' does not.")
    check_writable(path)


def capture(project: Project) -> Capture:
    pins = [
        (
            CapturedRun.of(pin.run),
            _StoredPin(name=pin.name, color=pin.color, racing=pin.racing, automatic=pin.automatic),
        )
        for pin in project.race.pins
        if _belongs(pin, project.race)
    ]
    return Capture(((CapturedRun.of(project.race.run), None), *pins), project.layout, project.kept)


def _belongs(pin: Pin, race: Race) -> bool:
    """A pin on a file that was open earlier would carry that file, unseen, to whoever gets the project."""
    return pin.run.dataset is race.run.dataset or isinstance(pin.run.experiment.data, Builtin | World)


def write(path: Path, captured: Capture, progress: Progress = unwatched, private: bool = False) -> None:
    check_destination(path)
    datasets = list(dict.fromkeys(run.snapshot.dataset for run, _ in captured.runs))
    with writing(path, PROJECT, progress, private) as archive:
        archive.manifest["datasets"] = [store_dataset(archive, dataset) for dataset in datasets]
        archive.manifest["runs"] = [
            {
                "dataset": datasets.index(run.snapshot.dataset),
                "pin": pin.model_dump() if pin else None,
                "run": store_run(archive, run),
            }
            for run, pin in captured.runs
        ]
        archive.manifest["layout"] = captured.layout.model_dump(mode="json")
        archive.manifest["kept"] = captured.kept


def save(path: str | PathLike[str], project: Project, progress: Progress = unwatched) -> None:
    write(Path(path).expanduser(), capture(project), progress)


def load(path: str | PathLike[str], progress: Progress = unwatched, trust_code: bool = False) -> Project:
    """Unless `trust_code`, a learner's code that the file holds is not run."""
    with reading(Path(path).expanduser(), PROJECT, progress) as archive, np.errstate(all="ignore"):
        manifest = _Manifest.model_validate(archive.manifest)
        datasets: dict[int, Dataset] = {}
        runs, notes = [], set()
        for entrant in manifest.runs:
            experiment, index = restore_experiment(entrant.run["experiment"], trust_code), entrant.dataset
            if index not in datasets:
                datasets[index] = restore_dataset(archive, manifest.datasets[index], experiment.data)
            run, is_faithful = restore_run(archive, entrant.run, experiment, datasets[index])
            runs.append(run)
            notes |= set() if is_faithful else {_DRIFTED}
        pins = [
            Pin(key, run, pin.color, pin.name, pin.racing, pin.automatic)
            for key, (run, entrant) in enumerate(zip(runs[1:], manifest.runs[1:], strict=True))
            if (pin := entrant.pin)
        ]
        return Project(Race(runs[0], pins), manifest.layout, manifest.kept, tuple(notes))
