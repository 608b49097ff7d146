"""Plays a step without a display, and says what is wrong with it."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.engine.setups import learners
from mlexplorer.workspace.lessons.conditions import holds, is_met, is_number, off_limits, sides
from mlexplorer.workspace.lessons.facts import Facts
from mlexplorer.workspace.lessons.formulas import drawn
from mlexplorer.workspace.lessons.lesson import Challenge, Claim, Step, Variant
from mlexplorer.workspace.lessons.markup import FORMULA, formulas_in
from mlexplorer.workspace.lessons.patches import MODEL, controls_of
from mlexplorer.workspace.lessons.playing import acted, opened, passing, variant_run

_NUMBER = re.compile(r"(?<![\w.])(\d+(?:,\d{3})*(?:\.\d+)?(?:e-?\d+)?)(\\?%)?(?!-?D\b|\d)")
_STRUCTURAL = 0, 1, 2
"""In a formula, as in 1/n or x squared."""


def faults(step: Step) -> list[str]:
    try:
        return [*_setup(step), *_claims(step), *_numbers(step), *_challenge(step), *_fact(step)]
    except InputError as error:
        return [str(error)]


def _setup(step: Step) -> Iterator[str]:
    script, race = step.script, opened(step)
    if script.at not in ("end", race.clock):
        yield f"It should open at step {script.at}, but the run ends at {race.clock}."
    if len(race.shown_pins) < len(step.pins):
        yield "A pin is on other data, so it would not be seen."
    known = set(controls_of(step.experiment))
    if MODEL in script.controls:
        known |= {key for learner in learners().values() for key in learner.controls()}
    yield from (f"There is no control named '{name}'." for name in script.controls if name not in known)
    for text in script.texts_and_choices:
        yield from (f"The formula ${latex}$ cannot be drawn." for latex in formulas_in(text) if not drawn(latex))


def _claims(step: Step) -> Iterator[str]:
    texts, runs = [_flat(text) for text in step.script.texts], dict[str, Facts]()

    def facts_of(variant: Variant) -> Facts:
        key = variant.model_dump_json(include=set(Variant.model_fields))
        if key not in runs:
            run = variant_run(step, variant)
            if not variant.do and variant.at not in (None, "end", run.step):
                raise InputError(f"A claim is about step {variant.at}, but its run ends at {run.step}.")
            runs[key] = Facts(run.snapshot(), variant.point)
        return runs[key]

    for claim in step.script.claims:
        if not claim.quote.strip() or not any(_flat(claim.quote) in text for text in texts):
            yield f"No text says '{claim.quote}'."
        facts, other = facts_of(claim), facts_of(claim.other) if claim.other else None
        for condition in claim.holds:
            if not holds(condition, facts, other):
                value, wanted = sides(condition, facts, other)
                known = f" The facts are {', '.join(facts.listed())}." if value is None else ""
                yield f"'{claim.quote}' is false: {condition[0]} is {value!r}, not {condition[1]} {wanted!r}.{known}"


def _numbers(step: Step) -> Iterator[str]:
    """A number is covered by a claim that quotes it and uses it, by the challenge's own terms, or by a setting."""
    script, snapshot = step.script, variant_run(step, Variant(at=0)).snapshot()
    settings = [getattr(snapshot.learner, key) for key in snapshot.learner.applicable()]
    for experiment in step.experiment, *(pin.experiment for pin in step.pins):
        parts = experiment.learner, experiment.features, experiment.stop, *experiment.changes
        settings += [part.model_dump(exclude_defaults=True) for part in parts]
        settings += [getattr(experiment.data, key) for key in experiment.data.controls()]
    challenge = script.challenge
    for text in map(_flat, script.texts):
        terms = challenge.model_dump() if challenge and text in map(_flat, (challenge.text, challenge.hint)) else {}
        formulas = [match.span() for match in FORMULA.finditer(text)]
        for match in _NUMBER.finditer(text):
            value, is_share = float(match[1].replace(",", "")), bool(match[2])
            if value in _STRUCTURAL and not is_share and any(a <= match.start() < b for a, b in formulas):
                continue
            quoting = [claim.model_dump(exclude_defaults=True) for claim in script.claims if _quotes(claim, match)]
            covers = [*_numbers_in([quoting, terms]), *(() if is_share else _numbers_in([settings, script.at]))]
            meant = value / 100 if is_share else value
            if value not in script.given and not any(abs(abs(cover) - meant) <= 1e-9 * meant for cover in covers):
                around = text[max(0, match.start() - 25) : match.end() + 25]
                yield f"No claim or setting covers the number {match[0]} in '…{around}…'."


def _quotes(claim: Claim, number: re.Match[str]) -> bool:
    places = re.finditer(re.escape(_flat(claim.quote)), number.string)
    return any(place.start() <= number.start() and number.end(1) <= place.end() for place in places)


def _numbers_in(value: Any) -> Iterator[float]:
    if isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _numbers_in(item)
    elif is_number(value) or (isinstance(value, str) and re.fullmatch(r"-?[\d.]+(e-?\d+)?", value)):
        yield float(value)


def _challenge(step: Step) -> Iterator[str]:
    if not (challenge := step.script.challenge):
        return
    if ease := too_easy(step, challenge):
        yield ease
    if challenge.starter is not None:
        return  # its solution is code, which a lesson does not run
    if not challenge.solution:
        yield "The challenge has no solution."
        return
    solved = acted(step, opened(step).run, challenge.solution).snapshot()
    if hidden := off_limits(step, solved):
        yield f"The solution uses {', '.join(sorted(hidden))}, which the step does not allow."
    elif not is_met(step, solved):
        facts = Facts(solved)
        found = ", ".join(f"{name} is {facts.get(name)!r}" for name, _, _ in challenge.goal)
        yield f"The solution does not meet the challenge: at step {solved.step}, {found}."


def _fact(step: Step) -> Iterator[str]:
    if (number := step.script.number) and number.fact:
        facts = Facts(variant_run(step, Variant(at="end" if number.at_end else None)).snapshot())
        if not is_number(facts.get(number.fact)):
            yield f"The run has no number named {number.fact}. The facts are {', '.join(facts.listed())}."


def too_easy(step: Step, challenge: Challenge, progress: Progress = unwatched) -> str | None:
    race = opened(step, progress)
    if is_met(step, race.snapshot()):
        return "The challenge is met as the step opens."
    if not challenge.play_is_enough:
        race.run.seek(0)
        for _ in passing(race.run, "end"):
            progress(min(1.0, race.run.step / race.run.stage.step_limit))
            if is_met(step, race.snapshot()):
                return f"The challenge is met by just pressing Play, at step {race.run.step}."
            if challenge.within is not None and race.run.step > challenge.within:
                break
    return None


def _flat(text: str) -> str:
    return " ".join(text.replace("**", "").split())
