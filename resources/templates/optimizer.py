import numpy as np

from mlexplorer.learn import Optimizer, setting


class SignDescent(Optimizer):
    """Every parameter moves equally far, against the sign of its recent gradients."""

    memory = ("m",)
    usual_rate = 0.02
    smoothing: float = setting(0.5, low=0, high=0.99, live=True)

    def update(self, g, memory, rate, t):
        memory["m"] = self.smoothing * memory["m"] + (1 - self.smoothing) * g
        return -rate * np.sign(memory["m"])
