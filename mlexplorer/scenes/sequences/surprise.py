"""How surprised the model is by each character of the prompt, and of some held-out text."""

from dataclasses import dataclass
from typing import NamedTuple

from mlexplorer.core.arrays import Array
from mlexplorer.core.randomness import generator
from mlexplorer.core.text import Text
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.scenes.sequences.asking import Asking, held_out

_CHARACTERS = 900


class Passage(NamedTuple):
    names: tuple[str, ...]
    surprises: Array


@dataclass(frozen=True, eq=False)
class Surprise:
    prompt: Passage
    others: list[Passage]
    part: str
    remark: str


def surprise(snapshot: Snapshot, asking: Asking) -> Surprise:
    (model, prompt), source = asking.of(snapshot), held_out(snapshot)

    def passages(text: Text) -> list[Passage]:
        surprises = model.along(text)[0]
        places = [slice(start + 1, stop + 1) for start, stop in text.x.tolist()]
        return [Passage(tuple(text.name(t, True) for t in text.tokens[own].tolist()), surprises[own]) for own in places]

    typed = passages(source.like([prompt.text]))[0]
    others = passages(source.sample(_CHARACTERS))
    return Surprise(
        Passage(typed.names[: len(prompt.text)], typed.surprises[: len(prompt.text)]),
        [others[index] for index in generator(0, "surprise").permutation(len(others))],
        "training" if source is model.task else "validation",
        asking.remark(prompt),
    )
