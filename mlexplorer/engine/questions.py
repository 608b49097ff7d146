"""Defaults that could fairly have gone the other way, each with the ways that it can be read."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mlexplorer.core.arrays import Indices
from mlexplorer.core.wording import counted, listed
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.features import FeatureChoice
from mlexplorer.data.giveaways import determining, recodings_of
from mlexplorer.data.preparation import computed_from
from mlexplorer.data.repeats import repeats_in
from mlexplorer.data.sources import Builtin
from mlexplorer.data.split import Split
from mlexplorer.engine.experiment import Experiment


@dataclass(frozen=True)
class Question:
    cause: str
    taken: str
    """The reading that is in use, as a button says it."""
    other: str
    features: dict[str, Any] = field(default_factory=dict)
    split: dict[str, Any] = field(default_factory=dict)
    """What the other reading changes."""


def questions_on(
    experiment: Experiment,
    dataset: Dataset,
    choice: FeatureChoice,
    split: Split,
    target: Column | None,
    unsealed: Indices,
) -> tuple[Question, ...]:
    """The weightiest first. `choice` and `split` are settled, and `target` is as the model reads it."""
    if target is None or experiment.learner.paradigm == "unsupervised":
        return ()
    found, name, columns = [], target.name, choice.columns or ()
    is_simulated = isinstance(experiment.data, Builtin) and experiment.data.recipe()
    names = determining(dataset, columns, target, unsealed) if len(columns) > 1 and not is_simulated else ()
    if names and (rest := tuple(column for column in columns if column not in names)):
        cause = f"'{name}' follows exactly from {_quoted(names)}, so a high score says nothing about the rest."
        them = "it" if len(names) == 1 else "them"
        found.append(Question(cause, f"Keep {them}", f"Leave {them} out", {"columns": rest}))
    is_default = experiment.features.columns is None and (dataset.features is None or name != dataset.target)
    settled = {*columns, *computed_from(dataset, [name])}
    if is_default and (copies := tuple(copy for copy in recodings_of(dataset, name) if copy not in settled)):
        are, them = ("is", "it") if len(copies) == 1 else ("are", "them")
        cause = f"{_quoted(copies)} {are} '{name}' in another form, and {are} left out of the features."
        found.append(Question(cause, f"Leave {them} out", f"Use {them}", {"columns": (*columns, *copies)}))
    typed = dataset.column(name)
    is_guess = choice.target_kind is None and name not in choice.categorical and typed.holds_classes
    if is_guess and typed.kind == "number" and len(target.levels) > 2:
        cause = f"'{name}' holds {len(target.levels)} whole numbers, which are read as the names of classes."
        found.append(Question(cause, "They are classes", "They are numbers", {"target_kind": "numbers"}))
    if experiment.split.by is None and split.by == "time":
        cause = f"'{split.column}' is a feature, so the latest rows are held out: the score is for the future."
        found.append(Question(cause, "Hold out the latest", "Split at random", split={"by": "repeats"}))
    return tuple(found)


def notes_on(experiment: Experiment, dataset: Dataset, choice: FeatureChoice, split: Split) -> list[str]:
    notes, kinds = [], experiment.learner.predicts()
    if choice.target_kind and choice.target_kind not in kinds and experiment.learner.paradigm != "unsupervised":
        notes.append(f"{experiment.learner.title} predicts only {kinds[0]}, so '{choice.target}' is read as those.")
    if split.by == "repeats" and split.train < 100 and (first := repeats_in(dataset)) is not None:
        copies = counted(int(np.count_nonzero(first != np.arange(len(first)))), "row repeats", "rows repeat")
        notes.append(f"{copies} an earlier one. Copies stay in one part of the split, or the score would flatter.")
    return notes


def _quoted(names: tuple[str, ...]) -> str:
    return listed([f"'{name}'" for name in names])
