"""What a user types for a language model to go on from."""

import unicodedata
from dataclasses import dataclass
from typing import Self

import numpy as np

from mlexplorer.core.arrays import Indices
from mlexplorer.core.capabilities.language import Writes
from mlexplorer.core.text import encoded, visible
from mlexplorer.core.wording import counted, listed

LONGEST_PROMPT = 2_000


@dataclass(frozen=True, eq=False)
class Prompt:
    text: str
    """In the case that the model knows, and without the characters that it knows in neither."""
    tokens: Indices
    """With the mark first."""
    seen: Indices
    """The latest of them, which alone can matter."""
    unknown: str = ""
    """A sentence, if there are such characters."""

    @classmethod
    def of(cls, typed: str, model: Writes) -> Self:
        typed, alphabet = unicodedata.normalize("NFC", typed), model.task.alphabet
        known = set(alphabet)
        typed = "".join(c.swapcase() if c not in known and c.swapcase() in known else c for c in typed)
        text = "".join(character for character in typed if character in alphabet)
        strangers = [f"'{visible(character)}'" for character in dict.fromkeys(typed) if character not in alphabet]
        tokens = encoded(f"\n{text}", alphabet).astype(np.intp)
        seen = tokens if model.sees is None else tokens[max(0, len(tokens) - model.sees) :]
        return cls(text, tokens, seen, f"The training text has no {listed(strangers, 4, 'or')}." if strangers else "")

    @property
    def cut_short(self) -> str:
        """A sentence, if the model cannot see all of the text."""
        if len(self.seen) >= len(self.text):
            return ""
        if not len(self.seen):
            return "The model sees none of the prompt."
        return f"The model sees only the last {counted(len(self.seen), 'character').removeprefix('1 ')} of the prompt."
