"""Controls that say what to vary, and over how many folds."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from mlexplorer.core.errors import InputError
from mlexplorer.engine.measures import measures_of
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.folds import USUAL_FOLDS
from mlexplorer.engine.studies.sweep_axes import SweepAxis, basis, offered, usual_axis
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.gui.widgets.basic import Choice, label, row, tooltip
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.workspace.arrangement import Choices

NOTHING, NEXT = "", "next"
"""For the key of an optional picker: no setting, or whichever comes first."""
_FOLDS = 2, 3, 4, 5, 10
_VALUES_TIP = "The values to try, such as 1, 5, 15 or 1..9, or for layers 4; 8,8. Leave it empty for the usual ones."


class AxisPicker(QWidget):
    changed = Signal()

    def __init__(self, words: str, name: str, optional: bool = False) -> None:
        super().__init__()
        self.key, self._typed, self._optional = NOTHING if optional else NEXT, "", optional
        self.axis: SweepAxis | None = None
        self._made_for: object = None
        self.setting = Choice(name, "The setting whose values are tried.")
        self.values = QLineEdit()
        self.values.setAccessibleName(f"Values of the {name.lower()}")
        self.values.setToolTip(tooltip(_VALUES_TIP))
        self.setting.chosen.connect(self.pick)
        self.values.editingFinished.connect(self._read)
        self.values.returnPressed.connect(self.values.clearFocus)
        lead = label(words)
        lead.setMinimumWidth(theme().px(34))
        layout = row(lead, self.setting, self.values, None)
        layout.setStretch(2, 100)
        self.setLayout(layout)

    def pick(self, key: str) -> None:
        self.key, self._typed = key, ""
        self.changed.emit()

    def follow(self, snapshot: Snapshot, most: int, varied: Sequence[str] = (), taken: str = "") -> SweepAxis | None:
        """The axis stays as it is while only `varied`, the settings under study, change."""
        controls = {key: control for key, control in offered(snapshot).items() if key != taken}
        situation = basis(snapshot, varied), snapshot.dataset, self.key, self._typed, most, taken
        if self.axis and situation == self._made_for:
            controls.setdefault(self.axis.key, self.axis.control)
            key = self.axis.key
        else:
            self.axis = None
            if self.key not in (*controls, NOTHING):
                self.key, self._typed = NEXT, ""
            key = next(iter(controls), NOTHING) if self.key == NEXT else self.key
        options = [(name, control.label) for name, control in controls.items()]
        self.setting.offer([(NOTHING, "nothing else"), *options] if self._optional else options, key)
        self.values.setVisible(key != NOTHING)
        if not key and not self._optional:
            raise InputError("This model has no setting to vary.")
        if key and not self.axis:
            self.values.setText(self._typed)
            typed = self._typed
            self.axis = SweepAxis.typed(snapshot.experiment, key, typed) if typed else usual_axis(snapshot, key, most)
            self.values.setText(typed or self.axis.text)
            self.values.setCursorPosition(0)
        return self.axis

    def settle(self, snapshot: Snapshot, most: int, varied: Sequence[str], taken: str = "") -> None:
        """Notes what the axis was made for, once the settings of all the pickers are known."""
        self._made_for = basis(snapshot, varied), snapshot.dataset, self.key, self._typed, most, taken

    def choices(self) -> Choices:
        return {"setting": self.key, "values": self._typed}

    def restore(self, choices: object) -> None:
        if isinstance(choices, dict):
            self.key = str(choices.get("setting", self.key)) or (NOTHING if self._optional else NEXT)
            self._typed = str(choices.get("values", ""))

    def _read(self) -> None:
        if self.values.isModified():
            self.values.setModified(False)
            self.key, self._typed, self.axis = self.setting.value, self.values.text().strip(), None
            self.changed.emit()


def axes_of(snapshot: Snapshot, pickers: Sequence[AxisPicker], most: int) -> tuple[SweepAxis, ...]:
    """Brings the pickers up to date. No two of them get the same setting."""
    known = [picker.axis.key for picker in pickers if picker.axis and picker.axis.key in _settings(snapshot)]
    axes: list[SweepAxis] = []
    for picker in pickers:
        if axis := picker.follow(snapshot, most, known, taken=axes[0].key if axes else ""):
            axes.append(axis)
    for index, picker in enumerate(pickers):
        picker.settle(snapshot, most, [axis.key for axis in axes], axes[0].key if index else "")
    return tuple(axes)


def _settings(snapshot: Snapshot) -> set[str]:
    return {*snapshot.learner.controls(), *snapshot.experiment.features.controls()}


class FoldChoice(Choice):
    def __init__(self, holdout: bool = True) -> None:
        super().__init__("Folds", "How the rows outside the test part are divided to score each model.", "quiet")
        self._counts = (1, *_FOLDS) if holdout else _FOLDS
        self.restore(USUAL_FOLDS)

    def restore(self, folds: object) -> None:
        if folds in self._counts:
            self.offer([(n, f"{n} folds" if n > 1 else "validation rows") for n in self._counts], folds)


class MeasureChoice(Choice):
    """It follows the measure to lead with, until the user has chosen one."""

    def __init__(self) -> None:
        super().__init__("Measure", "What the models are scored by.", "quiet")
        self.wanted: object = None
        self.chosen.connect(lambda key: setattr(self, "wanted", key))

    def follow(self, problem: TableProblem, usual: str) -> str:
        titles = {measure.key: measure.title for measure in measures_of(problem)}
        key = self.wanted if isinstance(self.wanted, str) and self.wanted in titles else usual
        self.offer(list(titles.items()), key)
        return key

    def choice(self) -> Choices:
        return {"measure": self.wanted} if isinstance(self.wanted, str) else {}
