"""What all networks share as they are offered: their settings, limits, usual rates and endings."""

from typing import Annotated, Literal, Self

import numpy as np

from mlexplorer.core.errors import InputError, TooManyRowsError
from mlexplorer.core.learner import Remedy
from mlexplorer.core.settings import Control, Sizes, given
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import rounded, short
from mlexplorer.learners.descent import settings
from mlexplorer.learners.descent.conditioning import spread
from mlexplorer.learners.descent.learner import DescentLearner, DescentState
from mlexplorer.learners.descent.stalls import stalled

MOST_LAYERS = 12
NO_OPTIMUM = "A network has no single optimum to arrive at."
_MOST_PRODUCTS_SCORED, _MOST_PRODUCTS_IN_A_STEP = 3e10, 7e9
_FAR_ABOVE = 100
_TAME = 100
"""The squared length of a row, past which plain descent would crawl."""
_LARGE, _LONGEST_ROW_IN_SINGLE = 5_000, 1e12
"""Past classroom size, in parameters; and the squared length past which float32 could overflow."""
_RATES = {"sgd": 0.3, "momentum": 0.1, "nesterov": 0.1, "adagrad": 0.2, "rmsprop": 0.01, "adam": 0.02}
Hidden = Annotated[
    Sizes | None,
    Control("Hidden units", "The number of units in each hidden layer, such as 8, 8.", low=1, high=4_096),
]
Activation = Annotated[
    Literal["tanh", "relu", "sigmoid", "linear"],
    Control(
        "Activation",
        "The bend in each unit. Without one (linear), any number of layers still draws a straight line.",
        choices={"tanh": "tanh", "relu": "ReLU", "sigmoid": "Sigmoid", "linear": "Linear"},
    ),
]


class NetworkLearner(DescentLearner):
    optimizer: settings.FirstOrderOptimizer = None
    precision: settings.Precision = None
    training_curve: settings.TrainingCurve = None

    @property
    def float_type(self) -> type:
        return np.float32 if self.precision == "single" else np.float64

    def averages_batches(self, task: Samples) -> bool:
        return self.training_curve == "batches" and self.rows_per_step(task) < task.rows

    def products_per_row(self, task: Samples) -> float:
        """Only the words that occur cost anything."""
        layout = self.layout(task)
        return max(1, layout.size - (task.width - task.values_per_row) * layout.units[0])

    def check(self, task: Samples) -> None:
        """A pass over the rows cannot be interrupted, so it must be short."""
        super().check(task)
        layout, per_row = self.layout(task), self.products_per_row(task)
        if task.rows > (most := int(_MOST_PRODUCTS_SCORED / per_row)):
            message = f"A network of {layout.size:,} parameters takes up to {most:,} training rows"
            raise TooManyRowsError(f"{message}, and there are {task.rows:,}. Smaller layers would take more.", most)
        most = int(_MOST_PRODUCTS_IN_A_STEP / per_row)
        if self.batch_size is not None and self.rows_per_step(task) > most:
            raise InputError(f"A network of {layout.size:,} parameters takes batches of up to {most:,} rows.")
        if self.precision == "single" and spread(task).largest_row > _LONGEST_ROW_IN_SINGLE:
            raise InputError("The features are too large for single precision: scale them, or choose double.")

    def settled(self, task: Samples) -> Self:
        is_large = self.layout(task).size > _LARGE
        is_safe = is_large and spread(task).largest_row <= _LONGEST_ROW_IN_SINGLE
        return self.filled(
            optimizer="sgd" if task.is_worked and spread(task).largest_row < _TAME else "adam",
            batch_size="all" if task.rows <= 500 else 64,
            precision="single" if is_safe else "double",
            training_curve="batches" if is_large else "exact",
        ).with_usual_rate(task)

    def rate_for(self, task: Samples, widest: int) -> float:
        rate, x = _RATES[given(self.optimizer)], spread(task)
        if self.rule().adaptive:
            rate *= min(1, 16 / max(x.mean_row_sum, widest)) ** 0.75
        else:
            rate *= min(1, 3 / x.largest_eigenvalue) * min(1, 16 / widest) ** 0.5
            rate *= 1 if task.classes else 0.2
            rate = self.safe_under_penalty(rate, task)
        size = self.rows_per_step(task)
        return float(rate * (1 if size == task.rows else min(0.5, (size / 256) ** 0.5)))

    def safe_under_penalty(self, rate: float, task: Samples) -> float:
        """The L2 penalty alone has a curvature of 2λ, and plain steps above 2 / curvature diverge."""
        l2 = self.penalty_of(task).l2
        return min(rate, 1 / (4 * l2)) if l2 else rate

    def step_limit(self, task: Samples) -> int:
        affordable = int(rounded(3e10 / (self.rows_per_step(task) * self.layout(task).size), 1))
        return max(200, min(affordable, 3_000 if self.rows_per_step(task) == task.rows else 20_000))

    def at_limit(self, state: DescentState, task: Samples) -> tuple[str, Remedy | None]:
        otherwise = "The network may be too small or too straight for this data, or the features may not tell enough."
        if setback := stalled(self, state, task, otherwise):
            return setback
        if given(self.learning_rate) > _FAR_ABOVE * (usual := self.suitable_rate(task)):
            return f"The learning rate may be too high for a close fit: the usual one is {short(usual, 2)}.", None
        return NO_OPTIMUM, None

    def notes(self, task: Samples) -> tuple[str, ...]:
        note = (
            "The training curve is the mean over each epoch's batches, so it lags behind the scores, which are exact."
        )
        return (note,) * self.averages_batches(task)

    def pace(self, task: Samples) -> float:
        return 60.0 * min(self.steps_per_epoch(task), 5)
