"""From raw columns to the numbers that a learner sees."""

from mlexplorer.data.features.choice import FeatureChoice, Term, usable_as_feature
from mlexplorer.data.features.fitted import Features
from mlexplorer.data.features.images import ColorHistogram, Pixels
from mlexplorer.data.features.tokens import words_of
from mlexplorer.data.features.words import Words

__all__ = ["ColorHistogram", "FeatureChoice", "Features", "Pixels", "Term", "Words", "usable_as_feature", "words_of"]
