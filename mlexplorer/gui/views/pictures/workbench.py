"""The picture and the controls that alter it. What they make becomes the shared query."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QWidget

from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.gui.runtime.focus import Focus
from mlexplorer.gui.views.pictures.pad import Pad
from mlexplorer.gui.widgets.basic import ElidedLabel, Slider, column, label, row, toggle
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.data.query import Query
from mlexplorer.scenes.pictures.alteration import Alteration, Spot, altered
from mlexplorer.scenes.pictures.drawing import Hand
from mlexplorer.scenes.pictures.examples import input_of_kind, of_query

TOOLS = {
    "Filter": "Drag the square over the picture, to lay the filter there.",
    "Shift": "Drag the picture to shift it.",
    "Cover": "Drag over the picture to cover a part of it.",
    "Draw": "Get a clean sheet, and draw a picture of your own on it.",
}
_SLIDERS = {
    "right": ("Across", " px", "Shift the picture left or right, by whole pixels."),
    "down": ("Down", " px", "Shift the picture up or down, by whole pixels."),
    "turn": ("Rotate", "°", "Turn the picture about its middle."),
    "darken": ("Darken", "%", "Take this share off the brightness of every pixel."),
}


class Workbench(QWidget):
    def __init__(self, focus: Focus, tools: QBoxLayout | None = None) -> None:
        """With `tools` to put its buttons in, it also has one for laying a filter on the picture."""
        super().__init__()
        self._usual = "Shift" if tools is None else "Filter"
        self.focus, self.pad, self.tool, self.alteration = focus, Pad(), self._usual, Alteration()
        self._problem: TableProblem | None = None
        self._hand: Hand | None = None
        self._source = self._made = focus.query
        self._grabbed: tuple[Spot, Alteration] = (0, 0), self.alteration
        self._ranges = {"right": (-1, 1), "down": (-1, 1), "turn": (-180, 180), "darken": (0, 100)}
        offered = [(name, tip) for name, tip in TOOLS.items() if name != "Filter" or tools is not None]
        self.buttons = {name: toggle(name, partial(self.use, name), tip) for name, tip in offered}
        self._sliders: dict[str, tuple[Slider, ElidedLabel]] = {}
        grid = QGridLayout()
        grid.setVerticalSpacing(0)
        for line, (key, (name, _, tip)) in enumerate(_SLIDERS.items()):
            slider, value = self._sliders[key] = Slider(name, tip), ElidedLabel(muted=True, right=True)
            slider.valueChanged.connect(partial(self._slid, key))
            value.setFixedWidth(theme().px(42))
            for place, widget in enumerate((label(name, "muted"), slider, value)):
                grid.addWidget(widget, line, place)
        buttons = row(None, *self.buttons.values(), None, spacing=0)
        self.setLayout(column(self.pad, *[buttons] * (tools is None), grid, spacing=2))
        if tools is not None:
            tools.addLayout(buttons)
        self.pad.pressed.connect(self._press)
        self.pad.dragged.connect(self._drag)
        focus.changed.connect(self._follow)

    def bind(self, problem: TableProblem) -> None:
        pictures = input_of_kind(problem, "image")
        assert pictures
        self._problem, self._column, self._hand = problem, pictures.name, None
        _, height, width, channels = pictures.values.shape
        self._ranges |= {"right": (-(width // 2), width // 2), "down": (-(height // 2), height // 2)}
        self.buttons["Draw"].setVisible(channels == 1)
        self._follow()
        self._show()

    @property
    def is_drawing(self) -> bool:
        """The picture is the user's own, or a clean sheet."""
        return self.tool == "Draw" or bool(self.alteration.strokes)

    def use(self, tool: str) -> None:
        self.tool = tool
        if tool == "Draw":
            self.restore(Alteration())
        else:
            self.alter(self.alteration)

    def undo(self) -> None:
        self.use(self._usual)
        self.restore(Alteration())

    def restore(self, alteration: Alteration) -> None:
        """Alter the row's own picture so, whatever was done to it before."""
        self._source = Query(self.focus.query.row)
        self.alter(alteration)

    def alter(self, alteration: Alteration) -> None:
        if not self._problem:
            return
        self.alteration, self._made = alteration, self._source
        if alteration != Alteration() or self.is_drawing:
            picture = of_query(self._problem, self._source).picture
            if self.is_drawing:
                self._hand = self._hand or Hand.of(self._problem, self._column)
                picture = self._hand.redrawn(alteration.strokes)
            assert picture is not None
            changed = {**self._source.changed, self._column: altered(picture, alteration)[None]}
            self._made = Query(self._source.row, changed)
        self.focus.set(query=self._made)
        self._show()

    def _follow(self) -> None:
        if self.focus.query is not self._made:
            self._source = self._made = self.focus.query
            self.alteration, self.tool = Alteration(), self._usual if self.tool == "Draw" else self.tool
            self._show()

    def _show(self) -> None:
        for name, tool in self.buttons.items():
            tool.setChecked(name == self.tool)
        self.buttons["Draw"].setText("Clear" if self.tool == "Draw" and self.alteration.strokes else "Draw")
        for key, (slider, value) in self._sliders.items():
            (low, high), amount = self._ranges[key], getattr(self.alteration, key)
            slider.show_value(amount - low, high - low)
            value.setText(f"{amount}{_SLIDERS[key][1]}")
        self.pad.setCursor(Qt.CursorShape.SizeAllCursor if self.tool == "Shift" else Qt.CursorShape.CrossCursor)
        if self._problem:
            strokes = self.alteration.strokes if self.tool == "Draw" else None
            self.pad.show_picture(of_query(self._problem, self._made).picture, strokes)

    def _slid(self, key: str, position: int) -> None:
        if self.tool == "Draw":
            self.tool = self._usual
        self.alter(self.alteration.edit(**{key: position + self._ranges[key][0]}))

    def _press(self, spot: Spot) -> None:
        self._grabbed = spot, self.alteration
        if self.tool == "Draw":
            self.alter(self.alteration.edit(strokes=(*self.alteration.strokes, (spot,))))
        else:
            self._drag(spot)

    def _drag(self, spot: Spot) -> None:
        (start, before), strokes = self._grabbed, self.alteration.strokes
        if self.tool == "Draw" and strokes:
            self.alter(self.alteration.edit(strokes=(*strokes[:-1], (*strokes[-1], spot))))
        elif self.tool == "Filter":
            self.focus.set(window=spot)
        elif self.tool == "Cover":
            self.alter(before.edit(covers=(*before.covers, (start, spot))))
        elif self.tool == "Shift" and self.pad.picture is not None:
            (height, width, _), shifts = self.pad.picture.shape, {}
            for key, pixels in ("right", (spot[0] - start[0]) * width), ("down", (spot[1] - start[1]) * height):
                low, high = self._ranges[key]
                shifts[key] = min(max(getattr(before, key) + round(pixels), low), high)
            self.alter(before.edit(**shifts))
