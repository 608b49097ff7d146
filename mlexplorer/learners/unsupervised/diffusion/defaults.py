"""Diffusion as it is offered: its settings and limits."""

from dataclasses import replace
from typing import Annotated, ClassVar, Self

from mlexplorer.core import limits
from mlexplorer.core.learner import Remedy
from mlexplorer.core.settings import Control, Sizes
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import rounded
from mlexplorer.learners.descent.settings import RATE
from mlexplorer.learners.diagnostics import rate_too_high, rate_too_low
from mlexplorer.learners.own.stepped import Stepped
from mlexplorer.learners.own.stepping import SteppingDenoiser
from mlexplorer.learners.unsupervised.diffusion import algorithm
from mlexplorer.learners.unsupervised.diffusion.explain import DiffusionModel

_MOST_LAYERS, _MOST_FEATURES = 6, 50
_USUAL_RATE, _USUAL_WAVES, _FAR_OFF = 0.01, 32, 20


class Diffusion(SteppingDenoiser):
    name: ClassVar[str] = "diffusion"
    title: ClassVar[str] = "Diffusion"
    summary: ClassVar[str] = "Learns to remove noise, and so turns pure noise into new rows."
    rank: ClassVar[int] = 155
    algorithm = algorithm.Diffusion

    hidden: Annotated[Sizes, Control("Hidden units", "The units in each layer of the network.", 1, 256)] = (64, 64, 64)
    waves: Annotated[
        int | None, Control("Waves", "Sines and cosines of its inputs, which let the network draw fine detail.", 0, 128)
    ] = None
    sampling_steps: Annotated[
        int, Control("Steps back", "How many moves lead from noise to a new row.", 1, 100, log=True, live=True)
    ] = 15
    learning_rate: Annotated[float, replace(RATE, low=1e-9, high=1, span=(1e-5, 1))] = _USUAL_RATE
    batch_size: Annotated[
        int,
        Control(
            "Batch size",
            "How many noisy examples each step looks at.",
            1,
            1_024,
            log=True,
            section="training",
            live=True,
        ),
    ] = 256

    def check(self, task: Samples) -> None:
        super().check(task)
        limits.refuse_above(len(self.hidden), _MOST_LAYERS, "hidden layers")
        limits.refuse_above(task.width, _MOST_FEATURES, "features for diffusion", "Choose fewer.")

    def settled(self, task: Samples) -> Self:
        """Beyond a plane, a few random waves only help it to memorize."""
        return self.edit(waves=_USUAL_WAVES * (task.width == 2)) if self.waves is None else self

    def view(self, state: Stepped, task: Samples) -> DiffusionModel:
        return self.viewed(DiffusionModel, state, task)

    def at_limit(self, state: Stepped, task: Samples) -> tuple[str, Remedy | None]:
        if self.learning_rate < _USUAL_RATE / _FAR_OFF:
            return rate_too_low(_USUAL_RATE)
        if self.learning_rate > _USUAL_RATE * _FAR_OFF:
            cause, remedy = self.after_blow_up(task)
            return f"Most likely {cause}.", remedy
        return "The loss cannot reach 0: a noisy point may have come from many rows.", None

    def after_blow_up(self, task: Samples) -> tuple[str, Remedy | None]:
        return rate_too_high(rounded(min(self.learning_rate / 2, _USUAL_RATE), 2))

    def companions(self, task: Samples) -> tuple[str, ...]:
        return "noise", "samples", "curves", "step"
