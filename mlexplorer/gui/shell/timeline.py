"""The timeline: drag to any step already reached. A diamond marks each live change."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.runtime.trainer import Pacer
from mlexplorer.gui.widgets.basic import ElidedLabel, Slider, row
from mlexplorer.gui.widgets.painting import draw_marker
from mlexplorer.gui.widgets.theme import theme

_DIAMOND, _MOST_MARKS = 3, 60
_HANDLE = 14
"""The width of the slider's handle, whose middle stops short of the ends."""


class Timeline(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.slider = Slider("Timeline", "Drag to any step already reached.")
        self._first, self.last = ElidedLabel(muted=True), ElidedLabel(muted=True, right=True)
        self.slider.setProperty("role", "timeline")
        self.slider.valueChanged.connect(session.seek)
        self.slider.sliderPressed.connect(session.pause)
        self._pacer = Pacer()
        self._marks = _Marks(self.slider)
        self.slider.setLayout(row(self._marks))
        layout = row(self._first, self.slider, self.last)
        layout.setStretch(1, 1)
        layout.setContentsMargins(10, 0, 6, 0)
        self.setLayout(layout)
        self.restyle()
        session.framed.connect(self._follow)
        self._follow()

    def restyle(self) -> None:
        self.last.setFixedWidth(theme().px(66))

    def _follow(self) -> None:
        snapshot = self.session.snapshot
        if snapshot.clock == snapshot.horizon and not self._pacer.is_due(self.session.frame):
            return
        self._first.setText(snapshot.learner.step_title(0).lower())
        self._first.setFixedWidth(theme().px(7.5 * len(self._first.text()) + 12))
        self.last.setText(f"{snapshot.horizon:,}")
        self.slider.show_value(snapshot.clock, snapshot.horizon)
        self._marks.show_shares([mark.step / snapshot.horizon for mark in snapshot.marks[-_MOST_MARKS:]])


class _Marks(QWidget):
    def __init__(self, slider: Slider) -> None:
        super().__init__(slider)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.shares: list[float] = []
        self.hide()

    def show_shares(self, shares: list[float]) -> None:
        if shares != self.shares:
            self.shares = shares
            self.setVisible(bool(shares))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for share in self.shares:
                at = QPointF(_HANDLE / 2 + share * (self.width() - _HANDLE), self.height() / 2)
                draw_marker(painter, at, _DIAMOND, 5, color=theme().text)
