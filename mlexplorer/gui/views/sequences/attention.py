"""Every head's attention for the prompt, one of them large, and one of its rows by hand."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.language import ATTENTION, POSITIONS, VECTORS, Ablation, Writes
from mlexplorer.core.wording import counted
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.sequences.prompt import PromptedView, draw_token
from mlexplorer.gui.widgets.basic import button, column, toggle, tooltip
from mlexplorer.gui.widgets.examples import draw_frame
from mlexplorer.gui.widgets.painting import CENTER, LEFT, RIGHT, draw_cells, draw_text, font, ramp, shade
from mlexplorer.gui.widgets.sheet import SheetView
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.scenes.sequences.attention import Attention, attention, row_by_hand
from mlexplorer.workspace.arrangement import Choices
from mlexplorer.workspace.csv_export import as_number

_LINE, _SIDE, _BELOW, _LARGEST_SMALL, _LARGEST_CELL, _NUMBERED = 16, 150, 160, 62, 64, 22


class Places(NamedTuple):
    heads: dict[tuple[int, int], QRectF]
    matrix: QRectF
    side: QRectF | None


class AttentionView(PromptedView):
    name, title, rank = "attention", "Attention", 1
    summary = "Which earlier characters each head looks at."
    is_main = is_tall = True
    scene: Attention

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.head_off = toggle("Head off", self._switch_head, "Leave out the chosen head, and see what breaks.")
        self.positions_off = toggle("Positions off", self._switch_positions, "Leave out the positions' embeddings.")
        self.by_hand = button(
            "By hand", partial(self.wants_view.emit, RowView.name), "Work the chosen row from its vectors.", "quiet"
        )
        for each in self.head_off, self.positions_off, self.by_hand:
            self.tools.addWidget(each)
        self.setToolTip(tooltip("Click a small picture to choose its head, and a row to work it by hand."))
        self.setLayout(column(self.field, None, self.note))

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Writes) and ATTENTION in snapshot.model.probes

    def bind(self, snapshot: Snapshot) -> None:
        super().bind(snapshot)
        self.positions_off.setVisible(POSITIONS in self.model.probes)
        self.by_hand.setVisible(RowView.accepts(snapshot))

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(attention, (self.focus.asking, self.focus.head, self.focus.position))

    def draw(self, snapshot: Snapshot, scene: Any) -> None:
        super().draw(snapshot, scene)
        ablation = self.focus.asking.ablation
        self.head_off.setChecked(self.scene.head in ablation.heads)
        self.positions_off.setChecked(ablation.positions)
        self.say(self.scene.remark)

    def release(self) -> None:
        """With its switches out of sight, nothing stays off."""
        self._switch(Ablation())

    def choices(self) -> Choices:
        ablation = self.focus.asking.ablation
        own: Choices = {
            "head": [*self.focus.head],
            "position": self.focus.position,
            "positions_off": ablation.positions,
        }
        return super().choices() | own | {"heads_off": [[*head] for head in sorted(ablation.heads)]}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        super().restore(choices, snapshot)
        position, off = choices.get("position"), choices.get("heads_off")
        self.focus.set(head=_head(choices.get("head")) or (0, 0))
        self.focus.set(position=position if isinstance(position, int) and position >= 0 else None)
        heads = frozenset(filter(None, map(_head, off if isinstance(off, list) else ())))
        self._switch(Ablation(heads, choices.get("positions_off") is True))

    def table(self) -> list[list[str]]:
        if not (scene := self.scene):
            return []
        rows = zip(scene.names, scene.weights[scene.head], strict=True)
        return [["", *scene.names], *([name, *map(as_number, weights)] for name, weights in rows)]

    def places(self) -> Places:
        box, px, (layers, heads, length, _) = self.between(), theme().px, self.scene.weights.shape
        pitch = min((box.height() - px(_LINE)) / heads, px(_LARGEST_SMALL + _LINE))
        small = max(4, min(pitch - px(_LINE if pitch > px(36) else 3), 0.22 * box.width() / layers - px(5)))
        pitch, top = min(pitch, small + px(_LINE + 4)), box.top() + px(_LINE)
        found = {
            (layer, head): QRectF(box.left() + layer * (small + px(6)), top + head * pitch, small, small)
            for layer, head in np.ndindex(layers, heads)
        }
        found = found if layers * heads > 1 else {}
        left = max((each.right() for each in found.values()), default=box.left()) + px(28)
        free = QRectF(QPointF(left, box.top() + px(2 * _LINE + 2)), box.bottomRight() - QPointF(0, 2))
        # The row's table goes where it leaves the larger matrix: beside it, below it, or nowhere.
        beside, below = min(free.width() - px(_SIDE + 10), free.height()), min(free.width(), free.height() - px(_BELOW))
        has_row = self.scene.row is not None and max(beside, below) > px(160)
        width = max(
            1, min(max(beside, below) if has_row else min(free.width(), free.height()), length * px(_LARGEST_CELL))
        )
        matrix = QRectF(free.left(), free.top(), width, width)
        corner = (
            QPointF(matrix.right() + px(14), box.top()) if width <= beside else matrix.bottomLeft() + QPointF(0, px(8))
        )
        side = QRectF(corner, box.bottomRight())
        side.setWidth(min(side.width(), px(_SIDE + 70)))
        return Places(found, matrix, side if has_row else None)

    def paint(self, painter: QPainter) -> None:
        heads, matrix, side = self.places()
        self._paint_heads(painter, heads)
        self._paint_matrix(painter, matrix)
        if side:
            self._paint_row(painter, side)

    def _paint_heads(self, painter: QPainter, boxes: dict[tuple[int, int], QRectF]) -> None:
        look, px = theme(), theme().px
        has_names = (0, 1) not in boxes or boxes[0, 1].top() - boxes[0, 0].bottom() > px(_LINE - 3)
        for (layer, head), box in boxes.items():
            is_chosen, is_wide = (layer, head) == self.scene.head, box.width() > px(38)
            self._paint_weights(painter, box, self.scene.weights[layer, head], (layer, head))
            draw_frame(painter, box, look.model if is_chosen else look.border, 2 if is_chosen else 1)
            name = QRectF(box.left() - 3, box.top() - px(_LINE), box.width() + 6, px(_LINE - 1))
            if head == 0:
                draw_text(painter, name, f"{'layer ' if is_wide else 'L'}{layer + 1}", look.text, CENTER, 11)
            if has_names:
                name.moveTop(box.bottom())
                ink = look.model if is_chosen else look.muted
                draw_text(painter, name, f"{'head ' * is_wide}{head + 1}", ink, CENTER, 11, is_chosen)

    def _paint_weights(self, painter: QPainter, box: QRectF, weights: Array, head: tuple[int, int]) -> None:
        look, is_off = theme(), head in self.focus.asking.ablation.heads
        is_hidden = ~np.tri(len(weights), dtype=bool) & (weights == 0)
        colors = shade(weights, look.muted, 0.25) if is_off else shade(weights, look.accent)
        draw_cells(painter, box, np.where(is_hidden, ramp(look.grid, look.grid)[0], colors))
        if is_off:
            corner = QRectF(box.center().x(), box.top(), box.width() / 2, theme().px(_LINE))
            draw_text(painter, corner, "off", look.model, CENTER, 12, True)

    def _paint_matrix(self, painter: QPainter, box: QRectF) -> None:
        scene, look, px = self.scene, theme(), theme().px
        weights, cell = scene.weights[scene.head], box.width() / len(scene.names)
        self._paint_weights(painter, box, weights, scene.head)
        is_off = scene.head in self.focus.asking.ablation.heads
        draw_frame(painter, box, look.border)
        title = QRectF(box.center().x() - px(60), box.top() - px(2 * _LINE + 2), px(120), px(_LINE))
        draw_text(painter, title, "looks at", look.muted, CENTER, 12)
        size = min(16, max(7, 0.95 * cell / look.text_scale))
        for place, name in enumerate(scene.names if cell > 5 else ()):
            above = QRectF(box.left() + place * cell, box.top() - px(_LINE + 2), cell, px(_LINE))
            beside = QRectF(box.left() - px(20), box.top() + place * cell, px(18), cell)
            draw_token(painter, above, name, look.text, size, True)
            draw_token(painter, beside, name, look.model if place == scene.position else look.text, size, True)
        if cell >= px(_NUMBERED):
            _write_weights(painter, box, weights, is_off)
        if len(weights) > 3 and box.width() > px(170) and not np.triu(weights, 1).any():
            for line, words in enumerate(("the future", "is hidden")):
                corner = QRectF(box.center().x(), box.top() + box.height() / 5, box.width() / 2, px(_LINE))
                draw_text(painter, corner.translated(px(8), (line - 1) * px(_LINE)), words, look.muted, CENTER, 12)
        draw_frame(painter, QRectF(box.left(), box.top() + scene.position * cell, box.width(), cell), look.model, 2)

    def _paint_row(self, painter: QPainter, box: QRectF) -> None:
        scene, look, px, row = self.scene, theme(), theme().px, self.scene.row
        assert row
        room = max(2, int((box.height() - px(88)) // px(20)))
        shown = np.sort(np.argsort(-row.weights, kind="stable")[: room - (len(row.weights) > room)])
        places = [f" at {j + 1}" * (len(shown) < len(row.weights)) for j in range(len(row.weights))]
        lines = [(scene.names[j] + places[j], f"{row.scores[j]:z.2f}", row.weights[j]) for j in shown]
        if others := len(row.weights) - len(shown):
            lines.append((counted(others, "other"), "", max(0, 1 - row.weights[shown].sum())))
        line = QRectF(box.left(), box.top(), box.width(), px(20))
        scores = QRectF(line.left(), 0, 0.64 * line.width(), 0)

        def write(name: str, score: str, weight: str, ink: str, size: int) -> None:
            draw_text(painter, line, name, look.text, LEFT, size, len(name) < 3)
            draw_text(painter, QRectF(line.left(), line.top(), scores.width(), line.height()), score, ink, RIGHT, size)
            draw_text(painter, line, weight, look.accent if name else ink, RIGHT, size, bool(name))
            line.translate(0, line.height())

        draw_text(painter, line, "This row, by hand", look.text, LEFT, 12, True)
        line.translate(0, px(22))
        write("", f"q·k/√{len(row.query)}", "softmax", look.muted, 12)
        line.setHeight(min(px(32), (box.height() - px(88)) / len(lines)))
        for name, score, weight in lines:
            painter.fillRect(QRectF(line.left(), line.top(), line.width(), 1), faded(look.border, 0.7))
            write(name, score, f"{weight:.2f}", look.text, 13)
        painter.fillRect(QRectF(line.left(), line.top(), line.width(), 1), QColor(look.border))
        line.setHeight(px(22))
        draw_text(painter, line.translated(0, 2), "z = Σ softmax × value", look.text)
        mix = ", ".join(f"{value:z.2f}" for value in row.mix[:2]) + ", …" * (len(row.mix) > 2)
        draw_text(painter, line.translated(px(10), px(21)), f"= ({mix})", look.text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, places = self.point(event), self.places() if self.scene else None
        head = places and next((head for head, box in places.heads.items() if box.contains(point)), None)
        if head:
            self.focus.set(head=head)
        elif places and places.matrix.adjusted(-theme().px(20), 0, 0, 0).contains(point):
            share = (point.y() - places.matrix.top()) / places.matrix.height()
            self.focus.set(position=int(share * len(self.scene.names)))
        else:
            event.ignore()

    def _switch(self, ablation: Ablation) -> None:
        self.focus.set(asking=self.focus.asking._replace(ablation=ablation))

    def _switch_head(self) -> None:
        ablation = self.focus.asking.ablation
        self._switch(ablation._replace(heads=ablation.heads ^ {self.scene.head if self.scene else self.focus.head}))

    def _switch_positions(self) -> None:
        self._switch(self.focus.asking.ablation._replace(positions=self.positions_off.isChecked()))


class RowView(SheetView):
    name, title, rank = "attention-row", "Attention, by hand", 19
    summary = "One row of attention, from query and key to the mix of values."
    is_tall = True

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Writes) and snapshot.model.probes.issuperset((ATTENTION, *VECTORS))

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(row_by_hand, (self.focus.asking, self.focus.head, self.focus.position), READABLE)


def _head(saved: object) -> tuple[int, int] | None:
    is_pair = (
        isinstance(saved, list) and len(saved) == 2 and all(type(each) is int and 0 <= each < 99 for each in saved)
    )
    return (saved[0], saved[1]) if is_pair and isinstance(saved, list) else None


def _write_weights(painter: QPainter, box: QRectF, weights: Array, is_off: bool) -> None:
    """There are hundreds, and they fit their cells, so the font and each ink are set only once."""
    look, cell = theme(), box.width() / len(weights)
    is_roomy, is_written = cell > look.px(30), np.tri(len(weights), dtype=bool) | (weights > 0)
    is_dark = (weights > 0.6) & (not is_off)
    painter.setFont(font(look, 13 if cell > look.px(38) else 11, False))
    for ink, cells in (look.muted if is_off else look.text, is_written & ~is_dark), (look.on_accent, is_dark):
        painter.setPen(ink)
        for (i, j), weight in zip(np.argwhere(cells).tolist(), weights[cells].tolist(), strict=True):
            written = f"{weight:.2f}" if is_roomy else f"{weight:.2f}".removeprefix("0")[:3]
            painter.drawText(QRectF(box.left() + j * cell, box.top() + i * cell, cell, cell), CENTER, written)
