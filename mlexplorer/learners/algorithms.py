"""From a learner, as the engine sees it, to the algorithm that it runs."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, TypeVar

from mlexplorer.core.learner import AnyLearner, Learner, TaskT
from mlexplorer.core.model import Model
from mlexplorer.core.randomness import generator
from mlexplorer.core.task import Samples, Task
from mlexplorer.learn import Algorithm, State, Supervised
from mlexplorer.numerics.fast.reuse import Reusing

T = TypeVar("T")


def as_algorithm(learner: AnyLearner, task: Task | None = None) -> Any:
    """With the settings that the two share. One that is still automatic keeps the algorithm's default."""
    kind, own = learner.algorithm, vars(learner)
    values = {name: own[name] for name in kind.settings() if own.get(name) is not None}
    if isinstance(task, Samples):
        about = {"classes": len(task.classes), "space": task.space}
        values |= {name: about[name] for name in _left_to_the_program(kind)}
    return kind(**values | (learner.for_algorithm(task) if task else {}))


@cache
def _left_to_the_program(kind: type) -> set[str]:
    """A student's class may use these names for something else."""
    return {"classes", "space"} - {name for base in kind.__mro__ if base is not Algorithm for name in vars(base)}


class Stepwise(Learner[TaskT, State]):
    """Runs one of our algorithms, whose state is the learner's. `own/stepping.py` runs a student's, with checks."""

    writes_to: ClassVar[tuple[str, ...]] = ()
    """The arrays of the state that a step changes in place."""
    random_stream: ClassVar[str | None] = None
    """Of random numbers, if a step draws any. Its state must then count its steps."""

    def data(self, task: Any, state: State) -> tuple[Any, ...]:
        """What the algorithm is shown."""
        return (task.x,) if self.paradigm == "unsupervised" else (task.x, task.y)

    def start(self, task: TaskT, seed: int) -> State:
        with Reusing(task):
            state = as_algorithm(self, task).start(*self.data(task, {"seed": seed}), generator(seed, "start"))
            return self.noted(state, {"seed": seed}, task)

    def advance(self, state: State, task: TaskT, steps: int) -> State:
        algorithm, data = as_algorithm(self, task), self.data(task, state)
        state = state | {name: state[name].copy() for name in self.writes_to}
        with Reusing(task):
            for _ in range(steps):
                if algorithm.done(state, *data):
                    break
                rng = self.random_stream and generator(state["seed"], self.random_stream, state["step"])
                state = self.noted(algorithm.step(state.copy(), *data, rng), state, task)
        return state

    def noted(self, state: State, before: State, task: TaskT) -> State:
        """With whatever the pictures need to remember of it. Before the start there is only the seed."""
        return state

    def is_done(self, state: State, task: TaskT) -> bool:
        with Reusing(task):
            return bool(as_algorithm(self, task).done(state, *self.data(task, state)))

    def rehearsal(self, state: State, task: TaskT, seed: int) -> Callable[[], object]:
        """With no steps to take, the start."""
        if "step" not in vars(self.algorithm):
            return lambda: Stepwise.start(self, task, seed)
        return lambda: Stepwise.advance(self, state, task, 1)


@dataclass(frozen=True, eq=False)
class Fit(Model):
    """One state of one of our own algorithms, seen as a model."""

    algorithm: Any
    state: State
    task: Samples

    def ask(self, method: Callable[..., T], *arguments: Any) -> T:
        """A method of the algorithm, about this state."""
        with Reusing(self.task):
            return method(self.state, *arguments)

    def after(self) -> State:
        """One step later, of an algorithm whose steps draw no random numbers."""
        data = self.task.x, self.state.get("y", self.task.y)
        state = {
            name: copy(value) if all(value is not each for each in data) else value
            for name, value in self.state.items()
        }
        with Reusing(self.task):
            after: State = self.algorithm.step(state, *data[: 1 + isinstance(self.algorithm, Supervised)], None)
        return after
