"""Why this prediction: one point's way through the model."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QScrollArea, QWidget

from mlexplorer.core.errors import InputError
from mlexplorer.core.model import Explains
from mlexplorer.core.wording import short
from mlexplorer.core.worksheet import Worksheet
from mlexplorer.data.dataset import Column
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.widgets.basic import IN_FIGURES, Choice, clipped, label, let_go_on_return, row, tooltip
from mlexplorer.gui.widgets.lettering import lettered
from mlexplorer.gui.widgets.sheet import SheetView
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.gui.widgets.type_over import numbers_in, typable
from mlexplorer.scenes.data.axes import plottable
from mlexplorer.scenes.explanations import sheets
from mlexplorer.scenes.scene import READABLE, Scene

_MOST_FIELDS = 40


class WhyView(SheetView):
    name, title, rank = "why", "Why this prediction?", 35
    summary = "One point's way through the model, in numbers."
    uses_query = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.fields: dict[str, QLineEdit | Choice] = {}
        self.which = label("", "muted")
        self.tools.addWidget(self.which)
        self._inputs = QScrollArea(widgetResizable=True)
        self._inputs.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._inputs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.body.insertWidget(0, self._inputs)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Explains) and isinstance(snapshot.problem, TableProblem)

    def bind(self, snapshot: Snapshot) -> None:
        super().bind(snapshot)
        problem, strip, layout = snapshot.table, QWidget(), row(spacing=4)
        columns = [problem.table.column(name) for name in plottable(problem)[:_MOST_FIELDS]]
        self.fields = {column.name: self._field(column) for column in columns if column.kind != "date"}
        for name, field in self.fields.items():
            layout.addWidget(label(clipped(name, 16), "muted"))
            layout.addWidget(field)
        layout.addStretch()
        strip.setLayout(layout)
        self._inputs.setWidget(strip)
        scroll_bar = 9 if len(self.fields) > 2 else 0
        self._inputs.setFixedHeight(theme().px(28) + scroll_bar)
        self._inputs.setVisible(bool(self.fields))

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(sheets.why, (self.focus.query,), READABLE)

    def draw(self, snapshot: Snapshot, scene: Worksheet) -> None:
        super().draw(snapshot, scene)
        problem, query = snapshot.table, self.focus.query
        row_number = None if query.changed else query.row_in(problem)
        self.which.setText("your point" if row_number is None else f"row {row_number + 1:,}")
        for name, field in self.fields.items():
            if isinstance(field, Choice):
                field.offer(list(enumerate(problem.table.column(name).levels)), query.value(problem, name))
            elif not field.isModified():
                field.setText(lettered(typable(short(query.value(problem, name), 5))))
                field.setCursorPosition(0)

    def _field(self, column: Column) -> QLineEdit | Choice:
        if column.kind == "category":
            choice = Choice(column.name, role="quiet")
            choice.setMinimumWidth(theme().px(90))
            choice.setProperty(IN_FIGURES, True)
            choice.chosen.connect(partial(self._set, column.name))
            return choice
        field = QLineEdit()
        field.setAccessibleName(column.name)
        field.setProperty(IN_FIGURES, True)
        field.setToolTip(tooltip(f"Type a value of {column.label}, or click or drag in the data view."))
        field.setStyleSheet("padding: 1px 4px;")
        field.setFixedWidth(theme().px(90))
        field.editingFinished.connect(partial(self._typed, column.name, field))
        let_go_on_return(field)
        return field

    def _typed(self, name: str, field: QLineEdit) -> None:
        if not field.isModified():
            return
        field.setModified(False)
        text = field.text().strip()
        try:
            value = float(numbers_in(text)[0])
        except InputError as error:
            self.session.report(error)
            value = self.focus.query.value(self.session.snapshot.table, name)
        self._set(name, value)

    def _set(self, name: str, value: float) -> None:
        self.focus.set(query=self.focus.query.with_value(name, value))
