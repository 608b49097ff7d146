"""Diffusion turns each row x into noise ε, and learns the way back.

    z = cos θ · x + sin θ · ε      θ = 90° × the noise level t
    back = sin θ · x − cos θ · ε   how z moves as θ falls
    L = mean ‖v(z, t) − back‖²

Many pairs of x and ε give the same z, so the network v learns their
mean way back. To make a new row, start from noise and follow v.
"""

from itertools import pairwise

import numpy as np

from mlexplorer.learn import Array, Denoiser, Random, State, descend, grad, relu, setting, starting_weights, with_waves

RIGHT_ANGLE, FAR = np.pi / 2, 1_000


class Diffusion(Denoiser):
    steps = 3_000

    hidden: tuple[int, ...] = setting((64, 64, 64), low=1, high=256, label="Hidden units")
    waves: int = setting(32, low=0, high=128)
    sampling_steps: int = setting(15, low=1, high=100, live=True)
    learning_rate: float = setting(0.01, low=1e-5, high=1, live=True)
    batch_size: int = setting(256, low=1, high=1_024, live=True)

    def start(self, x: Array, rng: Random) -> State:
        width = x.shape[1]
        state: State = {"frequencies": rng.normal(0, 2, (width + 1, self.waves)), "step": 0}
        for layer, (before, units) in enumerate(pairwise([width + 1 + 2 * self.waves, *self.hidden, width])):
            state[f"w{layer}"] = starting_weights((before, units), "he", rng)
            state[f"b{layer}"] = np.zeros(units)
        return state | {f"w{layer}": 0 * state[f"w{layer}"]}  # so that at first it moves nothing

    def noisy(self, x: Array, noise: Array, t: Array) -> Array:
        return np.cos(t * RIGHT_ANGLE) * x + np.sin(t * RIGHT_ANGLE) * noise

    def back(self, x: Array, noise: Array, t: Array) -> Array:
        return np.sin(t * RIGHT_ANGLE) * x - np.cos(t * RIGHT_ANGLE) * noise

    def way_back(self, state: State, z: Array, t: Array) -> Array:
        """Sines and cosines of the inputs let a small network draw fine detail."""
        h, last = with_waves(np.hstack([z, t]), state["frequencies"]), len(self.hidden)
        for layer in range(last):
            h = relu(h @ state[f"w{layer}"] + state[f"b{layer}"])
        return h @ state[f"w{last}"] + state[f"b{last}"]

    def examples(self, x: Array, count: int, rng: Random) -> tuple[Array, Array, Array]:
        """Rows, noise and levels."""
        rows = x[rng.integers(len(x), size=count)]
        return rows, rng.normal(size=rows.shape), rng.random((count, 1))

    def error(self, state: State, x: Array, noise: Array, t: Array) -> Array:
        v = self.way_back(state, self.noisy(x, noise, t), t)
        return ((v - self.back(x, noise, t)) ** 2).sum() / len(x)

    def step(self, state: State, x: Array, rng: Random) -> State:
        batch = self.examples(x, self.batch_size, rng)
        weights = {name: state[name] for name in state if name[0] in "wb"}
        gradient = grad(lambda weights: self.error(state | weights, *batch))(weights)
        return descend(state, gradient, "adam", self.rate(state["step"]), 0.9)

    def rate(self, step: int) -> float:
        return self.learning_rate / (1 + (step / 800) ** 2)

    def loss(self, state: State, x: Array) -> float:
        """With the same noise each time, so that the curve moves only as the network does."""
        return float(self.error(state, *self.examples(x, 2_000, np.random.default_rng(0))))

    def levels(self) -> Array:
        """They lie closer together at the end, where the detail forms."""
        return np.linspace(1, 0, self.sampling_steps + 1) ** 2

    def paths(self, state: State, noise: Array) -> Array:
        path = [z := noise]
        for t, lower in pairwise(self.levels()):
            v, turn = self.way_back(state, z, np.full((len(z), 1), t)), (t - lower) * RIGHT_ANGLE
            z = (np.cos(turn) * z + np.sin(turn) * v).clip(-FAR, FAR)
            path.append(z)
        return np.array(path)
