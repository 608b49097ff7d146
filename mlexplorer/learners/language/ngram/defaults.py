"""The n-gram model as it is offered."""

from typing import Annotated, Any, ClassVar, Self

from mlexplorer.core.errors import InputError
from mlexplorer.core.settings import Control
from mlexplorer.core.text import Text
from mlexplorer.core.wording import rounded
from mlexplorer.learners.language.learner import SteppingOnText
from mlexplorer.learners.language.ngram import algorithm
from mlexplorer.learners.language.ngram.explain import NGramModel
from mlexplorer.learners.own.stepped import Stepped

_STEPS, _SECONDS_TO_WATCH = 40, 4
_PER_CONTEXT, _IMAGINED = 8, 3


class NGram(SteppingOnText):
    name: ClassVar[str] = "ngram"
    title: ClassVar[str] = "N-gram counts"
    summary: ClassVar[str] = "Counts which character follows each run of a few characters."
    rank: ClassVar[int] = 170
    algorithm = algorithm.NGram
    refits = True

    n: Annotated[
        int | None, Control("n", "The length of the runs that it counts: 2 is pairs, so it sees one character.", 1, 8)
    ] = None
    smoothing: Annotated[
        float | None,
        Control(
            "Smoothing",
            "α is added to every count, so that what was never seen still has a chance.",
            1e-6,
            100,
            span=(1e-4, 10),
            log=True,
            live=True,
        ),
    ] = None

    def check(self, task: Text) -> None:
        if self.n and (tokens := len(task.alphabet)) ** self.n >= 2**63:
            most = max(n for n in range(1, self.n) if tokens**n < 2**63)
            raise InputError(f"With {tokens:,} different characters, n can be at most {most}.")
        super().check(task)

    def settled(self, task: Text) -> Self:
        """Triples if there is text enough to fill their table; and a few imagined counts in each row, however long."""
        tokens = len(task.alphabet)
        n = self.n or (3 if task.size > _PER_CONTEXT * tokens**2 else 2)
        return self.edit(n=n, smoothing=self.smoothing or rounded(min(_IMAGINED / tokens, 1), 1))

    def for_algorithm(self, task: Text) -> dict[str, Any]:
        """It counts in a few steps, to be watched."""
        return {"batch_size": -(-task.rows // _STEPS)}

    def view(self, state: Stepped, task: Text) -> NGramModel:
        return NGramModel(self, state, task)

    def pace(self, task: Text) -> float:
        return _STEPS / _SECONDS_TO_WATCH
