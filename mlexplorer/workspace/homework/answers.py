"""A student's answers (.mlanswers). The same file keeps their progress between sittings."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import Field

from mlexplorer.core.errors import InputError
from mlexplorer.core.settings import Settings
from mlexplorer.engine.race import MOST_PINS
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.workspace import suffixes
from mlexplorer.workspace.homework.items import digest, form_of, same_name
from mlexplorer.workspace.lessons.lesson import MOST_STEPS, Count, Lesson, Line
from mlexplorer.workspace.project import reading, store_experiment, writing
from mlexplorer.workspace.project.archive import Json
from mlexplorer.workspace.project.migrations import ANSWERS

LONGEST_ANSWER = 10_000


class Replay(Settings):
    """All that it takes to have the same run again. No score is stored, since none would be believed."""

    experiment: Json
    step: Count
    has_ended: bool
    pins: Annotated[int, Field(ge=0, le=MOST_PINS)] = 0
    """How many runs were pinned, which a goal may ask for."""

    @classmethod
    def of(cls, snapshot: Snapshot) -> Self:
        experiment, has_ended = store_experiment(snapshot.experiment, snapshot.dataset), snapshot.outcome is not None
        return cls.create(experiment=experiment, step=snapshot.step, has_ended=has_ended, pins=len(snapshot.ghosts))

    @property
    def source(self) -> str | None:
        """Of the learner, if it is not one of ours."""
        learner = self.experiment.get("learner")
        return str(learner["source"]) if isinstance(learner, dict) and "source" in learner else None


class Attempt(Settings):
    text: Annotated[str, Field(max_length=LONGEST_ANSWER)] = ""
    run: Replay | None = None
    seemed_right: bool | None = None
    """As the student was told. It is for their own summary, and grading ignores it."""


class Answer(Settings):
    first: Attempt
    last: Attempt


class Answers(Settings):
    lesson: Line
    form: Line
    student: Line = ""
    given: Annotated[dict[str, Answer], Field(max_length=4 * MOST_STEPS)] = Field(default_factory=dict)
    """By the item's key."""
    place: Annotated[int, Field(ge=0, lt=MOST_STEPS)] = 0
    """The step to go on from. It is not handed in."""

    @classmethod
    def blank(cls, lesson: Lesson, student: str = "") -> Self:
        return cls.create(lesson=lesson.title, form=form_of(lesson), student=student)

    def last(self, key: str) -> Attempt | None:
        return self.given[key].last if key in self.given else None

    def with_attempt(self, key: str, attempt: Attempt, is_draft: bool = False) -> Self:
        """A draft, such as a text being typed, takes the place of the one before."""
        first = self.given[key].first if key in self.given and not is_draft else attempt
        return self.edit(given=self.given | {key: Answer(first=first, last=attempt)})


def save(path: Path, answers: Answers, is_progress: bool = False) -> None:
    if path.suffix.lower() != suffixes.ANSWERS:
        raise InputError(f"The name must end in {suffixes.ANSWERS}, and '{path.name}' does not.")
    with writing(path, ANSWERS, private=is_progress) as archive:
        archive.manifest["answers"] = answers.model_dump(mode="json", exclude=None if is_progress else {"place"})


def load(path: Path) -> Answers:
    with reading(path, ANSWERS) as archive:
        answers = Answers.model_validate(archive.manifest["answers"])
        answers.model_dump_json()  # a run is free JSON, and one that cannot be written out again cannot be graded
        return answers


class ProgressFolder:
    """One file for each lesson and name, so that students who share a computer keep their own."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def keep(self, answers: Answers) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        save(self._path(answers), answers, is_progress=True)

    def resumed(self, blank: Answers) -> Answers:
        """Blank again if nothing was kept. What cannot be read is put aside, not written over."""
        path = self._path(blank)
        try:
            return load(path) if path.exists() else blank
        except InputError:
            path.replace(path.with_suffix(".unreadable"))
            return blank

    def latest_student(self, lesson: Lesson) -> str:
        try:
            paths = self._folder.glob(f"{form_of(lesson)} *{suffixes.ANSWERS}")
            return load(max(paths, key=lambda path: path.stat().st_mtime)).student
        except (OSError, ValueError):
            return ""

    def _path(self, answers: Answers) -> Path:
        return self._folder / f"{answers.form} {digest(same_name(answers.student))}{suffixes.ANSWERS}"
