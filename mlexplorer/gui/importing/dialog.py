"""The import preview. It stays up while the table loads, so a failure shows beside the controls that mend it."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QProgressBar, QScrollArea, QWidget

from mlexplorer.core.errors import InputError
from mlexplorer.core.wording import counted
from mlexplorer.data.tables.doubts import Doubt, doubts_among, questions_among
from mlexplorer.data.tables.options import ColumnKind, ReadOptions
from mlexplorer.data.tables.preview import Preview
from mlexplorer.engine.guesses import can_be_target, likely_target
from mlexplorer.gui.forms.form import labeled
from mlexplorer.gui.importing.controls import ReadControls, Trouble
from mlexplorer.gui.importing.incoming import Incoming, Loaded
from mlexplorer.gui.importing.preview_cells import RawCells, ReadCells, kind_of
from mlexplorer.gui.runtime.jobs import Job
from mlexplorer.gui.runtime.notice import notice_of
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.shell.dialogs import Dialog, size_within
from mlexplorer.gui.widgets.basic import Choice, ElidedLabel, button, clipped, column, label, row, toggle
from mlexplorer.gui.widgets.cell_grid import CellGrid
from mlexplorer.gui.widgets.keys import native_keys
from mlexplorer.gui.widgets.theme import theme

_KINDS = [(None, "Auto"), *((kind, kind.capitalize()) for kind in ("number", "category", "date", "text", "identifier"))]
_PREDICT_TIP = "The column that the model learns to predict."
_PICK_HINT = native_keys("Click to choose it; Shift or Ctrl for several.")


class ImportDialog(Dialog):
    loaded = Signal(object)

    def __init__(self, session: Session, parent: QWidget, incoming: Incoming) -> None:
        super().__init__(parent, f"Import {clipped(incoming.title, 80).replace('[*]', '[*][*]')}")
        self.session, self.incoming, self.preview = session, incoming, Preview(incoming.options)
        self._job: Job | None = None
        self._anchor = 0
        self._later: list[Doubt] = []
        self.controls, self.target = ReadControls(), Choice("Predict", _PREDICT_TIP)
        self.problem, self.notes, self.status = Trouble(), label("", "muted", wrap=True), ElidedLabel(muted=True)
        self.grid, self.picked = CellGrid("Preview", _PICK_HINT), label("", "muted")
        self.kind = Choice("Column kind", "How the chosen columns are read.")
        self.raw = toggle("As in the file", self._show_table, "Show the cells as they stand, titles included.", "chip")
        self.bar = QProgressBar(textVisible=False, maximum=1000)
        self.open_button = button("Open", self._load, "Read the whole table this way.", "primary")
        self.reset = button("Reset", self._reset, "Let every setting be decided from the table again.")
        self._lay_out()
        self.controls.edited.connect(self._set_option)
        self.target.chosen.connect(self._set_target)
        self.kind.chosen.connect(self._set_kind)
        self.grid.pressed.connect(self._pick)
        self.grid.stepped.connect(self._step)
        QShortcut(QKeySequence.StandardKey.SelectAll, self).activated.connect(self._pick_all)
        self.finished.connect(self._cancel)
        self._watch = QTimer(self, interval=100)
        self._watch.timeout.connect(self._show_progress)
        self._watch.start()
        self.resize(size_within(parent.size() * 0.94, 1120, 680))
        self._show_preview()
        self._refresh(incoming)

    def show_doubts(self, doubts: list[Doubt]) -> None:
        """Those that came up in the whole table, which the first rows may not show."""
        self._later = doubts

    def _lay_out(self) -> None:
        side, scroller, card = QWidget(), QScrollArea(widgetResizable=True), QFrame()
        predict = self._predict = labeled("Predict", self.target, _PREDICT_TIP)
        side.setLayout(column(predict, label("Reading", "heading"), self.controls, self.notes, None, spacing=10))
        side.setFixedWidth(theme().px(310))
        scroller.setWidget(side)
        scroller.setFixedWidth(theme().px(310) + 14)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        card.setProperty("role", "card")
        inside = column(self.grid)
        inside.setContentsMargins(4, 4, 4, 4)
        card.setLayout(inside)
        self._all = button("choose all", self._pick_all, "Choose every column.", "quiet")
        table = column(row(self.picked, self.kind, self._all, None, self.raw), self.problem, card, spacing=8)
        table.setStretchFactor(card, 1)
        self._body = QWidget()
        self._body.setLayout(row(scroller, table))
        cancel = button("Cancel", self.reject, "Keep the open experiment as it is.")
        layout = column(
            self._body, row(self.reset, self.status, self.bar, cancel, self.open_button, spacing=10), spacing=10
        )
        layout.setContentsMargins(16, 14, 16, 12)
        self.setLayout(layout)
        self.bar.hide()
        look = theme()
        self.open_button.setStyleSheet(
            f"QPushButton:disabled {{ background: {look.grid}; color: {look.muted}; border-color: {look.border}; }}"
        )
        self.open_button.setDefault(True)
        self.open_button.setFocus()

    def _refresh(self, incoming: Incoming) -> None:
        self._cancel()
        self.incoming = incoming
        self._job = self.session.jobs.start("", incoming.preview, self._previewed, self._failed)

    def _previewed(self, result: tuple[Incoming, Preview]) -> None:
        names = self._picked_names()
        self._job, (self.incoming, self.preview) = None, result
        now = self.preview.dataset.names if self.preview.dataset else ()
        self.grid.chosen_columns = {place for place, name in enumerate(now) if name in names}
        self._show_preview()

    def _show_preview(self) -> None:
        preview, dataset = self.preview, self.preview.dataset
        notes = dataset.notes if dataset else ()
        self.controls.show_preview(self.incoming.options, preview)
        self._show_problem(preview.problem)
        self.notes.setText("\n".join(f"• {note}" for note in notes if not isinstance(note, Doubt)))
        self.open_button.setEnabled(not preview.problem)
        self.raw.setEnabled(dataset is not None)
        for widget in self._predict, self.raw:
            widget.setVisible(preview.options.read_as != "text")
        if dataset and preview.options.read_as == "text":
            self.status.setText(("The first " if preview.is_partial else "") + counted(dataset.rows, "line"))
        elif dataset:
            rows = ("The first " if preview.is_partial else "") + counted(dataset.rows, "row")
            self.status.setText(f"{rows}, {counted(len(dataset.columns), 'column')}")
        else:
            self.status.setText("It cannot be read this way." if preview.problem else "Reading…")
        self._show_table()

    def _show_problem(self, problem: str) -> None:
        doubts = doubts_among([problem, *(self.preview.dataset.notes if self.preview.dataset else ())])
        options = {each.option for each in doubts}
        self.controls.show_doubts([*doubts, *(each for each in self._later if each.option not in options)])
        self.problem.say([problem] if problem and not isinstance(problem, Doubt) else [])

    def _show_table(self) -> None:
        dataset = self.preview.dataset
        # From the first rows alone there is no guess, since the whole file may suggest another.
        guess = likely_target(dataset) if dataset and not self.preview.is_partial else None
        names = [each.name for each in dataset.columns if can_be_target(each)] if dataset else []
        if self.incoming.target not in names and dataset:
            self.incoming = replace(self.incoming, target=None)
        automatic = (
            f"Auto: {guess or 'nothing'}" if dataset and not self.preview.is_partial else "Auto: chosen on opening"
        )
        self.target.offer([(None, automatic), *((name, name) for name in names)], self.incoming.target)
        if dataset and not self.raw.isChecked() and self.preview.options.read_as != "text":
            self.grid.show_cells(ReadCells(dataset, self.incoming.target or guess))
        else:
            self.grid.chosen_columns = set()
            self.grid.show_cells(RawCells(self.preview))
        self._show_picked()

    def _picked_names(self) -> tuple[str, ...]:
        dataset = self.preview.dataset
        return tuple(dataset.columns[place].name for place in sorted(self.grid.chosen_columns)) if dataset else ()

    def _show_picked(self) -> None:
        names, cells = self._picked_names(), self.grid.cells
        if names and isinstance(cells, ReadCells):
            kinds = {kind_of(cells.dataset.columns[place]) for place in self.grid.chosen_columns}
            self.kind.offer(_KINDS, kinds.pop() if len(kinds) == 1 else "mixed")
            self.picked.setText(f"Read {clipped(names[0], 30) if len(names) == 1 else f'{len(names):,} columns'} as")
        else:
            self.picked.setText(native_keys("Click a column to change its kind; Shift or Ctrl for several."))
        for widget in self.picked, self._all:
            widget.setVisible(isinstance(cells, ReadCells))
        self.kind.setVisible(bool(names))
        self.grid.viewport().update()

    def _pick(self, _: int, place: int, keys: Qt.KeyboardModifier) -> None:
        if place < 0 or not isinstance(self.grid.cells, ReadCells):
            return
        if keys & Qt.KeyboardModifier.ShiftModifier and self.grid.chosen_columns:
            anchor = min(self._anchor, len(self.grid.cells.headings) - 1)
            self.grid.chosen_columns = set(range(min(place, anchor), max(place, anchor) + 1))
        else:
            kept = self.grid.chosen_columns if keys & Qt.KeyboardModifier.ControlModifier else set()
            self.grid.chosen_columns, self._anchor = kept ^ {place}, place
        self._show_picked()

    def _pick_all(self) -> None:
        if isinstance(self.grid.cells, ReadCells):
            self.grid.chosen_columns = set(range(len(self.grid.cells.headings)))
            self._show_picked()

    def _step(self, rows: int, columns: int) -> None:
        bar, place = self.grid.verticalScrollBar(), self._anchor + (columns if self.grid.chosen_columns else 0)
        bar.setValue(bar.value() + rows)
        if columns and 0 <= place < len(self.grid.cells.headings):
            self._pick(0, place, Qt.KeyboardModifier.NoModifier)
            self.grid.reveal_column(place)

    def _set_option(self, key: str, value: Any) -> None:
        changes = {key: value} | ({"header_row": None} if key == "sheet" else {})
        self._later = [each for each in self._later if each.option != key]
        try:
            self._refresh(replace(self.incoming, options=self.incoming.options.edit(**changes)))
        except InputError as error:
            self.controls.troubles[key].say([str(error)])

    def _set_kind(self, kind: ColumnKind | None) -> None:
        self._refresh(replace(self.incoming, options=self.incoming.options.with_kind(self._picked_names(), kind)))

    def _set_target(self, name: str | None) -> None:
        self.incoming = replace(self.incoming, target=name)
        if self._job:
            self._refresh(self.incoming)
        else:
            self._show_table()

    def _reset(self) -> None:
        self._refresh(replace(self.incoming, options=ReadOptions(), target=None))

    def _load(self) -> None:
        self.controls.finish_typing()
        self._cancel()
        self._set_loading(True)
        self.status.setText("Reading the whole table…")
        work = partial(self.incoming.load, self.session.experiment)
        self._job = self.session.jobs.start("", work, self._done, self._failed)

    def _done(self, loaded: Loaded) -> None:
        """A doubt that only later rows raise is shown first. Open then opens the table as it is."""
        self._job = None
        shown = [*self._later, *doubts_among(self.preview.dataset.notes if self.preview.dataset else ())]
        doubts = questions_among(loaded.dataset.notes)
        if {each.option for each in doubts} - {each.option for each in shown}:
            self._later = doubts
            self._set_loading(False)
            self._show_preview()
            self.status.setText("The whole table raises a question. Settle it, or open the table as it is.")
            return
        self.accept()
        self.loaded.emit(loaded)

    def _failed(self, error: Exception) -> None:
        self._job = None
        if not self._body.isEnabled():
            self._set_loading(False)
        self.status.setText("It cannot be read this way.")
        self._show_problem(error.args[0] if isinstance(error, InputError) else notice_of(error).text)
        if notice_of(error).details:
            self.session.report(error)

    def _set_loading(self, is_loading: bool) -> None:
        self.setFocus()  # or the keyboard would pass to Cancel, and a second Enter would press it
        for widget in self._body, self.reset, self.open_button:
            widget.setEnabled(not is_loading)
        if not is_loading and not self.preview.cells and not self.preview.problem:
            self._refresh(self.incoming)  # Open was pressed before the preview had come

    def _cancel(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = None

    def _show_progress(self) -> None:
        self.bar.setVisible(self._job is not None)
        if self._job:
            self.bar.setMaximum(1000 if self._job.share else 0)
            self.bar.setValue(round(1000 * self._job.share))
