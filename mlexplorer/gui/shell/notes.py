"""Sentences about decisions taken, folded away until they are wanted."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from mlexplorer.core.wording import counted
from mlexplorer.gui.widgets.basic import column, label, row, toggle, tooltip


class Notes(QWidget):
    def __init__(self, about: str) -> None:
        super().__init__()
        self._about, self.notes = about, tuple[str, ...]()
        self.opener = toggle("", self._refresh)
        self.text = label("", "muted", wrap=True)
        self.heading = row(self.opener, None, spacing=0)
        self.setLayout(column(self.heading, self.text, spacing=2))

    def show_notes(self, notes: Sequence[str]) -> None:
        self.notes = tuple(notes)
        self._refresh()
        self.setVisible(bool(notes))

    def _refresh(self) -> None:
        title = f"{counted(len(self.notes), 'note')} on the {self._about}"
        self.opener.setText(f"{'▾' if self.opener.isChecked() else '▸'} {counted(len(self.notes), 'note')}")
        self.opener.setAccessibleName(title)
        self.opener.setToolTip(tooltip("\n".join(self.notes)))
        self.text.setText("\n".join(f"• {note}" for note in self.notes))
        self.opener.setVisible(bool(self.notes))
        self.text.setVisible(self.opener.isChecked() and bool(self.notes))
