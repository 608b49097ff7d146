"""Columns of words: categories, or free text."""

import unicodedata
from collections import defaultdict

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.wording import listed
from mlexplorer.data.dataset import NO_LEVEL, Column
from mlexplorer.data.spelling import folded
from mlexplorer.data.tables.cells import NO_TEXT, Cells, Tick, as_text, quoted, watched
from mlexplorer.data.tables.numbers import read_number

_SHORT_WORDS = {"m", "f", "y", "n", "t", "no", "ja", "si", "ok"}


def all_as_texts(cells: Cells, tick: Tick) -> Cells:
    """With the cells that came as numbers written out, so that 1 and "1.0" are one label."""
    numbered = ~np.isnan(cells.numbers)
    if not numbered.any():
        return cells
    numbers, positions = np.unique(cells.numbers[numbered], return_inverse=True)
    index = {as_text(number): code for code, number in enumerate(watched(numbers.tolist(), tick))}
    recoded = []
    for text in watched(cells.texts, tick):
        plain = as_text(read_number(text)[0])
        recoded.append(index[plain] if plain in index and text[-1].isdigit() else index.setdefault(text, len(index)))
    codes = np.array([*recoded, NO_TEXT])[cells.codes]
    codes[numbered] = positions
    return Cells(np.full(len(codes), np.nan), codes, list(index))


def is_free_text(cells: Cells) -> bool:
    """Long, and seldom repeated."""
    used = np.flatnonzero(cells.counts)
    sample = [cells.texts[code][:500] for code in used[:: len(used) // 200 + 1]]
    if not sample or len(used) <= min(len(cells.worded) / 2, limits.CLASSES):
        return False
    # Scripts without spaces have about two characters to a word.
    wide = sum(unicodedata.east_asian_width(character) == "W" for text in sample for character in text)
    return (sum(len(text.split()) for text in sample) + wide / 2) / len(sample) >= 4


def text_column(name: str, cells: Cells) -> Column:
    return Column(name, "text", np.array([*cells.texts, ""], dtype=object)[cells.codes])


def category_column(name: str, cells: Cells, tick: Tick, declared: tuple[str, ...]) -> tuple[Column, list[str]]:
    """Spellings that differ only in how they were typed become the commonest of them, unless levels are declared."""
    counts = cells.counts
    groups: dict[str, list[int]] = defaultdict(list)
    for code in watched(np.flatnonzero(counts).tolist(), tick):
        groups[cells.texts[code] if declared else folded(cells.texts[code])].append(code)
    spelling: dict[int, str] = {}
    merged, kept_apart = [], []
    for plain, codes in groups.items():
        codes.sort(key=lambda code: (-counts[code], cells.texts[code]))
        usual, others = cells.texts[codes[0]], [quoted(cells.texts[code]) for code in codes[1:]]
        # In short codes, such as the genotypes AA, Aa and aa, the case is the meaning.
        is_code = len(plain) <= 2 and plain not in _SHORT_WORDS
        apart = is_code and (len(codes) > 2 or counts[codes[1:]].sum() > max(1, counts[codes[0]] / 10))
        spelling |= {code: cells.texts[code] if apart else usual for code in codes}
        if apart:
            kept_apart += [quoted(usual), *others]
        elif others:
            merged.append(f"{listed(others)} as {quoted(usual)}")
    levels = tuple(sorted(set(spelling.values())))
    position = {level: index for index, level in enumerate(levels)}
    recoded = np.full(len(cells.texts) + 1, NO_LEVEL, np.intp)
    recoded[list(spelling)] = [position[text] for text in spelling.values()]
    notes = (
        [f"In '{name}', small differences of typing are ignored, which reads {listed(merged, 4)}."] if merged else []
    )
    if kept_apart:
        notes.append(f"In '{name}', {listed(kept_apart)} differ only in case, but look like codes and are kept apart.")
    return Column(name, "category", recoded[cells.codes], levels), notes
