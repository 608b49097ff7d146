"""From data to an experiment that suits it, and from an experiment to its problem."""

from collections.abc import Mapping

from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import AnyLearner, TargetKind
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.features import FeatureChoice
from mlexplorer.data.features.choice import usual_scale
from mlexplorer.data.plain_text import is_plain_text
from mlexplorer.data.sequences import text_column
from mlexplorer.data.sources import Builtin, Source
from mlexplorer.data.split import Split
from mlexplorer.data.worlds import World
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.guesses import first_features
from mlexplorer.engine.problem import Problem
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.engine.targets import kind_of, require_agent, target_for
from mlexplorer.engine.text_problem import TextProblem
from mlexplorer.engine.world_problem import WorldProblem
from mlexplorer.learners import registry

UNPREPARED = {"computed": (), "where": None, "left_out": (), "target_scale": "plain"}


def prepare(experiment: Experiment, dataset: Dataset) -> Problem:
    if isinstance(experiment.data, World):
        return WorldProblem.prepare(experiment, experiment.data)
    return (TextProblem if experiment.learner.paradigm == "language" else TableProblem).prepare(experiment, dataset)


def learners() -> Mapping[str, type[AnyLearner]]:
    return registry()


def objection(learner: AnyLearner, experiment: Experiment, dataset: Dataset) -> str | None:
    """Why this learner does not suit the experiment's data. It fits nothing, so a chooser can ask of them all."""
    try:
        if isinstance(experiment.data, World):
            require_agent(learner)
        elif learner.paradigm == "language":
            text_column(dataset, FeatureChoice())
        else:
            target_for(learner, experiment.features.extended(dataset), _target_only(experiment.features, dataset))
    except InputError as error:
        return str(error)
    return None


def with_suitable_learner(experiment: Experiment, dataset: Dataset) -> Experiment:
    """Keeps the learner if it is a natural fit for the target. Otherwise takes the first that is."""
    if is_plain_text(dataset) and experiment.learner.paradigm != "language":
        return with_learner(experiment, [kind for kind in registry().values() if kind.paradigm == "language"][-1]())
    if is_plain_text(dataset):
        return experiment
    natural = None if isinstance(experiment.data, World) else _natural_kind(experiment.features, dataset)
    candidates = [experiment.learner, *(learner() for learner in registry().values())]
    suitable = [
        learner
        for learner in candidates
        if learner.paradigm != "language" and not objection(learner, experiment, dataset)
    ]
    best = next((learner for learner in suitable if natural in learner.predicts()), suitable[0] if suitable else None)
    return experiment if best in (None, experiment.learner) else with_learner(experiment, best)


def with_learner(experiment: Experiment, learner: AnyLearner) -> Experiment:
    """Painted points carry over; the other learner's live settings and threshold do not."""
    features = experiment.features.edit(image_features="pixels") if learner.reads_pictures else experiment.features
    if (learner.paradigm == "language") != (experiment.learner.paradigm == "language"):
        features = features.edit(columns=None, terms=(), text_as=None, **UNPREPARED)
    restarted = experiment.restarted(without=tuple(experiment.live_settings()))
    return restarted.edit(learner=learner, features=features, threshold=None)


def withholds_a_measurement(experiment: Experiment, dataset: Dataset) -> bool:
    """A model without labels has no use for a number to predict. Unless the data declares it, it is one more input."""
    features = experiment.features
    is_idle = experiment.learner.paradigm == "unsupervised" and features.target and dataset.target is None
    return bool(is_idle and features.columns is None and _natural_kind(features, dataset) == "numbers")


def experiment_on(
    source: Source, dataset: Dataset, before: Experiment | None = None, features: FeatureChoice | None = None
) -> Experiment:
    """A ready experiment on newly chosen data. It keeps the model and the split from `before` where they suit."""
    if features is None:
        features = FeatureChoice(target=dataset.target) if isinstance(source, Builtin) else first_features(dataset)
    if dataset.is_worked:
        features = features.edit(scale=usual_scale(dataset))
        before = before and before.edit(split=Split())
    if before is None:
        return with_suitable_learner(Experiment(data=source, features=features, learner=_first_learner()), dataset)
    # A rate or batch size that suited the old data may wreck the new, so those go back to automatic.
    learner = before.learner.edit(**before.live_settings())
    tuned = [key for key, control in learner.controls().items() if control.live and learner.takes(key, type(None))]
    experiment = before.edit(
        data=source,
        features=features,
        learner=learner.edit(**dict.fromkeys(tuned)),
        split=before.split.edit(fold=None, sample=None, by=None, column=None),
        changes=(),
        threshold=None,
    )
    if withholds_a_measurement(experiment, dataset):
        experiment = experiment.edit(features=features.edit(target=None))
    return with_suitable_learner(experiment, dataset)


def _natural_kind(features: FeatureChoice, dataset: Dataset) -> TargetKind:
    choice = _target_only(features, dataset)
    return "numbers" if choice.target is None else kind_of(choice.extended(dataset).column(choice.target), choice)


def _target_only(features: FeatureChoice, dataset: Dataset) -> FeatureChoice:
    """Spelled out without the inputs, of which there may be thousands."""
    return features.edit(columns=(), terms=()).spelled_out(dataset)


def _first_learner() -> AnyLearner:
    return next(iter(registry().values()))()
