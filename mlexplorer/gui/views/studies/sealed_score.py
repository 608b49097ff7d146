"""The open model's scores beside the baseline. The test score stays sealed until it is asked for."""

from functools import partial

from mlexplorer.core.capabilities.language import Writes
from mlexplorer.core.worksheet import Cell, Worksheet
from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.jobs import Job
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.studies.generalization_view import UNTRAINED, GeneralizationView, is_untrained
from mlexplorer.gui.views.studies.results import StudyResults
from mlexplorer.gui.views.studies.seal import Seal
from mlexplorer.gui.views.view import SCORES
from mlexplorer.gui.widgets.basic import column
from mlexplorer.gui.widgets.sheet import Sheet, cells_of
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.scenes.studies.part_scores import key_of, part_scores, score_row


class SealedScoreView(GeneralizationView):
    name, title, rank, group = "test-score", "Test score", 77, SCORES
    summary = "The score on the sealed rows, for when every choice is made."
    is_tall = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.sheet = Sheet(self.title)
        self.seal = Seal(
            session, self._reveal, "Score the model, as it is now, on the test rows. Every look is counted."
        )
        self._snapshot = session.snapshot
        self._studies = StudyResults.of(session)
        self._job: Job | None = None
        self.setLayout(column(self.seal, self.sheet))

    @classmethod
    def objection(cls, snapshot: Snapshot) -> str | None:
        return None if isinstance(snapshot.model, Writes) else super().objection(snapshot)

    def bind(self, snapshot: Snapshot) -> None:
        self.draw(snapshot, ())

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(part_scores, (self._revealed(snapshot),), READABLE)

    def draw(self, snapshot: Snapshot, scene: Worksheet) -> None:
        self._snapshot, problem = snapshot, snapshot.table
        trivial = "commonest class" if problem.classes else problem.baseline_answer
        moral = "Settle every choice by the validation rows first."
        moral = "Any change to the model seals the test score again." if self._revealed(snapshot) else moral
        moral = UNTRAINED if is_untrained(snapshot) else moral
        self.sheet.show_blocks((*scene, f"The baseline always answers with the training rows' {trivial}.", moral))
        self.seal.show_state(snapshot, not self._revealed(snapshot) and not is_untrained(snapshot))

    def table(self) -> list[list[str]]:
        return cells_of(self.sheet.blocks)

    def _revealed(self, snapshot: Snapshot) -> str | None:
        revealed = self._studies.looks.revealed
        return key if revealed and (key := key_of(snapshot)) in revealed else None

    def release(self) -> None:
        if self._job:
            self._job.cancel()

    def _reveal(self) -> None:
        if self.session.frame.playing:
            self.session.seek(self._snapshot.step)  # or the score would be out of date before it could be read
        self.release()
        snapshot = self._snapshot
        self._job = self.session.jobs.start("", lambda _: score_row(snapshot, Part.TEST), partial(self._show, snapshot))

    def _show(self, snapshot: Snapshot, row: tuple[Cell, ...]) -> None:
        self._studies.count_look(snapshot.dataset, key_of(snapshot), f"{row[2]}, baseline {row[3]}")
        self.wants_scene.emit()
