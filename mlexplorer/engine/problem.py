"""A problem holds what the learner must not see, the held-out rows, and hands it only its task."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Self

from mlexplorer.core.model import Model
from mlexplorer.core.scores import Scores
from mlexplorer.core.task import Task
from mlexplorer.data.edits import PointEdit

TRAIN, VALIDATION = "train", "validation"


class Problem(ABC):
    notes: tuple[str, ...]

    @property
    @abstractmethod
    def task(self) -> Task: ...

    @property
    @abstractmethod
    def summary(self) -> str:
        """A few words on its size."""

    @abstractmethod
    def score(self, model: Model, training: Scores | None = None) -> dict[str, Scores]:
        """By part: TRAIN, and VALIDATION where there is one."""

    def obstacle(self) -> str | None:
        """Why nothing can be learned from it as it stands."""
        return None

    @property
    def is_draft(self) -> bool:
        """The user is still making it by hand, so an obstacle is a reason to wait rather than to refuse."""
        return False

    def edited(self, edits: Sequence[PointEdit]) -> Self:
        return self
