"""A recurrent network's state along a prompt, and the gradient on its way back."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.language import STATE
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.sequences.asking import Asking


@dataclass(frozen=True, eq=False)
class States:
    names: tuple[str, ...]
    values: Array
    """(positions, units)"""
    likeliest: str
    gradients: Array | None
    """Of the surprise at the likeliest next token, as shares of the gradient at the last state."""
    remark: str


def states(snapshot: Snapshot, asking: Asking) -> States:
    model, prompt = asking.of(snapshot)
    token = int(model.next_scores(prompt.tokens[None]).argmax())
    gradients = model.gradients_in_time(prompt.tokens, token)
    return States(
        tuple(map(model.task.name, prompt.seen.tolist())),
        np.concatenate(model.probed(prompt.tokens)[STATE], dtype=float),
        model.task.name(token, is_next=True),
        gradients / gradients[-1] if gradients is not None and gradients[-1] > 0 else None,
        asking.remark(prompt),
    )
