"""A learner's state as JSON and arrays. The file names no type, so it can make nothing but the state of its model."""

from dataclasses import fields, is_dataclass, replace
from typing import Any

import numpy as np

from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import AnyLearner
from mlexplorer.engine.stages import Stage
from mlexplorer.learners.descent.learner import DescentLearner
from mlexplorer.learners.own.agents import OwnAgent
from mlexplorer.learners.own.stepping import Stepping
from mlexplorer.workspace.project.archive import Reader, Writer, require
from mlexplorer.workspace.project.records import ANY, Fields, Record, stored
from mlexplorer.workspace.project.state_forms import FORMS, STEPPED, Form

_MISFIT = "a saved state does not fit its model"


def store_state(archive: Writer, state: Any, learner: AnyLearner) -> Any:
    """None is the state of a run that waits for data."""
    return None if state is None else stored(archive, _form_of(learner).write(state))


def restore_state(archive: Reader, content: Any, first: Stage) -> Any:
    """No live change alters a state's shape, so the run's first stage says what it must be."""
    if first.obstacle:
        require(content is None, _MISFIT)
        return None
    if first.learner.is_unrun:
        return _as_it_is(archive, content)
    return _form_of(first.learner).read(Record(archive, content, _MISFIT), first.learner, first.problem.task)


def _form_of(learner: AnyLearner) -> Form:
    if learner.is_unrun:
        return Form(lambda state: state, lambda *_: None)
    if isinstance(learner, Stepping | OwnAgent):
        return FORMS.get(learner.name, STEPPED)
    return FORMS["mlp"] if isinstance(learner, DescentLearner) else FORMS.get(learner.name, _BY_FIELD)


def _as_it_is(archive: Reader, content: Any) -> Any:
    """With its arrays read, so that it can be saved again. Words are stored behind a mark, so none looks like one."""
    if isinstance(content, dict):
        return {key: _as_it_is(archive, value) for key, value in content.items()}
    if isinstance(content, list):
        return [_as_it_is(archive, value) for value in content]
    return archive.array(content) if isinstance(content, str) and content.startswith("arrays/") else content


def _write_fields(state: Any) -> Fields:
    named = {field.name: getattr(state, field.name) for field in fields(state) if field.init}
    if any(is_dataclass(value) or isinstance(value, tuple | None) for value in named.values()):
        raise InputError(f"{type(state).__name__} holds more than numbers and arrays, so saving it needs a Form.")
    return named


def _read_fields(saved: Record, learner: AnyLearner, task: Any) -> Any:
    def like(name: str, first: Any) -> Any:
        if isinstance(first, np.ndarray):
            read = saved.floats if first.dtype.kind == "f" else saved.flags if first.dtype == bool else saved.indices
            return read(name, *[ANY] * first.ndim)
        return saved.one_of(name, False, True) if isinstance(first, bool) else type(first)(saved.number(name))

    start = task.remember(("start", learner), lambda: learner.start(task, 0))
    return replace(start, **{name: like(name, value) for name, value in _write_fields(start).items()})


_BY_FIELD = Form(_write_fields, _read_fields)
"""For a learner that is being tried out, and has no form yet."""
