"""What Q-learning and SARSA share as they are offered: their settings, limits and endings."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import count
from typing import Annotated, Any, Literal

import numpy as np

from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import Outcome
from mlexplorer.core.mdp import ACTIONS, Mdp
from mlexplorer.core.randomness import generator
from mlexplorer.core.settings import Control, given
from mlexplorer.core.wording import counted, number
from mlexplorer.learners.algorithms import as_algorithm
from mlexplorer.learners.reinforcement.agent import ROUTE_ERROR
from mlexplorer.learners.reinforcement.defaults import MoveLimit, WorldLearner
from mlexplorer.learners.reinforcement.experience import Experience, played
from mlexplorer.learners.reinforcement.q_table import TemporalDifferenceTable

_MOVES_PER_DRAW = 512
_MOST_UNSEEN_MOVES, _MOST_MOVES_MADE_UNSEEN = 2_000_000, 400_000
"""What a head start could take, were every episode cut off, and what it may really take."""
_EPISODES_AT_ONCE = 10
_CLOSE = 0.05


def _training(label: str, explanation: str, **options: Any) -> Control:
    return Control(label, explanation, section="training", live=True, **options)


class TemporalDifference(WorldLearner):
    unit: Annotated[
        Literal["episode", "move"],
        Control(
            "Step by",
            "What one step of the timeline is.",
            choices={"episode": "Episode", "move": "Move"},
            section="training",
        ),
    ] = "episode"
    head_start: Annotated[
        int,
        Control(
            "Head start",
            "Episodes played before the first move shown, to watch an agent that already knows something.",
            low=0,
            high=1e6,
            span=(0, 1_000),
            section="training",
            when=lambda learner: learner.unit == "move",
        ),
    ] = 0
    learning_rate: Annotated[
        float, _training("Learning rate", "The share α of the surprise that each update takes in.", low=0, high=1)
    ] = 0.5
    exploration: Annotated[
        float, _training("Exploration", "The chance ε of a random action, after the warm-up.", low=0, high=1)
    ] = 0.1
    warm_up: Annotated[
        int | None,
        _training(
            "Warm-up", "Over this many first episodes, ε falls from 1 to its setting.", low=0, high=1e6, span=(0, 2_000)
        ),
    ] = None
    decay: Annotated[
        float | None,
        _training(
            "Rate decay",
            "After n updates of one action in one cell, its rate is α / (1 + decay × n), so that luck averages out.",
            low=0,
            high=1,
            span=(0, 0.5),
            rare=True,
        ),
    ] = None
    episodes: Annotated[
        int | None,
        _training("Episodes", "How many to learn from.", low=1, high=1e6, span=(10, 20_000), log=True, rare=True),
    ] = None
    move_limit: MoveLimit = None

    @property
    def step_name(self) -> str:  # type: ignore[override]
        return self.unit

    @property
    def unseen_episodes(self) -> int:
        return self.head_start if self.unit == "move" else 0

    def check(self, task: Mdp) -> None:
        super().check(task)
        most = _MOST_UNSEEN_MOVES // given(self.settled(task).move_limit)
        if self.unseen_episodes > most:
            raise InputError(f"In this world the head start can be at most {counted(most, 'episode')}.")

    def automatic(self, task: Mdp) -> dict[str, Any]:
        # Where every move costs and nothing pays, an untried action at Q = 0 looks best, which is exploring enough.
        tempted = task.rewards[task.active].max() < 0 and task.worth.max() <= 0
        episodes = 4_000 if task.chances[0] < 1 else 1_000
        return {
            "warm_up": 0 if tempted else (self.episodes or episodes) // 2,
            "decay": 0.05 if task.chances[0] < 1 else 0.0,
            "episodes": episodes,
            "move_limit": min(5_000, max(100, (30 if task.can_end[task.start] else 4) * int(task.active.sum()))),
        }

    def start(self, task: Mdp, seed: int) -> Experience:
        state = Experience.first(as_algorithm(self).start(task.cells, len(ACTIONS), None), task, seed)
        while (left := self.unseen_episodes - state.episode) > 0:
            if state.moves > _MOST_MOVES_MADE_UNSEEN:
                raise InputError(
                    f"The episodes are so long that the head start can be at most {counted(state.episode, 'episode')}."
                )
            state = self._play(state, task, min(left, _EPISODES_AT_ONCE), given(self.move_limit), by_move=False)
        return state

    def advance(self, state: Experience, task: Mdp, steps: int) -> Experience:
        return self._play(state, task, steps, given(self.move_limit), by_move=self.unit == "move")

    def _play(self, state: Experience, task: Mdp, steps: int, limit: int, by_move: bool) -> Experience:
        """Meanwhile its tables are lists, which are several times quicker than arrays for one number at a time."""
        lists = state.learned | {name: state.learned[name].tolist() for name in ("q", "tries")}
        luck, world = partial(_luck, state.seed), self.discounted(task)
        after = played(as_algorithm(self), replace(state, learned=lists), world, luck, limit, steps, by_move)
        return replace(after, learned=after.learned | {"q": np.array(after.learned["q"]), "tries": after.tries})

    def rehearsal(self, state: Experience, task: Mdp, seed: int) -> Callable[[], Experience]:
        """One move, which is not cut off, so that any action chosen for the next can be seen."""
        return partial(self._play, state, task, 1, len(state.trail) + 2, by_move=True)

    def view(self, state: Experience, task: Mdp) -> TemporalDifferenceTable:
        next_move = self.rehearsal(state, task, state.seed)
        return TemporalDifferenceTable(as_algorithm(self), state, self.discounted(task), next_move)

    def outcome(self, state: Experience, task: Mdp) -> Outcome | None:
        """The exact solution only words the verdict. It never guides the learning, nor decides when it stops."""
        if state.episode < self.unseen_episodes + given(self.episodes):
            return None
        model = self.view(state, task)
        error = model.errors()[ROUTE_ERROR.key]
        is_close = error <= _CLOSE * np.abs(model.exact.values[list(model.exact.route)]).max()
        if not is_close:
            near = f"still up to {number(error, 2)} from "
        else:
            near = f"within {number(error, 2)} of " if error else ""
        said = (
            f"After {counted(state.episode, 'episode')} ({counted(state.moves, 'move')}), the values along the best "
            f"route are {near}the exact ones."
        )
        if is_close:
            return Outcome("converged", said, resumable=True)
        return Outcome("stopped", f"{said} {self._likely_cause(state, task)}".strip(), resumable=True)

    def _likely_cause(self, state: Experience, task: Mdp) -> str:
        """Of values that are still far from the exact ones."""
        if self.learning_rate * state.episode < 1:
            return "The learning rate is too low for so few episodes to move the values."
        if task.can_end[task.start] and not state.visits[task.ends].any():
            return "The agent has never reached an end: allow it longer episodes, or more of them."
        return ""

    def step_limit(self, task: Mdp) -> int:
        """A run stops by its count of episodes. This only bounds one that is resumed after that."""
        return given(self.episodes) * (2 * given(self.move_limit) if self.unit == "move" else 5)

    def companions(self, task: Mdp) -> tuple[str, ...]:
        return "step", "curves", "drive"

    def pace(self, task: Mdp) -> float:
        if self.unit == "move":
            return 5.0
        return 250.0 if task.chances[0] < 1 else 30.0


class _Drawn:
    """Stands in for a generator, with numbers that were drawn ahead: making one for each move would take far longer."""

    random: Callable[[], float]

    def integers(self, count: int) -> int:
        return int(self.random() * count)

    def choice(self, options: list[int]) -> int:
        return options[int(self.random() * len(options))]


def _luck(seed: int, move: int) -> Iterator[tuple[float, _Drawn, _Drawn]]:
    now, then = _Drawn(), _Drawn()
    first, skipped = divmod(move, _MOVES_PER_DRAW)
    for block in count(first):
        for a, b, slip, c, d in _draws(seed, block)[skipped:]:
            now.random, then.random = [b, a].pop, [d, c].pop
            yield slip, now, then
        skipped = 0


@lru_cache(maxsize=8)
def _draws(seed: int, block: int) -> list[list[float]]:
    """For each move: two numbers to choose its action, one for slipping, two to choose the action after it."""
    draws: list[list[float]] = generator(seed, "moves", block).random((_MOVES_PER_DRAW, 5)).tolist()
    return draws
