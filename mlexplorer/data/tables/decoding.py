"""From a file's bytes to text."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np

from mlexplorer.core.errors import InputError
from mlexplorer.data.tables.cells import Tick

_BLOCK = 1 << 18


@dataclass(frozen=True)
class Survey:
    lines: int
    has_usual_line_ends: bool
    """All LF, or all CRLF."""
    sample: bytes
    """The first block that is not plain ASCII, since only such a block says anything about the encoding."""


def count(character: str, block: bytes) -> int:
    """Several times as fast as `bytes.count`."""
    code = ord(character)
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == code)) if code in block else 0


def survey(path: Path, tick: Tick) -> Survey:
    feeds, returns, sample, plain = 0, 0, b"", True
    with path.open("rb") as file:
        while block := file.read(_BLOCK):
            tick()
            feeds, returns = feeds + count("\n", block), returns + count("\r", block)
            if plain and np.frombuffer(block, np.uint8).max() > 127:
                sample, plain = block, False
            sample = sample or block[:1024]
    return Survey(max(feeds, returns), returns in (0, feeds), sample)


def encoding_of(sample: bytes, name: str) -> str:
    import chardet

    found = chardet.detect(sample, max_bytes=_BLOCK - 4, prefer_superset=not sample.isascii())["encoding"]
    if found is None:
        raise InputError(f"'{name}' holds binary data, not a table; if it is text after all, choose its encoding.")
    return codecs.lookup(found).name


@contextmanager
def as_utf8(path: Path, encoding: str, found: Survey) -> Iterator[IO[bytes]]:
    """The text in the form that pandas reads fastest. Most files have it already."""
    if found.has_usual_line_ends and codecs.lookup(encoding).name in ("ascii", "utf-8", "utf-8-sig"):
        with path.open("rb") as file:
            yield file
    else:
        with path.open(encoding=encoding) as text:
            yield io.BufferedReader(_Encoded(text))


class _Encoded(io.RawIOBase):
    def __init__(self, text: IO[str]) -> None:
        self._text, self._pending = text, b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._pending or self._text.read(len(buffer)).encode()
        size = min(len(data), len(buffer))
        buffer[:size], self._pending = data[:size], data[size:]
        return size
