"""The one way to choose among many things: cards in groups, under a field that searches them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Literal

from PySide6.QtCore import QEvent, QObject, QPoint, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPushButton, QScrollArea, QSizePolicy, QWidget

from mlexplorer.core.resources import RESOURCES
from mlexplorer.gui.shell.dialogs import Dialog, Then, size_within
from mlexplorer.gui.widgets.basic import button, column, label, row, tooltip
from mlexplorer.gui.widgets.painting import LEFT, RIGHT, draw_text
from mlexplorer.gui.widgets.theme import theme

PICTURE = 52
_NARROWEST_CARD, _CARD_HEIGHT = 330, 64


@dataclass(frozen=True)
class Entry:
    key: str
    title: str
    line: str
    group: str
    choose: Then
    picture: QPixmap | None = None
    is_current: bool = False
    suits: bool = True
    """One that does not is dimmed. It can still be chosen, to be told why."""
    mark: str = ""

    def distance(self, words: Sequence[str]) -> int | None:
        """0 for a match at the start of its title, and more for looser ones. None if a word is not in it at all."""
        title, names = self.title.casefold(), f"{self.title} {self.key}".casefold()
        everything = f"{names} {self.line} {self.group}".casefold()
        if not all(word in everything for word in words):
            return None
        is_named = all(any(name.startswith(word) for name in names.split()) for word in words)
        return (not title.startswith(" ".join(words))) + (not is_named) + (not all(word in names for word in words))


def stored_picture(kind: Literal["models", "views", "lessons"], name: str) -> QPixmap:
    """As scripts/make_thumbnails.py drew it. Blank for a name that it does not know."""
    return QPixmap(str(RESOURCES / "thumbnails" / kind / f"{name}.png"))


class Card(QPushButton):
    """Painted by hand, since hundreds made of labels would be a pause."""

    def __init__(self, entry: Entry, parent: QWidget) -> None:
        super().__init__(parent)
        self.entry, self.is_next = entry, False
        self.picture: Callable[[], QPixmap | None] = lambda: entry.picture
        """Asked for only once the card is in sight."""
        self.setAccessibleName(entry.title)
        self.setAccessibleDescription(f"{entry.line} {entry.mark}".strip())
        self.setToolTip(tooltip(entry.line))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(theme().px(_CARD_HEIGHT))

    def paintEvent(self, event: QPaintEvent) -> None:
        look, px, entry = theme(), theme().px, self.entry
        box = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        is_lit = self.is_next or self.hasFocus()
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(look.accent if is_lit else look.border)
            painter.setBrush(QColor(look.accent_wash if is_lit or self.underMouse() else look.card))
            painter.drawRoundedRect(box, 6, 6)
            words = box.adjusted(px(10), px(5), -px(6), -px(3))
            if (picture := self.picture()) is not None:
                place = QRectF(px(6), (self.height() - px(PICTURE)) // 2, px(PICTURE), px(PICTURE))
                painter.setOpacity(1 if entry.suits else 0.4)
                painter.drawPixmap(place, picture, QRectF(picture.rect()))
                painter.setOpacity(1)
                words.setLeft(place.right() + px(9))
            title = QRectF(words.left(), words.top(), words.width(), px(20))
            if mark := entry.mark or "✓" * entry.is_current:
                draw_text(painter, title, mark, look.live if mark.startswith("✓") else look.muted, RIGHT, 12)
                title.setRight(title.right() - painter.fontMetrics().horizontalAdvance(mark) - px(6))
            ink = look.accent if entry.is_current else look.text if entry.suits else look.muted
            draw_text(painter, title, entry.title, ink, LEFT, 14, entry.suits)
            painter.setFont(look.font(12))
            for index, line in enumerate(_two_lines(entry.line, painter.fontMetrics(), words.width())):
                place = QRectF(words.left(), title.bottom() + index * px(16), words.width(), px(16))
                draw_text(painter, place, line, look.muted, LEFT, 12)


def _two_lines(text: str, metrics: QFontMetrics, width: float) -> tuple[str, str]:
    """The words that fit on the first, and all the rest."""
    words = text.split()
    fitting = max(
        (n for n in range(len(words) + 1) if metrics.horizontalAdvance(" ".join(words[:n])) < width), default=0
    )
    return " ".join(words[:fitting]), " ".join(words[fitting:])


class Picker(Dialog):
    """Groups stand in the order of their first entries. `others` are buttons under the cards."""

    def __init__(
        self, parent: QWidget, title: str, entries: Sequence[Entry], others: Sequence[tuple[str, Then]] = ()
    ) -> None:
        super().__init__(parent.window(), title)
        self.resize(size_within(parent.window().size() * 0.94, 1_120, 780))
        self.search = QLineEdit(placeholderText=f"{title}: type to search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search")
        self.search.installEventFilter(self)
        self.search.textChanged.connect(self._arrange)
        page, self._grid, self._scroller = QWidget(), QGridLayout(), QScrollArea(widgetResizable=True)
        self._nothing = label("Nothing matches. Try fewer letters.", "muted")
        self._found: list[Card] = []
        self._columns = max(1, self.width() // theme().px(_NARROWEST_CARD))
        for index in range(self._columns):
            self._grid.setColumnStretch(index, 1)
        self._grid.setContentsMargins(0, 0, 6, 0)
        page.setLayout(column(self._nothing, self._grid, None))
        self._scroller.setWidget(page)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._footer = row(*(button(text, partial(self._close_and, then), role="chip") for text, then in others), None)
        layout = column(self.search, self._scroller, self._footer, spacing=theme().px(8))
        layout.setContentsMargins(14, 12, 8, 10)
        self.setLayout(layout)
        # The cards come last, since Qt styles each again whenever their page gets a new parent.
        self.cards = [Card(entry, page) for entry in entries]
        self._headings = {group: label(group, "heading") for group in dict.fromkeys(e.group for e in entries)}
        for card in self.cards:
            card.clicked.connect(partial(self._close_and, card.entry.choose))
        for heading in self._headings.values():
            heading.setParent(page)
            heading.setContentsMargins(2, 5, 0, 0)
        self._arrange()

    def open(self) -> None:
        """As a small window."""
        self._footer.addWidget(button("Cancel", self.reject))
        super().open()
        self.search.setFocus()

    def drop_from(self, control: QWidget) -> None:
        """As a list under a control, and inside its window. A click elsewhere closes it."""
        window, page, layout = control.window().geometry(), self._scroller.widget(), self.layout()
        assert page and layout
        self.setWindowFlags(Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        self.setProperty("role", "popup")
        around = layout.sizeHint().height() - self._scroller.sizeHint().height()
        self.resize(self.width(), min(self.height(), page.sizeHint().height() + around + 4))
        wanted = control.mapToGlobal(QPoint(0, control.height() + 2))
        self.move(
            min(wanted.x(), window.right() - self.width() - 8), min(wanted.y(), window.bottom() - self.height() - 8)
        )
        self.show()
        self.search.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """From the field, Up and Down go through the cards, and Enter takes one."""
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        place = next((index for index, card in enumerate(self._found) if card.is_next), None)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if place is not None:
                self._found[place].click()
            return True
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self._found:
            place = 0 if place is None else place + (1 if event.key() == Qt.Key.Key_Down else -1)
            self._point_at(self._found[place % len(self._found)])
            self._scroller.ensureWidgetVisible(self._found[place % len(self._found)], 0, theme().px(30))
            return True
        return False

    def _point_at(self, chosen: Card | None) -> None:
        for card in self.cards:
            if card.is_next != (card is chosen):
                card.is_next = card is chosen
                card.update()

    def _arrange(self) -> None:
        words = self.search.text().casefold().split()
        distances = {card: found for card in self.cards if (found := card.entry.distance(words)) is not None}
        groups: dict[str, list[Card]] = {}
        for card in sorted(distances, key=lambda card: distances[card] + 1.5 * (not card.entry.suits)):
            groups.setdefault(card.entry.group, []).append(card)
        self._grid.setEnabled(False)  # or it is laid out again for each card that is shown
        while self._grid.takeAt(0):
            pass
        top = 0
        for group, cards in groups.items():
            self._grid.addWidget(self._headings[group], top, 0, 1, self._columns)
            for index, card in enumerate(cards):
                self._grid.addWidget(card, top + 1 + index // self._columns, index % self._columns)
            top += 2 + (len(cards) - 1) // self._columns
        for card in self.cards:
            card.setVisible(card in distances)
        for group, heading in self._headings.items():
            heading.setVisible(group in groups)
        self._grid.setEnabled(True)
        self._nothing.setVisible(not groups)
        self._found = [card for cards in groups.values() for card in cards]
        for before, after in pairwise([self.search, *self._found]):
            self.setTabOrder(before, after)
        self._point_at(self._found[0] if words and self._found else None)
        self._scroller.verticalScrollBar().setValue(0)

    def _close_and(self, then: Callable[[], object]) -> None:
        self.accept()
        then()
