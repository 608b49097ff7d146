"""The versions of the project and lesson formats.

Names of models, settings and stored fields are part of them. When one is renamed or changes its meaning, append a
function that turns the last version's manifest into the new one, and add fixtures of the new version beside the old
ones in tests/workspace/fixtures. That raises the version. Never edit a migration or a fixture that was released.
"""

from collections import Counter

from mlexplorer.workspace.project.archive import Format, Json

EXACT_NETWORK = {"precision": "double", "training_curve": "exact"}
"""Until format 3, every network trained in float64, and its curve scored every row."""


def _project_2(manifest: Json) -> Json:
    """The features were not stored. They need the data, so version_1.py fits them."""
    for entrant in manifest["runs"]:
        run = entrant["run"]
        parts = run.pop("parts")
        run |= {"problem": parts and {"parts": parts}, "stop": None}
    if isinstance(by_split := manifest["kept"].get("test_looks"), dict):
        by_data: Counter[str] = Counter()
        for name, count in by_split.items():
            by_data[name.partition(" ")[0]] += count
        manifest["kept"]["test_looks"] = dict(by_data)
    return manifest


def _more_settings(manifest: Json) -> Json:
    """Experiments gained settings, which an older release would take for damage."""
    return manifest


def _in_double_precision(learner: Json) -> Json:
    is_own_network = "source" in learner and {"penalty", "strength", "batch_size", "decay"} <= learner.keys()
    is_network = learner.get("name") in ("mlp", "autoencoder") or is_own_network
    return EXACT_NETWORK | learner if is_network else learner


def _project_3(manifest: Json) -> Json:
    for entrant in manifest["runs"]:
        experiment = entrant["run"]["experiment"]
        experiment["learner"] = _in_double_precision(experiment["learner"])
    return manifest


def _lesson_3(manifest: Json) -> Json:
    for step in manifest["lesson"]["steps"]:
        for experiment in (each["experiment"] for each in (step, *step["pins"])):
            experiment["learner"] = _in_double_precision(experiment["learner"])
    return manifest


PROJECT = Format("project", migrations=(_project_2, _project_3, _more_settings, _more_settings))
LESSON = Format("lesson", migrations=(_more_settings, _lesson_3, _more_settings, _more_settings))
LESSON_DRAFT = Format("lesson draft", LESSON.migrations)
ANSWERS = Format("answer file", manifest_bytes=10_000_000)
