"""What sets runs apart, in words."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from mlexplorer.core.wording import NO_VALUE, listed
from mlexplorer.data.split import Part
from mlexplorer.engine.changes import DataChange
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.stages import Stage
from mlexplorer.engine.table_problem import TableProblem

_NAMES_ITSELF = "Model", "Optimizer"
_MOST_IN_A_NAME = 2


def describe(snapshot: Snapshot) -> dict[str, str]:
    """Every setting that applies, by its label."""
    changes = "; ".join(f"{mark.text} at {mark.step:,}" for mark in snapshot.marks[-2:]) or "none"
    later = {"Threshold": str(snapshot.threshold or "usual"), "Changes": changes}
    return _stage_settings(snapshot.stage) | _setup(snapshot.experiment) | later


def differences(snapshots: Sequence[Snapshot]) -> dict[str, list[str]]:
    """For each setting on which the runs disagree, its value in each. Automatic ones come last."""
    features = _features(snapshots)
    described = [{"Model": "", "Features": own} | describe(run) for run, own in zip(snapshots, features, strict=True)]
    labels = dict.fromkeys(label for settings in described for label in settings)
    table = {label: [settings.get(label, NO_VALUE) for settings in described] for label in labels}
    automatic = set.intersection(*map(_automatic, snapshots))
    return {label: table[label] for label in sorted(table, key=automatic.__contains__) if len(set(table[label])) > 1}


def run_name(run: Snapshot, beside: Snapshot) -> str | None:
    """The first thing that was chosen otherwise for it."""
    for label, (value, _) in differences([run, beside]).items():
        if value != NO_VALUE and label != "Changes":
            return _phrase(label, value)
    return None


def own_name(run: Snapshot) -> str:
    """The model and what was chosen for it, so that it stays true whatever it is later compared with."""
    learner, features = run.experiment.learner.edit(**run.experiment.live_settings(run.step)), run.experiment.features
    chosen = [
        _phrase(control.label, control.show(getattr(owner, key)))
        for owner, controls in ((features, features.controls()), (learner, run.learner.applicable()))
        for key, control in controls.items()
        if getattr(owner, key) != type(owner).model_fields[key].default
    ]
    return ", ".join([learner.name, *chosen[:_MOST_IN_A_NAME]]) if chosen else learner.title


def on_the_same_rows(first: Snapshot, second: Snapshot, part: str) -> bool:
    """Whether their scores on this part can be compared."""
    return _on_the_same_rows(first.stage, second.stage, Part[part.upper()])


@lru_cache(maxsize=16)
def _on_the_same_rows(first: Stage, second: Stage, part: Part) -> bool:
    one, two = first.problem, second.problem
    if not isinstance(one, TableProblem) or not isinstance(two, TableProblem):
        return True
    if one.table.names[:1] != two.table.names[:1] or not np.array_equal(rows := one.rows(part), two.rows(part)):
        return False
    if not (one.is_edited or two.is_edited):
        return True
    edited = (
        column.name
        for column in one.table.columns
        if not column.formula and column.kind == two.table.column(column.name).kind == "number"
    )
    names = [*edited, *([one.target_name] if one.target_name and one.classes == two.classes != () else [])]
    return all(np.array_equal(one.table.column(n).values[rows], two.table.column(n).values[rows], True) for n in names)


def _phrase(label: str, value: str) -> str:
    if label == "Features" and value.startswith(("with ", "without ")):
        return value
    return value if label in _NAMES_ITSELF else f"{label.lower()} {value}"


def _automatic(snapshot: Snapshot) -> set[str]:
    """The labels of the learner's settings that were left to the program."""
    typed = dict(snapshot.experiment.learner) | snapshot.experiment.live_settings(snapshot.step)
    return {control.label for key, control in snapshot.learner.controls().items() if typed[key] is None}


def _features(snapshots: Sequence[Snapshot]) -> list[str]:
    """Long lists would all begin alike, so those are told by what each has or lacks."""
    choices = [run.problem.choice if isinstance(run.problem, TableProblem) else None for run in snapshots]
    lists = [[*(c.columns or ()), *(term.name for term in c.terms)] if c else [] for c in choices]
    if max(map(len, lists)) <= _MOST_IN_A_NAME:
        return [listed(names) for names in lists]
    every, shared = dict.fromkeys(name for names in lists for name in names), set(lists[0]).intersection(*lists)

    def told(own: set[str]) -> str:
        more, lacking = (
            [name for name in every if name in own and name not in shared],
            [n for n in every if n not in own],
        )
        return f"with {listed(more, 3)}" if more else f"without {listed(lacking, 3)}"

    return [told(set(names)) for names in lists]


@lru_cache(maxsize=8)
def _stage_settings(stage: Stage) -> dict[str, str]:
    learner = stage.learner
    settings = {"Model": learner.title}
    if isinstance(problem := stage.problem, TableProblem):
        choice, split = problem.choice, problem.split
        settings["Target as"] = "classes" if problem.classes else "numbers"
        settings |= {control.label: control.show(getattr(choice, key)) for key, control in choice.controls().items()}
        settings["Split"] = f"{split} by {split.column}" if split.column else str(split)
        settings["Fold"] = f"{split.fold[0] + 1} of {split.fold[1]}" if split.fold else "none"
        settings["Filter"] = choice.where or "none"
        settings["Rows left out"] = str(len(choice.left_out))
        settings["Sample"] = f"{split.sample:,}" if split.sample else "none"
    return settings | {
        control.label: control.show(getattr(learner, key)) for key, control in learner.applicable().items()
    }


def _setup(experiment: Experiment) -> dict[str, str]:
    move, stop = experiment.last_move(0), experiment.stop
    return {
        "Shuffle": str(experiment.split_seed),
        "Seed": str(experiment.seed),
        "Starting point": f"by hand ({', '.join(f'{value:.3g}' for value in move.values[:2])})" if move else "usual",
        "Points edited": str(len({c.point.row for c in experiment.changes if isinstance(c, DataChange)})),
        **{control.label: control.show(getattr(stop, key)) for key, control in stop.controls().items()},
    }
