"""The open run and the pinned ones, side by side."""

from math import nan

from mlexplorer.core.wording import listed
from mlexplorer.core.worksheet import Cell, Table, Worksheet
from mlexplorer.engine.differences import differences, run_name
from mlexplorer.engine.snapshot import Snapshot

_MOST_DIFFERENCES = 3


def standings(snapshot: Snapshot) -> Worksheet:
    aside = (set_aside_in_words(snapshot),) if snapshot.set_aside else ()
    if not snapshot.ghosts:
        return *aside, "Press Pin run to keep this run as a ghost in the curves, on the surface and over the data."
    runs = [snapshot, *(ghost.snapshot for ghost in snapshot.ghosts)]
    names = [
        f"{run_name(snapshot, runs[1])} (open)" if differences(runs[:2]) else "the open run",
        *(ghost.name for ghost in snapshot.ghosts),
    ]
    shared = [measure for measure in snapshot.model.measures() if all(measure in run.model.measures() for run in runs)]
    results = {"step": [f"{run.step:,} ✓" if _has_converged(run) else f"{run.step:,}" for run in runs]}
    remarks = []
    if shared:
        measure = shared[0]
        remarks.append(f"The scores are {measure.label}; ✓ marks a run that has converged.")
        for part in snapshot.scores:
            scores = (run.scores.get(part, {}).get(measure.key, nan) for run in runs)
            results[f"{part} {measure.noun}"] = [measure.show(score) for score in scores]
    differing = [(label.lower(), values) for label, values in differences(runs).items()]
    groups = [
        dict(differing[start : start + _MOST_DIFFERENCES]) for start in range(0, len(differing), _MOST_DIFFERENCES)
    ]
    return _table(names, results), *remarks, *(_table(names, group) for group in groups), *aside


def set_aside_in_words(snapshot: Snapshot) -> str:
    targets = listed(list(dict.fromkeys(f"'{target}'" for _, target in snapshot.set_aside)), last="or")
    runs = "1 pinned run is" if len(snapshot.set_aside) == 1 else f"{len(snapshot.set_aside)} pinned runs are"
    return f"{runs} set aside until you predict {targets} again."


def _has_converged(run: Snapshot) -> bool:
    return run.outcome is not None and run.outcome.status == "converged"


def _table(names: list[str], columns: dict[str, list[str]]) -> Table:
    rows: tuple[tuple[Cell, ...], ...] = tuple(zip(names, *columns.values(), strict=True))
    return Table(("", *columns), rows)
