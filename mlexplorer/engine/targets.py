"""Whether a learner suits a target and features, and how it reads them."""

from mlexplorer.core import limits
from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import AnyLearner, TargetKind
from mlexplorer.core.wording import listed
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.features import FeatureChoice


def require_agent(learner: AnyLearner) -> None:
    """A world has no target: only a learner from reward can use one."""
    if learner.paradigm != "reinforcement":
        raise InputError(f"{learner.title} learns from a table, not in a world.")


def target_for(learner: AnyLearner, table: Dataset, choice: FeatureChoice) -> Column | None:
    """The target as this learner reads it, or an InputError that says why it cannot."""
    if learner.paradigm == "reinforcement":
        raise InputError(f"{learner.title} learns in a world, not from a table.")
    if learner.reads_pictures and not any(column.kind == "image" for column in table.columns):
        raise InputError(f"{learner.title} learns from pictures, and there are none here.")
    if learner.makes_rows and sum(column.is_numeric for column in table.columns) < 2:
        raise InputError(f"{learner.title} learns from two or more number columns, and there are fewer here.")
    column = None if choice.target is None else table.column(choice.target)
    if learner.paradigm == "unsupervised":
        is_classes = column and kind_of(column, choice) == "classes" and column.distinct <= limits.CLASSES
        return column.as_category() if column and is_classes else None
    if column is None:
        raise InputError(f"Choose the column to predict (the target). The columns are {listed(table.names, most=20)}.")
    if column.name in choice.categorical:
        column = column.as_category()
    if column.kind not in ("number", "category"):
        raise InputError(f"'{column.name}' holds {column.kind} values, which cannot be predicted.")

    kinds = learner.predicts()
    if column.kind == "category":
        if choice.target_kind == "numbers":
            raise InputError(f"'{column.name}' holds classes such as {listed(column.levels[:2])}, not numbers.")
        if "classes" not in kinds:
            raise InputError(f"{learner.title} predicts numbers, and '{column.name}' holds classes.")
    elif "numbers" in kinds and ("classes" not in kinds or kind_of(column, choice) == "numbers"):
        return column
    elif not column.could_be_classes and choice.target_kind != "classes":
        raise InputError(f"{learner.title} predicts classes, and '{column.name}' holds measured numbers.")
    limits.refuse_above(column.distinct, limits.CLASSES, f"classes in '{column.name}'")
    return column.as_category()


def kind_of(target: Column, choice: FeatureChoice) -> TargetKind:
    """How every model reads it, but for those that can predict only the other kind."""
    if target.kind == "category" or target.name in choice.categorical:
        return "classes"
    return choice.target_kind or ("classes" if target.holds_classes else "numbers")


def choice_for(learner: AnyLearner, table: Dataset, choice: FeatureChoice) -> FeatureChoice:
    """The features as this learner takes them, or an InputError that says why it cannot."""
    if learner.makes_rows:
        numbers = tuple(name for name in choice.inputs if table.column(name).is_numeric)
        if choice.inputs and not numbers:
            raise InputError(f"{learner.title} learns from number columns, and none is among the features.")
        return choice.edit(columns=numbers, **learner.fixed_features())
    if not learner.reads_pictures or not choice.inputs:
        return choice
    if [table.column(name).kind for name in choice.inputs] != ["image"]:
        raise InputError(f"{learner.title} learns from one picture in each row, and no other feature.")
    if choice.image_features != "pixels":
        raise InputError(f"{learner.title} learns its own features, so it takes a picture as pixels.")
    return choice.edit(**learner.fixed_features())
