"""The only mutable training object: a cursor on the timeline of one experiment."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import isfinite
from typing import Any, Self

import numpy as np

from mlexplorer.core.errors import UnrunCodeError
from mlexplorer.core.learner import Outcome
from mlexplorer.core.model import Classifier, Cutoff, Model, Recorded
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.core.scores import Scores
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import counted
from mlexplorer.data.dataset import Dataset
from mlexplorer.engine import endings
from mlexplorer.engine.checkpoints import Checkpoints
from mlexplorer.engine.curves import CurveLog, Curves, next_recorded
from mlexplorer.engine.endings import Ending
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.measures import with_headline
from mlexplorer.engine.problem import Problem
from mlexplorer.engine.setups import prepare
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.stages import Stage, Stages
from mlexplorer.engine.table_problem import TableProblem

# Overflow is an outcome here, found by looking at the scores, and no cause for a warning.
_quietly = np.errstate(all="ignore")
_LONGEST_REPLAY = 512
"""Late in a long run the curves have few points, and a seek should not have to replay from one."""
_CODE_NOT_RUN = Outcome("stopped", "Its code has not been run, so it goes no further than it was saved.")


@dataclass(frozen=True, eq=False)
class Past:
    """All that a run has been through: enough to take it up again without training."""

    step: int
    frontier: int
    states: Mapping[int, Any]
    """By step. Among them are step 0, the cursor's, and that of the last point of the curves."""
    curves: Curves
    ending: Ending | None
    at_rest: bool
    resumed: bool


class Run:
    """States are kept as they arrive at their step, before any hand has moved them there."""

    _as_opened: Past | None = None
    _has_glanced = False

    @_quietly
    def __init__(
        self, experiment: Experiment, dataset: Dataset, past: Past | None = None, prepared: Problem | None = None
    ) -> None:
        """`prepared` is this very experiment's problem, where that has been made already."""
        self.dataset = dataset
        self._unedited = prepared or prepare(experiment, dataset)
        self._begin(experiment, Stages(experiment, self._unedited), past)

    def _begin(self, experiment: Experiment, stages: Stages, past: Past | None = None) -> None:
        stage = stages.at(0)
        self._state = None if stage.obstacle or past else stage.learner.start(stage.problem.task, experiment.seed)
        self.experiment, self._stages = experiment, stages
        self.step = 0
        self._curves, self._checkpoints = CurveLog(), Checkpoints()
        if past:
            self._take_up(past)
        else:
            self._continue_from_cursor()

    def _continue_from_cursor(self) -> None:
        self.frontier = self.step
        self._ending: Ending | None = None
        self._at_rest = self._resumed = False
        self._snapshot: Snapshot | None = None
        self._recorded = self.step, self._state
        self._record()

    def _take_up(self, past: Past) -> None:
        self.step, self.frontier, self._state = past.step, past.frontier, past.states[past.step]
        self._curves, last = CurveLog(past.curves), int(past.curves.steps[-1])
        for step in sorted(past.states):
            self._checkpoints.offer(step, past.states[step])
        self._ending, self._at_rest, self._resumed = past.ending, past.at_rest, past.resumed
        self._snapshot, self._recorded = None, (last, past.states[last])
        if self.stage.learner.is_unrun:  # it can go to no other state, so it is saved again as it was opened
            self._as_opened = past
            self._ending, self._at_rest = Ending(_CODE_NOT_RUN, past.frontier), past.step == past.frontier

    def past(self) -> Past:
        if self._as_opened:
            return self._as_opened
        states = dict([*self._checkpoints.states(), self._recorded, (self.step, self._state)])
        return Past(self.step, self.frontier, states, self._curves.view(), self._ending, self._at_rest, self._resumed)

    @property
    def stage(self) -> Stage:
        return self._stages.at(self.step)

    @property
    def state(self) -> Any:
        return self._stages.with_moves(self._state, self.step)

    @property
    def outcome(self) -> Outcome | None:
        """Why it is not going on, while the cursor is where the run ended."""
        return self._ending.outcome if self._ending and self._at_rest else None

    @property
    def has_an_end(self) -> bool:
        """Whether it is known where it ends, wherever the cursor is."""
        return self._ending is not None

    @_quietly
    def advance(self, steps: int) -> None:
        """Replay up to the frontier and train beyond it, until `steps` are taken or the run ends."""
        goal = self.step + steps
        if not self._at_rest and (self.step < self.frontier or self._ending):
            self.seek(goal)
            self._come_to_rest()
        while self.step < goal and not self._ending:
            due = self._next_record()
            self._walk(min(goal, due, (self.step // _LONGEST_REPLAY + 1) * _LONGEST_REPLAY))
            self.frontier = self.step
            if self.step == due:
                self._check_and_record()
            elif self.step % _LONGEST_REPLAY == 0:
                self._checkpoints.offer(self.step, self._state)

    @_quietly
    def seek(self, step: int) -> None:
        """Go to a step already reached."""
        step = max(0, min(step, self.frontier))
        saved = self._recorded if self._recorded[0] <= step else self._checkpoints.at_or_before(step)
        if not saved[0] <= self.step <= step:
            self.step, self._state = saved
        self._walk(step)
        self._at_rest = self._ending is not None and step == self._ending.rest == self.frontier

    def finish(self, progress: Progress = unwatched) -> None:
        while not self.outcome:
            self.advance(max(1, next_recorded(self.step, self.stage.curve_stride) - self.step))
            if progress is not unwatched:
                progress(1.0 if self.outcome else self.step / self._last_step())

    def reach(self, step: int, most: int) -> bool:
        """Take at most `most` new steps towards `step`, through any resumable ending. Says whether that is all."""
        self.seek(step)
        if self.step < step:
            self.resume()
            self.advance(min(most, step - self.step))
        return self.step >= step or not (self._ending is None or self._ending.outcome.resumable)

    def resume(self) -> None:
        """Go on past a limit or an early stop."""
        if self._ending and self._ending.outcome.resumable:
            stopped_early = self._ending.rest < self.frontier or self.frontier % self.stage.step_limit != 0
            self._resumed = self._resumed or stopped_early
            self._ending, self._at_rest = None, False

    def first_difference(self, experiment: Experiment) -> int | None:
        """The first step that would go differently under an experiment with the same setup."""
        old, new = self._stages.changes, experiment.replayed_changes()
        same = next((i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
        return min((log[same].step for log in (old, new) if same < len(log)), default=None)

    @_quietly
    def revise(self, experiment: Experiment) -> None:
        """Take on other live changes or another stop rule, keeping the history that still holds."""
        if self._as_opened:
            raise UnrunCodeError(experiment.learner.name, experiment.learner.source)
        if experiment.threshold != self.experiment.threshold and experiment.trains_like(self.experiment):
            self.experiment, self._snapshot = experiment, None
            return
        differs, stages = self.first_difference(experiment), Stages(experiment, self._unedited)
        if differs == 0:
            self._begin(experiment, stages)
            return
        cursor, cut = self.step, self.frontier if differs is None else min(differs, self.frontier)
        stages.inherit(self._stages, before=cut)
        stages.at(cut)  # any refusal comes before anything has changed
        self.seek(cut)
        self.experiment, self._stages = experiment, stages
        self._curves, self._checkpoints = self._curves.before(cut), self._checkpoints.through(cut)
        self._continue_from_cursor()
        if cursor < cut:
            self.seek(cursor)

    def branch(self) -> Self:
        """An independent copy with the same history."""
        twin = copy.copy(self)
        twin._curves, twin._checkpoints = CurveLog(self._curves.view()), self._checkpoints.through(self.frontier)
        return twin

    @_quietly
    def snapshot(self, in_passing: bool = False) -> Snapshot:
        """`in_passing`, a model that is slow to score is given the scores of the curves' latest point."""
        known, stage = self._snapshot, self.stage
        is_same = known and (known.step, known.frontier, known.outcome) == (self.step, self.frontier, self.outcome)
        if known and is_same and (in_passing or not self._has_glanced):
            return known
        may_glance = in_passing and not (stage.obstacle or self.outcome or self.experiment.threshold)
        self._has_glanced = may_glance and stage.learner.is_slow_to_score(stage.problem.task)
        model, scores = self._glance() if self._has_glanced else self._look()
        if (
            scores
            and not self._has_glanced
            and not self._ending
            and self.step > self._recorded[0]
            and endings.has_blown_up(scores, self._curves)
        ):
            self._check_and_record(is_suspect=True)
            model, scores = self._look()
        if (cut := self._with_threshold(model)) is not model:  # only here, so that no curve or ending depends on it
            model, scores = cut, self.stage.problem.score(cut)
        if isinstance(problem := self.stage.problem, TableProblem) and not self._has_glanced:
            scores = with_headline(problem, model, scores)
        self._snapshot = Snapshot(
            self.experiment,
            self.dataset,
            self.stage,
            model,
            self.step,
            self._epochs_done(),
            self.frontier,
            _finite(scores),
            self._curves.view(),
            tuple(mark for mark in self._stages.marks if mark.step <= self.frontier),
            self.outcome,
            state=self.state,
        )
        return self._snapshot

    def _walk(self, goal: int) -> None:
        while self.step < goal:
            stage, stop = self.stage, int(min(goal, self._stages.next_change(self.step)))
            self._state = stage.learner.advance(self.state, stage.problem.task, stop - self.step)
            self.step = stop

    def _look(self, for_curves: bool = False) -> tuple[Model, dict[str, Scores]]:
        stage = self.stage
        if stage.obstacle:
            return Model(), {}
        model = stage.learner.view(self.state, stage.problem.task)
        if isinstance(model, Recorded):
            return model.having({key for _, key in self._curves.view().series}), self._recorded_scores(self.step)
        return model, stage.problem.score(model, model.batch_scores() if for_curves else None)

    def _glance(self) -> tuple[Model, dict[str, Scores]]:
        stage, steps = self.stage, self._curves.steps
        return stage.learner.view(self.state, stage.problem.task), self._recorded_scores(steps[steps <= self.step][-1])

    def _recorded_scores(self, step: int) -> dict[str, Scores]:
        """None between two points of the curves."""
        curves, scores = self._curves.view(), dict[str, Scores]()
        for (part, key), values in curves.series.items():
            own = scores.setdefault(part, {})
            for value in values[curves.steps == step]:
                own[key] = float(value)
        return scores

    def _with_threshold(self, model: Model) -> Model:
        threshold, task = self.experiment.threshold, self.stage.problem.task
        if (
            threshold
            and isinstance(model, Classifier)
            and isinstance(task, Samples)
            and threshold.positive in task.classes
        ):
            return model.with_threshold(Cutoff(task.classes.index(threshold.positive), threshold.value))
        return model

    def _last_step(self) -> int:
        """Where the run stops if nothing else stops it first."""
        limit, left = self.stage.step_limit, self._steps_asked_for()
        return self.step + left if left > 0 else (self.step // limit + 1) * limit

    def _epochs_done(self) -> float:
        stage = self.stage
        return 0.0 if stage.obstacle else stage.learner.epochs_done(self._state, stage.problem.task, self.step)

    def _steps_asked_for(self) -> int:
        """How many are left of a set number of epochs. Negative past them, or if none were set."""
        epochs = self.experiment.stop.epochs
        return -1 if epochs is None else round((epochs - self._epochs_done()) * self.stage.steps_per_epoch)

    def _next_record(self) -> int:
        due = min(next_recorded(self.step, self.stage.curve_stride), self._stages.next_change(self.step))
        early = (step for step in self.stage.early_points if step > self.step)
        return int(min(due, self._last_step(), *early))

    def _check_and_record(self, is_suspect: bool = False) -> None:
        """Between two records the run may already have ended. If so, find the very step."""
        looked = self._look(for_curves=not is_suspect)
        if not self.stage.obstacle and endings.has_blown_up(looked[1], self._curves):
            looked = self._look()
        if not self.stage.obstacle and endings.has_blown_up(looked[1], self._curves):
            self._bisect(lambda: endings.has_blown_up(self._look()[1], self._curves), stop_before=True)
            self.frontier = self.step
            if self.step > self._recorded[0]:
                self._record(judge=False)
            self._end(Ending(endings.blown_up(self.stage, self.step + 1), self.step))
        elif self.step > self._recorded[0] + 1 and self._learner_outcome():
            self._bisect(lambda: self._learner_outcome() is not None, stop_before=False)
            self.frontier = self.step
            self._record()
        else:
            self._record(looked)

    def _bisect(self, has_happened: Callable[[], bool], stop_before: bool) -> None:
        before, after = self._recorded, (self.step, self._state)
        while after[0] - before[0] > 1:
            self.step, self._state = before
            self._walk((before[0] + after[0]) // 2)
            if has_happened():
                after = self.step, self._state
            else:
                before = self.step, self._state
        self.step, self._state = before if stop_before else after
        self._checkpoints = self._checkpoints.through(self.step)

    def _record(self, looked: tuple[Model, dict[str, Scores]] | None = None, judge: bool = True) -> None:
        model, scores = looked or self._look(for_curves=True)
        self._curves.append(self.step, _finite(scores), model.trace())
        self._checkpoints.offer(self.step, self._state)
        self._recorded = self.step, self._state
        if judge and (ending := self._judge(model)):
            self._end(endings.with_verdict(ending, self.stage, scores, self._curves))

    def _learner_outcome(self) -> Outcome | None:
        stage = self.stage
        if stage.obstacle:
            return Outcome("waiting", stage.obstacle)
        if self._steps_asked_for() > 0:
            return None
        outcome = stage.learner.outcome(self.state, stage.problem.task)
        return None if outcome and outcome.resumable and self._resumed else outcome

    def _judge(self, model: Model) -> Ending | None:
        stage, rule = self.stage, self.experiment.stop
        if outcome := self._learner_outcome():
            return Ending(outcome, self.step)
        left = self._steps_asked_for()
        if rule.epochs is not None and left == 0:
            return Ending(Outcome("stopped", f"Ran for {counted(rule.epochs, 'epoch')}.", resumable=True), self.step)
        may_stop_early = stage.stop.early != "off" and not self._resumed and model.measures()
        is_at_limit = left < 0 and self.step > stage.since and self.step % stage.step_limit == 0
        if may_stop_early and (early := endings.early_stop(stage, model.measures()[0], self._curves, is_at_limit)):
            return early
        if is_at_limit:
            return Ending(endings.out_of_steps(stage, self.state, self.step), self.step)
        return None

    def _end(self, ending: Ending) -> None:
        self._ending = ending
        self._come_to_rest()

    def _come_to_rest(self) -> None:
        if self._ending and self.step == self.frontier:
            self.seek(self._ending.rest)
            self._at_rest = True


def _finite(scores: dict[str, Scores]) -> dict[str, Scores]:
    return {part: {key: value for key, value in values.items() if isfinite(value)} for part, values in scores.items()}
