"""Whether conditions hold of a run, and whether a challenge is met."""

import math
import operator
from decimal import Decimal, InvalidOperation
from typing import Any, TypeGuard

import numpy as np

from mlexplorer.core.settings import given
from mlexplorer.data.sources import DataFile, Given
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.workspace.lessons.facts import STEADY, Facts
from mlexplorer.workspace.lessons.lesson import Challenge, Condition, Reference, Relation, Step
from mlexplorer.workspace.lessons.patches import DATA, MODEL, TARGET, controls_of, controls_used

_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def sides(condition: Condition, facts: Facts, other: Facts | None = None) -> tuple[Any, Any]:
    """None stands for a fact that the run does not have."""
    name, _, wanted = condition
    if not isinstance(wanted, Reference):
        return facts.get(name), wanted
    whose = facts if wanted.own else other
    value = whose.get(wanted.own or wanted.other or "") if whose else None
    return facts.get(name), value * wanted.times if is_number(value) else value


def holds(condition: Condition, facts: Facts, other: Facts | None = None) -> bool:
    value, wanted = sides(condition, facts, other)
    return compare(value, condition[1], wanted)


def compare(value: Any, relation: Relation, wanted: Any) -> bool:
    if value is None or wanted is None:
        return False
    if relation in ("has", "lacks"):
        can_hold = isinstance(value, list) or (isinstance(value, str) and isinstance(wanted, str))
        return can_hold and (wanted in value) == (relation == "has")
    both_numbers = is_number(value) and is_number(wanted)
    if relation in ("=", "!="):
        same = math.isclose(value, wanted, rel_tol=1e-9, abs_tol=1e-12) if both_numbers else value == wanted
        return bool(same) == (relation == "=")
    if relation == "~":
        return is_number(value) and _rounds_to(value, wanted)
    return both_numbers and bool(_ORDERS[relation](value, wanted))


def is_number(value: Any) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e308


def is_to_write(step: Step) -> bool:
    return step.script.challenge is not None and step.script.challenge.starter is not None


def off_limits(step: Step, snapshot: Snapshot) -> set[str]:
    """The controls that were used but do not count for the step's challenge. Other data never counts."""
    if isinstance(step.experiment.data, DataFile | Given) and snapshot.dataset is not step.carried:
        return {DATA}
    used = controls_used(step.experiment, snapshot.experiment, step.dataset())
    if is_to_write(step) and snapshot.learner.source is not None:
        used -= {MODEL, *snapshot.learner.controls()}
    return used - (set(step.script.controls) - {DATA, TARGET})


def off_limits_in_words(step: Step, snapshot: Snapshot) -> list[str]:
    labels = controls_of(snapshot.experiment)
    return [labels.get(name, name).lower() for name in sorted(off_limits(step, snapshot))]


def is_met(step: Step, snapshot: Snapshot) -> bool:
    challenge = step.script.challenge
    if is_to_write(step) and (snapshot.learner.source is None or snapshot.learner.is_unrun):
        return False
    return challenge is not None and reaches_goal(challenge, snapshot) and not off_limits(step, snapshot)


def reaches_goal(challenge: Challenge, snapshot: Snapshot) -> bool:
    facts = Facts(snapshot)
    in_time = challenge.within is None or snapshot.step <= challenge.within
    if in_time and all(holds(condition, facts) for condition in challenge.goal):
        return True
    if challenge.within is None:
        return False
    # A fast run is past the deadline before a frame is drawn, so the curves are asked how it stood then.
    curves = snapshot.curves
    good = (curves.steps >= snapshot.stage.since) & (curves.steps <= min(challenge.within, snapshot.step))
    for condition in challenge.goal:
        name, relation, wanted = condition
        group, _, measure = name.partition(".")
        if (group, measure) in curves.series and not isinstance(wanted, Reference):
            values = curves.series[group, measure][good].tolist()
            good[good] = np.array([compare(value, relation, wanted) for value in values], dtype=bool)
        elif group not in STEADY or not holds(condition, facts):
            return False
    return bool(good.any())


def _rounds_to(value: float, written: Any) -> bool:
    """To as many decimals as were written. "2.70" in quotes keeps its zero."""
    try:
        wanted = Decimal(str(written))
        return abs(Decimal(value) - wanted) <= Decimal("0.5").scaleb(int(wanted.as_tuple().exponent))
    except (InvalidOperation, ArithmeticError, ValueError):
        return False


def has_tried(step: Step, snapshot: Snapshot, opened_at: int) -> bool:
    """Whether the experiment that settles the step's question has been run."""
    question = given(step.script.question)
    if not question.experiment:
        return True
    if question.seen:
        return reaches_goal(Challenge(text="", goal=question.seen), snapshot)
    has_moved = snapshot.step != opened_at or snapshot.experiment != step.experiment
    return has_moved and all(runner.outcome for runner in snapshot.runners)
