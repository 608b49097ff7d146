"""A column that has been read, and has no kind yet."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.data.tables.cells import Cells, Tick
from mlexplorer.data.tables.markers import is_gap
from mlexplorer.data.tables.numbers import Readings, is_quantity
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
    levels: tuple[str, ...] = ()
    """Those that its format declares."""

    @classmethod
    def of(
        cls, name: str, cells: Cells, kind: ColumnKind | None, tick: Tick, unit: str = "", levels: tuple[str, ...] = ()
    ) -> "Draft":
        texts = cells.texts
        sample = texts[:: len(texts) // 200 + 1]
        is_wordy = len(cells.worded) > len(cells.codes) / 2 and len(texts) > 200 and not any(map(is_quantity, sample))
        skip = kind != "number" and (is_wordy or kind not in (None, "date"))
        # Among few values, "<5", "4G" and "1st" are the names of levels.
        is_varied = kind == "number" or len(texts) > min(10, len(cells.worded) / 2)
        readings = Readings.of_words(len(texts)) if skip else Readings.of(texts, tick, cells.counts, is_varied)
        return cls(name, cells, readings, kind, unit, levels=levels)

    @property
    def numbers(self) -> Array:
        return self.cells.spread(self.readings.under(self.mark))

    @property
    def is_mostly_numbers(self) -> bool:
        counts, unread = self.cells.counts, np.flatnonzero(~self.readings.readable)
        gaps = [code for code in unread[:1_000].tolist() if is_gap(self.cells.texts[code])]
        words = int(counts[unread].sum() - counts[gaps].sum())
        return not words or words < np.count_nonzero(self.cells.filled) - counts[unread].sum()
