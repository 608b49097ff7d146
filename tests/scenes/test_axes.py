import numpy as np
import pytest

from mlexplorer.scenes.data.axes import Axes
from mlexplorer.scenes.data.telling_axes import usual_axes
from tests.helpers import run_of, table


@pytest.mark.parametrize("classes", [False, True])
def test_the_usual_axes_are_the_most_telling_columns_despite_gaps(classes):
    rng = np.random.default_rng(0)
    columns = {f"x{j}": rng.normal(size=400) for j in range(600)}
    y = 3 * columns["x400"] + 2 * columns["x17"]
    columns["x400"][::3] = np.nan
    columns["x5"] = 1e6 * columns["x5"] + 1e9
    dataset = table(**columns, y=np.where(y > 0, "up", "down").tolist() if classes else y)
    assert usual_axes(run_of(dataset, "tree").stage.problem) == (Axes("x17", "x400") if classes else Axes("x400", None))
