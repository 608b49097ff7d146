"""Under the score: a default that could have gone the other way, with a button for each reading."""

from weakref import WeakKeyDictionary

from PySide6.QtWidgets import QFrame

from mlexplorer.engine.questions import Question
from mlexplorer.engine.setups import with_suitable_learner
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.gui.shell.window import MainWindow, Tool
from mlexplorer.gui.tools.projects import Projects
from mlexplorer.gui.widgets.basic import button, clipped, empty, label, row
from mlexplorer.workspace import revisions
from mlexplorer.workspace.history import Subject


class Questions(Tool):
    """One at a time. Unlike the banner's news, each stays until it is answered."""

    rank = 35

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._answered: WeakKeyDictionary[Subject, set[str]] = WeakKeyDictionary()
        self._shown: Question | None = None
        self.bar, self.text, self._buttons = QFrame(), label("", wrap=True), row()
        self.bar.setProperty("role", "news")
        layout = row(self.text, self._buttons, spacing=10)
        layout.setStretch(0, 1)
        layout.setContentsMargins(12, 5, 6, 5)
        self.bar.setLayout(layout)
        window.stage.insertWidget(0, self.bar)
        self.bar.hide()
        self.session.framed.connect(self._follow)

    def _follow(self) -> None:
        if not self.session.is_current:
            return
        problem, answered = self.session.snapshot.problem, self._answered.get(self.session.subject, ())
        is_asked = not self.window.tool(Projects).aside
        questions = problem.questions if is_asked and isinstance(problem, TableProblem) else ()
        question = next((each for each in questions if each.cause not in answered), None)
        if question != self._shown:
            self._shown = question
            self.bar.setVisible(question is not None)
            empty(self._buttons)
            if question:
                self.text.setText(clipped(question.cause, 300))
                self._buttons.addWidget(taken := button(question.taken, self._keep, "Leave it as it is."))
                taken.setText(f"✓ {taken.text()}")
                self._buttons.addWidget(button(question.other, self._change, "Start again this way. Undo goes back."))

    def _keep(self) -> None:
        if self._shown:
            self._answered.setdefault(self.session.subject, set()).add(self._shown.cause)
            self._follow()

    def _change(self) -> None:
        session, question = self.session, self._shown
        if not question:
            return
        experiment = revisions.with_features(session.experiment, session.step, **question.features)
        if question.split:
            experiment = revisions.with_split(experiment, session.step, **question.split)
        if "target_kind" in question.features:
            experiment = with_suitable_learner(experiment, session.dataset)
        session.apply(experiment, "answer")
