"""One box that reaches any command, model, view, dataset or lesson."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QKeySequence, QTextDocumentFragment
from PySide6.QtWidgets import QMenu

from mlexplorer.data.dataset import Dataset
from mlexplorer.gui.panels.model import ModelPanel
from mlexplorer.gui.runtime.notice import Notice
from mlexplorer.gui.shell.gallery import data_entries, draw_data
from mlexplorer.gui.shell.pane import all_views, view_entries
from mlexplorer.gui.shell.picker import Entry, Picker, stored_picture
from mlexplorer.gui.shell.showcase import example_of
from mlexplorer.gui.shell.window import MainWindow, Tool
from mlexplorer.gui.tools.lessons import Lessons
from mlexplorer.gui.widgets.basic import button
from mlexplorer.workspace.arrangement import Arrangement, OpenView


class Search(Tool):
    rank = 899

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._action = window.add_command("search", "Help", "&Search…", self._open, "Ctrl+K")
        key = self._action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        self._button = button(
            "Search…", self._open, f"Find any command, model, view, dataset or lesson ({key}).", "quiet"
        )
        window.menuBar().setCornerWidget(self._button)
        self._button.show()

    def _open(self) -> None:
        window = self.window
        models = next(panel for panel in window.sidebar.panels if isinstance(panel, ModelPanel)).entries()
        commands = {entry.title: entry for name, menu in window.menus.items() for entry in self._commands(menu, name)}
        # A menu's entry for a view gives it the room that it needs, so the two are one card.
        views = [
            replace(view, choose=commands.pop(view.title, view).choose) if view.suits else view
            for view in self._views()
        ]
        entries = [
            *(replace(entry, group="Models" if entry.suits else "Models for other data") for entry in models),
            *views,
            *data_entries(self.session),
            *(replace(entry, group="Lessons") for entry in window.tool(Lessons).entries()),
            *commands.values(),
        ]
        picker = Picker(window, "Everything", entries)
        draw_data(picker, self.session)
        picker.open()

    def _commands(self, menu: QMenu, path: str) -> Iterator[Entry]:
        for action in menu.actions():
            title = re.sub(r"&(.)", r"\1", action.text())
            if not (title and action.isVisible() and action.isEnabled()) or action is self._action:
                continue
            if isinstance(submenu := action.menu(), QMenu):
                submenu.aboutToShow.emit()  # some are filled only then
                yield from self._commands(submenu, f"{path} ▸ {title}")
                continue
            tip = QTextDocumentFragment.fromHtml(action.toolTip()).toPlainText() if "<qt>" in action.toolTip() else ""
            key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            line = f"In {path}. {tip}".strip()
            yield Entry("", title, line, "Commands", action.trigger, is_current=action.isChecked(), mark=key)

    def _views(self) -> Iterator[Entry]:
        offered = {entry.key: entry for entry in view_entries(self.session.snapshot, self.window.board.show_view)}
        yield from (replace(entry, group="Views") for entry in offered.values())
        for name, view in all_views().items():
            if name not in offered:
                group, picture = "Views of other models and data", stored_picture("views", name)
                yield Entry(
                    name, view.title, view.summary, group, partial(self._offer_example, name), picture, suits=False
                )

    def _offer_example(self, view: str) -> None:
        said = f"“{all_views()[view].title}” does not apply to this model, its settings or the data."
        self.session.noticed.emit(
            Notice(said, (("Open an example", partial(self._open_example, view)),), is_trouble=False)
        )

    def _open_example(self, view: str) -> None:
        example = example_of(view)

        def show(dataset: Dataset) -> None:
            self.session.apply(example.experiment(dataset), "example", dataset)
            self.window.board.restore(Arrangement(views=(OpenView(name=view), None, None, None)))

        self.session.load(example.source, "Loading", show)
