"""Whether numbers without a unit can be in the unit that others of their column have."""

from mlexplorer.core.arrays import Array


def is_same_scale(bare: Array, marked: Array, unit: str) -> bool:
    """Of the sizes of each. 0.25 beside 25% is in doubt, and so is 60 beside 150 cm."""
    if not len(bare) or not len(marked):
        return True
    if unit == "%":
        return bool(bare.max() > max(1, marked.max() / 50) or not bare.any())
    return bool(bare.max() >= marked.min() / 2 and bare.min() <= 2 * marked.max())
