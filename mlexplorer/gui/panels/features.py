"""2: what to predict, and from what."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from typing import Any

from PySide6.QtWidgets import QPushButton, QWidget

from mlexplorer.data.dataset import Dataset
from mlexplorer.data.features import FeatureChoice, Term, usable_as_feature
from mlexplorer.engine.setups import with_suitable_learner
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.gui.forms.flow import FlowLayout
from mlexplorer.gui.forms.form import Form, labeled
from mlexplorer.gui.panel import Panel
from mlexplorer.gui.session import Session
from mlexplorer.gui.widgets import Choice, button, clipped, empty, toggle
from mlexplorer.workspace import revisions

_CHIPS_AT_FIRST, _MOST_CHIPS = 14, 400
_PREDICT_TIP = "The column that the model learns to predict."
_READ_AS_TIP = "Whether these few values are amounts, or only the names of classes."


class FeaturesPanel(Panel):
    title, rank = "Features", 20

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.target, self.read_as = Choice("Predict", _PREDICT_TIP), Choice("Read as", _READ_AS_TIP)
        self._target_row, self._read_as_row = (
            labeled("Predict", self.target, _PREDICT_TIP),
            labeled("Read as", self.read_as, _READ_AS_TIP),
        )
        self.all = button("all", partial(self._choose_all, True), "Use every usable column.", "quiet")
        self.none = button(
            "none", partial(self._choose_all, False), "Clear the features, then click the ones you want.", "quiet"
        )
        self.heading.addWidget(self.all)
        self.heading.addWidget(self.none)
        self.chips: dict[str | Term, QPushButton] = {}
        self._flow, self._chip_holder, self.form = FlowLayout(), QWidget(), Form()
        self._chip_holder.setLayout(self._flow)
        self._unfolded: Dataset | None = None
        for widget in self._target_row, self._read_as_row, self._chip_holder, self.form:
            self.body.addWidget(widget)
        self.target.chosen.connect(self._choose_target)
        self.read_as.chosen.connect(self._read_target_as)
        self.form.edited.connect(lambda key, value, gesture: self._change(gesture, **{key: value}))

    def applies(self, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.problem, TableProblem)

    def show_state(self, snapshot: Snapshot) -> None:
        choice, dataset = snapshot.table.choice, snapshot.dataset
        targets = [column.name for column in dataset.columns if column.kind in ("number", "category")]
        nothing = [(None, "nothing")] * (dataset.target is None and snapshot.learner.paradigm == "unsupervised")
        self.target.offer([*nothing, *((name, name) for name in targets)], choice.target)
        self._target_row.setVisible(len(targets) > 1)
        target = dataset.column(choice.target) if choice.target else None
        self._read_as_row.setVisible(bool(target and target.could_be_classes and not target.holds_classes))
        self.read_as.offer([(False, "Numbers"), (True, "Classes")], bool(snapshot.table.classes))

        names = [name for name in dataset.names if name != choice.target]
        for widget in self.all, self.none:
            widget.setVisible(len(names) > 3)
        shown = names[
            : _MOST_CHIPS if dataset is self._unfolded or len(names) <= _CHIPS_AT_FIRST + 2 else _CHIPS_AT_FIRST
        ]
        self._show_chips(
            [*shown, *_terms(dataset, choice)], len(names) - len(shown) if dataset is not self._unfolded else 0
        )
        for item, chip in self.chips.items():
            chip.setChecked(item in (*(choice.columns or ()), *choice.terms))
        self.form.show_settings(choice, choice.offered(dataset))

    def _show_chips(self, items: Sequence[str | Term], folded: int) -> None:
        if list(self.chips) == items and self._flow.count() == len(items) + bool(folded):
            return
        empty(self._flow)
        self.chips = {}
        for item in items:
            if isinstance(item, Term):
                chip = toggle(
                    _term_label(item), partial(self._toggle_term, item), f"Add {item.name} as a feature.", "chip"
                )
            else:
                chip = toggle(
                    clipped(item, 24), partial(self._toggle_column, item), f"Use {item} as a feature.", "chip"
                )
            self.chips[item] = chip
        more = [button(f"{folded:,} more…", self._unfold, "Show every column.", "quiet")] * bool(folded)
        widgets = list(self.chips.values())
        for widget in [*widgets, *more]:
            self._flow.addWidget(widget)

    def _unfold(self) -> None:
        self._unfolded = self.session.dataset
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

    def _choose_all(self, chosen: bool) -> None:
        columns = [
            c.name for c in self.session.dataset.columns if c.name != self._choice.target and usable_as_feature(c)
        ]
        self._change(columns=columns) if chosen else self._change(columns=(), terms=())

    def _choose_target(self, name: str | None) -> None:
        session = self.session
        if name != self._choice.target:
            session.apply(revisions.with_target(session.experiment, session.dataset, name, session.step), "target")

    def _read_target_as(self, classes: bool) -> None:
        session, choice = self.session, self._choice
        codes = [name for name in choice.categorical if name != choice.target] + [choice.target] * classes
        experiment = revisions.with_features(session.experiment, session.step, categorical=codes)
        session.apply(with_suitable_learner(experiment, session.dataset), "target")


def _terms(dataset: Dataset, choice: FeatureChoice) -> list[Term]:
    """Squares, the product and sines, while there are at most two number inputs to make them from."""
    numbers = [c.name for c in dataset.columns if c.kind == "number" and c.name != choice.target]
    if len(dataset.columns) > 3:
        numbers = [name for name in numbers if name in choice.inputs]
    offered = [
        *(Term(columns=(name, name)) for name in numbers),
        *(Term(columns=pair) for pair in combinations(numbers, 2)),
        *(Term(kind="sine", columns=(name,)) for name in numbers),
    ]
    return list(dict.fromkeys([*(offered if len(numbers) <= 2 else ()), *choice.terms]))


def _term_label(term: Term) -> str:
    names = [clipped(name, 12) for name in term.columns]
    if term.kind == "sine":
        return f"sin {names[0]}"
    return f"{names[0]}²" if term.columns == term.columns[:1] * 2 else "·".join(names)
