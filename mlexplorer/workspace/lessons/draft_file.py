"""The autosave of a lesson in the making.

A lesson file refuses a question with one choice, or a text that is too long. Here those words are stored beside their
step, just as they were typed.
"""

from dataclasses import replace
from pathlib import Path

from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.core.settings import Settings
from mlexplorer.workspace.lessons.file import restore_steps, store_steps
from mlexplorer.workspace.lessons.lesson import (
    Challenge,
    Conditions,
    Lesson,
    Number,
    Plain,
    Question,
    Reference,
    Relation,
    Step,
    Written,
)
from mlexplorer.workspace.project import reading, writing
from mlexplorer.workspace.project.archive import Json
from mlexplorer.workspace.project.migrations import LESSON_DRAFT


class _Question(Settings):
    ask: str
    choices: tuple[str, ...]
    answer: str
    points: float = 1
    explanation: str
    experiment: str = ""
    seen: Conditions | None = None


class _Challenge(Settings):
    text: str
    goal: tuple[tuple[str, Relation, Plain | list[Plain] | Reference], ...]
    within: int | None
    hint: str
    play_is_enough: bool
    starter: str | None = None
    points: float = 1


class _Number(Settings):
    ask: str
    answer: float | None
    fact: str | None
    at_end: bool
    tolerance: float
    is_relative: bool
    explanation: str
    points: float


class _Written(Settings):
    ask: str
    explanation: str
    points: float


class _Words(Settings):
    text: str
    question: _Question | None
    challenge: _Challenge | None
    number: _Number | None = None
    written: _Written | None = None


class _Cover(Settings):
    title: str
    summary: str
    steps: tuple[Json, ...]
    recap: str = ""
    is_assignment: bool = False
    own_seeds: bool = False
    is_handout: bool = False


def save(path: Path, lesson: Lesson, progress: Progress = unwatched) -> None:
    words = [_Words.model_validate(step.script, from_attributes=True) for step in lesson.steps]
    blank = _Words(text="", question=None, challenge=None)
    with writing(path, LESSON_DRAFT, progress, private=True) as archive:
        steps = store_steps(archive, [_with_words(step, blank) for step in lesson.steps])
        archive.manifest["lesson"] = lesson.cover | {"steps": steps}
        archive.manifest["words"] = [each.model_dump(mode="json") for each in words]


def load(path: Path, progress: Progress = unwatched) -> Lesson:
    with reading(path, LESSON_DRAFT, progress) as archive:
        cover, words = (
            _Cover.model_validate(archive.manifest["lesson"]),
            map(_Words.model_validate, archive.manifest["words"]),
        )
        steps = zip(restore_steps(archive, cover.steps), words, strict=True)
        return Lesson(steps=tuple(_with_words(*pair) for pair in steps), **cover.model_dump(exclude={"steps"}))


def _with_words(step: Step, words: _Words) -> Step:
    unchecked = {
        "text": words.text,
        "question": words.question and Question.model_construct(**dict(words.question)),
        "challenge": words.challenge and Challenge.model_construct(**dict(words.challenge)),
        "number": words.number and Number.model_construct(**dict(words.number)),
        "written": words.written and Written.model_construct(**dict(words.written)),
    }
    return replace(step, script=step.script.model_copy(update=unchecked))
