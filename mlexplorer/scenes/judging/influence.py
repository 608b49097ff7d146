"""What any model relies on, found by changing one column and asking it again."""

from dataclasses import dataclass, replace

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.arrays import Array, Indices, Values, thinned
from mlexplorer.core.errors import InputError
from mlexplorer.core.model import Classifier, Regressor
from mlexplorer.core.progress import Progress
from mlexplorer.core.randomness import generator
from mlexplorer.core.scores import Measure
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.preparation import computed_from, recomputed, sources_of
from mlexplorer.data.split import Part
from mlexplorer.engine.measures import judged, measure_of
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.scenes.data.rows import visible_parts

SHUFFLES, MOST_COLUMNS = 5, 300
_ROWS_SHUFFLED, _ROWS_AVERAGED, _ROWS_DRAWN, _VALUES, _MOST_LEVELS = 2_000, 300, 30, 20, 30


@dataclass(frozen=True, eq=False)
class Importance:
    measure: Measure
    part: Part
    score: float
    losses: dict[str, Array]
    """By column, the greatest first: how much worse the score was, in each shuffle."""


def importance(snapshot: Snapshot, metric: str, progress: Progress) -> Importance:
    """A column is shuffled before it is encoded, so its levels, its powers and what is computed from it all follow."""
    model, problem = snapshot.model, snapshot.table
    assert isinstance(model, Classifier | Regressor) and problem.target
    limits.refuse_above(len(problem.features.inputs), MOST_COLUMNS, "columns to shuffle")
    part, measure = visible_parts(problem)[0], measure_of(problem, metric)
    rows = _some_rows(problem, part, _ROWS_SHUFFLED)
    inputs, y = _inputs(problem, rows), problem.target.values[rows]

    def score(table: Dataset) -> float:
        found = judged(problem, model, problem.features.of_table(table), y)
        if not np.isfinite(found.get(measure.key, np.nan)):
            raise InputError(f"There is no {measure.label} on these rows. Choose another measure.")
        return found[measure.key]

    own, losses = score(inputs), dict[str, Array]()
    for name in inputs.names:
        rng, scores = generator(0, f"shuffle/{name}"), []
        for _ in range(SHUFFLES):
            progress(len(losses) / len(inputs.names))
            scores.append(score(_with_values(inputs, name, inputs.column(name).values[rng.permutation(len(rows))])))
        losses[name] = (own - np.array(scores)) * (1 if measure.higher_is_better else -1)
    return Importance(measure, part, own, dict(sorted(losses.items(), key=lambda item: -item[1].mean())))


@dataclass(frozen=True, eq=False)
class Dependence:
    values: Array
    mean: Array
    rows: Array
    """(a few rows, values)"""
    deciles: Array


def dependence(snapshot: Snapshot, name: str, of_class: int, progress: Progress) -> Dependence:
    """Each training row is given each value of the column in turn, and keeps its others."""
    model, problem = snapshot.model, snapshot.table
    assert isinstance(model, Classifier | Regressor)
    column, rows = problem.table.column(name), _some_rows(problem, Part.TRAIN, _ROWS_AVERAGED)
    training = problem.rows(Part.TRAIN)
    seen = column.values[training[~column.missing[training]]]
    values, counts = np.unique(seen, return_counts=True)
    if column.kind == "category":
        values = np.sort(values[np.argsort(-counts, kind="stable")[:_MOST_LEVELS]])
    elif len(values) > _VALUES:  # as far as there are rows to have learned from
        values = np.linspace(np.quantile(seen, 0.01), np.quantile(seen, 0.99), _VALUES)
    inputs, answers = _inputs(problem, rows), list[Array]()
    for value in values:
        progress(len(answers) / len(values))
        x = problem.features.of_table(_with_values(inputs, name, np.full(len(rows), value)))
        if isinstance(model, Regressor):
            answers.append(problem.in_original_units(model.predict(x)))
        else:
            answers.append(
                model.probabilities(x)[:, of_class] if model.has_probabilities else 1.0 * (model.predict(x) == of_class)
            )
    table = np.array(answers).T
    deciles = np.quantile(seen, np.linspace(0.1, 0.9, 9)) if column.is_numeric else np.zeros(0)
    return Dependence(values.astype(float), table.mean(axis=0), table[thinned(len(rows), _ROWS_DRAWN)], deciles)


def _some_rows(problem: TableProblem, part: Part, most: int) -> Indices:
    rows = problem.rows(part)[problem.samples(part).labeled]
    return np.asarray(rows[thinned(len(rows), most)])


def _inputs(problem: TableProblem, rows: Indices) -> Dataset:
    """With the columns that they are computed from."""
    names = sources_of(problem.table, problem.features.inputs)
    return Dataset("", tuple(problem.table.column(name).take(rows) for name in names))


def _with_values(table: Dataset, name: str, values: Values) -> Dataset:
    changed, following = table.with_columns(replace(table.column(name), values=values)), computed_from(table, [name])
    for column in table.computed:
        changed = changed.with_columns(recomputed(changed, column)) if column.name in following else changed
    return changed
