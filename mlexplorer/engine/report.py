"""The result of a run as plain data, for JSON and for notebooks."""

from typing import Any

from mlexplorer.core.model import Linear
from mlexplorer.data.split import Part
from mlexplorer.engine.coefficients import in_original_units
from mlexplorer.engine.inference import Inference, inference
from mlexplorer.engine.measures import positive_class
from mlexplorer.engine.problem import TRAIN, VALIDATION
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.table_problem import TableProblem


def report(snapshot: Snapshot, every_measure: bool = True) -> dict[str, Any]:
    """Every measure takes another prediction of all the rows."""
    learner, problem, outcome = snapshot.learner, snapshot.problem, snapshot.outcome
    scores = snapshot.all_scores if every_measure else snapshot.scores
    settings = learner.model_dump(mode="json")
    result: dict[str, Any] = {
        "model": learner.name,
        "status": outcome.status if outcome else "paused",
        "steps": snapshot.step,
        "notes": [*snapshot.dataset.notes, *snapshot.stage.notes, *([outcome.message] if outcome else [])],
        "settings": {key: settings[key] for key in learner.applicable()},
        "metrics": {part: dict(scores.get(part, {})) for part in (TRAIN, VALIDATION)},
    }
    if isinstance(problem, TableProblem):
        result["rows"] = {part.name.lower(): len(problem.rows(part)) for part in Part}
        result["baseline"] = {TRAIN: snapshot.baseline(Part.TRAIN), VALIDATION: snapshot.baseline(Part.VALIDATION)}
        if problem.classes and problem.paradigm != "unsupervised":
            result["classes"] = list(problem.classes)
            if (positive := positive_class(problem)) is not None:
                result["positive"] = problem.classes[positive]
        if snapshot.threshold:
            result["threshold"] = snapshot.threshold.model_dump()
        if isinstance(snapshot.model, Linear):
            result |= _coefficients(snapshot.model, problem)
            if isinstance(found := inference(snapshot), Inference):
                result |= found.report()
    return result | snapshot.model.report()


def _coefficients(model: Linear, problem: TableProblem) -> dict[str, Any]:
    """With more than two classes, both are given for each class."""
    weights, names = in_original_units(model, problem.features.space), problem.features.space.names
    columns = [dict(zip(names, column.tolist(), strict=True)) for column in weights.matrix.T]
    if len(columns) == 1:
        return {"intercept": float(weights.bias[0]), "coefficients": columns[0]}
    return {
        "intercept": dict(zip(weights.outputs, weights.bias.tolist(), strict=True)),
        "coefficients": dict(zip(weights.outputs, columns, strict=True)),
    }
