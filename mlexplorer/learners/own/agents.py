"""Runs a learner of one's own in a world: an agent that makes moves, or one that is given the whole world."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Any

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.mdp import ACTIONS, Exploring, Mdp
from mlexplorer.core.randomness import generator
from mlexplorer.core.wording import glimpse
from mlexplorer.core.worksheet import Worksheet
from mlexplorer.learn import Random, State
from mlexplorer.learners.algorithms import as_algorithm
from mlexplorer.learners.own.guard import bad_result, called, looking_ahead, muted
from mlexplorer.learners.own.stepped import Stepped, are_same, copied, locked, next_state, numbers_from
from mlexplorer.learners.own.stepped_models import state_table
from mlexplorer.learners.own.stepping import NOT_REPEATABLE, Stepping
from mlexplorer.learners.reinforcement.agent import LOOK_AHEAD
from mlexplorer.learners.reinforcement.defaults import WorldLearner
from mlexplorer.learners.reinforcement.experience import Experience, played
from mlexplorer.learners.reinforcement.planning import Plan
from mlexplorer.learners.reinforcement.q_table import QTable
from mlexplorer.numerics.bellman import policy_values

_LONGEST_EPISODE, _MOVES_TRIED = 500, 20


class _Checked:
    """The agent, with each of its answers looked over."""

    def __init__(self, algorithm: Any, mdp: Mdp) -> None:
        self._algorithm, self._shape, self.on_policy = algorithm, (mdp.cells, len(ACTIONS)), algorithm.on_policy

    def act(self, state: State, cell: int, rng: Random) -> int:
        act = self._algorithm.act
        chosen = called(act, locked(state), cell, rng)
        if np.ndim(chosen) or chosen not in range(len(ACTIONS)):
            raise bad_result(act, f"must return an action from 0 to {len(ACTIONS) - 1}, and returned {glimpse(chosen)}")
        return chosen if type(chosen) is Exploring else int(chosen)

    def learn(self, state: State, *move: Any) -> State:
        return self.state_from(self._algorithm.learn, lambda: (copied(state), *move))

    def end_episode(self, state: State) -> State:
        return self.state_from(self._algorithm.end_episode, lambda: (copied(state),))

    def state_from(self, function: Callable[..., Any], arguments: Callable[[], tuple[Any, ...]]) -> State:
        state = next_state(function, arguments)
        if not isinstance(q := state.get("q"), np.ndarray) or q.shape != self._shape:
            raise bad_result(function, f"must return a state with 'q', of the shape {self._shape}")
        return state


class OwnAgent(WorldLearner):
    step_name = "move"

    def start(self, task: Mdp, seed: int) -> Experience:
        algorithm = as_algorithm(self)
        sizes = task.cells, len(ACTIONS)
        learned = _Checked(algorithm, task).state_from(algorithm.start, lambda: (*sizes, generator(seed, "start")))
        state = Experience.first(learned, task, seed)
        with muted():
            first, second = (self.advance(state, task, _MOVES_TRIED) for _ in range(2))
        if not are_same(first.learned, second.learned) or not np.array_equal(first.tries, second.tries):
            raise bad_result(algorithm.act, NOT_REPEATABLE)
        return state

    def advance(self, state: Experience, task: Mdp, steps: int) -> Experience:
        def luck(first: int) -> Iterator[tuple[float, Random, Random]]:
            for move in count(first):
                rng = generator(state.seed, "step", move)
                yield rng.random(), rng, rng

        agent = _Checked(as_algorithm(self), task)
        return played(agent, state, self.discounted(task), luck, _LONGEST_EPISODE, steps, by_move=True)

    def view(self, state: Experience, task: Mdp) -> "OwnTable":
        return OwnTable(
            as_algorithm(self), state, self.discounted(task), partial(self.advance, state, task, 1), self.summary
        )

    def step_limit(self, task: Mdp) -> int:
        return max(1, int(self.algorithm.steps))

    def pace(self, task: Mdp) -> float:
        return 250.0

    def companions(self, task: Mdp) -> tuple[str, ...]:
        return "code", "curves", "backup"


@dataclass(frozen=True, eq=False)
class OwnTable(QTable):
    about: str

    def this_step(self) -> Worksheet:
        with looking_ahead():
            after = self.after_a_move()
        move = replace(self, state=after).trail()[-1]
        now, then = ({**each.learned, "q": each.learned["q"][move.cell]} for each in (self.state, after))
        said = f"In {self.mdp.name(move.cell)} the agent chooses {ACTIONS[move.action]}, and comes to"
        return self.about, f"{said} {self.mdp.name(move.to)}. Of q, that cell's row:", state_table(now, then)


class OwnPolicyLearner(WorldLearner, Stepping):
    random_stream = "episodes"

    def try_answers(self, state: Stepped, task: Mdp) -> None:
        self.view(state, task).performance()

    def view(self, state: Stepped, task: Mdp) -> "OwnPlan":
        after = partial(self.advance, state, task, 1)
        return OwnPlan(as_algorithm(self), state.values, self.discounted(task), after, self.summary)

    def companions(self, task: Mdp) -> tuple[str, ...]:
        return "code", "curves", "backup"


@dataclass(frozen=True, eq=False)
class OwnPlan(Plan):
    after: Callable[[], Stepped]
    about: str

    @property
    def estimates(self) -> Array:
        if np.shape(self.state.get("values", ())) == (self.mdp.cells,):
            return np.array(self.state["values"], float)
        return policy_values(self.mdp, self.policy())

    def policy(self) -> Array:
        method, active = self.algorithm.policy, self.mdp.active
        with muted():
            chances = numbers_from(method, [(self.mdp.cells, len(ACTIONS))], locked(self.state), self.mdp)
        if chances.min() < 0 or not np.allclose(chances[active].sum(axis=1), 1):
            raise bad_result(method, "must return chances, which add up to 1 in each cell where the agent acts")
        return np.asarray(chances * active[:, None], float)

    def backup_of_open(self, cell: int) -> Worksheet:
        return (
            self.heading(cell),
            "From the values as they are, each action is worth:",
            LOOK_AHEAD,
            self.look_ahead(cell)[0],
        )

    def this_step(self) -> Worksheet:
        with looking_ahead():
            return self.about, state_table(self.state, self.after().values)
