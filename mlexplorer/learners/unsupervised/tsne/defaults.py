"""t-SNE as it is offered: its setting, limits and pace."""

from typing import Annotated, ClassVar, Self

from mlexplorer.core.errors import InputError, TooManyRowsError
from mlexplorer.core.learner import Remedy
from mlexplorer.core.settings import Control
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import short
from mlexplorer.learn import State
from mlexplorer.learners.algorithms import Stepwise, as_algorithm
from mlexplorer.learners.unsupervised import codes
from mlexplorer.learners.unsupervised.tsne import algorithm
from mlexplorer.learners.unsupervised.tsne.explain import NeighborMap
from mlexplorer.numerics.fast.neighbor_maps import MOST_ROWS

_FEWEST_ROWS, _USUAL_PERPLEXITY, _MANY_ROWS = 4, 30, 300


class StochasticNeighbors(Stepwise[Samples]):
    name: ClassVar[str] = "tsne"
    title: ClassVar[str] = "t-SNE"
    summary: ClassVar[str] = "Draws a flat map on which rows that are alike stay close together."
    rank: ClassVar[int] = 145
    algorithm = algorithm.StochasticNeighbors
    paradigm = "unsupervised"
    every_level = True
    holds_out = False

    perplexity: Annotated[
        float | None,
        Control(
            "Perplexity",
            "About how many neighbors each row tries to keep: few show small clumps, many show the larger shape.",
            low=2,
            high=100,
            log=True,
        ),
    ] = None

    def check(self, task: Samples) -> None:
        if task.rows > MOST_ROWS:
            message = f"t-SNE compares every pair, so it takes up to {MOST_ROWS:,} rows, and there are {task.rows:,}."
            raise TooManyRowsError(message, MOST_ROWS)
        if task.rows < _FEWEST_ROWS:
            raise InputError(f"t-SNE needs at least {_FEWEST_ROWS} rows.")
        codes.check_varies(task)
        if self.perplexity and self.perplexity >= task.rows - 1:
            raise InputError(f"A perplexity of {short(self.perplexity)} needs more rows than these {task.rows:,}.")

    def settled(self, task: Samples) -> Self:
        return self.edit(perplexity=self.perplexity or max(2, min(_USUAL_PERPLEXITY, (task.rows - 1) // 3)))

    def view(self, state: State, task: Samples) -> NeighborMap:
        return NeighborMap(as_algorithm(self, task), state, task)

    def notes(self, task: Samples) -> tuple[str, ...]:
        return (f"The pull is exaggerated until step {algorithm.EARLY_STEPS}, so the divergence drops sharply there.",)

    def step_limit(self, task: Samples) -> int:
        return int(self.algorithm.steps)

    def at_limit(self, state: State, task: Samples) -> tuple[str, Remedy | None]:
        return "Trust which points are neighbors, and not the sizes of the groups or the gaps between them.", None

    def curve_stride(self, task: Samples) -> int:
        return 20 if self.is_slow_to_score(task) else 5

    def is_slow_to_score(self, task: Samples) -> bool:
        return task.rows > _MANY_ROWS

    def pace(self, task: Samples) -> float:
        return 60.0

    def companions(self, task: Samples) -> tuple[str, ...]:
        return "projection", "data", "curves", "step"
