"""Accuracy against how far the pictures are shifted, for the open run and its pins."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.model import Model
from mlexplorer.core.progress import Progress
from mlexplorer.core.wording import counted, percent
from mlexplorer.engine.differences import own_name
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.shifts import can_be_shifted, shifted_accuracy, usual_shifts
from mlexplorer.gui.plot.key import Entry
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.pictures.following import FollowingView
from mlexplorer.gui.views.studies.chart import Chart, Series
from mlexplorer.gui.widgets.basic import column
from mlexplorer.gui.widgets.theme import theme

_Line = tuple[str, str, Snapshot]
"""A run's name, its color, and where it stands."""


class ShiftsView(FollowingView):
    name, title, rank = "shifts", "Accuracy against shift", 42
    result: list[tuple[_Line, Array]] | None

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.chart = Chart(self.title)
        self.setLayout(column(self.missing, self.chart))
        self._shifts: list[int] = []

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return can_be_shifted(snapshot)

    def bind(self, snapshot: Snapshot) -> None:
        self._shifts = usual_shifts(snapshot.table)
        self.chart.over(self._shifts, "shift (pixels)", "validation accuracy")
        super().bind(snapshot)

    def request(self, snapshot: Snapshot) -> None:
        look = theme()
        pins = [(pin.name, look.pin_color(pin.color), pin.snapshot) for pin in snapshot.ghosts]
        lines = [(own_name(snapshot), look.text, snapshot), *(pin for pin in pins if can_be_shifted(pin[2]))]
        known = {line[2].model: values for line, values in self.result or ()}
        key = [(name, run.model) for name, _, run in lines]
        work = partial(_accuracies, lines, self._shifts, known)
        self.background.want(key, work, self.label_if_slow(snapshot, "Shifting the pictures"))

    def present(self) -> None:
        self.chart.setVisible(self.missing.isHidden())
        series = [Series(name, color, values) for (name, color, _), values in self.result or ()]
        entries = [Entry(each.name, "solid", each.color) for each in series]
        if len(series) < 2:
            entries.append(Entry("Pin a run to compare it with the next." if series else "Shifting the pictures…", ""))
        self.chart.show_series(series, (-0.03, 1.05), percent=True, entries=entries)
        self.chart.readouts = [
            "\n".join([counted(shift, "pixel"), *(f"{each.name}: {percent(each.values[index])}" for each in series)])
            for index, shift in enumerate(self._shifts)
        ]

    def table(self) -> list[list[str]]:
        lines = [[name, *(f"{value:.4f}" for value in values)] for (name, _, _), values in self.result or ()]
        return [["shift (pixels)", *map(str, self._shifts)], *lines]


def _accuracies(
    lines: list[_Line], shifts: list[int], known: dict[Model, Array], progress: Progress
) -> list[tuple[_Line, Array]]:
    def measured(run: Snapshot) -> Iterator[float]:
        for index, shift in enumerate(shifts):
            progress(index / len(shifts))
            yield shifted_accuracy(run, shift)

    return [
        (line, known[line[2].model] if line[2].model in known else np.array([*measured(line[2])])) for line in lines
    ]
