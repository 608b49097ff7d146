"""Lessons written by hand, in TOML. The bundled ones are."""

import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Annotated, Any

from pydantic import Field, ValidationError

from mlexplorer.core.errors import InputError
from mlexplorer.core.settings import Settings
from mlexplorer.engine.experiment import Experiment
from mlexplorer.workspace.lessons.lesson import MOST_STEPS, Lesson, Line, Moment, Patch, Pinned, Script, Step, Text
from mlexplorer.workspace.lessons.patches import patched
from mlexplorer.workspace.lessons.shelf import text_of
from mlexplorer.workspace.project import version_1
from mlexplorer.workspace.project.migrations import EXACT_NETWORK

VERSION = 3


class Cover(Settings):
    title: Line
    summary: Line = ""
    recap: Text = ""
    is_assignment: bool = False
    own_seeds: bool = False
    is_handout: bool = False
    steps: Annotated[tuple[dict[str, Any], ...], Field(min_length=1, max_length=MOST_STEPS)]

    def around(self, steps: Iterable[Step]) -> Lesson:
        lesson = Lesson(steps=tuple(steps), **self.model_dump(exclude={"steps"}))
        if self.is_handout and not self.is_assignment:
            raise InputError("Only an assignment has a students' copy.")
        for number, script in enumerate(() if self.is_handout else (step.script for step in lesson.steps), 1):
            has_no_number = script.number and (script.number.answer is None) == (script.number.fact is None)
            if has_no_number or (script.question and script.question.answer is None):
                raise InputError(f"Step {number} needs its right answer; for a number, an 'answer' or else a 'fact'.")
        return lesson


class _Pin(Settings):
    set: Patch = Field(default_factory=dict)
    at: Moment = "end"
    name: Line | None = None


@cache
def bundled(name: str) -> Lesson:
    return parse(text_of(name), name)


def parse(text: str, name: str) -> Lesson:
    with blaming(f"'{name}' cannot be read"):
        table = tomllib.loads(text)
        if (version := table.pop("format", None)) not in range(1, VERSION + 1):
            is_newer = isinstance(version, int) and version > VERSION
            raise InputError("It needs a newer mlexplorer." if is_newer else f"It must begin with format = {VERSION}.")
        cover = Cover.model_validate(table)
    steps: list[Step] = []
    for number, written in enumerate(cover.steps, 1):
        with blaming(f"Step {number} of '{name}' cannot be read"):
            steps.append(_step(dict(written), steps[-1] if steps else None))
    with blaming(f"'{name}' cannot be read"):
        steps = [step.with_each_run(_in_double_precision) for step in steps] if version < 3 else steps
        return cover.around(map(as_in_version_1, steps) if version == 1 else steps)


def as_in_version_1(step: Step) -> Step:
    """Its runs keep the defaults that its texts were written about."""

    return step.with_each_run(lambda experiment: version_1.for_a_lesson(experiment, step.dataset(experiment)))


def _in_double_precision(experiment: Experiment) -> Experiment:
    learner = experiment.learner
    unset = {key: old for key, old in EXACT_NETWORK.items() if getattr(learner, key, old) is None}
    return experiment.edit(learner=learner.edit(**unset))


def _step(written: dict[str, Any], before: Step | None) -> Step:
    experiment = patched(before.experiment.edit(changes=()) if before else None, written.pop("set", {}))
    pins = [_Pin.model_validate(pin) for pin in written.pop("pins", ())]
    if "views" in written:
        views = [({"name": view} if view else None) if isinstance(view, str) else view for view in written.pop("views")]
        written["layout"] = {"views": views, **written.get("layout", {})}
    elif before and "layout" in written:
        written["layout"] = {"views": before.script.layout.views, **written["layout"]}
    inherited = {key: getattr(before.script, key) for key in ("layout", "controls", "speed")} if before else {}
    if written.get("speed") == "auto":
        written["speed"] = None
    script = Script.model_validate(inherited | written)
    return Step(script, experiment, tuple(Pinned(patched(experiment, pin.set), pin.at, pin.name) for pin in pins))


@contextmanager
def blaming(trouble: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(str(part + 1 if isinstance(part, int) else part) for part in first["loc"][:4])
        reason = first["msg"].removeprefix("Value error, ").rstrip(".")
        raise InputError(f"{trouble}, at {where:.80}: {reason:.300}.") from None
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"{trouble}: {str(error).rstrip('.'):.400}.") from None
