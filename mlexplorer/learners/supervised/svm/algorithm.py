"""The support vector machine, by sequential minimal optimization.

f(x) = Σ βᵢ K(xᵢ, x) + b
W = Σ βᵢ tᵢ − ½ Σ Σ βᵢ βⱼ Kᵢⱼ, with 0 ≤ ±βᵢ ≤ C and Σ βᵢ = 0

A step raises W, whose slope along βᵢ is gᵢ: one weight rises by δ,
and another falls by δ. Each two classes are one such problem, with
t = ±1, and these vote. For a number, t = y ∓ ε.
"""

from functools import cached_property

import numpy as np

from mlexplorer.learn import (
    Array,
    Classifier,
    Dual,
    Kernel,
    Random,
    Regressor,
    State,
    Values,
    by_votes,
    dual_problems,
    duels,
    next_unsolved,
    setting,
)


class SupportVectorMachine(Classifier, Regressor):
    steps = 100_000

    kernel: str = setting("rbf", choices=("linear", "poly", "rbf"))
    gamma: float = setting(0.5, low=1e-5, high=1_000)
    power: int = setting(3, low=1, high=10)
    offset: float = setting(1.0, low=0, high=5)
    c: float = setting(1.0, low=0.001, high=1e6, label="C")
    epsilon: float = setting(0.1, low=1e-4, high=1e5, label="Tube ε")

    @cached_property
    def K(self) -> Kernel:
        return Kernel(self.kernel, self.gamma, self.power, self.offset)

    def problems(self, x: Array, y: Values) -> tuple[Dual, ...]:
        return dual_problems(x, y, self.classes, self.K, self.c, self.epsilon)

    def start(self, x: Array, y: Values, rng: Random) -> State:
        problems = self.problems(x, y)
        g = np.concatenate([p.t for p in problems])
        pairs = np.array([self.best_pair(p, 0 * p.t, p.t) for p in problems])
        return {"x": x, "y": y, "beta": np.zeros(len(g)), "slope": g, "pairs": pairs, "turn": 0}

    def step(self, state: State, x: Array, y: Values, rng: Random) -> State:
        problems, turn = self.problems(x, y), state["turn"]
        p, (i, j) = problems[turn], state["pairs"][turn].tolist()
        beta, g = state["beta"][p.span], state["slope"][p.span]
        delta = float(min((g[i] - g[j]) / p.curvature(i, j), p.high[i] - beta[i], beta[j] - p.low[j]))
        beta[i], beta[j] = p.moved(beta, i, delta), p.moved(beta, j, -delta)
        g -= delta * (p.K(i) - p.K(j))
        state["pairs"][turn] = self.best_pair(p, beta, g)
        return state | {"turn": next_unsolved(state["pairs"], turn + 1)}

    def best_pair(self, p: Dual, beta: Array, g: Array) -> tuple[int, int]:
        """With gaps gᵢ − gⱼ, a full step would raise W by gap² / 2η."""
        i, gaps = p.steepest(beta, g)
        if gaps[gaps.argmax()] <= p.tolerance:
            return -1, -1  # solved
        gains = gaps * gaps / p.curvatures(i)
        return i, int(gains.argmax())

    def done(self, state: State, x: Array, y: Values) -> bool:
        return state["pairs"][state["turn"], 0] < 0

    def predict(self, state: State, x: Array, problem: int = 0) -> Array:
        p = self.problems(state["x"], state["y"])[problem]
        beta, g = state["beta"][p.span], state["slope"][p.span]
        rows, weights = p.support(beta)
        return self.K.weighted_sum(x, state["x"][rows], weights) + p.intercept(beta, g)

    def scores(self, state: State, x: Array) -> Array:
        if self.classes == 2:
            return self.predict(state, x)
        return by_votes(*self.standings(state, x))

    def standings(self, state: State, x: Array) -> tuple[Array, Array]:
        """For each class: the duels that it wins, and its f in the worst one."""
        rows, y = state["x"], state["y"]
        problems = self.problems(rows, y)
        return duels(x, rows, y, self.classes, self.K, problems, state["beta"], state["slope"])
