"""What the recurrent network and the transformer share as they are offered: settings, usual values and endings."""

from dataclasses import replace
from typing import Annotated, Self

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.capabilities.language import LOSS
from mlexplorer.core.learner import Remedy
from mlexplorer.core.settings import Control, given
from mlexplorer.core.text import Text
from mlexplorer.core.wording import rounded
from mlexplorer.learners.descent.settings import RATE, FirstOrderOptimizer
from mlexplorer.learners.diagnostics import rate_too_high, rate_too_low
from mlexplorer.learners.language.batches import most_windows
from mlexplorer.learners.language.learner import SteppingOnText
from mlexplorer.learners.own.stepped import Stepped

_RATES = {"sgd": 0.5, "momentum": 0.1, "nesterov": 0.1, "adagrad": 0.05, "rmsprop": 0.005, "adam": 0.01}
_USUAL_CONTEXT, _LONGEST_WHOLE = 32, 64
_POSITIONS, _SCORES, _MOST_SCORES = 1_024, 1_000_000, 50_000_000
_EPOCHS, _STEPS, _FAR_OFF = 7, (400, 2_000), 20


_RATE = replace(RATE, help=f"{RATE.help} It falls from here as the steps go by.", low=1e-9, high=10, span=(1e-5, 1))


class NeuralLanguageLearner(SteppingOnText):
    context: Annotated[
        int | None, Control("Context", "How many of the latest characters it sees when it predicts the next.", 1, 128)
    ] = None
    optimizer: FirstOrderOptimizer = None
    learning_rate: Annotated[float | None, _RATE] = None
    batch_size: Annotated[
        int | None,
        Control("Batch size", "The most pieces of text that a step looks at.", 1, 256, log=True, section="training"),
    ] = None
    steps: Annotated[
        int | None,
        Control(
            "Steps",
            "How long it trains. On the way the learning rate falls evenly, to a twentieth.",
            1,
            1_000_000,
            span=(100, 20_000),
            log=True,
            section="training",
        ),
    ] = None

    def check(self, task: Text) -> None:
        learner = self.settled(task)
        scores = given(learner.batch_size) * given(learner.context) * len(task.alphabet)
        limits.refuse_above(scores, _MOST_SCORES, "scores in one step", "Use a smaller batch or context.")
        SteppingOnText.check(learner, task)

    def settled(self, task: Text) -> Self:
        """The context holds a whole item if it can, and a batch about a thousand characters."""
        longest = int(task.lengths.max())
        context = self.context or (_USUAL_CONTEXT if task.is_running or longest > _LONGEST_WHOLE else longest)
        windows, positions = most_windows(task, context), min(_POSITIONS, _SCORES / len(task.alphabet))
        batch = self.batch_size or 2 ** round(
            np.log2(np.clip(min(positions * windows / task.size, windows / 8), 1, 64))
        )
        optimizer = self.optimizer or "adam"
        return self.edit(
            context=context,
            batch_size=batch,
            optimizer=optimizer,
            learning_rate=self.learning_rate or self.usual_rate(optimizer),
            steps=self.steps
            or (_STEPS[1] if task.is_running else int(rounded(np.clip(_EPOCHS * windows / batch, *_STEPS), 1))),
        )

    def usual_rate(self, optimizer: str) -> float:
        return _RATES[optimizer]

    def at_limit(self, state: Stepped, task: Text) -> tuple[str, Remedy | None]:
        rate, usual = given(self.learning_rate), self.usual_rate(given(self.optimizer))
        if rate < usual / _FAR_OFF:
            return rate_too_low(usual)
        if rate > 2 * usual and self.view(state, task).scores(task)[LOSS.key] > task.loss_by_shares(task):
            cause, remedy = self.after_blow_up(task)
            return f"It does worse than with no context at all: {cause}.", remedy
        return "Its learning rate has run down; to train for longer, raise Steps.", None

    def after_blow_up(self, task: Text) -> tuple[str, Remedy | None]:
        return rate_too_high(rounded(min(given(self.learning_rate) / 2, self.usual_rate(given(self.optimizer))), 2))
