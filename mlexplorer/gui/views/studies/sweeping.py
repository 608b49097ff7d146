"""What the views of a sweep share: its notes, loading a result, and its curves over one setting."""

from dataclasses import replace

import numpy as np

from mlexplorer.engine.measures import measure_of
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.sweep_axes import SweepAxis, value_in
from mlexplorer.engine.studies.trials import baseline_of
from mlexplorer.engine.sweep import Sweep
from mlexplorer.gui.views.studies.chart import Chart, Series, failures
from mlexplorer.gui.views.studies.study_view import StudyView
from mlexplorer.scenes.studies.study_words import trial_readout


class SweepingView(StudyView):
    """Its `result` is a Sweep."""

    def notes(self) -> tuple[str, ...]:
        failed = [f"{self.result.name(trial)}: {trial.trouble}" for trial in self.result.trials if trial.trouble]
        return "Click a result to load that model.", *failed[:1], *self.result.notes

    def load_trial(self, index: int) -> None:
        if self.result and (trial := self.result.trials[index]).status == "scored":
            self.load(trial.settings, self.result.name(trial))


def draw_sweep(
    chart: Chart,
    snapshot: Snapshot,
    axis: SweepAxis,
    result: Sweep | None,
    by: str = "validation",
    fold: int | None = None,
) -> None:
    """`by` is the part that chooses the best. With a `fold`, its own curve is laid over the mean."""
    chart.over_axis(axis, (result.measure if result else measure_of(snapshot.table)).label)
    if not result:
        return
    trials, best = result.trials, result.best(by)
    series = [Series.of(trials, "train"), Series.of(trials)]
    if by == "train":
        series[1] = replace(series[1], name="unseen rows (no say here)", dashed=True, dotted=False)
    if fold is not None:
        alone = np.array([trial.values()[fold] if trial.scores else np.nan for trial in trials])
        series.append(Series(f"fold {fold + 1} alone", series[1].color, alone, dashed=True, dotted=False))
    chart.show_scores(series, result.measure, baseline_of(trials, "train_baseline" if by == "train" else "baseline"))
    current = chart.position_of(value_in(snapshot, axis.key), axis)
    leader = (trials.index(best), best.mean(by)) if best else None
    chart.mark(leader, current, failures(trials), best_name="chosen" if by == "train" else result.standing)
    chart.readouts = [f"{result.name(trial)}: {trial_readout(trial, result.measure)}" for trial in trials]
