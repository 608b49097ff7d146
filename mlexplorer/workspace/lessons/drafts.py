"""A lesson in the making. Its forms may be half filled in, so it is checked only when it is tried or saved."""

import base64
import io
import math
import re
from dataclasses import replace
from pathlib import Path

from mlexplorer.core.capabilities.clustering import AGREEMENT
from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.core.wording import listed, short
from mlexplorer.data.sources import Builtin
from mlexplorer.data.worlds import World
from mlexplorer.engine.race import Race
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.workspace.arrangement import Arrangement
from mlexplorer.workspace.lessons import patches
from mlexplorer.workspace.lessons.checker import too_easy
from mlexplorer.workspace.lessons.conditions import is_number, off_limits_in_words, reaches_goal
from mlexplorer.workspace.lessons.facts import Facts
from mlexplorer.workspace.lessons.handwritten import blaming
from mlexplorer.workspace.lessons.lesson import (
    LATEST_STEP,
    LONGEST_LINE,
    LONGEST_STARTER,
    LONGEST_TEXT,
    Lesson,
    Picture,
    Pinned,
    Plain,
    Script,
    Step,
)
from mlexplorer.workspace.lessons.playing import opened

_FLAT_OUT = 10_000
_MOST_FACTS, _PICTURE_SIDE = 150, 800
_FIRST_FACTS, _UNLISTED = ("validation", "train", "status", "step", "settings", "edits"), ("notes", "baseline", "rows")
_TITLES = {"settings": "setting: {}", "edits": "{} made by hand", "coefficients": "coefficient of {}"}
_OF_WORLDS = patches.PAINT, patches.DRIVE
_OF_TABLES = patches.PREPARE, patches.SPLIT, patches.TARGET, patches.COLUMNS, patches.POINTS, patches.MOVE


class Incomplete(InputError):
    def __init__(self, message: str, index: int | None = None) -> None:
        super().__init__(message)
        self.index = index


def captured(race: Race, layout: Arrangement, speed: float) -> Step:
    """The runs as they stand, with no words yet."""
    shown = race.shown_pins
    pins = [
        Pinned(pin.run.experiment, min(pin.run.step, LATEST_STEP), pin.name and pin.name[:LONGEST_LINE])
        for pin in shown
    ]
    races = any(pin.racing for pin in shown)
    script = Script(title="", at=min(race.clock, LATEST_STEP), layout=layout, speed=min(speed, _FLAT_OUT), race=races)
    return Step(script, race.run.experiment, tuple(pins), race.run.dataset)


def with_words_of(old: Step, new: Step) -> Step:
    kept = "title", "text", "pictures", "controls", "question", "number", "written", "challenge"
    words = {key: getattr(old.script, key) for key in kept}
    return replace(new, script=new.script.model_copy(update=words))


def copy_of(lesson: Lesson) -> Lesson:
    """Claims and solutions are left behind, since nothing would keep them in step with the teacher's changes."""
    if lesson.is_handout:
        raise InputError("This is the students' copy, which holds no answers. Edit the teacher's own.")
    steps = []
    for step in lesson.steps:
        challenge = step.script.challenge and step.script.challenge.edit(solution=())
        steps.append(replace(step, script=step.script.edit(claims=(), given=(), challenge=challenge)))
    return replace(lesson, steps=tuple(steps))


def offered_controls(step: Step) -> dict[str, str]:
    """Those that make sense on the step's data, and any that it already shows."""
    experiment, source = step.experiment, step.experiment.data
    is_world = isinstance(source, World)
    features = () if is_world else experiment.features.offered(step.dataset())

    def applies(name: str) -> bool:
        if name in patches.PLAIN_CONTROLS:
            return name not in (_OF_TABLES if is_world else _OF_WORLDS)
        group, _, key = name.partition(".")
        if group == "data":
            return not isinstance(source, Builtin) or source.recipe() is not None
        return key in features if group == "features" else name != "stop.epochs"

    known = patches.controls_of(experiment)
    ordered = sorted(filter(applies, known), key=lambda name: name not in experiment.learner.controls())
    return {name: known.get(name, name) for name in (*ordered, *step.script.controls)}


def offered_facts(step: Step, progress: Progress = unwatched) -> dict[str, str]:
    """What a challenge could check, scores first, each in words with its value as the step opens."""
    snapshot = opened(step, progress).snapshot()
    facts = Facts(snapshot).listed()
    facts |= {f"{part}.{key}": value for part, scores in snapshot.all_scores.items() for key, value in scores.items()}
    plain = [name for name, value in facts.items() if name.partition(".")[0] not in _UNLISTED and _is_plain(value)]
    first = [name for group in _FIRST_FACTS for name in plain if name.partition(".")[0] == group]
    names = list(dict.fromkeys([*first, *plain]))[:_MOST_FACTS]
    return {name: f"{fact_title(name)} (now {_briefly(facts[name])})" for name in names}


def numbers_among(facts: dict[str, str]) -> dict[str, str]:
    """Those of `offered_facts` that a student could be asked for."""
    return {name: words for name, words in facts.items() if re.search(r"\(now -?\d[\d,.e+-]*\)$", words)}


def _briefly(value: object) -> str:
    return (short(value) if is_number(value) else str(value))[:20]


def fact_title(name: str) -> str:
    group, _, key = name.partition(".")
    key = AGREEMENT.label if key == AGREEMENT.key else key
    key = key if group == "coefficients" else key.replace("_", " ").replace(".", " ")
    return _TITLES.get(group, f"{group.replace('_', ' ')} {{}}").format(key).strip()


def review(step: Step, window: Snapshot, progress: Progress = unwatched) -> str:
    """Whether the step's challenge is too easy, and whether the run in the window solves it."""
    challenge = step.script.challenge
    if not challenge:
        return "There is no challenge."
    if lack := _lack_of(step.script.model_copy(update=dict.fromkeys(("question", "number", "written")))):
        return f"First, {lack}"
    if ease := too_easy(step, challenge, progress):
        return ease
    if not reaches_goal(challenge, window):
        return "Play alone does not meet it. To see that it can be met, solve it in the main window and check again."
    if hidden := off_limits_in_words(step, window):
        return f"The main window reaches the goal, but by what the pupil may not change: {listed(hidden)}."
    return "It is fair: Play alone does not meet it, and the run in the main window does."


def _is_plain(value: object) -> bool:
    return not isinstance(value, list | tuple) or all(isinstance(item, str) for item in value)


def typed_value(text: str) -> Plain:
    """95% is 0.95. Whatever is no number stays text."""
    text = text.strip()
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    try:
        value = float(text.removesuffix("%").replace("−", "-"))
    except ValueError:
        return text
    if not math.isfinite(value):
        return text
    if text.endswith("%"):
        return value / 100
    return int(text) if text.isdecimal() else value


def check_complete(lesson: Lesson) -> None:
    if not lesson.title.strip():
        raise Incomplete("Give the lesson a title.")
    if not lesson.steps:
        raise Incomplete("Capture at least one step.")
    if len(lesson.recap) > LONGEST_TEXT:
        raise Incomplete(f"The recap may hold at most {LONGEST_TEXT:,} characters.")
    for index, step in enumerate(lesson.steps):
        if not lesson.is_handout and (lack := _lack_of(step.script)):
            raise Incomplete(f"Step {index + 1}: {lack}", index)
        with blaming(f"Step {index + 1} will not do"):
            Script.model_validate(step.script.model_dump())


def _lack_of(script: Script) -> str | None:
    question, challenge = script.question, script.challenge
    if any(len(text) > LONGEST_TEXT for text in script.texts):
        return f"a text may hold at most {LONGEST_TEXT:,} characters."
    if question and (not question.ask.strip() or len(question.choices) < 2):
        return "the question needs its words and at least two choices."
    if question and question.choices.count(question.answer) != 1:
        return "mark the right choice, which must differ from the others."
    if any(each and not each.ask.strip() for each in (script.number, script.written)):
        return "a question needs its words."
    if script.number and script.number.answer is None and script.number.fact is None:
        return "the number needs its right answer, such as 0.5 or 95%, or a fact of the run."
    if script.number and script.number.tolerance < 0:
        return "the tolerance must be a number such as 0.01 or 1%."
    if script.number and script.number.fact and not script.number.tolerance:
        return "a fact of the run is shown rounded, so the number needs a tolerance above 0."
    if challenge and challenge.starter is not None and len(challenge.starter) > LONGEST_STARTER:
        return f"the code to begin from may hold at most {LONGEST_STARTER:,} characters."
    if challenge and (not challenge.text.strip() or not challenge.goal):
        return "the challenge needs its words and at least one condition."
    for _, relation, value in challenge.goal if challenge else ():
        if value == "" or (relation in ("<", "<=", ">", ">=") and isinstance(value, str | bool)):
            return f"a condition of the challenge needs a number such as 0.5 or 95%, not '{value}'."
    return None


def picture_from(path: Path) -> Picture:
    """Made small enough for a lesson, and without its camera's notes."""
    from PIL import Image, ImageOps

    try:
        with Image.open(path) as opened_file:
            image = ImageOps.exif_transpose(opened_file).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError):
        raise InputError(f"'{path.name}' cannot be read as a picture.") from None
    image.thumbnail((_PICTURE_SIDE, _PICTURE_SIDE))
    Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB").save(png := io.BytesIO(), "PNG")
    return Picture(png=base64.b64encode(png.getvalue()).decode(), description=path.stem[:LONGEST_LINE])
