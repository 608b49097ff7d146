"""A text as features: how often it uses each word of a vocabulary.

With TF-IDF, a count is multiplied by idf = 1 + ln((1 + n) / (1 + d)), where d of the n training texts hold the
word. Each text's row is then divided by its length.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from mlexplorer.core.arrays import Array, Matrix
from mlexplorer.core.wording import counted
from mlexplorer.data.dataset import Column
from mlexplorer.data.features.choice import FeatureChoice
from mlexplorer.data.features.encoders import Encoder, Inputs
from mlexplorer.data.features.tokens import words_of


@dataclass(frozen=True, eq=False)
class Words(Encoder):
    """Never centered or scaled: that would fill in the zeros, and counts would no longer be counts."""

    column: str
    prefix: str
    """Goes before each name, where there are other inputs to tell it from."""
    vocabulary: tuple[str, ...]
    """The most frequent first, and ties in alphabetical order."""
    idf: Array | None
    """None for plain counts."""
    distinct: int
    """How many different words the training rows hold."""

    @classmethod
    def fit(cls, column: Column, choice: FeatureChoice, alone: bool) -> Self:
        uses: Counter[str] = Counter()
        texts_with: Counter[str] = Counter()
        for words in map(words_of, column.values):
            uses.update(words)
            texts_with.update(set(words))
        vocabulary = tuple(sorted(uses, key=lambda word: (-uses[word], word))[: choice.vocabulary])
        idf = 1 + np.log((1 + len(column.values)) / (1 + np.array([texts_with[word] for word in vocabulary])))
        prefix = "" if alone else f"{column.name}:"
        return cls(column.name, prefix, vocabulary, idf if choice.weighting == "tfidf" else None, len(uses))

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self.prefix + word for word in self.vocabulary)

    @cached_property
    def index(self) -> Mapping[str, int]:
        """Each word's place in the vocabulary."""
        return {word: place for place, word in enumerate(self.vocabulary)}

    def notes(self, training: Column) -> list[str]:
        notes = []
        if self.distinct > len(self.vocabulary):
            notes.append(
                f"The vocabulary of '{self.column}' is the {len(self.vocabulary):,} most frequent "
                f"of the {self.distinct:,} words in the training rows."
            )
        if not self.distinct:
            notes.append(f"The training rows hold no words in '{self.column}'.")
        elif empty := training.gaps:
            notes.append(f"'{self.column}' is empty in {counted(empty, 'training row')}, where every count is 0.")
        return notes

    def encode(self, inputs: Inputs) -> Matrix:
        """Words outside the vocabulary are passed over."""
        from scipy import sparse

        texts, index = np.atleast_1d(np.asarray(inputs[self.column], dtype=object)), self.index
        places: list[int] = []
        ends = [0]
        for text in texts:
            places += [index[word] for word in words_of(text) if word in index]
            ends.append(len(places))
        x = sparse.csr_array(
            (np.ones(len(places)), np.array(places, np.int32), np.array(ends, np.int32)), shape=(len(texts), len(index))
        )
        x.sum_duplicates()
        if self.idf is not None:
            x.data *= self.idf[x.indices]
            x.data /= np.repeat(np.sqrt((x * x).sum(axis=1)), np.diff(x.indptr))
        return x
