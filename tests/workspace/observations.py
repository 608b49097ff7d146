"""What a user would see of a saved run. The fixtures' JSON files hold this as it was when they were saved."""

from dataclasses import replace

import numpy as np

from mlexplorer.engine.report import report
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.workspace import predictions
from mlexplorer.workspace.lessons.playing import opened

PROBED_ROWS = 6


def of_race(race):
    return [of_run(run) for run in (race.run, *(pin.run for pin in race.pins))]


def of_lesson(lesson):
    return [of_race(opened(step)) for step in lesson.steps]


def of_run(run):
    """As it opens, rewound, trained on a little, and at its end. It moves the run."""
    snapshot = run.snapshot()
    seen = {"model": snapshot.learner.name, "opens": moment(run), "intercept": report(snapshot).get("intercept")}
    if isinstance(problem := snapshot.problem, TableProblem):
        seen["parts"] = "".join("tvs-"[part] for part in problem.parts[:400])
        seen["features"] = list(problem.features.space.names[:30])
        seen["predictions"] = None if predictions.objection(snapshot) else _predictions(snapshot)
    if not snapshot.stage.obstacle:
        run.seek(snapshot.step // 2)
        seen["rewound"] = moment(run)
        run.advance(snapshot.frontier - run.step + 7)
        seen["trained on"] = moment(run)
        is_chaotic = {"hidden", "filters", "perplexity", "context"} & snapshot.learner.controls().keys()
        if snapshot.learner.paradigm != "reinforcement" and not is_chaotic:
            run.finish()  # the others, over hundreds of steps, magnify another machine's rounding
            seen["ends"] = moment(run)
    return _rounded(seen)


def moment(run):
    return {"step": run.step, "status": run.outcome and run.outcome.status, "scores": run.snapshot().scores}


def _predictions(snapshot):
    """For the first rows, the last of which is given a gap in its first input."""
    rows = snapshot.table.table.take(np.arange(PROBED_ROWS))
    for name in snapshot.table.features.inputs[:: max(1, len(snapshot.table.features.inputs) - 1)]:
        column = rows.column(name)
        if column.kind != "image":
            gap = {"category": -1, "text": ""}.get(column.kind, np.nan)
            values = np.append(column.values[:-1], np.array([gap], column.values.dtype))
            rows = rows.with_columns(replace(column, values=values))
    table = predictions.predicted(snapshot, rows)
    return {column.name: column.values.tolist() for column in table.columns[-table.answers :][:3]}


def _rounded(value):
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    return float(f"{value:.8g}") if isinstance(value, float) else value
