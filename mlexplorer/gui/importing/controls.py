"""One control for each reading option, with any doubt about it right underneath."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from mlexplorer.core.wording import listed
from mlexplorer.data.tables.doubts import Doubt
from mlexplorer.data.tables.options import NO_HEADER, ReadOptions
from mlexplorer.data.tables.preview import Preview
from mlexplorer.gui.forms.form import labeled
from mlexplorer.gui.widgets.basic import Choice, button, clipped, column, empty, label, tooltip

_ENCODINGS = {
    "utf-8": "Unicode",
    "utf-16": "Unicode",
    "cp1252": "Western",
    "mac-roman": "Western, Mac",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp949": "Korean",
}
_OTHER = "other"
_MOST_HEADER_ROWS, _TYPING_MS = 200, 400
_COMMAND_LINE_HINT = re.compile(r" \(--[^()]*\)(?=\.$)")
_BETWEEN_MARKERS = re.compile(r"(?<!\d),|,(?!\d)")  # -99,0 is one number


class Trouble(QFrame):
    """A sentence that stands out. It is hidden while it has nothing to say."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "trouble")
        self.text, self.offers = label("", wrap=True), column()
        layout = column(self.text, self.offers, spacing=4)
        layout.setContentsMargins(9, 6, 9, 6)
        self.setLayout(layout)
        self.hide()

    def say(self, sentences: Sequence[str]) -> None:
        self.text.setText("\n".join(clipped(_COMMAND_LINE_HINT.sub("", each), 400) for each in sentences[:2]))
        empty(self.offers)
        self.setVisible(bool(sentences))


class ReadControls(QWidget):
    edited = Signal(str, object)
    """The option, and its new value."""

    def __init__(self) -> None:
        super().__init__()
        controls = ReadOptions.controls()
        keys = "read_as", "sheet", "encoding", "separator", "header_row", "decimal", "date_order", "missing_codes"
        tips = {key: control.help for key, control in controls.items()}
        tips |= {"header_row": "The row that holds the names of the columns.", "sheet": "The sheet to read."}
        self.choices = {key: Choice(controls[key].label, tips[key]) for key in keys}
        self.markers = _field("Missing markers", "What stands for a missing value, with commas between them.")
        self.other = _field("Other separator", "Type the one character that stands between the cells.")
        self.other.setMaxLength(1)
        self._other_row = labeled("Character", self.other)
        self._other_row.hide()
        self.troubles: dict[str, Trouble] = {}
        self._rows: dict[str, QWidget] = {}
        layout = column()
        editors: dict[str, QWidget] = {**self.choices, "missing_markers": self.markers}
        for key, editor in editors.items():
            self._rows[key], self.troubles[key] = labeled(controls[key].label, editor, tips[key]), Trouble()
            layout.addWidget(self._rows[key])
            if key == "separator":
                layout.addWidget(self._other_row)
            layout.addWidget(self.troubles[key])
        for key, choice in self.choices.items():
            choice.chosen.connect(partial(self._choose, key))
        self.setLayout(layout)
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._typing.timeout.connect(self.finish_typing)
        self.markers.textEdited.connect(self._typed)
        self.markers.editingFinished.connect(self.finish_typing)
        self.other.textEdited.connect(self._type_separator)

    def show_preview(self, chosen: ReadOptions, preview: Preview) -> None:
        """`chosen` is what the user has set; the preview has what was decided for the rest."""
        decided = preview.options.edit(read_as=preview.options.read_as or "table")
        is_declared = preview.dataset is not None and preview.options.header_row is None
        for key, names in _offered(preview).items():
            value, found = getattr(chosen, key), getattr(decided, key)
            named = str(names.get(found, found)).split(":" if key == "header_row" else " (")[0]
            automatic = f"Auto: {named}" if value is None and found is not None else "Auto"
            names = names if value is None or value in names else {**names, value: str(value)}
            self.choices[key].offer([(None, automatic), *names.items()], value)
        applies = {
            "sheet": bool(preview.sheets),
            "encoding": not preview.sheets and (decided.encoding is not None or not preview.cells),
            "separator": not preview.sheets and not is_declared,
            "header_row": not is_declared,
            "missing_codes": chosen.missing_codes is not None,  # until then, the note's own button will do
            "read_as": not preview.sheets,
            **dict.fromkeys(("decimal", "date_order", "missing_markers"), True),
        }
        if decided.read_as == "text":
            applies = {key: key in ("read_as", "encoding") for key in applies}
        for key, is_shown in applies.items():
            self._rows[key].setVisible(is_shown)
        if not self.markers.isModified() and _markers_in(self.markers.text()) != chosen.markers:
            self.markers.setText(", ".join(chosen.markers))
            self.markers.setCursorPosition(0)

    def show_doubts(self, doubts: Sequence[Doubt]) -> None:
        for key, trouble in self.troubles.items():
            own = [each for each in doubts if each.option == key]
            trouble.say(own)
            if codes := listed([each.marker for each in own if each.marker], 2):
                keep = partial(self.edited.emit, key, "keep")
                trouble.offers.addWidget(button(f"Keep {codes} as a number", keep, "It is a real value."))

    def finish_typing(self) -> None:
        self._typing.stop()
        if self.markers.isModified():
            self.markers.setModified(False)
            self.edited.emit("missing_markers", _markers_in(self.markers.text()))

    def _typed(self) -> None:
        self._typing.start()

    def _choose(self, key: str, value: Any) -> None:
        if key == "separator":
            self._other_row.setVisible(value == _OTHER)
        if key == "separator" and value == _OTHER:
            self.other.clear()
            self.other.setFocus()
        else:
            self.edited.emit(key, value)

    def _type_separator(self, text: str) -> None:
        if text:
            self.edited.emit("separator", text)


def _field(name: str, tip: str) -> QLineEdit:
    field = QLineEdit()
    field.setAccessibleName(name)
    field.setToolTip(tooltip(tip))
    return field


def _markers_in(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, _BETWEEN_MARKERS.split(text))))


def _offered(preview: Preview) -> dict[str, dict[Any, str]]:
    controls = ReadOptions.controls()
    rows = {
        number: f"Row {number}: {', '.join(filter(None, cells[:6]))}"
        for number, cells in enumerate(preview.cells[:_MOST_HEADER_ROWS], 1)
        if any(cells)
    }
    return {
        "sheet": {name: name for name in preview.sheets},
        "encoding": {name: f"{name} ({script})" for name, script in _ENCODINGS.items()},
        "separator": {**controls["separator"].choices, _OTHER: "Another character…"},
        "header_row": {NO_HEADER: "No header", **rows},
        **{key: dict(controls[key].choices) for key in ("read_as", "decimal", "date_order", "missing_codes")},
    }
