"""Undo and redo. An experiment is a value, so history is a list of them."""

from dataclasses import dataclass, field, replace

from mlexplorer.data.dataset import Dataset
from mlexplorer.engine.experiment import Experiment

_MOST_ENTRIES = 200
_MOST_BYTES = 500 * 2**20


class Subject:
    """Stands for one opening of some data, through every change that is then made to the experiment on it."""


@dataclass(frozen=True, eq=False)
class Document:
    experiment: Experiment
    dataset: Dataset
    label: str = ""
    """What was done to get here."""
    step: int = 0
    """Where the user was on its timeline when they left it."""
    subject: Subject = field(default_factory=Subject)


class History:
    def __init__(self, first: Document) -> None:
        self.current = first
        self._past: list[Document] = []
        self._future: list[Document] = []
        self._future_before_push: list[Document] = []
        self._gesture: object = None

    @property
    def undo_label(self) -> str | None:
        return self.current.label if self._past else None

    @property
    def redo_label(self) -> str | None:
        return self._future[-1].label if self._future else None

    def push(self, document: Document, step: int, gesture: object = None) -> None:
        """Changes in a row with the same `gesture`, such as one drag of a slider, are undone together."""
        if gesture is None or gesture != self._gesture:
            self._past.append(replace(self.current, step=step))
            self._future_before_push, self._future = self._future, []
        self.current, self._gesture = document, gesture
        while len(self._past) > _MOST_ENTRIES or (len(self._past) > 1 and self._bytes_held() > _MOST_BYTES):
            del self._past[0]

    def retract(self, experiment: Experiment, dataset: Dataset) -> None:
        """The newest change was refused, and this is what is still open."""
        if self._past and self._past[-1].experiment == experiment and self._past[-1].dataset is dataset:
            self.current, self._future, self._gesture = self._past.pop(), self._future_before_push, None
        else:
            subject = next((d.subject for d in (self.current, *self._past[::-1]) if d.dataset is dataset), Subject())
            self.current = replace(self.current, experiment=experiment, dataset=dataset, subject=subject)

    def undo(self, step: int) -> None:
        self._move(self._past, self._future, step)

    def redo(self, step: int) -> None:
        self._move(self._future, self._past, step)

    def _move(self, source: list[Document], destination: list[Document], step: int) -> None:
        if source:
            destination.append(replace(self.current, step=step))
            self.current, self._gesture = source.pop(), None

    def _bytes_held(self) -> int:
        datasets = {document.dataset for document in self._past} - {self.current.dataset}
        return sum(column.values.nbytes for dataset in datasets for column in dataset.columns)
