"""The sidebar's panels, cut down to the controls that a step names."""

from collections.abc import Collection

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from mlexplorer.core.discovery import classes_in
from mlexplorer.gui.forms.form import Form
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.shell.panel import Panel
from mlexplorer.gui.widgets.basic import column
from mlexplorer.workspace.lessons.patches import COLUMNS, DATA, MODEL, PREPARE, SPLIT, TARGET, control_name

_BY_NAME = {
    "More data…": DATA,
    "Choose a world": DATA,
    "Split": SPLIT,
    "Predict": TARGET,
    "Read as": TARGET,
    "Find a column": COLUMNS,
    "Prepare…": PREPARE,
    "Model": MODEL,
}
_BY_ROLE = {"tile": DATA, "chip": COLUMNS}


class StepControls(QWidget):
    wants_action = Signal(str)

    def __init__(self, session: Session, names: Collection[str]) -> None:
        super().__init__()
        self.session, self.names = session, names
        self.shown: set[str] = set()
        self._panels = [panel(session) for panel in classes_in("mlexplorer.gui.panels", Panel)] if names else []
        self._stage: object = None
        self.setLayout(column(*self._panels, spacing=5))
        for panel in self._panels:
            panel.hide()
            panel.wants_action.connect(self.wants_action)
        session.framed.connect(self._follow)
        session.changed.connect(self._forget)
        self._follow()

    def _forget(self) -> None:
        self._stage = None
        self._follow()

    def _follow(self) -> None:
        snapshot = self.session.snapshot
        if snapshot.stage is self._stage or not self.session.is_current:
            return
        self._stage, self.shown = snapshot.stage, set()
        for panel in self._panels:
            kept: dict[QWidget, str] = {}
            if panel.applies(snapshot):
                panel.show_state(snapshot)
                kept = self._kept(panel)
                _hide_all_but(panel, kept)
            self.shown |= set(kept.values())
            panel.setVisible(bool(kept))

    def _kept(self, panel: Panel) -> dict[QWidget, str]:
        kept, forms = dict[QWidget, str](), panel.findChildren(Form)
        for form in forms:
            kept |= {
                row: name for key, row in form.rows.items() if (name := control_name(form.kind, key)) in self.names
            }
        for widget in panel.findChildren(QWidget):
            name = _BY_ROLE.get(widget.property("role")) or _BY_NAME.get(widget.accessibleName(), "")
            if name in self.names and not any(form.isAncestorOf(widget) for form in forms):
                holder = widget.parentWidget()
                whole = widget if holder in (None, panel) else holder  # a row with its label, or all the chips
                if whole and not whole.isHidden():
                    kept[whole] = name
        # Tiles, chips and the choice of model have no label but the panel's heading.
        if unlabeled := {DATA, COLUMNS, MODEL} & set(kept.values()):
            titles = [w for w in panel.findChildren(QWidget) if w.property("role") == "heading"]
            kept |= dict.fromkeys(titles[:1], min(unlabeled))
        return kept


def _hide_all_but(parent: QWidget, kept: Collection[QWidget]) -> None:
    for child in parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
        holds_one = child not in kept and any(child.isAncestorOf(widget) for widget in kept)
        if holds_one:
            _hide_all_but(child, kept)
        child.setVisible(holds_one or child in kept)
