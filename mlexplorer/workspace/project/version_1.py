"""What files of format 1 left unsaid, worked out as that release did. The rules here must never change."""

import re

import numpy as np

from mlexplorer.core.arrays import Values
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.notes import with_bare
from mlexplorer.engine.changes import DataChange
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.workspace.project.archive import require

_QUOTATION = re.compile(
    r"(Left out rows? .*? above the table), starting with .*|(Left out row \d+): '.*"
    r"|(Left out a column beside the table .*? cells), such as .*|(Read the sheet .*?); the workbook also has .*"
    r"|(Skipped [\d,]+ [a-z ]+): .*|(In '.*?'), '.*' in row \d+ is not (?:a number|a finite number|a date) .*",
    re.DOTALL,
)


def note(sentence: str) -> str:
    """It is shown whole, but what it quotes of the lines and files that were left out is not saved again."""
    if not (found := _QUOTATION.fullmatch(sentence)):
        return sentence
    start = next(filter(None, found.groups()))
    return with_bare(sentence, f"{start}, some cells count as missing." if start.startswith("In ") else f"{start}.")


def problem(experiment: Experiment, dataset: Dataset, parts: Values) -> TableProblem:
    """The features are fitted to the saved split, which was stored with its hand edits in it."""
    require(len(parts) >= dataset.rows and (abs(parts - 0.5) < 2).all(), "its split does not fit its data")
    unedited = parts[: dataset.rows].astype(np.int8)
    edited = [c.point.row for c in experiment.changes if isinstance(c, DataChange) and c.point.row < dataset.rows]
    if edited:  # only the seed still knows where those rows began
        unedited[edited] = TableProblem.prepare(experiment, dataset).parts[edited]
    return TableProblem.prepare(experiment, dataset, unedited)
