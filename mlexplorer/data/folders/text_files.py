"""Text files, one text to each."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.arrays import Values
from mlexplorer.core.progress import Progress
from mlexplorer.core.wording import counted, listed

MOST_BYTES = 100_000_000
_ENDINGS = ".txt", ".text", ".md", ".rst", ".eml"


def is_text(path: Path) -> bool:
    """Collections of mail and news often name their files by number alone."""
    return path.suffix.lower() in _ENDINGS or not path.suffix.strip(".0123456789")


def read_texts(paths: Sequence[Path], encoding: str | None, progress: Progress) -> tuple[Values, list[int], list[str]]:
    """The texts, which of the paths they come from, and notes on what was done to them."""
    import chardet

    size = 0
    for path in paths:
        progress(0)
        with suppress(OSError):
            size += path.stat().st_size
    limits.refuse_above(size, MOST_BYTES, "bytes of text", "Use fewer or shorter files.")

    texts: dict[int, str] = {}
    guessed: Counter[str] = Counter()
    for place, path in enumerate(paths):
        progress(place / len(paths))
        with suppress(OSError, UnicodeError):
            data = path.read_bytes()
            era = chardet.EncodingEra.MODERN_WEB  # a short text fits too many of the encodings that nobody uses
            if found := encoding or chardet.detect(data, encoding_era=era, max_bytes=len(data) + 1)["encoding"]:
                texts[place] = data.decode(found).removeprefix("\ufeff").replace("\r\n", "\n").strip()
                if not (encoding or data.isascii() or found.lower().startswith("utf")):
                    guessed[found] += 1
    files, names = counted(guessed.total(), "file"), listed(sorted(guessed), last="or")
    note = f"Read {files} as {names}; if letters look wrong, choose the encoding."
    return np.array(list(texts.values()), dtype=object), list(texts), [note] if guessed else []
