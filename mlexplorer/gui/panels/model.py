"""3: which model."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from mlexplorer.engine.setups import learners, objection, with_learner
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.forms.learner_form import LearnerForm
from mlexplorer.gui.notice import Notice
from mlexplorer.gui.panel import Panel
from mlexplorer.gui.session import Session
from mlexplorer.gui.theme import theme
from mlexplorer.gui.widgets import Choice, label, tooltip


class ModelPanel(Panel):
    title, rank = "Model", 30

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.model = Choice("Model")
        self.form = LearnerForm(session, lambda control: control.section == "model" and not control.rare)
        self.notes = label("", "muted", wrap=True)
        for widget in self.model, self.form, self.notes:
            self.body.addWidget(widget)
        self.model.chosen.connect(self._choose)
        self.model.opening.connect(self._explain_each)

    def show_state(self, snapshot: Snapshot) -> None:
        self.model.offer([(name, learner.title) for name, learner in learners().items()], snapshot.learner.name)
        self.model.setToolTip(tooltip(snapshot.learner.summary))
        self.form.show_state(snapshot)
        notes = snapshot.stage.notes[len(snapshot.problem.notes) :]
        self.notes.setText("\n".join(notes))
        self.notes.setVisible(bool(notes))

    def _explain_each(self) -> None:
        """A model that does not suit the data is grayed, and says why when pointed at or chosen."""
        for index, learner in enumerate(learners().values()):
            reason = objection(learner(), self.session.experiment, self.session.dataset)
            self.model.setItemData(index, tooltip(reason or learner.summary), Qt.ItemDataRole.ToolTipRole)
            color = QColor(theme().muted if reason else theme().text)
            color.setAlphaF(0.6 if reason else 1)
            self.model.setItemData(index, color, Qt.ItemDataRole.ForegroundRole)

    def _choose(self, name: str) -> None:
        session, learner = self.session, learners()[name]()
        if reason := objection(learner, session.experiment, session.dataset):
            session.noticed.emit(Notice(reason))
            self.show_state(session.snapshot)
        elif name != session.experiment.learner.name:
            session.apply(with_learner(session.experiment, learner), "choice of model")
