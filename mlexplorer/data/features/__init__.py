"""From raw columns to the numbers that a learner sees."""

from mlexplorer.data.features.choice import FeatureChoice, Term, usable_as_feature
from mlexplorer.data.features.fitted import Features

__all__ = ["FeatureChoice", "Features", "Term", "usable_as_feature"]
