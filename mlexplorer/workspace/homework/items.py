"""The things in a lesson that earn points, and the lesson as one student gets it."""

import hashlib
import json
import unicodedata
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from mlexplorer.engine.experiment import Experiment
from mlexplorer.workspace.lessons.lesson import Challenge, Lesson, Number, Question, Step, Written

Kind: TypeAlias = Literal["choice", "number", "written", "challenge", "learner"]
_SEEDS = 1_000_000


@dataclass(frozen=True)
class Item:
    index: int
    """Of its step."""
    kind: Kind
    part: Question | Number | Written | Challenge

    @property
    def key(self) -> str:
        return f"{self.index + 1} {self.kind}"

    @property
    def text(self) -> str:
        return self.part.text if isinstance(self.part, Challenge) else self.part.ask


def items_of(lesson: Lesson) -> list[Item]:
    found = []
    for index, script in enumerate(step.script for step in lesson.steps):
        goal: Kind = "learner" if script.challenge and script.challenge.starter is not None else "challenge"
        parts: dict[Kind, Question | Number | Written | Challenge | None]
        parts = {"choice": script.question, goal: script.challenge, "number": script.number, "written": script.written}
        found += [Item(index, kind, part) for kind, part in parts.items() if part]
    return found


def digest(*things: object) -> str:
    return hashlib.sha256(json.dumps(things).encode()).hexdigest()[:16]


def form_of(lesson: Lesson) -> str:
    """The same for the students' copy, and after a right answer, points or wording have been corrected."""
    choices = [sorted(item.part.choices) for item in items_of(lesson) if isinstance(item.part, Question)]
    titles = [lesson.title, *(step.script.title for step in lesson.steps)]
    return digest(titles, [item.key for item in items_of(lesson)], choices, lesson.is_assignment, lesson.own_seeds)


def same_name(student: str) -> str:
    """Alike however it is spaced or capitalized."""
    return " ".join(unicodedata.normalize("NFKC", student).casefold().split())


def for_student(lesson: Lesson, student: str) -> Lesson:
    if not (lesson.own_seeds and lesson.is_assignment):
        return lesson
    seed = int(digest(same_name(student)), 16) % _SEEDS

    def reseeded(experiment: Experiment) -> Experiment:
        return experiment.edit(seed=(seed + experiment.seed) % _SEEDS, split=experiment.split.edit(seed=seed))

    return replace(lesson, steps=tuple(step.with_each_run(reseeded) for step in lesson.steps))


def shuffled(question: Question, student: str) -> list[str]:
    """The order says nothing of the answer, and is the same each time that a student sees it."""
    return sorted(question.choices, key=lambda choice: digest(question.ask, choice, same_name(student)))


def handout_of(lesson: Lesson) -> Lesson:
    """Each part is made anew from what a student must see, so that nothing else can slip through."""
    return replace(lesson, steps=tuple(map(_without_answers, lesson.steps)), recap="", is_handout=True)


def _without_answers(step: Step) -> Step:
    script = step.script
    question, number, written, challenge = script.question, script.number, script.written, script.challenge
    bare = script.edit(
        question=question
        and Question(ask=question.ask, choices=tuple(sorted(question.choices)), answer=None, points=question.points),
        number=number and Number(ask=number.ask, points=number.points),
        written=written and Written(ask=written.ask, points=written.points),
        challenge=challenge and challenge.edit(solution=()),
        claims=(),
        given=(),
    )
    return replace(step, script=bare)
