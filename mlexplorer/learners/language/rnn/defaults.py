"""The recurrent network as it is offered."""

from typing import Annotated, ClassVar

from mlexplorer.core.settings import Control
from mlexplorer.core.wording import rounded
from mlexplorer.learners.language.neural import NeuralLanguageLearner
from mlexplorer.learners.language.rnn import algorithm


class Recurrent(NeuralLanguageLearner):
    name: ClassVar[str] = "rnn"
    title: ClassVar[str] = "Recurrent network"
    summary: ClassVar[str] = "Reads a text one character at a time, and carries what it remembers in a state."
    rank: ClassVar[int] = 180
    algorithm = algorithm.Recurrent

    units: Annotated[int, Control("Units", "How many numbers its state has.", 1, 512, log=True)] = 128

    def usual_rate(self, optimizer: str) -> float:
        return rounded(super().usual_rate(optimizer) * min(1, 90 / self.units), 1)
