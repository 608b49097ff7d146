"""The open run and the pinned ones, side by side."""

from collections.abc import Mapping
from math import nan

from mlexplorer.core.scores import F1, Measure, Scores
from mlexplorer.core.wording import NO_VALUE, listed
from mlexplorer.core.worksheet import Cell, Table, Worksheet
from mlexplorer.engine.differences import differences, on_the_same_rows, run_name
from mlexplorer.engine.measures import measure_of
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.studies.study_words import WAYS_TO_COMPARE

_MOST_DIFFERENCES = 3


def standings(snapshot: Snapshot) -> Worksheet:
    aside = (set_aside_in_words(snapshot),) if snapshot.set_aside else ()
    if not snapshot.ghosts:
        return (
            *aside,
            "Press Pin run to keep this run as a ghost in the curves, on the surface and over the data.",
            WAYS_TO_COMPARE,
        )
    runs = [snapshot, *(ghost.snapshot for ghost in snapshot.ghosts)]
    names = [
        f"{name} (open)" if (name := run_name(snapshot, runs[1])) else "the open run",
        *(ghost.name for ghost in snapshot.ghosts),
    ]
    shared = [measure for measure in snapshot.model.measures() if all(measure in run.model.measures() for run in runs)]
    results = {"step": [f"{run.step:,} ✓" if _has_converged(run) else f"{run.step:,}" for run in runs]}
    remarks: list[str | Table] = []
    apart: dict[str, list[str]] = {}
    if shared:
        measure = measure_of(snapshot.table, F1.key) if _leads_with_f1(runs) else shared[0]
        remarks.append(f"The scores are {measure.label}; ✓ marks a run that has converged.")
        for part in snapshot.scores:
            scores = [measure.show(_scores(run, measure).get(part, {}).get(measure.key, nan)) for run in runs]
            alike = [on_the_same_rows(snapshot, run, part) or part not in run.scores for run in runs]
            results[f"{part} {measure.noun}"] = [s if same else NO_VALUE for s, same in zip(scores, alike, strict=True)]
            if not all(alike):
                apart[f"{part} {measure.noun}"] = [
                    NO_VALUE if same else s for s, same in zip(scores, alike, strict=True)
                ]
    if apart:
        others = [index for index in range(len(runs)) if any(cells[index] != NO_VALUE for cells in apart.values())]
        while others:
            group = [i for i in others if all(on_the_same_rows(runs[others[0]], runs[i], p) for p in snapshot.scores)]
            own = {header: [cells[index] for index in group] for header, cells in apart.items()}
            remarks += ["On other rows, so not to be compared with those:", _table([names[i] for i in group], own)]
            others = [index for index in others[1:] if index not in group]
    differing = [(label.lower(), values) for label, values in differences(runs).items()]
    groups = [
        dict(differing[start : start + _MOST_DIFFERENCES]) for start in range(0, len(differing), _MOST_DIFFERENCES)
    ]
    return _table(names, results), *remarks, *(_table(names, group) for group in groups), *aside


def set_aside_in_words(snapshot: Snapshot) -> str:
    targets = listed(list(dict.fromkeys(f"'{target}'" for _, target in snapshot.set_aside)), last="or")
    runs = "1 pinned run is" if len(snapshot.set_aside) == 1 else f"{len(snapshot.set_aside)} pinned runs are"
    return f"{runs} set aside until you predict {targets} again."


def _leads_with_f1(runs: list[Snapshot]) -> bool:
    has_it = all(any(F1.key in scores for scores in run.scores.values()) for run in runs)
    return has_it and len({measure_of(run.table, F1.key) for run in runs}) == 1


def _scores(run: Snapshot, measure: Measure) -> Mapping[str, Scores]:
    return run.scores if measure in run.model.measures() else run.all_scores


def _has_converged(run: Snapshot) -> bool:
    return run.outcome is not None and run.outcome.status == "converged"


def _table(names: list[str], columns: dict[str, list[str]]) -> Table:
    rows: tuple[tuple[Cell, ...], ...] = tuple(zip(names, *columns.values(), strict=True))
    return Table(("", *columns), rows)
