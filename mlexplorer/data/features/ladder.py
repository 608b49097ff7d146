"""Which encoder a picture gets, from the plainest to the most learned."""

from mlexplorer.data.dataset import Column
from mlexplorer.data.features.choice import FeatureChoice
from mlexplorer.data.features.extracted import PRETRAINED_SIDE, Known, Learned, Pretrained
from mlexplorer.data.features.images import CHANNELS, ColorHistogram, OrientedGradients, PictureEncoder, Pixels
from mlexplorer.data.pictures import with_longer_side
from mlexplorer.numerics.extractors import FilterStack

_USUAL_SIDE = 32
_USUAL_BINS = {1: 16, 3: 4}


def picture_encoder(
    column: Column, choice: FeatureChoice, alone: bool, network: FilterStack | Known | None = None
) -> PictureEncoder:
    """`network` is what the engine has made ready for learned or pretrained features."""
    rows, height, width, channels = column.values.shape
    channel = CHANNELS.index(choice.image_color) if channels == 3 and choice.image_color in CHANNELS else None
    channels = channels if choice.image_color == "color" else 1
    common = column.name, "" if alone else f"{column.name}:", column.values.sum(axis=0, dtype=float) / max(rows, 1)
    size = with_longer_side(height, width, choice.image_size or min(max(height, width), _USUAL_SIDE))
    if choice.image_features == "histogram":
        bins = choice.bins or _USUAL_BINS[channels]
        return ColorHistogram(*common, (height, width, channels), bins, channel=channel)
    if choice.image_features == "gradients":
        return OrientedGradients(*common, (*size, 1), channel=channel)
    if choice.image_features == "learned":
        assert isinstance(network, FilterStack)
        return Learned(*common, (*size, channels), network, channel=channel)
    if choice.image_features == "pretrained":
        assert isinstance(network, dict)
        size = with_longer_side(height, width, PRETRAINED_SIDE)
        return Pretrained(*common, (*size, channels), network, channel=channel)
    return Pixels(*common, (*size, channels), channel=channel)
