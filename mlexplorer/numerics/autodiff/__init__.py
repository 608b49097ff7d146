"""Reverse-mode automatic differentiation of plain NumPy code.

A function is run on Nodes in place of arrays. Each NumPy call on one makes another (`operations.py`), which knows how
to compute its value, and how to pass a gradient back to its inputs. A Tape (`tape.py`) then runs the chain rule.

    grad(lambda p: np.tanh(x @ p["w"] + p["b"]).sum())({"w": w, "b": b})
"""

from mlexplorer.numerics.autodiff.gradients import grad, worst_slope
from mlexplorer.numerics.autodiff.operations import AFFINE, PRODUCT, log_softmax, logistic, relu, sigmoid
from mlexplorer.numerics.autodiff.tape import Node, Tape, UntraceableError, operation

__all__ = [
    "AFFINE",
    "PRODUCT",
    "Node",
    "Tape",
    "UntraceableError",
    "grad",
    "log_softmax",
    "logistic",
    "operation",
    "relu",
    "sigmoid",
    "worst_slope",
]
