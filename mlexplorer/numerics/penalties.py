"""Penalties on the size of the weights. Biases are never penalized."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array


@dataclass(frozen=True, eq=False)
class Penalty:
    """l1 Σ|w| + l2 Σw², over the parameters where `mask` is 1."""

    mask: Array
    l1: float = 0.0
    l2: float = 0.0

    def __bool__(self) -> bool:
        return bool(self.l1 or self.l2)

    @property
    def latex(self) -> str:
        return r"\lambda \sum |w|" if self.l1 else r"\lambda \sum w^2"

    def value(self, parameters: Array) -> Array:
        """Of one parameter vector, or of each row of many."""
        if not self:
            return np.zeros(parameters.shape[:-1])
        return (self.l1 * np.abs(parameters) + self.l2 * parameters**2) @ self.mask

    def smooth_gradient(self, parameters: Array) -> Array:
        """The L2 part. L1 has a kink at zero, and is applied by `shrink` instead."""
        return np.asarray(2 * self.l2 * self.mask * parameters)

    def shrink(self, parameters: Array, gain: Array | float) -> Array:
        """The proximal step for L1: move each weight towards zero by gain × l1, and stop at exactly zero."""
        reach = gain * self.l1 * self.mask
        return parameters - np.clip(parameters, -reach, reach)

    def steepest_slope(self, parameters: Array, smooth: Array) -> Array:
        """The gradient with L1 included. At zero, the kink cancels as much of the rest as it can."""
        if not self.l1:
            return smooth
        return np.where(parameters == 0, self.shrink(smooth, 1.0), smooth + self.l1 * self.mask * np.sign(parameters))
