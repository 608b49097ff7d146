"""Which pieces of a text each step learns from, and which are scored together."""

from typing import Any

import numpy as np

from mlexplorer.core.arrays import Indices
from mlexplorer.core.randomness import generator
from mlexplorer.core.text import Text

_POSITIONS_AT_ONCE, _SCORES_AT_ONCE = 2_048, 1_000_000


def training_windows(text: Text, context: int | None) -> Indices:
    return text.remember(("windows", context), lambda: text.windows(context))


def batches_in(text: Text, algorithm: Any) -> int:
    return -(-len(training_windows(text, algorithm.context)) // int(algorithm.batch_size))


def batch_at(text: Text, algorithm: Any, seed: int, step: int) -> tuple[Indices, Indices]:
    """Each epoch goes through all the windows once, in an order of its own."""
    windows, (epoch, batch) = training_windows(text, algorithm.context), divmod(step, batches_in(text, algorithm))
    newest = text.remember(("order", algorithm.context), dict[tuple[int, int], Indices])
    if (order := newest.get((seed, epoch))) is None:
        newest.clear()
        order = newest[seed, epoch] = generator(seed, "shuffle", epoch).permutation(len(windows))
    return text.pairs(windows[order[batch * algorithm.batch_size :][: algorithm.batch_size]])


def scoring_batches(text: Text, context: int | None) -> list[tuple[Indices, Indices, Indices]]:
    """x, y, and where in the text the tokens of y are. Windows overlap by half, so that none begins in the dark."""

    def gathered() -> list[tuple[Indices, Indices, Indices]]:
        windows, batches = text.windows(context, (context or 0) // 2), []
        windows = windows[np.argsort(windows[:, 0] - windows[:, 1], kind="stable")]  # so that few need filling up
        positions = min(_POSITIONS_AT_ONCE, _SCORES_AT_ONCE // len(text.alphabet))
        while len(windows):
            some, windows = np.split(windows, [max(1, positions // (windows[0, 1] - windows[0, 0]))])
            x, y = text.pairs(some)
            batches.append((x, y, (some[:, :1] + 1 + np.arange(x.shape[1]))[y >= 0]))
        return batches

    return text.remember(("scoring", context), gathered)
