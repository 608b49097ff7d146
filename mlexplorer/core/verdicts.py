"""Pieces of "why this prediction": the query as typed, how the classes stand, and the answer beside the truth."""

from collections.abc import Mapping, Sequence

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import listed, number
from mlexplorer.core.worksheet import Bar, Cell, ClassName, Table, Worksheet

_MOST_CLASSES = 10


def class_standings(
    task: Samples, working: Mapping[str, Sequence[Cell]], header: str, chances: Array, truth: float | None
) -> Worksheet:
    """A row for each likely class: the columns of `working`, then its chance under `header`."""
    ranked = np.argsort(-chances, kind="stable")[:_MOST_CLASSES].tolist()
    rows = tuple(
        (
            ClassName(task.classes[k], k),
            *(cells[k] for cells in working.values()),
            float(chances[k]),
            Bar(float(chances[k]), k),
        )
        for k in sorted({*ranked, *([] if truth is None else [int(truth)])})
    )
    sentence = f"The prediction is {task.classes[ranked[0]]}."
    if len(tied := [task.classes[k] for k in np.flatnonzero(chances == chances.max())]) > 1:
        sentence += f" There is a tie between {listed(tied)}, which goes to the first of them."
    if truth is not None:
        sentence += f" The truth is {task.classes[int(truth)]}."
    return Table(("", *working, header, " "), rows, bold=len(working) + 1), sentence


def number_answer(task: Samples, prediction: float, truth: float | None) -> str:
    sentence = f"The predicted {task.target} is {number(prediction)}."
    return sentence if truth is None else f"{sentence} The truth is {number(truth)}."


def scaling_remark(task: Samples) -> tuple[str, ...]:
    if not task.space.is_scaled:
        return ()
    if task.width == 1:
        return (f"In the formulas, x is the scaled feature: {task.space.definition(0)}.",)
    more = ", and so on" if task.width > 2 else ""
    return (f"The features x are scaled: {task.space.definition(0)}, {task.space.definition(1)}{more}.",)
