"""One step of learning as things that flow: round the loop, and through the autodiff graph."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.differentiable import Parametric, Phase
from mlexplorer.core.wording import number
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.explanations.typeset import typeset


@dataclass(frozen=True)
class Box:
    label: str
    shape: str
    value: str
    gradient: str
    """Empty where no parameter needs one."""
    inputs: tuple[int, ...]
    is_parameter: bool


def loop(snapshot: Snapshot) -> tuple[Phase, ...]:
    assert isinstance(snapshot.model, Parametric)
    phases = snapshot.model.loop()
    for phase in phases:
        typeset(phase.latex)
    return phases


def graph(snapshot: Snapshot) -> list[Box]:
    assert isinstance(snapshot.model, Parametric)
    return [
        Box(
            node.label,
            "×".join(map(str, node.value.shape)) if node.value.size > 1 else "",
            _first(node.value),
            "" if node.gradient is None else _first(node.gradient),
            node.inputs,
            node.is_parameter,
        )
        for node in snapshot.model.graph()
    ]


def _first(values: Array) -> str:
    first = number(float(np.ravel(values)[0]))
    return f"{first}, …" if values.size > 1 else first
