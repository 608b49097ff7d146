"""CPU time and memory at ten times the usual size. Linear growth is a factor of 10; a sort adds a little.

Memory is the peak of what Python and NumPy allocate. Words after the command choose the rows that contain one.
"""

import base64
import io
import os
import sys
import tempfile
import time
import tracemalloc
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtGui import QGuiApplication
from sklearn.datasets import make_classification
from threadpoolctl import threadpool_limits

from benchmarks.common import dataset_of, experiment_of, report
from benchmarks.grading import answers_of
from mlexplorer.data.features import FeatureChoice
from mlexplorer.data.plain_text import text_dataset
from mlexplorer.data.preparation import Computed
from mlexplorer.data.sources import DataFile, source_named
from mlexplorer.engine.comparison import USUAL_MODELS, Entrant, compare, entrant_of, suitable_models
from mlexplorer.engine.run import Run
from mlexplorer.gui.export.report_file import save_report
from mlexplorer.workspace.generated import generated
from mlexplorer.workspace.homework import answers
from mlexplorer.workspace.homework.grading import grade
from mlexplorer.workspace.lessons import file
from mlexplorer.workspace.lessons.handwritten import bundled
from mlexplorer.workspace.lessons.shelf import assignment_names
from mlexplorer.workspace.report_page import report_page
from mlexplorer.workspace.write_up import Item, WriteUp

MOST_GROWTH = 15


def peak(work):
    tracemalloc.start()
    work()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most


def cpu_seconds(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def measure(name, usual, unit, make):
    works = make(usual), make(10 * usual)
    times = np.min([[*map(cpu_seconds, works)] for _ in range(3)], axis=0)
    peaks = [peak(work) / 1e6 for work in works]
    slower, larger = times[1] / times[0], peaks[1] / peaks[0]
    measured = f"time {slower:.1f} times ({times[1]:.2f} s), memory {larger:.1f} times ({peaks[1]:.0f} MB)"
    work = f"{name}: {10 * usual:,} {unit} against {usual:,}"
    report(work, measured, f"at most {MOST_GROWTH} times", max(slower, larger) <= MOST_GROWTH)


def table(rows):
    return dataset_of(*make_classification(rows, random_state=0))


def text(characters):
    """Words drawn from the built-in novel."""
    words = " ".join(source_named("novel").load().columns[0].values).split()
    return text_dataset("Words", " ".join(np.random.default_rng(0).choice(words, characters // 3))[:characters])


def trained(dataset, model, steps, features=None, **settings):
    """On a copy, since a dataset remembers what was worked out from it."""
    experiment = experiment_of(model, split="60/20/20", **settings).edit(features=features or FeatureChoice())
    run = Run(experiment, replace(dataset))
    run.advance(steps)
    return run.snapshot()


def training(model, steps, data=table, **settings):
    return lambda size: partial(trained, data(size), model, steps, **settings)


def growing(model):
    return lambda trees: partial(trained, table(1_000), model, trees, trees=trees)


def generating(model, data):
    return lambda count: partial(generated, trained(source_named(data).load(), model, 100), count)


def reading(rows):
    path = folder / f"{rows}.csv"
    header = ",".join(f"x{j}" for j in range(20))
    np.savetxt(path, np.random.default_rng(0).normal(size=(rows, 20)), "%.4f", ",", header=header, comments="")
    return DataFile(path=str(path)).load


def preparing(rows=10_000, columns=5):
    """Each computed column reads the one before."""
    names = ["x0", *(f"c{j}" for j in range(columns))]
    computed = [Computed(name=b, formula=f"if({a} > 0, log(1 + {a}), x1^2)") for a, b in pairwise(names)]
    return partial(trained, table(rows), "logistic", 1, FeatureChoice(computed=computed, where=f"{names[-1]} < 2"))


def comparing(rows):
    dataset, experiment = table(rows), experiment_of("logistic", split="60/20/20")
    models = suitable_models(experiment, dataset)
    entrants = [Entrant(name, entrant_of(experiment, models[name])) for name in USUAL_MODELS if name in models]

    def work():
        *_, result = compare(experiment, replace(dataset), entrants)
        assert all(trial.status == "scored" for trial in result.trials)

    return work


def reporting(rows=10_000, figures=3):
    items = []
    for seed in range(figures):
        blocks = np.random.default_rng(seed).integers(256, size=(44, 66, 3), dtype=np.uint8)
        Image.fromarray(blocks).resize((1_320, 880), Image.Resampling.NEAREST).save(png := io.BytesIO(), "PNG")
        items.append(Item(title="A view", source="", png=base64.b64encode(png.getvalue()).decode(), width=660))
    snapshot, write_up = trained(table(rows), "logistic", 50), WriteUp(items=items)
    return lambda: save_report(folder / "report.pdf", report_page(snapshot, write_up, 1, True))


def handing_in(steps):
    """The students' copy is saved and opened, each run in it is made, and the answers are saved."""
    lesson = bundled(assignment_names()[0])
    lesson = replace(lesson, steps=lesson.steps[:4] * (steps // 4))

    def work():
        file.save_handout(path := folder / "copy.mllesson", lesson)
        answers.save(folder / "one.mlanswers", answers_of(file.load(path), "Student"))

    return work


def grading(students):
    lesson, handed_in = bundled(assignment_names()[0]), folder / f"class of {students}"
    handed_in.mkdir()
    for number in range(students):
        answers.save(handed_in / f"{number}.mlanswers", answers_of(lesson, f"Student {number}"))
    return lambda: grade(lesson, handed_in).rows()


CASES = [
    ("Reading a CSV", 10_000, "rows", reading),
    ("50 steps of logistic regression", 10_000, "rows", training("logistic", 50, optimizer="sgd")),
    ("20 full-batch steps of a network", 10_000, "rows", training("mlp", 20, batch_size="all")),
    ("10 rounds of k-means", 10_000, "rows", training("kmeans", 20, k=8)),
    ("A tree of depth 8", 10_000, "rows", training("tree", 1_000, max_depth=8)),
    ("A forest of 10 trees", 10_000, "rows", training("forest", 10, trees=10)),
    ("A forest", 100, "trees", growing("forest")),
    ("10 rounds of boosting", 10_000, "rows", training("boosting", 10)),
    ("Boosting", 100, "trees", growing("boosting")),
    ("Counting n-grams", 200_000, "characters", training("ngram", 1_000, text, n=5)),
    ("50 steps of a recurrent network", 200_000, "characters", training("rnn", 50, text)),
    ("50 steps of a transformer", 200_000, "characters", training("transformer", 50, text)),
    ("A transformer writing", 200, "names", generating("transformer", "names")),
    ("100 steps of diffusion", 10_000, "rows", training("diffusion", 100)),
    ("Generating by diffusion", 10_000, "rows", generating("diffusion", "spirals")),
    ("5 formulas and a filter", 10_000, "rows", preparing),
    ("A chain of formulas", 5, "columns", lambda count: preparing(columns=count)),
    ("Comparing 5 models on 5 folds", 500, "rows", comparing),
    ("A report as PDF", 10_000, "rows", reporting),
    ("A report as PDF", 3, "figures", lambda count: reporting(figures=count)),
    ("Taking an assignment", 4, "steps", handing_in),
    ("Grading", 20, "students", grading),
]

if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QGuiApplication([])
    with tempfile.TemporaryDirectory() as name, threadpool_limits(1):
        folder = Path(name)
        for case in CASES:
            if any(word in case[0] for word in sys.argv[1:] or [""]):
                measure(*case)
