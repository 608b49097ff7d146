"""The rows that a study may use, and the ways to divide them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from mlexplorer.core.arrays import Indices, Values
from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import AnyLearner
from mlexplorer.core.scores import Measure
from mlexplorer.core.wording import counted, listed
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.edits import apply_edits
from mlexplorer.data.split import Part, Pool
from mlexplorer.engine.changes import DataChange, SettingChange
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.measures import measure_of
from mlexplorer.engine.table_problem import TableProblem, pool_of

USUAL_FOLDS = 5


def objection_to(learner: AnyLearner) -> str | None:
    """Why there is no generalization to study."""
    if learner.paradigm == "reinforcement":
        return f"{learner.title} learns in a world, which has no held-out rows to score it on."
    if learner.paradigm == "language":
        return f"{learner.title} is not studied in folds. Pin its runs to compare them."
    if learner.paradigm == "unsupervised":
        return f"{learner.title} predicts no target, so held-out rows cannot say which setting is right."
    return None


@dataclass(frozen=True, eq=False)
class Folds:
    """A division is the Part of each row. Those made here train and validate, and leave the test rows unused."""

    experiment: Experiment
    """From the start, without its hand edits."""
    dataset: Dataset
    """With the hand edits in it, so that painted points take their turn in the folds like any others."""
    problem: TableProblem
    """Under the plain split: no fold and no sample."""
    unedited: Dataset

    @classmethod
    def of(cls, experiment: Experiment, dataset: Dataset) -> Self:
        if reason := objection_to(experiment.learner):
            raise InputError(reason)
        changes, dataset = experiment.restarted().changes, experiment.features.extended(dataset)
        edits = [change.point for change in changes if isinstance(change, DataChange)]
        bare = experiment.edit(changes=tuple(change for change in changes if isinstance(change, SettingChange)))
        unedited = TableProblem.prepare(bare.edit(split=bare.split.edit(fold=None, sample=None)), dataset)
        problem = unedited.edited(edits)
        if obstacle := problem.obstacle():
            raise InputError(obstacle)
        split = bare.split.edit(by=problem.split.by, column=problem.split.column)
        edited = apply_edits(dataset, unedited.parts, edits)[0]
        return cls(bare.edit(features=problem.choice, split=split), edited, problem, dataset)

    @property
    def measure(self) -> Measure:
        return measure_of(self.problem)

    @property
    def strata(self) -> Values | None:
        return self.problem.target.values if self.problem.target and self.problem.classes else None

    @cached_property
    def dealer(self) -> Pool:
        problem = self.problem
        return pool_of(self.experiment, problem.split, self.unedited, problem.target, problem.parts != Part.UNUSED)

    @cached_property
    def pool(self) -> Indices:
        """The labeled rows outside the test part, in the order in which the split dealt them."""
        dealt = self.dealer.dealt
        return np.asarray(dealt[self.problem.parts[dealt] != Part.TEST])

    def holdout(self) -> Values:
        """The experiment's own training and validation rows."""
        return self._scoring(self.problem.rows(Part.VALIDATION))

    def final(self, with_validation: bool) -> Values:
        """The one division that scores the test rows."""
        parts = self._scoring(self.pool[:0]) if with_validation else self.holdout()
        parts[parts == Part.VALIDATION] = Part.UNUSED
        parts[self.problem.rows(Part.TEST)] = Part.VALIDATION
        return parts

    def divisions(self, folds: int) -> list[Values]:
        """One for each fold, the same as `Split.fold` gives. One fold alone is the holdout."""
        if folds < 1:
            raise InputError("There must be at least 2 folds, or 1 for the split's own validation rows.")
        if folds == 1:
            return [self.holdout()]
        if folds > len(self.pool):
            raise InputError(
                f"{folds:,} folds need at least as many rows, and there are {len(self.pool):,} outside the test part."
            )
        cuts = (self.dealer.fold(self.pool, fold, folds) for fold in range(folds))
        return [self._scoring(validation, training) for training, validation in cuts]

    def sampled(self, parts: Values, most: int | None) -> Values:
        """With at most so many training rows. A smaller sample is part of a larger one."""
        kept = np.where(parts == Part.TRAIN, Part.UNUSED, parts).astype(np.int8)
        kept[self.dealer.sample(self.pool[parts[self.pool] == Part.TRAIN], most)] = Part.TRAIN
        return kept

    def notes(self, folds: int) -> tuple[str, ...]:
        if folds > 1 and self.problem.split.by == "time":
            return ("The folds follow one another in time, and each is scored by a model of the rows before it.",)
        if self.strata is None or folds < 2:
            return ()
        counts = np.bincount(self.strata[self.pool], minlength=len(self.problem.classes)).tolist()
        rare = {name: count for name, count in zip(self.problem.classes, counts, strict=True) if 0 < count < folds}
        if not rare:
            return ()
        named = listed([f"{name} ({counted(count, 'row')})" for name, count in rare.items()], most=4)
        unseen = " A class with one row cannot be learned in the fold that scores it." if 1 in rare.values() else ""
        return (f"With fewer rows than the {folds} folds, some folds cannot score {named}.{unseen}",)

    def _scoring(self, rows: Indices, training: Indices | None = None) -> Values:
        parts = np.full(self.dataset.rows, Part.UNUSED, dtype=np.int8)
        parts[self.pool if training is None else training] = Part.TRAIN
        parts[rows] = Part.VALIDATION
        return self.sampled(parts, self.experiment.split.sample)
