"""From a step to its runs, and a pupil's actions without a window."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.data.dataset import Dataset
from mlexplorer.engine.changes import DataChange, Move
from mlexplorer.engine.curves import Curves, next_recorded
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.race import Race, rivals_of
from mlexplorer.engine.run import Past, Run
from mlexplorer.learners import json_of, learner_from_json
from mlexplorer.workspace import revisions
from mlexplorer.workspace.lessons.lesson import Action, Lesson, Moment, Step, Variant
from mlexplorer.workspace.lessons.patches import patched


def opened(step: Step, progress: Progress = unwatched) -> Race:
    """As the pupil first sees it. It trains, so it is no work for the window's thread."""
    script, dataset = step.script, step.dataset()
    race = Race(_run_of(step.experiment, dataset))
    for pin in step.pins:
        run = _run_of(pin.experiment, step.dataset(pin.experiment))
        if not script.race:
            bring_to(run, pin.at, progress)
        race.pin(run, pin.name, racing=script.race)
    if script.race and not step.pins and race.run.stage.learner.race:
        race.start_race(rivals_of(race.run.snapshot())[1])
    for runner in race.runners:
        bring_to(runner, script.at, progress)
    return race


def _run_of(experiment: Experiment, dataset: Dataset) -> Run:
    """Code that may not run has nothing to show but its data."""
    nothing = Past(0, 0, {0: None}, Curves(np.zeros(1, np.intp), {}, (None,)), None, at_rest=True, resumed=False)
    return Run(experiment, dataset, nothing if experiment.learner.is_unrun else None)


def with_allowed_code(lesson: Lesson) -> Lesson:
    """With the real learner wherever its code has been run since the lesson was opened."""

    def again(experiment: Experiment) -> Experiment:
        return experiment.edit(learner=learner_from_json(json_of(experiment.learner)))

    return replace(lesson, steps=tuple(step.with_each_run(again) for step in lesson.steps))


def bring_to(run: Run, moment: Moment, progress: Progress = unwatched) -> None:
    for _ in passing(run, moment):
        progress(min(1.0, run.step / (run.stage.step_limit if moment == "end" else max(1, moment))))


def passing(run: Run, moment: Moment) -> Iterator[None]:
    """Takes the run there, and yields at each step that the curves record. A numbered step may lie past a limit."""
    arrived = run.stage.learner.is_unrun
    while not arrived:
        stride = next_recorded(run.step, run.stage.curve_stride) - run.step
        if moment == "end":
            run.advance(stride)
            arrived = run.outcome is not None
        else:
            arrived = run.reach(moment, stride)
        yield


def variant_run(step: Step, variant: Variant) -> Run:
    experiment = patched(step.experiment, variant.set)
    run = Run(experiment, step.dataset(experiment))
    bring_to(run, step.script.at if variant.at is None else variant.at)
    return acted(step, run, variant.do)


def acted(step: Step, run: Run, actions: Sequence[Action]) -> Run:
    """Each change is made as the window makes it: a live setting at the present step, any other from the start."""
    race = Race(run)
    for action in actions:
        if action.rewind is not None:
            race.seek(action.rewind)
        for key, value in action.set.items():
            experiment, now = race.run.experiment, race.run.step
            if key in experiment.learner.controls():
                experiment = revisions.with_setting(experiment, key, value, now)
            else:
                experiment = patched(experiment if key == "stop" else experiment.restarted(now), {key: value})
            race.open(experiment, step.dataset(experiment))
        moves = [Move(step=race.run.step, handle=handle, values=values) for handle, values in action.move.items()]
        edits = [DataChange(step=race.run.step, point=point) for point in action.points]
        changes: list[Move | DataChange] = [*moves, *edits]
        for change in changes:
            race.open(race.run.experiment.with_change(change), race.run.dataset)
        if action.play is not None:
            bring_to(race.run, action.play)
    return race.run
