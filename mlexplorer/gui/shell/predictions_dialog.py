"""A new file's rows with the model's answers, to look over before they are saved."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableView, QWidget

from mlexplorer.core.wording import counted, number
from mlexplorer.data.dataset import Column
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.shell.dialogs import Dialog, size_within
from mlexplorer.gui.widgets.basic import button, clipped, column, label, row, tooltip
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.workspace.predictions import Predicted

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_MOST_NOTES, _MOST_ROWS, _MOST_COLUMNS_FITTED = 6, 10_000, 20


class _Rows(QAbstractTableModel):
    """The answers come first here, where they cannot be scrolled out of sight."""

    def __init__(self, table: Predicted, parent: QWidget) -> None:
        super().__init__(parent)
        own = [each for each in table.columns[: -table.answers] if each.kind != "image"]
        self._columns: list[Column] = [*table.columns[-table.answers :], *own]
        self._answers, self._rows = table.answers, min(table.rows, _MOST_ROWS)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self._rows

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole:
            return None
        return clipped(self._columns[section].name, 40) if orientation == Qt.Orientation.Horizontal else section + 1

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        shown, is_answer = self._columns[index.column()], index.column() < self._answers
        if role == Role.DisplayRole:
            value = shown.values[index.row()]
            is_number = is_answer and shown.kind == "number" and not shown.missing[index.row()]
            return number(value) if is_number else clipped(shown.text_of(value), 60)
        if role == Role.TextAlignmentRole and shown.kind == "number":
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return QColor(theme().accent_wash) if role == Role.BackgroundRole and is_answer else None


class PredictionsDialog(Dialog):
    def __init__(self, table: Predicted, snapshot: Snapshot, parent: QWidget) -> None:
        super().__init__(parent, "Predictions")
        rows = counted(table.rows, "row")
        if table.rows > _MOST_ROWS:
            rows += f" (the first {_MOST_ROWS:,} are shown)"
        self.heading = label(f"{snapshot.learner.title} on {clipped(table.title, 60)}: {rows}", "heading", wrap=True)
        notes = [clipped(note, 300) for note in table.notes[:_MOST_NOTES]]
        if len(table.notes) > _MOST_NOTES:
            notes.append(f"Point here for all {len(table.notes)} notes.")
        self.notes = label("\n".join(notes), "muted", wrap=True)
        self.notes.setToolTip(tooltip("\n".join(table.notes)))
        self.rows = QTableView(wordWrap=False)
        self.rows.setAccessibleName("Predictions")
        self.rows.setToolTip(tooltip("The model's answers, shaded, and then the file's own columns."))
        self.rows.setModel(_Rows(table, self))
        self.rows.horizontalHeader().setResizeContentsPrecision(10)
        self.save = button("Save as CSV…", tip="Write every row, with all its digits.", role="primary")
        close = button("Close", self.reject, "Close this without saving.")
        self.verdict = label(table.verdict, wrap=True)
        layout = column(
            self.heading, self.verdict, self.rows, self.notes, row(None, close, self.save, spacing=8), spacing=10
        )
        layout.setContentsMargins(16, 14, 16, 12)
        self.setLayout(layout)
        self.notes.setVisible(bool(notes))
        self.verdict.setVisible(bool(table.verdict))
        self.save.setDefault(True)
        self.rows.ensurePolished()
        for index in range(min(self.rows.model().columnCount(), _MOST_COLUMNS_FITTED)):
            self.rows.resizeColumnToContents(index)
        self.resize(size_within(parent.size() * 0.92, 900, 560))
