"""What each of the user's choices does to the experiment."""

from collections.abc import Sequence
from math import inf
from typing import Any

from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import AnyLearner, TargetKind
from mlexplorer.core.randomness import LARGEST_SEED
from mlexplorer.core.task import Samples, Task
from mlexplorer.core.wording import rounded
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.features import FeatureChoice, usable_as_feature
from mlexplorer.data.features.choice import akin_to
from mlexplorer.data.preparation import Computed, computed_from
from mlexplorer.data.sources import Given
from mlexplorer.data.typed import TypedTable
from mlexplorer.engine.changes import Change, DataChange, SettingChange
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.setups import objection, prepare, with_suitable_learner


def with_setting(experiment: Experiment, key: str, value: Any, step: int) -> Experiment:
    """A live setting changes at `step`. Any other starts the run again, with the live ones as they are there."""
    control = experiment.learner.controls()[key]
    parsed = getattr(experiment.learner.edit(**{key: value}), key)
    if control.live:
        return experiment.with_change(SettingChange(step=step, setting=key, value=parsed))
    restarted = experiment.restarted(step, without=control.resets)
    changed = restarted.edit(learner=restarted.learner.edit(**{key: parsed}))
    return changed.with_start_of(experiment) if key in experiment.learner.keep_parameters else changed


def with_a_strength_that_matters(experiment: Experiment, task: Task, step: int) -> Experiment:
    """A lasso that suits inches does nothing to house prices. A strength that was typed is left alone."""
    learner = experiment.learner.edit(**experiment.live_settings(step))
    low, high = learner.spans(task).get("strength", (0, inf))
    if learner.penalty == "none" or learner.strength != type(learner)().strength or low <= learner.strength <= high:
        return experiment
    return with_setting(experiment, "strength", min(rounded((low * high) ** 0.5, 1), 1e12), step)


def with_the_rate_of(experiment: Experiment, settled: AnyLearner) -> Experiment:
    """An automatic rate would make up for another loss convention, and hide the difference that it makes."""
    settings = dict(settled)
    is_plain = settings.get("optimizer") == "sgd"
    return with_setting(experiment, "learning_rate", settings["learning_rate"], 0) if is_plain else experiment


def with_features(experiment: Experiment, step: int, **changes: Any) -> Experiment:
    restarted, old, new = experiment.restarted(step), experiment.features, experiment.features.edit(**changes)
    gone = {each.name for each in old.computed} - {each.name for each in new.computed}
    was_logged = old.target_scale == "log" != new.target_scale

    def is_orphan(change: Change) -> bool:
        names = [name for name, _ in change.point.cells] if isinstance(change, DataChange) else []
        return any(name in gone or (was_logged and name.startswith("log(")) for name in names)

    if any(map(is_orphan, restarted.changes)):
        raise InputError("Points were put by hand along that computed column, so it cannot go. Undo those edits first.")
    return restarted.edit(features=new)


def with_computed_columns(
    experiment: Experiment, dataset: Dataset, computed: Sequence[Computed], step: int
) -> Experiment:
    """A new one is a feature, unless it is computed from the target."""
    old = experiment.features.spelled_out(dataset)
    gone = {each.name for each in old.computed} - {each.name for each in computed}
    if old.target in gone:
        raise InputError(f"'{old.target}' is the target. Choose another before removing it.")
    table = old.edit(computed=computed).extended(dataset)
    barred = gone | computed_from(table, [old.target] if old.target else [])
    added = [each.name for each in computed if each not in old.computed and each.name != old.target]
    return with_features(
        experiment,
        step,
        computed=computed,
        columns=[name for name in dict.fromkeys([*(old.columns or ()), *added]) if name not in barred],
        categorical=[name for name in old.categorical if name not in gone],
        terms=[term for term in old.terms if not barred.intersection(term.columns)],
    )


def with_target(experiment: Experiment, dataset: Dataset, name: str | None, step: int) -> Experiment:
    """The new target stops being a feature. If none is left, the old target takes its place."""
    choice, table = experiment.features.spelled_out(dataset), experiment.features.extended(dataset)
    akin = akin_to(table, name)
    columns: tuple[str, ...] | None = tuple(column for column in choice.columns or () if column not in akin)
    if experiment.features.columns is None and dataset.features is None:
        columns = None
    elif not columns and choice.columns and choice.target and usable_as_feature(table.column(choice.target)):
        columns = () if choice.target in akin else (choice.target,)
    terms = tuple(term for term in choice.terms if not akin.intersection(term.columns))
    changed = with_features(
        experiment, step, target=name, target_kind=None, target_scale="plain", columns=columns, terms=terms
    )
    return with_suitable_learner(changed.edit(threshold=None), dataset)


def with_target_kind(experiment: Experiment, dataset: Dataset, kind: TargetKind, step: int) -> Experiment:
    choice = experiment.features.spelled_out(dataset)
    codes = [name for name in choice.categorical if name != choice.target]
    changed = with_features(experiment, step, target_kind=kind, target_scale="plain", categorical=codes)
    return with_suitable_learner(changed.edit(threshold=None), dataset)


def with_split(experiment: Experiment, step: int, **changes: Any) -> Experiment:
    return experiment.restarted(step).edit(split=experiment.split.edit(fold=None, **changes))


def with_seed(experiment: Experiment, seed: int, step: int) -> Experiment:
    """Another start and order of batches on the same rows, so that the test rows stay sealed."""
    return experiment.restarted(step).edit(seed=seed, split=experiment.split.edit(seed=experiment.split_seed))


def reshuffled(experiment: Experiment, step: int) -> Experiment:
    return with_split(experiment, step, seed=(experiment.split_seed + 1) % (LARGEST_SEED + 1))


def toggled(choice: FeatureChoice, dataset: Dataset, name: str) -> tuple[str, ...]:
    """The chosen columns with one switched on or off, in the table's order."""
    chosen = set(choice.columns or ()) ^ {name}
    return tuple(column for column in choice.extended(dataset).names if column in chosen)


def next_row(experiment: Experiment, dataset: Dataset, step: int) -> int:
    """The number that a point painted at `step` gets."""
    edited = (c.point.row + 1 for c in experiment.replayed_changes() if isinstance(c, DataChange) and c.step <= step)
    return max(dataset.rows, max(edited, default=0))


def rewound_with(experiment: Experiment, key: str, value: Any, step: int) -> tuple[Experiment, int]:
    """Go back to where a live setting last changed, give it another value there, and say which step that is."""
    since = max(
        (c.step for c in experiment.changes if isinstance(c, SettingChange) and c.setting == key and c.step <= step),
        default=0,
    )
    if since:
        later = [c.edit(step=since) for c in experiment.changes if since < c.step <= step and c.kind == "data"]
        earlier = [change for change in experiment.changes if change.step <= since]
        return with_setting(experiment.edit(changes=(*earlier, *later)), key, value, since), since
    return with_setting(experiment.restarted(step).with_start_of(experiment), key, value, 0), 0


def with_typed_table(
    experiment: Experiment, old: Dataset, typed: TypedTable, step: int, renamed: tuple[str, str] = ("", "")
) -> tuple[Experiment, Dataset]:
    """A new column is a feature. Typed weights are kept as long as they are the weights of the same things."""

    def name_now(name: str) -> str:
        return renamed[1] if name == renamed[0] else name

    choice = experiment.features.spelled_out(old)
    dataset = typed.dataset(old.title, choice.target and name_now(choice.target))
    added = [name for name in dataset.names if name not in map(name_now, old.names)]
    numbers = {column.name for column in dataset.columns if column.is_numeric}
    terms = [term.edit(columns=tuple(map(name_now, term.columns))) for term in choice.terms]
    features = choice.edit(
        target=dataset.target,
        target_kind=choice.target_kind if dataset.target in numbers else None,
        columns=tuple(name for name in (*map(name_now, choice.columns or ()), *added) if name in dataset.names),
        categorical=tuple(name for name in map(name_now, choice.categorical) if name in dataset.names),
        terms=tuple(term for term in terms if set(term.columns) <= numbers),
    )
    restarted = experiment.restarted(step)
    settings = [change for change in restarted.changes if isinstance(change, SettingChange)]
    changed = restarted.edit(data=Given(title=old.title), features=features, changes=settings)
    if objection(changed.learner, changed, dataset):
        return with_suitable_learner(changed, dataset), dataset
    before, after = prepare(experiment, old).task, prepare(changed, dataset).task
    assert isinstance(before, Samples) and isinstance(after, Samples)
    is_same_shape = max(len(before.classes), 2) == max(len(after.classes), 2)
    is_same_shape &= before.width == after.width and (any(renamed) or before.space.names == after.space.names)
    return changed.with_start_of(experiment) if is_same_shape else changed, dataset
