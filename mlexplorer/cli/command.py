"""What every command is made of."""

import argparse
import json
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, ClassVar, NoReturn, TextIO

from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}; see '{self.prog} --help'.")

    def add_trust_flag(self) -> None:
        self.add_argument("--trust-code", action="store_true", help="run a learner's code that the project holds")

    def add_json_flag(self) -> None:
        self.add_argument("--json", action="store_true", help="print JSON instead of a readable report")


class Command(ABC):
    name: ClassVar[str]
    help: ClassVar[str]
    rank: ClassVar[int]

    @abstractmethod
    def add_arguments(self, parser: Parser) -> None: ...

    @abstractmethod
    def run(self, arguments: argparse.Namespace) -> int:
        """The exit status."""


def print_json(result: Any) -> None:
    print(json.dumps(_without_nan(result), indent=2, ensure_ascii=False, allow_nan=False))


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nan(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nan(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def print_table(rows: Sequence[Sequence[str]], left: int = 1) -> None:
    """The first `left` columns are aligned left and the rest right."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (
            cell.ljust(w) if j < left else cell.rjust(w) for j, (cell, w) in enumerate(zip(row, widths, strict=True))
        )
        print("  ".join(padded).rstrip())


def print_notes(notes: Iterable[str], file: TextIO | None = None) -> None:
    for note in notes:
        print(f"Note: {printable(note)}", file=file)


def printable(text: str) -> str:
    """A file's own text must not reach the terminal as control codes."""
    return "".join(character if character.isprintable() else " " for character in text)


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """Shown only on a terminal, and only once the work has taken a second."""
    from tqdm import tqdm

    layout = "{desc} {bar} {percentage:3.0f}%"
    with tqdm(total=1.0, desc=label, delay=1, leave=False, disable=None, bar_format=layout) as bar:
        yield lambda share: bar.update(share - bar.n)
