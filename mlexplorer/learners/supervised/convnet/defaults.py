"""The convolutional network as it is offered: its settings, limits and pace."""

from math import prod
from typing import Annotated, ClassVar, Literal, Self

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.convolution import filter_handle
from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import TargetKind
from mlexplorer.core.settings import Control, Sizes, given
from mlexplorer.core.task import Samples
from mlexplorer.learners.descent.convolutions import USUAL_BATCH, rate_on_pictures
from mlexplorer.learners.descent.deep import DROPOUT, DeepLearner
from mlexplorer.learners.descent.learner import DescentState
from mlexplorer.learners.supervised.convnet import algorithm
from mlexplorer.learners.supervised.convnet.explain import ConvnetModel
from mlexplorer.numerics.losses import LOGISTIC, SOFTMAX, Loss
from mlexplorer.numerics.parameters import ParameterLayout

_MOST_LAYERS, _WINDOW = 6, 9
_MOST_VALUES_IN_A_STEP, _VALUES_IN_A_BLOCK = 60_000_000, 1_000_000
_USUAL_STEPS, _FEWEST_EPOCHS, _STEPS_BETWEEN_POINTS = 1_500, 3, 25


class ConvolutionalNetwork(DeepLearner):
    name: ClassVar[str] = "convnet"
    title: ClassVar[str] = "Convolutional network"
    summary: ClassVar[str] = "Slides small filters over a picture, and learns what they should look for."
    listed_under = "Weighted sums and networks"
    rank: ClassVar[int] = 35
    algorithm = algorithm.ConvolutionalNetwork
    reads_pictures = True
    filters: Annotated[
        Sizes, Control("Filters", "How many 3×3 filters each layer has, such as 8, 16.", low=1, high=256)
    ] = (8, 16)
    pooling: Annotated[
        Literal["max", "mean", "none"],
        Control(
            "Pooling",
            "Halves each map, so that later filters see more of the picture and mind less just where things are.",
            choices={"max": "2×2 max", "mean": "2×2 mean", "none": "None"},
        ),
    ] = "max"
    head: Annotated[
        Literal["dense", "global"],
        Control(
            "Head",
            "Dense has a weight for each place in the last maps. Global keeps only each map's largest value.",
            choices={"dense": "Dense", "global": "Global max"},
        ),
    ] = "dense"
    dropout: Annotated[float, DROPOUT] = 0.0

    @property
    def is_replayable(self) -> bool:
        return False

    def predicts(self) -> tuple[TargetKind, ...]:
        return ("classes",)

    def _shapes(self, task: Samples) -> list[tuple[int, int, int]]:
        """Of what each layer is given, and then the head."""
        shapes, shrink = [given(task.space.image_shape)], 1 if self.pooling == "none" else 2
        for filters in self.filters:
            shapes.append((max(shapes[-1][0] // shrink, 1), max(shapes[-1][1] // shrink, 1), filters))
        return shapes

    def layout(self, task: Samples) -> ParameterLayout:
        """Without making the parameters, since they may be too many."""
        shapes, outputs = self._shapes(task), len(task.classes) if len(task.classes) > 2 else 1
        arrays: list[tuple[str, tuple[int, ...]]] = []
        for n, (filters, (_, _, channels)) in enumerate(zip(self.filters, shapes, strict=False), 1):
            arrays += [(f"w{n}", (3, 3, channels, filters)), (f"b{n}", (filters,))]
            arrays += [(f"g{n}", (filters,))] * self.batch_norm
        units = shapes[-1][2] if self.head == "global" else prod(shapes[-1])
        return ParameterLayout((*arrays, ("w", (units, outputs)), ("b", (outputs,))))

    def products_per_row(self, task: Samples) -> float:
        layers = zip(self._shapes(task), self.filters, strict=False)
        return sum(_WINDOW * prod(shape) * filters for shape, filters in layers) + self.layout(task).size

    def _values_per_row(self, task: Samples) -> int:
        """In every window, and in every map."""
        layers = zip(self._shapes(task), self.filters, strict=False)
        return sum(height * width * (_WINDOW * channels + 3 * filters) for (height, width, channels), filters in layers)

    def rows_per_block(self, task: Samples) -> int:
        return max(4, _VALUES_IN_A_BLOCK // self._values_per_row(task))

    def criterion(self, task: Samples) -> Loss:
        return SOFTMAX if len(task.classes) > 2 else LOGISTIC

    def check(self, task: Samples) -> None:
        if not self.filters:
            raise InputError("A convolutional network needs at least one layer of filters.")
        limits.refuse_above(len(self.filters), _MOST_LAYERS, "layers of filters")
        batch = task.rows if self.batch_size == "all" else min(task.rows, self.batch_size or USUAL_BATCH)
        limits.refuse_above(
            max(batch, 2 * USUAL_BATCH * self.batch_norm) * self._values_per_row(task),
            _MOST_VALUES_IN_A_STEP,
            "values in the maps of one batch",
            "Use a smaller batch, fewer filters or smaller pictures.",
        )
        super().check(task)

    def settled(self, task: Samples) -> Self:
        learner = self.filled(init="he", batch_size=USUAL_BATCH, precision="single", training_curve="batches")
        return DeepLearner.settled(learner, task)

    def usual_rate(self, task: Samples) -> float:
        return rate_on_pictures(self, task)

    def moved(self, state: DescentState, task: Samples, handle: str, values: Array) -> DescentState:
        if (index := {filter_handle(j): j for j in range(self.filters[0])}.get(handle)) is not None:
            p = self.layout(task).named(parameters := state.parameters.copy())
            if len(values) != (count := p["w1"][..., index].size + 1):
                raise InputError(f"A filter has {count} numbers with its bias, and {len(values)} were given.")
            p["w1"][..., index], p["b1"][index] = np.reshape(values[:-1], p["w1"].shape[:3]), values[-1]
            values = parameters
        return super().moved(state, task, handle, values)

    def view(self, state: DescentState, task: Samples) -> ConvnetModel:
        return ConvnetModel(self, state, task)

    def step_limit(self, task: Samples) -> int:
        """With noise, or with no weights for places, it takes longer."""
        steps = _USUAL_STEPS * (2 if self.dropout or self.augments_pictures or self.head == "global" else 1)
        return max(steps, min(_FEWEST_EPOCHS * self.steps_per_epoch(task), 20_000))

    def curve_stride(self, task: Samples) -> int:
        """So that scoring takes about a quarter of the time."""
        scored = task.held_out + (0 if self.averages_batches(task) else task.rows)
        return _STEPS_BETWEEN_POINTS * max(1, round(scored / self.rows_per_step(task) / _STEPS_BETWEEN_POINTS))

    def is_slow_to_score(self, task: Samples) -> bool:
        return True

    def stops_early(self, task: Samples) -> bool:
        return True

    def pace(self, task: Samples) -> float:
        return 120.0

    def companions(self, task: Samples) -> tuple[str, ...]:
        return "curves", "confusion"
