"""The regularization path: L1 beside L2."""

import math
from functools import partial

import numpy as np
from PySide6.QtWidgets import QSizePolicy, QWidget

from mlexplorer.core.wording import number, short
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.penalty_path import KEYS, KINDS, Paths, has_path, penalty_paths
from mlexplorer.engine.studies.sweep_axes import basis
from mlexplorer.engine.studies.trials import baseline_of
from mlexplorer.gui.plot.key import Entry, Key
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.studies.chart import Chart, Series, failures
from mlexplorer.gui.views.studies.results import Study
from mlexplorer.gui.views.studies.study_view import StudyView
from mlexplorer.gui.widgets.basic import Choice, clipped, column
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.data.axes import span
from mlexplorer.scenes.studies.study_words import trial_readout
from mlexplorer.workspace.arrangement import Choices

_TITLES, _NORMS = {"l1": "L1 (lasso)", "l2": "L2 (ridge)"}, {"l1": "norm Σ|w|", "l2": "norm √Σw²"}
_BELOW = [("norm", "norm below"), ("scores", "scores below")]
_MORALS = {"l1": "L1 (lasso) sets coefficients to exactly zero", "l2": "L2 (ridge) shrinks them, but none to zero"}
_MOST_DRAWN = 60


class PenaltyPathView(StudyView):
    name, title, rank = "penalty-path", "Regularization path", 73
    summary = "Coefficients against the penalty, L1 beside L2."
    is_wide = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.weights = {kind: Chart(f"Coefficients under {_TITLES[kind]}") for kind in KINDS}
        self.summaries = {kind: Chart(f"Summary under {_TITLES[kind]}") for kind in KINDS}
        self.key = Key()
        self.below = Choice("Lower plots", "Show the size of all the coefficients together, or the scores.", "quiet")
        self.below.offer(_BELOW, "norm")
        self.below.chosen.connect(self.replan)
        self.tools.addWidget(self.below)
        self.controls.addWidget(self.key)
        halves = []
        for kind in KINDS:
            half, layout = QWidget(), column(spacing=2)
            for chart, stretch in (self.weights[kind], 3), (self.summaries[kind], 2):
                chart.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
                chart.picked.connect(partial(self._load, kind))
                layout.addWidget(chart, stretch)
            half.setLayout(layout)
            halves.append(half)
        self.lay_out(*halves)

    @classmethod
    def objection(cls, snapshot: Snapshot) -> str | None:
        needs = f"This needs a linear model with a penalty on its coefficients, which {snapshot.learner.title} is not."
        return super().objection(snapshot) or (None if has_path(snapshot) else needs)

    def plan(self, snapshot: Snapshot) -> Study:
        return Study(penalty_paths, basis(snapshot, KEYS), snapshot.dataset)

    def present(self) -> None:
        result: Paths | None = self.result
        by_norm = self.below.value == "norm" or not result
        for kind in KINDS:
            strengths = result.paths[kind].strengths.tolist() if result else [1e-3, 1.0]
            x_name = f"strength λ of {_TITLES[kind]}"
            self.weights[kind].over(strengths, x_name, "coefficient", log=True)
            lower = result.measure.label if result and not by_norm else _NORMS[kind]
            self.summaries[kind].over(strengths, x_name, lower, log=True)
        self.key.show_entries([])
        if result and result.names:
            self._draw(result, by_norm)

    def notes(self) -> tuple[str, ...]:
        units = ["Coefficients are of the scaled features, as the penalty sees them."] if self.result.is_scaled else []
        failed = [trial.trouble for path in self.result.paths.values() for trial in path.trials if trial.trouble]
        return *units, "Click a strength to load it.", *failed[:1], *self.result.notes

    def choices(self) -> Choices:
        return {"below": self.below.value}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        self.below.offer(_BELOW, "scores" if choices.get("below") == "scores" else "norm")
        self.replan()

    def _draw(self, result: Paths, by_norm: bool) -> None:
        look, own = theme(), dict(self.snapshot.learner)
        everything = np.concatenate([path.weights for path in result.paths.values()])
        largest = np.argsort(-np.nan_to_num(np.abs(everything)).max(axis=0), kind="stable")[:_MOST_DRAWN].tolist()
        named = [(ink, style) for style in ("solid", "dashed") for ink in look.pins]
        styles = dict(zip(largest, [*named, *[(look.border, "solid")] * _MOST_DRAWN], strict=False))
        entries = [Entry(clipped(result.names[j], 22), styles[j][1], styles[j][0]) for j in largest[: len(named)]]
        if others := len(largest) - len(entries):
            entries.append(Entry(f"next {others} largest", "solid", look.border))
        self.key.show_entries(entries)
        for kind, path in result.paths.items():
            upper, lower = self.weights[kind], self.summaries[kind]
            lines = [
                Series("", ink, path.weights[:, j], dashed=style == "dashed", dotted=False)
                for j, (ink, style) in styles.items()
            ]
            upper.show_series(lines[::-1], span(np.append(everything, 0)), entries=[Entry(_MORALS[kind], "")])
            if by_norm:
                lower.show_series([Series("", look.text, path.norms)], span(np.append(path.norms, 0)))
            else:
                scores = [Series.of(path.trials, "train"), Series.of(path.trials)]
                lower.show_scores(scores, result.measure, baseline_of(path.trials))
            strength = own["strength"] if own["penalty"] == kind else 0
            readouts = [_readout(result, kind, index) for index in range(len(path.trials))]
            for chart in upper, lower:
                chart.mark(current=math.log10(strength) if strength else None, failed=failures(path.trials))
                chart.readouts = readouts
            if strength in path.strengths:
                self.verdict.setText(readouts[path.strengths.tolist().index(strength)])

    def _load(self, kind: str, index: int) -> None:
        if self.result and (trial := self.result.paths[kind].trials[index]).status == "scored":
            self.load(trial.settings, "penalty")


def _readout(result: Paths, kind: str, index: int) -> str:
    path = result.paths[kind]
    trial, weights = path.trials[index], path.weights[index]
    size = f"{np.count_nonzero(weights):,} of {len(weights):,} not zero, norm {number(path.norms[index])}; "
    scores = trial_readout(trial, result.measure).rstrip(".")
    return f"{kind.upper()}, λ = {short(path.strengths[index])}: {size if trial.scores else ''}{scores}."
