"""The choice of which training labels a semi-supervised learner sees."""

from typing import Annotated, Any, Literal, Self

import numpy as np

from mlexplorer.core.arrays import Indices
from mlexplorer.core.learner import Learner, TargetKind
from mlexplorer.core.settings import Control, given
from mlexplorer.core.task import UNLABELED, Samples
from mlexplorer.core.wording import counted
from mlexplorer.learners.semi_supervised import picks

_ENOUGH_PER_CLASS = 5
"""With fewer by default, the result on a small table is mostly the luck of the draw."""


class HidesLabels(Learner[Any, Any]):
    paradigm = "semi-supervised"

    keep: Annotated[
        Literal["fraction", "per-class", "all"] | None,
        Control(
            "Labels kept",
            "Which training labels it may see. The others are hidden, and only score the result.",
            choices={"fraction": "A fraction", "per-class": "Per class", "all": "All there are"},
        ),
    ] = None
    fraction: Annotated[
        float | None,
        Control(
            "Fraction",
            "The share of each class's labels that is kept, and at least one.",
            low=0,
            high=1,
            span=(0.001, 1),
            log=True,
            when=lambda learner: learner.keep == "fraction",
        ),
    ] = None
    per_class: Annotated[
        int | None,
        Control(
            "Labels per class",
            "How many labels of each class are kept. With 0 you pick them all by hand.",
            low=0,
            high=20_000,
            span=(0, 20),
            when=lambda learner: learner.keep == "per-class",
        ),
    ] = None
    by_hand: picks.ByHand = ()

    def predicts(self) -> tuple[TargetKind, ...]:
        return ("classes",)

    def settled(self, task: Samples) -> Self:
        """A label column that has gaps already is used as it is."""
        hides = self.fraction is not None or task.labeled.all()
        usual = min(max(round(_ENOUGH_PER_CLASS * len(task.classes) / task.rows, 2), 0.1), 0.5)
        return self.edit(
            keep=self.keep or ("per-class" if self.per_class is not None else "fraction" if hides else "all"),
            fraction=usual if self.fraction is None else self.fraction,
            per_class=1 if self.per_class is None else self.per_class,
        )

    def shown_labels(self, task: Samples, seed: int) -> Indices:
        """y, with the rest UNLABELED. One order serves every setting, so keeping more adds to those kept before."""
        order, shown = picks.by_lot(task, seed, self.by_hand), np.zeros(task.rows, dtype=bool)
        for index in range(len(task.classes)):
            rows = order[task.y[order] == index]
            counts = {"fraction": max(1, round(given(self.fraction) * len(rows))), "per-class": self.per_class}
            shown[rows[: counts.get(given(self.keep))]] = True
        for pick in self.by_hand:
            if pick[0] != "by lot" and (row := picks.row_of(task, pick)) is not None:
                shown[row] = pick[0] == "shown"
        return np.where(shown, task.y, UNLABELED).astype(np.intp)

    def notes(self, task: Samples) -> tuple[str, ...]:
        gaps = int((~task.labeled).sum())
        return (f"Used {counted(gaps, 'row')} with no {task.target}, unlabeled, for training.",) if gaps else ()
