"""Policy gradient (REINFORCE with a baseline), mixed with imitation.

    π(a | s) = softmax(network(s))            L = (1 − m) (L_reward − c H) + m L_imitation
    L_reward = − mean of A ln π(a | s) over the moves of a batch of episodes,   A = (G − b(s)) / σ
    L_imitation = − mean of ln π(a | s) over the demonstrated moves

G is the return that followed a move, and the baseline b(s) a running mean of G in its cell. Dividing by σ, the size of
G − b in the batch, makes the mix m mean the same whatever the size of the rewards. H, the mean entropy of the policy
over the moves, keeps it from settling before it has looked around. One step plays a batch and updates the network.
"""

from typing import Annotated, Any, ClassVar

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.arrays import Array, Indices
from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import Remedy
from mlexplorer.core.mdp import ACTIONS, Mdp
from mlexplorer.core.randomness import generator
from mlexplorer.core.settings import Control, given
from mlexplorer.core.wording import short
from mlexplorer.learners.descent import network, settings
from mlexplorer.learners.diagnostics import rate_too_high, rate_too_low
from mlexplorer.learners.reinforcement.agent import Agent, MoveLimit
from mlexplorer.learners.reinforcement.episodes import Episodes, play
from mlexplorer.learners.reinforcement.policy_network import Lesson, PolicyNetwork, PolicyState
from mlexplorer.numerics import bellman
from mlexplorer.numerics.autodiff import Node, Tape, operation
from mlexplorer.numerics.layout import Layout
from mlexplorer.numerics.losses import log_sum_exp, softmax
from mlexplorer.numerics.optimizers import OPTIMIZERS

_BASELINE_RATE, _ENTROPY = 0.3, 0.15
_MOST_PARAMETERS = 200_000
_RATES = {"sgd": 1.0, "momentum": 0.1, "nesterov": 0.1, "adagrad": 0.1, "rmsprop": 0.005, "adam": 0.01}


class PolicyGradient(Agent[PolicyState]):
    name: ClassVar[str] = "policy-gradient"
    title: ClassVar[str] = "Policy gradient"
    summary: ClassVar[str] = "A network picks the actions, and learns from reward, from your demonstrations, or both."
    rank: ClassVar[int] = 250
    step_name: ClassVar[str] = "update"
    race: ClassVar[tuple[str, tuple[str, ...]]] = "optimizer", tuple(OPTIMIZERS)

    imitation: Annotated[
        float, Control("Imitation", "0 learns from reward alone; 1 only copies the demonstrations.", 0, 1, live=True)
    ] = 0.5
    hidden: network.Hidden = None
    optimizer: settings.FirstOrderOptimizer = None
    learning_rate: settings.LearningRate = None
    momentum: settings.Momentum = 0.9
    batch_episodes: Annotated[
        int,
        Control("Batch", "Episodes played for each step.", 1, 256, log=True, section="training", live=True, rare=True),
    ] = 16
    entropy: Annotated[
        float,
        Control(
            "Entropy bonus",
            "The weight c of a reward for staying undecided, which keeps the agent exploring.",
            low=0,
            high=10,
            span=(0, 0.5),
            section="training",
            live=True,
            rare=True,
        ),
    ] = _ENTROPY
    move_limit: MoveLimit = None

    def automatic(self, task: Mdp) -> dict[str, Any]:
        return {
            "hidden": (32,),
            "optimizer": "adam",
            "learning_rate": _RATES[self.optimizer or "adam"],
            "move_limit": max(100, 2 * int(task.active.sum())),
        }

    def check(self, task: Mdp) -> None:
        super().check(task)
        if len(self.hidden or ()) > network.MOST_LAYERS:
            raise InputError(f"A network can have at most {network.MOST_LAYERS} hidden layers.")
        limits.refuse_above(self.settled(task).layout(task).size, _MOST_PARAMETERS, "parameters", "Use smaller layers.")

    def layout(self, task: Mdp) -> Layout:
        """The input has a 1 for the agent's cell, and a 0 for every other."""
        return Layout((task.cells, *given(self.hidden), len(ACTIONS)))

    def mix(self, task: Mdp) -> float:
        return self.imitation if task.demonstrated.any() else 0.0

    def start(self, task: Mdp, seed: int) -> PolicyState:
        layout = self.layout(task)
        theta = network.initial(layout, "tanh", generator(seed, "start"))
        layout.unpack(theta)[-1][0][:] = 0  # so that it begins with every action equally likely
        memory = OPTIMIZERS[given(self.optimizer)].blank_memory(layout.size)
        nothing = np.zeros(task.cells, np.intp)
        return PolicyState(theta, memory, np.zeros(task.cells), nothing, np.zeros((0, 3), np.intp), seed)

    def scores(self, theta: Array, task: Mdp) -> tuple[Node, list[Node]]:
        """The network run on every cell at once, and its parameters as leaves."""
        layers = [(Node("w", w), Node("b", b)) for w, b in self.layout(task).unpack(theta)]
        scores = network.forward(Node("s", task.remember("one-hot", lambda: np.eye(task.cells))), layers, "tanh")
        Tape(scores).forward()
        return scores, [leaf for layer in layers for leaf in layer]

    def lesson(self, state: PolicyState, task: Mdp) -> Lesson:
        """Plays the coming batch, and differentiates its loss."""
        scores, leaves = self.scores(state.parameters, task)
        rng = generator(state.seed, "episodes", state.step)
        played = play(task, softmax(scores.value), self.gamma, self.batch_episodes, given(self.move_limit), rng)
        cells, actions, returns = played.cells[played.made], played.actions[played.made], played.returns[played.made]

        # A cell that is met for the first time has no history, so this batch is its baseline.
        counts = np.bincount(cells, minlength=task.cells)
        means = np.bincount(cells, returns, task.cells) / np.maximum(counts, 1)
        baseline = np.where(state.visits > 0, state.baseline, means)
        surprise = returns - baseline[cells]
        spread = float(np.sqrt(np.mean(surprise**2)))
        if spread <= 1e-9 * np.abs(returns).max():  # rounding is no lesson
            spread = 0.0
        advantages = surprise / spread if spread else np.zeros(len(cells))

        # The moves are summed by (cell, action), so that the network runs once for each cell, not for each move.
        rewarded = np.zeros((task.cells, len(ACTIONS)))
        np.add.at(rewarded, (cells, actions), advantages / len(cells))
        shown, presence, m = task.demonstrated / max(task.demonstrated.sum(), 1), counts / len(cells), self.mix(task)
        loss = policy_loss(scores, (1 - m) * rewarded + m * shown, (1 - m) * self.entropy * presence)
        gradient = np.concatenate(Tape(loss, leaves).gradients(), axis=None)

        log_pi = _log_softmax(scores.value)
        terms = float(-(rewarded * log_pi).sum()), float(presence @ _entropy(log_pi)), float(-(shown * log_pi).sum())
        learned = np.where(counts > 0, baseline + _BASELINE_RATE * (means - baseline), baseline)
        return Lesson(played, baseline, spread, *terms, gradient, learned)

    def advance(self, state: PolicyState, task: Mdp, steps: int) -> PolicyState:
        update = OPTIMIZERS[given(self.optimizer)].update
        for step in range(state.step + 1, state.step + steps + 1):
            lesson = self.lesson(state, task)
            change, memory, _ = update(lesson.gradient, state.memory, given(self.learning_rate), self.momentum, step)
            played = lesson.played
            arrivals = np.bincount(np.append(played.cells[played.made], played.last), minlength=task.cells)
            state = PolicyState(
                state.parameters + change,
                memory,
                lesson.next_baseline,
                state.visits + arrivals,
                _first_trail(played),
                state.seed,
                step,
                state.episodes + self.batch_episodes,
                float(played.returns[0].mean()),
                self.batch_episodes,
            )
        return state

    def view(self, state: PolicyState, task: Mdp) -> PolicyNetwork:
        return PolicyNetwork(self, state, task)

    def notes(self, task: Mdp) -> tuple[str, ...]:
        if self.imitation and not task.demonstrated.any():
            return ("There are no demonstrations to imitate, so it learns from reward alone.",)
        return ()

    def step_limit(self, task: Mdp) -> int:
        return 400

    def at_limit(self, state: PolicyState, task: Mdp) -> tuple[str, Remedy | None]:
        unused = task.demonstrated.any() and not self.imitation
        remedy = Remedy("Imitate the demonstrations too", "imitation", 0.5) if unused else None
        model = self.view(state, task)
        own, best = model.estimates[task.start], model.exact.values[task.start]
        is_poor = not own >= best - abs(best) / 2
        if is_poor and (culprit := self._culprit(task)):
            return f"{model.verdict()} {culprit[0]}", culprit[1]
        if task.can_end[task.start] and not state.visits[task.ends].any():
            return "No episode has reached an end. Drive there a few times, and let it imitate you.", remedy
        if is_poor and np.isfinite(own):
            return f"{model.verdict()} More updates, a larger network or another optimizer may do better.", None
        return model.verdict(), None

    def _culprit(self, task: Mdp) -> tuple[str, Remedy | None] | None:
        """A setting that is so far from the usual as to account for a poor policy."""
        rate, usual = given(self.learning_rate), _RATES[given(self.optimizer)]
        if rate > 10 * usual:
            return "The learning rate is so high that it settles at once.", self.after_blow_up(task)[1]
        if rate < usual / 10:
            return rate_too_low(usual)
        if given(self.move_limit) < 2 * len(bellman.solution(task, self.gamma).route):
            return "The episodes are cut off too soon to find the way.", Remedy("Allow longer ones", "move_limit", None)
        if self.entropy > 2 * _ENTROPY:
            remedy = Remedy(f"Lower it to {short(_ENTROPY)}", "entropy", _ENTROPY)
            return "The entropy bonus is so large that it pays to stay undecided.", remedy
        return None

    def after_blow_up(self, task: Mdp) -> tuple[str, Remedy | None]:
        lower = min(given(self.learning_rate) / 2, _RATES[given(self.optimizer)])
        return rate_too_high(lower)

    def companions(self, task: Mdp) -> tuple[str, ...]:
        return "step", "curves", "drive"

    def pace(self, task: Mdp) -> float:
        return 25.0


def policy_loss(scores: Node, weights: Array, bonus: Array) -> Node:
    """− Σ weights(s, a) ln π(a | s) − Σ bonus(s) H(s), as one operation of the autodiff."""

    def value() -> float:
        log_pi = _log_softmax(scores.value)
        return float(-(weights * log_pi).sum() - bonus @ _entropy(log_pi))

    def slope(g: Array) -> Array:
        log_pi = _log_softmax(scores.value)
        pi, undecided = np.exp(log_pi), bonus[:, None] * (log_pi + _entropy(log_pi)[:, None])
        return np.asarray(g * (pi * (weights.sum(axis=1, keepdims=True) + undecided) - weights))

    return operation("policy loss", value, (scores, slope))


def _log_softmax(scores: Array) -> Array:
    return scores - log_sum_exp(scores)[:, None]


def _entropy(log_pi: Array) -> Array:
    return np.asarray(-(np.exp(log_pi) * log_pi).sum(axis=1))


def _first_trail(played: Episodes) -> Indices:
    return np.column_stack([played.cells[:, 0], played.actions[:, 0], played.ways[:, 0]])[played.made[:, 0]]
