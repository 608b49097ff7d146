"""A tree of questions. Pointing at a node shades its region in the data view, and the query's path is lit."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QToolTip

from mlexplorer.core.capabilities.ensembles import ShowsMembers
from mlexplorer.core.capabilities.trees import Branching
from mlexplorer.core.wording import counted
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.data.colors import height_colors
from mlexplorer.gui.views.view import PaintedView
from mlexplorer.gui.widgets.basic import button, clipped, tooltip
from mlexplorer.gui.widgets.painting import CENTER, RIGHT, draw_marker, draw_text, font
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.data.axes import target_span
from mlexplorer.scenes.data.data_picture import Spotlight
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.scenes.trees.diagram import Diagram, Node, region, tree_diagram
from mlexplorer.workspace.arrangement import Choices

_END_WIDTH, _LEAST_LEVEL, _USUAL_LEVEL, _FOOT = 24, 27, 72, 20
_DOT, _ONE_LINE, _TWO_LINES, _WIDEST = 12, 21, 36, 210


class TreeView(PaintedView):
    name, title, rank = "tree", "Tree", 26
    summary = "The questions, with the chosen point's path lit."
    is_tall = uses_query = True
    scene: Diagram | None

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.top = 0
        self.boxes: dict[int, QRectF] = {}
        self._hovered: int | None = None
        self._heights = 0.0, 1.0
        self._up = button("Up", self._climb, "Show the node above this branch too.", "quiet")
        self._whole = button("Whole tree", lambda: self._open(0), "Go back to the root.", "quiet")
        for widget in self._up, self._whole:
            self.tools.addWidget(widget)
            widget.hide()
        self.setAccessibleName("Tree diagram")
        self.setMouseTracking(True)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Branching | ShowsMembers)

    def bind(self, snapshot: Snapshot) -> None:
        super().bind(snapshot)
        self.top, self.boxes, self._hovered = 0, {}, None
        self._heights = target_span(snapshot.table)

    def request(self, snapshot: Snapshot) -> Scene:
        px = theme().px
        room = (
            max(2, int(self.room.width() / px(_END_WIDTH))),
            max(2, int((self.room.height() - px(_FOOT)) / px(_LEAST_LEVEL))),
        )
        return Scene(tree_diagram, (self.focus.query, self.top, *room), READABLE)

    def draw(self, snapshot: Snapshot, scene: Diagram) -> None:
        super().draw(snapshot, scene)
        for widget in self._up, self._whole:
            widget.setVisible(scene.above is not None)
        if self._hovered not in scene.nodes:
            self._hover(None)
        self._lay_out()

    def choices(self) -> Choices:
        return {"top": self.top}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        top = choices.get("top")
        self._open(top if isinstance(top, int) and top > 0 else 0)

    def release(self) -> None:
        self._hover(None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()
        self.wants_scene.emit()

    def _lay_out(self) -> None:
        """Every node starts as a dot. Those on the path, then the largest, grow into a box where there is room."""
        if not self.scene:
            return
        px, nodes, path = theme().px, self.scene.nodes, self.scene.path
        levels = 1 + max(node.level for node in nodes.values())
        step = min(px(_USUAL_LEVEL), (self.room.height() - px(_FOOT)) / levels)
        height, metrics = px(_TWO_LINES if step >= px(52) else _ONE_LINE), QFontMetricsF(font(theme(), 12, False))
        self.boxes = {
            n: QRectF(
                node.across * self.room.width() - px(_DOT) / 2,
                (node.level + 0.5) * step - px(_DOT) / 2,
                px(_DOT),
                px(_DOT),
            )
            for n, node in nodes.items()
        }
        for node in sorted(nodes.values(), key=lambda node: (node.number not in path, -node.rows)):
            middle = self.boxes[node.number].center()
            others = [box for n, box in self.boxes.items() if nodes[n].level == node.level and n != node.number]
            left = max([1.0, *(box.right() + 3 for box in others if box.center().x() < middle.x())])
            right = min([self.room.width() - 1.0, *(box.left() - 3 for box in others if box.center().x() > middle.x())])
            lines = [node.text, counted(node.rows, "row")] if height > px(_ONE_LINE) else [node.text]
            wanted = min(max(map(metrics.horizontalAdvance, lines)) + px(10), px(_WIDEST))
            if (width := min(wanted, right - left)) >= min(wanted, px(120)):
                start = min(max(middle.x() - width / 2, left), right - width)
                self.boxes[node.number] = QRectF(start, middle.y() - height / 2, width, height)

    def paint(self, painter: QPainter) -> None:
        assert self.scene
        look, scene = theme(), self.scene
        for node in sorted(scene.nodes.values(), key=lambda node: node.number in scene.path):
            if node.parent is not None:
                self._paint_branch(painter, node, scene.nodes[node.parent], node.number in scene.path)
        for node in scene.nodes.values():
            self._paint_node(painter, node, node.number in scene.path, node.number == scene.newest)
        foot = QRectF(0, self.room.height() - look.px(_FOOT), self.room.width(), look.px(_FOOT))
        painter.setPen(look.pen(look.model, 3))
        painter.drawLine(QPointF(0, foot.center().y()), QPointF(look.px(16), foot.center().y()))
        key = foot.adjusted(look.px(21), 0, -look.px(125), 0)
        draw_text(painter, key, "the query's path · yes goes left", look.muted, size=12)
        draw_text(painter, foot, scene.summary, look.muted, RIGHT, 12)
        if len(scene.nodes) == 1 and not scene.top:
            line = QRectF(0, look.px(_USUAL_LEVEL), self.room.width(), look.px(20))
            draw_text(painter, line, "No question yet: every row is in one leaf.", look.muted, CENTER)

    def _paint_branch(self, painter: QPainter, node: Node, parent: Node, is_lit: bool) -> None:
        look, above, box = theme(), self.boxes[parent.number], self.boxes[node.number]
        start = QPointF(parent.across * self.room.width(), above.bottom())  # a box may have been pushed aside
        end = QPointF(node.across * self.room.width(), box.top())
        is_yes, color = node.is_yes, look.model if is_lit else look.muted
        if parent.number == self._hovered:
            color = look.positive if is_yes else look.negative
        is_bold = is_lit or parent.number == self._hovered
        painter.setPen(look.pen(color, 3) if is_bold else look.pen(color, 1.2, 0.6))
        painter.drawLine(start, end)
        if node.level == 1 and end.y() - start.y() > look.px(14):
            middle = (start + end) / 2
            place = QRectF(middle.x() - look.px(13), middle.y() - look.px(7), look.px(26), look.px(14))
            painter.fillRect(place, QColor(look.card))
            draw_text(painter, place, "yes" if is_yes else "no", color, CENTER, 12)

    def _paint_node(self, painter: QPainter, node: Node, is_lit: bool, is_newest: bool) -> None:
        look, box, is_leaf = theme(), self.boxes[node.number], node.feature is None
        is_hovered, color = node.number == self._hovered, self._color(node)
        pen = look.pen(look.muted, 1, 0.6)
        if is_hovered or is_lit:
            pen = look.pen(look.text if is_hovered else look.model, 2)
        if node.folded:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(look.muted, 0.45))
            tip = QPointF(box.center().x(), box.bottom() - 3)
            painter.drawPolygon([tip, tip + QPointF(-look.px(8), look.px(10)), tip + QPointF(look.px(8), look.px(10))])
        painter.setPen(pen)
        painter.setBrush(QColor(look.accent_wash if is_newest else look.card))
        if box.height() <= look.px(_DOT):
            if not is_leaf or is_lit or is_hovered:
                painter.drawEllipse(box.adjusted(-2, -2, 2, 2) if is_leaf else box.adjusted(1, 1, -1, -1))
            if is_leaf:
                draw_marker(painter, box.center(), int(node.values.argmax()), look.px(5), color=color)
            return
        painter.drawRoundedRect(box, 4, 4)
        inner = box.adjusted(1.5, 1.5, -1.5, -1.5)
        if is_leaf:
            painter.fillRect(inner, faded(color, 0.25))
        left, shares = inner.left(), [(color, 1.0)]
        if len(node.values) > 1:
            shares = [(look.class_color(k), share) for k, share in enumerate(node.values.tolist()) if share]
        for ink, share in shares:
            painter.fillRect(QRectF(left, inner.bottom() - 3, share * inner.width(), 3), QColor(ink))
            left += share * inner.width()
        line = QRectF(inner.left(), inner.top(), inner.width(), look.px(15))
        painter.setFont(font(look, 12, False))  # the threshold is at the end, so a long name gives way
        text = painter.fontMetrics().elidedText(node.text, Qt.TextElideMode.ElideMiddle, int(line.width()))
        draw_text(painter, line, text, look.text, CENTER, 12)
        if box.height() > look.px(_ONE_LINE):
            draw_text(painter, line.translated(0, look.px(14)), counted(node.rows, "row"), look.muted, CENTER, 11)

    def _color(self, node: Node) -> str:
        if len(node.values) > 1:
            return theme().class_color(int(node.values.argmax()))
        return QColor(int(height_colors(node.values, self._heights)[0])).name()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._node_at(self.point(event)))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        node = self._node_at(self.point(event))
        if self.scene and node is not None and self.scene.nodes[node].feature is not None:
            self._open(node)

    def _node_at(self, position: QPointF) -> int | None:
        return next((n for n, box in self.boxes.items() if box.adjusted(-3, -3, 3, 6).contains(position)), None)

    def _climb(self) -> None:
        if self.scene and self.scene.above is not None:
            self._open(self.scene.above)

    def _open(self, top: int) -> None:
        self.top = top
        self.wants_scene.emit()

    def _hover(self, number: int | None) -> None:
        if number == self._hovered:
            return
        self._hovered, spotlight = number, None
        node = self.scene.nodes[number] if self.scene and number is not None else None
        if node:
            by_answer = bool(self.focus.plane and node.feature in self.focus.plane[0].inputs)
            question = f"{clipped(node.text, 40)}?" if by_answer else "Can reach this node?"
            spotlight = Spotlight(
                question, region, (self.snapshot.table.task.space, node.number, by_answer), ("no", "yes")
            )
        QToolTip.hideText()
        self.setToolTip(tooltip(node.details if node else ""))
        self.setCursor(Qt.CursorShape.PointingHandCursor if node and node.feature else Qt.CursorShape.ArrowCursor)
        self.focus.set(spotlight=spotlight)
        self.update()
