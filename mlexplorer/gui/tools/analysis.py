"""Analyze menu: the steps of a whole project, in their order. Those that do not apply to the model are hidden."""

from functools import partial

from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.gui.analysis.prepare import PrepareDialog
from mlexplorer.gui.shell.pane import all_views, views_for
from mlexplorer.gui.shell.window import MainWindow, Tool
from mlexplorer.gui.views.studies.generalization_view import GeneralizationView
from mlexplorer.gui.widgets.basic import tooltip

# (entry, the views that it opens; of the second, the first that applies)
_LOOK = ("&Look at the data", ("columns", "pairs", "table"))
_JUDGE = (
    ("&Compare models", ("compare",)),
    ("All the &scores", ("scores",)),
    ("Standard &errors and p-values", ("standard-errors", "residual-plots")),
    ("Resi&duals and Q-Q", ("residual-plots", "table")),
    ("Cali&bration", ("calibration",)),
    ("&Importance and dependence", ("importance", "dependence")),
    ("Scores by &group", ("groups",)),
    ("&Test score", ("test-score",)),
)


_BESIDE_THE_DATA = "scores", "calibration", "groups"
"""Too small to want the whole board."""


def can_prepare(snapshot: Snapshot) -> bool:
    """A worked example is typed as it is wanted, and a canvas has no rows of its own."""
    return type(snapshot.problem) is TableProblem and snapshot.dataset.rows > 0 and not snapshot.dataset.is_worked


class Analysis(Tool):
    rank = 47

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        menu = window.menus["Analyze"]
        menu.setToolTipsVisible(True)
        self._add(*_LOOK)
        self._prepare = window.add_command("prepare", "Analyze", "&Prepare the data…", self._open_prepare)
        self._prepare.setToolTip(tooltip("Computed columns, a filter of rows, and a log target."))
        menu.addSeparator()
        for entry in _JUDGE:
            self._add(*entry)
        menu.addSeparator()
        window.add_command("model-views", "Analyze", "Back to the &model's views", lambda: window.board.set_views(None))
        self._followed: object = None
        self.session.framed.connect(self._follow)
        self._follow()

    def _add(self, text: str, views: tuple[str, ...]) -> None:
        action = self.window.add_command(f"analyze-{views[0]}", "Analyze", text, partial(self._open, *views))
        action.setToolTip(tooltip(all_views()[views[0]].summary))

    def _follow(self) -> None:
        snapshot, binding = self.session.snapshot, self.session.frame.binding
        if binding != self._followed:
            self._followed = binding
            self._prepare.setEnabled(can_prepare(snapshot))
            for _, (name, *_) in _LOOK, *_JUDGE:
                self.window.commands[f"analyze-{name}"].setVisible(all_views()[name].accepts(snapshot))

    def _open(self, name: str, *beside: str) -> None:
        offered, board = views_for(self.session.snapshot), self.window.board
        if name in offered and name in _BESIDE_THE_DATA:
            board.set_views(None)
            board.show_view(name, 1)
        elif name in offered:
            board.set_views([name, next((each for each in beside if each in offered), None), None, None])
            if isinstance(view := board.panes[0].view, GeneralizationView):
                view.run()

    def _open_prepare(self) -> None:
        if can_prepare(self.session.snapshot):
            self.session.pause()
            PrepareDialog(self.session, self.window).open()
