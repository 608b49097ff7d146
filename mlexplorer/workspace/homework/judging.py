"""Whether one attempt is right. Runs are replayed, and nothing that a file says of itself is believed."""

import math
import re
from dataclasses import dataclass, replace

from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.core.wording import listed, number, with_decimal_point
from mlexplorer.data.sources import DataFile, Given
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.race import Race
from mlexplorer.engine.run import Run
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.workspace.homework.answers import Attempt, Replay
from mlexplorer.workspace.homework.items import Item
from mlexplorer.workspace.lessons.conditions import is_met, is_number, is_to_write, off_limits_in_words
from mlexplorer.workspace.lessons.facts import Facts
from mlexplorer.workspace.lessons.lesson import Challenge, Number, Question, Step
from mlexplorer.workspace.lessons.playing import bring_to
from mlexplorer.workspace.project import restore_experiment
from mlexplorer.workspace.project.archive import Json


@dataclass(frozen=True)
class Verdict:
    is_right: bool
    remark: str = ""


def typed_number(text: str) -> float:
    """As the window shows numbers, or with a decimal comma. 95% is 0.95."""
    plain = "".join(text.split())
    digits = plain.removesuffix("%")
    if re.fullmatch(r"[+−-]?\d{1,3}((,\d{3}){2,}|(,\d{3})+\.\d*)", digits):
        digits = digits.replace(",", "")
    digits = with_decimal_point(digits)
    try:
        value = float(digits)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"'{text.strip():.40}' is not a number. Type one such as 0.25 or 85%, without its unit.")
    return value / 100 if plain.endswith("%") else value


def needs_a_run(item: Item) -> bool:
    return isinstance(item.part, Challenge) or (isinstance(item.part, Number) and item.part.fact is not None)


def judge(
    step: Step, item: Item, attempt: Attempt, progress: Progress = unwatched, trust_code: bool = False
) -> Verdict:
    """`step` is as this student got it."""
    part = item.part
    if isinstance(part, Question):
        return Verdict(attempt.text == part.answer)
    if isinstance(part, Number) and part.answer is not None:
        return _against(part, attempt.text, part.answer)
    if attempt.run is None:
        return Verdict(False, "No run was handed in.")
    race = race_of(step, attempt.run, trust_code)
    if changed := off_limits_in_words(step, race.snapshot()):
        return Verdict(False, f"It changes what the step does not offer: {listed(changed)}.")
    if isinstance(part, Number) and part.at_end:
        bring_to(race.run, "end", progress)
    else:
        bring_to(race.run, attempt.run.step, progress)
        if attempt.run.has_ended and not race.run.outcome:
            bring_to(race.run, "end", progress)
    snapshot = race.snapshot()
    if isinstance(part, Challenge):
        return Verdict(is_met(step, snapshot), _standing(step, part, snapshot))
    assert isinstance(part, Number) and part.fact
    if not is_number(right := Facts(snapshot).get(part.fact)):
        return Verdict(False, f"Their run has no {part.fact}.")
    is_share = any(part.fact.endswith(f".{measure.key}") and measure.is_share for measure in snapshot.measures)
    return _against(part, attempt.text, right, is_share)


def race_of(step: Step, replay: Replay, trust_code: bool = False) -> Race:
    """At step 0."""
    experiment = experiment_of(step, replay.experiment, trust_code)
    race = Race(Run(experiment, step.dataset(experiment)))
    for _ in range(replay.pins):
        race.pin()
    return race


def experiment_of(step: Step, stored: Json, trust_code: bool = False) -> Experiment:
    """On the lesson's own copy of the data."""
    try:
        experiment = restore_experiment(stored, trust_code)
    except (KeyError, TypeError, AttributeError):
        raise InputError("The run that was handed in makes no sense.") from None
    is_carried = isinstance(step.experiment.data, DataFile | Given)
    if is_carried != isinstance(experiment.data, Given):
        raise InputError("The run that was handed in is on other data.")
    return experiment.edit(data=step.experiment.data) if is_carried else experiment


def step_of(step: Step, replay: Replay) -> Step:
    """To open a student's run in the window."""
    script = step.script.edit(at=replay.step, race=False, question=None, number=None, written=None, challenge=None)
    return replace(step, script=script, experiment=experiment_of(step, replay.experiment), pins=())


def _against(asked: Number, text: str, right: float, is_share: bool = False) -> Verdict:
    """A share that is typed as 85 can only be 85%."""
    try:
        typed = typed_number(text)
    except InputError as error:
        return Verdict(False, str(error))
    typed = typed / 100 if is_share and typed > 1 else typed
    room = asked.tolerance * (abs(right) if asked.is_relative else 1) + 1e-9 * abs(right)
    return Verdict(abs(typed - right) <= room, f"The answer is {number(right)}.")


def _standing(step: Step, challenge: Challenge, snapshot: Snapshot) -> str:
    if is_to_write(step) and snapshot.learner.source is None:
        return "It is a built-in model, not a learner of their own."
    facts = Facts(snapshot)
    values = ((name, facts.get(name)) for name in dict.fromkeys(name for name, _, _ in challenge.goal))
    found = [f"{name} is {number(value) if isinstance(value, float) else value}" for name, value in values]
    return f"At step {snapshot.step:,}, {listed(found)}."
