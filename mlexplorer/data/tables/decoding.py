"""From a file's bytes to text."""

import codecs
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mlexplorer.core.errors import InputError
from mlexplorer.data.tables.cells import Tick

_BLOCK = 1 << 18


@dataclass(frozen=True)
class Survey:
    lines: int
    sample: bytes
    """The first block that is not plain ASCII, since only such a block says anything about the encoding."""


def survey(path: Path, tick: Tick) -> Survey:
    lines, sample, plain = 0, b"", True
    with path.open("rb") as file:
        while block := file.read(_BLOCK):
            tick()
            codes = np.frombuffer(block, np.uint8)
            lines += int(np.count_nonzero(codes == ord("\n")) or np.count_nonzero(codes == ord("\r")))
            if plain and codes.max() > 127:
                sample, plain = block, False
            sample = sample or block[:4096]
    return Survey(lines, sample)


def encoding_of(sample: bytes, name: str) -> str:
    import chardet

    found = chardet.detect(sample, max_bytes=_BLOCK - 4, prefer_superset=not sample.isascii())["encoding"]
    if found is None:
        raise InputError(f"'{name}' holds binary data, not a table; if it is text after all, choose its encoding.")
    return codecs.lookup(found).name
