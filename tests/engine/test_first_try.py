"""What the window makes of a table that says nothing about itself."""

from dataclasses import replace

import numpy as np
import pytest

from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.sources import Builtin, Given
from mlexplorer.engine.first_try import first_try
from mlexplorer.engine.guesses import first_features, likely_target
from mlexplorer.engine.run import Run
from mlexplorer.engine.setups import experiment_on

ROWS = np.arange(300)
MEASURED, CODES, FLAG = np.sin(ROWS), ROWS % 3, ROWS % 2
SOURCE = Builtin(name="wingspan")
BEFORE = experiment_on(SOURCE, SOURCE.load())


def table(title="data.csv", **columns):
    made = [(Column.of_labels if isinstance(v[0], str) else Column.of_numbers)(n, v) for n, v in columns.items()]
    return Dataset(title, tuple(made))


@pytest.mark.parametrize(
    ("dataset", "target"),
    [
        (table(a=MEASURED, b=MEASURED), "b"),
        (table(y=MEASURED, x=MEASURED), "y"),
        (table(x=MEASURED, y=MEASURED, kind=CODES), "kind"),
        (table(Label=CODES, a=MEASURED), "Label"),
        (table(survived=FLAG, **{"class": CODES}, fare=MEASURED), "survived"),
        (table("Churn.csv", churn=FLAG, income=MEASURED), "churn"),
        (table(grape=CODES, a=MEASURED, b=MEASURED, c=MEASURED, d=MEASURED), "grape"),
        (table(a=MEASURED, b=MEASURED, seldom=np.where(FLAG, np.nan, MEASURED)), "b"),
        (table(alone=MEASURED), None),
    ],
)
def test_the_likely_target(dataset, target):
    assert likely_target(dataset) == target


@pytest.mark.parametrize(
    ("dataset", "target", "remark", "can_train"),
    [
        (table(a=MEASURED, b=ROWS, kind=["elm"] * 300), None, "'kind' is elm in every row, so 'b' is predicted", True),
        (table(a=MEASURED, kind=["elm"] * 300), "kind", "only one class", False),
        (table(a=MEASURED, kind=["elm"] * 300), None, "only one class", False),
        (table(a=ROWS * 0, y=MEASURED), None, "a never varies", False),
        (table(a=[1.0], b=[2.0]), None, "at least 2 training rows", False),
        (table(a=MEASURED, y=MEASURED * 1e200), None, "too large", False),
        (table(a=MEASURED), "a", "the only column", False),
        (table(a=MEASURED), None, "", True),
        (replace(table(a=MEASURED, b=[f"n{n}" for n in ROWS]), target="b"), None, "300 classes", True),
    ],
)
def test_any_table_opens(dataset, target, remark, can_train):
    start = first_try(Given(), dataset, BEFORE, first_features(dataset, target) if target else None)
    assert remark in start.remark
    assert (Run(start.experiment, dataset).stage.obstacle is None) == start.can_train
    assert start.can_train == can_train
