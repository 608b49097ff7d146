"""Asking for files without blocking, and where the program keeps its own."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from mlexplorer.gui.widgets import tooltip

Answer = tuple[str, QMessageBox.ButtonRole, str, Callable[[], object]]
"""A button's label, its role, its tooltip, and what it does."""


def own_folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))


def file_stem(title: str) -> str:
    """A dataset's title as the start of a file's name."""
    bare = re.sub(r"\.[A-Za-z]{3,4}$", "", title)
    return " ".join(re.sub(r'[\\/:*?"<>|\x00-\x1f]', " ", bare).split())[:60].strip(". ") or "Untitled"


def ask_to_open(
    parent: QWidget, title: str, folder: Path, kinds: list[str] | None, chosen: Callable[[Path], object]
) -> None:
    """Without `kinds` of file, it asks for a folder."""
    dialog = _dialog(parent, title, folder, kinds or [])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile if kinds else QFileDialog.FileMode.Directory)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    dialog.open()


def ask_to_save(parent: QWidget, title: str, suggested: Path, kind: str, chosen: Callable[[Path], object]) -> None:
    """The file gets the ending of `suggested`, whatever is typed."""
    suffix = suggested.suffix

    def selected(name: str) -> None:
        path = Path(name if name.lower().endswith(suffix) else name + suffix)
        if path == Path(name) or not path.exists():
            chosen(path)
        else:  # the dialog asked about the name as typed, such as "week 1.2", and not about this one
            role = QMessageBox.ButtonRole.DestructiveRole
            replace: Answer = "Replace", role, "Write over that file.", lambda: chosen(path)
            ask(parent, title, f"'{path.name}' already exists. Replace it?", replace)

    dialog = _dialog(parent, title, suggested.parent, [f"{kind} (*{suffix})"])
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(suggested.name)
    dialog.fileSelected.connect(selected)
    dialog.open()


def ask(parent: QWidget, title: str, question: str, *answers: Answer) -> QMessageBox:
    """Cancel is added, and does nothing."""
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle(title)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(question)
    cancel: Answer = "Cancel", QMessageBox.ButtonRole.RejectRole, "Go back, and change nothing.", lambda: None
    for text, role, tip, action in *answers, cancel:
        button = box.addButton(text, role)
        button.setAccessibleName(text)
        button.setToolTip(tooltip(tip))
        button.clicked.connect(lambda _=False, action=action: action())
        if role == QMessageBox.ButtonRole.AcceptRole:
            button.setProperty("role", "primary")
            button.style().polish(button)
            box.setDefaultButton(button)
    box.open()
    return box


def _dialog(parent: QWidget, title: str, folder: Path, kinds: list[str]) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(folder))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(kinds)
    return dialog
