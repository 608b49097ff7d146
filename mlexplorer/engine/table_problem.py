"""A table, split, with its features fitted on the training rows."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.arrays import Array, Indices, Mask, Matrix, Values, is_sparse
from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import AnyLearner, Paradigm
from mlexplorer.core.model import Classifier, Model, Regressor
from mlexplorer.core.scores import Scores, class_scores, number_scores
from mlexplorer.core.settings import given
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import counted, listed
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.edits import PointEdit, apply_edits
from mlexplorer.data.features import FeatureChoice, Features, Words
from mlexplorer.data.features.extracted import Extracted
from mlexplorer.data.preparation import Computed, computed_from, recomputed, require_values, sources_of
from mlexplorer.data.split import FixedSplit, Part, Pool, Split
from mlexplorer.engine import picture_networks
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.problem import TRAIN, VALIDATION, Problem
from mlexplorer.engine.questions import Question, notes_on, questions_on
from mlexplorer.engine.targets import choice_for, target_for

_UNSEALED = Part.TRAIN, Part.VALIDATION
_LARGEST_TARGET = 1e100
_CANVAS_SIDE = 25
_BINARY = "0", "1"


@dataclass(frozen=True, eq=False)
class TableProblem(Problem):
    table: Dataset
    choice: FeatureChoice
    """With every name spelled out."""
    split: Split
    """Settled."""
    parts: Values
    features: Features
    target_name: str | None
    """None where there is no target, or none of use to this learner."""
    paradigm: Paradigm
    notes: tuple[str, ...] = field()
    questions: tuple[Question, ...] = ()
    before_edits: "TableProblem | None" = None
    held_out: int = 0
    """The most rows that are scored at once, which the limits count. 0 for a saved problem, which is never refused."""
    fewest_rows: int = 2
    """That its learner can make do with, in a worked example."""
    filtered_out: Indices = field(default_factory=lambda: np.zeros(0, np.intp))
    set_aside: Indices = field(default_factory=lambda: np.zeros(0, np.intp))
    """The test rows among those. They stay sealed, since the filter may be lifted."""
    _rows: dict[Part, Indices] = field(default_factory=dict, init=False, repr=False)
    _samples: dict[Part, Samples] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def prepare(cls, experiment: Experiment, dataset: Dataset, saved_parts: Values | None = None) -> Self:
        learner: AnyLearner = experiment.learner
        choice, dataset = experiment.features.spelled_out(dataset), experiment.features.extended(dataset)
        kept = choice.kept_rows(dataset)
        table = with_classes(dataset, choice)
        split = experiment.split.settled(dataset, choice.inputs, learner.holds_out)
        target = target_for(learner, table, choice)
        as_taken = choice_for(learner, table, choice)
        usable, notes = _usable_rows(table, as_taken, target, learner.paradigm)
        if choice.is_filtered and not (usable & kept).any():
            raise InputError("The filter leaves no rows.")
        taken = set(as_taken.inputs)
        if left_out := [name for name in choice.inputs if name not in taken]:
            notes.append(f"Left out {listed(left_out)}: {learner.title} takes number columns only.")
        if target and target.kind == "category":
            if table.is_worked and set(target.levels) <= set(_BINARY):
                target = target.recoded(_BINARY)
            elif table.rows:
                target = target.recoded([target.levels[k] for k in np.unique(target.values[usable & ~target.missing])])
            limits.refuse_above(len(target.levels), limits.CLASSES, f"classes in '{target.name}'")
            table = table.with_columns(target)
        elif target and np.nanmax(np.abs(target.values), initial=0) > _LARGEST_TARGET:
            raise InputError(f"The values of '{target.name}' are too large to compute with.")

        if saved_parts is None:
            pool = pool_of(experiment, split, dataset, target, usable)
            parts = split.assign(pool, kept)
            parts[usable & ~pool.usable] = Part.TRAIN  # nothing could be scored on them, but they show the data's shape
            held_out = [int(np.count_nonzero(kept & (parts == part))) for part in (Part.VALIDATION, Part.TEST)]
        else:
            parts, held_out = saved_parts, [0]
        parts, set_aside = filtered(parts, kept)
        if target and choice.is_filtered and target.kind == "category":
            target = target.recoded(
                [target.levels[k] for k in np.unique(target.values[usable & kept & ~target.missing])]
            )
            table = table.with_columns(target)
        name = _learned(learner, choice, target)
        require_values(dataset, [*choice.inputs, *filter(None, [name])], usable & kept)
        notes += _notes_on_preparation(choice, int(np.count_nonzero(usable & ~kept)), name)
        inputs = Dataset(table.title, tuple(table.column(name) for name in choice.inputs), is_worked=table.is_worked)
        training = np.flatnonzero(parts == Part.TRAIN)
        fitted_on = _spread_over(inputs, table.extent) if table.extent else inputs.take(training)
        scales_levels = learner.scales_levels if choice.levels is None else choice.levels == "scaled"
        networks = partial(picture_networks.network_for, dataset, choice, target, parts, learner.paradigm)
        features = Features.fit(fitted_on, as_taken, learner.every_level, scales_levels, sum(held_out), networks)
        if features.has(Extracted):
            notes.append(picture_networks.NOTES[choice.image_features])
        said = *notes, *features.notes
        problem = cls(
            table,
            choice,
            split,
            parts,
            features,
            name,
            learner.paradigm,
            said,
            held_out=max(held_out),
            fewest_rows=learner.fewest_rows,
            filtered_out=np.flatnonzero(~kept),
            set_aside=set_aside,
        )
        if isinstance(split, FixedSplit) or saved_parts is not None:  # a fit of a study, or one that was made long ago
            return problem
        questions = questions_on(experiment, dataset, choice, split, target, np.flatnonzero(np.isin(parts, _UNSEALED)))
        said += (*notes_on(experiment, dataset, choice, split), *(question.cause for question in questions))
        return replace(problem, notes=said, questions=questions)

    def keep_split(self, experiment: Experiment, dataset: Dataset) -> None:
        """So that other experiments on the same rows, such as another model, find the same ones sealed."""
        as_taken = choice_for(experiment.learner, self.table, self.choice)
        target = self.table.column(given(self.choice.target)) if self.is_logged else self.target
        usable, _ = _usable_rows(self.table, as_taken, target, self.paradigm)
        pool = pool_of(experiment, self.split, self.choice.extended(dataset), target, usable)
        pool.keep(self.dealt, self.split.fold is not None)

    @cached_property
    def dealt(self) -> Values:
        """Like `parts`, with every sealed row in the test part, whether or not the filter keeps it."""
        parts = self.parts.copy()
        parts[self.set_aside] = Part.TEST
        return parts

    @property
    def is_logged(self) -> bool:
        """Its target is the logarithm of the column to be predicted."""
        return self.target_name not in (None, self.choice.target)

    def in_original_units(self, y: Array) -> Array:
        return np.exp(y.clip(max=np.log(_LARGEST_TARGET))) if self.is_logged else y

    @property
    def is_edited(self) -> bool:
        return self.before_edits is not None

    @property
    def unedited(self) -> "TableProblem":
        return self.before_edits or self

    def edited(self, edits: Sequence[PointEdit]) -> Self:
        """The features stay as they were fitted, so that an edit moves only its own point."""
        if not edits:
            return self
        table, parts = apply_edits(self.table, self.parts, edits)
        # A point that was painted for another target or other features has gaps.
        needed = [*self.choice.inputs] if self.choice.missing == "drop" else []
        needed += [self.target_name] if self.target_name and self.paradigm == "supervised" else []
        for name in needed:
            parts[table.column(name).missing] = Part.UNUSED
        return replace(self, table=table, parts=parts, before_edits=self.unedited)

    @property
    def target(self) -> Column | None:
        return None if self.target_name is None else self.table.column(self.target_name)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.levels if self.target else ()

    def rows(self, part: Part) -> Indices:
        if part not in self._rows:
            self._rows[part] = np.flatnonzero(self.parts == part.value)
            self._rows[part].flags.writeable = False
        return self._rows[part]

    def features_of(self, rows: Indices) -> Matrix:
        inputs = {name: self.table.column(name).values[rows] for name in self.features.inputs}
        return self.features.transform(inputs, len(rows))

    def following(self, names: Collection[str]) -> tuple[str, ...]:
        """The other inputs that are computed from these, and from inputs alone."""
        moved, known = computed_from(self.table, names), self.features.typical
        return tuple(
            name
            for name in self.features.inputs
            if name in moved.difference(names)
            and all(each in known or self.table.column(each).formula for each in sources_of(self.table, [name]))
        )

    def features_at(self, inputs: Mapping[str, Values]) -> Matrix:
        """Of points that give only some inputs. What is computed from those follows, and the rest are typical."""
        if not (following := self.following(inputs)):
            return self.features.at(inputs)
        rows, typical, names = (
            len(next(iter(inputs.values()))),
            self.features.typical,
            sources_of(self.table, following),
        )
        table = Dataset("", ())
        for column in (column for column in self.table.columns if column.name in names):
            values = inputs.get(column.name, np.full(rows, typical.get(column.name, np.nan)))
            column = replace(column, values=values.astype(column.values.dtype))
            table = replace(table, columns=(*table.columns, column))
            if column.name in following or column.name not in typical:
                table = table.with_columns(recomputed(table, column))
        return self.features.at({**inputs, **{name: table.column(name).values for name in following}})

    def samples(self, part: Part) -> Samples:
        """With their true labels, whatever the learner may see."""
        if part not in self._samples:
            rows, target = self.rows(part), self.target
            y = target.values[rows] if target else np.full(len(rows), np.nan)
            x = self.features_of(rows)
            x = x if is_sparse(x) else np.ascontiguousarray(x)  # a batch picks whole rows
            self._samples[part] = Samples(
                x, y, self.features.space, self.classes, self.target_name or "", self.held_out, self.table.is_worked
            )
        return self._samples[part]

    @cached_property
    def task(self) -> Samples:
        training = self.samples(Part.TRAIN)
        return training.without_labels() if self.paradigm == "unsupervised" else training

    @cached_property
    def summary(self) -> str:
        counts = {part: np.count_nonzero(self.parts == part.value) for part in Part}
        names = {Part.TRAIN: "train", Part.VALIDATION: "validation", Part.TEST: "test (sealed)"}
        sizes = [f"{counts[part]:,} {name}" for part, name in names.items() if counts[part] or part == Part.TRAIN]
        way = f", by {self.split.by} ({self.split.column})" if self.split.column and len(sizes) > 1 else ""
        return " · ".join(sizes) + way

    def score(self, model: Model, training: Scores | None = None) -> dict[str, Scores]:
        scores = {TRAIN: training if training and not self.is_logged else self.score_on(Part.TRAIN, model)}
        return scores | ({VALIDATION: self.score_on(Part.VALIDATION, model)} if len(self.rows(Part.VALIDATION)) else {})

    def score_on(self, part: Part, model: Model) -> Scores:
        samples = self.samples(part)
        scores = model.scores(samples)
        if isinstance(model, Classifier) and model.threshold and (known := samples.labeled).any():
            return scores | class_scores(model.predict(samples.x)[known], samples.y[known])
        if isinstance(model, Regressor) and self.is_logged:
            return scores | number_scores(*map(self.in_original_units, (model.predict(samples.x), samples.y)))
        return scores

    def baseline(self, part: Part) -> Scores:
        """The scores of always answering with the training rows' commonest class, or their mean."""
        return self.samples(part).remember("baseline", lambda: self._baseline(part))

    def _baseline(self, part: Part) -> Scores:
        known, asked = (s.y[s.labeled] for s in (self.samples(Part.TRAIN), self.samples(part)))
        if self.paradigm == "unsupervised" or not len(known) or not len(asked):
            return {}
        if self.classes:
            return class_scores(np.full(len(asked), np.bincount(known).argmax()), asked)
        return number_scores(np.full(len(asked), self.in_original_units(known).mean()), self.in_original_units(asked))

    @property
    def baseline_answer(self) -> str:
        """What the baseline takes from the training rows."""
        return "class shares, or their commonest class" if self.classes else "mean"

    @property
    def is_draft(self) -> bool:
        return self.is_edited or self.table.extent is not None or self.table.is_worked or self.choice.inputs == ()

    def obstacle(self) -> str | None:
        task, painting = self.task, self.is_edited or self.table.extent is not None
        if not self.choice.inputs:
            return "Choose at least one feature."
        fewest = self.fewest_rows if self.table.is_worked else 2
        if task.rows < fewest:
            if painting:
                return "Paint a few points to learn from."
            needed = counted(fewest, "training row")
            return f"Learning needs at least {needed}, and there {'is 1' if task.rows else 'are none'}."
        if not task.width and (texts := self.features.blocks(Words)):
            return f"There is nothing to learn from: '{texts[0][0].column}' holds no words in the training rows."
        if not task.width:
            return f"There is nothing to learn from: {listed(self.choice.inputs)} never varies in the training rows."
        if self.paradigm == "unsupervised":
            return None
        known = task.y[task.labeled]
        if not len(known):
            return f"No training row has a value for '{task.target}'."
        if known.min() < known.max() or (fewest == 1 and len(task.classes) != 1):
            return None
        if not task.classes:
            return f"There is nothing to predict: '{task.target}' is the same in every training row."
        if painting:
            return "Paint some points of another class."
        return f"There is only one class to learn: '{task.target}' is {task.classes[known[0]]} in every training row."


def with_classes(
    dataset: Dataset, choice: FeatureChoice, target: str | None = None, classes: Sequence[str] | None = None
) -> Dataset:
    """With codes as categories, gaps in categories as a level, and the target over these classes if they are given."""
    dataset = choice.extended(dataset)
    table = dataset.with_columns(*(dataset.column(name).as_category() for name in choice.categorical))
    if choice.missing == "impute":
        table = table.with_columns(*(table.column(name).with_gap_level() for name in choice.inputs))
    if target is None or classes is None:
        return table
    return table.with_columns(table.column(target).as_category().recoded(classes))


def filtered(parts: Values, kept: Mask) -> tuple[Values, Indices]:
    """The parts without the other rows, and which of those are test rows."""
    return np.where(kept, parts, Part.UNUSED).astype(np.int8), np.flatnonzero(~kept & (parts == Part.TEST))


def _learned(learner: AnyLearner, choice: FeatureChoice, target: Column | None) -> str | None:
    """The name of the column that the learner is given."""
    if target is None or choice.target_scale == "plain" or learner.paradigm == "unsupervised":
        return target.name if target else None
    if target.kind != "number":
        raise InputError(f"'{target.name}' is read as classes, which have no logarithm.")
    return Computed.logarithm(target.name).name


def _notes_on_preparation(choice: FeatureChoice, left_out: int, learned: str | None) -> list[str]:
    why = [*([f"the filter {choice.where}"] if choice.where else []), *(["hand"] if choice.left_out else [])]
    notes = [f"Left out {counted(left_out, 'row')}, by {' or by '.join(why)}."] if why else []
    if learned not in (None, choice.target):
        notes.append(
            f"The model learns {learned}, and its loss is in those units. All other scores are of its predictions "
            f"taken back to {choice.target}, where they aim at the median rather than the mean."
        )
    return notes


def pool_of(experiment: Experiment, split: Split, dataset: Dataset, target: Column | None, usable: Mask) -> Pool:
    """Of the usable rows, those that a model could be scored on. `split` is the experiment's, settled."""
    if target is None or experiment.learner.paradigm == "unsupervised":
        return split.pool(dataset, usable, None, experiment.split_seed)
    strata = target.values if target.kind == "category" else None
    return split.pool(dataset, usable & ~target.missing, strata, experiment.split_seed)


def _usable_rows(
    table: Dataset, choice: FeatureChoice, target: Column | None, paradigm: Paradigm
) -> tuple[Mask, list[str]]:
    """And notes on the rest."""
    usable, notes = np.ones(table.rows, dtype=bool), []
    if target and paradigm == "supervised" and target.gaps:
        usable &= ~target.missing
        notes.append(f"Left out {counted(target.gaps, 'row')} with no {target.name}.")
    if choice.missing == "drop" and choice.inputs:
        gaps = usable & np.any([table.column(name).missing for name in choice.inputs], axis=0)
        usable &= ~gaps
        if gaps.any():
            notes.append(f"Left out {counted(int(gaps.sum()), 'row')} with a missing feature.")
    return usable, notes


def _spread_over(inputs: Dataset, extent: tuple[float, float]) -> Dataset:
    """A canvas has no rows to scale by, so it is scaled as if points covered it evenly."""
    numbers = [column for column in inputs.columns if column.is_numeric]
    if len(numbers) < len(inputs.columns):
        return inputs
    grids = np.meshgrid(*[np.linspace(*extent, _CANVAS_SIDE)] * len(numbers))
    return inputs.with_columns(*(replace(c, values=grid.ravel()) for c, grid in zip(numbers, grids, strict=True)))
