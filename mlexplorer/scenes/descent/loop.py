"""The stations of the learning loop, typeset."""

from mlexplorer.core.capabilities.differentiable import Parametric, Phase
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.explanations.typeset import typeset


def loop(snapshot: Snapshot) -> tuple[Phase, ...]:
    assert isinstance(snapshot.model, Parametric)
    phases = snapshot.model.loop()
    for phase in phases:
        typeset(phase.latex)
    return phases
