"""The button that reveals a test score, and the count of looks."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.sealed import NO_TEST_ROWS, looks_in_words
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.studies.results import StudyResults
from mlexplorer.gui.widgets.basic import button, label, row


class Seal(QWidget):
    def __init__(self, session: Session, reveal: Callable[[], object], tip: str) -> None:
        super().__init__()
        self._studies, self._snapshot, self._score = StudyResults.of(session), session.snapshot, ""
        self.button, self.words = button("Reveal the test score", reveal, tip), label(wrap=True)
        layout = row(self.button, self.words, spacing=10)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._studies.looked.connect(self._say)

    def show_state(self, snapshot: Snapshot, can_reveal: bool, score: str = "") -> None:
        self._snapshot, self._score = snapshot, score
        self.button.setEnabled(can_reveal and self._has_rows())
        self.button.setVisible(not score)
        self._say()

    def _has_rows(self) -> bool:
        return len(self._snapshot.table.rows(Part.TEST)) > 0

    def _say(self) -> None:
        count = self._studies.looks.count(self._snapshot.dataset)
        self.words.setText(f"{self._score} {looks_in_words(count)}".strip() if self._has_rows() else NO_TEST_ROWS)
