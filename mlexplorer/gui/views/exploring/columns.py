"""Every column as a small card: its numbers, and its distribution in each class."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPolygonF, QResizeEvent
from PySide6.QtWidgets import QScrollArea

from mlexplorer.core.wording import percent
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.gui.plot.key import Entry, Key
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.inquiry import Inquiry, InquiryView
from mlexplorer.gui.views.view import THE_DATA
from mlexplorer.gui.widgets.basic import Choice, clipped, tooltip
from mlexplorer.gui.widgets.magnified import Magnified
from mlexplorer.gui.widgets.painting import CENTER, LEFT, RIGHT, draw_text
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.data.rows import visible_rows
from mlexplorer.scenes.exploring.columns import Card, glance, shows_classes
from mlexplorer.workspace.arrangement import Choices

_CARD_WIDTH, _CARD_HEIGHT, _GAP, _LINE = 215, 150, 8, 16


def has_rows_to_look_at(snapshot: Snapshot) -> bool:
    return type(snapshot.problem) is TableProblem and len(visible_rows(snapshot.table)[0]) > 2


class ColumnsView(InquiryView):
    name, title, rank, group = "columns", "Each column", 6, THE_DATA
    summary = "Each column's numbers, and its distribution by class."
    is_tall, shows_the_open_model = True, False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.cards, self.key, self._scroller = _Cards(), Key(), QScrollArea(widgetResizable=True)
        self._scroller.setAccessibleName(self.title)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroller.setWidget(self.cards)
        self.order = Choice("Order", "The order of the columns.", "quiet")
        self.order.offer([("link", "closest link first"), ("file", "as in the file")], "link")
        self.order.chosen.connect(self.ask_again)
        self.tools.addWidget(self.order)
        self.lay_out(self.key, self._scroller)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return has_rows_to_look_at(snapshot)

    def inquiry(self, snapshot: Snapshot) -> Inquiry:
        return (snapshot.problem, self.order.value), partial(glance, snapshot.table, self.order.value == "link")

    def present(self) -> None:
        found, problem = self.answer, self.snapshot.table
        self.cards.show_cards(found.cards)
        classes = problem.classes if shows_classes(problem) else ()
        entries = [Entry(clipped(name, 20), "solid", theme().class_color(index)) for index, name in enumerate(classes)]
        self.key.show_entries([*entries, Entry("each class is drawn to the same total", "")])
        self.key.setVisible(bool(classes))
        has_links = any(card.link is not None for card in found.cards)
        self.order.setVisible(has_links)
        self.caption.setText(
            f"{found.rows:,} rows, without the test rows."
            + " The link to the target runs from 0 to 1, and misses bends." * has_links
            + f" {len(found.cards)} of the {found.columns:,} columns are shown." * (len(found.cards) < found.columns)
        )

    def table(self) -> list[list[str]]:
        cards = self.answer.cards if self.answer else ()
        lines = (
            [card.name, card.role, "" if card.link is None else f"{card.link:.3f}", "; ".join(_facts(card))]
            for card in cards
        )
        return [["column", "role", "link", "summary"], *lines]

    def choices(self) -> Choices:
        return {"order": self.order.value}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        self.order.select(choices.get("order"))
        self.ask_again()


def _facts(card: Card) -> list[str]:
    return [*card.facts, *(f"{label}: {count:,}" for label, count in zip(card.labels, card.counts, strict=False))]


class _Cards(Magnified):
    def __init__(self) -> None:
        super().__init__()
        self.cards: tuple[Card, ...] = ()
        self.setMouseTracking(True)

    def show_cards(self, cards: tuple[Card, ...]) -> None:
        self.cards = cards
        self._fit()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        self.setMinimumHeight(round(self.box(max(len(self.cards) - 1, 0)).bottom() * self.magnification) + 1)

    def box(self, index: int) -> QRectF:
        across = max(1, int(self.room.width() // theme().px(_CARD_WIDTH)))
        width, height = self.room.width() / across, theme().px(_CARD_HEIGHT)
        return QRectF(index % across * width + 1, index // across * (height + _GAP) + 1, width - _GAP, height)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        card = next(
            (card for index, card in enumerate(self.cards) if self.box(index).contains(self.point(event))), None
        )
        levels = [", ".join(card.labels)] if card and card.has_levels and not card.counts else []
        self.setToolTip(tooltip("\n".join([f"{card.name} ({card.role})", *_facts(card), *levels])) if card else "")

    def paint(self, painter: QPainter) -> None:
        seen = QRectF(self.visibleRegion().boundingRect())
        for index, card in enumerate(self.cards):
            if self.in_pixels(self.box(index)).intersects(seen):
                _paint_card(painter, self.box(index), card)


def _paint_card(painter: QPainter, box: QRectF, card: Card) -> None:
    look, line = theme(), theme().px(_LINE)
    painter.setPen(look.pen(look.accent if card.role == "target" else look.border))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box, 6, 6)
    inner = box.adjusted(8, 5, -8, -4)
    head = QRectF(inner.left(), inner.top(), inner.width(), line + 2)
    tag = ", ".join(
        filter(None, [card.role * (card.role != "feature"), "" if card.link is None else f"link {card.link:.2f}"])
    )
    draw_text(painter, head, tag, look.muted, RIGHT, 11)
    draw_text(
        painter,
        head.adjusted(0, 0, -painter.fontMetrics().horizontalAdvance(tag) - 6, 0),
        card.name,
        look.text,
        bold=True,
    )
    facts = [card.facts[0], ", ".join(card.facts[1:])] if card.facts else []
    for index, fact in enumerate(facts, 1):
        draw_text(painter, head.translated(0, index * line), fact, look.muted, size=11)
    plot = inner.adjusted(0, 3 * line + 6, 0, -line)
    if card.shares.size:
        (_paint_bars if card.has_levels else _paint_histograms)(painter, plot, card)
    below = QRectF(plot.left(), plot.bottom() + 1, plot.width(), line)
    painter.fillRect(QRectF(plot.left(), plot.bottom(), plot.width(), 1), QColor(look.border))
    if card.has_levels:
        below.setWidth(plot.width() / len(card.labels))
        for index, label in enumerate(card.labels):
            draw_text(
                painter,
                below.translated(index * below.width(), 0),
                label,
                look.muted,
                CENTER,
                11 if len(card.labels) < 4 else 10,
            )
    else:
        for label, side in zip(card.labels, (LEFT, RIGHT), strict=False):
            draw_text(painter, below, label, look.muted, side, 11)


def _paint_bars(painter: QPainter, plot: QRectF, card: Card) -> None:
    look, (groups, levels) = theme(), card.shares.shape
    slot, heights = plot.width() / levels, card.shares / card.shares.max() * plot.height()
    width = min(0.8 * slot / groups, look.px(34))
    for level in range(levels):
        for group in range(groups):
            color = look.class_color(level if card.counts else group if groups > 1 else -1)
            left, height = plot.left() + (level + 0.5) * slot + (group - groups / 2) * width, heights[group, level]
            painter.fillRect(QRectF(left, plot.bottom() - height, width * 0.92, height), faded(color, 0.85))
        if card.counts:
            above = QRectF(
                plot.left() + level * slot, plot.bottom() - heights[0, level] - look.px(_LINE), slot, look.px(_LINE)
            )
            draw_text(painter, above, percent(card.shares[0, level]) if levels < 6 else "", look.muted, CENTER, 11)
            draw_text(
                painter,
                above.translated(0, -above.height() * (levels < 6)),
                f"{card.counts[level]:,}",
                look.text,
                CENTER,
                12 if levels < 6 else 9,
            )


def _paint_histograms(painter: QPainter, plot: QRectF, card: Card) -> None:
    look, (groups, bars) = theme(), card.shares.shape
    for group, heights in enumerate(card.shares / card.shares.max() * plot.height()):
        steps = (
            QPointF(plot.left() + (bar + side) * plot.width() / bars, plot.bottom() - height)
            for bar, height in enumerate(heights)
            for side in (0, 1)
        )
        color = look.class_color(group if groups > 1 else -1)
        painter.setPen(look.pen(color, 1.4))
        painter.setBrush(faded(color, 0.5 / (1 + groups)))
        painter.drawPolygon(QPolygonF([plot.bottomLeft(), *steps, plot.bottomRight()]))
