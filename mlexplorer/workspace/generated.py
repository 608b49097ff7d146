"""New rows from a model of the data, under the data's own names and in its units; and new text."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.arrays import dense
from mlexplorer.core.capabilities.generative import ClassConditional, Generative
from mlexplorer.core.capabilities.language import Writes
from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.core.prompts import LONGEST_PROMPT, Prompt
from mlexplorer.core.randomness import LARGEST_SEED, generator
from mlexplorer.core.wording import counted
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.workspace.predictions import notes_on_training

USUAL_COUNT, MOST_ROWS, _AT_ONCE = 1_000, 100_000, 1_000


USUAL_ITEMS, USUAL_PASSAGES, USUAL_LENGTH, HOTTEST = 20, 3, 300, 100
_MOST_WRITTEN, _TEXTS_AT_ONCE = 2_000_000, 100


class Writing(NamedTuple):
    prompt: str = ""
    temperature: float = 1.0
    length: int | None = None
    """The most characters after the prompt."""


def objection(snapshot: Snapshot) -> str | None:
    if snapshot.stage.obstacle:
        return f"There is no model yet. {snapshot.stage.obstacle}"
    if isinstance(snapshot.model, Writes):
        return None
    if not isinstance(snapshot.model, Generative):
        return f"{snapshot.learner.title} is no model of how the data arose, so it cannot generate any."
    features = snapshot.table.features
    are_numbers = all(snapshot.table.table.column(name).is_numeric for name in features.inputs)
    if not are_numbers or sorted(features.space.names) != sorted(features.inputs):
        return "Rows can be generated only where the features are plain number columns."
    return None


def generated(
    snapshot: Snapshot,
    count: int | None = None,
    seed: int = 0,
    progress: Progress = unwatched,
    writing: Writing | None = None,
) -> Dataset:
    if reason := objection(snapshot):
        raise InputError(reason)
    if count is not None and count < 1:
        raise InputError(f"The count must be at least 1, not {count}.")
    if not 0 <= seed <= LARGEST_SEED:
        raise InputError(f"The seed must be from 0 to {LARGEST_SEED:,}, not {seed}.")
    limits.refuse_above(count or 0, MOST_ROWS, "generated rows")
    if isinstance(snapshot.model, Writes):
        return _written(snapshot, snapshot.model, count, seed, writing or Writing(), progress)
    if writing not in (None, Writing()):
        raise InputError(f"{snapshot.learner.title} makes rows, so it takes no prompt, temperature or length.")
    count = count or USUAL_COUNT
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


def as_lines(snapshot: Snapshot, written: Dataset) -> str:
    """An item to a line. A passage of running text keeps its line breaks, and has an empty line after it."""
    assert isinstance(snapshot.model, Writes)
    return ("\n\n" if snapshot.model.task.is_running else "\n").join(written.columns[0].values) + "\n"


def _written(
    snapshot: Snapshot, model: Writes, count: int | None, seed: int, writing: Writing, progress: Progress
) -> Dataset:
    text = model.task
    count = count or (USUAL_PASSAGES if text.is_running else USUAL_ITEMS)
    usual = USUAL_LENGTH if text.is_running else min(2 * int(text.lengths.max()), LONGEST_PROMPT)
    length = usual if writing.length is None else writing.length
    if not 0 <= writing.temperature <= HOTTEST:
        raise InputError(f"The temperature must be from 0 to {HOTTEST}, not {writing.temperature}.")
    if not 1 <= length <= LONGEST_PROMPT:
        raise InputError(f"The length must be from 1 to {LONGEST_PROMPT:,}, not {length}.")
    limits.refuse_above(len(writing.prompt), LONGEST_PROMPT, "characters in the prompt")
    limits.refuse_above(count * length, _MOST_WRITTEN, "characters to write, at most", "Ask for fewer or shorter ones.")
    prompt, rng, texts = Prompt.of(writing.prompt, model), generator(seed, "generate"), list[str]()
    if prompt.unknown:
        raise InputError(f"{prompt.unknown} The prompt can hold only what the model has seen.")
    if "\n" in prompt.text and not text.is_running:
        raise InputError("An item is one line, so the prompt can hold no line break.")
    for start in range(0, count, _TEXTS_AT_ONCE):
        progress(start / count)
        some, draws = min(_TEXTS_AT_ONCE, count - start), int(rng.integers(LARGEST_SEED))
        rows = model.written(prompt.tokens, some, length, writing.temperature, draws)
        texts += [text.decoded(row[row >= 0]) for row in rows]
    unended = 0 if text.is_running else sum(len(each) == length for each in texts)
    notes = (
        prompt.cut_short,
        f"{counted(unended, 'item')} had not ended after {counted(length, 'character')}." * bool(unended),
    )
    column = Column("text", "text", np.array([prompt.text + each for each in texts], object))
    return Dataset(
        f"{snapshot.dataset.title} (generated)", (column,), (*filter(None, notes), *notes_on_training(snapshot))
    )
