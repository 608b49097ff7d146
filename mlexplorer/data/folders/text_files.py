"""Text files, one text to each."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from mlexplorer.core import limits
from mlexplorer.core.arrays import Values
from mlexplorer.core.progress import Progress

MOST_BYTES = 100_000_000
_ENDINGS = ".txt", ".text", ".md", ".rst", ".eml"


def is_text(path: Path) -> bool:
    """Collections of mail and news often name their files by number alone."""
    return path.suffix.lower() in _ENDINGS or not path.suffix.strip(".0123456789")


def read_texts(paths: Sequence[Path], progress: Progress) -> tuple[Values, list[int], list[str]]:
    """The texts, which of the paths they come from, and notes on what was done to them."""
    import chardet

    size = 0
    for path in paths:
        progress(0)
        with suppress(OSError):
            size += path.stat().st_size
    limits.refuse_above(size, MOST_BYTES, "bytes of text", "Use fewer or shorter files.")

    texts: dict[int, str] = {}
    for place, path in enumerate(paths):
        progress(place / len(paths))
        with suppress(OSError, UnicodeError):
            data = path.read_bytes()
            found = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data) + 1)
            if found["encoding"]:
                texts[place] = data.decode(found["encoding"]).replace("\r\n", "\n").strip()
    return np.array(list(texts.values()), dtype=object), list(texts), []
