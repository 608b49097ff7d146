"""What each threshold on a classifier's score does: the ROC curve, and precision against recall."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Mask

_PAST_THE_END = 0.005


@dataclass(frozen=True, eq=False)
class Thresholds:
    """A row is called positive if its score is above the threshold. Place i calls the i highest scores positive."""

    scores: Array
    """The distinct ones, falling."""
    hits: Indices
    """True positives at each place."""
    false_alarms: Indices

    @classmethod
    def of(cls, scores: Array, is_positive: Mask) -> Self:
        distinct, places = np.unique(-scores, return_inverse=True)
        hits, false_alarms = (
            np.append(0, np.bincount(places[rows], minlength=len(distinct)).cumsum())
            for rows in (is_positive, ~is_positive)
        )
        return cls(-distinct, hits, false_alarms)

    @property
    def positives(self) -> int:
        return int(self.hits[-1])

    @property
    def negatives(self) -> int:
        return int(self.false_alarms[-1])

    @property
    def recall(self) -> Array:
        return np.asarray(self.hits / self.positives)

    @property
    def false_alarm_rate(self) -> Array:
        return np.asarray(self.false_alarms / self.negatives)

    @property
    def precision(self) -> Array:
        """NaN at place 0, where nothing is called positive."""
        return np.append(np.nan, self.hits[1:] / (self.hits + self.false_alarms)[1:])

    @property
    def area(self) -> float:
        """Under the ROC curve."""
        return float(np.trapezoid(self.recall, self.false_alarm_rate))

    @property
    def average_precision(self) -> float:
        return float(np.diff(self.recall) @ self.precision[1:])

    def place_of(self, threshold: float) -> int:
        return int(np.count_nonzero(self.scores > threshold))

    def threshold_at(self, place: int) -> float:
        """Halfway between the scores on either side."""
        if place == len(self.scores):
            return float(self.scores[-1] / 2 or -_PAST_THE_END)
        above, below = self.scores[place - 1] if place else 1.0, self.scores[place]
        middle = (above + below) / 2
        return float(middle if middle < above else below)  # there may be no number between the two
