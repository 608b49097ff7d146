"""A form whose rows come from the fields of some settings."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontMetricsF
from PySide6.QtWidgets import QLabel, QWidget

from mlexplorer.core.settings import Control, Settings
from mlexplorer.gui.forms.editors import Editor, editor_for
from mlexplorer.gui.widgets.basic import column, discard, label, row, tooltip
from mlexplorer.gui.widgets.theme import theme

LABEL_WIDTH = 108


def live_dot() -> str:
    return f'<span style="color: {theme().live}">•</span>'


def labeled(text: str, editor: QWidget, tip: str = "", live: bool = False) -> QWidget:
    """One row, lined up with every other in the sidebar. `text` is the program's own, never the user's."""
    name = QLabel(f"{text}&nbsp;{live_dot()}", textFormat=Qt.TextFormat.RichText) if live else label(text)
    name.setFixedWidth(theme().px(LABEL_WIDTH))
    name.setWordWrap(
        QFontMetricsF(theme().font(14)).horizontalAdvance(text) > theme().px(LABEL_WIDTH - (10 if live else 0))
    )
    name.setToolTip(tooltip(tip))
    name.setBuddy(editor)
    holder, layout = QWidget(), row(name, editor, spacing=4)
    layout.setStretch(1, 1)
    holder.setLayout(layout)
    return holder


class Form(QWidget):
    edited = Signal(str, object, object)
    """The key, the new value, and the token of a drag."""

    def __init__(self) -> None:
        super().__init__()
        self._layout = column(spacing=5)
        self.setLayout(self._layout)
        self.editors: dict[str, Editor] = {}
        self.kind: type[Settings] = Settings
        self._rows: dict[str, tuple[Control, QWidget]] = {}

    @property
    def rows(self) -> dict[str, QWidget]:
        return {key: widget for key, (_, widget) in self._rows.items()}

    def show_settings(self, settled: Settings, controls: Mapping[str, Control], typed: Settings | None = None) -> None:
        """A row stays the same widget for as long as it is asked for, so that a drag is never cut short.

        `typed` is the same settings before their automatic values were filled in.
        """
        self.kind = type(settled)
        for key in [key for key, (control, _) in self._rows.items() if controls.get(key) is not control]:
            self._layout.removeWidget(self._rows[key][1])
            discard(self._rows.pop(key)[1])
            del self.editors[key]
        for index, (key, control) in enumerate(controls.items()):
            if key not in self._rows:
                editor = self.editors[key] = editor_for(type(settled), key, control)
                editor.edited.connect(lambda value, gesture, key=key: self.edited.emit(key, value, gesture))
                self._rows[key] = control, labeled(control.label, editor, control.help, control.live)
            if self._layout.indexOf(self._rows[key][1]) != index:
                self._layout.insertWidget(index, self._rows[key][1])
            self.editors[key].show_value(getattr(settled, key), getattr(typed or settled, key) is None)
        self.setVisible(bool(controls))
