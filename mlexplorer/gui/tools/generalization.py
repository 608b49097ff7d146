"""Run ▸ Generalization: opens each of its views at a readable size. Also keeps the count of looks in projects."""

from functools import partial

from mlexplorer.data.dataset import Dataset
from mlexplorer.gui.runtime.notice import Notice
from mlexplorer.gui.shell.pane import all_views, views_for
from mlexplorer.gui.shell.window import MainWindow, Tool
from mlexplorer.gui.views.studies.generalization_view import GeneralizationView
from mlexplorer.gui.views.studies.pickers import NEXT, NOTHING
from mlexplorer.gui.views.studies.results import StudyResults
from mlexplorer.gui.widgets.basic import tooltip
from mlexplorer.workspace.arrangement import Choices

# (command, view, entry)
_ENTRIES = (
    ("choose", "choose", "&Choose a setting, four ways"),
    ("sweep", "sweep", "&Sweep a setting"),
    ("heat-map", "sweep", "Sweep t&wo settings"),
    ("bias-variance", "bias-variance", "&Bias and variance"),
    ("penalty-path", "penalty-path", "Regularization &path"),
    ("learning-curve", "learning-curve", "&Learning curve"),
    ("roc", "roc", "&ROC and precision-recall"),
    ("curse", "curse", "Curse of &dimensionality"),
    ("test-score", "test-score", "&Test score"),
)
_PRESETS: dict[str, Choices] = {"sweep": {"and": {"setting": NOTHING}}, "heat-map": {"and": {"setting": NEXT}}}


class Generalization(Tool):
    rank = 45

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.studies, run = StudyResults.of(self.session), window.menus["Run"]
        run.addSeparator()
        menu = run.addMenu("&Generalization")
        menu.setToolTipsVisible(True)
        for command, view, text in _ENTRIES:
            action = window.add_command(command, "Run", text, partial(self._open, view, _PRESETS.get(command)))
            action.setToolTip(tooltip(all_views()[view].summary))
            run.removeAction(action)
            menu.addAction(action)

    def kept(self, dataset: Dataset) -> Choices:
        return self.studies.looks.kept(dataset)

    def restore(self, kept: Choices) -> None:
        self.studies.looks.merge(kept)
        self.studies.looked.emit()

    def _open(self, name: str, preset: Choices | None) -> None:
        board, snapshot, kind = self.window.board, self.session.snapshot, all_views()[name]
        assert issubclass(kind, GeneralizationView)
        if reason := kind.objection(snapshot):
            self.session.noticed.emit(Notice(reason, is_trouble=False))
            return
        if not kind.is_tall:
            board.show_view(name)
            board.enlarge(None)
            return
        picture = next((other for other, view in views_for(snapshot).items() if view.is_main), None)
        board.set_views([name, picture, None, None])
        board.enlarge(0 if kind.is_wide else None)
        view = board.panes[0].view
        assert isinstance(view, GeneralizationView)
        if preset:
            view.restore(preset, snapshot)
        view.run()
