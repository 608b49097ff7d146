"""What a model has learned about each pixel or word."""

from dataclasses import dataclass, replace

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.differentiable import Layered
from mlexplorer.core.model import Linear, Weights
from mlexplorer.data.features import Words
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.scenes.pictures.examples import Example, of_weights

MOST_WORDS = 40


def scored_classes(problem: TableProblem, weights: Weights) -> list[int | None]:
    """The class that each column of weights speaks for. Two classes share one score, and a number has no class."""
    return [problem.classes.index(name) if name in problem.classes else None for name in weights.outputs]


@dataclass(frozen=True)
class WeightPictures:
    examples: list[Example]
    count: int
    largest: float


def weight_pictures(snapshot: Snapshot, first: int, most: int, since_start: bool = False) -> WeightPictures:
    """Some of the classes, or of a network's first units, all on one scale.

    A network's random start hides what it has learned, so `since_start` takes that off.
    """
    model, problem = snapshot.model, snapshot.table
    if isinstance(model, Linear):
        weights = model.weights()
        matrix, names, classes = weights.matrix, weights.outputs, scored_classes(problem, weights)
    else:
        assert isinstance(model, Layered)
        matrix = model.layers()[0].weights - (_first_weights(snapshot) if since_start else 0)
        names, classes = tuple(f"unit {j + 1}" for j in range(matrix.shape[1])), [None] * matrix.shape[1]
    some = slice(first, first + most)
    shown = np.nan_to_num(matrix.T[some], posinf=0, neginf=0)
    # A few weights far beyond the rest would leave every picture pale.
    largest = float(np.quantile(np.abs(shown), 0.995) or np.abs(shown).max()) if shown.size else 0.0
    examples = of_weights(problem, shown.clip(-largest, largest), names[some], one_scale=True)
    marked = [replace(example, class_index=k) for example, k in zip(examples, classes[some], strict=True)]
    return WeightPictures(marked, len(names), largest)


def _first_weights(snapshot: Snapshot) -> Array:
    learner, task, seed = snapshot.learner, snapshot.table.task, snapshot.experiment.seed

    def at_start() -> Array:
        model = learner.view(learner.start(task, seed), task)
        assert isinstance(model, Layered)
        return model.layers()[0].weights

    return task.remember(("first weights", learner, seed), at_start)


@dataclass(frozen=True)
class WordList:
    title: str
    class_index: int | None
    words: tuple[str, ...]
    weights: Array


def strongest_words(snapshot: Snapshot) -> list[WordList]:
    """With a single score, the words that lower it most and those that raise it most."""
    assert isinstance(snapshot.model, Linear)
    problem, weights = snapshot.table, snapshot.model.weights()
    first = problem.features.blocks(Words)[0][1].start  # words are the last features
    matrix = np.nan_to_num(weights.matrix[first:], posinf=0, neginf=0)
    names = problem.features.space.names[first:]

    def strongest(title: str, class_index: int | None, column: int, sign: int = 1) -> WordList:
        pulls = sign * matrix[:, column]
        top = np.argpartition(-pulls, min(MOST_WORDS, len(pulls)) - 1)[:MOST_WORDS]
        top = top[np.lexsort((top, -pulls[top]))]
        top = top[pulls[top] > 0]
        return WordList(title, class_index, tuple(names[j] for j in top), matrix[top, column])

    if matrix.shape[1] > 1:
        return [strongest(weights.outputs[j], k, j) for j, k in enumerate(scored_classes(problem, weights))]
    if problem.classes:
        return [strongest(problem.classes[k], k, 0, sign) for k, sign in ((0, -1), (1, 1))]
    return [strongest(f"{way} {problem.target_name}", None, 0, sign) for way, sign in (("lower", -1), ("higher", 1))]
