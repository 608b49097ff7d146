"""Judging a student's code in a process of its own, with a time limit. That is no sandbox."""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress
from mlexplorer.workspace.homework.answers import Attempt
from mlexplorer.workspace.homework.items import Item, items_of
from mlexplorer.workspace.homework.judging import Verdict, judge
from mlexplorer.workspace.lessons import file
from mlexplorer.workspace.lessons.lesson import Lesson, Step

_LESSON, _ATTEMPT, _VERDICT = "step.mllesson", "attempt.json", "verdict.json"
_POLL = 0.1


def judge_apart(step: Step, item: Item, attempt: Attempt, seconds: float, progress: Progress) -> Verdict:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder, deadline = Path(name), time.monotonic() + seconds
        file.save(folder / _LESSON, Lesson("Trial", steps=(step,)))
        (folder / _ATTEMPT).write_text(json.dumps(attempt.model_dump(mode="json")))
        command, nowhere = [sys.executable, "-m", __spec__.name, item.kind], subprocess.DEVNULL
        with subprocess.Popen(command, cwd=folder, stdin=nowhere, stdout=nowhere, stderr=nowhere) as process:
            try:
                while process.poll() is None:
                    progress(0.0)
                    if time.monotonic() > deadline:
                        return Verdict(False, f"The code had not finished after {seconds:g} seconds.")
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(_POLL)
            finally:
                process.kill()
        try:
            found = json.loads((folder / _VERDICT).read_text())
            return Verdict(found["is_right"] is True, str(found["remark"]))
        except (OSError, ValueError, KeyError, TypeError):
            return Verdict(False, "The code ended its process before there was a result.")


def _main(kind: str) -> None:
    folder = Path.cwd()
    lesson, attempt = file.load(folder / _LESSON), Attempt.model_validate(json.loads((folder / _ATTEMPT).read_text()))
    try:
        verdict = judge(
            lesson.steps[0], next(each for each in items_of(lesson) if each.kind == kind), attempt, trust_code=True
        )
    except InputError as error:
        verdict = Verdict(False, str(error))
    (folder / _VERDICT).write_text(json.dumps(asdict(verdict)))


if __name__ == "__main__":
    _main(sys.argv[1])
