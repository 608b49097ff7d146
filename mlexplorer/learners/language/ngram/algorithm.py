"""An n-gram model counts what follows each run of n − 1 tokens.

    p(next | before) = (count(before, next) + α) / (count(before) + α V)

V is the number of different tokens. The smoothing α leaves a chance
for what it has never seen.
"""

import numpy as np

from mlexplorer.learn import Array, LanguageModel, Random, State, Values, setting, table_rows, tallied


class NGram(LanguageModel):
    one_pass = True

    n: int = setting(3, low=1, high=8)
    smoothing: float = setting(0.1, low=1e-6, high=100, live=True)
    batch_size: int = setting(500, low=1, high=200_000, help="How many items or blocks each step counts.")

    def start(self, tokens: int, rng: Random) -> State:
        """The table has a row for each run of tokens and V columns. Only cells above 0 are kept."""
        return {"V": tokens, "cells": np.zeros(0, int), "counts": np.zeros(0, int)}

    def rows(self, state: State, x: Values) -> Values:
        """The last n − 1 tokens at each position, read as the digits of one number."""
        padded = np.pad(x, ((0, 0), (self.n, 0)))
        row = np.zeros_like(x)
        for shift in range(2, self.n + 1):
            row = row * state["V"] + padded[:, shift : shift + x.shape[1]]
        return row

    def step(self, state: State, x: Values, y: Values, rng: Random) -> State:
        seen = self.rows(state, x) * state["V"] + y
        cells, counts = tallied(state["cells"], state["counts"], seen[y >= 0])
        return state | {"cells": cells, "counts": counts}

    def scores(self, state: State, x: Values) -> Array:
        counts = table_rows(state["cells"], state["counts"], self.rows(state, x), state["V"])
        smoothed = counts + self.smoothing
        return np.log(smoothed / smoothed.sum(axis=-1, keepdims=True))
