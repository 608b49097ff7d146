"""Buttons that step through the rows, and through pages of things."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from mlexplorer.core.randomness import generator
from mlexplorer.data.split import Part
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.widgets.basic import button, label, row
from mlexplorer.scenes.data.query import Query


def row_buttons(session: Session, noun: str) -> tuple[QPushButton, QPushButton]:
    """They go through the validation rows and then the training rows, shuffled, since files are often sorted."""

    def step(by: int) -> None:
        problem, rng = session.snapshot.table, generator(0, "browsing")
        parts = problem.rows(Part.VALIDATION), problem.rows(Part.TRAIN)
        order = np.concatenate([rows[rng.permutation(len(rows))] for rows in parts])
        here = int(np.argmax(order == session.focus.query.row))
        session.focus.set(query=Query(int(order[(here + by) % len(order)])))

    back = button("‹ Previous", lambda: step(-1), f"Look at the previous {noun}.", "quiet")
    forward = button("Next ›", lambda: step(1), f"Look at the next {noun}.", "quiet")
    back.setAccessibleName(f"Previous {noun}")
    forward.setAccessibleName(f"Next {noun}")
    return back, forward


def row_caption(problem: TableProblem, query: Query) -> str:
    """Such as "row 12 · validation · truly cat"."""
    at, target = query.row_in(problem), problem.target
    if at is None:
        return ""
    truth = target.text_of(target.values[at]) if target else ""
    place = f"row {at + 1:,} · {Part(problem.parts[at]).name.lower()}"
    return f"{place} · truly {truth}" if truth else place


class Pager(QWidget):
    """Hidden while everything fits."""

    turned = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.first, self._page = 0, 1
        self._starts: list[int] = []
        self._back = button("‹", self._turn_back, "Show the ones before these.", "quiet")
        self._forward = button("›", self._turn_forward, "Show the ones after these.", "quiet")
        self._back.setAccessibleName("Previous page")
        self._forward.setAccessibleName("Next page")
        self.range = label("", "muted")
        self.setLayout(row(self._back, self.range, self._forward, spacing=0))
        self.hide()

    def reset(self) -> None:
        self.first, self._starts = 0, []

    def show_page(self, shown: int, count: int) -> None:
        if self.first and self.first >= count:
            self.reset()
            self.turned.emit()
            return
        self._page = max(shown, 1)
        self.range.setText(f"{self.first + 1:,}–{self.first + shown:,} of {count:,}")
        self._back.setEnabled(self.first > 0)
        self._forward.setEnabled(self.first + shown < count)
        self.setVisible(0 < shown < count)

    def _turn_back(self) -> None:
        self.first = self._starts.pop() if self._starts else 0
        self.turned.emit()

    def _turn_forward(self) -> None:
        self._starts.append(self.first)
        self.first += self._page
        self.turned.emit()
