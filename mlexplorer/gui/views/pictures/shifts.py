"""Accuracy against how far the pictures are shifted, for the open run and its pins."""

from functools import partial

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.model import Model
from mlexplorer.core.progress import Progress
from mlexplorer.core.wording import counted, percent
from mlexplorer.engine.differences import own_name
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.shifts import MOST_PICTURES, can_be_shifted, shifted_accuracy, usual_shifts
from mlexplorer.gui.plot.key import Entry
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.pictures.following import FollowingView
from mlexplorer.gui.views.studies.chart import Chart, Series
from mlexplorer.gui.views.view import SCORES
from mlexplorer.gui.widgets.basic import column
from mlexplorer.gui.widgets.theme import theme

_WHILE_PLAYING = 60
_Line = tuple[str, str, Snapshot]
"""A run's name, its color, and where it stands."""


class ShiftsView(FollowingView):
    name, title, rank, group = "shifts", "Accuracy against shift", 42, SCORES
    summary = "How the accuracy falls as the pictures are shifted."
    result: list[tuple[_Line, Array]] | None

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.chart = Chart(self.title)
        self.setLayout(column(self.missing, self.chart))
        self._shifts: list[int] = []
        self._known: dict[Model, Array] = {}

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return can_be_shifted(snapshot)

    def bind(self, snapshot: Snapshot) -> None:
        self._shifts, self._known = usual_shifts(snapshot.table), {}
        self.chart.over(self._shifts, "shift (pixels)", "validation accuracy")
        super().bind(snapshot)

    def request(self, snapshot: Snapshot) -> None:
        look = theme()
        pins = [(pin.name, look.pin_color(pin.color), pin.snapshot) for pin in snapshot.ghosts]
        lines = [
            (own_name(snapshot) + " (open)" * bool(pins), look.text, snapshot),
            *(pin for pin in pins if can_be_shifted(pin[2])),
        ]
        is_playing = self.session.frame.playing
        for old in self._known.copy().keys() - {run.model for _, _, run in lines}:
            del self._known[old]
        moving = {run.model for run in snapshot.runners} if is_playing else set()
        key = is_playing, [(name, run.model) for name, _, run in lines]
        work = partial(_accuracies, lines, self._shifts, self._known, moving)
        self.background.want(key, work, self.label_if_slow(snapshot, "Shifting the pictures"))

    def present(self) -> None:
        self.chart.setVisible(self.missing.isHidden())
        series = [Series(name, color, values) for (name, color, _), values in self.result or ()]
        entries = [Entry(each.name, "solid", each.color) for each in series]
        if not self.result:
            entries.append(Entry("Shifting the pictures…", ""))
        elif (run := self.result[0][0][2]).model not in self._known:
            entries.append(Entry(f"roughly, at {run.learner.step_name} {run.step:,}", ""))
        self.chart.show_series(series, (-0.03, 1.05), percent=True, entries=entries)
        self.chart.readouts = [
            "\n".join([counted(shift, "pixel"), *(f"{each.name}: {percent(each.values[index])}" for each in series)])
            for index, shift in enumerate(self._shifts)
        ]

    def table(self) -> list[list[str]]:
        lines = [[name, *(f"{value:.4f}" for value in values)] for (name, _, _), values in self.result or ()]
        return [["shift (pixels)", *map(str, self._shifts)], *lines]


def _accuracies(
    lines: list[_Line], shifts: list[int], known: dict[Model, Array], moving: set[Model], progress: Progress
) -> list[tuple[_Line, Array]]:
    """A run that is moving is measured on a few pictures, to keep up with it. The others are added to `known`."""

    def measured(run: Snapshot) -> Array:
        if (values := known.get(run.model)) is not None:
            return values
        values, most = np.empty(len(shifts)), _WHILE_PLAYING if run.model in moving else MOST_PICTURES
        for index, shift in enumerate(shifts):
            progress(index / len(shifts))
            values[index] = shifted_accuracy(run, shift, most)
        if run.model not in moving:
            known[run.model] = values
        return values

    return [(line, measured(line[2])) for line in lines]
