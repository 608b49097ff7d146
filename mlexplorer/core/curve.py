"""Overlays such as a tube around the fit mean something only where the fit is a curve."""

import re

from mlexplorer.core.task import FeatureSpace


def is_curve(space: FeatureSpace) -> bool:
    """Whether every feature is made from the first, as x^2 and sin(x) are from x."""
    first = re.escape(space.names[0])
    return all(re.fullmatch(rf"{first}(\^\d+)?|\w+[ (]{first}\)?", name) for name in space.names)
