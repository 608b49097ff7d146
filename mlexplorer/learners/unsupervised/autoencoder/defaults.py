"""The autoencoder as it is offered: its settings, limits and usual rates."""

from typing import Annotated, ClassVar, Self

from mlexplorer.core import limits
from mlexplorer.core.arrays import is_sparse
from mlexplorer.core.errors import InputError, TooManyRowsError
from mlexplorer.core.settings import Control, Sizes, given
from mlexplorer.core.task import Samples
from mlexplorer.learners.descent import network
from mlexplorer.learners.descent.conditioning import spread
from mlexplorer.learners.descent.learner import DescentState
from mlexplorer.learners.unsupervised import codes
from mlexplorer.learners.unsupervised.autoencoder import algorithm
from mlexplorer.learners.unsupervised.autoencoder.explain import AutoencoderModel
from mlexplorer.learners.unsupervised.clusters import cloud_of
from mlexplorer.learners.unsupervised.rebuilding import RebuildingLearner
from mlexplorer.numerics.parameters import ParameterLayout

_MOST_CELLS, _LARGEST_SQUARE = 50_000_000, 1e60
_FEW_FEATURES = 20


class Autoencoder(RebuildingLearner):
    name: ClassVar[str] = "autoencoder"
    title: ClassVar[str] = "Autoencoder"
    summary: ClassVar[str] = "A network that squeezes each row into a short code, and rebuilds it from that."
    rank: ClassVar[int] = 150
    algorithm = algorithm.MirroredLayers

    k: Annotated[int | None, Control("Code size k", "How many numbers describe a row.", 1, 1_000, span=(1, 32))] = None
    hidden: Annotated[
        Sizes | None,
        Control("Encoder layers", "The units in each layer before the code. The decoder mirrors them.", 1, 4_096),
    ] = None
    activation: network.Activation = "tanh"

    def sizes(self, task: Samples) -> tuple[int, ...]:
        if self.hidden is not None:
            return self.hidden
        return (max(12 if task.width <= _FEW_FEATURES else 32, 2 * (self.k or 0)),)

    def layout(self, task: Samples) -> ParameterLayout:
        half = task.width, *self.sizes(task)
        widths = *half, self.k or codes.usual_k(task), *reversed(half)
        return task.remember(widths, lambda: ParameterLayout.of_layers(widths))

    def check(self, task: Samples) -> None:
        codes.check_varies(task)
        limits.refuse_above(2 * len(self.sizes(task)) + 1, network.MOST_LAYERS, "hidden layers")
        if task.rows > (most := _MOST_CELLS // task.width):
            raise TooManyRowsError(
                f"With {task.width:,} features an autoencoder takes up to {most:,} training rows, not {task.rows:,}.",
                most,
            )
        super().check(task)
        if cloud_of(task).squares.max() > _LARGEST_SQUARE:
            raise InputError("The features are too large to compute with: scale them.")

    def settled(self, task: Samples) -> Self:
        return RebuildingLearner.settled(self.filled(k=codes.usual_k(task), hidden=self.sizes(task)), task)

    def view(self, state: DescentState, task: Samples) -> AutoencoderModel:
        return AutoencoderModel(self, state, task)

    def notes(self, task: Samples) -> tuple[str, ...]:
        notes = list(super().notes(task))
        if given(self.k) >= task.width:
            notes.append("The code is as long as a row, so the network can simply copy its input.")
        if not task.space.is_scaled and not is_sparse(task.x) and spread(task).deviation.max() > 10:
            notes.append("The features are large and unscaled, so learning is slow. Scaling them would help.")
        return tuple(notes)

    def companions(self, task: Samples) -> tuple[str, ...]:
        return "embedding", "curves", "reconstruction", "why", "step"
