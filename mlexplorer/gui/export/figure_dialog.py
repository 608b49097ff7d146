"""Choose a figure's size, see it, and save or copy it.

It borrows the view itself and holds it off screen, so the figure has all that is in it: a study's results, a drawing.
"""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QLabel, QSizePolicy, QSpinBox, QWidget

from mlexplorer.core import limits
from mlexplorer.core.settings import given
from mlexplorer.gui.export import stills
from mlexplorer.gui.export.pose import posed
from mlexplorer.gui.shell.dialogs import Dialog, size_within
from mlexplorer.gui.shell.window import MainWindow
from mlexplorer.gui.widgets.basic import Choice, button, column, discard, label, row

_SIZES = {"Slide": (1280, 720), "Half a slide": (640, 600), "Page": (720, 480)}
_ENDINGS = {
    "png": "Pixels, twice as many each way as the size.",
    "svg": "Vectors, for a web page or a drawing program.",
    "pdf": "Vectors with their fonts, for a paper or a handout.",
}
_POLL_MS = 40


class FigureDialog(Dialog):
    def __init__(
        self,
        window: MainWindow,
        subject: QWidget,
        save: Callable[[str, "FigureDialog"], None],
        copy: Callable[[QWidget], None],
    ) -> None:
        super().__init__(window, "Export a figure")
        self.subject, self._board, self._calm = subject, window.board, 0
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview.setAccessibleName("Preview")
        self.preview.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.sizes, self.sides = Choice("Size", "The picture is laid out again for it."), [QSpinBox(), QSpinBox()]
        on_screen = subject.width(), subject.height()
        self.sizes.offer([(on_screen, "As on screen"), *((size, name) for name, size in _SIZES.items())], on_screen)
        for side, name in zip(self.sides, ("Width", "Height"), strict=True):
            side.setAccessibleName(name)
            side.setRange(*limits.FIGURE_SIDES)
            side.setSingleStep(20)
            side.setKeyboardTracking(False)
        self._outputs = [button("Copy", partial(self._copy, copy), "Put it on the clipboard.")]
        self._outputs += [button(f"Save {e.upper()}…", partial(save, e, self), tip) for e, tip in _ENDINGS.items()]
        cancel = button("Cancel", self.reject, "Go back, and save nothing.")
        for each in *self._outputs, cancel:
            each.setAutoDefault(False)  # Enter is for the size
        size = row(label("Size"), self.sizes, self.sides[0], label("×"), self.sides[1], None)
        layout = column(size, self.preview, row(None, *self._outputs, cancel), spacing=10)
        layout.setStretch(1, 1)
        layout.setContentsMargins(14, 12, 14, 12)
        self.setLayout(layout)
        self.resize(size_within(window.size() * 0.9, 860, 620))

        self._undo, self._holder = ExitStack(), QWidget(self, Qt.WindowType.Window)
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._look)
        self._borrow()
        self._choose(on_screen)
        self.sizes.chosen.connect(self._choose)
        for side in self.sides:
            side.valueChanged.connect(self._use_size)
        self.finished.connect(self._give_back)
        window.theme_changed.connect(self.reject)
        window.session.stopped.connect(self.reject)

    @property
    def is_ready(self) -> bool:
        return not self._timer.isActive()

    def resizeEvent(self, event: object) -> None:
        self._timer.start()

    def _borrow(self) -> None:
        """A picture of it stands in its place meanwhile."""
        subject, stand_in = self.subject, QLabel()
        home = given(given(subject.parentWidget()).layout())
        stand_in.setPixmap(subject.grab())
        stand_in.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        home.replaceWidget(subject, stand_in)
        self._holder.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self._holder.setLayout(column(subject))
        self._holder.setFixedSize(subject.size())
        self._holder.show()
        self._undo.callback(discard, stand_in)
        self._undo.callback(subject.show)
        self._undo.callback(home.replaceWidget, stand_in, subject)
        self._undo.enter_context(posed(subject))

    def _copy(self, copy: Callable[[QWidget], None]) -> None:
        copy(self.subject)
        self.accept()

    def _give_back(self) -> None:
        self._timer.stop()
        self._undo.close()

    def _choose(self, size: tuple[int, int]) -> None:
        for side, length in zip(self.sides, size, strict=True):
            side.setValue(length)
        self._use_size()

    def _use_size(self) -> None:
        self._holder.setFixedSize(QSize(*(side.value() for side in self.sides)))
        self._calm = 0
        self._timer.start()
        for output in self._outputs:
            output.setEnabled(False)

    def _look(self) -> None:
        """Twice in a row, since a view that has just drawn may ask for a finer scene."""
        self._calm = self._calm + 1 if self._board.is_settled else 0
        if self._calm >= 2:
            self._timer.stop()
            room = self.preview.size().toSizeF()
            fit = min(room.width() / self.subject.width(), room.height() / self.subject.height(), 1)
            with posed(self.subject, keeps_layout=True):  # what has come back since
                image = stills.image_of(self.subject, max(1, fit * self.devicePixelRatioF()))
            width = round(fit * self.subject.width() * self.devicePixelRatioF())
            picture = QPixmap.fromImage(image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation))
            picture.setDevicePixelRatio(self.devicePixelRatioF())
            self.preview.setPixmap(picture)
            for output in self._outputs:
                output.setEnabled(True)
