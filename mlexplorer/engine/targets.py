"""Whether a learner suits a target, and whether it reads it as numbers or as classes."""

from mlexplorer.core import limits
from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import AnyLearner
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
    column = None if choice.target is None else table.column(choice.target)
    if column and column.name in choice.categorical:
        column = column.as_category()
    if learner.paradigm == "unsupervised":
        return column.as_category() if column and column.holds_classes and column.distinct <= limits.CLASSES else None
    if column is None:
        raise InputError(f"Choose the column to predict (the target). The columns are {listed(table.names, most=20)}.")
    if column.kind not in ("number", "category"):
        raise InputError(f"'{column.name}' holds {column.kind} values, which cannot be predicted.")

    kinds = learner.predicts()
    if column.kind == "category":
        if "classes" not in kinds:
            raise InputError(f"{learner.title} predicts numbers, and '{column.name}' holds classes.")
        limits.refuse_above(column.distinct, limits.CLASSES, f"classes in '{column.name}'")
        return column
    if "numbers" in kinds and not ("classes" in kinds and column.holds_classes):
        return column
    if not column.could_be_classes:
        raise InputError(f"{learner.title} predicts classes, and '{column.name}' holds measured numbers.")
    return column.as_category()
