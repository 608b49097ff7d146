"""An ensemble as it is offered: one tree a step."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Literal

from mlexplorer.core.arrays import is_sparse
from mlexplorer.core.errors import InputError, TooManyRowsError
from mlexplorer.core.learner import Learner, Outcome, Remedy
from mlexplorer.core.randomness import generator
from mlexplorer.core.settings import Control
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import counted
from mlexplorer.learners.algorithms import as_algorithm
from mlexplorer.learners.diagnostics import explained, shortfall
from mlexplorer.learners.ensembles.growth import Grown, Growth
from mlexplorer.numerics.fast import weighted_trees
from mlexplorer.numerics.fast.reuse import Reusing

_MOST_VALUES, _MOST_ROWS = 6_000_000, 500_000
_MOST_KEPT = 50_000_000
"""Numbers in all the trees' nodes: 400 MB."""

MinLeaf = Annotated[
    int,
    Control(
        "Smallest leaf", "No split may leave fewer rows than this on a side.", 1, 100_000, (1, 100), log=True, rare=True
    ),
]
ClassWeight = Annotated[
    Literal["none", "balanced"] | None,
    Control(
        "Class weights",
        "Balanced makes a rare class count as much as a common one.",
        choices={"none": "None", "balanced": "Balanced"},
        when=lambda learner: learner.class_weight is not None,
        rare=True,
    ),
]


class EnsembleLearner(Learner[Samples, Grown]):
    step_name: ClassVar[str] = "tree"
    refits: ClassVar[bool] = True
    every_level: ClassVar[bool] = True
    most_work: ClassVar[float]
    """For one tree, in the units of `work_per_row`. A million take about 25 ms."""

    trees: Annotated[int, Control("Trees", "How many to grow, one in each step.", 1, 1_000, (1, 500), log=True)] = 100

    @abstractmethod
    def work_per_row(self, task: Samples) -> float:
        """The values that one tree sorts for each training row."""

    @abstractmethod
    def nodes_per_tree(self, task: Samples) -> float:
        """At most."""

    @abstractmethod
    def cause(self, task: Samples) -> str:
        """Why it may have learned nothing."""

    def check(self, task: Samples) -> None:
        if is_sparse(task.x):
            raise InputError(
                f"{self.title} takes numbers, categories and pictures, not counts of words. "
                "For texts, try naive Bayes, logistic regression or the decision tree."
            )
        settled, outputs = self.settled(task), len(task.classes) if len(task.classes) > 2 else 1
        work = settled.work_per_row(task) * (3 + outputs) / 4
        if task.rows > (most := int(min(_MOST_ROWS, _MOST_VALUES / task.width, self.most_work / work))):
            message = f"With these settings, each tree takes too long past {most:,} training rows like these."
            raise TooManyRowsError(f"{message} There are {task.rows:,}.", most)
        task.check_held_out(task.width + len(task.classes), "features and votes")
        if self.trees > (most := int(_MOST_KEPT / settled.nodes_per_tree(task) / (9 + len(task.classes)))):
            raise InputError(
                f"{self.trees:,} trees of this size would not fit in memory. "
                f"Ask for at most {most:,}, or for a lower depth limit or larger leaves."
            )

    def start(self, task: Samples, seed: int) -> Grown:
        return Grown(Growth(as_algorithm(self, task).start(task.x, task.y, generator(seed, "start")), seed), 0)

    def advance(self, state: Grown, task: Samples, steps: int) -> Grown:
        algorithm, goal = as_algorithm(self, task), state.count + steps
        state = Grown(state.growth, max(state.count, min(goal, len(state.growth.trees))))
        while state.count < goal and not algorithm.done(state.values, task.x, task.y):
            state.growth.extend(state.count + 1, algorithm, task)
            state = Grown(state.growth, state.count + 1)
        return state

    def outcome(self, state: Grown, task: Samples) -> Outcome | None:
        if not as_algorithm(self, task).done(state.values, task.x, task.y):
            return None
        done = Outcome("converged", self.ending(state, task))
        return explained(done, self.view(state, task), task, self.cause(task), screen=False)

    def ending(self, state: Grown, task: Samples) -> str:
        return f"It has grown its {counted(state.count, 'tree')}."

    def at_limit(self, state: Grown, task: Samples) -> tuple[str, Remedy | None]:
        return shortfall(self.view(state, task), task), None

    def code(self, task: Samples) -> tuple[Any, ...]:
        return *super().code(task), weighted_trees.fit_tree

    def rehearsal(self, state: Grown, task: Samples, seed: int) -> Callable[[], object]:
        algorithm, values = as_algorithm(self, task), state.values
        is_done = algorithm.done(values, task.x, task.y)

        def coming_step() -> object:
            with Reusing(task):
                return None if is_done else algorithm.step(values, task.x, task.y, state.growth.luck(state.count))

        return coming_step

    def step_limit(self, task: Samples) -> int:
        """Past the last tree, which is its own ending and no limit."""
        return self.trees + 1

    def pace(self, task: Samples) -> float:
        return max(2.0, self.trees / 6)
