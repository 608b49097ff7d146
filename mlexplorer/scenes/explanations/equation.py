"""A linear model written out in the user's units."""

from mlexplorer.core.model import Classifier, Linear
from mlexplorer.engine.coefficients import as_written
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.data.handles import predicts_its_score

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
    written = as_written(snapshot, 4)
    terms = [*(f"{written(j, 0)} × {name}" for j, name in enumerate(space.names)), written(None, 0)]
    text = "".join(f" − {term[1:]}" if term.startswith("-") else f" + {term}" for term in terms)
    first_sign = "−" if text.startswith(" − ") else ""
    return f"{score_name(snapshot)} = {first_sign}{text[len(' + ') :]}"
