"""From a step to its runs, and a pupil's actions without a window."""

from collections.abc import Iterator, Sequence

from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.engine.changes import DataChange, Move
from mlexplorer.engine.curves import next_recorded
from mlexplorer.engine.race import Race, rivals_of
from mlexplorer.engine.run import Run
from mlexplorer.workspace import revisions
from mlexplorer.workspace.lessons.lesson import Action, Moment, Step, Variant
from mlexplorer.workspace.lessons.patches import patched


def opened(step: Step, progress: Progress = unwatched) -> Race:
    """As the pupil first sees it. It trains, so it is no work for the window's thread."""
    script, dataset = step.script, step.dataset()
    race = Race(Run(step.experiment, dataset))
    for pin in step.pins:
        run = Run(pin.experiment, step.dataset(pin.experiment))
        if not script.race:
            bring_to(run, pin.at, progress)
        race.pin(run, pin.name, racing=script.race)
    if script.race and not step.pins and race.run.stage.learner.race:
        race.start_race(rivals_of(race.run.snapshot())[1])
    for runner in race.runners:
        bring_to(runner, script.at, progress)
    return race


def bring_to(run: Run, moment: Moment, progress: Progress = unwatched) -> None:
    for _ in passing(run, moment):
        progress(min(1.0, run.step / (run.stage.step_limit if moment == "end" else max(1, moment))))


def passing(run: Run, moment: Moment) -> Iterator[None]:
    """Takes the run there, and yields at each step that the curves record. A numbered step may lie past a limit."""
    arrived = False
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
