"""Runs an agent of one's own: the world and its episodes are played here, and the agent only acts and learns."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlexplorer.core.mdp import ACTIONS, Mdp
from mlexplorer.core.randomness import generator
from mlexplorer.core.worksheet import Worksheet
from mlexplorer.learn import State
from mlexplorer.learners.algorithms import as_algorithm
from mlexplorer.learners.own.guard import bad_result, looking_ahead, muted
from mlexplorer.learners.own.stepped import Stepped, are_same, copied, locked, next_state, numbers_from
from mlexplorer.learners.own.stepped_models import state_table
from mlexplorer.learners.own.stepping import NOT_REPEATABLE
from mlexplorer.learners.reinforcement.agent import Agent
from mlexplorer.learners.reinforcement.q_table import Experience, QTable

_LONGEST_EPISODE, _RETURNS_KEPT, _MOVES_TRIED = 500, 20, 20
_BETWEEN_EPISODES = -1


class OwnAgent(Agent[Stepped]):
    step_name = "move"

    def start(self, task: Mdp, seed: int) -> Stepped:
        algorithm = as_algorithm(self)
        values = next_state(algorithm.start, lambda: (task.cells, len(ACTIONS), generator(seed, "start")))
        counts = {"tries": np.zeros((task.cells, len(ACTIONS)), np.intp), "visits": np.zeros(task.cells, np.intp)}
        episode = {"trail": np.zeros((0, 4), np.intp), "cell": _BETWEEN_EPISODES, "payoff": 0.0}
        state = Stepped(
            _with_q(algorithm.start, values, task), seed, 0, counts | episode | {"episodes": 0, "returns": np.zeros(0)}
        )
        with muted():
            first, second = (self.advance(state, task, _MOVES_TRIED) for _ in range(2))
        if not are_same(first.values, second.values) or not are_same(first.kept, second.kept):
            raise bad_result(algorithm.act, NOT_REPEATABLE)
        return state

    def advance(self, state: Stepped, task: Mdp, steps: int) -> Stepped:
        algorithm = as_algorithm(self)
        for _ in range(steps):
            state = self._move(algorithm, state, task)
        return state

    def _move(self, algorithm: Any, state: Stepped, mdp: Mdp) -> Stepped:
        rng, kept = generator(state.seed, "step", state.step), copied(state.kept)
        if kept["cell"] == _BETWEEN_EPISODES:
            kept |= {"cell": mdp.start, "trail": kept["trail"][:0], "payoff": 0.0}
            kept["visits"][mdp.start] += 1
        cell, way = int(kept["cell"]), int(np.searchsorted(mdp.thresholds, rng.random(), side="right"))
        chosen = numbers_from(algorithm.act, [()], locked(state.values), cell, rng)
        if chosen not in range(len(ACTIONS)):
            raise bad_result(
                algorithm.act, f"must return an action from 0 to {len(ACTIONS) - 1}, and returned {chosen}"
            )
        move = mdp.transition(cell, action := int(chosen), way)
        reward, discount = (
            move.reward + self.gamma * float(mdp.worth[move.to]),
            0.0 if mdp.ends[move.to] else self.gamma,
        )
        values = next_state(algorithm.learn, lambda: (copied(state.values), cell, action, reward, move.to, discount))

        kept["tries"][cell, action] += 1
        kept["visits"][move.to] += 1
        kept["payoff"] += self.gamma ** len(kept["trail"]) * reward
        kept |= {"cell": move.to, "trail": np.vstack([kept["trail"], [cell, action, way, 0]])}
        if mdp.ends[move.to] or len(kept["trail"]) == _LONGEST_EPISODE:
            returns = np.append(kept["returns"], kept["payoff"])[-_RETURNS_KEPT:]
            kept |= {"cell": _BETWEEN_EPISODES, "episodes": kept["episodes"] + 1, "returns": returns}
        return replace(state, values=_with_q(algorithm.learn, values, mdp), step=state.step + 1, kept=kept)

    def view(self, state: Stepped, task: Mdp) -> "OwnTable":
        kept = state.kept
        experience = Experience(
            *(state.values["q"].astype(float), kept["tries"], kept["visits"], kept["trail"], state.seed),
            cell=None if kept["cell"] == _BETWEEN_EPISODES else kept["cell"],
            moves=state.step,
            episode=kept["episodes"],
            returns=tuple(kept["returns"].tolist()),
        )
        return OwnTable(self, experience, task, state)

    def step_limit(self, task: Mdp) -> int:
        return max(1, int(self.algorithm.steps))

    def pace(self, task: Mdp) -> float:
        return 250.0

    def companions(self, task: Mdp) -> tuple[str, ...]:
        return "code", "curves", "backup"


class OwnTable(QTable):
    def __init__(self, learner: Any, experience: Experience, mdp: Mdp, stepped: Stepped) -> None:
        super().__init__(learner, experience, mdp)
        self._own, self._stepped = learner, stepped

    def this_step(self) -> Worksheet:
        with looking_ahead():
            after = self._own.advance(self._stepped, self.mdp, 1)
        cell, action, way, _ = after.kept["trail"][-1].tolist()
        to = self.mdp.name(self.mdp.transition(cell, action, way).to)
        now, then = ({**each.values, "q": each.values["q"][cell]} for each in (self._stepped, after))
        said = (
            f"In {self.mdp.name(cell)} the agent chooses {ACTIONS[action]}, and comes to {to}. Of q, that cell's row:"
        )
        return self._own.summary, said, state_table(now, then)


def _with_q(function: Any, values: State, mdp: Mdp) -> State:
    if not isinstance(q := values.get("q"), np.ndarray) or q.shape != (mdp.cells, len(ACTIONS)):
        raise bad_result(function, f"must return a state with 'q', of the shape {mdp.cells, len(ACTIONS)}")
    return values
