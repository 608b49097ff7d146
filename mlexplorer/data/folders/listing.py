"""Which files a folder holds, and which class each one is in."""

import os
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress
from mlexplorer.data.spelling import shown

MOST_FILES = 100_000
_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini"}
_SPLITS = {"train", "training", "val", "valid", "validation", "dev", "eval", "test", "testing", "pred"}


_WORD_AND_NUMBER = re.compile(r"(\D+?)[ ._-]*\(?\d+\)?")


@dataclass(frozen=True)
class File:
    path: Path
    parts: tuple[str, ...]
    """The folders that lead to it from the one that was opened, and its own name."""

    @property
    def name(self) -> str:
        return "/".join(self.parts)


@dataclass(frozen=True)
class Listing:
    files: list[File]
    hidden: int
    closed: list[str]
    """Folders that could not be looked into."""


def list_files(root: Path, progress: Progress) -> Listing:
    """In an order that is the same on every system, since the split follows from it."""
    files: list[File] = []
    pending: list[tuple[Path, tuple[str, ...]]] = [(root, ())]
    visited, closed, hidden, seen = set(), [], 0, 0
    while pending:
        folder, parts = pending.pop(0)
        if (real := os.path.realpath(folder)) in visited:  # a link may lead back to where it came from
            continue
        visited.add(real)
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    progress(0)
                    if (seen := seen + 1) > MOST_FILES:
                        raise InputError(f"The folder holds more than {MOST_FILES:,} files, which is the limit.")
                    if entry.name.startswith(".") or entry.name.lower() in _CLUTTER:
                        hidden += 1
                    elif os.path.isdir(entry):  # noqa: PTH112
                        pending.append((Path(entry.path), (*parts, shown(entry.name))))
                    else:
                        files.append(File(Path(entry.path), (*parts, shown(entry.name))))
        except OSError as error:
            if not parts:
                raise InputError(f"'{shown(root.name)}' cannot be read: {error.strerror}.") from None
            closed.append("/".join(parts))
    return Listing(sorted(files, key=lambda file: file.parts), hidden, closed)


def class_depth(files: list[File]) -> tuple[int | None, list[str]]:
    """Which of a file's `parts` is its class, if any is, and the ready-made splits that were passed on the way.

    An unpacked archive adds a folder around everything, and many datasets come as train/cat and test/cat.
    """
    splits: list[str] = []
    for depth in range(max(len(file.parts) for file in files) - 1):
        inside = [file for file in files if len(file.parts) > depth + 1]
        folders = sorted({file.parts[depth] for file in inside})
        nested = 2 * sum(len(file.parts) > depth + 2 for file in inside) > len(inside)
        # "seg_train" is a split if it holds folders, but "toy train" with pictures in it is a class.
        spellings = [
            re.split(r"[\W_\d]", folder.lower()) if nested else [folder.lower().rstrip("0123456789_-")]
            for folder in folders
        ]
        if all(_SPLITS.intersection(words) for words in spellings):
            splits += folders
        elif len(folders) > 1 or not nested:
            return depth, splits
    return None, splits


def classes_by_name(files: list[File]) -> list[str]:
    """The word before the number, as in train/cat.0.jpg; "" for a file that has none, such as test/1.jpg."""
    words = [match[1] if (match := _WORD_AND_NUMBER.fullmatch(file.path.stem)) else "" for file in files]
    counts = Counter(filter(None, words))
    return [shown(word) for word in words] if len(counts) > 1 and min(counts.values()) > 1 else []
