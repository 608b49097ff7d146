"""Finished fits for each number of clusters. They are slow, so they belong in a job."""

from dataclasses import replace

from mlexplorer.core.capabilities.clustering import ChoosesK, Trial
from mlexplorer.core.progress import Progress
from mlexplorer.engine.snapshot import Snapshot


def subject(snapshot: Snapshot) -> tuple[object, ...]:
    """All that the trials depend on. k itself is not among it."""
    experiment = snapshot.experiment
    settings = {key: value for key, value in snapshot.learner if key != ChoosesK.k_setting}
    edits = [change.point for change in experiment.changes if change.kind == "data"]
    setup = experiment.features, experiment.split, experiment.seed
    return snapshot.dataset, snapshot.learner.name, settings, setup, edits


def try_each_k(snapshot: Snapshot, found: dict[int, Trial], progress: Progress) -> None:
    """Adds those that `found` lacks, one by one."""
    task = replace(snapshot.table.task)  # a copy, since what a task remembers belongs to the training thread
    model = snapshot.learner.view(snapshot.learner.start(task, snapshot.experiment.seed), task)
    assert isinstance(model, ChoosesK)
    missing = [k for k in model.candidates() if k not in found]
    for done, k in enumerate(missing):
        progress(done / len(missing))
        found[k] = model.trial(k)
