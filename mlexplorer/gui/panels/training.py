"""4: how it is trained; and the settings that are seldom needed."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from mlexplorer.core.capabilities.ensembles import Boosted
from mlexplorer.engine.problem import VALIDATION
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.forms.form import Form, live_dot
from mlexplorer.gui.forms.learner_form import LearnerForm
from mlexplorer.gui.forms.recipe import change_recipe, show_recipe
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.shell.panel import Panel
from mlexplorer.gui.widgets.basic import column, row, toggle
from mlexplorer.workspace import revisions


class TrainingPanel(Panel):
    title, rank = "Training", 40

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.form = LearnerForm(session, lambda control: control.section == "training" and not control.rare)
        self.body.addWidget(self.form)

    def applies(self, snapshot: Snapshot) -> bool:
        return bool(self.form.controls(snapshot))

    def show_state(self, snapshot: Snapshot) -> None:
        self.form.show_state(snapshot)


class MorePanel(Panel):
    title, rank = "", 50

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._legend = QLabel(f"{live_dot()} changes apply while it runs", textFormat=Qt.TextFormat.RichText)
        self._legend.setProperty("role", "muted")
        self.opener = toggle("▸ More settings", self._fold, "Show the settings that are seldom needed.")
        self.form = LearnerForm(session, lambda control: control.rare)
        self.stop, self.seed, self.recipe, self._drawer = Form(), Form(), Form(), QWidget()
        self._drawer.setLayout(column(self.form, self.stop, self.seed, self.recipe, spacing=5))
        self._drawer.hide()
        self.body.addWidget(self._legend)
        self.body.addLayout(row(self.opener, None))
        self.body.addWidget(self._drawer)
        self.stop.edited.connect(self._change_stop)
        self.seed.edited.connect(self._change_seed)
        self.recipe.edited.connect(partial(change_recipe, session))

    def show_state(self, snapshot: Snapshot) -> None:
        experiment, rule = snapshot.experiment, snapshot.stage.stop
        self._legend.setVisible(any(control.live for control in snapshot.learner.applicable().values()))
        self.form.show_state(snapshot)
        watches_loss = "loss" in (held_out := snapshot.scores.get(VALIDATION, {}))
        watches_loss |= isinstance(snapshot.model, Boosted) and bool(held_out)
        self.stop.show_settings(rule, rule.applicable() if watches_loss else {}, experiment.stop)
        self.seed.show_settings(experiment, experiment.controls())
        show_recipe(self.recipe, snapshot, rare=True)

    def _fold(self) -> None:
        self.opener.setText(f"{'▾' if self.opener.isChecked() else '▸'} More settings")
        self._drawer.setVisible(self.opener.isChecked())

    def _change_stop(self, key: str, value: Any, gesture: object) -> None:
        experiment = self.session.experiment
        self.session.apply(experiment.edit(stop=experiment.stop.edit(**{key: value})), "early stop", gesture=gesture)

    def _change_seed(self, key: str, value: Any, gesture: object) -> None:
        session = self.session
        session.apply(revisions.with_seed(session.experiment, value, session.step), "seed", gesture=gesture)
