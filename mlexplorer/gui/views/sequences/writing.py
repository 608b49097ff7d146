"""What the model writes from the same draws, at earlier steps and now."""

from itertools import groupby
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent, QTextCharFormat, QTextLayout, QTextOption

from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.sequences.prompt import PromptedView
from mlexplorer.gui.widgets.basic import IN_FIGURES, column, label, tooltip
from mlexplorer.gui.widgets.painting import LEFT, draw_text, font
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.scene import Scene
from mlexplorer.scenes.sequences.writing import COPIED_STRETCH, Sample, Writing, writing

_LINE, _LETTER, _MOST_STEPS, _PERIOD = 21, 9.5, 4, 0.25


class WritingView(PromptedView):
    name, title, rank = "writes", "What it writes", 6
    summary = "Samples from the same draws, at earlier steps and now."
    reads_prompt = False
    scene: Writing

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.key = label("gray: copied from the training text", "muted")
        self.key.setProperty(IN_FIGURES, True)
        self.key.setToolTip(tooltip(f"A whole item; or in running text, {COPIED_STRETCH} characters or more."))
        self.tools.addWidget(self.key)
        self.setToolTip(tooltip("Every step is given the same random draws, so only the model differs."))
        self.setLayout(column(None, self.note))

    def request(self, snapshot: Snapshot) -> Scene:
        text = self.model.task
        if text.has_short_items:
            room = self.room.width() / theme().px(max(100, _LETTER * (text.size / text.rows + 1)))
        else:
            room = self.room.height() / theme().px(2.6 * _LINE)
        earlier = min(max(int(room), 1), _MOST_STEPS) - 1
        return Scene(writing, (self.focus.asking._replace(typed=None), self.focus.temperature, earlier), _PERIOD)

    def draw(self, snapshot: Snapshot, scene: Any) -> None:
        super().draw(snapshot, scene)
        warmth = f"The latest is written at temperature {scene.temperature:.1f}. " * (scene.temperature != 1)
        self.say(f"{warmth}{scene.remark}".strip())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.wants_scene.emit()

    def table(self) -> list[list[str]]:
        rows = zip(*self.scene.samples, strict=True) if self.scene else ()
        return [
            [f"step {step}" for step in self.scene.steps] if self.scene else [],
            *([s.text for s in row] for row in rows),
        ]

    def paint(self, painter: QPainter) -> None:
        scene, look, px, box = self.scene, theme(), theme().px, self.between()
        for place, (step, samples) in enumerate(zip(scene.steps, scene.samples, strict=True)):
            is_now = place == len(scene.steps) - 1
            if self.model.task.has_short_items:
                width = box.width() / max(len(scene.steps), 2 if box.width() > px(360) else 1)
                head = QRectF(box.left() + place * width, box.top(), width - px(8), px(_LINE))
                count = min(len(samples), max(1, int(box.height() // px(_LINE)) - 1))
                height = min(px(_LINE + 10), (box.height() - head.height()) / count)
                cells = [
                    QRectF(head.left(), head.bottom() + row * height, head.width(), height) for row in range(count)
                ]
            else:
                height = box.height() / len(scene.steps)
                head = QRectF(box.left(), box.top() + place * height, px(78), px(_LINE))
                count = min(len(samples), max(1, int(height // px(2.4 * _LINE))))
                cells = [
                    QRectF(head.right(), head.top() + row * height / count, box.right() - head.right(), height / count)
                    for row in range(count)
                ]
            draw_text(painter, head, f"step {step:,}", look.muted, LEFT, 12)
            for cell, sample in zip(cells, samples, strict=False):
                if sample.text:
                    _draw_sample(painter, cell, sample, is_now, wraps=not self.model.task.has_short_items)
                else:
                    draw_text(painter, cell, "(ends at once)", look.muted, LEFT, 11)


def _draw_sample(painter: QPainter, box: QRectF, sample: Sample, is_bold: bool, wraps: bool) -> None:
    look, text = theme(), sample.text.replace("\n", "↵")
    painter.setFont(font(look, 14 if wraps else 15, is_bold))
    if not wraps:
        text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
    layout, option, start, ranges = QTextLayout(text, painter.font()), QTextOption(), 0, []
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere if wraps else QTextOption.WrapMode.NoWrap)
    layout.setTextOption(option)
    for is_copied, run in groupby(zip(sample.is_copied, text, strict=False), key=lambda pair: pair[0]):
        span, style = QTextLayout.FormatRange(), QTextCharFormat()
        style.setForeground(faded(look.muted, 0.6) if is_copied else QColor(look.text))
        units = len("".join(character for _, character in run).encode("utf-16-le", "surrogatepass")) // 2
        span.start, span.length, span.format = start, units, style
        start += units
        ranges.append(span)
    layout.setFormats(ranges)
    layout.beginLayout()
    pitch = painter.fontMetrics().height()
    for row in range(max(1, int(box.height() // pitch))):
        if not (line := layout.createLine()).isValid():
            break
        line.setLineWidth(box.width())
        line.setPosition(QPointF(0, row * pitch + 2))
    layout.endLayout()
    layout.draw(painter, box.topLeft())
