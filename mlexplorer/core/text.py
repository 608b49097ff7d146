"""The task of a language model: text as tokens, and the pairs of context and next token in it."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from mlexplorer.core.arrays import Indices, Values, thinned
from mlexplorer.core.task import FeatureSpace, Samples

MARK, NOTHING = 0, -1
"""The token of the line break, which also begins and ends each item; and the y where nothing is to be predicted."""
EQUALS, SHORT_ITEM = "=", 24
NO_FEATURES = FeatureSpace((), np.zeros(0), np.ones(0))

_SCORED_TRAINING, _SCORED_ITEMS, _SCORED_RUNNING, _MOST_SCORES = 10_000, 50_000, 20_000, 20_000_000


@dataclass(frozen=True, eq=False, kw_only=True)
class Text(Samples):
    """A row is an item, or a block of running text. Its x is where in `tokens` it begins and ends."""

    tokens: Values
    alphabet: str
    """The character of each token."""
    is_running: bool
    has_answers: bool = False
    """Every training item is a question, an equals sign and an answer."""
    is_held_out: bool = False

    @classmethod
    def of(
        cls, rows: Sequence[str], alphabet: str, is_running: bool, has_answers: bool = False, is_held_out: bool = False
    ) -> Self:
        """Characters that the alphabet lacks are passed over."""
        if unknown := dict.fromkeys(map(ord, set("".join(rows)) - set(alphabet))):
            rows = [row.translate(unknown) for row in rows]
        lengths = np.array([len(row) for row in rows], np.intp)
        starts = np.cumsum(lengths + 1) - lengths - 1
        spans = np.column_stack([starts, starts + lengths + (not is_running)])
        tokens = encoded("\n".join(["", *rows, ""]), alphabet)
        no_labels = np.full(len(rows), np.nan)
        return cls(
            spans,
            no_labels,
            NO_FEATURES,
            tokens=tokens,
            alphabet=alphabet,
            is_running=is_running,
            has_answers=has_answers,
            is_held_out=is_held_out,
        )

    @cached_property
    def lengths(self) -> Indices:
        """How many tokens each row has to predict."""
        return np.asarray(self.x[:, 1] - self.x[:, 0])

    @cached_property
    def size(self) -> int:
        return int(self.lengths.sum())

    @cached_property
    def has_short_items(self) -> bool:
        return not self.is_running and bool(np.quantile(self.lengths, 0.9) < SHORT_ITEM)

    @cached_property
    def written(self) -> str:
        """All the rows, each between two line breaks."""
        return self.decoded(self.tokens)

    @cached_property
    def items(self) -> frozenset[str]:
        return frozenset(self.written.split("\n")) - {""}

    def decoded(self, tokens: Values) -> str:
        return _code_points(self.alphabet)[tokens].tobytes().decode("utf-32-le", "surrogatepass")

    def row(self, index: int) -> str:
        return self.written[self.x[index, 0] + 1 : self.x[index, 1] + self.is_running]

    @cached_property
    def scored(self) -> "Text":
        """Every model is scored on the same rows: all of them, or an even sample where that would take long."""
        most = _SCORED_TRAINING if not self.is_held_out else _SCORED_RUNNING if self.is_running else _SCORED_ITEMS
        return self.sample(min(most, _MOST_SCORES // len(self.alphabet)))

    def sample(self, characters: int) -> "Text":
        """Rows from all over it, of about that many characters."""
        if self.size <= characters:
            return self
        rows = thinned(self.rows, max(1, self.rows * characters // self.size))
        return self.remember(("sample", characters), lambda: self.like([*map(self.row, rows.tolist())]))

    def loss_by_shares(self, other: "Text") -> float:
        """On the other's scored rows, of always answering with the share that each token has here."""
        counts, asked = self.counts.clip(1), other.scored.counts
        return float(-np.log(counts / counts.sum()) @ asked / asked.sum())

    def like(self, rows: Sequence[str]) -> "Text":
        return Text.of(rows, self.alphabet, self.is_running, has_answers=self.has_answers, is_held_out=True)

    def name(self, token: int, is_next: bool = False) -> str:
        """As a label."""
        if token == MARK and not self.is_running:
            return "end" if is_next else "▸"
        return visible(self.alphabet[token])

    def spelled(self, tokens: Values, most: int = 18) -> str:
        """The last `most` of them."""
        return "…" * (len(tokens) > most) + "".join(self.name(token) for token in tokens[-most:].tolist())

    @cached_property
    def counts(self) -> Indices:
        """How often each token is the one to be predicted."""
        predicted = np.delete(self.tokens[:-1], self.x[:, 0]) if self.is_running else self.tokens[1:]
        return np.bincount(predicted, minlength=len(self.alphabet))

    def commonest(self, most: int) -> Indices:
        """Tokens, in the order of the alphabet."""
        return np.sort(np.argsort(-self.counts, kind="stable")[:most])

    def windows(self, context: int | None, overlap: int = 0, shifts: Indices | int = 0) -> Indices:
        """Each row in pieces of at most `context` tokens: (start, stop, how many at its start were scored before).

        In a row that has to be cut, the first piece is shorter by that row's shift.
        """
        context = context or int(self.lengths.max(initial=1))
        stride, shifts = context - overlap, shifts * (self.lengths > context)
        counts = np.where(self.lengths > 0, 1 + -(-(self.lengths + shifts - context).clip(0) // stride), 0)
        rows = np.repeat(np.arange(self.rows), counts)
        places = np.arange(len(rows)) - np.repeat(np.cumsum(counts) - counts, counts)
        starts = (self.x[:, 0] - shifts)[rows] + places * stride
        ends = np.column_stack([starts, starts + context]).clip(self.x[rows, :1], self.x[rows, 1:])
        return np.column_stack([ends, overlap * (places > 0)])

    def pairs(self, windows: Indices) -> tuple[Indices, Indices]:
        """x, and in y the token that follows each of its tokens. Short rows are filled up with marks."""
        starts, stops, scored = windows.T[..., None]
        places = starts + np.arange((stops - starts).max())
        is_inside = places < stops
        x, y = (self.tokens[np.where(is_inside, places + ahead, 0)].astype(np.intp) for ahead in (0, 1))
        return x, np.where(is_inside & (places >= starts + scored), y, NOTHING)


def alphabet_of(rows: Sequence[str]) -> str:
    return "\n" + "".join(sorted(set("".join(rows)) - {"\n"}))


def encoded(text: str, alphabet: str) -> Values:
    """Every character must be in the alphabet."""
    known = _code_points(alphabet)
    table = np.zeros(known.max() + 1, np.int16)
    table[known] = np.arange(len(known))
    return np.asarray(table[_code_points(text)])


def _code_points(text: str) -> Values:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def visible(character: str) -> str:
    """By itself, as in a label."""
    if unicodedata.category(character).startswith("M"):
        return f"◌{character}"
    plain = character if character.isprintable() else f"U+{ord(character):04X}"
    return {" ": "␣", "\n": "↵", "\t": "⇥"}.get(character, plain)
