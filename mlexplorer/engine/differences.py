"""What sets runs apart, in words."""

from collections.abc import Sequence
from functools import lru_cache

from mlexplorer.core.wording import NO_VALUE, listed
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.stages import Stage
from mlexplorer.engine.table_problem import TableProblem


def describe(snapshot: Snapshot) -> dict[str, str]:
    """Every setting that applies, by its label."""
    experiment = snapshot.experiment
    changes = {"Changes": "; ".join(f"{mark.text} at {mark.step:,}" for mark in snapshot.marks[-2:]) or "none"}
    threshold = {"Threshold": str(snapshot.threshold or "usual")}
    return _stage_settings(snapshot.stage) | _setup(experiment) | threshold | changes


def differences(snapshots: Sequence[Snapshot]) -> dict[str, list[str]]:
    """For each setting on which the runs disagree, its value in each."""
    described = [describe(snapshot) for snapshot in snapshots]
    labels = dict.fromkeys(label for settings in described for label in settings)
    table = {label: [settings.get(label, NO_VALUE) for settings in described] for label in labels}
    return {label: values for label, values in table.items() if len(set(values)) > 1}


def run_name(run: Snapshot, beside: Snapshot) -> str:
    """The first thing that sets it apart."""
    for label, (value, _) in differences([run, beside]).items():
        if value != NO_VALUE and label != "Changes":
            return value if label in ("Model", "Optimizer") else f"{label.lower()} {value}"
    return f"pinned at {run.learner.step_name} {run.step:,}"


@lru_cache(maxsize=8)
def _stage_settings(stage: Stage) -> dict[str, str]:
    learner = stage.learner
    settings = {"Model": learner.title}
    if isinstance(stage.problem, TableProblem):
        choice = stage.problem.choice
        settings["Features"] = listed([*(choice.columns or ()), *(term.name for term in choice.terms)], most=4)
        settings |= {control.label: control.show(getattr(choice, key)) for key, control in choice.controls().items()}
    return settings | {
        control.label: control.show(getattr(learner, key)) for key, control in learner.applicable().items()
    }


def _setup(experiment: Experiment) -> dict[str, str]:
    move = experiment.last_move(0)
    start = f"by hand ({', '.join(f'{value:.3g}' for value in move.values[:2])})" if move else "usual"
    return {"Split": str(experiment.split), "Seed": str(experiment.seed), "Starting point": start}
