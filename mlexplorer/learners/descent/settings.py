"""The settings of gradient descent, as annotations that each learner can give its own default."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from mlexplorer.core.settings import Control
from mlexplorer.numerics.optimizers import OPTIMIZERS

NEWTON = "newton"
_TITLES = {name: optimizer.title for name, optimizer in OPTIMIZERS.items()}
_FirstOrder = Literal["sgd", "momentum", "nesterov", "adagrad", "rmsprop", "adam"]


def _optimizer(choices: dict[str, str]) -> Control:
    explanation = "The rule that turns a gradient into a step."
    return Control("Optimizer", explanation, choices=choices, section="training", resets=("learning_rate",))


def _first_order(learner: Any) -> bool:
    return bool(learner.optimizer != NEWTON)


FirstOrderOptimizer = Annotated[_FirstOrder | None, _optimizer(_TITLES)]
AnyOptimizer = Annotated[_FirstOrder | Literal["newton"] | None, _optimizer(_TITLES | {NEWTON: "Newton's method"})]
RATE = Control(
    "Learning rate",
    "The size α of each step: too small crawls, too large overshoots.",
    low=1e-300,
    high=1e100,
    span=(1e-5, 10),
    log=True,
    section="training",
    live=True,
)
LearningRate = Annotated[float | None, replace(RATE, when=_first_order)]
BatchSize = Annotated[
    int | Literal["all"] | None,
    Control(
        "Batch size",
        "How many training rows each step looks at: fewer is quicker but noisier.",
        low=1,
        high=10_000_000,
        span=(1, 512),
        log=True,
        top="all",
        section="training",
        live=True,
        when=_first_order,
    ),
]
PenaltyKind = Annotated[
    Literal["none", "l1", "l2"],
    Control(
        "Penalty",
        "A cost on large weights: L2 shrinks them all, L1 sets some to exactly zero.",
        choices={"none": "None", "l1": "L1 (lasso)", "l2": "L2 (ridge)"},
        live=True,
    ),
]
Strength = Annotated[
    float,
    Control(
        "Strength",
        "The weight λ of the penalty, beside the mean loss on the data.",
        low=0,
        high=1e12,
        span=(1e-5, 100),
        log=True,
        live=True,
        when=lambda learner: learner.penalty != "none",
    ),
]
Momentum = Annotated[
    float,
    Control(
        "Momentum",
        "The share β of its past direction that each step keeps.",
        low=0,
        high=0.999,
        span=(0, 0.99),
        section="training",
        live=True,
        rare=True,
        when=lambda learner: learner.optimizer in OPTIMIZERS and OPTIMIZERS[learner.optimizer].uses_beta,
    ),
]
Decay = Annotated[
    float | None,
    Control(
        "Rate decay",
        "At step t the learning rate is divided by 1 + decay × t, so that noisy steps settle down.",
        low=0,
        high=1,
        span=(0, 0.1),
        section="training",
        live=True,
        rare=True,
        when=_first_order,
    ),
]
RegressionLoss = Annotated[
    Literal["squared", "half-squared", "absolute", "huber"] | None,
    Control(
        "Loss",
        "How a miss is charged: squared error fears outliers most, absolute error least. Texts differ on the ½.",
        choices={
            "squared": "Squared error",
            "half-squared": "½ squared error",
            "absolute": "Absolute error",
            "huber": "Huber",
        },
        rare=True,
        when=lambda learner: learner.loss is not None,
    ),
]
Reduction = Annotated[
    Literal["mean", "sum"],
    Control(
        "Over the rows",
        "Texts differ on whether the rows' losses are averaged or added up. A sum makes the gradient N times as large.",
        choices={"mean": "Mean", "sum": "Sum"},
        rare=True,
    ),
]
HuberDelta = Annotated[
    float | None,
    Control(
        "Huber δ",
        "Misses smaller than this, in the target's units, are squared; larger ones are charged in proportion.",
        low=1e-12,
        high=1e12,
        span=(0.01, 100),
        log=True,
        rare=True,
        when=lambda learner: learner.loss == "huber",
    ),
]


Precision = Annotated[
    Literal["single", "double"] | None,
    Control(
        "Precision",
        "Single keeps 7 digits and is about twice as fast as double, so it is automatic for a large network.",
        choices={"single": "Single (float32)", "double": "Double (float64)"},
        section="training",
        rare=True,
    ),
]

TrainingCurve = Annotated[
    Literal["exact", "batches"] | None,
    Control(
        "Training curve",
        "Every training row scored again, or the mean over the epoch's batches, which is quicker and lags a little.",
        choices={"exact": "Exact", "batches": "Mean of batches"},
        section="training",
        rare=True,
    ),
]
