"""A line for a formula, with menus from which it can be put together by mouse."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from mlexplorer.data import formulas
from mlexplorer.data.dataset import Dataset
from mlexplorer.gui.widgets.basic import button, caption, clipped, row, tooltip

_MOST_COLUMNS, _MOST_LEVELS = 200, 12
_CARET = "‸"
_PIECES = {
    "": {"+": " + ", "−": " - ", "×": " * ", "÷": " / ", "squared": "^2", "log": "log(‸)", "square root": "sqrt(‸)"},
    "Compare": {sign: f" {sign} " for sign in ("<", "<=", "=", "!=", ">=", ">", "and", "or")} | {"not": "not "},
    "Part of a date": {name: f"{name}(‸)" for name in ("year", "month", "day", "weekday", "hour")},
    "More": {
        **{name: f"{name}(‸)" for name in ("abs", "exp", "round", "log10", "missing", "length")},
        "log(1 + x)": "log(1 + ‸)",
        "min": "min(‸, )",
        "max": "max(‸, )",
        "contains": 'contains(‸, "")',
        "if(condition, then, else)": "if(‸, , )",
    },
}


class FormulaField(QWidget):
    def __init__(self, name: str, example: str, table: Callable[[], Dataset]) -> None:
        super().__init__()
        self._table = table
        self.text = QLineEdit(placeholderText=example, maxLength=formulas.LONGEST)
        self.text.setAccessibleName(name)
        self.text.setToolTip(tooltip("Columns, numbers, + - * / ^, comparisons and functions. Text goes in quotes."))
        self.columns, self.functions = QMenu(self), QMenu(self)
        self.columns.setStyleSheet("QMenu { menu-scrollable: 1; }")
        self.columns.aboutToShow.connect(self._list_columns)
        for heading, pieces in _PIECES.items():
            menu = self.functions.addMenu(heading) if heading else self.functions
            for title, piece in pieces.items():
                menu.addAction(title, partial(self._insert, piece))
        buttons = (
            button("Column", tip="Put in a column's name."),
            button("Function", tip="Put in a sign or a function."),
        )
        for each, menu in zip(buttons, (self.columns, self.functions), strict=True):
            each.setMenu(menu)
            each.setAutoDefault(False)
        self.setLayout(row(self.text, *buttons))

    def _list_columns(self) -> None:
        for submenu in self.columns.findChildren(QMenu):
            submenu.deleteLater()
        self.columns.clear()
        for column in [each for each in self._table().columns if each.kind != "image"][:_MOST_COLUMNS]:
            name, title = formulas.as_written(column.name), caption(clipped(column.name, 40))
            if not 0 < len(column.levels) <= _MOST_LEVELS:
                self.columns.addAction(title, partial(self.text.insert, name))
                continue
            levels = self.columns.addMenu(title)
            for level in column.levels:
                quoted = f"'{level}'" if '"' in level else f'"{level}"'
                levels.addAction(caption(f"is {clipped(level, 40)}"), partial(self.text.insert, f"({name} = {quoted})"))
        self.text.setFocus()

    def _insert(self, piece: str) -> None:
        """A function goes around whatever is selected."""
        before, _, after = piece.partition(_CARET)
        inside = self.text.selectedText() if after else ""
        self.text.insert(before + inside + after)
        self.text.cursorBackward(False, 0 if inside else len(after))
        self.text.setFocus()
