"""An experiment is a value. A run is a replayable function of it."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_serializer, field_validator, model_validator

from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import AnyLearner, Learner
from mlexplorer.core.randomness import LARGEST_SEED
from mlexplorer.core.settings import Control, Settings
from mlexplorer.core.wording import short
from mlexplorer.data.features import FeatureChoice
from mlexplorer.data.sources import Source
from mlexplorer.data.split import Split
from mlexplorer.engine.changes import Change, DataChange, Move, SettingChange, subject
from mlexplorer.learners import json_of, learner_from_json


class StopRule(Settings):
    epochs: Annotated[int | None, Control("Epochs", "Run exactly this many.", 0, 1e9, when=lambda _: False)] = None
    early: Annotated[
        Literal["off", "overfit", "best", "on"] | None,
        Control(
            "Early stop",
            "Stop, and go back to the best step, when the validation loss has not improved for a while.",
            choices={"off": "Never", "overfit": "If far worse", "best": "If overfitting", "on": "If not improving"},
            rare=True,
        ),
    ] = None
    patience: Annotated[
        int | None,
        Control(
            "Patience",
            "How many epochs to wait for a better validation loss.",
            low=1,
            high=1e9,
            span=(1, 2_000),
            log=True,
            rare=True,
            when=lambda rule: rule.early != "off",
        ),
    ] = None


class Threshold(Settings):
    """Where a classifier cuts: see `Cutoff`. It changes the answers, and nothing about the training."""

    positive: str
    value: Annotated[float, Field(ge=-1, le=1)]

    def __str__(self) -> str:
        return f"{self.positive} above {short(self.value, 3)}"


class Experiment(Settings):
    data: Source
    learner: Any
    """A Learner, or its JSON: {"name": ..., and any settings}."""
    features: FeatureChoice = FeatureChoice()
    split: Split = Split()
    seed: Annotated[
        int,
        Control("Seed", "Decides the start and the order of batches.", 0, LARGEST_SEED, span=(0, 20), rare=True),
    ] = 0
    stop: StopRule = StopRule()
    changes: tuple[Change, ...] = ()
    threshold: Threshold | None = None

    @field_validator("learner")
    @classmethod
    def _as_learner(cls, value: Any) -> AnyLearner:
        if isinstance(value, Learner):
            return value
        if not isinstance(value, dict) or not isinstance(value.get("name"), str):
            raise InputError("The model must be given with its name.")
        return learner_from_json(value)

    @field_serializer("learner")
    def _with_its_name(self, learner: AnyLearner) -> dict[str, Any]:
        return json_of(learner)

    @model_validator(mode="after")
    def _changes_can_be_replayed(self) -> Self:
        steps = [change.step for change in self.changes]
        if steps != sorted(steps):
            raise ValueError("The live changes must be in the order of their steps.")
        for setting, value in {(c.setting, c.value) for c in self.changes if isinstance(c, SettingChange)}:
            self.learner.edit(**{setting: value})
            if not self.learner.controls()[setting].live:
                raise ValueError(f"'{setting}' cannot change in the middle of a run.")
        return self

    @property
    def split_seed(self) -> int:
        return self.seed if self.split.seed is None else self.split.seed

    def live_settings(self, step: float = float("inf")) -> dict[str, Any]:
        """The values that live changes have set, up to and including `step`."""
        return {c.setting: c.value for c in self.changes if isinstance(c, SettingChange) and c.step <= step}

    def with_change(self, change: Change) -> Self:
        """Later changes belonged to another future, and are dropped."""
        kept = [c for c in self.changes if c.step <= change.step or not self._is_timed(c)]
        past = [c if c.step <= change.step else c.edit(step=change.step) for c in kept]
        last = past[-1] if past else None
        if isinstance(change, DataChange):  # an earlier edit may be what made the point, so only the last gives way
            past = past[:-1] if last and last.step == change.step and subject(last) == subject(change) else past
        else:
            past = [c for c in past if c.step < change.step or subject(c) != subject(change)]
        return self.edit(changes=(*past, change))

    def restarted(self, step: float = float("inf"), without: tuple[str, ...] = ()) -> Self:
        """From the start again, with the settings and points as they are at `step`, but for those `without`."""
        settings = [
            SettingChange(step=0, setting=key, value=value)
            for key, value in self.live_settings(step).items()
            if key not in without
        ]
        points = [
            change.edit(step=0)
            for change in self.changes
            if isinstance(change, DataChange) and (change.step <= step or not self._is_timed(change))
        ]
        fields = type(self.learner).model_fields
        learner = self.learner.edit(**{key: fields[key].default for key in without if key in fields})
        return self.edit(learner=learner, changes=(*settings, *points))

    def with_start_of(self, other: "Experiment") -> Self:
        """With whatever was put by hand there before the first step."""
        move = other.last_move(0)
        return self.with_change(move) if move else self

    def replayed_changes(self) -> tuple[Change, ...]:
        """The log as a run replays it: a learner that cannot follow edits sees them all from the start."""
        timed = [c if self._is_timed(c) or c.step == 0 else c.edit(step=0) for c in self.changes]
        return tuple(sorted(timed, key=lambda change: change.step))

    def last_move(self, step: int) -> Move | None:
        return next((c for c in reversed(self.changes) if isinstance(c, Move) and c.step <= step), None)

    def same_setup(self, other: "Experiment") -> bool:
        """Whether the two differ only in their live changes, their thresholds and when they stop."""
        return all(
            getattr(self, key) == getattr(other, key) for key in ("data", "learner", "features", "split", "seed")
        )

    def trains_like(self, other: "Experiment") -> bool:
        """Whether the two differ at most in their thresholds."""
        return self.same_setup(other) and (self.stop, self.changes) == (other.stop, other.changes)

    def _is_timed(self, change: Change) -> bool:
        return not isinstance(change, DataChange) or bool(self.learner.follows_edits)
