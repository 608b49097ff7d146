"""2: what to predict, and from what."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate, combinations
from typing import Any

from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from mlexplorer.core.learner import TargetKind
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.features import FeatureChoice, Term, usable_as_feature
from mlexplorer.data.features.choice import akin_to
from mlexplorer.data.preparation import computed_from, with_computed
from mlexplorer.engine.guesses import can_be_target
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.engine.targets import choice_for
from mlexplorer.gui.forms.flow import FlowLayout
from mlexplorer.gui.forms.form import Form, labeled
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.shell.panel import Panel
from mlexplorer.gui.widgets.basic import Choice, button, clipped, empty, row, toggle, tooltip
from mlexplorer.workspace import revisions

_LETTERS_AT_FIRST, _CHIP_PADDING, _MOST_CHIPS = 120, 4, 100
_LONGEST_CHIP = 24
_PREDICT_TIP = "The column that the model learns to predict."
_READ_AS_TIP = "Whether these few values are amounts, or only the names of classes."


class FeaturesPanel(Panel):
    title, rank = "Features", 20

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.target, self.read_as = Choice("Predict", _PREDICT_TIP), Choice("Read as", _READ_AS_TIP)
        self._target_row = labeled("Predict", self.target, _PREDICT_TIP)
        self._read_as_row = labeled("Read as", self.read_as, _READ_AS_TIP)
        self.all = button("all", self._choose_all, "Use every usable column.", "quiet")
        self.none = button("none", self._choose_none, "Clear the features, then click the ones you want.", "quiet")
        self.heading.addWidget(self.all)
        self.heading.addWidget(self.none)
        self.chips: dict[str | Term, QPushButton] = {}
        self._flow, self._chip_holder, self.form = FlowLayout(), QWidget(), Form()
        self._chip_holder.setLayout(self._flow)
        self._unfolded: Dataset | None = None
        self._chips_for: object = None
        self.search = QLineEdit(placeholderText="Find a column")
        self.search.setAccessibleName("Find a column")
        self.search.setToolTip(tooltip("Show only the columns whose names hold this text."))
        self.search.textEdited.connect(lambda: self.show_state(session.snapshot))
        self._steps = QWidget()
        look = self.command("Look first", "analyze-columns", "Each column and each pair, before any model.", "quiet")
        prepare = self.command("Prepare…", "prepare", "Computed columns, a filter of rows, and a log target.", "quiet")
        compare = self.command("Compare", "analyze-compare", "Different models on these features.", "quiet")
        self._steps.setLayout(row(look, prepare, compare, None, spacing=2))
        for widget in self._target_row, self._read_as_row, self.search, self._chip_holder, self._steps, self.form:
            self.body.addWidget(widget)
        self.target.chosen.connect(self._choose_target)
        self.read_as.chosen.connect(self._read_target_as)
        self.form.edited.connect(lambda key, value, gesture: self._change(gesture, **{key: value}))

    def applies(self, snapshot: Snapshot) -> bool:
        return type(snapshot.problem) is TableProblem

    def show_state(self, snapshot: Snapshot) -> None:
        choice = snapshot.table.choice
        dataset = with_computed(snapshot.dataset, choice.computed)
        targets = [column.name for column in dataset.columns if can_be_target(column)]
        needs_none = dataset.target is None and snapshot.learner.paradigm == "unsupervised"
        nothing = [(None, "nothing")] if needs_none else []
        self.target.offer([*nothing, *((name, name) for name in targets)], choice.target)
        self._target_row.setVisible(targets not in ([], [choice.target]))
        target = dataset.column(choice.target) if choice.target else None
        self._read_as_row.setVisible(bool(target and target.kind == "number" and target.could_be_classes))
        kind = "classes" if snapshot.table.classes else "numbers"
        self.read_as.offer([("numbers", "Numbers"), ("classes", "Classes")], kind)

        barred = {choice.target, *computed_from(dataset, [choice.target] if choice.target else [])}
        columns = [column for column in dataset.columns if column.name not in barred]
        columns.sort(key=lambda column: not column.formula)  # one's own are never folded away
        for widget in self.all, self.none:
            widget.setVisible(len(columns) > 3)
        self._steps.setVisible(
            len(snapshot.dataset.columns) > 4 and snapshot.learner.paradigm == "supervised" and not dataset.is_worked
        )
        is_unfolded = snapshot.dataset is self._unfolded
        self.search.setVisible(is_unfolded)
        wanted = self.search.text().strip().casefold() if is_unfolded else ""
        columns = [column for column in columns if wanted in column.name.casefold()]
        shown = columns[: _MOST_CHIPS if is_unfolded else _fitting(columns)]
        fixed = snapshot.learner.fixed_features()
        terms = [] if "terms" in fixed else _terms(dataset, choice)
        self._show_chips([*shown, *terms], len(columns) - len(shown), is_unfolded)
        chosen = {*(choice.columns or ()), *choice.terms}
        for item, chip in self.chips.items():
            chip.setChecked(item in chosen)
        self.form.show_settings(
            choice, choice_for(snapshot.learner, snapshot.table.table, choice).offered(dataset, fixed)
        )

    def _show_chips(self, items: Sequence[Column | Term], hidden: int, is_unfolded: bool) -> None:
        if self._chips_for == (items, hidden, is_unfolded):
            return
        self._chips_for, self.chips = (items, hidden, is_unfolded), {}
        empty(self._flow)
        for item in items:
            if isinstance(item, Term):
                tip = f"Add {item.name} as a feature."
                self.chips[item] = toggle(_term_label(item), partial(self._toggle_term, item), tip, "chip")
            else:
                use = partial(self._toggle_column, item.name)
                self.chips[item.name] = toggle(clipped(item.name, _LONGEST_CHIP), use, _column_tip(item), "chip")
        for chip in self.chips.values():
            self._flow.addWidget(chip)
        if hidden:
            more = self.search.setFocus if is_unfolded else partial(self._unfold, True)
            self._flow.addWidget(button(f"{hidden:,} more…", more, "Find the other columns.", "quiet"))
        if is_unfolded:
            self._flow.addWidget(button("fewer", partial(self._unfold, False), "Fold the list again.", "quiet"))

    def _unfold(self, is_unfolded: bool) -> None:
        self._unfolded = self.session.dataset if is_unfolded else None
        self.search.clear()
        self.show_state(self.session.snapshot)

    @property
    def _choice(self) -> FeatureChoice:
        return self.session.experiment.features.spelled_out(self.session.dataset)

    def _change(self, gesture: object = None, **changes: Any) -> None:
        session = self.session
        session.apply(revisions.with_features(session.experiment, session.step, **changes), "features", gesture=gesture)

    def _toggle_column(self, name: str) -> None:
        self._change(columns=revisions.toggled(self._choice, self.session.dataset, name))

    def _toggle_term(self, term: Term) -> None:
        terms = self._choice.terms
        self._change(terms=tuple(t for t in terms if t != term) if term in terms else (*terms, term))

    def _choose_all(self) -> None:
        table = self._choice.extended(self.session.dataset)
        akin = akin_to(table, self._choice.target)
        self._change(
            columns=[column.name for column in table.columns if column.name not in akin and usable_as_feature(column)]
        )

    def _choose_none(self) -> None:
        self._change(columns=(), terms=())

    def _choose_target(self, name: str | None) -> None:
        session = self.session
        if name != self._choice.target:
            session.apply(revisions.with_target(session.experiment, session.dataset, name, session.step), "target")

    def _read_target_as(self, kind: TargetKind) -> None:
        session = self.session
        session.apply(revisions.with_target_kind(session.experiment, session.dataset, kind, session.step), "target")


def _fitting(columns: Sequence[Column]) -> int:
    """How many chips take about four lines, which leaves the model in sight. A last one is not worth folding."""
    lengths = accumulate(min(len(column.name), _LONGEST_CHIP) + _CHIP_PADDING for column in columns)
    count = sum(length <= _LETTERS_AT_FIRST for length in lengths)
    return len(columns) if count == len(columns) - 1 else count


def _column_tip(column: Column) -> str:
    if column.formula:
        return f"Use {column.name} as a feature. It is computed as {column.formula}."
    if column.is_identifier:
        return f"{column.name} seems only to name the rows, so a model could just learn it by heart."
    how = {"date": ", as days since 1970", "text": ", as counts of its words", "category": ", one for each value"}
    return f"Use {column.name} as a feature{how.get(column.kind, '')}."


def _terms(dataset: Dataset, choice: FeatureChoice) -> list[Term]:
    """Squares, the product and sines, while there are at most two number inputs to make them from."""
    numbers = [
        c.name
        for c in dataset.columns
        if c.kind == "number" and not c.formula and c.name not in (choice.target, *choice.categorical)
    ]
    if len(dataset.columns) > 3:
        inputs = set(choice.inputs)
        numbers = [name for name in numbers if name in inputs]
    if len(numbers) > 2:
        return list(choice.terms)
    offered = [
        *(Term(columns=(name, name)) for name in numbers),
        *(Term(columns=pair) for pair in combinations(numbers, 2)),
        *(Term(kind="sine", columns=(name,)) for name in numbers),
    ]
    return list(dict.fromkeys([*offered, *choice.terms]))


def _term_label(term: Term) -> str:
    names = [clipped(name, 12) for name in term.columns]
    if term.kind == "sine":
        return f"sin {names[0]}"
    return f"{names[0]}²" if term.columns == (term.columns[0], term.columns[0]) else "·".join(names)
