"""One file for each algorithm. A Learner subclass that states a `rank` is offered everywhere."""

from collections.abc import Mapping
from functools import cache

from mlexplorer.core.discovery import classes_in
from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import AnyLearner, Learner
from mlexplorer.core.wording import listed


@cache
def registry() -> Mapping[str, type[AnyLearner]]:
    return {learner.name: learner for learner in classes_in(__name__, Learner)}


def learner_named(name: str) -> type[AnyLearner]:
    if name not in registry():
        raise InputError(f"There is no model named '{name}'. The models are {listed(list(registry()), most=50)}.")
    return registry()[name]
