"""The script for every other learner, and for pictures and texts. Its code is in `api_script.template`."""

from typing import Any

from mlexplorer.core.settings import Settings
from mlexplorer.data.dataset import Column
from mlexplorer.data.features import FeatureChoice
from mlexplorer.data.formulas import columns_in
from mlexplorer.data.preparation import sources_of
from mlexplorer.data.sources import Builtin, DataFile, Given
from mlexplorer.data.split import Split
from mlexplorer.data.worlds import worlds
from mlexplorer.engine.changes import DataChange, SettingChange
from mlexplorer.engine.report import report
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.workspace.script_export.literals import array, enclosed, literal, needs_packing
from mlexplorer.workspace.script_export.template import filled, shown_in_the_app

_OPTIONS_OF_START = {
    *("data", "y", "model", "features", "split", "seed", "epochs", "early_stop", "patience"),
    *FeatureChoice.model_fields,
}
_MOST_COEFFICIENTS = 40


def api_script(snapshot: Snapshot) -> str:
    plain, own_data = _for_start(snapshot), isinstance(snapshot.experiment.data, DataFile | Given)
    columns = _columns_in_use(snapshot) if own_data else []
    packed = needs_packing(column.values for column in columns) or any(c.kind == "image" for c in columns)
    findings = list(snapshot.model.report())
    if "coefficients" in report(snapshot, every_measure=False) and snapshot.table.task.width <= _MOST_COEFFICIENTS:
        findings += ["intercept", "coefficients"]
    # The copies were found among all the columns, and the script holds only some.
    parts = snapshot.table.unedited.dealt if own_data and snapshot.table.split.by == "repeats" else None
    flags = {
        "parts": parts is not None,
        "plain": plain,
        "own_code": (source := snapshot.learner.source),
        "own_data": own_data,
        "packed": packed,
        "steps": snapshot.step,
        "findings": findings,
    }
    arguments = plain or _for_experiment(snapshot, own_data)
    texts = {key: literal(value, 2) for key, value in arguments.items()}
    if source:
        texts["learner"] = f"mine.create(**{literal(_unusual(snapshot.experiment.learner), 2)})"
    return filled(
        "api_script",
        {name for name, holds in flags.items() if holds},
        {
            "title": "A learner of your own" if source else snapshot.learner.title,
            "file": literal(snapshot.learner.name),
            "source": enclosed("[]", map(literal, (source or "").splitlines(keepends=True)), 0),
            "step_name": snapshot.learner.step_name,
            "steps": snapshot.step,
            "shown": shown_in_the_app(snapshot),
            "findings": literal(findings, 1),
            "arguments": enclosed("()", (f"{key}={text}" for key, text in texts.items()), 1),
            "columns": enclosed("[]", (_column(column, packed) for column in columns), 1),
            "parts": "" if parts is None else array(parts, 1, packed),
            "data_title": literal(snapshot.dataset.title),
        },
    )


def _unusual(settings: Settings) -> dict[str, Any]:
    return settings.model_dump(mode="json", exclude_defaults=True)


def _for_start(snapshot: Snapshot) -> dict[str, Any] | None:
    """The arguments of `mlexplorer.start`, where that one call can say it all."""
    experiment, source = snapshot.experiment, snapshot.experiment.data
    name = next((name for name, entry in worlds().items() if entry.world == source), None)
    if isinstance(source, Builtin) and source == Builtin(name=source.name):
        name = source.name
    settings, features = _unusual(snapshot.learner), _unusual(experiment.features)
    changes = [change for change in experiment.replayed_changes() if change.step <= snapshot.step]
    if (
        name is None
        or snapshot.learner.source
        or any(change.step or not isinstance(change, SettingChange) for change in changes)
        or experiment.split not in (Split(), Split().with_shares(str(experiment.split)))
        or features.keys() & {"terms", "computed", "left_out"}
        or snapshot.threshold
        or settings.keys() & _OPTIONS_OF_START
    ):
        return None
    features = {"features" if key == "columns" else key: value for key, value in features.items()}
    split = {"split": str(experiment.split)} if experiment.split != Split() else {}
    epochs = {} if experiment.stop.epochs is None else {"epochs": experiment.stop.epochs}
    general = {**features, **split, "seed": experiment.seed, **epochs}
    return {"data": name, "model": snapshot.learner.name, **general, **settings}


def _for_experiment(snapshot: Snapshot, own_data: bool) -> dict[str, Any]:
    """A file's path is left out: it is of no use elsewhere, and says whose machine this was."""
    experiment = snapshot.experiment
    source = Given() if own_data else experiment.data
    changes = [change for change in experiment.replayed_changes() if change.step <= snapshot.step]
    arguments = {
        "data": {"kind": source.kind, **_unusual(source)},
        "learner": {"name": experiment.learner.name, **_unusual(experiment.learner)},
        "features": _unusual(snapshot.table.choice if own_data else experiment.features),
        "split": _unusual(snapshot.table.split if own_data else experiment.split),
        "seed": experiment.seed,
        "stop": _unusual(experiment.stop),
        "threshold": _unusual(snapshot.threshold) if snapshot.threshold else {},
        "changes": [{"kind": change.kind, **_unusual(change)} for change in changes],
    }
    return {key: value for key, value in arguments.items() if value not in ({}, [])}


def _columns_in_use(snapshot: Snapshot) -> list[Column]:
    choice, table = snapshot.table.choice, snapshot.table.table
    edits = [change.point for change in snapshot.experiment.changes if isinstance(change, DataChange)]
    names = {
        *choice.inputs,
        *choice.categorical,
        choice.target,
        snapshot.table.split.column,
        *(name for edit in edits for name, _ in edit.cells),
        *sources_of(
            table,
            [*(each.name for each in choice.computed), *(columns_in(choice.where, table) if choice.where else ())],
        ),
    }
    return [column for column in snapshot.dataset.columns if column.name in names]


def _column(column: Column, packed: bool) -> str:
    levels = [f"levels=tuple({literal(column.levels, 3)})"] if column.levels else []
    values = array(column.values, 3, packed)
    return "Column" + enclosed("()", [literal(column.name), literal(column.kind), values, *levels], 2)
