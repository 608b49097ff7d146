"""Lesson files (.mllesson): an archive like a project's, which carries the data of its steps."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from pydantic import Field

from mlexplorer.core.errors import InputError, reason_of
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.core.settings import Settings
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.tables.limits import check_bytes
from mlexplorer.data.worlds import World
from mlexplorer.engine.race import MOST_PINS
from mlexplorer.workspace import suffixes
from mlexplorer.workspace.homework.items import handout_of
from mlexplorer.workspace.lessons.drafts import check_complete
from mlexplorer.workspace.lessons.handwritten import (
    Cover,
    as_in_version_1,
    bundled,
    parse,
)
from mlexplorer.workspace.lessons.lesson import Lesson, Line, Moment, Pinned, Script, Step
from mlexplorer.workspace.lessons.shelf import assignment_names, bundled_names
from mlexplorer.workspace.project import (
    Reader,
    Writer,
    reading,
    restore_dataset,
    restore_experiment,
    store_dataset,
    store_experiment,
    writing,
)
from mlexplorer.workspace.project.archive import Json, require
from mlexplorer.workspace.project.migrations import LESSON

_HANDWRITTEN_BYTES = 1_000_000


class _StoredPin(Settings):
    experiment: Json
    at: Moment
    name: Line | None


class _StoredStep(Settings):
    script: Script
    experiment: Json
    pins: Annotated[tuple[_StoredPin, ...], Field(max_length=MOST_PINS)]
    dataset: Annotated[int, Field(ge=0)] | None
    """None for a world, which is all in its experiment."""


def save(path: Path, lesson: Lesson, progress: Progress = unwatched) -> None:
    if path.suffix.lower() != suffixes.LESSON:
        raise InputError(f"The name of a lesson must end in {suffixes.LESSON}, and '{path.name}' does not.")
    check_complete(lesson)
    with writing(path, LESSON, progress) as archive:
        steps = store_steps(archive, lesson.steps)
        archive.manifest["lesson"] = lesson.cover | {"steps": steps}


def save_handout(path: Path, lesson: Lesson, progress: Progress = unwatched) -> None:
    if path.exists() and not load(path).is_handout:
        raise InputError(f"'{path.name}' holds a lesson with its answers, so it is not replaced by one without.")
    save(path, handout_of(lesson), progress)


def load(path: Path, progress: Progress = unwatched) -> Lesson:
    if path.suffix.lower() == suffixes.HANDWRITTEN_LESSON and path.is_file():
        return _load_handwritten(path)
    with reading(path, LESSON, progress) as archive:
        cover = Cover.model_validate(archive.manifest["lesson"])
        return cover.around(restore_steps(archive, cover.steps))


def is_bundled(name: str) -> bool:
    """A file of that name comes first."""
    return name in (*bundled_names(), *assignment_names()) and not Path(name).is_file()


def lesson_named(name: str, progress: Progress = unwatched) -> Lesson:
    if is_bundled(name):
        return bundled(name)
    if not (path := Path(name).expanduser()).suffix:
        raise InputError(f"There is no lesson named '{name}'. 'mlexplorer list' names them.")
    return load(path, progress)


def store_steps(archive: Writer, steps: Iterable[Step]) -> list[Json]:
    """Their datasets go into the archive, each once."""
    datasets: dict[Dataset, int] = {}
    stored = []
    for step in steps:
        dataset, is_world = step.dataset(), isinstance(step.experiment.data, World)
        entry = _StoredStep(
            script=step.script,
            experiment=store_experiment(step.experiment, dataset),
            pins=tuple(
                _StoredPin(experiment=store_experiment(pin.experiment, dataset), at=pin.at, name=pin.name)
                for pin in step.pins
            ),
            dataset=None if is_world else datasets.setdefault(dataset, len(datasets)),
        )
        stored.append(entry.model_dump(mode="json"))
    archive.manifest["datasets"] = [store_dataset(archive, dataset) for dataset in datasets]
    return stored


def restore_steps(archive: Reader, entries: Iterable[Json]) -> tuple[Step, ...]:
    datasets: dict[int | None, Dataset | None] = {None: None}
    steps = []
    for stored in map(_StoredStep.model_validate, entries):
        experiment, index = restore_experiment(stored.experiment), stored.dataset
        require((index is None) == isinstance(experiment.data, World), "a step lacks its data")
        if index not in datasets:
            datasets[index] = restore_dataset(archive, archive.manifest["datasets"][index], experiment.data)
        pins = tuple(Pinned(restore_experiment(pin.experiment), pin.at, pin.name) for pin in stored.pins)
        require(all(pin.experiment.data == experiment.data for pin in pins), "a pinned run is on other data")
        step = Step(stored.script, experiment, pins, datasets[index])
        steps.append(as_in_version_1(step) if archive.version == 1 else step)
    return tuple(steps)


def _load_handwritten(path: Path) -> Lesson:
    try:
        check_bytes(path.stat().st_size, _HANDWRITTEN_BYTES, f"'{path.name}'")
        return parse(path.read_text("utf-8-sig"), path.name)
    except OSError as error:
        raise InputError(f"'{path.name}' cannot be read: {reason_of(error)}.") from None
    except UnicodeDecodeError:
        raise InputError(f"'{path.name}' must be saved as UTF-8.") from None
