"""Help menu: the shortcuts, the credits for the data, and what this program is."""

import html
import platform
import re
from collections.abc import Iterator

from PySide6.QtCore import qVersion
from PySide6.QtGui import QAction, QKeySequence, QTextTable
from PySide6.QtWidgets import QApplication, QDialog, QLayout, QMenu, QTextBrowser

from mlexplorer.core.resources import RESOURCES
from mlexplorer.gui.shell.dialogs import Dialog, size_within
from mlexplorer.gui.shell.window import MainWindow, Tool
from mlexplorer.gui.widgets.basic import button, column, label, row
from mlexplorer.gui.widgets.theme import theme

_ELSEWHERE = {
    "Go to the next control": "Tab",
    "Press the button that has the focus": "Enter",
    "Change the value that has the focus": "Up, Down",
    "Enlarge a view, or restore it": "Double click",
    "Zoom a plot": "Mouse wheel",
}


class Help(Tool):
    rank = 900

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        window.add_command("shortcuts", "Help", "&Keyboard shortcuts", self._show_shortcuts, "F1")
        window.add_command("credits", "Help", "&Data credits", self._show_credits)
        about = window.add_command("about", "Help", "&About mlexplorer", self._show_about)
        about.setMenuRole(QAction.MenuRole.AboutRole)

    def _show_shortcuts(self) -> None:
        groups = {name: dict(_shortcuts(menu)) for name, menu in self.window.menus.items()} | {"Anywhere": _ELSEWHERE}
        rows = []
        for name, entries in groups.items():
            if entries:
                rows.append(f'<tr><td colspan="2" style="padding-top: 12px"><b>{name}</b></td></tr>')
            for what, key in entries.items():
                rows.append(f"<tr><td>{html.escape(what)}</td><td>{html.escape(key)}</td></tr>")
        self._page("Keyboard shortcuts", 560).setHtml(f'<table width="100%" cellpadding="2">{"".join(rows)}</table>')

    def _show_credits(self) -> None:
        credits, licenses = (
            (RESOURCES / "datasets" / name).read_text("utf-8") for name in ("CREDITS.md", "LICENSES.txt")
        )
        page = self._page("Data credits", 1_100)
        page.setMarkdown(f"{credits}\n\n## The licenses in full\n\n~~~~~~\n{licenses}\n~~~~~~")
        for table in page.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                look = table.format()
                look.setCellPadding(5)
                table.setFormat(look)

    def _show_about(self) -> None:
        from importlib.metadata import version

        icon = label()
        icon.setPixmap(QApplication.windowIcon().pixmap(theme().px(72)))
        words = column(
            label(f"mlexplorer {version('mlexplorer')}", "heading"),
            label("Step, rewind and touch learning algorithms, on your own data."),
            label(
                f"Python {platform.python_version()} · NumPy {version('numpy')} · Qt {qVersion()} (PySide6)", "muted"
            ),
        )
        self._dialog("About mlexplorer", row(icon, words, spacing=16)).show()

    def _page(self, title: str, width: int) -> QTextBrowser:
        page = QTextBrowser(openLinks=False)
        page.setAccessibleName(title)
        dialog = self._dialog(title, row(page))
        dialog.resize(size_within(self.window.screen().availableSize() * 0.9, width, 760))
        dialog.show()
        return page

    def _dialog(self, title: str, content: QLayout) -> QDialog:
        for old in self.window.findChildren(QDialog, title):
            old.close()
        dialog = Dialog(self.window, title)
        dialog.setObjectName(title)
        layout = column(content, row(None, button("Close", dialog.close, "Close this window (Escape).")), spacing=10)
        layout.setContentsMargins(14, 14, 14, 12)
        dialog.setLayout(layout)
        return dialog


def _shortcuts(menu: QMenu) -> Iterator[tuple[str, str]]:
    for action in menu.actions():
        # Only the first key: the others are for keyboards with a key marked Undo, and the like.
        if key := action.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
            yield re.sub(r"&(.)", r"\1", action.text()).removesuffix("…"), key
