"""A linear model's weights in the user's own units, whatever scaling it was trained with."""

from mlexplorer.core.model import Linear, Weights
from mlexplorer.core.task import FeatureSpace


def in_original_units(model: Linear, space: FeatureSpace) -> Weights:
    scaled = model.weights()
    matrix = scaled.matrix / space.scale[:, None]
    return Weights(matrix, scaled.bias - space.offset @ matrix, scaled.outputs)
