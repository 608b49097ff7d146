"""What supervised learning makes of the same few labels: logistic regression with a mild penalty."""

from mlexplorer.core.arrays import Indices
from mlexplorer.core.model import Classifier
from mlexplorer.core.task import Samples
from mlexplorer.learners.descent.settings import NEWTON
from mlexplorer.learners.supervised.logistic.defaults import LogisticRegression

_NEWTON_PARAMETERS, _NEWTON_STEPS, _ADAM_STEPS = 200, 15, 200


def line_through(task: Samples, rows: Indices) -> Classifier | None:
    """A few rows are nearly always separable, and without the penalty no line would be the best."""
    few = task.take(rows)
    if len(set(few.y.tolist())) < 2:
        return None
    learner = LogisticRegression(penalty="l2", strength=0.5 / few.rows, start_from="flat")
    small = learner.layout(few).size <= _NEWTON_PARAMETERS
    learner = learner.edit(optimizer=NEWTON if small else "adam").settled(few)
    return learner.view(learner.advance(learner.start(few, 0), few, _NEWTON_STEPS if small else _ADAM_STEPS), few)
