"""From a folder of answer files to a grade sheet. A fault in one file is that file's problem alone."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from math import nan
from pathlib import Path

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.errors import Cancelled, InputError
from mlexplorer.core.progress import Progress, unwatched, watched_by
from mlexplorer.core.wording import listed
from mlexplorer.data.spelling import shown
from mlexplorer.workspace import suffixes
from mlexplorer.workspace.homework import answers as answer_files
from mlexplorer.workspace.homework.answers import Answers, Attempt
from mlexplorer.workspace.homework.code_trial import judge_apart
from mlexplorer.workspace.homework.items import Item, digest, for_student, form_of, items_of, same_name
from mlexplorer.workspace.homework.judging import Verdict, judge, needs_a_run
from mlexplorer.workspace.homework.marks import Marks
from mlexplorer.workspace.lessons.handwritten import bundled
from mlexplorer.workspace.lessons.lesson import Challenge, Lesson, Question, Step
from mlexplorer.workspace.lessons.shelf import assignment_names, bundled_names

MOST_FILES, USUAL_SECONDS = 2_000, 60.0
CODE_NOT_RUN = "Its code has not been run."


@dataclass(eq=False)
class Paper:
    file: str
    answers: Answers | None = None
    """None if it cannot be graded at all."""
    student: str = ""
    trouble: str = ""
    verdicts: dict[str, Verdict | str] = field(default_factory=dict)
    """By item; or why there is none."""


@dataclass(frozen=True)
class GradeSheet:
    lesson: Lesson
    items: list[Item]
    papers: list[Paper]
    marks: Marks

    def attempt(self, paper: Paper, item: Item) -> Attempt | None:
        """The one that counts: in a practice lesson the first, since the answer was shown after it."""
        if not paper.answers or not (answer := paper.answers.given.get(item.key)):
            return None
        is_last = self.lesson.is_assignment or isinstance(item.part, Challenge) or item.kind == "written"
        attempt = answer.last if is_last else answer.first
        return attempt if attempt.text.strip() or isinstance(item.part, Challenge) else None

    def points(self, paper: Paper, item: Item) -> float | None:
        """None while it has not been decided."""
        if not paper.answers:
            return None
        if not self.attempt(paper, item):
            return 0
        if item.kind == "written":
            return self.marks.of(paper.answers, item)
        verdict = paper.verdicts[item.key]
        return item.part.points * verdict.is_right if isinstance(verdict, Verdict) else None

    def score(self, paper: Paper) -> float | None:
        """A part of the total must not pass for the total."""
        points = [self.points(paper, item) for item in self.items if item.part.points]
        return None if paper.trouble or None in points else round(sum(filter(None, points)), 6)

    def problem(self, paper: Paper) -> str:
        open_items = [
            item for item in self.items if paper.answers and item.part.points and self.points(paper, item) is None
        ]
        reasons = (f"{item.key}: {paper.verdicts.get(item.key, 'It has not been marked.')}" for item in open_items)
        return " ".join(filter(None, [paper.trouble, *reasons]))

    @property
    def most(self) -> float:
        return sum(item.part.points for item in self.items)

    @property
    def has_unrun_code(self) -> bool:
        return any(CODE_NOT_RUN in paper.verdicts.values() for paper in self.papers)

    def rows(self) -> list[list[str | float]]:
        def cell(points: float | None) -> float:
            return nan if points is None else points

        def line(paper: Paper) -> list[str | float]:
            points = (cell(self.points(paper, item)) for item in self.items)
            return [paper.file, paper.student, cell(self.score(paper)), self.most, self.problem(paper), *points]

        return [
            ["file", "student", "score", "out of", "problem", *(item.key for item in self.items)],
            *map(line, self.papers),
        ]

    def tally(self, item: Item) -> dict[str, int]:
        """How the class answered, each student counted once."""
        counts: Counter[str] = Counter()
        if isinstance(item.part, Question):
            counts.update(dict.fromkeys(item.part.choices, 0))
        for paper in (paper for paper in self.papers if not paper.trouble):
            attempt, points, verdict = self.attempt(paper, item), self.points(paper, item), paper.verdicts.get(item.key)
            if not attempt or isinstance(item.part, Question):
                counts[attempt.text if attempt else "(no answer)"] += 1
            elif isinstance(verdict, Verdict):
                counts[(("wrong", "right") if item.kind == "number" else ("not met", "met"))[verdict.is_right]] += 1
            else:
                counts["(not yet decided)" if points is None else f"{points:g} of {item.part.points:g}"] += 1
        return dict(counts)


def grade(
    lesson: Lesson, folder: Path, progress: Progress = unwatched, run_code: bool = False, seconds: float = USUAL_SECONDS
) -> GradeSheet:
    """`seconds` is the most that one run may take."""
    require_gradable(lesson)
    items = items_of(lesson)
    paths = _answer_files(folder)
    sheet = GradeSheet(lesson, items, [_paper(path, folder, lesson) for path in paths], Marks(folder))
    _note_repeats(sheet.papers)
    judged: dict[str, Verdict | str] = {}
    for index, paper in enumerate(sheet.papers):
        progress(share := index / len(paths))
        steps = for_student(lesson, paper.student).steps if paper.answers else ()
        for item in items:
            if item.kind != "written" and (attempt := sheet.attempt(paper, item)):
                step = steps[item.index]
                key = digest(item.key, step.experiment.seed, attempt.model_dump(mode="json"))
                if key not in judged:
                    judged[key] = _verdict(step, item, attempt, run_code, seconds, partial(progress, share))
                paper.verdicts[item.key] = judged[key]
    return sheet


def require_gradable(lesson: Lesson) -> None:
    if lesson.is_handout:
        raise InputError("That is the students' copy, which holds no answers. Grade with the teacher's own.")
    if not items_of(lesson):
        raise InputError(f"'{lesson.title}' has no questions or challenges to grade.")


def lesson_answered_in(folder: Path, progress: Progress = unwatched) -> Lesson | str:
    """By most of the files: a bundled lesson, or else the title of some other."""
    paths, counts = _answer_files(folder), Counter[tuple[str, str]]()
    for index, path in enumerate(paths):
        progress(index / len(paths))
        with suppress(InputError):
            answers = answer_files.load(path)
            counts[answers.form, answers.lesson] += 1
    if not counts:
        raise InputError(f"None of the {suffixes.ANSWERS} files in that folder can be read.")
    form, title = counts.most_common(1)[0][0]
    return next((each for each in map(bundled, assignment_names() + bundled_names()) if form_of(each) == form), title)


def _answer_files(folder: Path) -> list[Path]:
    """In its subfolders too, as course sites hand them out. Hidden files are the system's own."""
    if not folder.is_dir():
        raise InputError(f"There is no folder named '{folder}'.")
    paths = [
        path for path in folder.rglob("*") if path.suffix.lower() == suffixes.ANSWERS and not path.name.startswith(".")
    ]
    if not paths:
        raise InputError(f"There are no {suffixes.ANSWERS} files in '{shown(folder.name or str(folder))}'.")
    limits.refuse_above(len(paths), MOST_FILES, "answer files")
    return sorted(paths, key=lambda path: (path.parent, path.stem.casefold()))


def _paper(path: Path, folder: Path, lesson: Lesson) -> Paper:
    name = shown(path.relative_to(folder).as_posix())
    try:
        answers = answer_files.load(path)
    except InputError as error:
        return Paper(name, trouble=str(error))
    student = shown(answers.student).strip()
    if answers.form != form_of(lesson):
        which = (
            "another version of this lesson"
            if answers.lesson == lesson.title
            else f"another lesson, '{answers.lesson}'"
        )
        return Paper(name, None, student, f"It answers {which}.")
    return Paper(name, answers, student, "" if student else "It has no student's name.")


def _note_repeats(papers: list[Paper]) -> None:
    """A copy is passed over. Of two that differ, nothing says which is meant."""
    by_name: dict[str, list[Paper]] = {}
    for paper in (paper for paper in papers if paper.answers and paper.student):
        namesakes = by_name.setdefault(same_name(paper.student), [])
        if twin := next((other for other in namesakes if other.answers == paper.answers), None):
            paper.answers, paper.trouble = None, f"It is a copy of '{twin.file}'."
        else:
            namesakes.append(paper)
    for namesakes in by_name.values():
        for paper in namesakes if len(namesakes) > 1 else ():
            others = listed([f"'{other.file}'" for other in namesakes if other is not paper], 3)
            paper.trouble = f"The same name has other answers in {others}. Take out the file that should not count."


class _TooSlowError(Exception):
    pass


@np.errstate(all="ignore")
def _verdict(
    step: Step, item: Item, attempt: Attempt, run_code: bool, seconds: float, tick: Callable[[], None]
) -> Verdict | str:
    deadline = time.monotonic() + seconds

    def watch(_: float) -> None:
        tick()
        if time.monotonic() > deadline:
            raise _TooSlowError

    try:
        if needs_a_run(item) and attempt.run and attempt.run.source is not None:
            return judge_apart(step, item, attempt, seconds, lambda _: tick()) if run_code else CODE_NOT_RUN
        with watched_by(watch):
            return judge(step, item, attempt, watch)
    except Cancelled:
        raise
    except _TooSlowError:
        return f"Its run had not finished after {seconds:g} seconds."
    except InputError as error:
        return f"Its run cannot be replayed. {error}"
    except Exception as error:  # whatever one file does, the class must still be graded
        return f"Its run cannot be replayed: {type(error).__name__}."
