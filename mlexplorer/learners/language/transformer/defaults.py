"""The transformer as it is offered."""

from typing import Annotated, ClassVar, Self

from mlexplorer.core import limits
from mlexplorer.core.errors import InputError
from mlexplorer.core.settings import Control, given
from mlexplorer.core.text import Text
from mlexplorer.core.wording import rounded
from mlexplorer.learners.language.neural import NeuralLanguageLearner
from mlexplorer.learners.language.transformer import algorithm

_MOST_HELD = 20_000_000


class Transformer(NeuralLanguageLearner):
    name: ClassVar[str] = "transformer"
    title: ClassVar[str] = "Transformer"
    summary: ClassVar[str] = "Predicts the next character by attending to all the earlier ones at once."
    rank: ClassVar[int] = 190
    algorithm = algorithm.Transformer

    width: Annotated[int, Control("Width", "How many numbers stand for each position.", 1, 256, log=True)] = 32
    layers: Annotated[int, Control("Layers", "How many times it attends, and works on what it found.", 1, 6)] = 2
    heads: Annotated[
        int | None, Control("Heads", "How many ways of attending each layer has. They share the width.", 1, 8)
    ] = None

    def check(self, task: Text) -> None:
        super().check(task)
        if self.heads and self.heads > self.width:
            raise InputError(f"{self.heads} heads share the width, so it must be at least {self.heads}.")
        own = self.settled(task)
        held = own.layers * given(own.batch_size) * given(own.context)
        held *= given(own.heads) * given(own.context) + 4 * own.width
        limits.refuse_above(held, _MOST_HELD, "activations in one step", "Use a smaller batch, context or model.")

    def settled(self, task: Text) -> Self:
        return super().settled(task).edit(heads=self.heads or min(4, self.width))

    def usual_rate(self, optimizer: str) -> float:
        return rounded(super().usual_rate(optimizer) * min(1, 32 / self.width, 3 / self.layers), 1)
