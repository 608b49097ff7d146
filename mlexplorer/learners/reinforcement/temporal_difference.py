"""Learning action values from single moves, without knowing the world's rules.

    Q(s, a) ← Q(s, a) + α [r + γ × (the value of s') − Q(s, a)]

Q-learning and SARSA differ only in what they take as the value of s'. At an end it is the end's worth. With chance ε
the action is drawn at random; otherwise it is the one with the largest Q, ties being drawn at random.
"""

from abc import abstractmethod
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, TypeAlias

import numpy as np

from mlexplorer.core.arrays import Indices
from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import Outcome
from mlexplorer.core.mdp import ACTIONS, Mdp
from mlexplorer.core.randomness import generator
from mlexplorer.core.settings import Control, given
from mlexplorer.core.wording import counted, number
from mlexplorer.learners.reinforcement.agent import ROUTE_ERROR, Agent, MoveLimit
from mlexplorer.learners.reinforcement.q_table import Experience, QTable, Update

Choice: TypeAlias = tuple[int, bool]
"""An action, and whether it was exploratory."""

_RETURNS_KEPT = 20
_MOVES_PER_DRAW = 512
_MOST_UNSEEN_MOVES, _MOST_MOVES_MADE_UNSEEN = 2_000_000, 400_000
"""What a head start could take, were every episode cut off, and what it may really take."""
_EPISODES_AT_ONCE = 10
_CLOSE = 0.05


class _Rules(NamedTuple):
    """The world as lists, which are several times quicker than arrays for one number at a time."""

    successors: list[list[list[int]]]
    rewards: list[list[list[float]]]
    ends: list[bool]
    worth: list[float]


def _training(label: str, explanation: str, **options: Any) -> Control:
    return Control(label, explanation, section="training", live=True, **options)


class TemporalDifference(Agent[Experience]):
    target_latex: ClassVar[str]
    """The value of s', as it appears in the update."""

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

    @abstractmethod
    def value_ahead(self, q: list[float], choose: Callable[[], Choice]) -> tuple[float, Choice | None]:
        """The value of s' given its four Q, and the next action if that had to be chosen to find it."""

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

    def epsilon(self, episode: int) -> float:
        warm_up = given(self.warm_up)
        return self.exploration if episode >= warm_up else 1 - (1 - self.exploration) * episode / warm_up

    def start(self, task: Mdp, seed: int) -> Experience:
        shape = task.cells, len(ACTIONS)
        state = Experience(np.zeros(shape), np.zeros(shape, np.intp), np.zeros(task.cells, np.intp), _trail([]), seed)
        while (left := self.unseen_episodes - state.episode) > 0:
            if state.moves > _MOST_MOVES_MADE_UNSEEN:
                raise InputError(
                    f"The episodes are so long that the head start can be at most {counted(state.episode, 'episode')}."
                )
            state = self._play(state, task, min(left, _EPISODES_AT_ONCE), by_move=False)[0]
        return state

    def advance(self, state: Experience, task: Mdp, steps: int) -> Experience:
        return self._play(state, task, steps, by_move=self.unit == "move")[0] if steps else state

    def coming_update(self, state: Experience, task: Mdp) -> Update:
        return self._play(state, task, 1, by_move=True)[1]

    def _play(self, state: Experience, task: Mdp, steps: int, by_move: bool) -> tuple[Experience, Update]:
        """At least one step, with the last update that was made."""
        rules, (straight, left) = task.remember("rules", partial(_as_lists, task)), task.thresholds
        q, tries, visits, trail = state.q.tolist(), state.tries.tolist(), state.visits.tolist(), state.trail.tolist()
        moves, episode, returns, payoff = state.moves, state.episode, state.returns, state.payoff
        s, chosen, gamma, epsilon = state.cell, state.chosen, self.gamma, self.epsilon(episode)
        rate, decay, limit = self.learning_rate, given(self.decay), given(self.move_limit)
        while steps:
            if s is None:
                s, trail, payoff, epsilon = task.start, [], 0.0, self.epsilon(episode)
                visits[s] += 1
            luck = _draws(state.seed, moves // _MOVES_PER_DRAW)[moves % _MOVES_PER_DRAW]
            a, exploratory = chosen or _epsilon_greedy(q[s], epsilon, luck[0], luck[1])
            way = (luck[2] >= straight) + (luck[2] >= left)  # 0 goes straight; 1 and 2 slip to a side
            to, r = rules.successors[s][a][way], rules.rewards[s][a][way]
            if rules.ends[to]:
                ahead, chosen = rules.worth[to], None
            else:
                ahead, chosen = self.value_ahead(q[to], partial(_epsilon_greedy, q[to], epsilon, luck[3], luck[4]))

            old, alpha = q[s][a], rate / (1 + decay * tries[s][a])
            q[s][a] = old + alpha * (r + gamma * ahead - old)

            last = old, ahead, alpha, q[s][a], epsilon, chosen
            payoff += gamma ** len(trail) * (r + gamma * rules.worth[to])
            trail.append((s, a, way, exploratory))
            tries[s][a] += 1
            visits[to] += 1
            moves, s = moves + 1, to
            if rules.ends[to] or len(trail) >= limit:
                s, chosen, episode, returns = None, None, episode + 1, (*returns, payoff)[-_RETURNS_KEPT:]
            if by_move or s is None:
                steps -= 1
        tables = np.array(q), np.array(tries, np.intp), np.array(visits, np.intp), _trail(trail)
        after = Experience(*tables, state.seed, s, chosen, moves, episode, payoff, returns)
        return after, Update(task.transition(*trail[-1]), *last)

    def view(self, state: Experience, task: Mdp) -> QTable:
        return QTable(self, state, task)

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


def _epsilon_greedy(q: list[float], epsilon: float, whether: float, which: float) -> Choice:
    if whether < epsilon:
        return int(which * len(q)), True
    best = max(q)
    ties = [action for action, value in enumerate(q) if value == best]
    return ties[int(which * len(ties))], False


@lru_cache(maxsize=8)
def _draws(seed: int, block: int) -> list[list[float]]:
    """For each move: two numbers to choose its action, one for slipping, two to choose the action after it."""
    draws: list[list[float]] = generator(seed, "moves", block).random((_MOVES_PER_DRAW, 5)).tolist()
    return draws


def _as_lists(task: Mdp) -> _Rules:
    return _Rules(task.successors.tolist(), task.rewards.tolist(), task.ends.tolist(), task.worth.tolist())


def _trail(moves: list[tuple[int, int, int, bool]]) -> Indices:
    return np.array(moves, np.intp).reshape(-1, 4)
