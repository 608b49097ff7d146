"""An experiment on the user's own data that is sure to open, however poorly the data suits the model."""

from dataclasses import dataclass

from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.features import FeatureChoice
from mlexplorer.data.sources import Source
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.guesses import can_be_target, constant_target, first_features
from mlexplorer.engine.problem import Problem
from mlexplorer.engine.setups import experiment_on, learners, prepare, with_learner


@dataclass(frozen=True)
class FirstTry:
    experiment: Experiment
    remark: str = ""
    """Why it is not what the user may have expected."""
    problem: Problem | None = None
    """Ready for a run to take over. None if there is nothing to train on."""

    @property
    def can_train(self) -> bool:
        return self.problem is not None


def first_try(
    source: Source,
    dataset: Dataset,
    before: Experiment,
    features: FeatureChoice | None = None,
    progress: Progress = unwatched,
) -> FirstTry:
    """With the model in use; failing that the usual one; failing that with no features, so that it can be looked at.

    It fits the features, so it is no work for the window's thread.
    """
    remark, is_guessed = "", features is None
    if features is None:
        features = first_features(dataset)
        remark = _why_another_target(dataset, features.target)
    kept, usual = (experiment_on(source, dataset, start, features) for start in (before, None))
    first = _problem_or_refusal(kept, dataset)
    if isinstance(first, Problem):
        return FirstTry(kept, remark, first)
    progress(1)
    second = first if usual == kept else _problem_or_refusal(usual, dataset)
    if isinstance(second, Problem):
        remark = f"{first} The data is open with {usual.learner.title} and its usual settings."
        return FirstTry(usual, remark, second)
    progress(1)
    if is_guessed and dataset.rows > 1 and (constant := constant_target(dataset)):  # that is the real trouble
        return first_try(source, dataset, before, first_features(dataset, constant.name), progress)
    draft = usual.edit(features=features.edit(columns=(), terms=()))
    try:
        prepare(draft, dataset)
    except InputError:  # the target itself is the trouble
        without_target = next(kind() for kind in learners().values() if kind.paradigm == "unsupervised")
        draft = with_learner(draft, without_target)
    if len(dataset.columns) == 1 and features.target:
        second = f"'{features.target}' is the only column, so there is nothing to predict it from."
    return FirstTry(draft, second)


def _why_another_target(dataset: Dataset, target: str | None) -> str:
    instead = f"'{target}' is predicted instead" if target else "the data is open without a target"
    if dataset.target and not can_be_target(own := dataset.column(dataset.target)):
        what = f"{own.distinct:,} classes, too many to predict" if own.kind == "category" else f"{own.kind} values"
        return f"'{own.name}' holds {what}, so {instead}."
    if (constant := constant_target(dataset)) and dataset.rows > 1:
        value = constant.text_of(constant.values[~constant.missing][0])
        return f"'{constant.name}' is {value} in every row, so {instead}."
    return ""


def _problem_or_refusal(experiment: Experiment, dataset: Dataset) -> Problem | str:
    try:
        problem = prepare(experiment, dataset)
        if not (obstacle := problem.obstacle()):
            experiment.learner.check(problem.task)
    except InputError as error:
        return str(error)
    return obstacle or problem
