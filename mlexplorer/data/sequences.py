"""What a language model learns from: the cells of one column, as items or as running text in blocks."""

import unicodedata
from itertools import pairwise

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.arrays import Indices
from mlexplorer.core.errors import InputError
from mlexplorer.core.wording import listed
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.features import FeatureChoice
from mlexplorer.data.plain_text import is_plain_text

LONGEST_ITEM, MOST_CHARACTERS = 2_000, 20_000_000

_SHORT_LINE, _VERSE = 40, 20
_BLOCKS, _BLOCK_SIZES = 100, (40, 1_000)


def text_columns(dataset: Dataset) -> list[Column]:
    """Those that are worth offering, with texts before names."""
    found = [c for c in dataset.columns if c.kind == "text" or (c.kind == "category" and c.is_identifier)]
    alone = [c for c in dataset.columns if c.kind == "category" and len(dataset.columns) == 1]
    return sorted(found, key=lambda column: (column.is_identifier, -column.distinct)) or alone


def text_column(dataset: Dataset, choice: FeatureChoice) -> Column:
    if choice.columns and len(choice.columns) > 1:
        raise InputError(f"A language model learns from one column, and the features are {listed(choice.columns)}.")
    if choice.columns:
        if (column := dataset.column(choice.columns[0])).kind not in ("text", "category"):
            raise InputError(f"A language model learns from text, and '{column.name}' holds {column.kind} values.")
        return column
    if not (columns := text_columns(dataset)):
        raise InputError("A language model learns from text, and there is none here.")
    return columns[0]


def cells_of(column: Column) -> list[str]:
    """With each accented letter as one character, however it was typed."""
    cells = list(map(column.text_of, column.values.tolist()))
    limits.refuse_above(sum(map(len, cells)), MOST_CHARACTERS, "characters of text", "Use a part of it.")
    return [unicodedata.normalize("NFC", cell) for cell in cells]


def is_running(dataset: Dataset, cells: list[str]) -> bool:
    """A table's cells are items. The lines of a text are, if they are short and form no paragraphs or stanzas."""
    lengths = np.array([len(cell) for cell in cells])
    if lengths.max(initial=0) > LONGEST_ITEM:
        return True
    if not is_plain_text(dataset) or not lengths.any():
        return False
    paragraphs = int(np.count_nonzero((lengths[1:] > 0) & (lengths[:-1] == 0))) + 1
    has_stanzas = paragraphs > 1 and 2 <= np.count_nonzero(lengths) / paragraphs <= 50
    return bool(np.median(lengths[lengths > 0]) > (_VERSE if has_stanzas else _SHORT_LINE))


def as_items(cells: list[str]) -> list[str]:
    items = [" ".join(cell.strip().splitlines()) for cell in cells]
    longest = max(map(len, items), default=0)
    limits.refuse_above(longest, LONGEST_ITEM, "characters in one item", "Read it as running text.")
    return items


def as_blocks(cells: list[str], ends: Indices | None = None) -> list[str]:
    """A block ends with a line or else with a word, if it can. `ends` are those of a saved project."""
    text = "".join(f"{cell}\n" for cell in cells)
    size, cuts = int(np.clip(len(text) // _BLOCKS, *_BLOCK_SIZES)), [0, *([] if ends is None else ends.tolist())]
    while cuts[-1] < len(text):
        low, high = cuts[-1] + size // 2, cuts[-1] + 3 * size // 2
        cut = text.find("\n", low, high) + 1 or text.find(" ", cuts[-1] + size, high) + 1 or cuts[-1] + size
        cuts.append(min(cut, len(text)))
    return [text[start:stop] for start, stop in pairwise(cuts)]
