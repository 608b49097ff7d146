"""The bundled lessons, each with a line on it and a mark once it has been finished."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QPushButton, QScrollArea, QWidget

from mlexplorer.gui.shell.dialogs import Dialog, size_within
from mlexplorer.gui.widgets.basic import button, column, label, row
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.workspace.lessons.handwritten import assignment_names, bundled, bundled_names

_NARROWEST_CARD = 360


class Chooser(Dialog):
    chosen = Signal(str)
    wants_action = Signal(str)

    def __init__(self, parent: QWidget, finished: Mapping[str, str], to_copy: bool = False) -> None:
        super().__init__(parent, "Choose a lesson to copy" if to_copy else "Lessons")
        self.resize(size_within(parent.size() * 0.94, 1_180, 680))
        columns = max(1, self.width() // theme().px(_NARROWEST_CARD))
        page, scroller, grid = QWidget(), QScrollArea(widgetResizable=True), QGridLayout()
        grid.setContentsMargins(0, 0, 8, 0)
        for index, name in enumerate(bundled_names()):
            grid.addWidget(self._card(name, str(index + 1), finished.get(name, "")), *divmod(index, columns))
        first = grid.rowCount() + 1
        grid.addWidget(label("Assignments, to hand in", "heading"), first - 1, 0)
        for index, name in enumerate(assignment_names()):
            card = self._card(name, chr(ord("A") + index), finished.get(name, ""))
            grid.addWidget(card, first + index // columns, index % columns)
        for index in range(columns):
            grid.setColumnStretch(index, 1)
        page.setLayout(column(grid, None))
        scroller.setWidget(page)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        footer = row(None) if to_copy else row(*self._other_ways(), None)
        footer.addWidget(button("Cancel", self.reject, "Go back, and change nothing."))
        words = "Your copy can be changed and saved as a file." if to_copy else "Your own work is kept while you learn."
        layout = column(label(words, "muted"), scroller, footer, spacing=theme().px(10))
        layout.setContentsMargins(16, 12, 10, 12)
        self.setLayout(layout)

    def _other_ways(self) -> list[QPushButton]:
        return [
            button("Open a lesson file…", partial(self._ask, "open-lesson"), "Open a lesson that a teacher gave you."),
            button("Make a lesson…", partial(self._ask, "make-lesson"), "Capture steps from the window as a lesson."),
        ]

    def _card(self, name: str, number: str, result: str) -> QPushButton:
        lesson = bundled(name)
        card = button("", partial(self._choose, name), f"{len(lesson.steps)} steps.")
        card.setAccessibleName(lesson.title)
        card.setMinimumHeight(theme().px(76))
        badge = label(number, "badge")
        badge.setAlignment(Qt.AlignmentFlag.AlignCenter)
        mark = label(result)
        mark.setStyleSheet(f"color: {theme().live if result.startswith('✓') else theme().muted}")
        title = row(label(lesson.title, "heading", wrap=True), mark)
        title.setStretch(0, 1)
        layout = row(badge, column(None, title, label(lesson.summary, "muted", wrap=True), None, spacing=1), spacing=10)
        layout.setContentsMargins(10, 2, 8, 2)
        card.setLayout(layout)
        return card

    def _choose(self, name: str) -> None:
        self.accept()
        self.chosen.emit(name)

    def _ask(self, action: str) -> None:
        self.accept()
        self.wants_action.emit(action)
