"""Plain text as a dataset: one column, with a row for each line."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mlexplorer.core.errors import InputError, reason_of
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.folders.text_files import is_text, read_texts
from mlexplorer.data.spelling import shown
from mlexplorer.data.tables import limits

COLUMN, PASTED_TEXT = "text", "Pasted text"
MOST_BYTES = 20_000_000

_BYTES_READ, _LINES_READ, _STEADY = 65_536, 200, 0.8


def read_text(path: Path, encoding: str | None = None, progress: Progress = unwatched) -> Dataset:
    title = shown(path.name)
    try:
        size = path.stat().st_size
    except OSError as error:
        raise InputError(f"'{title}' cannot be read: {reason_of(error)}.") from None
    if not path.is_file():
        raise InputError(f"'{title}' is not an ordinary file.")
    limits.check_bytes(size, MOST_BYTES, f"As plain text, '{title}'")
    texts, _, notes = read_texts([path], encoding, progress) if size else ([""], [], [])
    if not len(texts):
        raise InputError(f"'{title}' cannot be read as plain text. If that is what it holds, choose its encoding.")
    return text_dataset(title, texts[0], notes)


def text_dataset(title: str, text: str, notes: Sequence[str] = ()) -> Dataset:
    limits.check_bytes(len(text), MOST_BYTES, f"As plain text, '{title}'")
    if not (lines := text.strip().splitlines()):
        raise InputError(f"'{title}' is empty.")
    limits.check_shape(len(lines), 1)
    return Dataset(title, (Column(COLUMN, "text", np.array([line.rstrip() for line in lines], object)),), tuple(notes))


def is_plain_text(dataset: Dataset) -> bool:
    return [column.kind for column in dataset.columns] == ["text"]


def looks_like_text(start: str) -> bool:
    """Rather than a table, in which most lines have as many separators as each other, or are largely numbers."""
    lines = [line for line in start.splitlines()[:_LINES_READ] if line.strip()]
    if not lines or re.search(r"[\x01-\x08]", start) or any(line.lower().startswith("@attribute") for line in lines):
        return False
    for separator in ",;\t|":
        count, agreeing = Counter(line.count(separator) for line in lines).most_common(1)[0]
        is_prose = sum(len(line.split()) for line in lines) > 5 * len(lines) * (count + 1) and len(lines) < 3
        if count and agreeing >= _STEADY * len(lines) and not is_prose:
            return False
    cells = re.split(r"[\s,;|]+", " ".join(lines))
    return sum(bool(re.fullmatch(r"[-+]?[\d.]*\d([eE][-+]?\d+)?%?", cell)) for cell in cells) < len(cells) / 5


def start_of(path: Path) -> str:
    """Enough of it for `looks_like_text`, which needs only digits and separators."""
    try:
        with path.open("rb") as file:
            return file.read(_BYTES_READ).decode(errors="replace").replace("\0", "")
    except OSError:
        return ""


def may_be_text(path: Path) -> bool:
    """By its ending."""
    return is_text(path) and path.is_file()
