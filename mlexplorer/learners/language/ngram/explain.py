"""The table of counts, and what a step adds to it."""

import numpy as np

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.core.capabilities.language import COUNTS, Counts
from mlexplorer.core.wording import counted
from mlexplorer.core.worksheet import Cell, Table, Worksheet
from mlexplorer.learners.language.batches import batches_in
from mlexplorer.learners.language.model import LanguageFit
from mlexplorer.numerics.fast.ngrams import table_rows

_PAIRS_SHOWN = 10


class NGramModel(LanguageFit, Counts):
    @property
    def sees(self) -> int:
        return int(self.algorithm.n) - 1

    @property
    def smoothing(self) -> float:
        return float(self.algorithm.smoothing)

    def table(self, most: int) -> tuple[Indices, Array]:
        cells, counts, tokens = self.state.values["cells"], self.state.values["counts"], len(self.task.alphabet)
        rows, places = np.unique(cells // tokens, return_inverse=True)
        rows = np.sort(rows[np.argsort(-np.bincount(places, counts), kind="stable")[:most]])
        return rows[:, None] // tokens ** np.arange(self.sees)[::-1] % tokens, table_rows(cells, counts, rows, tokens)

    def this_step(self) -> Worksheet:
        if self.state.step >= batches_in(self.task, self.algorithm):
            return (f"All {counted(self.task.size, 'pair')} of context and next character have been counted.",)
        (x, y), text = self.coming_batch(), self.task
        seen = (self.algorithm.rows(self.state.values, x) * len(text.alphabet) + y)[y >= 0]
        rows: list[tuple[Cell, ...]] = []
        for t in np.flatnonzero(y[0] >= 0)[:_PAIRS_SHOWN]:
            before, times = np.pad(x[0, : t + 1], (self.sees, 0))[t + 1 :], int(np.count_nonzero(seen == seen[t]))
            now = int(self.probed(x[0, : t + 1])[COUNTS][0][0, -1, y[0, t]])
            rows.append((text.spelled(before) or "(none)", text.name(y[0, t], is_next=True), now, times, now + times))
        return (
            Table(("context", "then", "count", "in this batch", "next count"), tuple(rows), bold=4),
            f"These are the first of the {counted(len(seen), 'pair')} in this step's batch. Each adds 1 to its count.",
        )
