"""The code that a model runs, and the formula of its coming step."""

from dataclasses import dataclass

from mlexplorer.core.capabilities.differentiable import Parametric
from mlexplorer.core.errors import InputError
from mlexplorer.core.model import ShowsStep
from mlexplorer.core.worksheet import Formula
from mlexplorer.engine.listings import Listing, listing
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.explanations.typeset import typeset


@dataclass(frozen=True)
class CodeScene:
    formulas: tuple[Formula, ...]
    listing: Listing


def code(snapshot: Snapshot) -> CodeScene:
    model = snapshot.model
    try:
        found = (
            [Formula(b.latex) for b in model.this_step() if isinstance(b, Formula)]
            if isinstance(model, ShowsStep)
            else []
        )
    except InputError:  # the coming step has a mistake, which is when the code is needed most
        found = []
    updates = [formula for formula in found if r"\leftarrow" in formula.latex]
    formulas = (found[0], *updates[-1:]) if isinstance(model, Parametric) and found else tuple(updates or found)[:2]
    for formula in formulas:
        typeset(formula.latex)
    return CodeScene(formulas, listing(snapshot))
