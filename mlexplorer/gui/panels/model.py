"""3: which model."""

from weakref import WeakKeyDictionary

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from mlexplorer.core.learner import AnyLearner
from mlexplorer.data.sources import Builtin
from mlexplorer.data.worlds import World
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.guesses import likely_target
from mlexplorer.engine.setups import learners, objection, with_learner, withholds_a_measurement
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.forms.learner_form import LearnerForm
from mlexplorer.gui.runtime.notice import Notice
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.shell.panel import Panel
from mlexplorer.gui.widgets.basic import Choice, label, tooltip
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.workspace.history import Subject

_WRITE = "write your own"


class ModelPanel(Panel):
    title, rank = "Model", 30

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.model = Choice("Model")
        self._targets: WeakKeyDictionary[Subject, str | None] = WeakKeyDictionary()
        self.form = LearnerForm(session, lambda control: control.section == "model" and not control.rare)
        self.notes = label("", "muted", wrap=True)
        for widget in self.model, self.form, self.notes:
            self.body.addWidget(widget)
        self.model.chosen.connect(self._choose)
        self.model.opening.connect(self._explain_each)

    def show_state(self, snapshot: Snapshot) -> None:
        titles = {name: learner.title for name, learner in learners().items()}
        titles |= {snapshot.learner.name: snapshot.learner.title, _WRITE: "Write your own…"}
        self.model.offer(list(titles.items()), snapshot.learner.name)
        self.model.setToolTip(tooltip(snapshot.learner.summary))
        self.form.show_state(snapshot)
        notes = snapshot.stage.notes[len(snapshot.problem.notes) :]
        self.notes.setText("\n".join(notes))
        self.notes.setVisible(bool(notes))

    def _explain_each(self) -> None:
        """A model that does not suit the data is grayed, and says why when pointed at or chosen."""
        for index, learner in enumerate(learners().values()):
            reason = objection(learner(), self._with(learner()), self.session.dataset)
            self.model.setItemData(index, tooltip(reason or learner.summary), Qt.ItemDataRole.ToolTipRole)
            color = QColor(theme().muted if reason else theme().text)
            color.setAlphaF(0.6 if reason else 1)
            self.model.setItemData(index, color, Qt.ItemDataRole.ForegroundRole)

    def _choose(self, name: str) -> None:
        if name not in learners():
            self.show_state(self.session.snapshot)
            if name == _WRITE:
                self.session.own_learner_wanted.emit()
            return
        session, learner = self.session, learners()[name]()
        if reason := objection(learner, self._with(learner), session.dataset):
            session.noticed.emit(Notice(reason))
            self.show_state(session.snapshot)
        elif name != session.experiment.learner.name:
            self._targets[session.subject] = session.experiment.features.target or self._targets.get(session.subject)
            session.apply(self._with(learner), "choice of model")

    def _with(self, learner: AnyLearner) -> Experiment:
        """The column to predict joins the inputs of a model without labels, and comes back for one that needs it."""
        experiment, dataset = with_learner(self.session.experiment, learner), self.session.dataset
        features = experiment.features
        if withholds_a_measurement(experiment, dataset):
            return experiment.edit(features=features.edit(target=None))
        if learner.paradigm not in ("unsupervised", "language") and not (
            features.target or dataset.target or features.columns
        ):
            target = self._targets.get(self.session.subject)
            is_guess = target not in dataset.names and not isinstance(experiment.data, Builtin | World)
            return experiment.edit(features=features.edit(target=likely_target(dataset) if is_guess else target))
        return experiment
