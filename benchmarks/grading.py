"""A simulated class takes each bundled assignment, and its files are graded from the command line."""

import csv
import io
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import report
from mlexplorer.engine.race import Race
from mlexplorer.workspace.homework import answers
from mlexplorer.workspace.homework.answers import Answers, Attempt, Replay
from mlexplorer.workspace.homework.items import for_student, items_of
from mlexplorer.workspace.homework.judging import needs_a_run
from mlexplorer.workspace.lessons.handwritten import bundled
from mlexplorer.workspace.lessons.lesson import Challenge, Lesson
from mlexplorer.workspace.lessons.playing import acted, opened
from mlexplorer.workspace.lessons.shelf import assignment_names

STUDENTS = 200


def answers_of(lesson: Lesson, student: str) -> Answers:
    """Each challenge by its solution, and each number with a run to replay."""
    sheet, steps = Answers.blank(lesson, student), for_student(lesson, student).steps
    for item in items_of(lesson):
        if needs_a_run(item) and item.kind != "learner":
            step = steps[item.index]
            run = acted(step, opened(step).run, item.part.solution if isinstance(item.part, Challenge) else ())
            sheet = sheet.with_attempt(item.key, Attempt(text="1", run=Replay.of(Race(run).snapshot())))
    return sheet


if __name__ == "__main__":
    for name in assignment_names()[:2]:  # the last is mostly a learner to write
        with tempfile.TemporaryDirectory() as folder:
            for number in range(STUDENTS):
                sheet = answers_of(bundled(name), f"Student {number}")
                answers.save(Path(folder) / f"{number}.mlanswers", sheet)
            started = time.perf_counter()
            printed = subprocess.check_output([sys.executable, "-m", "mlexplorer", "grade", name, folder], text=True)
            took = time.perf_counter() - started
        graded = sum(bool(row["score"]) for row in csv.DictReader(io.StringIO(printed)))
        work = f"Grading {STUDENTS} simulated files of `{name}`, with {len(sheet.given)} runs each"
        report(work, f"{took:.0f} s; {graded} have a score", "60 s", took <= 60 and graded == STUDENTS)
