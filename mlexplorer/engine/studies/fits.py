"""One fit, from raw rows to a finished model."""

import numpy as np

from mlexplorer.core.arrays import Values
from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.split import FixedSplit, Part
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.run import Run
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import pool_of

SCORED = Part.TEST
"""Where a fit keeps the rows that score it: in the part that no run ever looks at."""
_ROWS_PER_STOPPING_ROW = 5


class DivergedError(InputError):
    """The fit blew up."""


def fit(experiment: Experiment, dataset: Dataset, division: Values, progress: Progress = unwatched) -> Snapshot:
    """Fit the features and then the model to the division's training rows. Its validation rows end up in SCORED.

    A run that stops early needs rows to stop by. It gives up a fifth of its training rows for that.
    """
    progress(0.0)
    parts = np.where(division == Part.VALIDATION, SCORED, division)
    run = _run(experiment, dataset, parts)
    if run.stage.stop.early != "off":
        problem = run.snapshot().table
        table = problem.choice.extended(dataset)
        split = experiment.split.settled(table, problem.choice.inputs)
        pool = pool_of(experiment, split, table, problem.target, problem.parts == Part.TRAIN)
        (border,) = pool.borders(pool.dealt, [len(pool.dealt) - len(pool.dealt) // _ROWS_PER_STOPPING_ROW])
        parts[pool.dealt[border:]] = Part.VALIDATION
        run = _run(experiment, dataset, parts)
    elif optimum := _straight_to_the_optimum(run, progress):
        return optimum
    run.finish(progress)
    if run.outcome and run.outcome.status == "diverged":
        raise DivergedError(run.outcome.message)
    return run.snapshot()


def _run(experiment: Experiment, dataset: Dataset, parts: Values) -> Run:
    run = Run(experiment.edit(split=FixedSplit.of(parts)), dataset)
    if run.stage.obstacle:
        raise InputError(run.stage.obstacle)
    return run


def _straight_to_the_optimum(run: Run, progress: Progress) -> Snapshot | None:
    """Left to itself, descent is paced to be watched. Newton's method gets to the same place in a few steps."""
    experiment = run.experiment
    learner = experiment.learner.edit(**experiment.live_settings())
    controls, fields = learner.controls(), type(learner).model_fields
    if "optimizer" not in controls or "newton" not in controls["optimizer"].choices:
        return None
    chosen = any(
        c.section == "training" and getattr(learner, key) != fields[key].default for key, c in controls.items()
    )
    if chosen or experiment.stop.epochs is not None or dict(run.stage.learner)["optimizer"] == "newton":
        return None
    try:
        quick = Run(experiment.edit(learner=experiment.learner.edit(optimizer="newton")), run.dataset)
    except InputError:
        return None
    quick.finish(lambda _: progress(0.0))
    return quick.snapshot() if quick.outcome and quick.outcome.status == "converged" else None
