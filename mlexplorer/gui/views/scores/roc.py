"""One threshold, seen three ways: over the scores, on the ROC curve, and as precision against recall."""

from functools import partial

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from mlexplorer.core.arrays import Array, thinned
from mlexplorer.core.model import Classifier
from mlexplorer.core.wording import percent, short
from mlexplorer.engine.experiment import Threshold
from mlexplorer.engine.measures import positive_class
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.plot.key import Entry, Key
from mlexplorer.gui.plot.layers import LineLayer, ShapeLayer, circle
from mlexplorer.gui.plot.plot import Drag, Plot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.studies.generalization_view import CRAMPED, UNTRAINED, GeneralizationView, is_untrained
from mlexplorer.gui.views.studies.plot_row import PlotRow
from mlexplorer.gui.views.view import SCORES
from mlexplorer.gui.widgets.basic import Choice, Slider, button, clipped, column, label, row, tooltip
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.data.axes import Bounds
from mlexplorer.scenes.data.lines import outline
from mlexplorer.scenes.data.rows import visible_parts
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.scenes.scores.thresholds import BINS, Ranking, ranking
from mlexplorer.workspace.arrangement import Choices

_UNIT = Bounds(-0.04, 1.04, -0.04, 1.04)
_MOST_DRAWN, _NOTCHES, _ROOM_FOR_SCORES = 1_500, 100, 440
_USUAL = 0.5
_APPLY = "Use it", "Make the model's scores and predictions cut here."
_RESET = "Back to usual", "Go back to predicting the likeliest class."
_IN_USE = "The model's scores and predictions use this threshold."
_NOT_IN_USE = "The model predicts the likeliest class until you drag the threshold, in any plot."


class HandlePlot(QWidget):
    """A plot with a handle that stands for the threshold."""

    def __init__(self, name: str, x: str, y: str) -> None:
        super().__init__()
        look, self.plot, self.key = theme(), Plot(name, zoomable=False), Key()
        self.baseline = LineLayer(self.plot, look.pen(look.muted, 1.3, dashed=True))
        self.curve = LineLayer(self.plot, look.pen(look.text, 2))
        self.handle = ShapeLayer(self.plot, circle(7), look.pen(look.model, 2.5), look.card, depth=50)
        self.points: Array = np.zeros((0, 2))
        """Where the handle stands at each place of the threshold."""
        self.plot.name_axes(x, y)
        self.plot.set_home(_UNIT)
        self.setLayout(column(self.key, self.plot, spacing=0))


class RocView(GeneralizationView):
    name, title, rank, group = "roc", "ROC and precision-recall", 75, SCORES
    summary = "What each threshold gains and costs."
    is_wide = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        look = theme()
        self.threshold, self._classes = 0.5, tuple[str, ...]()
        self._ranking: Ranking | None = None
        self._score_name = self._hint = ""
        self._gesture: object = None
        self._is_on_trial = False
        """The threshold on screen came with the view's layout, and is not the model's."""
        self.apply = button("", self._apply_or_reset, role="quiet")
        self.positive = Choice("Positive class", "The class that is told from all the others.")
        self.part = Choice("Rows scored", "Which rows the curves are made from.", "quiet")
        self.slider = Slider("Threshold", "A row is called positive if its score is above this.")
        self.slider.setMaximumWidth(look.px(240))
        self.readout = label(wrap=True)
        self.readout.setMinimumHeight(look.px(36))  # or the plots would shift under a drag as it wraps
        self.scores = HandlePlot("Scores by class", "", "")
        self.roc = HandlePlot("ROC curve", "false positive rate", "true positive rate (recall)")
        self.precision = HandlePlot("Precision against recall", "recall", "precision")
        self._bars = LineLayer(self.scores.plot, depth=0.5), LineLayer(self.scores.plot, depth=0.4)
        self.scores.curve.set_pen(look.pen(look.model, 2))
        self.scores.plot.y_axis.scale_kind = "whole"
        self.scores.plot.grab_at = partial(self._grab, self.scores)
        for panel in self.roc, self.precision:
            panel.plot.x_axis.scale_kind = panel.plot.y_axis.scale_kind = "percent"
            panel.plot.grab_at = partial(self._grab, panel)
        self.tools.addWidget(self.part)
        controls = row(label("Positive"), self.positive, label("Threshold"), self.slider, self.apply, None, spacing=8)
        controls.setStretch(3, 3)
        self.scores.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        body = column(controls, self.scores, PlotRow(self.roc, self.precision), self.readout, spacing=4)
        body.setStretch(1, 1)
        body.setStretch(2, 2)
        self.setLayout(body)
        for choice in self.positive, self.part:
            choice.chosen.connect(lambda _: self.wants_scene.emit())
        self.positive.chosen.connect(lambda _: self._give_to_model(None))  # a threshold is for one class
        self.slider.sliderPressed.connect(self._begin_gesture)
        self.slider.valueChanged.connect(lambda value: self._choose(value / _NOTCHES))

    @classmethod
    def objection(cls, snapshot: Snapshot) -> str | None:
        needs = None if isinstance(snapshot.model, Classifier) else "These curves need a model that predicts classes."
        return super().objection(snapshot) or needs

    def bind(self, snapshot: Snapshot) -> None:
        problem, model = snapshot.table, snapshot.model
        assert isinstance(model, Classifier)
        if problem.classes != self._classes:
            self._classes, self._is_on_trial = problem.classes, False
            self.positive.offer(
                list(enumerate(problem.classes)), len(problem.classes) - 1 if positive_class(problem) != 0 else 0
            )
        parts = visible_parts(problem)
        self.part.offer([(part, f"{part.name.lower()} rows") for part in parts], parts[0])
        self._score_name = "probability" if model.has_probabilities else "score"
        self._follow_the_model()
        self._clear("")

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(ranking, (self.part.value, self.positive.value), READABLE)

    def draw(self, snapshot: Snapshot, scene: Ranking | str) -> None:
        if isinstance(scene, str):
            self._clear(scene)
            return
        self._ranking, found, look = scene, scene.thresholds, theme()
        self._hint = UNTRAINED if is_untrained(snapshot) else ""
        self._follow_the_model()
        share = found.positives / (found.positives + found.negatives)
        self.roc.points = np.column_stack([found.false_alarm_rate, found.recall])
        self.precision.points = np.column_stack([found.recall, found.precision])
        some = thinned(len(found.hits), _MOST_DRAWN)
        self.roc.curve.show(self.roc.points[some])
        # In steps, whose area is the average precision. A slanted line would promise what no threshold gives.
        recall, precision = self.precision.points[some].T
        self.precision.curve.show(np.column_stack([np.repeat(recall, 2)[1:-1], np.repeat(precision[1:], 2)]))
        self.roc.baseline.show(np.array([[0.0, 0.0], [1.0, 1.0]]))
        self.precision.baseline.show(np.array([[0, share], [1, share]]))
        for panel, name, value, baseline in (
            (self.roc, "area", found.area, 0.5),
            (self.precision, "average precision", found.average_precision, share),
        ):
            own = Entry(f"{name} {value:.3f}", "solid", look.text)
            panel.key.show_entries([own, Entry(f"baseline {baseline:.3f}", "dashed", look.muted)])
        self._make_room()
        self._draw_scores(scene)
        self._show_threshold()

    def choices(self) -> Choices:
        chosen: Choices = {"positive": self.positive.currentText(), "rows": self.part.currentText()}
        return chosen | {"threshold": self.threshold} if self._is_on_trial else chosen

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        self.positive.setCurrentText(str(choices.get("positive")))
        self.part.setCurrentText(str(choices.get("rows")))
        threshold = choices.get("threshold")
        if isinstance(threshold, int | float) and _UNIT.left <= threshold <= 1 and threshold != _USUAL:
            self.threshold, self._is_on_trial = threshold, True
        self._follow_the_model()
        self._show_threshold()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._make_room()

    def _make_room(self) -> None:
        self.scores.setVisible(self.height() > theme().px(_ROOM_FOR_SCORES))
        self.readout.setVisible(self.height() >= theme().px(CRAMPED) or not self._ranking)

    def _clear(self, reason: str) -> None:
        self._ranking = None
        self.readout.setText(reason)
        self._make_room()
        for panel in self.scores, self.roc, self.precision:
            panel.plot.cancel_drag()
            panel.key.show_entries([])
            panel.plot.clear_layers()

    def _draw_scores(self, scene: Ranking) -> None:
        look, positive, plot = theme(), self.positive.value, self.scores.plot
        other = 1 - positive if len(self._classes) == 2 else -1
        names = [clipped(self._classes[index], 20) if index >= 0 else "the rest" for index in (positive, other)]
        colors = look.class_color(positive), look.class_color(other)
        for layer, counts, color in zip(self._bars, scene.counts, colors, strict=True):
            layer.item.setBrush(faded(color, 0.35))
            layer.show(outline(BINS, counts), look.pen(color, 1.2))
        highest = 1.1 * max(scene.thresholds.positives, scene.thresholds.negatives)
        while highest / 2 > 1.1 * np.max(scene.counts):  # in jumps, so that the axis holds still in between
            highest /= 2
        plot.set_home(Bounds(_UNIT.left, _UNIT.right, 0, highest))
        entries = tuple(Entry(name, "solid", color) for name, color in zip(names, colors, strict=True))
        if entries != self.scores.key.entries:
            self.scores.key.show_entries(entries)
            plot.name_axes(f"{self._score_name} of {names[0]}", "rows")

    def _follow_the_model(self) -> None:
        """Its newest threshold, which under a drag is ahead of the frame's."""
        own = self.session.experiment.threshold
        if own and own.positive in self._classes:
            self.threshold, self._is_on_trial = own.value, False
            if self.positive.currentText() != own.positive:
                self.positive.setCurrentText(own.positive)
                self.wants_scene.emit()
        elif not self._is_on_trial:
            self.threshold = _USUAL
        text, tip = _RESET if own else _APPLY
        self.apply.setText(text)
        self.apply.setAccessibleName(text)
        self.apply.setToolTip(tooltip(tip))
        self.apply.setVisible(bool(own) or self._is_on_trial)

    def _begin_gesture(self) -> None:
        self._gesture = object()

    def _choose(self, value: float) -> None:
        self._give_to_model(Threshold(positive=self._classes[self.positive.value], value=value), self._gesture)

    def _apply_or_reset(self) -> None:
        self._begin_gesture()
        self._choose(self.threshold) if self._is_on_trial else self._give_to_model(None)

    def _give_to_model(self, threshold: Threshold | None, gesture: object = None) -> None:
        self._is_on_trial = False
        self.session.apply(self.session.experiment.edit(threshold=threshold), "threshold", gesture=gesture)
        self._follow_the_model()
        self._show_threshold()

    def _show_threshold(self) -> None:
        threshold = self.threshold
        self.slider.show_value(round(threshold * _NOTCHES), _NOTCHES)
        if not self._ranking:
            return
        found, top = self._ranking.thresholds, self.scores.plot.home.top
        place = found.place_of(threshold)
        self.scores.curve.show(np.array([[threshold, 0], [threshold, top]]))
        self.scores.handle.show(np.array([[threshold, top / 2]]))
        for panel in self.roc, self.precision:
            panel.handle.show(panel.points[place : place + 1])
        hits, alarms, rows = int(found.hits[place]), int(found.false_alarms[place]), found.positives + found.negatives
        precision = f"precision {percent(hits / (hits + alarms))}" if place else "no precision to speak of"
        self.readout.setText(
            f"Above {short(threshold, 3)}: {hits:,} of {found.positives:,} {self._classes[self.positive.value]} "
            f"found (recall {percent(hits / found.positives)}), {alarms:,} of {found.negatives:,} others mistaken "
            f"for it, {precision}. Accuracy {percent((hits + found.negatives - alarms) / rows)}; always giving the "
            f"commoner answer scores {percent(max(found.positives, found.negatives) / rows)}. "
            f"{self._hint or (_IN_USE if self.session.experiment.threshold else _NOT_IN_USE)}"
        )

    def _grab(self, panel: HandlePlot, x: float, y: float) -> Drag:
        self._begin_gesture()

        def move(x: float, y: float) -> None:
            if panel is self.scores:
                self._choose(min(max(x, 0.0), 1.0))
            elif self._ranking:
                place = int(panel.plot.distances(panel.points, x, y).argmin())
                self._choose(self._ranking.thresholds.threshold_at(place))

        move(x, y)
        return Drag(move)
