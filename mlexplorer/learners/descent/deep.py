"""What helps a deep network to train and to generalize: augmentation, initialization, dropout, batch normalization."""

from dataclasses import replace
from typing import Annotated, Literal, Self

import numpy as np

from mlexplorer.core.arrays import Matrix
from mlexplorer.core.errors import InputError
from mlexplorer.core.settings import Control
from mlexplorer.core.task import Samples
from mlexplorer.learners.descent.network import NetworkLearner
from mlexplorer.numerics.augmentation import augmented

DROPOUT = Control(
    "Dropout",
    "The chance that a unit is switched off for one row in one step, so that no unit can lean on another.",
    low=0,
    high=0.9,
    live=True,
)
Augment = Annotated[
    Literal["none", "shift", "flip", "turn"] | None,
    Control(
        "Augment",
        "Alters each training picture at random whenever it is used, to show the model what should not matter.",
        choices={"none": "None", "shift": "Shift", "flip": "Shift and mirror", "turn": "Shift and rotate"},
        section="training",
        live=True,
        when=lambda learner: learner.augment is not None,
    ),
]
Init = Annotated[
    Literal["he", "xavier", "small", "large", "zeros"] | None,
    Control(
        "Initialization",
        "The size of the random starting weights. He's suits ReLU, and Xavier's tanh; the others show what goes wrong.",
        choices={"he": "He", "xavier": "Xavier", "small": "Small (0.01)", "large": "Large (1)", "zeros": "All 0"},
        rare=True,
    ),
]
BatchNorm = Annotated[
    bool,
    Control(
        "Batch norm",
        "Standardizes each unit's sums over the batch, so that signals keep their size however deep the network is.",
        rare=True,
    ),
]


class AugmentingLearner(NetworkLearner):
    augment: Augment = None

    @property
    def augments_pictures(self) -> bool:
        return self.augment not in (None, "none") and not self._is_the_algorithms

    @property
    def _is_the_algorithms(self) -> bool:
        """A learner of one's own may have a setting of the same name."""
        return "augment" in self.algorithm.settings()

    def settled(self, task: Samples) -> Self:
        learner = self
        if not self._is_the_algorithms:
            applies = task.space.image_shape and self.paradigm == "supervised"
            learner = self.edit(augment=(self.augment or "none") if applies else None)
        return NetworkLearner.settled(learner, task)

    def batch_as_seen(self, x: Matrix, task: Samples, rng: np.random.Generator) -> Matrix:
        """The pictures are moved, and not their scaled features, from which each pixel's own mean was taken."""
        space = task.space
        if not (self.augments_pictures and space.image_shape):
            return x
        mean = (space.offset / space.scale).astype(x.dtype)
        return augmented((x + mean).reshape(-1, *space.image_shape), str(self.augment), rng).reshape(x.shape) - mean


class DeepLearner(AugmentingLearner):
    init: Init = None
    dropout: Annotated[float, replace(DROPOUT, rare=True)] = 0.0
    batch_norm: BatchNorm = False

    @property
    def is_plain(self) -> bool:
        """A step is then the textbook's backpropagation, and nothing more."""
        return not (self.dropout or self.batch_norm or self.augments_pictures)

    @property
    def is_replayable(self) -> bool:
        return self.is_plain

    def check(self, task: Samples) -> None:
        super().check(task)
        if self.batch_norm and 1 in (self.batch_size, task.rows):
            raise InputError("Batch normalization needs at least 2 rows in a batch.")

    def notes(self, task: Samples) -> tuple[str, ...]:
        noise = [name for name, is_on in (("dropout", self.dropout), ("augmentation", self.augments_pictures)) if is_on]
        note = f"Those batches have {' and '.join(noise)}, and scoring does not."
        return *super().notes(task), *[note] * (bool(noise) and self.averages_batches(task))
