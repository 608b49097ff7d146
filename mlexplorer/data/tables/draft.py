"""A column that has been read, and has no kind yet."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.data.tables.cells import Cells, Tick
from mlexplorer.data.tables.markers import is_gap
from mlexplorer.data.tables.numbers import Readings, is_number
from mlexplorer.data.tables.options import ColumnKind, Mark


@dataclass(frozen=True, eq=False)
class Draft:
    """A column on its way: its cells, and what they would be as numbers."""

    name: str
    cells: Cells
    readings: Readings
    kind: ColumnKind | None = None
    unit: str = ""
    mark: Mark = "point"

    @classmethod
    def of(cls, name: str, cells: Cells, kind: ColumnKind | None, tick: Tick, unit: str = "") -> "Draft":
        texts = cells.texts
        sample = texts[:: len(texts) // 200 + 1]
        is_wordy = len(cells.worded) > len(cells.codes) / 2 and len(texts) > 200 and not any(map(is_number, sample))
        skip = kind != "number" and (is_wordy or kind not in (None, "date"))
        return cls(name, cells, Readings.of_words(len(texts)) if skip else Readings.of(texts, tick), kind, unit)

    @property
    def numbers(self) -> Array:
        return self.cells.spread(self.readings.under(self.mark))

    @property
    def is_mostly_numbers(self) -> bool:
        counts, unread = self.cells.counts, np.flatnonzero(~self.readings.readable)
        gaps = [code for code in unread[:1_000].tolist() if is_gap(self.cells.texts[code])]
        words = int(counts[unread].sum() - counts[gaps].sum())
        return not words or words < np.count_nonzero(self.cells.filled) - counts[unread].sum()
