"""Computed columns, a filter and a log target. Each change is made at once, as one step to undo."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QLabel, QLineEdit, QWidget

from mlexplorer.core.errors import InputError
from mlexplorer.core.wording import counted
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.preparation import Computed, require_values, with_computed
from mlexplorer.engine.experiment import Experiment
from mlexplorer.gui.analysis.formula_field import FormulaField
from mlexplorer.gui.forms.flow import FlowLayout
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.shell.dialogs import Dialog, size_within
from mlexplorer.gui.widgets.basic import button, clipped, column, empty, label, row, tooltip
from mlexplorer.gui.widgets.sheet import Sheet
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.data.axes import predicts_numbers
from mlexplorer.scenes.exploring.previews import column_preview, filter_preview
from mlexplorer.workspace import revisions

_COLUMN_HINT = "A new column is worked out from each row's own values. Type a formula, or pick from the two menus."
_FILTER_HINT = "Rows that are filtered out are neither learned from nor scored. No row changes its part."


class PrepareDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, "Prepare the data")
        self.session, self._shown = session, session.snapshot
        self.name = QLineEdit(placeholderText="Name", maxLength=80)
        self.name.setAccessibleName("Name of the column")
        self.name.setToolTip(tooltip("Without one, the column is named after its formula."))
        self.name.setFixedWidth(theme().px(130))
        self.formula = FormulaField("Formula", "such as log(price) or weight / height^2", self._table)
        self.where = FormulaField("Filter", "such as age >= 18", self._table)
        self.add = button("Add", self._add, "Add this column to the table, and to the features.", "primary")
        self.apply = button("Apply", self._filter, "Use only the rows that meet it; or if it is empty, all.")
        self.preview, self._tags = Sheet("Preview"), FlowLayout()
        self.preview.setMinimumHeight(theme().px(150))
        self.column_trouble, self.filter_words, self.log_trouble = (label("", "muted", wrap=True) for _ in range(3))
        self.take_back = button("", self._take_back, "Use them again. Rows are left out in the Table view.", "quiet")
        self.log = QCheckBox("Learn the logarithm of the target, and score in its original units")
        self.log.setAccessibleName("Log target")
        self.log.setToolTip(tooltip("For amounts such as prices, whose errors grow with their size."))
        tags, self._target = QWidget(), label("Target", "heading")
        tags.setLayout(self._tags)
        close = button("Close", self.accept, "What was added or applied stays. Edit ▸ Undo takes it back.")
        layout = column(
            label("Computed columns", "heading"),
            tags,
            row(self.name, label("="), self.formula, self.add),
            self.column_trouble,
            self.preview,
            label("Keep only the rows where", "heading"),
            row(self.where, self.apply),
            self.filter_words,
            row(self.take_back, None),
            self._target,
            self.log,
            self.log_trouble,
            row(None, close),
            spacing=7,
        )
        layout.setStretchFactor(self.preview, 1)
        layout.setContentsMargins(16, 14, 16, 12)
        self.setLayout(layout)
        for each in self.add, self.apply, self.take_back, close:
            each.setAutoDefault(False)
        for field, preview, enter in (
            (self.name, self._preview_column, self.add),
            (self.formula.text, self._preview_column, self.add),
            (self.where.text, self._preview_filter, self.apply),
        ):
            field.textChanged.connect(preview)
            field.returnPressed.connect(enter.click)
        self.log.clicked.connect(self._set_log)
        session.framed.connect(self._follow)
        self.where.text.setText(session.experiment.features.where or "")
        self._show_state()
        self.formula.text.setFocus()
        self.resize(size_within(parent.size() * 0.92, 740, 500))

    def _table(self) -> Dataset:
        return with_computed(self._shown.dataset, self._shown.table.choice.computed)

    def _follow(self) -> None:
        snapshot = self.session.snapshot
        if snapshot.dataset is not self._shown.dataset:
            self.reject()
        elif snapshot.problem is not self._shown.problem and self.session.is_current:
            self._shown = snapshot
            self._show_state()

    def _show_state(self) -> None:
        problem, choice = self._shown.table, self._shown.table.choice
        empty(self._tags)
        for each in choice.computed:
            text = each.name if each.name == each.formula else f"{each.name} = {each.formula}"
            edit = button(clipped(text, 50), partial(self._edit, each), "Change its formula.", "chip")
            remove = button("×", partial(self._remove, each), f"Remove {each.name}.", "quiet")
            tag = QWidget()
            tag.setLayout(row(edit, remove, spacing=0))
            for part in edit, remove:
                part.setAutoDefault(False)
            self._tags.addWidget(tag)
        self.take_back.setText(f"Take back the {counted(len(choice.left_out), 'row')} left out by hand")
        self.take_back.setVisible(bool(choice.left_out))
        self.log.setChecked(problem.is_logged)
        for widget in self._target, self.log:
            widget.setVisible(predicts_numbers(problem))
        _say(self.log_trouble, "")
        self._preview_column()
        self._preview_filter()

    def _typed(self) -> Computed:
        formula = self.formula.text.text().strip()
        return Computed.create(name=self.name.text().strip() or formula, formula=formula)

    def _preview_column(self) -> None:
        self.add.setEnabled(False)
        is_change = self.name.text().strip() in (each.name for each in self._shown.table.choice.computed)
        self.add.setText("Change" if is_change else "Add")
        self.preview.show_blocks(())
        _say(self.column_trouble, "")
        if not self.formula.text.text().strip():
            self.preview.show_blocks((_COLUMN_HINT,))
            return
        try:
            self.preview.show_blocks(column_preview(self._shown, self._typed()))
            self.add.setEnabled(True)
        except InputError as error:
            _say(self.column_trouble, str(error), is_error=True)

    def _preview_filter(self) -> None:
        typed, in_use = self.where.text.text().strip(), self._shown.table.choice.where or ""
        self.apply.setEnabled(typed != in_use)
        try:
            _say(
                self.filter_words,
                "In use. " * (typed == in_use) + filter_preview(self._shown, typed) if typed else _FILTER_HINT,
            )
        except InputError as error:
            self.apply.setEnabled(False)
            _say(self.filter_words, str(error), is_error=True)

    def _edit(self, computed: Computed) -> None:
        self.name.setText(computed.name)
        self.formula.text.setText(computed.formula)
        self.formula.text.setFocus()

    def _add(self) -> None:
        typed = self._typed()
        computed = {each.name: each for each in (*self.session.experiment.features.computed, typed)}
        if self._set_columns(list(computed.values())):
            self.name.clear()
            self.formula.text.clear()

    def _remove(self, computed: Computed) -> None:
        self._set_columns([each for each in self.session.experiment.features.computed if each != computed])

    def _set_columns(self, computed: list[Computed]) -> bool:
        session = self.session
        revise = partial(revisions.with_computed_columns, session.experiment, session.dataset, computed, session.step)
        return self._change(revise, "computed column", self.column_trouble)

    def _filter(self) -> None:
        self._change(self._features(where=self.where.text.text().strip() or None), "filter", self.filter_words)

    def _take_back(self) -> None:
        self._change(self._features(left_out=()), "taking back rows", self.filter_words)

    def _set_log(self, is_on: bool) -> None:
        if not self._change(self._features(target_scale="log" if is_on else "plain"), "log target", self.log_trouble):
            self.log.setChecked(not is_on)

    def _features(self, **changes: object) -> Callable[[], Experiment]:
        return partial(revisions.with_features, self.session.experiment, self.session.step, **changes)

    def _change(self, revise: Callable[[], Experiment], name: str, trouble: QLabel) -> bool:
        """What is wrong with a formula is said here, beside it, rather than in the banner behind."""
        dataset = self.session.dataset
        try:
            experiment = revise()
            choice, table = experiment.features.spelled_out(dataset), experiment.features.extended(dataset)
            learned = [Computed.logarithm(choice.target).name] if choice.target and choice.target_scale == "log" else []
            require_values(table, [*choice.inputs, *learned], choice.kept_rows(dataset))
        except InputError as error:
            _say(trouble, str(error), is_error=True)
            return False
        self.session.apply(experiment, name)
        return True


def _say(place: QLabel, words: str, is_error: bool = False) -> None:
    place.setText(words)
    place.setStyleSheet(f"color: {theme().model};" if is_error else "")
    place.setVisible(bool(words))
