"""A small editor for a learner's file, with its mistakes and its prints under the text."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from mlexplorer.core.errors import CodeError, InputError
from mlexplorer.engine import own_code
from mlexplorer.gui.code.text import CodeText
from mlexplorer.gui.runtime.notice import Offer, notice_of
from mlexplorer.gui.shell.dialogs import DESTROY, Dialog, Then, ask, ask_about_unsaved, size_within
from mlexplorer.gui.shell.file_dialogs import ask_to_save
from mlexplorer.gui.shell.window import MainWindow
from mlexplorer.gui.widgets.basic import ElidedLabel, button, column, empty, label, row
from mlexplorer.gui.widgets.keys import native_keys
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.workspace.atomic import replacing_text


class Editor(Dialog):
    saved = Signal(object)
    """The path."""
    closed = Signal()

    def __init__(self, window: MainWindow, source: str, path: Path, is_on_disk: bool) -> None:
        """`path` is only a suggestion until it is on disk."""
        super().__init__(window)
        self._window, self.path, self.is_on_disk, self._clean = window, path, is_on_disk, source
        self.text, self.place = CodeText("Your code", is_editable=True), ElidedLabel(muted=True)
        self.text.setLineWrapMode(CodeText.LineWrapMode.NoWrap)
        self.text.setPlainText(source)
        self.mistake, self._trouble, self._offers = label("", wrap=True), QFrame(), row()
        self._trouble.setProperty("role", "trouble")
        self._trouble.setLayout(inside := row(self.mistake, self._offers))
        inside.setStretch(0, 1)
        inside.setContentsMargins(10, 6, 10, 6)
        self.output = QPlainTextEdit(readOnly=True)
        self.output.setAccessibleName("What it printed")
        self.output.setFixedHeight(theme().px(90))
        save = button("Save and run", self.save, native_keys("Save, and train on the open data (Ctrl+S)."), "primary")
        close = button("Close", self.close, "The file is still run whenever another editor saves it.")
        footer = row(self.place, save, close)
        footer.setStretch(0, 1)
        self.setLayout(layout := column(self.text, self._trouble, self.output, footer, spacing=8))
        layout.setContentsMargins(10, 10, 10, 10)
        for widget in self._trouble, self.output:
            widget.hide()
        QShortcut(QKeySequence.StandardKey.Save, self, self.save)
        self._printing = QTimer(self, interval=250)
        self._printing.timeout.connect(self._show_prints)
        self._printing.start()
        self.text.textChanged.connect(self._show_title)
        self.resize(
            size_within(window.size() * 0.9, max(520, round(0.4 * window.width())), window.height() - theme().px(150))
        )
        self.move(window.geometry().right() - self.width() - 12, window.geometry().top() + theme().px(110))
        self._show_title()
        if step := re.search(r"def (step|forward|update|act)\(", source):
            self.text.go_to(line := source.count("\n", 0, step.start()))
            QTimer.singleShot(
                0, self, lambda: self.text.verticalScrollBar().setValue(self.text.top_of(max(0, line - 4)))
            )

    @property
    def is_modified(self) -> bool:
        return self.text.toPlainText() != self._clean

    def recover(self, source: str) -> None:
        """As typing that has not been saved."""
        self._clean = ""
        self.text.setPlainText(source)

    def save(self, then: Then | None = None) -> None:
        def write(path: Path) -> None:
            source = self.text.toPlainText()
            try:
                with replacing_text(path) as file:
                    file.write(source)
            except (OSError, InputError) as error:
                return self.show_trouble(notice_of(error).text)
            self.path, self.is_on_disk, self._clean = path, True, source
            self._show_title()
            self.show_trouble("")
            if then:
                then()
            else:
                self.saved.emit(path)
            return None

        if not self.is_on_disk:
            ask_to_save(self, "Save your learner", self.path, "Python files", write)
        elif self._on_disk() not in (None, self._clean):
            replace = "Replace it", DESTROY, "Lose what the other program saved.", lambda: write(self.path)
            ask(self, "Changed on disk", f"{self.path.name} was also changed by another program.", replace)
        else:
            write(self.path)

    def follow_disk(self, source: str) -> None:
        """Another editor has saved it. Unsaved typing here is not given up for that."""
        if not self.is_modified and source != self._clean:
            self._clean, scrolled = source, self.text.verticalScrollBar().value()
            self.text.setPlainText(source)
            self.text.verticalScrollBar().setValue(scrolled)
            self.show_trouble("")

    def show_trouble(self, words: str, line: int | None = None, offer: Offer | None = None) -> None:
        empty(self._offers)
        if offer:
            self._offers.addWidget(button(*offer))
        self.mistake.setText(words[:600])
        self._trouble.setVisible(bool(words))
        self.text.mark([] if line is None else [line - 1], "#d00000")
        if line is not None:
            self.text.go_to(line - 1)

    def show_mistake(self, error: CodeError) -> None:
        self.show_trouble(str(error), error.line)

    def once_safe(self, then: Callable[[], object]) -> None:
        def give_up() -> None:
            self._clean = self.text.toPlainText()
            then()

        if self.is_modified:
            ask_about_unsaved(
                self, "Unsaved code", f"your changes to {self.path.name}", lambda: self.save(then), give_up
            )
        else:
            then()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(not self.is_modified)
        if self.is_modified:
            self.once_safe(self.close)
        else:
            self.closed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A dialog would close on Escape without asking."""
        if event.matches(QKeySequence.StandardKey.Cancel):
            self.close()
        else:
            super().keyPressEvent(event)

    def _on_disk(self) -> str | None:
        try:
            return own_code.read_source(self.path)
        except InputError:
            return None

    def _show_title(self) -> None:
        self.setWindowTitle(f"{self.path.name}{'*' * self.is_modified} – your learner")
        self.place.setText(str(self.path) if self.is_on_disk else "Not saved yet")

    def _show_prints(self) -> None:
        text = "\n".join(own_code.printed.copy())
        if text != self.output.toPlainText():
            self.output.setPlainText(text)
            self.output.verticalScrollBar().setValue(self.output.verticalScrollBar().maximum())
        self.output.setVisible(bool(text))
