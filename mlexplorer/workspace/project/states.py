"""A learner's state as JSON and arrays. The file names no type, so it can make nothing but the state of its model."""

from typing import Any

from mlexplorer.core.learner import AnyLearner
from mlexplorer.engine.stages import Stage
from mlexplorer.learners.descent.learner import DescentLearner
from mlexplorer.learners.own.agents import OwnAgent
from mlexplorer.workspace.project.archive import Reader, Writer, require
from mlexplorer.workspace.project.records import Record, stored
from mlexplorer.workspace.project.state_forms import DESCENT, FORMS, OWN_AGENT, STEPPED, Form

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
    if isinstance(learner, DescentLearner):
        return DESCENT
    return FORMS.get(learner.name) or (OWN_AGENT if isinstance(learner, OwnAgent) else STEPPED)


def _as_it_is(archive: Reader, content: Any) -> Any:
    """With its arrays read, so that it can be saved again. Words are stored behind a mark, so none looks like one."""
    if isinstance(content, dict):
        return {key: _as_it_is(archive, value) for key, value in content.items()}
    if isinstance(content, list):
        return [_as_it_is(archive, value) for value in content]
    return archive.array(content) if isinstance(content, str) and content.startswith("arrays/") else content
