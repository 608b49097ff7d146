"""Asking for files without blocking, and where the program keeps its own."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from mlexplorer.data.tables.options import SUFFIXES
from mlexplorer.gui.shell.dialogs import ACCEPT, DESTROY, Then, ask
from mlexplorer.workspace.atomic import Stamp, stamp_of

ANY_FILE = "All files (*)"


def kind_of_file(name: str, *suffixes: str) -> str:
    """As Qt spells a filter: "Projects (*.mlexp)"."""
    patterns = " ".join(f"*{suffix}" for suffix in suffixes)
    return f"{name} ({patterns})"


TABLES = kind_of_file("Tables", *SUFFIXES)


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
    parent.setFocus()  # or a text field would get the keyboard back afterwards, and take the Space meant for Play
    dialog = _dialog(parent, title, folder, kinds or [])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile if kinds else QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly, not kinds)
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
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
            replace = "Replace", DESTROY, "Write over that file.", lambda: chosen(path)
            ask(parent, title, f"'{path.name}' already exists. Replace it?", replace)

    dialog = _dialog(parent, title, suggested.parent, [kind_of_file(kind, suffix)])
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(suggested.name)
    dialog.fileSelected.connect(selected)
    dialog.open()


def unless_changed(parent: QWidget, path: Path, stamp: Stamp, write: Then, elsewhere: Then) -> None:
    """Write at once if the file is as it was when it was last opened or saved here. Otherwise ask."""
    if stamp_of(path) in (None, stamp):
        write()
        return
    question = f"'{path.name}' has changed on disk since it was opened or saved here. Replace it?"
    keep_both = "Save as…", ACCEPT, "Keep both, by giving yours another name.", elsewhere
    ask(parent, "Changed on disk", question, keep_both, ("Replace", DESTROY, "Lose the changes on disk.", write))


def _dialog(parent: QWidget, title: str, folder: Path, kinds: list[str]) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(folder))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if kinds:
        dialog.setNameFilters(kinds)
    return dialog
