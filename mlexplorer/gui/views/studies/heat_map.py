"""The validation score for each pair of values of two settings."""

from math import isfinite
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from mlexplorer.core.wording import number, percent
from mlexplorer.engine.studies.sweep_axes import SweepAxis
from mlexplorer.engine.studies.trials import baseline_of
from mlexplorer.engine.sweep import Sweep
from mlexplorer.gui.plot.key import Entry, Key
from mlexplorer.gui.widgets.basic import column, tooltip
from mlexplorer.gui.widgets.painting import CENTER, RIGHT, draw_text
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.studies.study_words import trial_readout


class HeatMap(QWidget):
    """The first setting runs across, and the second up."""

    picked = Signal(object)
    """The index of a trial."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Heat map")
        self.setMouseTracking(True)
        self.key = Key()
        self.setLayout(column(self.key, None))
        self.axes: tuple[SweepAxis, ...] = ()
        self.result: Sweep | None = None
        self._current: dict[str, Any] = {}

    def show_sweep(self, axes: tuple[SweepAxis, ...], result: Sweep | None, current: dict[str, Any]) -> None:
        self.axes, self.result, self._current, look = axes, result, current, theme()
        entries = []
        if result and result.best():
            baseline = result.measure.show(baseline_of(result.trials))
            entries = [Entry(f"validation {result.measure.label}, more color is better; baseline {baseline}", "")]
            entries += [Entry(result.standing, "solid", look.live), Entry("open model", "solid", look.model)]
        self.key.show_entries(entries)
        self.update()

    def cell(self, index: int) -> QRectF:
        (across, up), area = (len(axis.values) for axis in self.axes), self._area()
        width, height = area.width() / across, area.height() / up
        return QRectF(area.left() + index // up * width, area.bottom() - (index % up + 1) * height, width, height)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.axes:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.fillRect(self._area(), faded(theme().grid, 0.7))
                if self.result:
                    self._paint_cells(painter, self.result)
                self._paint_axes(painter)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        index, text = self._index_at(event.position()), ""
        if self.result and index is not None:
            trial = self.result.trials[index]
            text = f"{self.result.name(trial)}: {trial_readout(trial, self.result.measure)}"
        self.setToolTip(tooltip(text))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (index := self._index_at(event.position())) is not None:
            self.picked.emit(index)

    def _index_at(self, position: QPointF) -> int | None:
        area = self._area() if self.axes else QRectF()
        if not self.result or not area.adjusted(1, 1, -1, -1).contains(position):
            return None
        across, up = (len(axis.values) for axis in self.axes)
        x, y = (position.x() - area.left()) / area.width(), (area.bottom() - position.y()) / area.height()
        return int(x * across) * up + int(y * up)

    def _area(self) -> QRectF:
        px, axis, metrics = theme().px, self.axes[1], QFontMetricsF(theme().font(12))
        widest = max(metrics.horizontalAdvance(axis.control.show(value)) for value in axis.values)
        left, top = px(30) + min(widest + 2, self.width() / 4), self.key.height() + px(4)
        return QRectF(left, top, self.width() - left - px(4), self.height() - top - px(40))

    def _paint_cells(self, painter: QPainter, result: Sweep) -> None:
        """Shades end at the worst quarter, so that one dreadful score does not make all the others look alike."""
        look, best, measure = theme(), result.best(), result.measure
        means = sorted((t.mean() for t in result.trials if isfinite(t.mean())), reverse=measure.higher_is_better)
        top, floor = (means[0], means[len(means) * 3 // 4]) if means else (0, 0)
        for index, trial in enumerate(result.trials):
            box, mean = self.cell(index).adjusted(0.5, 0.5, -0.5, -0.5), trial.mean()
            text: str = trial.status if trial.trouble else ""
            if isfinite(mean):
                share = max(0, (mean - floor) / (top - floor)) if top != floor else float(mean == top)
                painter.fillRect(box, faded(look.validation, 0.03 + 0.55 * share**2))
                text = percent(mean) if measure.is_share else number(mean, 3)
            if box.height() > look.px(14) and box.width() > look.px(36):
                size = 13 if box.width() > look.px(60) else 11
                draw_text(painter, box, text, look.muted if trial.trouble else look.text, CENTER, size, trial is best)
            for marked, color, inset in (trial is best, look.live, 1), (trial.settings == self._current, look.model, 4):
                if marked:
                    painter.setPen(look.pen(color, 2.5))
                    painter.drawRect(box.adjusted(inset, inset, -inset, -inset))

    def _paint_axes(self, painter: QPainter) -> None:
        look, px, area, (across, up) = theme(), theme().px, self._area(), self.axes
        first = self.cell(0)
        stride = 1 + int(px(36) / first.width())
        for index in range(0, len(across.values), stride):
            middle, width = self.cell(index * len(up.values)).center().x(), first.width() * stride
            box = QRectF(middle - width / 2, area.bottom(), width, px(20))
            draw_text(painter, box, across.control.show(across.values[index]), look.muted, CENTER, 12)
        for index in range(0, len(up.values), 1 + int(px(14) / first.height())):
            box = QRectF(px(22), self.cell(index).center().y() - px(9), area.left() - px(28), px(18))
            draw_text(painter, box, up.control.show(up.values[index]), look.muted, RIGHT, 12)
        draw_text(
            painter, QRectF(area.left(), area.bottom() + px(20), area.width(), px(18)), across.name, look.text, CENTER
        )
        painter.translate(0, area.bottom())
        painter.rotate(-90)
        draw_text(painter, QRectF(0, 0, area.height(), px(18)), up.name, look.text, CENTER)
