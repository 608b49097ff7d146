"""An experiment written as what differs from another, and the names of the controls that make such differences."""

from collections.abc import Iterator, Mapping
from typing import Any

from mlexplorer.core.errors import InputError
from mlexplorer.core.settings import AUTOMATIC, Settings
from mlexplorer.data.builtin import catalog
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.features import FeatureChoice
from mlexplorer.data.sources import Builtin, Source
from mlexplorer.data.worlds import BLANK, World, worlds
from mlexplorer.engine.changes import DataChange, Move, SettingChange
from mlexplorer.engine.experiment import Experiment, StopRule
from mlexplorer.learners import learner_named
from mlexplorer.workspace.lessons.lesson import Patch

DATA, TARGET, COLUMNS, MODEL, SPLIT, SEED = "data", "features.target", "features.columns", "model", "split", "seed"
POINTS, MOVE, PAINT, DRIVE, PIN, RACE = "points", "move", "data.tiles", "data.demonstrations", "pin", "race"
PREPARE = "prepare"
PLAIN_CONTROLS = {
    DATA: "Choice of data",
    SPLIT: "Split",
    TARGET: "Column to predict",
    COLUMNS: "Choice of features",
    PREPARE: "Preparing the data",
    MODEL: "Choice of model",
    POINTS: "Painting points",
    MOVE: "Dragging the model",
    PAINT: "Painting the world",
    DRIVE: "Driving the agent",
    PIN: "Pin run",
    RACE: "Race",
}
"""Those that are no field of any settings."""
_PREFIXES: dict[type[Settings], str] = {Builtin: "data.", World: "data.", FeatureChoice: "features.", StopRule: "stop."}
_SET_BY = {
    "features.terms": COLUMNS,
    "features.computed": PREPARE,
    "features.where": PREPARE,
    "features.left_out": PREPARE,
    "features.categorical": TARGET,
    "features.target_kind": TARGET,
    "data.start": PAINT,
}


def control_name(settings: type[Settings], key: str) -> str:
    return next((prefix for kind, prefix in _PREFIXES.items() if issubclass(settings, kind)), "") + key


def controls_of(experiment: Experiment) -> dict[str, str]:
    """Every name that a step on this experiment could show, with its label."""
    owners = experiment.data, experiment.features, experiment.learner, experiment.stop, experiment
    fields = {control_name(type(o), key): control.label for o in owners for key, control in o.controls().items()}
    return PLAIN_CONTROLS | fields


def patched(before: Experiment | None, patch: Patch) -> Experiment:
    """Other data starts with its own features, and another model with its own settings. Both drop the live changes."""
    rest: dict[str, Any] = dict(patch)
    data, model = _table(rest.pop(DATA, {}), "name"), rest.pop(MODEL, None)
    if before is None and not (data.get("name") and model):
        raise InputError("The first step must set 'data' and 'model'.")
    is_other_data = "name" in data
    source = _named(data.pop("name")) if is_other_data or before is None else before.data
    learner = learner_named(str(model))() if model or before is None else before.learner
    base = Experiment(data=source, learner=learner)
    if before is not None:
        features = base.features if is_other_data else before.features
        dropped = {"changes": (), "threshold": None} if is_other_data or model else {}
        base = before.edit(data=source, learner=learner, features=features, **dropped)
    split = _table(rest.pop(SPLIT, {}), "shares")
    shared = base.split.with_shares(str(split.pop("shares"))) if "shares" in split else base.split
    return base.edit(
        data=source.edit(**data),
        features=base.features.edit(**_table(rest.pop("features", {}), "columns")),
        split=shared.edit(**split),
        stop=base.stop.edit(**_table(rest.pop("stop", {}), "early")),
        seed=rest.pop(SEED, base.seed),
        changes=rest.pop("changes", base.changes),
        learner=learner.edit(**rest),
    )


def controls_used(start: Experiment, now: Experiment, dataset: Dataset) -> set[str]:
    """The controls that it takes to get from one to the other. `dataset` is that of `start`."""
    if (start.data.kind, getattr(start.data, "name", "")) != (now.data.kind, getattr(now.data, "name", "")):
        return {DATA}
    used = {*_differing(start.data, now.data), *_differing(start.stop, now.stop)}
    if not isinstance(start.data, World):
        used |= set(_differing(start.features.spelled_out(dataset), now.features.spelled_out(dataset)))
    same_model = start.learner.name == now.learner.name
    is_reshuffled = now.split_seed not in (start.split_seed, now.seed if start.split.seed is None else None)
    if is_reshuffled or start.split.edit(seed=None, is_asked=False) != now.split.edit(seed=None, is_asked=False):
        used.add(SPLIT)
    if start.seed != now.seed:
        used.add(SEED)
    if not same_model:
        used.add(MODEL)
    learner = start.learner if same_model else type(now.learner)()
    before = [*learner, *(_live(start) if same_model else ())]
    used |= {key for key, value in (*now.learner, *_live(now)) if (key, value) not in before}
    used -= {key for name in used & learner.controls().keys() for key in _reset_by(name, now)}
    by_hand = {change.edit(step=0) for change in start.changes}
    for change in now.changes:
        if isinstance(change, Move | DataChange) and change.edit(step=0) not in by_hand:
            used.add(MOVE if isinstance(change, Move) else POINTS)
    return {_SET_BY.get(name, name) for name in used}


def _reset_by(key: str, now: Experiment) -> list[str]:
    """Settings that went back to their defaults along with this one, and have been left there."""
    fields, live = type(now.learner).model_fields, now.live_settings()
    resets = [other for other in now.learner.controls()[key].resets if other in fields and other not in live]
    return [other for other in resets if getattr(now.learner, other) == fields[other].default]


def _live(experiment: Experiment) -> list[tuple[str, Any]]:
    return [(c.setting, c.value) for c in experiment.changes if isinstance(c, SettingChange)]


def _differing(first: Settings, second: Settings) -> Iterator[str]:
    return (control_name(type(first), key) for key, value in first if value != getattr(second, key, None))


def _table(value: Any, shorthand: str) -> dict[str, Any]:
    """TOML has no null, so "auto" stands for it."""
    table = value if isinstance(value, Mapping) else {shorthand: value}
    return {key: None if item == AUTOMATIC else item for key, item in table.items()}


def _named(name: Any) -> Source:
    """Never a file."""
    name = str(name)
    if name in catalog():
        return Builtin(name=name)
    if name in worlds():
        return worlds()[name].world
    if name == "blank-world":
        return BLANK
    raise InputError(f"There is no built-in dataset or world named '{name}'.")
