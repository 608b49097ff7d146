"""The learner and the problem as they stand between two live changes."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor, inf, log10
from typing import Any

import numpy as np

from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import AnyLearner
from mlexplorer.core.wording import listed
from mlexplorer.engine.changes import DataChange, Move, SettingChange
from mlexplorer.engine.experiment import Experiment, StopRule
from mlexplorer.engine.problem import Problem

_STAGES_KEPT = 8


@dataclass(frozen=True, eq=False)
class Stage:
    since: int
    problem: Problem
    learner: AnyLearner
    """With its automatic settings filled in, unless there is an obstacle."""
    rule: StopRule
    obstacle: str | None
    ignored: tuple[str, ...] = ()
    """Labels of the settings that were given but do not apply."""

    @cached_property
    def steps_per_epoch(self) -> int:
        return 1 if self.obstacle else self.learner.steps_per_epoch(self.problem.task)

    @cached_property
    def step_limit(self) -> int:
        return 1 if self.obstacle else self.learner.step_limit(self.problem.task)

    @cached_property
    def pace(self) -> float:
        return self.learner.pace(self.problem.task)

    @cached_property
    def spans(self) -> dict[str, tuple[float, float]]:
        """Out to whole powers of ten, so that a painted point moves no slider; and within what each setting takes."""
        controls, spans = self.learner.controls(), {} if self.obstacle else self.learner.spans(self.problem.task)
        return {
            key: (
                max(10.0 ** floor(log10(low) + 1e-9), (controls[key].low or 0)),
                min(10.0 ** ceil(log10(high) - 1e-9), controls[key].high or inf),
            )
            for key, (low, high) in spans.items()
            if key in controls and 0 < low < high < inf and low < (controls[key].high or inf) / 10
        }

    @cached_property
    def curve_stride(self) -> int:
        return self.learner.curve_stride(self.problem.task)

    @cached_property
    def early_points(self) -> tuple[int, ...]:
        return self.learner.early_points(self.problem.task)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        if self.obstacle:
            return self.problem.notes
        ignored = [f"With these settings, {listed(self.ignored)} has no effect."] if self.ignored else []
        return *self.problem.notes, *self.learner.notes(self.problem.task), *ignored

    @cached_property
    def stop(self) -> StopRule:
        """With its automatic settings filled in."""
        rule = self.rule
        overfits = not self.obstacle and rule.epochs is None and self.learner.stops_early(self.problem.task)
        patience = max(10, self.step_limit // self.steps_per_epoch // 10) if overfits else 20
        return rule.edit(early=rule.early or ("best" if overfits else "off"), patience=rule.patience or patience)


@dataclass(frozen=True)
class Mark:
    """A live change, in words."""

    step: int
    text: str


class Stages:
    def __init__(self, experiment: Experiment, problem: Problem) -> None:
        self._experiment, self._unedited = experiment, problem
        self.changes = experiment.replayed_changes()
        self._steps = [change.step for change in self.changes]
        self._built: dict[int, Stage] = {}
        self._problems: dict[int, Problem] = {}
        self._shape: dict[str, Any] | None = None
        self.at(0)

    def inherit(self, other: "Stages", before: int) -> None:
        """Take over the work of a log that is the same up to a step."""
        shared = bisect_right(self._steps, before - 1)
        edits = sum(isinstance(change, DataChange) for change in self.changes[:shared])
        self._problems |= {count: problem for count, problem in other._problems.items() if count <= edits}

    def at(self, step: int) -> Stage:
        """With the changes made at `step` itself included."""
        if (count := bisect_right(self._steps, step)) not in self._built:
            if len(self._built) > _STAGES_KEPT:
                self._built, self._problems = {}, {}
            self._built[count] = self._build(count)
        return self._built[count]

    def next_change(self, step: int) -> float:
        count = bisect_right(self._steps, step)
        return self._steps[count] if count < len(self._steps) else float("inf")

    def with_moves(self, state: Any, step: int) -> Any:
        stage = self.at(step)
        if stage.since == step and not stage.obstacle:
            for change in self.changes[bisect_right(self._steps, step - 1) : bisect_right(self._steps, step)]:
                if isinstance(change, Move):
                    state = stage.learner.moved(state, stage.problem.task, change.handle, np.array(change.values))
        return state

    def _build(self, count: int) -> Stage:
        changes = self.changes[:count]
        edits = [change.point for change in changes if isinstance(change, DataChange)]
        if len(edits) not in self._problems:
            self._problems[len(edits)] = self._unedited.edited(edits)
        problem, since = self._problems[len(edits)], changes[-1].step if changes else 0
        base: AnyLearner = self._experiment.learner
        live = {change.setting: change.value for change in changes if isinstance(change, SettingChange)}
        try:
            if obstacle := problem.obstacle():
                raise InputError(obstacle)
            base.edit(**live).check(problem.task)
        except InputError as error:
            if not problem.is_draft:
                raise
            return Stage(since, problem, base.edit(**live), self._experiment.stop, str(error))
        if self._shape is None:
            # What is not live is settled once, so that no live change or hand edit can alter it.
            first = base.settled((problem if self._unedited.obstacle() else self._unedited).task)
            self._shape = {key: getattr(first, key) for key, control in base.controls().items() if not control.live}
        learner = base.edit(**self._shape, **live).settled(problem.task)
        fields, applicable = type(base).model_fields, learner.applicable()
        ignored = [
            control.label.lower()
            for key, control in base.controls().items()
            if key not in applicable and not base.is_unrun and getattr(base, key) != fields[key].default
        ]
        return Stage(since, problem, learner, self._experiment.stop, None, tuple(ignored))

    @cached_property
    def marks(self) -> tuple[Mark, ...]:
        """One for each step after the first at which something changed."""
        controls, texts = self._experiment.learner.controls(), dict[int, dict[str, None]]()
        values = dict(self.at(0).learner)
        for change in self.changes:
            text = "moved by hand" if isinstance(change, Move) else "points edited"
            if isinstance(change, SettingChange):
                control, old = controls[change.setting], values[change.setting]
                if change.value == old:
                    continue
                text = f"{control.label.lower()} {control.show(old)} → {control.show(change.value)}"
                values[change.setting] = change.value if change.step else old
            texts.setdefault(change.step, {})[text] = None
        return tuple(Mark(step, ", ".join(said)) for step, said in texts.items() if step)
