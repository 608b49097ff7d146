"""A linear model's weights in the user's own units, whatever scaling it was trained with."""

from collections.abc import Callable

from mlexplorer.core.model import Linear, Weights
from mlexplorer.core.task import FeatureSpace
from mlexplorer.core.wording import number, rounded
from mlexplorer.engine.snapshot import Snapshot


def in_original_units(model: Linear, space: FeatureSpace) -> Weights:
    return _unscaled(model.weights(), space)


def as_written(snapshot: Snapshot, digits: int) -> Callable[[int | None, int], str]:
    """For a feature, or None for the intercept, and an output: its coefficient, to at most this many digits.

    A converged run is near its optimum, and not on it. A digit that the optimum does not share would be a wrong one.
    """
    model, space = snapshot.model, snapshot.table.features.space
    assert isinstance(model, Linear)
    has_converged = snapshot.outcome is not None and snapshot.outcome.status == "converged"
    own = in_original_units(model, space)
    exact = _unscaled(model.exact_weights(), space) if has_converged else own

    def written(feature: int | None, output: int) -> str:
        value, right = (w.bias[output] if feature is None else w.matrix[feature, output] for w in (own, exact))
        if number(value, digits) == number(right, digits):
            return number(value, digits)
        shared = [count for count in range(1, digits + 1) if rounded(value, count) == rounded(right, count)]
        return number(rounded(value, shared[-1]), shared[-1]) if shared else "0"

    return written


def _unscaled(scaled: Weights, space: FeatureSpace) -> Weights:
    matrix = scaled.matrix / space.scale[:, None]
    return Weights(matrix, scaled.bias - space.offset @ matrix, scaled.outputs)
