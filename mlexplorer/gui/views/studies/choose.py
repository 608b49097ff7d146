"""Four ways to choose a setting, from the one that misleads to cross-validation."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from mlexplorer.core.errors import InputError
from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.sealed import final_score, model_key
from mlexplorer.engine.studies.sweep_axes import basis, with_values
from mlexplorer.engine.studies.trials import Score
from mlexplorer.engine.sweep import NO_VALIDATION, sweep
from mlexplorer.gui.runtime.jobs import Job
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.studies.chart import Chart
from mlexplorer.gui.views.studies.pickers import AxisPicker, FoldChoice, axes_of
from mlexplorer.gui.views.studies.results import Study
from mlexplorer.gui.views.studies.seal import Seal
from mlexplorer.gui.views.studies.strip import Segment, Strip
from mlexplorer.gui.views.studies.sweeping import SweepingView, draw_sweep
from mlexplorer.gui.widgets.basic import button, row, toggle, tooltip
from mlexplorer.scenes.studies.study_words import Way, verdict_by
from mlexplorer.workspace.arrangement import Choices

_WAYS: dict[Way, tuple[str, str]] = {
    "training": ("Training data", "Choose by the score on the rows that the model was fitted to."),
    "validation": ("Validation", "Fit on the training rows, and choose by the validation rows."),
    "test": ("Validation + test", "Choose by the validation rows, and judge the winner once on the test rows."),
    "folds": ("k-fold", "Let each fold validate in turn, and choose by the mean."),
}
_VALUES = 12


class ChooseView(SweepingView):
    name, title, rank = "choose", "Choose a setting", 70
    summary = "By training data, validation, test or k-fold."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.way: Way = "validation"
        self.fold: int | None = None
        self._followed_fold: tuple[int, int] | None = None
        self._revealing: Job | None = None
        self.ways = {way: toggle(text, partial(self._use, way), tip, "chip") for way, (text, tip) in _WAYS.items()}
        self.picker, self.folds = AxisPicker("Vary", "Setting"), FoldChoice(holdout=False)
        self.strip, self.chart = Strip(), Chart(self.title)
        self.seal = Seal(session, self._reveal, "Score the winner on the test rows. Every look is counted.")
        self._steppers = QWidget()
        back = button("◂", partial(self._step, -1), "Go back one fold.", "quiet")
        forward = button("▸", partial(self._step, 1), "Go on to the next fold.", "quiet")
        back.setAccessibleName("Previous fold")
        forward.setAccessibleName("Next fold")
        self._steppers.setLayout(row(back, forward, spacing=0))
        strip = row(self.strip, self._steppers, spacing=2)
        strip.setStretch(0, 1)
        self.tools.addWidget(self.folds)
        self.controls.addLayout(row(*self.ways.values(), None, spacing=4))
        self.controls.addWidget(self.picker)
        self.controls.addLayout(strip)
        self.footer.addWidget(self.seal)
        self.lay_out(self.chart)
        self.picker.changed.connect(self.run)
        self.folds.chosen.connect(lambda _: self._use("folds"))
        self.strip.picked.connect(self._pick_fold)
        self.chart.picked.connect(self.load_trial)

    def plan(self, snapshot: Snapshot) -> Study:
        if snapshot.experiment.split.fold != self._followed_fold:  # as after an undo, too
            self._followed_fold, self.fold = snapshot.experiment.split.fold, None
            if self._followed_fold:
                self.way = "folds"
                self.folds.restore(self._followed_fold[1])
                self.fold = self._followed_fold[0] if self.folds.value == self._followed_fold[1] else None
        axes = axes_of(snapshot, [self.picker], _VALUES)
        if self.way in ("validation", "test") and not self._has_validation_rows():
            raise InputError(NO_VALIDATION)
        folds = self.folds.value if self.way == "folds" else 1
        return Study(sweep, basis(snapshot, [axes[0].key]), snapshot.dataset, (axes, folds))

    def present(self) -> None:
        for way, chip in self.ways.items():
            chip.setChecked(way == self.way)
        for widget in self.folds, self._steppers:
            widget.setVisible(self.way == "folds")
        self.strip.setToolTip(tooltip("Click a fold to let it validate." if self.way == "folds" else ""))
        self.strip.show_segments(self._segments())
        self.seal.setVisible(self.way in ("test", "folds") and self.state != "refused")
        if not self.study or not self.picker.axis:
            return
        by = "train" if self.way == "training" else "validation"
        draw_sweep(self.chart, self.snapshot, self.picker.axis, self.result, by, self.fold)
        has_winner = self.state == "done" and bool(self.result.best())
        score = self.studies.looks.revealed.get(self._winner_key(), "") if has_winner else ""
        self.seal.show_state(self.snapshot, has_winner and not score, score)
        if self.state == "done":
            self.verdict.setText(verdict_by(self.way, self.result))

    def release(self) -> None:
        super().release()
        if self._followed_fold:
            QTimer.singleShot(0, self.session, partial(_close_fold, self.session, self.window()))
        if self._revealing:
            self._revealing.cancel()

    def choices(self) -> Choices:
        return {"way": self.way, "folds": self.folds.value, "vary": self.picker.choices()}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        self.way = next((way for way in _WAYS if way == choices.get("way")), self.way)
        self.folds.restore(choices.get("folds"))
        self.picker.restore(choices.get("vary"))
        self.fold = self._followed_fold = None
        self.replan()

    def _has_validation_rows(self) -> bool:
        split = self.snapshot.experiment.split
        return bool(split.validation if split.fold else len(self.snapshot.table.rows(Part.VALIDATION)))

    def _segments(self) -> list[Segment]:
        split = self.snapshot.experiment.split
        judges = self.way in ("test", "folds")
        test = Segment(split.test, "test" if judges else "unused", "test", "judges" if judges else "not used")
        if self.way == "training":
            held_out = Segment(split.validation, "unused", "validation", "no say")
            return [Segment(split.train, "train", "train", "fits, and chooses too"), held_out, test]
        if self.way != "folds":
            validation = Segment(split.validation, "validation", "validation", "chooses")
            return [Segment(split.train, "train", "train", "fits"), validation, test]
        best = self.result.best() if self.state == "done" else None
        count, segments = self.folds.value, []
        if is_timed := self.snapshot.table.split.by == "time":  # the earliest rows have no past to be predicted from
            segments.append(Segment((100 - split.test) / (count + 1), "train", "earliest", "fits"))
        for fold in range(count):
            role = "validation" if self.fold in (None, fold) else "train"
            if is_timed and self.fold is not None and fold > self.fold:
                segments.append(Segment((100 - split.test) / (count + 1), "unused", f"fold {fold + 1}", "later"))
                continue
            score = self.result.measure.show(best.values()[fold]) if best else ""
            segments.append(
                Segment(
                    (100 - split.test) / (count + is_timed),
                    role,
                    f"fold {fold + 1}",
                    "fits" if role == "train" else score,
                )
            )
        return [*segments, test]

    def _use(self, way: Way) -> None:
        self.way = way
        self._show_fold(None)
        self.run()

    def _step(self, by: int) -> None:
        """Round through all the folds together, and then each alone."""
        places = [None, *range(self.folds.value)]
        self._show_fold(places[(places.index(self.fold) + by) % len(places)])

    def _pick_fold(self, index: int) -> None:
        index -= self.snapshot.table.split.by == "time"
        if self.way == "folds" and 0 <= index < self.folds.value:
            self._show_fold(None if index == self.fold else index)

    def _show_fold(self, fold: int | None) -> None:
        """The open experiment takes on that fold, so that every other view shows it too."""
        self.fold = fold
        # With points placed by hand, or rows filtered out, the open experiment would be cut into other folds.
        can_follow = not (self.snapshot.table.is_edited or self.snapshot.table.choice.is_filtered)
        wanted = None if fold is None or not can_follow else (fold, self.folds.value)
        _open_fold(self.session, wanted)
        self.replan()

    def _winner_key(self) -> str:
        assert self.study
        winner = with_values(self.study.experiment, self.result.best().settings)
        return model_key(winner, self.study.dataset, "all folds" if self.way == "folds" else "training rows")

    def _reveal(self) -> None:
        study, best, name = self.study, self.result.best(), self.result.name(self.result.best())
        assert study
        refit, measure, key = self.way == "folds", self.result.measure, self._winner_key()

        def show(score: Score) -> None:
            if study == self.study:
                whose = f"{name}, fitted to all the folds" if refit else name
                scores = f"{measure.show(score.validation)} (baseline {measure.show(score.baseline)})"
                self.studies.count_look(study.dataset, key, f"Test {measure.label} of {whose}: {scores}.")
                self.present()

        if self._revealing:
            self._revealing.cancel()
        work = partial(final_score, study.experiment, study.dataset, best.settings, refit)
        self._revealing = self.session.jobs.start("Fitting the winner", work, show)


def _open_fold(session: Session, fold: tuple[int, int] | None) -> None:
    experiment = session.experiment
    if fold != experiment.split.fold:
        session.apply(experiment.restarted(session.step).edit(split=experiment.split.edit(fold=fold)), "fold")
        session.train_to_the_end()


def _close_fold(session: Session, window: QWidget) -> None:
    """With no strip on screen, nothing would say that the split is a fold, or lead back from it."""
    if not any(view.study for view in window.findChildren(ChooseView)):
        _open_fold(session, None)
