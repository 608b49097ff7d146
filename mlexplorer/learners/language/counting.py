"""A state that holds a table of counts, as the built-in n-gram's does, seen as that table."""

from typing import Any

import numpy as np

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.core.capabilities.language import Counts
from mlexplorer.learn import State
from mlexplorer.learners.language.model import LanguageFit
from mlexplorer.numerics.fast.ngrams import table_rows


def holds_counts(values: State, settings: Any, tokens: int) -> bool:
    cells, counts, n = np.asarray(values.get("cells")), np.asarray(values.get("counts")), getattr(settings, "n", None)
    is_table = cells.dtype.kind == counts.dtype.kind == "i" and cells.ndim == 1 and cells.shape == counts.shape
    return is_table and isinstance(n, int) and 0 < n < 64 and tokens**n < 2**63 and bool((np.diff(cells) > 0).all())


class CountingFit(LanguageFit, Counts):
    @property
    def smoothing(self) -> float:
        return float(getattr(self.algorithm, "smoothing", 0))

    @property
    def _digits(self) -> Indices:
        """What each token of a context is worth in the number of its row."""
        return np.asarray(len(self.task.alphabet) ** np.arange(self.algorithm.n - 1)[::-1])

    def _rows(self, numbers: Indices) -> Array:
        return table_rows(self.state.values["cells"], self.state.values["counts"], numbers, len(self.task.alphabet))

    def table(self, most: int) -> tuple[Indices, Array]:
        tokens = len(self.task.alphabet)
        rows, places = np.unique(self.state.values["cells"] // tokens, return_inverse=True)
        rows = np.sort(rows[np.argsort(-np.bincount(places, self.state.values["counts"]), kind="stable")[:most]])
        return rows[:, None] // self._digits % tokens, self._rows(rows)

    def counts_after(self, before: Indices) -> tuple[Indices, Array]:
        context = np.pad(before, (len(self._digits), 0))[len(before) :]
        return context, self._rows(np.array([context @ self._digits]))[0]
