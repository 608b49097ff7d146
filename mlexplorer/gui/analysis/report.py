"""The user's part of a report. It is kept as it is typed, and saved with the project."""

import base64
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from mlexplorer.gui.shell.dialogs import Dialog, size_within
from mlexplorer.gui.widgets.basic import button, column, label, row, tooltip
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.workspace.write_up import Item, WriteUp


class ReportDialog(Dialog):
    def __init__(
        self,
        write_up: WriteUp,
        about: str,
        keep: Callable[[WriteUp], object],
        add_views: Callable[[], WriteUp],
        parent: QWidget,
    ) -> None:
        super().__init__(parent, "Report")
        self.write_up, self._keep = write_up, keep
        self.title, self.author = self._line("Title", write_up.title), self._line("Your name", write_up.author)
        self.question = self._box("What did you want to find out?", write_up.question)
        self.conclusion = self._box("What did you find, and how sure can one be?", write_up.conclusion)
        self.words = self._box("What does the chosen one show?", "")
        self.items = QListWidget()
        self.items.setAccessibleName("Figures and tables")
        self.items.setToolTip(tooltip("Each is kept as it was when it was added."))
        self.items.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.items.setIconSize(QSize(theme().px(72), theme().px(44)))
        self.add = button(
            "Add the views on screen",
            lambda: self._list(add_views()),
            "Each view's own menu has Add to the report, too.",
        )
        self.earlier = button("Move up", self._move_up, "Put it before the one above.", "quiet")
        self.remove = button("Remove", self._remove, "Take it out of the report.", "quiet")
        self.as_html = button("Save as HTML…", tip="One page for any browser.")
        self.as_pdf = button("Save as PDF…", tip="On A4 pages.", role="primary")
        close = button("Close", self.accept, "What you wrote is kept, and saved with the project.")
        words = column(
            row(self.title, self.author),
            label("Question", "heading"),
            self.question,
            label("Conclusion", "heading"),
            self.conclusion,
        )
        chosen = column(
            label("Figures and tables", "heading"),
            self.items,
            row(self.add, None, self.earlier, self.remove),
            self.words,
        )
        chosen.setStretch(1, 3)
        chosen.setStretch(3, 1)
        both = row(words, chosen, spacing=16)
        both.setStretch(0, 1)
        both.setStretch(1, 1)
        layout = column(
            both, label(about, "muted", wrap=True), row(None, close, self.as_html, self.as_pdf, spacing=8), spacing=10
        )
        layout.setContentsMargins(16, 14, 16, 12)
        self.setLayout(layout)
        for each in self.add, self.earlier, self.remove, self.as_html, self.as_pdf, close:
            each.setAutoDefault(False)
        for key, field in {"title": self.title, "author": self.author}.items():
            field.textEdited.connect(partial(self._edit, key))
        for key, box in {"question": self.question, "conclusion": self.conclusion}.items():
            box.textChanged.connect(lambda key=key, box=box: self._edit(key, box.toPlainText()))
        self.words.textChanged.connect(self._describe)
        self.items.currentRowChanged.connect(self._show_item)
        self._list(write_up)
        self.resize(size_within(parent.size() * 0.92, 920, 520))

    def _line(self, name: str, text: str) -> QLineEdit:
        field = QLineEdit(text, placeholderText=name, maxLength=200)
        field.setAccessibleName(name)
        field.setToolTip(tooltip(f"{name}, for the top of the report."))
        return field

    def _box(self, prompt: str, text: str) -> QPlainTextEdit:
        box = QPlainTextEdit(text, placeholderText=prompt, tabChangesFocus=True)
        box.setAccessibleName(prompt)
        box.setToolTip(tooltip("In your own words."))
        return box

    def _edit(self, key: str, value: object) -> None:
        self.write_up = self.write_up.edit(**{key: value})
        self._keep(self.write_up)

    def _list(self, write_up: WriteUp, chosen: int = -1) -> None:
        self.write_up = write_up
        with QSignalBlocker(self.items):
            self.items.clear()
            for item in write_up.items:
                self.items.addItem(_entry(item))
            self.items.setCurrentRow(chosen if 0 <= chosen < len(write_up.items) else len(write_up.items) - 1)
        self._show_item(self.items.currentRow())

    def _show_item(self, index: int) -> None:
        with QSignalBlocker(self.words):
            self.words.setPlainText(self.write_up.items[index].words if index >= 0 else "")
        self.words.setEnabled(index >= 0)
        self.remove.setEnabled(index >= 0)
        self.earlier.setEnabled(index > 0)

    def _describe(self) -> None:
        items, index = list(self.write_up.items), self.items.currentRow()
        items[index] = items[index].edit(words=self.words.toPlainText())
        self._edit("items", items)

    def _move_up(self) -> None:
        items, index = list(self.write_up.items), self.items.currentRow()
        items.insert(index - 1, items.pop(index))
        self._edit("items", items)
        self._list(self.write_up, index - 1)

    def _remove(self) -> None:
        index = self.items.currentRow()
        self._edit("items", [item for place, item in enumerate(self.write_up.items) if place != index])
        self._list(self.write_up, index)


def _entry(item: Item) -> QListWidgetItem:
    picture = QPixmap()
    picture.loadFromData(base64.b64decode(item.png + "=="))
    return QListWidgetItem(QIcon(picture), f"{item.title}{'' if item.png else ' (table)'}\n{item.source}")
