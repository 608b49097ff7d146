"""A run with its past: curves, checkpoints, and how it ended. Nothing is trained to bring it back."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, JsonValue

from mlexplorer.core.arrays import thinned
from mlexplorer.core.learner import Outcome, Remedy
from mlexplorer.core.settings import Settings
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.worlds import World
from mlexplorer.engine.checkpoints import size_of
from mlexplorer.engine.curves import Curves
from mlexplorer.engine.endings import Ending
from mlexplorer.engine.experiment import Experiment, StopRule
from mlexplorer.engine.problem import Problem
from mlexplorer.engine.run import Past, Run
from mlexplorer.engine.setups import prepare
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.stages import Stages
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.workspace.project import version_1
from mlexplorer.workspace.project.archive import Json, Reader, Writer, require
from mlexplorer.workspace.project.experiments import store_experiment
from mlexplorer.workspace.project.problems import restore_problem, store_problem
from mlexplorer.workspace.project.states import restore_state, store_state

MOST_CHECKPOINTS = 128
CHECKPOINT_BYTES = 16 * 2**20
_NO_TRACE = -1
Step = Annotated[int, Field(ge=0, le=2**53)]


@dataclass(frozen=True, eq=False)
class CapturedRun:
    """Nothing in it changes, so any thread may store it."""

    snapshot: Snapshot
    past: Past

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls(run.snapshot(), run.past())


class _StoredEnding(Settings):
    status: Literal["converged", "stopped", "diverged", "waiting"]
    message: str
    remedy: Remedy | None
    resumable: bool
    rest: Step
    reached: bool


class _StoredRun(Settings):
    experiment: Json
    automatic: dict[str, JsonValue]
    """What the automatic settings had come to."""
    stop: StopRule | None
    """With its automatic settings filled in."""
    problem: Json | None
    """None in a world."""
    scores: dict[str, dict[str, float]]
    step: Step
    frontier: Step
    states: tuple[tuple[Step, Any], ...]
    curves: Json
    ending: _StoredEnding | None
    resumed: bool


def store_run(archive: Writer, captured: CapturedRun) -> Json:
    snapshot, past, ending = captured.snapshot, captured.past, captured.past.ending
    at_hand = snapshot.scores if snapshot.step == past.step and not snapshot.learner.is_unrun else {}
    return {
        "experiment": store_experiment(snapshot.experiment, snapshot.dataset),
        "automatic": _automatic(snapshot),
        "stop": snapshot.stage.stop.model_dump(mode="json"),
        "problem": store_problem(archive, snapshot.table) if isinstance(snapshot.problem, TableProblem) else None,
        "scores": {part: {key: float(v) for key, v in scores.items()} for part, scores in at_hand.items()},
        "step": int(past.step),
        "frontier": int(past.frontier),
        "states": [
            (int(step), store_state(archive, past.states[step], snapshot.learner))
            for step in _steps_worth_keeping(past)
        ],
        "curves": _store_curves(archive, past.curves),
        "ending": ending and {**asdict(ending.outcome), "rest": int(ending.rest), "reached": past.at_rest},
        "resumed": bool(past.resumed),
    }


def restore_run(archive: Reader, description: Json, experiment: Experiment, dataset: Dataset) -> tuple[Run, bool]:
    """The run, and whether it shows the very scores that it was saved with."""
    stored = _StoredRun.model_validate(description)
    if archive.version == 1:
        experiment = version_1.spelled_out(experiment, dataset)
    problem = _problem(archive, stored.problem, experiment, dataset)
    experiment = _as_settled_then(experiment, dataset, problem, stored)
    first = Stages(experiment, problem).at(0)
    states = {step: restore_state(archive, state, first) for step, state in stored.states}
    if archive.version == 1:
        states = {step: version_1.state(state, first) for step, state in states.items()}
    curves, ending = _restore_curves(archive, stored.curves), None
    require({0, stored.step, int(curves.steps[-1])} <= states.keys(), "a saved state is missing")
    stage = Stages(experiment, problem).at(last := int(curves.steps[-1]))
    furthest = math.inf if stage.learner.is_unrun else 2 * last + (1 if stage.obstacle else stage.curve_stride)
    require(max(states) <= stored.frontier <= furthest, "its timeline does not add up")
    if end := stored.ending:
        require(end.rest <= stored.frontier, "its timeline does not add up")
        ending = Ending(Outcome(end.status, end.message, end.remedy, end.resumable), end.rest)
    past = Past(stored.step, stored.frontier, states, curves, ending, bool(end and end.reached), stored.resumed)
    run = Run(experiment, dataset, past, problem)
    snapshot = run.snapshot()
    if (trace := snapshot.model.trace()) is not None:
        require(
            all(old is None or old.shape == trace.shape for old in curves.traces), "its path does not fit its model"
        )
    return run, _same(snapshot.scores, stored.scores)


def _problem(archive: Reader, stored: Json | None, experiment: Experiment, dataset: Dataset) -> Problem:
    require((stored is None) == isinstance(experiment.data, World), "its split is missing")
    if stored is None:
        return prepare(experiment, dataset)
    if archive.version == 1:
        problem = version_1.problem(experiment, dataset, archive.array(stored["parts"], "i", 1))
    else:
        problem = restore_problem(archive, stored, experiment, dataset)
    problem.keep_split(experiment, dataset)
    return problem


def _as_settled_then(experiment: Experiment, dataset: Dataset, problem: Problem, stored: _StoredRun) -> Experiment:
    """Where this release would choose otherwise, the saved choice stands: the states were made with it."""
    if type(problem) is TableProblem:
        choice, split = problem.choice, problem.split
        if experiment.features.spelled_out(dataset) != choice:
            experiment = experiment.edit(features=choice)
        if experiment.split.settled(choice.extended(dataset), choice.inputs, experiment.learner.holds_out) != split:
            experiment = experiment.edit(split=split.edit(is_asked=True))
    if experiment.learner.is_unrun:
        automatic = {key: value for key, value in stored.automatic.items() if key in experiment.learner.controls()}
        return experiment.edit(learner=experiment.learner.edit(**automatic), stop=stored.stop or experiment.stop)
    while True:  # one setting put back can change what is chosen for another
        chosen = Stages(experiment, problem).at(stored.step).learner.model_dump(mode="json")
        differing = {key: value for key, value in stored.automatic.items() if not _same(chosen[key], value)}
        if (learner := experiment.learner.edit(**differing)) == experiment.learner:
            break
        experiment = experiment.edit(learner=learner)
    stage = Stages(experiment, problem).at(stored.step)
    if stored.stop is None:
        return version_1.with_its_stop_rule(experiment, stage)
    return experiment if stored.stop == stage.stop else experiment.edit(stop=stored.stop)


def _steps_worth_keeping(past: Past) -> list[int]:
    steps = sorted(past.states)
    room = CHECKPOINT_BYTES // max(1, *(size_of(state, past.states[0]) for state in past.states.values()))
    spread = [steps[index] for index in thinned(len(steps), min(MOST_CHECKPOINTS, room))]
    needed = {0, past.step, int(past.curves.steps[-1]), past.ending.rest if past.ending else 0}
    return sorted({*spread, *needed} & past.states.keys())


def _automatic(snapshot: Snapshot) -> Json:
    experiment, settled = snapshot.experiment, snapshot.learner.model_dump(mode="json")
    changed = experiment.live_settings()
    return {key: settled[key] for key, value in experiment.learner if value is None and key not in changed}


def _same(now: Any, saved: Any) -> bool:
    """But for the rounding of another machine."""
    if isinstance(now, Mapping):
        return all(_same(now[key], saved[key]) for key in now.keys() & saved.keys())
    if isinstance(now, float) and isinstance(saved, float):
        return math.isclose(now, saved, rel_tol=1e-4, abs_tol=1e-12)
    return bool(now == saved)


def _store_curves(archive: Writer, curves: Curves) -> Json:
    lengths = [_NO_TRACE if trace is None else len(trace) for trace in curves.traces]
    traces = [trace for trace in curves.traces if trace is not None]
    return {
        "steps": archive.add(curves.steps),
        "series": [(part, measure, archive.add(values)) for (part, measure), values in curves.series.items()],
        "trace_lengths": archive.add(np.array(lengths, np.int64)),
        "traces": archive.add(np.concatenate(traces) if traces else np.zeros(0)),
    }


def _restore_curves(archive: Reader, stored: Json) -> Curves:
    steps, lengths = (archive.array(stored[key], "i", 1).astype(np.intp) for key in ("steps", "trace_lengths"))
    series = {(str(part), str(measure)): archive.array(name, "f", 1) for part, measure, name in stored["series"]}
    joined, ends = archive.array(stored["traces"], "f"), np.cumsum(lengths.clip(0))
    require(0 < len(steps) <= 100_000 and len(series) <= 100, "its curves are of an impossible size")
    require(steps[0] == 0 and (np.diff(steps) > 0).all(), "its curves are out of order")
    require(ends[-1] == len(joined), "its curves differ in length")
    require(all(len(values) == len(steps) for values in (lengths, *series.values())), "its curves differ in length")
    traces = (None if length < 0 else joined[end - length : end] for length, end in zip(lengths, ends, strict=True))
    return Curves(steps, series, tuple(traces))
