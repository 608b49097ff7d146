"""What the window needs for a learner of the user's own: templates, loading, its prints, and a way to stop it."""

from contextlib import suppress

from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import AnyLearner
from mlexplorer.core.resources import RESOURCES
from mlexplorer.core.task import Task
from mlexplorer.learners.own import guard
from mlexplorer.learners.own.guard import longest_call, printed, stop_all
from mlexplorer.learners.own.loading import read_source, run_source

__all__ = [
    "TEMPLATES",
    "keep_prints",
    "like",
    "longest_call",
    "printed",
    "read_source",
    "run_source",
    "stop_all",
    "template",
]

TEMPLATES = {
    "classifier": "A classifier",
    "regressor": "A regressor",
    "clusterer": "A clusterer",
    "network": "A network",
    "loss": "A loss",
    "optimizer": "An optimizer",
    "agent": "An agent in a grid world",
}


def template(name: str) -> str:
    return (RESOURCES / "templates" / f"{name}.py").read_text("utf-8")


def keep_prints() -> None:
    """For the window to show, in place of a terminal."""
    guard.echo = False


def like(kind: type[AnyLearner], before: AnyLearner, copied_on: Task | None = None) -> AnyLearner:
    """With the settings of the learner that it replaces, as far as it takes them.

    A copy begins as its original stood on that task.
    After an edit, a setting that was left alone follows the file's new default.
    """
    learner, is_copy = kind(), copied_on is not None
    for key, value in (dict(before) | (before.for_algorithm(copied_on) if copied_on else {})).items():
        if key in kind.controls() and (is_copy or value != type(before).model_fields[key].default):
            with suppress(InputError):
                learner = learner.edit(**{key: value})
    if is_copy and getattr(before, "optimizer", None) != getattr(learner, "optimizer", None):
        learner = learner.edit(learning_rate=None)  # it was the rate of an optimizer that the copy does not have
    return learner
