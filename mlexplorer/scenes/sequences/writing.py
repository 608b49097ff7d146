"""What the model wrote at earlier steps and writes now, from the same draws, with what it copied marked."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mlexplorer.core.arrays import Mask, Values, thinned
from mlexplorer.core.text import Text
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.sequences.asking import Asking, model_of

COPIED_STRETCH = 20
"""Of running text, in characters. Shorter ones are simply the language."""


class Sample(NamedTuple):
    text: str
    is_copied: Mask
    """For each character."""


@dataclass(frozen=True, eq=False)
class Writing:
    steps: list[int]
    samples: list[list[Sample]]
    """For each step. The last is now."""
    temperature: float
    remark: str


def writing(snapshot: Snapshot, asking: Asking, temperature: float, earlier: int) -> Writing:
    model = model_of(snapshot)
    kept = {step: tokens for step, tokens in model.earlier_samples().items() if 3 * step < snapshot.step}
    steps = [list(kept)[index] for index in thinned(len(kept), earlier)]
    written = [*map(kept.__getitem__, steps), model.without(asking.ablation).samples(temperature)]
    samples = [[_sample(model.task, row) for row in tokens] for tokens in written]
    return Writing([*steps, snapshot.step], samples, temperature, asking.switched_off)


def _sample(training: Text, tokens: Values) -> Sample:
    text = training.decoded(tokens[tokens >= 0])
    if not training.is_running:
        has_ended = len(text) < len(tokens)
        return Sample(
            text + "…" * (not has_ended), np.full(len(text) + (not has_ended), has_ended and text in training.items)
        )
    return Sample(text, _copied(text, training.written))


@lru_cache(maxsize=32)
def _copied(text: str, training: str) -> Mask:
    """A stretch can be there only if a shorter one within it is, so few have to be looked for."""
    is_copied, half = np.zeros(len(text), bool), COPIED_STRETCH // 2
    for anchor in range(0, len(text) - half + 1, half):
        if text[anchor : anchor + half] in training:
            for start in range(max(anchor - half + 1, 0), min(anchor, len(text) - COPIED_STRETCH) + 1):
                is_copied[start : start + COPIED_STRETCH] |= text[start : start + COPIED_STRETCH] in training
    return is_copied
