"""A line of news that floats over the window for a moment. Unlike the banner, it moves nothing."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLabel, QWidget

from mlexplorer.gui.widgets.basic import announce
from mlexplorer.gui.widgets.theme import theme

_SHOWN_MS = 4_000


class Flash(QLabel):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window, textFormat=Qt.TextFormat.PlainText, margin=8)
        self.setProperty("role", "news")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._timer = QTimer(self, singleShot=True, interval=_SHOWN_MS)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def show_news(self, news: str) -> None:
        window = self.window()
        self.ensurePolished()
        self.setText(self.fontMetrics().elidedText(news, Qt.TextElideMode.ElideMiddle, window.width() - 80))
        self.adjustSize()
        self.move((window.width() - self.width()) // 2, window.height() - self.height() - theme().px(40))
        self.raise_()
        self.show()
        self._timer.start()
        announce(self, news)
