"""1: which data."""

from functools import partial

from PySide6.QtCore import QSize

from mlexplorer.data.builtin import catalog
from mlexplorer.data.sources import Builtin, Given, is_table_file
from mlexplorer.data.tables.options import PASTED
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.gui.forms.form import Form, labeled
from mlexplorer.gui.forms.recipe import change_recipe, show_recipe
from mlexplorer.gui.forms.split import SPLIT_TIP, SplitChoice
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.shell.notes import Notes
from mlexplorer.gui.shell.panel import Panel
from mlexplorer.gui.shell.thumbnails import thumbnail
from mlexplorer.gui.widgets.basic import clipped, label, row, toggle
from mlexplorer.gui.widgets.theme import theme

_FAVORITES = "wingspan", "rings", "xor", "three-spirals"


class DataPanel(Panel):
    title, rank = "Data", 10

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.tiles = {}
        for name in _FAVORITES:
            entry, source, size = catalog()[name], Builtin(name=name), theme().px(42)
            tile = self.tiles[name] = toggle("", partial(self._open, source), f"{entry.title}. {entry.teaches}", "tile")
            tile.setAccessibleName(entry.title)
            tile.setIcon(thumbnail(source.load(), size))
            tile.setIconSize(QSize(size, size))
        more = self.command("More data…", "gallery", "Choose among all the built-in data.")
        open_file = self.command("Open file…", "open", "Open your own data, or drop it on the window.")
        folder_tip = "Open a folder of class folders of pictures or texts."
        self.heading.addWidget(self.command("folder…", "open folder", folder_tip, "quiet"))
        self.heading.addWidget(
            self.command("paste…", "paste", "Paste cells from a spreadsheet, or plain text.", "quiet")
        )
        self.settings = self.command("Import settings…", "import settings", "Change how this table is read.", "quiet")
        self.summary, self.notes, self.recipe = label("", "muted", wrap=True), Notes("data"), Form()
        self.notes.heading.addWidget(self.settings)
        self.split = SplitChoice(session)
        self._split_row = labeled("Split", self.split, SPLIT_TIP)
        self.body.addLayout(row(*self.tiles.values(), spacing=8))
        self.body.addLayout(row(more, open_file, spacing=8))
        for widget in self.summary, self.notes, self.recipe, self._split_row:
            self.body.addWidget(widget)
        self.recipe.edited.connect(partial(change_recipe, session))

    def show_state(self, snapshot: Snapshot) -> None:
        source = snapshot.experiment.data
        for name, tile in self.tiles.items():
            tile.setChecked(isinstance(source, Builtin) and source.name == name)
        self.summary.setText(f"{clipped(snapshot.dataset.title, 80)}\n{snapshot.problem.summary}")
        self.notes.show_notes((*snapshot.dataset.notes, *snapshot.problem.notes))
        self.settings.setVisible(is_table_file(source) or (type(source) is Given and source.title == PASTED))
        if not self.settings.isHidden():
            self.notes.show()
        show_recipe(self.recipe, snapshot, rare=False)
        if isinstance(snapshot.problem, TableProblem):
            self.split.show_state(snapshot)
        self._split_row.setVisible(isinstance(snapshot.problem, TableProblem) and snapshot.dataset.rows > 0)

    def _open(self, source: Builtin) -> None:
        self.session.load(source, "Loading")
