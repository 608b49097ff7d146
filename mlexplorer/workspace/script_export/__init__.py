"""A Python script that repeats a run up to the step it is at, and prints the result."""

from mlexplorer.core.errors import InputError, UnrunCodeError
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.core.settings import given
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.workspace.script_export.api_script import api_script
from mlexplorer.workspace.script_export.numpy_script import needs_only_numpy, numpy_script

__all__ = ["needs_only_numpy", "script_of"]


def script_of(snapshot: Snapshot, progress: Progress = unwatched) -> str:
    if snapshot.stage.obstacle:
        raise InputError(f"There is no run to export yet. {snapshot.stage.obstacle}")
    if snapshot.learner.is_unrun:
        raise UnrunCodeError(snapshot.learner.name, given(snapshot.learner.source))
    if snapshot.learner.source == "":
        raise InputError(
            f"The class of {snapshot.learner.name} is in no file, so no script can hold it. Put it in one."
        )
    return numpy_script(snapshot, progress) if needs_only_numpy(snapshot) else api_script(snapshot)
