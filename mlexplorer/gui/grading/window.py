"""The grade sheet of one folder. It is a window of its own, so that a student's run can be opened beside it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QAbstractItemView, QProgressBar, QSplitter, QTableView, QWidget

from mlexplorer.core.errors import InputError
from mlexplorer.core.wording import counted
from mlexplorer.gui.grading.details import WrittenAnswers, attempts_of, tally_of
from mlexplorer.gui.grading.table import FIRST_ITEM, GradeTable
from mlexplorer.gui.lessons.guide import Guide
from mlexplorer.gui.runtime.jobs import Job
from mlexplorer.gui.runtime.notice import notice_of
from mlexplorer.gui.shell.dialogs import DESTROY, ask, size_within
from mlexplorer.gui.shell.file_dialogs import ask_to_save, file_stem
from mlexplorer.gui.widgets.basic import button, clipped, column, empty, label, row, tooltip
from mlexplorer.workspace.atomic import replacing_text
from mlexplorer.workspace.csv_export import rows_csv
from mlexplorer.workspace.homework.grading import USUAL_SECONDS, GradeSheet, grade
from mlexplorer.workspace.homework.items import for_student
from mlexplorer.workspace.homework.judging import step_of
from mlexplorer.workspace.lessons.lesson import Lesson

_CODE_WARNING = (
    f"Each learner runs in a process of its own, for up to {USUAL_SECONDS:g} seconds. That is no sandbox: it can read "
    "and change whatever you can. Click their cells to read the code first."
)
_STEPS = 1_000


class GradingWindow(QWidget):
    closed = Signal()

    def __init__(self, guide: Guide, lesson: Lesson, folder: Path) -> None:
        super().__init__()  # with a parent it would always cover the main window
        self.guide, self.session, self.lesson, self.folder = guide, guide.session, lesson, folder
        self.model: GradeTable | None = None
        self._job: Job | None = None
        self.setWindowTitle(f"Grades: {lesson.title}")
        self.heading, self.asked, self.message = label("", "heading"), label("", wrap=True), label("", wrap=True)
        self.table = QTableView(wordWrap=False)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.table.setAccessibleName("Grades")
        self.table.setToolTip(tooltip("Click a cell for that answer and the class's. A double click opens its run."))
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.doubleClicked.connect(self._open_run)
        self.progress = QProgressBar(maximum=_STEPS, textVisible=False)
        self.progress.setAccessibleName("Grading")
        self.cancel = button("Cancel", self._cancel, "Stop grading.")
        self.run_code = button("Run their code…", self._ask_to_run, "Grade the learners that the students wrote.")
        self.again = button("Read the folder again", self.grade, "After files were added or taken out.")
        self.save = button("Save as CSV…", self._ask_to_save, "For a gradebook.", "primary")
        below, self._details, halves = QWidget(), row(spacing=18), QSplitter(Qt.Orientation.Vertical)
        below.setLayout(lower := column(self.asked, self._details))
        lower.setStretch(1, 1)
        lower.setContentsMargins(0, 8, 0, 0)
        for half in self.table, below:
            halves.addWidget(half)
        halves.setChildrenCollapsible(False)
        halves.setSizes([_STEPS, _STEPS])
        top, foot = (
            row(self.heading, self.progress, self.cancel, None),
            row(self.message, self.run_code, self.again, self.save),
        )
        foot.addWidget(button("Close", self.close, "Your marks are kept in the folder."))
        foot.setStretch(0, 1)
        self.setLayout(layout := column(top, halves, foot, spacing=8))
        layout.setStretch(1, 1)
        layout.setContentsMargins(14, 12, 14, 12)
        self.resize(size_within(self.screen().availableSize() * 0.9, 1_100, 720))
        self._watch = QTimer(self, interval=100)
        self._watch.timeout.connect(self._follow_job)
        self.grade()

    def grade(self, run_code: bool = False) -> None:
        self._cancel()
        work = partial(grade, self.lesson, self.folder, run_code=run_code)
        self._job = self.session.jobs.start("", work, self._show, self._fail)
        self.heading.setText("Grading…")
        self._set_busy(True)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._cancel()
        self.closed.emit()

    def _follow_job(self) -> None:
        self.progress.setValue(round(_STEPS * self._job.share) if self._job else 0)

    def _set_busy(self, is_busy: bool) -> None:
        self._watch.start() if is_busy else self._watch.stop()
        for widget in self.progress, self.cancel:
            widget.setVisible(is_busy)
        self.save.setEnabled(not is_busy and self.model is not None)
        self.run_code.setVisible(not is_busy and self.model is not None and self.model.sheet.has_unrun_code)
        if not is_busy:
            self._job = None
            self._count()

    def _cancel(self) -> None:
        if self._job:
            self._job.cancel()
            self._set_busy(False)

    def _fail(self, error: Exception) -> None:
        self._set_busy(False)
        self.message.setText(notice_of(error).text)

    def _show(self, sheet: GradeSheet) -> None:
        place = self.table.currentIndex()
        row_at, column_at = min(max(place.row(), 0), len(sheet.papers) - 1), max(place.column(), FIRST_ITEM)
        self.model = GradeTable(sheet, self)
        self.table.setModel(self.model)
        self.table.resizeColumnsToContents()
        self.table.setColumnWidth(self.model.columnCount() - 1, 1)  # it takes what is left
        self.table.selectionModel().currentChanged.connect(self._look_at)
        self.table.setCurrentIndex(self.model.index(row_at, column_at))
        self.message.clear()
        self._set_busy(False)

    def _count(self) -> None:
        papers = self.model.sheet.papers if self.model else []
        totals = [score for paper in papers if self.model and (score := self.model.sheet.score(paper)) is not None]
        mean = f", with a mean of {sum(totals) / len(totals):.3g}" if totals else ""
        self.heading.setText(
            f"{counted(len(papers), 'file')}, {len(totals)} fully graded{mean}" if papers else "Not graded"
        )

    def _look_at(self, index: QModelIndex) -> None:
        assert self.model
        sheet, paper, item = self.model.sheet, self.model.sheet.papers[index.row()], self.model.item_at(index.column())
        empty(self._details)
        if not item:
            self.asked.setText(f"{paper.file}. {sheet.problem(paper)}")
            self._details.addWidget(QWidget())
            return
        self.asked.setText(f"Step {item.index + 1}: {clipped(' '.join(item.text.replace('**', '').split()), 300)}")
        if item.kind == "written":
            self._details.addWidget(WrittenAnswers(sheet, item, paper, self._marked))
            return
        self._details.addWidget(tally_of(sheet, item), 1)
        self._details.addWidget(attempts_of(sheet, paper, item, lambda: self._open_run(self.table.currentIndex())), 1)

    def _marked(self, trouble: str) -> None:
        assert self.model
        self.message.setText(trouble)
        self.model.refresh()
        self._count()

    def _open_run(self, index: QModelIndex) -> None:
        assert self.model
        paper, item = self.model.sheet.papers[index.row()], self.model.item_at(index.column())
        attempt = item and self.model.sheet.attempt(paper, item)
        if not (item and attempt and attempt.run) or attempt.run.source is not None:
            return
        try:
            step = step_of(for_student(self.lesson, paper.student).steps[item.index], attempt.run)
        except InputError as error:
            self.message.setText(str(error))
            return
        self.guide.start(Lesson(f"{paper.student}, step {item.index + 1}", steps=(step,)), is_bare=True)
        self.guide.window.raise_()
        self.guide.window.activateWindow()

    def _ask_to_run(self) -> None:
        ask(
            self,
            "Run their code?",
            _CODE_WARNING,
            ("Run it", DESTROY, "You trust these files.", partial(self.grade, True)),
        )

    def _ask_to_save(self) -> None:
        def write(path: Path) -> None:
            assert self.model
            sheet = self.model.sheet
            try:
                with replacing_text(path, "utf-8-sig") as file:
                    rows_csv(sheet.rows(), file)
                waiting = sum(sheet.score(paper) is None for paper in sheet.papers)
                self.message.setText(
                    f"Saved {path.name}." + f" The score is empty in {counted(waiting, 'row')}." * bool(waiting)
                )
            except InputError as error:
                self.message.setText(str(error))

        ask_to_save(
            self, "Save the grades", self.folder / f"{file_stem(self.lesson.title)} grades.csv", "CSV files", write
        )
