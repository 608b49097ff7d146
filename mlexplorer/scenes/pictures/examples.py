"""Rows, feature vectors and weight vectors as things to look at: a picture, a color histogram or a line of text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Matrix, Values, dense
from mlexplorer.core.wording import NO_VALUE, short
from mlexplorer.data.dataset import Column
from mlexplorer.data.features import ColorHistogram, Pixels, Words
from mlexplorer.data.features.images import OrientedGradients, PictureEncoder
from mlexplorer.data.pictures import stacked
from mlexplorer.engine.problem import Problem
from mlexplorer.engine.table_problem import TableProblem
from mlexplorer.scenes.data.query import Query
from mlexplorer.scenes.data.table import one_line

_MOST_TERMS, _PICTURES_AVERAGED = 8, 200


@dataclass(frozen=True, eq=False)
class Example:
    picture: Values | None = None
    """(height, width, channels): bytes, or for gray weights floats from -1 to 1."""
    bars: tuple[Array, Values] | None = None
    """Heights from -1 to 1, and the red, green and blue of each."""
    text: str = ""
    caption: str = ""
    class_index: int | None = None
    """Whose marker stands before the caption."""
    row: int | None = None

    @property
    def is_text(self) -> bool:
        return self.picture is None and self.bars is None


def input_of_kind(problem: Problem, kind: str) -> Column | None:
    """The first "image" or "text" column that the model reads."""
    if not isinstance(problem, TableProblem):
        return None
    read = (problem.table.column(e.column) for e in problem.features.encoders if isinstance(e, Words | PictureEncoder))
    return next((column for column in read if column.kind == kind), None)


def has_pictures_or_texts(problem: Problem) -> bool:
    return bool(input_of_kind(problem, "image") or input_of_kind(problem, "text"))


def of_query(problem: TableProblem, query: Query) -> Example:
    """As the user has altered it."""
    row = None if query.changed else query.row_in(problem)
    if column := input_of_kind(problem, "image"):
        given = query.inputs(problem, [column.name]).get(column.name)
        picture = (
            column.values[:: 1 + len(column.values) // _PICTURES_AVERAGED].mean(axis=0) if given is None else given
        )
        return Example(picture=stacked(picture)[0], row=row)
    if column := input_of_kind(problem, "text"):
        text = str(query.inputs(problem, [column.name]).get(column.name, [""])[0])
        return Example(text=one_line(text) or "(no text)", row=row)
    inputs = query.inputs(problem, problem.features.inputs[:_MOST_TERMS])
    names = [name for name in problem.features.inputs[:_MOST_TERMS] if name in inputs]
    cells = (f"{name} {_cell(problem.table.column(name), inputs[name][0])}" for name in names)
    return Example(text=" · ".join(cells), row=row)


def of_rows(problem: TableProblem, rows: Indices | Sequence[int], captions: Sequence[str] = ()) -> list[Example]:
    """Rows of the table as they were read, with their true classes. Sealed rows are never shown."""
    target, examples = problem.target if problem.classes else None, []
    for index, row in enumerate(map(int, rows)):
        truth = None if target is None or target.missing[row] else int(target.values[row])
        usual = f"row {row + 1:,}" if truth is None else problem.classes[truth]
        caption = captions[index] if captions else usual
        examples.append(replace(of_query(problem, Query(row)), caption=caption, class_index=truth))
    return examples


def of_features(problem: TableProblem, x: Matrix, captions: Sequence[str] = ()) -> list[Example]:
    """Points as the learner has them, such as centroids, samples and reconstructions, with the scaling undone."""
    values = problem.features.space.to_original(np.nan_to_num(np.atleast_2d(dense(x))))
    return _captioned([_vector(problem, vector, signed=False) for vector in values], captions)


def of_weights(
    problem: TableProblem, weights: Array, captions: Sequence[str] = (), one_scale: bool = False
) -> list[Example]:
    """A signed number for each feature in each row, such as weights and components."""
    weights = np.nan_to_num(np.atleast_2d(weights), posinf=0, neginf=0)
    largest = float(np.abs(weights).max(initial=0)) if one_scale else None
    return _captioned([_vector(problem, vector, signed=True, largest=largest) for vector in weights], captions)


def _vector(problem: TableProblem, vector: Array, signed: bool, largest: float | None = None) -> Example:
    features = problem.features
    for pixels, place in features.blocks(Pixels):
        picture = vector[place].reshape(pixels.shape)
        if not signed:
            return Example(picture=stacked(picture)[0])
        picture = _to_unit(picture, largest)
        return Example(picture=picture if pixels.shape[2] == 1 else stacked(127.5 * (1 + picture))[0])
    for histogram, place in features.blocks(ColorHistogram):
        heights = vector[place] if signed else vector[place].clip(min=0)
        return Example(bars=(_to_unit(heights, largest), histogram.colors))
    for gradients, place in features.blocks(OrientedGradients):
        strokes = gradients.drawn(_to_unit(vector[place] if signed else vector[place].clip(min=0), largest))
        return Example(picture=strokes if signed else stacked(255 * strokes)[0])
    names, is_ranked = features.space.names, signed or bool(features.blocks(Words))
    order = np.argsort(-np.abs(vector) if signed else -vector, kind="stable") if is_ranked else np.arange(len(names))
    levels = {j for category in features.space.categories for j in category.features if vector[j] in (0, 1)}
    shown = [j for j in order if vector[j] or not (is_ranked or j in levels)][:_MOST_TERMS]
    terms = (names[j] if j in levels and not signed else f"{names[j]} {short(vector[j], 3)}" for j in shown)
    return Example(text=" · ".join(terms) or "all 0")


def _to_unit(values: Array, largest: float | None) -> Array:
    return values / (largest or float(np.abs(values).max(initial=0)) or 1.0)


def _captioned(examples: list[Example], captions: Sequence[str]) -> list[Example]:
    if not captions:
        return examples
    return [replace(example, caption=caption) for example, caption in zip(examples, captions, strict=True)]


def _cell(column: Column, value: float) -> str:
    return short(value) if column.kind == "number" else column.text_of(value) or NO_VALUE
