"""What files of format 1 left unsaid, worked out as that release did. The rules here must never change."""

import re
from typing import Any

import numpy as np

from mlexplorer.core.arrays import Values
from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import AnyLearner
from mlexplorer.core.settings import given
from mlexplorer.core.task import Samples
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.notes import with_bare
from mlexplorer.data.worlds import World
from mlexplorer.engine.changes import DataChange
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.stages import Stage, Stages
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.learners.descent.linear_family import LinearFamily
from mlexplorer.learners.supervised.glm.defaults import GeneralizedLinearModel
from mlexplorer.learners.supervised.glm.usual_family import family_by_shape
from mlexplorer.learners.supervised.naive_bayes.defaults import NaiveBayes
from mlexplorer.workspace.project.archive import require

_CHOOSING_OTHERWISE = "linear", "logistic", "glm", "mlp", "autoencoder", "naive-bayes"
_QUOTATION = re.compile(
    r"(Left out rows? .*? above the table), starting with .*|(Left out row \d+): '.*"
    r"|(Left out a column beside the table .*? cells), such as .*|(Read the sheet .*?); the workbook also has .*"
    r"|(Skipped [\d,]+ [a-z ]+): .*|(In '.*?'), '.*' in row \d+ is not (?:a number|a finite number|a date) .*",
    re.DOTALL,
)


def note(sentence: str) -> str:
    """It is shown whole, but what it quotes of the lines and files that were left out is not saved again."""
    if not (found := _QUOTATION.fullmatch(sentence)):
        return sentence
    start = next(filter(None, found.groups()))
    return with_bare(sentence, f"{start}, some cells count as missing." if start.startswith("In ") else f"{start}.")


def problem(experiment: Experiment, dataset: Dataset, parts: Values) -> TableProblem:
    """The features are fitted to the saved split, which was stored with its hand edits in it."""
    require(len(parts) >= dataset.rows and (abs(parts - 0.5) < 2).all(), "its split does not fit its data")
    unedited = parts[: dataset.rows].astype(np.int8)
    edited = [c.point.row for c in experiment.changes if isinstance(c, DataChange) and c.point.row < dataset.rows]
    if edited:  # only the seed still knows where those rows began
        unedited[edited] = TableProblem.prepare(experiment, dataset).parts[edited]
    return TableProblem.prepare(experiment, dataset, unedited)


def spelled_out(experiment: Experiment, dataset: Dataset) -> Experiment:
    """With that release's defaults as settings, wherever today's would give something else."""
    if isinstance(experiment.data, World):
        return experiment
    learner, features = experiment.learner, experiment.features
    choice = features.spelled_out(dataset)
    is_given = features.columns is not None or (dataset.features is not None and choice.target == dataset.target)
    if not is_given and (columns := _usual_columns(dataset, choice.target)) != choice.columns:
        features = features.edit(columns=columns)
    inputs = [dataset.column(name) for name in features.spelled_out(dataset).inputs]
    categories = [column for column in inputs if column.kind == "category" or column.name in choice.categorical]
    if categories and features.scale != "none" and not learner.scales_levels:
        features = features.edit(levels="scaled")
    if features.missing == "impute" and any(column.gaps for column in categories):
        features = features.edit(missing="commonest")
    target = None if choice.target in (None, *choice.categorical) else dataset.column(given(choice.target))
    takes_numbers = "numbers" in learner.predicts() or learner.paradigm == "unsupervised"
    if target and target.kind == "number" and target.holds_classes and target.distinct > 2 and takes_numbers:
        features = features.edit(target_kind="numbers")

    split = experiment.split if learner.holds_out else experiment.split.edit(is_asked=True)
    if split.settled(dataset, [column.name for column in inputs]).by != "rows":
        split = split.edit(by="rows")
    if "copies" in learner.controls():
        learner = learner.edit(copies="each")
    if learner.name == "naive-bayes" and learner.distribution is None and categories:
        has_words = any(column.kind == "text" for column in inputs)
        learner = learner if has_words else learner.edit(distribution="gaussian")
    return experiment.edit(features=features, split=split, learner=learner)


def for_a_lesson(experiment: Experiment, dataset: Dataset) -> Experiment:
    """A lesson stored nothing of what its automatic settings came to, so the model's are spelled out too."""
    try:
        experiment = spelled_out(experiment, dataset)
        if isinstance(experiment.data, World) or experiment.learner.name not in _CHOOSING_OTHERWISE:
            return experiment
        problem = TableProblem.prepare(experiment, dataset)
        stage = Stages(experiment, problem).at(0)
    except InputError:  # it is refused when its step is reached, as it was then
        return experiment
    if stage.obstacle:
        return experiment
    experiment = experiment.edit(learner=_as_settled(experiment.learner, stage))
    return with_its_stop_rule(experiment, Stages(experiment, problem).at(0))


def with_its_stop_rule(experiment: Experiment, stage: Stage) -> Experiment:
    is_other = experiment.stop.early is None and stage.stop.early == "best"
    return experiment.edit(stop=experiment.stop.edit(early="overfit")) if is_other else experiment


def state(saved: Any, first: Stage) -> Any:
    """Principal components had their variances over N − 1."""
    if first.learner.name != "pca" or first.obstacle or not isinstance(task := first.problem.task, Samples):
        return saved
    share = (task.rows - 1) / task.rows
    return saved | {name: saved[name] * share for name in ("variances", "total_variance")}


def _as_settled(learner: AnyLearner, stage: Stage) -> AnyLearner:
    task, now = stage.problem.task, dict(stage.learner)
    assert isinstance(task, Samples)
    if isinstance(learner, GeneralizedLinearModel) and learner.family is None and not task.classes:
        learner = learner if now["family"] == family_by_shape(task) else learner.edit(family=family_by_shape(task))
    if isinstance(learner, LinearFamily) and learner.optimizer is None:
        survey = learner.survey(task)
        if learner.settled(task).optimizer == "newton" and not (survey and survey.optimum is not None):
            learner = learner.edit(optimizer="sgd" if survey else "adam")
    if isinstance(learner, NaiveBayes) and now["distribution"] == "mixed":
        learner = learner.edit(distribution="gaussian")
    return learner


def _usual_columns(dataset: Dataset, target: str | None) -> tuple[str, ...]:
    others = [c for c in dataset.columns if c.name != target and not c.is_identifier and not 0 < c.gaps == dataset.rows]
    usable = [column for column in others if column.kind not in ("date", "text") and len(column.levels) <= 1_000]
    if not any(column.has_more_than(1) for column in usable):
        usable += [column for column in others if column.kind == "text"]
    return tuple(column.name for column in usable)
