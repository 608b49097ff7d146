"""Short ways to give bare rows to a learner, and to move its handles."""

import numpy as np

from mlexplorer.engine.changes import Move
from tests.helpers import run_of, table


def run_on(x, model, **options):
    """A run at step 0 on exactly these rows: all of them, unscaled."""
    x = np.asarray(x, dtype=float).reshape(len(x), -1)
    data = table(**{f"x{j}": column for j, column in enumerate(x.T)}, y=np.linspace(0.01, 0.9, len(x)))
    return run_of(data, model, split="100/0/0", features={"scale": "none"}, **options)


def end_of(run):
    run.finish()
    return run.snapshot()


def drag(run, handle, values):
    move = Move(step=run.step, handle=handle, values=tuple(np.ravel(values).tolist()))
    run.revise(run.experiment.with_change(move))


def sentences(sheet):
    return " ".join(block for block in sheet if isinstance(block, str))
