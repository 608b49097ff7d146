"""Standard errors, and scores by group, as tables."""

from math import nan

import numpy as np

from mlexplorer.core.arrays import Indices, Mask, Values
from mlexplorer.core.model import Classifier, Regressor
from mlexplorer.core.scores import ACCURACY, MAE, PRECISION, RECALL, RMSE
from mlexplorer.core.wording import number, percent, short
from mlexplorer.core.worksheet import Cell, Table, Worksheet
from mlexplorer.data.dataset import GAP_LEVEL, Column
from mlexplorer.data.split import Part
from mlexplorer.engine.inference import inference, p_in_words
from mlexplorer.engine.measures import positive_class, scores_of
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem

_MOST_ROWS, _MOST_GROUPS, _FEW_VALUES, _SMALL_GROUP = 100, 20, 8, 30


def inference_sheet(snapshot: Snapshot) -> Worksheet:
    if isinstance(found := inference(snapshot), str):
        return (f"There are no standard errors for this fit. {found}",)
    names, problem = ("intercept", *found.names), snapshot.table
    surest = np.sort(np.argsort(found.p_values[1:], kind="stable")[:_MOST_ROWS]) + 1
    rows = tuple(
        (
            names[j],
            number(found.estimates[j]),
            number(found.errors[j], 3),
            *(number(found.estimates[j] + side * found.margins[j], 3) for side in (-1, 1)),
            p_in_words(found.p_values[j]),
        )
        for j in (*surest, 0)
    )
    law = (
        "the normal distribution" if found.freedom is None else f"Student's t with {found.freedom:,} degrees of freedom"
    )
    remarks = [
        "p is the chance of a coefficient this far from 0 if its feature added nothing to the others. It shows no "
        "cause, and 1 useless feature in 20 gets below 0.05 by luck.",
        f"From the {problem.task.rows:,} training rows, by {law}. It is assumed that the model's form is right, that "
        "the rows are independent, and that the features were not chosen by these numbers.",
    ]
    if problem.split.by == "time":
        remarks.append("Rows that follow each other in time are seldom independent, so these errors may be too small.")
    if any(problem.table.column(name).gaps for name in problem.features.inputs) and problem.choice.missing != "drop":
        remarks.append("Filled gaps are counted as if they had been measured.")
    if len(surest) < len(found.names):
        remarks.append(f"The {len(surest)} with the smallest p are shown, of {len(found.names):,}.")
    return Table(("", "coefficient", "std. error", "95%: from", "to", "p"), rows, bold=1), *remarks


def grouping_columns(problem: TableProblem) -> list[str]:
    """Categories first. They need not be features: a model can fail a group that it was never told of."""
    columns = [c for c in problem.table.columns if (c.is_numeric or c.kind == "category") and not c.is_identifier]
    is_target = {problem.target_name, problem.choice.target}
    return [c.name for c in sorted(columns, key=lambda c: (c.name in is_target, c.kind != "category"))]


def group_sheet(snapshot: Snapshot, name: str, part: Part) -> Worksheet:
    model, problem = snapshot.model, snapshot.table
    assert isinstance(model, Classifier | Regressor)
    samples, positive = problem.samples(part), positive_class(problem)
    predicted: Values = model.predict(samples.x)[samples.labeled]
    y = samples.y[samples.labeled]
    kinds = (RMSE, MAE) if not problem.classes else (ACCURACY,) if positive is None else (ACCURACY, PRECISION, RECALL)

    def line(label: str, rows: Mask) -> tuple[Cell, ...]:
        scores = scores_of(problem, predicted[rows], y[rows])
        cells: list[Cell] = [label, int(rows.sum()), *(kind.show(scores.get(kind.key, nan)) for kind in kinds)]
        if not problem.classes:
            cells.append(
                number(
                    float(np.mean(problem.in_original_units(predicted[rows]) - problem.in_original_units(y[rows]))), 3
                )
            )
        elif positive is not None:
            cells += [int(np.count_nonzero(y[rows] == positive)), percent(float(np.mean(predicted[rows] == positive)))]
        return tuple(cells)

    groups = _groups(problem.table.column(name), problem.rows(part)[samples.labeled])
    if not groups:
        return ("These rows have no truth to be scored by.",)
    extra = ("mean error",) if not problem.classes else () if positive is None else ("positive", "called")
    lines = *(line(*group) for group in groups.items()), line("all", np.ones(len(y), bool))
    remarks = [f"On the {part.name.lower()} rows."]
    if not problem.classes:
        remarks.append("A mean error above 0 says that the model guesses too high for that group.")
    elif positive is not None:
        remarks.append(
            f"Positive rows are those that are truly '{problem.classes[positive]}'; called is the share predicted so."
        )
    if min(rows.sum() for rows in groups.values()) < _SMALL_GROUP or positive is not None:
        remarks.append(f"A score that rests on fewer than {_SMALL_GROUP} rows is mostly luck.")
    return Table((name, "rows", *(kind.noun for kind in kinds), *extra), lines), " ".join(remarks)


def _groups(column: Column, rows: Indices) -> dict[str, Mask]:
    """By value, or for many numbers by quarter."""
    values, gaps = column.values[rows], column.missing[rows]
    distinct, counts = np.unique(values[~gaps], return_counts=True)
    if column.kind == "category" or len(distinct) <= _FEW_VALUES:
        largest = np.sort(distinct[np.argsort(-counts, kind="stable")[:_MOST_GROUPS]])
        groups = {column.text_of(value): values == value for value in largest}
        groups["(the others)"] = ~gaps & ~np.isin(values, largest)
    else:
        quarter, groups = np.searchsorted(np.quantile(values[~gaps], (0.25, 0.5, 0.75)), values), {}
        for index in np.unique(quarter[~gaps]):
            own = ~gaps & (quarter == index)
            ends = (
                short(end) if column.kind == "number" else column.text_of(end)
                for end in (values[own].min(), values[own].max())
            )
            groups[f"{index + 1}: {' to '.join(dict.fromkeys(ends))}"] = own
    groups[GAP_LEVEL] = groups.get(GAP_LEVEL, gaps)
    return {label: own for label, own in groups.items() if own.any()}
