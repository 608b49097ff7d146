"""What outlives the views: finished studies, the count of looks at the test rows, and reports."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from mlexplorer.core.progress import Progress
from mlexplorer.data.dataset import Dataset
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.studies.sealed import Looks
from mlexplorer.gui.runtime.session import Session
from mlexplorer.workspace.write_up import WriteUp

_KEPT = 12


@dataclass(frozen=True)
class Study:
    """`function(experiment, dataset, *arguments, progress)`. Equal studies have equal results."""

    function: Callable[..., Iterator[Any]]
    experiment: Experiment
    dataset: Dataset
    arguments: tuple[Any, ...] = ()

    def results(self, progress: Progress) -> Iterator[Any]:
        return self.function(self.experiment, self.dataset, *self.arguments, progress)


class StudyResults(QObject):
    looked = Signal()
    written = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.looks = Looks()
        self.write_ups: WeakKeyDictionary[Dataset, WriteUp] = WeakKeyDictionary()
        self._finished: list[tuple[Study, Any]] = []

    @classmethod
    def of(cls, session: Session) -> "StudyResults":
        return session.findChild(cls) or cls(session)

    def result_of(self, study: Study) -> Any:
        return next((result for known, result in self._finished if known == study), None)

    def keep(self, study: Study, result: Any) -> None:
        same_data = [pair for pair in self._finished if pair[0].dataset is study.dataset]
        self._finished = [*same_data, (study, result)][-_KEPT:]

    def write(self, dataset: Dataset, write_up: WriteUp) -> None:
        self.write_ups[dataset] = write_up
        self.written.emit()

    def count_look(self, dataset: Dataset, model: str, shown: str) -> None:
        self.looks.add(dataset, model, shown)
        self.looked.emit()
