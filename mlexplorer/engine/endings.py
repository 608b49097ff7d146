"""The reasons for which a run ends, other than its learner being done."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import isfinite, nan
from typing import Any

import numpy as np

from mlexplorer.core.learner import Outcome
from mlexplorer.core.scores import ACCURACY, R2, Measure, Scores
from mlexplorer.core.settings import given
from mlexplorer.core.wording import counted
from mlexplorer.data.split import Part
from mlexplorer.engine.curves import CurveLog
from mlexplorer.engine.problem import TRAIN, VALIDATION
from mlexplorer.engine.stages import Stage
from mlexplorer.engine.table_problem import TableProblem

_BLOWN_UP, _FAR_TOO_HIGH = 1e9, 10
_NOTICEABLY_WORSE, _NOTICEABLY_FEWER_RIGHT, _CLEAR_LEAD = 1.02, 0.02, 0.05
_CLEARLY_WORSE, _CLEARLY_LEARNED, _MEMORIZED = 1.25, 0.8, 0.25


@dataclass(frozen=True)
class Ending:
    outcome: Outcome
    rest: int
    """Where the cursor comes to rest: the last step, or the best one after an early stop."""


def has_blown_up(scores: Mapping[str, Scores], curves: CurveLog) -> bool:
    training, losses = scores[TRAIN], curves.series(TRAIN, "loss")
    if not all(map(isfinite, training.values())):
        return True
    return len(losses) > 0 and training.get("loss", 0.0) > _BLOWN_UP * (abs(losses[0]) or 1.0)


def blown_up(stage: Stage, step: int) -> Outcome:
    cause, remedy = stage.learner.after_blow_up(stage.problem.task)
    return Outcome("diverged", f"The loss blew up at {stage.learner.step_name} {step:,}: {cause}.", remedy)


def out_of_steps(stage: Stage, state: Any, step: int) -> Outcome:
    reason, remedy = stage.learner.at_limit(state, stage.problem.task)
    message = f"Stopped at the limit of {counted(step, stage.learner.step_name)}. {reason}"
    # Steps that overshoot need not overflow: a network's units saturate instead. Either way it has to go back.
    overshot = remedy is not None and remedy == stage.learner.after_blow_up(stage.problem.task)[1]
    return Outcome("diverged" if overshot else "stopped", message.strip(), remedy, resumable=True)


def early_stop(stage: Stage, measure: Measure, curves: CurveLog, is_at_limit: bool) -> Ending | None:
    """Only what has happened since the last live change counts, so that a change gets its own chance."""
    rule = stage.stop
    steps, first = curves.steps, int(np.searchsorted(curves.steps, stage.since))
    values = curves.series(VALIDATION, measure.key)[first:]
    if not len(values) or np.isnan(values).any():
        return None
    best = int(values.argmax() if measure.higher_is_better else values.argmin())
    rest = int(steps[first + best])
    ends_overfitted = rule.early == "best" and is_at_limit and _has_overfitted(measure, curves, first + best)
    if steps[-1] - rest < given(rule.patience) * stage.steps_per_epoch and not ends_overfitted:
        return None
    if rule.early != "on" and not ends_overfitted:
        # Before a network has found the pattern, its validation loss often rises for a while and then recovers.
        learned = values[best] < _CLEARLY_LEARNED * curves.series(VALIDATION, measure.key)[0]
        fitted = curves.series(TRAIN, measure.key)
        learned = learned or fitted[-1] < _MEMORIZED * fitted[0]
        if measure.higher_is_better or not learned or values[-1] < _CLEARLY_WORSE * values[best]:
            return None
    is_own_unit = stage.steps_per_epoch == 1 and stage.learner.step_name != "step"
    waited = counted(
        int(steps[-1] - rest) // stage.steps_per_epoch, stage.learner.step_name if is_own_unit else "epoch"
    )
    message = (
        f"Validation {measure.label} was best at {stage.learner.step_name} {rest:,} and had not improved "
        f"{waited} later, so training stopped early and went back there."
    )
    cause, remedy = stage.learner.after_blow_up(stage.problem.task)
    if remedy and getattr(stage.learner, remedy.setting) > _FAR_TOO_HIGH * remedy.value:
        # Where even the best step is poor, the damage was done before it, and a lower rate has to start over.
        ruined = not measure.higher_is_better and values[best] > values[0] / 2
        message += f" Most likely {cause}."
        return Ending(Outcome("diverged" if ruined else "stopped", message, remedy, resumable=True), rest)
    if rest == 0:
        message += " No step improved on the start: what it learns from the training rows does not carry over."
    return Ending(Outcome("stopped", message, resumable=True), rest)


def with_verdict(ending: Ending, stage: Stage, scores: Mapping[str, Scores], curves: CurveLog) -> Ending:
    """A run can arrive where it was heading, and still predict worse than no model at all."""
    problem = stage.problem
    if not isinstance(problem, TableProblem) or ending.rest != curves.steps[-1]:
        return ending
    key = ACCURACY.key if problem.classes else R2.key
    lead = {
        part: own.get(key, nan) - problem.baseline(Part[part.upper()]).get(key, nan) for part, own in scores.items()
    }
    if not lead.get(VALIDATION, nan) < -_NOTICEABLY_FEWER_RIGHT < _CLEAR_LEAD < lead.get(TRAIN, nan):
        return ending
    message = "It beats the baseline on the training rows, and not on the validation rows."
    curve = curves.series(VALIDATION, key)
    if len(curve) and curve.max() - curve[-1] + lead[VALIDATION] > _NOTICEABLY_FEWER_RIGHT:
        message += f" It did best there at {stage.learner.step_name} {curves.steps[curve.argmax()]:,}."
    return replace(ending, outcome=replace(ending.outcome, message=f"{ending.outcome.message} {message}"))


def _has_overfitted(measure: Measure, curves: CurveLog, best: int) -> bool:
    """Since the best step. A few confident mistakes raise a classifier's loss even as it gets more rows right."""
    losses, right = curves.series(VALIDATION, measure.key), curves.series(VALIDATION, ACCURACY.key)
    is_less_right = len(right) > 0 and right[best] < right[-1] - _NOTICEABLY_FEWER_RIGHT
    fitted = curves.series(TRAIN, measure.key)
    have_parted = fitted[-1] < fitted[best] and losses[-1] > _NOTICEABLY_WORSE * losses[best]
    return not measure.higher_is_better and bool(have_parted) and not is_less_right
