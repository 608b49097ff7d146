"""Students by items, with totals."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from mlexplorer.gui.widgets.basic import clipped, tooltip
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.workspace.homework.grading import GradeSheet
from mlexplorer.workspace.homework.items import Item

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
FIRST_ITEM = 2
_ROOT = QModelIndex()


class GradeTable(QAbstractTableModel):
    def __init__(self, sheet: GradeSheet, parent: QObject) -> None:
        super().__init__(parent)
        self.sheet = sheet

    def item_at(self, column: int) -> Item | None:
        return self.sheet.items[column - FIRST_ITEM] if 0 <= column - FIRST_ITEM < len(self.sheet.items) else None

    def refresh(self) -> None:
        self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, self.columnCount() - 1))

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.sheet.papers)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return FIRST_ITEM + len(self.sheet.items) + 1

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        item = self.item_at(section)
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == Role.ToolTipRole and item:
            return tooltip(clipped(item.text, 300))
        names = {0: "Student", 1: f"Total\nof {self.sheet.most:g}"}
        title = f"{item.key}\nof {item.part.points:g}" if item else names.get(section, "Problem")
        return title if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        sheet, paper, item = self.sheet, self.sheet.papers[index.row()], self.item_at(index.column())
        if not item and index.column() != 1:
            text = sheet.problem(paper) if index.column() else paper.student or paper.file
            if role == Role.DisplayRole:
                return clipped(" ".join(text.split()), 200 if index.column() else 40)
            return tooltip(text if index.column() else paper.file) if role == Role.ToolTipRole else None
        points = sheet.points(paper, item) if item else sheet.score(paper)
        if role == Role.DisplayRole:
            is_skipped = item and paper.answers and not sheet.attempt(paper, item)
            return "–" if is_skipped else f"{points:g}" if points is not None else "?" * bool(paper.answers)
        if role == Role.BackgroundRole and item and paper.answers:
            if points is None:
                return QColor(theme().trouble_wash)
            return faded(theme().live, 0.25 * points / item.part.points) if item.part.points else None
        if role == Role.FontRole and not item:
            return theme().font(14, bold=True)
        return Qt.AlignmentFlag.AlignCenter if role == Role.TextAlignmentRole else None
