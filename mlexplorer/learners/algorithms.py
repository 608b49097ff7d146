"""From a learner, as the engine sees it, to the algorithm that it runs."""

from typing import Any

from mlexplorer.core.learner import AnyLearner


def as_algorithm(learner: AnyLearner) -> Any:
    """With the settings that the two share. One that is still automatic keeps the algorithm's default."""
    values = {name: getattr(learner, name) for name in learner.algorithm.settings()}
    return learner.algorithm(**{name: value for name, value in values.items() if value is not None})
