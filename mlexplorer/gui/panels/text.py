"""2, for a language model: which text, and how it becomes tokens."""

from typing import Any

from mlexplorer.data.features import FeatureChoice
from mlexplorer.data.sequences import text_columns
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.text_problem import TextProblem
from mlexplorer.gui.forms.form import labeled
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.shell.panel import Panel
from mlexplorer.gui.widgets.basic import Choice, label
from mlexplorer.workspace import revisions

_COLUMN_TIP = "The column whose text the model learns to write."
_TOKENS_TIP = "Each different character of the training text is one token. The view Tokens and pairs shows how."


class TextPanel(Panel):
    title, rank = "Text", 22

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._form = FeatureChoice.controls()["text_as"]
        self.column, self.text_as = Choice("Column", _COLUMN_TIP), Choice(self._form.label, self._form.help)
        self.tokens, self._column_row = label(), labeled("Column", self.column, _COLUMN_TIP)
        self.body.addWidget(self._column_row)
        self.body.addWidget(labeled(self._form.label, self.text_as, self._form.help))
        self.body.addWidget(labeled("Tokens", self.tokens, _TOKENS_TIP))
        self.column.chosen.connect(lambda name: self._change(columns=(name,), text_as=None))
        self.text_as.chosen.connect(lambda form: self._change(text_as=form))

    def applies(self, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.problem, TextProblem)

    def show_state(self, snapshot: Snapshot) -> None:
        problem = snapshot.problem
        assert isinstance(problem, TextProblem)
        names = dict.fromkeys([*(column.name for column in text_columns(snapshot.dataset)), problem.column.name])
        self.column.offer([(name, name) for name in names], problem.column.name)
        self._column_row.setVisible(len(snapshot.dataset.columns) > 1)
        self.text_as.offer(list(self._form.choices.items()), problem.choice.text_as)
        self.tokens.setText(f"{len(problem.alphabet):,}{' characters' if problem.is_running else ', with the end'}")

    def _change(self, **changes: Any) -> None:
        session = self.session
        session.apply(revisions.with_features(session.experiment, session.step, **changes), "text")
