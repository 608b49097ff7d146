"""New rows from a model of the data, under the data's own names and in its units."""

from dataclasses import replace

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.arrays import dense
from mlexplorer.core.capabilities.generative import ClassConditional, Generative
from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.core.randomness import LARGEST_SEED, generator
from mlexplorer.data.dataset import Dataset
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.workspace.predictions import notes_on_training

USUAL_COUNT, MOST_ROWS, _AT_ONCE = 1_000, 100_000, 1_000


def objection(snapshot: Snapshot) -> str | None:
    if snapshot.stage.obstacle:
        return f"There is no model yet. {snapshot.stage.obstacle}"
    if not isinstance(snapshot.model, Generative):
        return f"{snapshot.learner.title} is no model of how the data arose, so it cannot generate any."
    features = snapshot.table.features
    are_numbers = all(snapshot.table.table.column(name).is_numeric for name in features.inputs)
    if not are_numbers or sorted(features.space.names) != sorted(features.inputs):
        return "Rows can be generated only where the features are plain number columns."
    return None


def generated(snapshot: Snapshot, count: int = USUAL_COUNT, seed: int = 0, progress: Progress = unwatched) -> Dataset:
    if reason := objection(snapshot):
        raise InputError(reason)
    if count < 1:
        raise InputError(f"The count must be at least 1, not {count}.")
    if not 0 <= seed <= LARGEST_SEED:
        raise InputError(f"The seed must be from 0 to {LARGEST_SEED:,}, not {seed}.")
    limits.refuse_above(count, MOST_ROWS, "generated rows")
    model, problem, rng, blocks = snapshot.model, snapshot.table, generator(seed, "generate"), []
    assert isinstance(model, Generative)
    for start in range(0, count, _AT_ONCE):
        progress(start / count)
        blocks.append(model.sample(min(_AT_ONCE, count - start), int(rng.integers(LARGEST_SEED))))
    space = problem.features.space
    values = space.to_original(np.vstack([dense(x) for x, _ in blocks]))
    columns = [replace(problem.table.column(name), values=v) for name, v in zip(space.names, values.T, strict=True)]
    if isinstance(model, ClassConditional) and problem.target:
        columns.append(replace(problem.target, values=np.concatenate([classes for _, classes in blocks])))
    return Dataset(f"{problem.table.title} (generated)", tuple(columns), tuple(notes_on_training(snapshot)))
