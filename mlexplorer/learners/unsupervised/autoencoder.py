"""An autoencoder: a network that learns to put out its own input, through a narrow middle.

    z = encoder(x)          x̂ = decoder(z)          L = (1/N) Σ ‖x̂ − x‖²

The decoder's layers mirror the encoder's. The code z and the output have no activation, so with no other layers
the best it can do is what PCA does; with them it can follow a curve. The steps are taken in `descent/learner.py`.
"""

from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Self

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.arrays import Array, Matrix, dense, is_sparse
from mlexplorer.core.capabilities.embedding import EXPLAINED, RECONSTRUCTION, Embedding, Encodes, reconstruction_scores
from mlexplorer.core.errors import InputError, TooManyRowsError
from mlexplorer.core.exhibits import Lines, Overlay
from mlexplorer.core.learner import Remedy
from mlexplorer.core.model import Explains
from mlexplorer.core.scores import Measure, Scores
from mlexplorer.core.settings import Control, Sizes, given
from mlexplorer.core.task import Samples
from mlexplorer.core.verdicts import scaling_remark
from mlexplorer.core.wording import rounded, subscript
from mlexplorer.core.worksheet import Formula, Worksheet
from mlexplorer.learners.descent import network, settings
from mlexplorer.learners.descent.conditioning import spread
from mlexplorer.learners.descent.learner import DescentLearner, DescentState
from mlexplorer.learners.unsupervised import codes
from mlexplorer.learners.unsupervised.clusters import cloud_of, coordinates
from mlexplorer.numerics.centers import Cloud
from mlexplorer.numerics.layout import Layout
from mlexplorer.numerics.losses import SQUARED, Loss
from mlexplorer.numerics.optimizers import OPTIMIZERS

_LOSS = replace(SQUARED, label="reconstruction error", latex=r"\|\hat{x} - x\|^2")
_RATES = {"sgd": 0.1, "momentum": 0.03, "nesterov": 0.03, "adagrad": 0.1, "rmsprop": 0.005, "adam": 0.02}
_MOST_CELLS, _LARGEST_SQUARE = 50_000_000, 1e60
_FEW_FEATURES = 20
_CURVE_POINTS = 200


class Autoencoder(DescentLearner):
    name: ClassVar[str] = "autoencoder"
    title: ClassVar[str] = "Autoencoder"
    summary: ClassVar[str] = "A network that squeezes each row into a short code, and rebuilds it from that."
    rank: ClassVar[int] = 150
    paradigm = "unsupervised"
    every_level = True

    k: Annotated[int | None, Control("Code size k", "How many numbers describe a row.", 1, 1_000, span=(1, 32))] = None
    hidden: Annotated[
        Sizes | None,
        Control("Encoder layers", "The units in each layer before the code. The decoder mirrors them.", 1, 4_096),
    ] = None
    activation: network.Activation = "tanh"
    optimizer: settings.FirstOrderOptimizer = None

    def sizes(self, task: Samples) -> tuple[int, ...]:
        if self.hidden is not None:
            return self.hidden
        return (max(12 if task.width <= _FEW_FEATURES else 32, 2 * (self.k or 0)),)

    def layout(self, task: Samples) -> Layout:
        half = task.width, *self.sizes(task)
        widths = *half, self.k or codes.usual_k(task), *reversed(half)
        return task.remember(widths, lambda: Layout(widths))

    def forward(self, p: dict[str, Any], x: Any) -> Any:
        layers = [(p[f"w{layer}"], p[f"b{layer}"]) for layer in range(1, len(p) // 2 + 1)]
        middle = len(layers) // 2
        code = network.forward(x, layers[:middle], self.activation)
        return network.forward(code, layers[middle:], self.activation)

    def criterion(self, task: Samples) -> Loss:
        return _LOSS

    def targets(self, task: Samples) -> Array:
        return task.remember("dense", lambda: dense(task.x))

    def initial(self, task: Samples, rng: np.random.Generator) -> Array:
        """The outer layers start fitted to the rows' mean and size, so that unscaled features saturate no unit."""
        layout, cloud = self.layout(task), cloud_of(task)
        parameters = network.initial(layout, self.activation, rng)
        (first_w, first_b), *_, (last_w, last_b) = layout.unpack(parameters)
        size = np.sqrt(cloud.squares.mean() / task.width)
        first_w /= max(size, 1)
        last_w *= size
        first_b[:], last_b[:] = -cloud.origin @ first_w, cloud.origin
        return parameters

    def check(self, task: Samples) -> None:
        codes.check_varies(task)
        limits.refuse_above(2 * len(self.sizes(task)) + 1, network.MOST_LAYERS, "hidden layers")
        if task.rows > (most := _MOST_CELLS // task.width):
            raise TooManyRowsError(
                f"With {task.width:,} features an autoencoder takes up to {most:,} training rows, not {task.rows:,}.",
                most,
            )
        super().check(task)
        network.check_work(self, task)
        if cloud_of(task).squares.max() > _LARGEST_SQUARE:
            raise InputError("The features are too large to compute with: scale them.")

    def settled(self, task: Samples) -> Self:
        batch = "all" if task.rows <= 500 and task.width <= 100 else 64
        learner = self.filled(k=codes.usual_k(task), hidden=self.sizes(task), optimizer="adam", batch_size=batch)
        return learner.with_usual_rate(task)

    def usual_rate(self, task: Samples) -> float:
        rate, x, widest = _RATES[given(self.optimizer)], spread(task), max(self.layout(task).widths[1:-1])
        if OPTIMIZERS[given(self.optimizer)].adaptive:
            rate *= min(1, 16 / max(x.mean_row_sum, widest)) ** 0.75
        else:
            rate *= min(1, 12 / widest) / max(x.largest_eigenvalue, float(cloud_of(task).squares.mean()))
            rate = network.safe_under_penalty(rate, self, task)
        return float(rate * (1 if self.rows_per_step(task) == task.rows else 0.5))

    def view(self, state: DescentState, task: Samples) -> "AutoencoderModel":
        return AutoencoderModel(self, state, task)

    def notes(self, task: Samples) -> tuple[str, ...]:
        notes = []
        if given(self.k) >= task.width:
            notes.append("The code is as long as a row, so the network can simply copy its input.")
        if not task.space.is_scaled and not is_sparse(task.x) and spread(task).deviation.max() > 10:
            notes.append("The features are large and unscaled, so learning is slow. Scaling them would help.")
        return tuple(notes)

    def step_limit(self, task: Samples) -> int:
        affordable = int(rounded(2e10 / (self.rows_per_step(task) * self.layout(task).size), 1))
        return max(200, min(affordable, 2_000 if self.rows_per_step(task) == task.rows else 10_000))

    def at_limit(self, state: DescentState, task: Samples) -> tuple[str, Remedy | None]:
        return network.at_limit(self, state, task)

    def pace(self, task: Samples) -> float:
        return 100.0 * min(self.steps_per_epoch(task), 3)

    def companions(self, task: Samples) -> tuple[str, ...]:
        return "embedding", "curves", "reconstruction", "why", "step"


@dataclass(frozen=True, eq=False)
class AutoencoderModel(network.NetworkModel, Encodes, Explains):
    learner: Autoencoder
    sizes_setting = ""  # no one setting lists all the hidden layers

    def encode(self, x: Matrix) -> Array:
        return self._through(x, slice(None, len(given(self.learner.hidden)) + 1))

    def decode(self, codes: Array) -> Array:
        return self._through(codes, slice(len(given(self.learner.hidden)) + 1, None))

    def _through(self, x: Matrix, half: slice) -> Array:
        layers = self.learner.layout(self.task).unpack(self.parameters)[half]
        return np.asarray(network.forward(x, layers, self.learner.activation))

    def embedding(self) -> Embedding:
        return Embedding(self.encode(self.task.x), tuple(f"z{subscript(j + 1)}" for j in range(given(self.learner.k))))

    def measures(self) -> tuple[Measure, ...]:
        return RECONSTRUCTION, EXPLAINED

    def scores(self, samples: Samples) -> Scores:
        mean = cloud_of(self.task).origin
        around_mean = samples.remember(("around", self.task), lambda: float(Cloud(samples.x, mean).squares.mean()))
        return reconstruction_scores(self.mean_loss(self.outputs_on(samples), samples), around_mean)

    def overlays(self, query: Array | None) -> tuple[Overlay, ...]:
        overlays = *super().overlays(query), *codes.projections(self, self.task, query)
        if self.learner.k != 1:
            return overlays
        used = self.encode(self.task.x)
        curve = self.decode(np.linspace(used.min(), used.max(), _CURVE_POINTS)[:, None])
        return *overlays, Lines("all that it can rebuild", curve[None])

    def formulas(self) -> tuple[Formula, ...]:
        if not self.learner.hidden:
            return Formula(r"z = x\,W_1 + b_1"), Formula(r"\hat{x} = z\,W_2 + b_2")
        unit = network.ACTIVATION_LATEX[self.learner.activation].format(r"h_{l-1} W_l + b_l")
        return Formula(f"h_l = {unit}"), Formula(r"z = h\,W_z + b_z"), Formula(r"\hat{x} = h\,W + b")

    def remarks(self) -> tuple[str, ...]:
        layer = len(given(self.learner.hidden)) + 1
        return f"The code z is the hidden layer h{subscript(layer)}.", *scaling_remark(self.task)

    def parameter_name(self, index: int) -> str:
        layout, name = self.learner.layout(self.task), super().parameter_name(index)
        layer, _, unit = layout.locate(index)
        if layer < len(layout.widths) - 2:
            return name
        return f"{name.removesuffix('output')}rebuilt {self.task.space.names[unit]}"

    def describe(self, scores: Array, row: int) -> tuple[str, str]:
        return coordinates(scores), coordinates(self.learner.targets(self.task)[row])

    def why(self, query: Array, truth: float | None) -> Worksheet:
        return *self.formulas(), *codes.round_trip(self, self.task, query), *self.remarks()
