"""Saves projects and a lesson for the tests, in the current format, with what each showed when it was saved.

It never changes an existing file: those stand for what users have saved. The data is simulated.
"""

import json
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from mlexplorer.core.errors import InputError
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.sources import Builtin, DataFile, Given, Source, source_named
from mlexplorer.engine.experiment import Experiment
from mlexplorer.engine.race import MOST_PINS, Pin, Race
from mlexplorer.engine.run import Run
from mlexplorer.learners import registry
from mlexplorer.workspace import project
from mlexplorer.workspace.lessons import file as lesson_file
from mlexplorer.workspace.lessons.lesson import Lesson, Pinned, Script, Step
from mlexplorer.workspace.project.migrations import PROJECT

ROOT = Path(__file__).parent.parent
sys.path.append(str(ROOT))
from tests.workspace import observations  # noqa: E402

FOLDER = ROOT / "tests" / "workspace" / "fixtures" / f"v{PROJECT.version}"
RUNS_IN_A_FILE, STEPS = 15, 4
MEASURES = ["size", "age", "shade", "zone"]

Data = tuple[Source, Dataset]


def table(folder: Path) -> Data:
    """With what real tables have: a title, gaps, rare levels, repeats, codes, a counter and a copy of a target."""
    rng, rows = np.random.default_rng(0), []
    for day in range(70):
        size, age = rng.normal(50, 10), rng.uniform(0, 30)
        shade = rng.choice(["dark", "light", "pale", ""], p=[0.45, 0.35, 0.05, 0.15])
        score = (size - 50) / 10 - age / 20 + (shade == "dark") + rng.normal(0, 0.4)
        grade = 1 + int(score > -0.7) + (score > 0.4)
        cells = [f"{size:.1f}" if day % 9 else "", f"{age:.1f}", shade, rng.choice(["east", "north", "west"])]
        cells += [f"{np.exp(score + 4):.2f}", grade, "abc"[grade - 1], "yes" if score > 0 else "no", int(score > 0)]
        rows += [(np.datetime64("2024-01-01") + day, cells)] * (6 if day % 20 == 3 else 1)
    lines = [",".join(map(str, [day, 501 + index, *cells])) for index, (day, cells) in enumerate(rows)]
    header = "day,Roll No,size,age,shade,zone,amount,grade,kind,passed,ok"
    (path := folder / "plots.csv").write_text("\n".join(["Survey for A. Client", "", header, *lines, ""]))
    source = DataFile.create(path=str(path), options={"missing_markers": "?", "separator": "comma"})
    return source, source.load()


def pictures() -> Data:
    rng, classes = np.random.default_rng(1), np.arange(36) % 3
    pixels = rng.integers(0, 120, (36, 4, 4, 3)) + 100 * np.eye(3, dtype=int)[classes][:, None, None]
    pixels[30:] = pixels[:6]
    columns = Column("image", "image", pixels.astype(np.uint8)), Column.of_labels("class", [*"rgb"] * 12)
    return Given(), Dataset("Pictures", columns, target="class")


def texts() -> Data:
    rng, words = np.random.default_rng(2), np.array(["good", "fine", "café", "the", "a", "soup", "bad", "cold"])
    said = [" ".join(rng.choice(words[:6] if row % 2 else words[2:], 5)) for row in range(40)]
    columns = Column("text", "text", np.array(said, dtype=object)), Column.of_labels("class", ["low", "high"] * 20)
    return Given(), Dataset("Texts", columns, target="class")


def built_in(source: Builtin | str) -> Data:
    found = source_named(source) if isinstance(source, str) else source
    return found, found.load()


def run_of(data: Data, model: str | dict[str, Any], steps: int = STEPS, **parts: Any) -> Run:
    learner: dict[str, Any] = {"name": model} if isinstance(model, str) else model
    learner |= {"precision": "double"} if learner["name"] == "convnet" else {}  # machines round float32 too unalike
    run = Run(Experiment.create(data=data[0], learner=learner, **parts), data[1])
    if not run.stage.obstacle:
        run.advance(steps)
    return run


def every_model(data: Data, **features: Any) -> Iterator[Run]:
    for model in registry():
        try:
            yield run_of(data, model, features=features)
        except InputError:
            continue


def live_changes(data: Data) -> Iterator[Run]:
    line = {"target": "amount", "columns": ["size", "shade"]}
    point = {"row": data[1].rows, "cells": [("size", 61.0), ("shade", "pale"), ("amount", 90.0)]}
    changes = [
        {"kind": "setting", "step": 2, "setting": "learning_rate", "value": 0.01},
        {"kind": "data", "step": 4, "point": point},
        {"kind": "data", "step": 5, "point": {"row": 1, "part": -1}},
        {"kind": "setting", "step": 6, "setting": "batch_size", "value": 8},
    ]
    for model in {"name": "linear", "optimizer": "adam"}, "mlp":
        yield (run := run_of(data, model, 12, features=line, changes=changes))
        run.seek(9)
    yield run_of(data, "tree", features=line, changes=changes[1:3])
    move = {"kind": "move", "step": 2, "handle": "parameters", "values": [1.0, 2.0]}
    yield run_of(data, "linear", features={"target": "amount", "columns": ["age"]}, changes=[move])
    yield run_of(built_in("canvas"), "logistic")


def other_choices(data: Data) -> Iterator[Run]:
    amount, passed = ({"target": name, "columns": MEASURES} for name in ("amount", "passed"))
    terms = [{"kind": "sine", "columns": ["age"]}]
    yield run_of(data, "linear", features=amount | {"degree": 2, "terms": terms, "scale": "minmax"})
    yield run_of(data, "knn", features=amount | {"missing": "drop", "scale": "none"}, seed=3)
    yield run_of(data, "linear", features={"target": "amount", "columns": ["day", "size"]})
    yield run_of(data, "tree", features={"target": "amount", "columns": ["grade"], "categorical": ["grade"]})
    yield run_of(data, "svm", features={"target": "grade", "columns": MEASURES, "categorical": ["grade"]})
    yield run_of(data, "logistic", features={"target": "passed"})
    yield run_of(data, "tree", features={"target": "ok"}, split={"fold": (1, 3)})
    yield run_of(data, "gda", features=passed, split={"train": 50, "validation": 50, "test": 0, "sample": 30})
    yield run_of(data, "mlp", 3_000, features=amount)
    yield run_of(data, {"name": "logistic", "optimizer": "newton", "penalty": "l2"}, 100, features=passed)
    yield run_of(data, {"name": "linear", "learning_rate": 50}, 100, features=amount)


def ladder(data: Data) -> Iterator[Run]:
    """The pretrained features need the weights here, and must not when they are opened."""
    for features in "gradients", "learned", "pretrained":
        yield run_of(data, "knn", 100, features={"image_features": features})
    yield run_of(data, "knn", features={"image_features": "histogram", "image_color": "green"})
    noisy = {"dropout": 0.3, "batch_norm": True, "augment": "turn", "batch_size": 8}
    yield run_of(data, {"name": "mlp", "init": "large", **noisy})
    typed = {"kind": "move", "step": 2, "handle": "filter 2", "values": [0.1] * 28}
    yield run_of(data, {"name": "convnet", "filters": (2, 3), "head": "global", **noisy}, changes=[typed])


def cases(folder: Path) -> dict[str, list[Run]]:
    own, photos, said = table(folder), pictures(), texts()
    histogram, tfidf = {"image_features": "histogram", "bins": 2}, {"weighting": "tfidf", "vocabulary": 6}
    return {
        **{name: list(every_model(own, target=name, columns=MEASURES)) for name in ("amount", "grade", "kind")},
        "pictures": [*every_model(photos, image_size=2), run_of(photos, "knn", features=histogram)],
        "ladder": list(ladder(photos)),
        "texts": [*every_model(said), run_of(said, "logistic", features=tfidf)],
        "running-text": list(every_model(said, text_as="running"))[-3:],
        "world": list(every_model(built_in("grid-4x3"))),
        "two-classes": [run_of(built_in("moons"), "perceptron")],
        "changes": list(live_changes(own)),
        "choices": list(other_choices(own)),
    }


def record(path: Path, seen: object) -> None:
    path.with_suffix(".json").write_text(json.dumps(seen, separators=(",", ":")) + "\n")
    print(path.name)


def save_projects(name: str, runs: list[Run]) -> None:
    for start in range(0, len(runs), RUNS_IN_A_FILE):
        first, *others = runs[start : start + RUNS_IN_A_FILE]
        if not (path := FOLDER / f"{name}-{first.experiment.learner.name}.mlexp").exists():
            race = Race(first, [Pin(key, run, key % MOST_PINS) for key, run in enumerate(others)])
            project.save(path, project.Project(race))
            record(path, observations.of_race(project.load(path).race))


def save_lesson(runs: list[Run]) -> None:
    if (path := FOLDER / "steps.mllesson").exists():
        return
    steps = [Step(Script(title="A step", at=run.step), run.experiment, (), run.dataset) for run in runs]
    steps[0] = replace(steps[0], pins=(Pinned(steps[0].experiment.edit(seed=1), 3),))
    lesson_file.save(path, Lesson("Every model", steps=tuple(steps)))
    record(path, observations.of_lesson(lesson_file.load(path)))


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        made = cases(Path(folder))
    for name, runs in made.items():
        save_projects(name, runs)
    save_lesson([*made["grade"], *made["amount"][:4], *made["choices"], *made["pictures"][:2], *made["world"][:1]])
    for path in FOLDER.glob("*.toml"):
        if not path.with_suffix(".json").exists():
            record(path, observations.of_lesson(lesson_file.load(path)))


if __name__ == "__main__":
    main()
