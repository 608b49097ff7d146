"""A linear model written out in the user's units."""

from mlexplorer.core.model import Classifier, Linear
from mlexplorer.core.wording import number
from mlexplorer.engine.coefficients import in_original_units
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.handles import predicts_its_score

_MOST_TERMS = 3


def score_name(snapshot: Snapshot) -> str:
    """What the weighted sum of a model with one score stands for."""
    model, problem = snapshot.model, snapshot.table
    if isinstance(model, Classifier):
        return f"{'log-odds' if model.has_probabilities else 'score'} of {problem.classes[-1]}"
    return problem.task.target if predicts_its_score(snapshot) else f"score for {problem.task.target}"


def equation(snapshot: Snapshot) -> str:
    """Empty if it would be too long to read."""
    model, space = snapshot.model, snapshot.table.features.space
    if not isinstance(model, Linear) or len(space.names) > _MOST_TERMS or len(model.weights().bias) > 1:
        return ""
    weights = in_original_units(model, space)
    terms = [(w, f" × {name}") for w, name in zip(weights.matrix[:, 0], space.names, strict=True)]
    text = "".join(f" {'−' if w < 0 else '+'} {number(abs(w))}{rest}" for w, rest in [*terms, (weights.bias[0], "")])
    first_sign = "−" if text.startswith(" − ") else ""
    return f"{score_name(snapshot)} = {first_sign}{text[len(' + ') :]}"
