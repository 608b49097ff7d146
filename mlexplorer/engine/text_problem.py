"""A text, split, with its alphabet taken from the training part."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.arrays import Indices, Values
from mlexplorer.core.capabilities.language import LOSS
from mlexplorer.core.errors import InputError
from mlexplorer.core.scores import Scores
from mlexplorer.core.text import EQUALS, NO_FEATURES, Text, alphabet_of, visible
from mlexplorer.core.wording import counted, listed
from mlexplorer.data import sequences
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.features import FeatureChoice, Features
from mlexplorer.data.repeats import repeats_in
from mlexplorer.data.split import Part, Split
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.table_problem import TableProblem


@dataclass(frozen=True, eq=False)
class TextProblem(TableProblem):
    """Its table has a row for each item, or for each block of running text."""

    @classmethod
    def prepare(cls, experiment: Experiment, dataset: Dataset, saved_parts: Values | None = None) -> Self:
        if experiment.features.is_prepared:
            raise InputError(f"{experiment.learner.title} reads text as it stands, with no formulas or filter.")
        column = sequences.text_column(dataset, experiment.features)
        text_as = experiment.features.text_as or dataset.remember(
            ("text as", column.name),
            lambda: "running" if sequences.is_running(dataset, sequences.cells_of(column)) else "items",
        )
        choice = FeatureChoice.create(columns=[column.name], text_as=text_as)
        table = table_of(dataset, choice, experiment.split)
        split = experiment.split.settled(table, ())
        parts = split.assign(split.pool(table, ~table.columns[0].missing, None, experiment.split_seed))
        problem = cls.of(table, choice, split, parts)
        limits.refuse_above(len(problem.alphabet) - 1, limits.ALPHABET, "different characters")
        if not problem.obstacle():  # a copy would have to make its tokens again
            object.__setattr__(problem, "notes", tuple(problem._remarks(len(dataset.columns) > 1)))
        return problem

    @classmethod
    def of(
        cls, table: Dataset, choice: FeatureChoice, split: Split, parts: Values, notes: tuple[str, ...] = ()
    ) -> Self:
        no_features = Features((), {}, (), np.zeros(0, np.intp), NO_FEATURES, ())
        return cls(table, choice, split, parts, no_features, None, "language", notes)

    def keep_split(self, experiment: Experiment, dataset: Dataset) -> None:
        pool = self.split.pool(self.table, ~self.column.missing, None, experiment.split_seed)
        pool.keep(self.parts, is_fold=False)

    def edited(self, edits: object) -> Self:
        return self

    @property
    def column(self) -> Column:
        return self.table.columns[0]

    @property
    def is_running(self) -> bool:
        return self.choice.text_as == "running"

    def texts(self, part: Part) -> list[str]:
        texts: list[str] = self.column.values[self.rows(part)].tolist()
        return texts

    @cached_property
    def alphabet(self) -> str:
        return alphabet_of(self.texts(Part.TRAIN))

    @cached_property
    def task(self) -> Text:
        rows = self.texts(Part.TRAIN)
        has_answers = not self.is_running and all(row.count(EQUALS) == row[1:-1].count(EQUALS) == 1 for row in rows)
        return Text.of(rows, self.alphabet, self.is_running, has_answers=has_answers and bool(rows))

    def samples(self, part: Part) -> Text:
        if part not in self._samples:
            self._samples[part] = self.task if part == Part.TRAIN else self.task.like(self.texts(part))
        text = self._samples[part]
        assert isinstance(text, Text)
        return text

    def _baseline(self, part: Part) -> Scores:
        return {LOSS.key: self.task.loss_by_shares(self.samples(part))} if self.samples(part).scored.size else {}

    @property
    def baseline_answer(self) -> str:
        return "share of each character"

    @cached_property
    def summary(self) -> str:
        sizes = super().summary
        return f"Blocks: {sizes}" if self.is_running else sizes

    @property
    def is_draft(self) -> bool:
        return False

    def obstacle(self) -> str | None:
        return (
            None if len(self.alphabet) > 1 else f"There is nothing to learn from: '{self.column.name}' holds no text."
        )

    def _remarks(self, is_one_of_several: bool) -> list[str]:
        source = f"The column '{self.column.name}'" if is_one_of_several else "The text"
        form = "running text, and split in blocks" if self.is_running else "a list of items, each kept whole"
        characters = counted(len(self.alphabet) - 1, "different character")
        notes = [f"{source} is read as {form}. Its training part has {characters}."]
        if unseen := sorted(set("".join(self.texts(Part.VALIDATION))) - set(self.alphabet)):
            quoted = listed([f"'{visible(character)}'" for character in unseen])
            notes.append(f"The training part lacks {quoted}, which scoring passes over.")
        if self.split.by == "repeats" and (first := repeats_in(self.table)) is not None:
            copies = int(np.count_nonzero((first != np.arange(len(first))) & ~self.column.missing))
            notes += [
                f"{counted(copies, 'row repeats', 'rows repeat')} an earlier one. Copies stay in one part."
            ] * bool(copies)
        sampled = [
            f"{text.scored.size:,} of the {text.size:,} {part.name.lower().replace('train', 'training')} characters"
            for part in (Part.TRAIN, Part.VALIDATION)
            if (text := self.samples(part)).scored is not text
        ]
        return notes + [f"Every model is scored on the same even sample: {listed(sampled)}."] * bool(sampled)


def table_of(dataset: Dataset, choice: FeatureChoice, split: Split, ends: Indices | None = None) -> Dataset:
    """The text, and any column that it is split by. `ends` are those of a saved project's blocks."""
    column, is_running = sequences.text_column(dataset, choice), choice.text_as == "running"
    if is_running and split.column:
        raise InputError("Running text is split in blocks, and not by a column.")

    def cut() -> Dataset:
        cells = sequences.cells_of(column)
        rows = sequences.as_blocks(cells, ends) if is_running else sequences.as_items(cells)
        others = [replace(dataset.column(split.column), is_identifier=True)] if split.column else []
        text = Column(column.name, "text", np.array(rows, object))
        return Dataset(dataset.title, (text, *(other for other in others if other.name != column.name)))

    return dataset.remember(("sequences", column.name, is_running, split.column), cut)
