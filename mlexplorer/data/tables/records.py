"""From lines of text to rows of cells."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import IO

from mlexplorer.core.errors import InputError
from mlexplorer.data.tables import limits

_WORDS = {q: re.compile(rf"{q}((?:[^{q}]|{q}{q})*){q}(?![^ \t\n])|([^ \t\n]+)") for q in "\"'"}
_IN_SINGLE_QUOTES = re.compile(r"(?<![^,;|\s])'[^'\n]*'(?![^,;|\s])")


def quote_of(lines: list[str]) -> str:
    """The double one, unless the first line, or most lines, have whole cells in single quotes and none has a double."""
    lines = [line for line in lines if line.strip()]
    quoted = [bool(_IN_SINGLE_QUOTES.search(line)) for line in lines]
    is_single = any(quoted[:1]) or sum(quoted) > len(lines) / 2
    return "'" if is_single and not any('"' in line for line in lines) else '"'


class Lines:
    """The lines of a UTF-8 stream, which can be looked at and put back."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._unread = stream, io.BytesIO()
        self.waiting: deque[str] = deque()

    @classmethod
    def of(cls, text: str) -> "Lines":
        return cls(io.BytesIO(text.replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace")))

    def __iter__(self) -> "Lines":
        return self

    def __next__(self) -> str:
        if line := self.waiting.popleft() if self.waiting else self._decoded(self._read_line()):
            return line
        raise StopIteration

    def put_back(self, lines: list[str]) -> None:
        self.waiting.extendleft(reversed(lines))

    def peek(self, most: int, characters: int = 200_000) -> list[str]:
        lines = []
        for line in self:
            lines.append(line)
            characters -= len(line)
            if len(lines) >= most or (characters < 0 and len(lines) >= 10):
                break
        self.put_back(lines)
        return lines

    def block(self, size: int, start: bytes) -> bytes:
        """`start`, then about that many bytes, in whole lines."""
        waiting = "".join(self.waiting).encode()
        self.waiting.clear()
        again = self._unread.read(size)
        return b"".join([start, waiting, again, self._stream.read(size - len(again)), self._read_line()])

    def unread(self, lines: bytes) -> None:
        """Gives back the last blocks taken, without decoding them."""
        self._unread = io.BytesIO(lines + self._unread.read())

    def put_back_block(self, block: bytes) -> None:
        self.put_back(io.StringIO(self._decoded(block)).readlines())

    def _read_line(self) -> bytes:
        line = self._unread.readline(limits.LINE_BYTES + 1) or self._stream.readline(limits.LINE_BYTES + 1)
        if len(line) > limits.LINE_BYTES:
            raise InputError(f"A line is longer than the limit of {limits.LINE_BYTES // 10**6} MB.")
        return line

    @staticmethod
    def _decoded(lines: bytes) -> str:
        return lines.decode().replace("\r\n", "\n").replace("\r", " ")


class Records:
    """Rows of cells. A quotation mark that is never closed is an ordinary character, and swallows no rows."""

    def __init__(self, lines: Lines, separator: str, quote: str = '"') -> None:
        self._lines, self._separator, self._quote = lines, separator, quote
        self.row = 0
        self.unclosed: list[int] = []

    def __iter__(self) -> "Records":
        return self

    def __next__(self) -> list[str]:
        line = next(self._lines)
        self.row += 1
        if self._separator == " ":
            found = _WORDS[self._quote].findall(line)
            return [word or inside.replace(2 * self._quote, self._quote) for inside, word in found]
        if self._quote in line:
            taken = [line]
            if (cells := self._quoted(taken)) is not None:
                return cells
            self._lines.put_back(taken[1:])
            self.unclosed.append(self.row)
        return line.removesuffix("\n").split(self._separator)

    def _quoted(self, taken: list[str]) -> list[str] | None:
        """The row that starts with `taken`, to which its further lines are added."""

        def feed() -> Iterator[str]:
            yield taken[0]
            for line in self._lines:
                taken.append(line)
                yield line
            taken.append("")

        separator = "\0" if self._separator == "\n" else self._separator
        read = partial(csv.reader, delimiter=separator, quotechar=self._quote, skipinitialspace=True)
        try:
            cells = next(read(feed()))
            if len(taken) > 1:  # over several lines, only flawless quoting is believed
                next(read(taken, strict=True))
        except csv.Error:
            if len(taken) == 1:
                most = csv.field_size_limit()
                raise InputError(f"A cell in row {self.row} is longer than the limit of {most:,} characters.") from None
            taken[:] = filter(None, taken)
            return None
        return cells
