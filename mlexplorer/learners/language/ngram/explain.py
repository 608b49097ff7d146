"""What a step adds to the table of counts."""

import numpy as np

from mlexplorer.core.wording import counted
from mlexplorer.core.worksheet import Cell, Formula, Table, Worksheet
from mlexplorer.learners.language.batches import batches_in
from mlexplorer.learners.language.counting import CountingFit

_PAIRS_SHOWN = 10
_CHANCE = Formula(r"p = (\text{count} + \alpha) \,/\, (\text{total of its row} + \alpha V)")


class NGramModel(CountingFit):
    @property
    def sees(self) -> int:
        return int(self.algorithm.n) - 1

    def this_step(self) -> Worksheet:
        if self.state.step >= batches_in(self.task, self.algorithm):
            return (
                _CHANCE,
                f"All {counted(self.task.size, 'pair')} of context and next character have been counted.",
            )
        (x, y), text = self.coming_batch(), self.task
        seen = (self.algorithm.rows(self.state.values, x) * len(text.alphabet) + y)[y >= 0]
        rows: list[tuple[Cell, ...]] = []
        for t in np.flatnonzero(y[0] >= 0)[:_PAIRS_SHOWN]:
            before, counts = self.counts_after(x[0, : t + 1])
            now, times = int(counts[y[0, t]]), int(np.count_nonzero(seen == seen[t]))
            rows.append((text.spelled(before) or "(none)", text.name(y[0, t], is_next=True), now, times, now + times))
        return (
            _CHANCE,
            Table(("context", "then", "count", "in this batch", "next count"), tuple(rows), bold=4),
            f"These are the first of the {counted(len(seen), 'pair')} in this step's batch. Each adds 1 to its count.",
        )
