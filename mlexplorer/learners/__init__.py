"""The models. A Learner subclass that states a `rank` is offered everywhere."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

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


def learner_asked_for(model: str | os.PathLike[str] | type) -> type[AnyLearner]:
    """A name, a class or a Python file, which is run. Never call it with what a project or a lesson says."""
    from mlexplorer.learners.own import loading

    if isinstance(model, type):
        return loading.from_class(model)
    if (path := Path(model)).suffix != ".py":
        return learner_named(str(model))
    return loading.run_source(path.name, loading.read_source(path.expanduser()))


def learner_from_json(stored: dict[str, Any]) -> AnyLearner:
    """It runs no code. That which the user has not run already gives a learner that can only be looked at."""
    from mlexplorer.learners.own import loading

    settings = {key: value for key, value in stored.items() if key not in ("name", "source", "paradigm")}
    if not isinstance(source := stored.get("source"), str):
        return learner_named(stored["name"]).create(**settings)
    return loading.from_stored(stored["name"], source, stored.get("paradigm"), list(settings)).create(**settings)


def json_of(learner: AnyLearner) -> dict[str, Any]:
    own = {} if learner.source is None else {"source": learner.source, "paradigm": learner.paradigm}
    return {"name": learner.name, **own, **learner.model_dump(mode="json")}
