"""The chance of each token to follow a prompt."""

from dataclasses import dataclass

import numpy as np

from mlexplorer.core.arrays import Array, Indices
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.numerics.autodiff.sequences import softmax
from mlexplorer.scenes.sequences.asking import Asking


@dataclass(frozen=True, eq=False)
class NextToken:
    asking: Asking
    temperature: float
    tokens: Indices
    """The likeliest first."""
    chances: Array
    remark: str


def next_token(snapshot: Snapshot, asking: Asking, temperature: float) -> NextToken:
    model, prompt = asking.of(snapshot)
    scores = model.next_scores(prompt.tokens[None])[0]
    tokens = np.argsort(-scores, kind="stable")
    chances = softmax(scores[tokens] / temperature) if temperature else np.eye(1, len(tokens))[0]
    return NextToken(asking, temperature, tokens, chances, asking.remark(prompt))
