import datetime

import numpy as np
import pandas as pd

from mlexplorer.data.tables.frames import from_frame
from tests.data.tables.helpers import contents


def test_each_dtype():
    given = {
        "float": ([1.5, np.inf, 3], [1.5, None, 3]),
        "nullable": (pd.array([1, None, 3], "Int64"), [1, None, 3]),
        "bool": ([True, False, True], ["True", "False", "True"]),
        "boolean": (pd.array([True, None, False], "boolean"), ["True", None, "False"]),
        "categorical": (pd.Categorical([1, None, 2], [1, 2, 3]), ["1", None, "2"]),
        "moment": (pd.to_datetime(["2024-01-31 01:00+01:00", None, None]), ["2024-01-31", None, None]),
        "duration": (pd.to_timedelta([60, None, 1], "s"), [60, None, 1]),
        "dates": ([datetime.date(2024, 1, 31), None, None], ["2024-01-31", None, None]),
        "objects": (pd.Series([1, "?", "2.5"], dtype=object), [1, None, 2.5]),
        "words": (["a ", None, "b"], ["a", None, "b"]),
        "labels": (["0", "1", "2"], ["0", "1", "2"]),
    }
    frame = pd.DataFrame({name: values for name, (values, _) in given.items()})
    assert contents(from_frame(frame, "Data")) == {name: values for name, (_, values) in given.items()}


def test_the_frame_and_its_rows_are_left_alone():
    frame = pd.DataFrame([[1.0, "a"], [np.inf, None], [1.0, "Total"]], columns=["x", "x"])
    table = from_frame(frame, "Data")
    assert (table.rows, table.names) == (3, ("x", "x (2)"))
    assert frame.iloc[1, 0] == np.inf
