"""The perceptron as it is offered: its setting, limits and endings."""

from dataclasses import replace
from typing import Annotated, ClassVar

from mlexplorer.core.learner import Outcome, Remedy
from mlexplorer.core.settings import Control
from mlexplorer.core.task import Samples
from mlexplorer.learners.own.stepped import Stepped
from mlexplorer.learners.own.stepping import SteppingPredictor
from mlexplorer.learners.supervised.perceptron import algorithm
from mlexplorer.learners.supervised.perceptron.explain import PerceptronModel

_RATE_HELP = "The size α of each update. From a start at zero it scales w and b alike, and so moves no boundary."


class Perceptron(SteppingPredictor):
    name: ClassVar[str] = "perceptron"
    title: ClassVar[str] = "Perceptron"
    summary: ClassVar[str] = "Moves a line towards one misclassified point at a time, until there are none."
    listed_under = "Weighted sums and networks"
    rank: ClassVar[int] = 27
    algorithm = algorithm.Perceptron
    measures_distance = True
    follows_edits = True

    rate: Annotated[float, Control("Learning rate", _RATE_HELP, 0.001, 10, log=True, section="training", live=True)] = (
        1.0
    )

    def view(self, state: Stepped, task: Samples) -> PerceptronModel:
        return self.viewed(PerceptronModel, state, task)

    def outcome(self, state: Stepped, task: Samples) -> Outcome | None:
        done = super().outcome(state, task)
        return done and replace(done, message="No training row is misclassified.")

    def at_limit(self, state: Stepped, task: Samples) -> tuple[str, Remedy | None]:
        return "Unless a line separates the classes it never settles, and its last line need not be its best.", None

    def pace(self, task: Samples) -> float:
        return 4.0

    def companions(self, task: Samples) -> tuple[str, ...]:
        return "step", "curves", "confusion"
