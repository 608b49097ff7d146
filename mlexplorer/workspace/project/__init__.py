"""Project files (.mlexp). docs/reference/file-formats.md describes the format. Nothing here imports Qt.

    save(path, Project(Race(run)))      atomic; an InputError says why it failed
    project = load(path)                .race, .layout, .kept, .notes; an InputError says why it is refused

`save` is `write(path, capture(project))`. Only `capture` touches the runs, and it is quick, so a window calls it on
the training thread and writes on another.

For other kinds of file:

    with writing(path, FORMAT) as archive:
        archive.manifest["data"] = store_dataset(archive, dataset)
        archive.manifest["experiment"] = store_experiment(experiment, dataset)
    with reading(path, FORMAT) as archive:      guarded; any fault in the block is reported as damage
        experiment = restore_experiment(archive.manifest["experiment"])
        dataset = restore_dataset(archive, archive.manifest["data"], experiment.data)
"""

from mlexplorer.workspace.project.archive import Format, Reader, Writer, reading, writing
from mlexplorer.workspace.project.datasets import restore_dataset, store_dataset
from mlexplorer.workspace.project.experiments import restore_experiment, store_experiment
from mlexplorer.workspace.project.file import (
    Capture,
    Project,
    capture,
    check_destination,
    holds_project,
    is_project,
    load,
    save,
    write,
)

__all__ = [
    "Capture",
    "Format",
    "Project",
    "Reader",
    "Writer",
    "capture",
    "check_destination",
    "holds_project",
    "is_project",
    "load",
    "reading",
    "restore_dataset",
    "restore_experiment",
    "save",
    "store_dataset",
    "store_experiment",
    "write",
    "writing",
]
