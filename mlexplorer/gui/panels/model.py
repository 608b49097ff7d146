"""3: which model."""

from functools import partial
from weakref import WeakKeyDictionary

from PySide6.QtCore import Signal

from mlexplorer.core.learner import AnyLearner, Paradigm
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
from mlexplorer.gui.shell.picker import Entry, Picker, stored_picture
from mlexplorer.gui.widgets.basic import Choice, label, tooltip
from mlexplorer.workspace.history import Subject

_PARADIGMS: dict[Paradigm, str] = {
    "supervised": "Your own",
    "unsupervised": "With few labels, or none",
    "semi-supervised": "With few labels, or none",
    "language": "Writing text",
    "reinforcement": "Learning from reward",
}


class _ModelChoice(Choice):
    wants_picker = Signal()

    def showPopup(self) -> None:
        self.wants_picker.emit()


class ModelPanel(Panel):
    title, rank = "Model", 30

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.model = _ModelChoice("Model")
        self._targets: WeakKeyDictionary[Subject, str | None] = WeakKeyDictionary()
        self.form = LearnerForm(session, lambda control: control.section == "model" and not control.rare)
        self.notes = label("", "muted", wrap=True)
        for widget in self.model, self.form, self.notes:
            self.body.addWidget(widget)
        self.model.chosen.connect(self._choose)
        self.model.wants_picker.connect(self._offer_models)

    def show_state(self, snapshot: Snapshot) -> None:
        self.model.offer([(name, kind.title) for name, kind in _offered(snapshot).items()], snapshot.learner.name)
        self.model.setToolTip(tooltip(snapshot.learner.summary))
        self.form.show_state(snapshot)
        notes = snapshot.stage.notes[len(snapshot.problem.notes) :]
        self.notes.setText("\n".join(notes))
        self.notes.setVisible(bool(notes))

    def entries(self) -> list[Entry]:
        """Those that do not suit the data come last, and say why."""
        entries, snapshot = [], self.session.snapshot
        for name, kind in _offered(snapshot).items():
            is_open = name == snapshot.learner.name
            reason = None if is_open else objection(kind(), self._with(kind()), self.session.dataset)
            group = "Not for this data" if reason else kind.listed_under or _PARADIGMS[kind.paradigm]
            choose, picture = partial(self._choose, name), stored_picture("models", name)
            entries.append(Entry(name, kind.title, reason or kind.summary, group, choose, picture, is_open, not reason))
        return entries

    def _offer_models(self) -> None:
        own = "Write your own…", self.session.own_learner_wanted.emit
        Picker(self, "Models", self.entries(), [own]).drop_from(self.model)

    def _choose(self, name: str) -> None:
        if name not in learners():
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


def _offered(snapshot: Snapshot) -> dict[str, type[AnyLearner]]:
    return {**learners(), snapshot.learner.name: type(snapshot.learner)}
