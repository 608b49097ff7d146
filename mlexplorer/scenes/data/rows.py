"""The rows that may be shown. The test rows are sealed."""

import numpy as np

from mlexplorer.core.arrays import Indices
from mlexplorer.data.split import Part
from mlexplorer.engine.table_problem import TableProblem


def visible_rows(problem: TableProblem) -> tuple[Indices, int]:
    """The training rows and then the validation rows, with the number of the first."""
    training = problem.rows(Part.TRAIN)
    return np.concatenate([training, problem.rows(Part.VALIDATION)]), len(training)


def visible_parts(problem: TableProblem) -> list[Part]:
    """Validation first, if there is any, since it says more about a model."""
    return [Part.VALIDATION, Part.TRAIN] if len(problem.rows(Part.VALIDATION)) else [Part.TRAIN]


def is_visible(problem: TableProblem, row: int) -> bool:
    return row < len(problem.parts) and problem.parts[row] in (Part.TRAIN, Part.VALIDATION)
