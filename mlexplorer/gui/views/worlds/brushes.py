"""The row of brushes above a world, with the amount that they paint."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from mlexplorer.core.errors import InputError
from mlexplorer.core.settings import Control
from mlexplorer.data.worlds import Tile
from mlexplorer.gui.forms.editors import TextEditor
from mlexplorer.gui.forms.flow import FlowLayout
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.widgets.basic import label, toggle
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.workspace.world_strokes import Brush

_TIPS: dict[Brush | None, str] = {
    None: "Click a cell for its Bellman backup.",
    "wall": "Click or drag to paint walls, which the agent cannot enter.",
    "reward": "Click or drag to paint cells that pay their amount on each entry.",
    "end": "Click or drag to paint terminal cells, which finish the episode and are worth their amount.",
    "cliff": "Click or drag to paint cells that pay their amount and send the agent back to the start.",
    "jump": "Drag from one cell to another: any action in the first pays the amount and leads to the second.",
    "start": "Click the cell in which each episode begins.",
    "erase": "Click or drag to make cells plain floor again.",
}
_AMOUNT = Control("Amount", "What the painted cells pay; less than 0 is a cost.")


class Brushes(QWidget):
    picked = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.brush: Brush | None = None
        self.amounts: dict[str, float] = {"reward": 1.0, "end": 1.0, "cliff": -100.0, "jump": 5.0}
        self.buttons = {
            brush: toggle((brush or "inspect").capitalize(), partial(self._toggle, brush), tip)
            for brush, tip in _TIPS.items()
        }
        self._pays, self._editor = label(" pays ", "muted"), TextEditor(_AMOUNT, may_be_automatic=False)
        self._editor.field.setProperty("role", "value")
        self._editor.field.setStyleSheet(f"border-color: {theme().border}; padding-left: 3px")
        self._editor.setFixedWidth(theme().px(56))
        self._editor.edited.connect(self._typed)
        layout = FlowLayout(gap=1)
        for widget in *self.buttons.values(), self._pays, self._editor:
            layout.addWidget(widget)
        self.setLayout(layout)
        self.pick(None)

    @property
    def amount(self) -> float:
        return self.amounts.get(self.brush or "", 0.0)

    def pick(self, name: object) -> None:
        """Anything but the name of a brush picks none."""
        self.brush = next((brush for brush in _TIPS if brush == name), None)
        for brush, widget in self.buttons.items():
            widget.setChecked(brush == self.brush)
        for part in self._pays, self._editor:
            part.setVisible(self.brush in self.amounts)
        self._editor.show_value(self.amount, automatic=False)
        self.picked.emit()

    def set_amount(self, brush: str, amount: object) -> None:
        """Or an InputError."""
        self.amounts[brush] = Tile.create(at=(0, 0), kind="reward", reward=amount).reward
        self._editor.show_value(self.amount, automatic=False)

    def _toggle(self, brush: Brush | None) -> None:
        self.pick(None if brush == self.brush else brush)

    def _typed(self, text: str, gesture: object) -> None:
        if self.brush in self.amounts:
            try:
                self._editor.field.setModified(False)
                self.set_amount(str(self.brush), text.replace("−", "-"))
            except InputError as error:
                self._session.report(error)
