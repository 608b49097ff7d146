"""The feature map φ of each kernel, written out.

Both maps come from (x·z)ᵏ / k! = Σ xᵐ zᵐ / m!, over the monomials m of degree k:

    (γ x·z + r)ᵈ     = Σₖ d!/(d − k)! rᵈ⁻ᵏ (γ x·z)ᵏ / k!
    exp(−γ|x − z|²)  = exp(−γ|x|²) exp(−γ|z|²) Σₖ (2γ x·z)ᵏ / k!        without end
"""

from collections import Counter
from itertools import combinations_with_replacement
from math import comb, factorial, perm, prod, sqrt

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, dense
from mlexplorer.core.capabilities.lift import FeatureMap
from mlexplorer.core.wording import short
from mlexplorer.numerics.fast.reuse import reused
from mlexplorer.numerics.kernels import Kernel, squared_lengths

MOST_COORDINATES = 2_000
_LONGEST_SERIES = 60


def dimension(kernel: Kernel, width: int) -> int | None:
    """How many coordinates φ has; None for infinitely many."""
    if kernel.name == "poly":
        return comb(width + kernel.power - (kernel.offset == 0), kernel.power)
    return width if kernel.name == "linear" else None


def feature_map(kernel: Kernel, names: tuple[str, ...]) -> FeatureMap | None:
    width, bump = len(names), kernel.name == "rbf"
    if kernel.name == "linear":
        return FeatureMap(names, dense, complete=True) if width <= MOST_COORDINATES else None
    if bump:
        last = max(k for k in range(_LONGEST_SERIES + 1) if comb(width + k, k) <= MOST_COORDINATES)
        weights = [1.0] * (last + 1)
    else:
        last = kernel.power
        weights = [perm(last, k) * kernel.offset ** (last - k) for k in range(last + 1)]
    if (last < 2 and bump) or comb(width + last, last) > MOST_COORDINATES:
        return None

    stretch = sqrt(kernel.gamma * (2 if bump else 1))
    monomials = [m for k in range(last + 1) for m in combinations_with_replacement(range(width), k)]
    place = {monomial: index for index, monomial in enumerate(monomials)}
    kept = [index for index, monomial in enumerate(monomials) if weights[len(monomial)]]
    factors = np.sqrt([weights[len(monomials[index])] for index in kept])

    def function(x: Matrix) -> Array:
        x = dense(x)
        terms = np.empty((len(monomials), len(x)))
        terms[0] = np.exp(-kernel.gamma * squared_lengths(x)) if bump else 1.0
        for index, m in enumerate(monomials[1:], 1):  # each is an earlier one times one more feature
            terms[index] = terms[place[m[:-1]]] * x[:, m[-1]] * (stretch / sqrt(m.count(m[-1])))
        return np.asarray(terms[kept].T * factors)

    def name(monomial: tuple[int, ...]) -> str:
        powers = Counter(monomial)
        factor = stretch ** len(monomial) * sqrt(weights[len(monomial)] / prod(map(factorial, powers.values())))
        parts = [names[j] if power == 1 else f"{_bracketed(names[j])}^{power}" for j, power in powers.items()]
        return "·".join(part for part in (short(factor), *parts, "g" if bump else "1") if part != "1") or "1"

    return FeatureMap(tuple(name(monomials[index]) for index in kept), function, complete=not bump)


def lifted(kernel: Kernel, x: Matrix) -> Array:
    """φ of each row. It has no columns if φ is endless, or too long to write out."""

    def compute() -> Array:
        phi = None if kernel.name == "rbf" else feature_map(kernel, ("",) * x.shape[1])
        return phi.function(x).view() if phi else np.zeros((x.shape[0], 0))

    return reused((x,), "lifted", kernel, compute)


def _bracketed(name: str) -> str:
    return name if name.isidentifier() else f"({name})"
