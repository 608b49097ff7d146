"""The settings that a study can turn: the model's, the features' and the stop rule's."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from mlexplorer.core.errors import InputError
from mlexplorer.core.settings import Control, Settings
from mlexplorer.core.wording import listed, rounded
from mlexplorer.data.features import pretrained_weights
from mlexplorer.data.split import Part
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.studies.trials import refuse_too_many

_COMPLEXITY = "k", "max_depth", "hidden", "filters", "power", "gamma", "c", "strength", "neighbors", "alpha", "degree"
"""Settings that decide how closely a model can follow its rows, the most telling first."""
_LAYERS = (1,), (2,), (4,), (8,), (16,), (8, 8)
_FILTERS = (2,), (8,), (4, 8), (8, 16)
_USUAL_COUNT, _USUAL_TERMS = 12, 130


@dataclass(frozen=True)
class SweepAxis:
    """A setting, and the values to try."""

    key: str
    control: Control
    values: tuple[Any, ...]

    @classmethod
    def of(cls, experiment: Experiment, key: str, values: Iterable[Any]) -> Self:
        """The values may be as typed. Raises an InputError for one that the setting cannot take."""
        owner = _owner(experiment, key)
        parsed = tuple(dict.fromkeys(getattr(owner.edit(**{key: value}), key) for value in values))
        if not parsed:
            raise InputError(f"Give some values to try for '{key}', with commas between them.")
        return cls(key, owner.controls()[key], parsed)

    @classmethod
    def typed(cls, experiment: Experiment, key: str, text: str) -> Self:
        """`1,5,60` or `1..10`. Semicolons separate values that hold commas themselves, as in `4; 8,8`."""
        values: list[Any] = []
        for item in filter(None, map(str.strip, text.split(";" if ";" in text else ","))):
            if ends := re.fullmatch(r"(\d{1,9}) *\.\. *(\d{1,9})", item):
                low, high = sorted(map(int, ends.groups()))
                refuse_too_many(len(values) + high - low + 1)
                values += map(str, range(low, high + 1))
            else:
                values.append(item)
        refuse_too_many(len(values))
        return cls.of(experiment, key, values)

    @property
    def text(self) -> str:
        """What `typed` reads back."""
        if any(isinstance(value, tuple) for value in self.values):
            return "; ".join(map(self.control.show, self.values)) + (";" if len(self.values) == 1 else "")
        return ", ".join(value if isinstance(value, str) else self.control.show(value) for value in self.values)

    @property
    def name(self) -> str:
        return self.control.label.lower()


def with_values(experiment: Experiment, values: Mapping[str, Any]) -> Experiment:
    """From the start, with these settings in place of its own."""
    changed = experiment.restarted(without=tuple(values))
    for key, value in values.items():
        section = _section(changed, key)
        edited = _owner(changed, key).edit(**{key: value})
        changed = changed.edit(**{section: edited} if section else {key: value})
    return changed


def without_values(experiment: Experiment, keys: Iterable[str]) -> Experiment:
    """The same for all experiments that differ only in these settings."""
    return with_values(experiment, {key: type(_owner(experiment, key)).model_fields[key].default for key in keys})


def value_in(snapshot: Snapshot, key: str) -> Any:
    return getattr(snapshot.learner if key in snapshot.learner.controls() else _owner(snapshot.experiment, key), key)


def offered(snapshot: Snapshot) -> dict[str, Control]:
    """The settings that make a difference to the open experiment, those that set its complexity first."""
    learner = snapshot.learner
    features = snapshot.experiment.features.offered(snapshot.dataset, learner.fixed_features())
    features.pop("missing", None)  # it decides which rows there are, and so which of them are the test rows
    controls = learner.applicable() | features
    return {key: controls[key] for key in (*_COMPLEXITY, *controls) if key in controls}


def usual_axis(snapshot: Snapshot, key: str, most: int = _USUAL_COUNT) -> SweepAxis:
    """At most about `most` values that cover the setting's usual range."""
    owner = _owner(snapshot.experiment, key)
    control = owner.controls()[key]
    low, high = snapshot.stage.spans.get(key) or control.span or (control.low or 0, control.high or 1)
    values: Iterable[Any]
    if key == "image_features":
        values = [name for name in control.choices if name != "pretrained" or pretrained_weights.are_at_hand()]
    elif key == "filters":
        values = _FILTERS
    elif control.choices or owner.takes(key, bool):
        values = control.choices or (False, True)
    elif owner.takes(key, tuple):
        values = _LAYERS
    elif owner.takes(key, int):
        if key == "degree":
            high = min(high, most, _highest_degree(snapshot))
        elif key == "k":
            high = max(low + 1, min(high, len(snapshot.table.rows(Part.TRAIN)) * 3 // 4))
        values = np.geomspace(low, high, most).round().astype(int).tolist() if control.log else _counts(low, high, most)
    elif control.log:
        halves = np.arange(math.ceil(2 * math.log10(low)), math.floor(2 * math.log10(high) + 1e-9) + 1)
        values = [rounded(10 ** (half / 2), 1) for half in halves[:: math.ceil(len(halves) / most)].tolist()]
    else:
        values = [rounded(value, 2) for value in np.linspace(low, high, min(most, 6))]
    return SweepAxis.of(snapshot.experiment, key, values)


def _counts(low: float, high: float, most: int) -> list[int]:
    """Every one at first, where one more matters most, and then wider apart."""
    gaps = max(1, min(int(high - low), most - 1))
    return [round(low + index + (high - low - gaps) * (index / gaps) ** 2) for index in range(gaps + 1)]


def _highest_degree(snapshot: Snapshot) -> int:
    problem = snapshot.table
    numbers = sum(problem.table.column(name).is_numeric for name in problem.choice.columns or ())
    affordable = [d for d in range(2, _USUAL_COUNT + 1) if math.comb(numbers + d, d) <= _USUAL_TERMS]
    return min(max(affordable, default=2), _USUAL_COUNT if numbers == 1 else 8)


def _section(experiment: Experiment, key: str) -> str:
    """The experiment's field that holds the setting; "" for one of its own."""
    owners = {name: getattr(experiment, name) for name in ("learner", "features", "stop")} | {"": experiment}
    for name, owner in owners.items():
        if key in owner.controls():
            return name
    known = listed([key for owner in owners.values() for key in owner.controls()], most=40)
    raise InputError(f"There is no setting named '{key}'. The settings are {known}.")


def _owner(experiment: Experiment, key: str) -> Settings:
    owner: Settings = getattr(experiment, section) if (section := _section(experiment, key)) else experiment
    return owner


def basis(snapshot: Snapshot, varied: Iterable[str] = ()) -> Experiment:
    """All that a study depends on. Loading one of its own results, or one of its folds, leaves this as it is."""
    experiment = without_values(snapshot.experiment.restarted(snapshot.step), varied)
    return experiment.edit(split=experiment.split.edit(fold=None))
