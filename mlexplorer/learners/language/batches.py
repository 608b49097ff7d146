"""Which pieces of a text each step learns from, and which are scored together."""

from typing import Any

import numpy as np

from mlexplorer.core.arrays import Indices
from mlexplorer.core.randomness import generator
from mlexplorer.core.text import Text

_POSITIONS_AT_ONCE, _SCORES_AT_ONCE = 2_048, 1_000_000


def most_windows(text: Text, context: int | None) -> int:
    """In one epoch."""
    return text.remember(("windows", context), lambda: len(text.windows(context, shifts=(context or 1) - 1)))


def batches_in(text: Text, algorithm: Any) -> int:
    return -(-most_windows(text, algorithm.context) // int(algorithm.batch_size))


def batch_at(text: Text, algorithm: Any, seed: int, step: int) -> tuple[Indices, Indices]:
    """Each epoch goes through the text once, in an order of its own, and cuts long rows at other places."""
    context, batches = algorithm.context, batches_in(text, algorithm)
    (epoch, batch), newest = divmod(step, batches), text.remember(("epoch", context), dict[tuple[int, int], Indices])
    if (windows := newest.get((seed, epoch))) is None:
        rng = generator(seed, "shuffle", epoch)
        newest.clear()
        windows = newest[seed, epoch] = rng.permutation(
            text.windows(context, shifts=rng.integers(context or 1, size=text.rows))
        )
    start, stop = batch * len(windows) // batches, (batch + 1) * len(windows) // batches
    return text.pairs(windows[start : max(stop, start + 1)])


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
