"""Adds a project file to tests/workspace/fixtures for the learners that the current format version has none for.

It never changes an existing file: those stand for what users have saved. The data is simulated.
"""

import json
from pathlib import Path

from mlexplorer.core.errors import InputError
from mlexplorer.data.sources import Builtin, source_named
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.race import MOST_PINS, Pin, Race
from mlexplorer.engine.run import Run
from mlexplorer.learners import registry
from mlexplorer.workspace.project import SUFFIX, Project, save
from mlexplorer.workspace.project.migrations import PROJECT

FOLDER = Path(__file__).parent.parent / "tests" / "workspace" / "fixtures" / f"v{PROJECT.version}"
SOURCES = Builtin(name="three-blobs", points=45), Builtin(name="sine", points=30), source_named("grid-4x3")
DATASETS = [source.load() for source in SOURCES]
RUNS_IN_A_FILE = 12


def short_run(model: str) -> Run:
    for source, dataset in zip(SOURCES, DATASETS, strict=True):
        try:
            run = Run(Experiment.create(data=source, learner={"name": model}), dataset)
        except InputError:
            continue
        if not run.stage.obstacle:
            run.advance(3)
            return run
    raise SystemExit(f"'{model}' takes none of the sources in {__file__}. Add one that it does.")


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    covered = {model for path in FOLDER.glob("learners-*.json") for model in json.loads(path.read_text())}
    wanted = [model for model in registry() if model not in covered]
    for start in range(0, len(wanted), RUNS_IN_A_FILE):
        runs = {model: short_run(model) for model in wanted[start : start + RUNS_IN_A_FILE]}
        first, *others = runs.values()
        path = FOLDER / f"learners-{len(list(FOLDER.glob('learners-*.json'))) + 1}{SUFFIX}"
        save(path, Project(Race(first, [Pin(key, run, key % MOST_PINS) for key, run in enumerate(others)])))
        numbers = {model: {"step": run.step, "scores": run.snapshot().scores} for model, run in runs.items()}
        path.with_suffix(".json").write_text(json.dumps(numbers, indent=1) + "\n")
        print(f"{path.name}: {', '.join(runs)}")


if __name__ == "__main__":
    main()
