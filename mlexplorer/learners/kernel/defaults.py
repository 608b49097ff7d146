"""The choice of kernel, and the sizes and settings that no kernel method can work with."""

from typing import Annotated, ClassVar, Self

import numpy as np

from mlexplorer.core.arrays import is_sparse
from mlexplorer.core.errors import InputError, TooManyRowsError
from mlexplorer.core.settings import Control
from mlexplorer.core.task import Samples
from mlexplorer.learners.algorithms import Stepwise
from mlexplorer.numerics.kernels import Kernel, KernelName, nearest_power, squared_lengths

_LARGEST_VALUE, _LARGEST_EXPONENT = 1e60, 1e10

KernelChoice = Annotated[
    KernelName,
    Control(
        "Kernel",
        "How the similarity of two points is measured, which decides the shapes that the model can take.",
        choices={"linear": "Linear", "poly": "Polynomial", "rbf": "RBF (Gaussian)"},
    ),
]


class KernelLearner(Stepwise[Samples]):
    every_level: ClassVar[bool] = True

    kernel: KernelChoice = "rbf"
    gamma: Annotated[
        float | None,
        Control(
            "Gamma",
            "The scale γ of the kernel: the larger it is, the more sharply the fit can bend.",
            low=1e-250,
            high=1e250,
            span=(1e-3, 100),
            log=True,
            when=lambda learner: learner.kernel != "linear",
        ),
    ] = None
    power: Annotated[
        int,
        Control(
            "Power",
            "The degree d of the kernel: it stands for all products of up to d features.",
            low=1,
            high=10,
            when=lambda learner: learner.kernel == "poly",
        ),
    ] = 3
    offset: Annotated[
        float,
        Control(
            "Offset",
            "The constant r in the kernel: at 0, only products of exactly d features remain.",
            low=0,
            high=1e6,
            span=(0, 5),
            rare=True,
            when=lambda learner: learner.kernel == "poly",
        ),
    ] = 1.0

    def kernel_for(self, task: Samples) -> Kernel:
        return Kernel(self.kernel, self.gamma or _usual_gamma(task), self.power, self.offset)

    def settled(self, task: Samples) -> Self:
        return self.edit(gamma=self.kernel_for(task).gamma)

    def too_stiff(self, first_suspect: str) -> str:
        """Why a finished fit is no better than a constant."""
        if self.kernel == "linear" or (self.kernel == "poly" and self.power == 1):
            return f"{first_suspect}, or this kernel too straight for the data."
        beside = " beside the offset" if self.kernel == "poly" else ""
        return f"{first_suspect}, or gamma too small{beside} for the fit to bend."

    def refuse_above(self, task: Samples, most: int, when: str = "") -> None:
        if task.rows > most:
            raise TooManyRowsError(
                f"{self.title} compares every training row with every other, so{when} it takes up to {most:,} of them, "
                f"and there are {task.rows:,}.",
                most,
            )

    def check(self, task: Samples) -> None:
        kernel = self.kernel_for(task)
        with np.errstate(over="ignore"):
            if self.kernel == "rbf":
                lengths = squared_lengths(task.x if is_sparse(task.x) else task.x - task.x.mean(axis=0))
                if kernel.gamma * lengths.max() > _LARGEST_EXPONENT:
                    raise InputError("Gamma is so large that no point is like any other: lower it.")
            elif kernel.diagonal(task.x).max() > _LARGEST_VALUE:
                advice = ", or lower gamma or the power" if self.kernel == "poly" else ""
                raise InputError(f"The kernel's values are too large to compute with: scale the features{advice}.")


def _usual_gamma(task: Samples) -> float:
    """1 / the total variance, roughly. For standardized features that is exactly 1 / their number."""

    def measure() -> float:
        x = task.x
        variances = (x * x).mean(axis=0) - x.mean(axis=0) ** 2 if is_sparse(x) else x.var(axis=0)
        variance = float(variances.mean())
        return 1 / (task.width * (1.0 if 0.2 <= variance <= 10 else nearest_power(variance, 4)))

    return task.remember("usual gamma", measure)
