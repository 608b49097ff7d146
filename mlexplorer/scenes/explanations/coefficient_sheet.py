"""A linear model's coefficients as a table."""

from functools import partial

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.differentiable import PARAMETERS, Parametric
from mlexplorer.core.model import Linear, Weights
from mlexplorer.core.task import FeatureSpace
from mlexplorer.core.wording import number
from mlexplorer.core.worksheet import Bar, Cell, Handle, Table, Worksheet
from mlexplorer.engine.coefficients import as_written, in_original_units
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.explanations.equation import score_name

_MOST_ROWS, _MOST_CLASSES, _DIGITS = 40, 6, 4


def coefficient_sheet(snapshot: Snapshot) -> Worksheet:
    assert isinstance(snapshot.model, Linear)
    space = snapshot.table.features.space
    weights, scaled = in_original_units(snapshot.model, space), snapshot.model.weights()
    sizes = np.abs(scaled.matrix).max(axis=1)
    shown = np.sort(np.argsort(-sizes, kind="stable")[:_MOST_ROWS])
    written = as_written(snapshot, _DIGITS)

    def cell(feature: int | None, output: int) -> Cell:
        value = float(weights.bias[output] if feature is None else weights.matrix[feature, output])
        text = written(feature, output)
        return value if text == number(value, _DIGITS) else text

    rows: list[tuple[Cell, ...]]
    if len(weights.bias) == 1:
        headers: tuple[str, ...] = ("", "coefficient", "scaled weight" if space.is_scaled else "", " ")
        rows = [
            (space.names[j], cell(j, 0), w if space.is_scaled else "", Bar(w / (sizes.max() or 1.0)))
            for j, w in zip(shown, scaled.matrix[shown, 0], strict=True)
        ]
        rows.append(("intercept", cell(None, 0), scaled.bias[0] if space.is_scaled else "", ""))
        meaning = f"Each coefficient is the change in {score_name(snapshot)} when its feature rises by 1."
    else:
        headers = ("", *weights.outputs[:_MOST_CLASSES])
        outputs = range(len(headers) - 1)
        rows = [(space.names[j], *(cell(j, k) for k in outputs)) for j in shown]
        rows.append(("intercept", *(cell(None, k) for k in outputs)))
        meaning = "Each coefficient is the change in that class's score when its feature rises by 1."
        if len(weights.bias) > _MOST_CLASSES:
            meaning += f" The first {_MOST_CLASSES} of {len(weights.bias)} classes are shown."
    if len(shown) < len(sizes):
        meaning += f" The {len(shown)} largest of {len(sizes):,} are shown."
    handles = {
        (row, 1 + output): Handle(PARAMETERS, partial(_with_typed, weights, space, feature, output))
        for row, feature in enumerate([*shown, -1] if isinstance(snapshot.model, Parametric) else [])
        for output in range(min(len(weights.bias), _MOST_CLASSES))
    }
    return Table(headers, tuple(rows), 1 if len(weights.bias) == 1 else None, handles), meaning


def _with_typed(weights: Weights, space: FeatureSpace, feature: int, output: int, typed: Array) -> Array:
    """The parameters that leave every other coefficient, in the user's units, as it is."""
    table = np.vstack([weights.matrix, weights.bias])
    table[feature, output] = typed[0]
    return np.append(table[:-1] * space.scale[:, None], table[-1] + space.offset @ table[:-1])
