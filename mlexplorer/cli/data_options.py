"""DATA and how to read it, for every command that takes one."""

import argparse
import csv

from mlexplorer.cli.command import Parser, progress_bar
from mlexplorer.core.errors import InputError
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.sources import DataFile, Source, source_named
from mlexplorer.data.tables.options import ReadOptions

_METAVARS = {"encoding": "NAME", "header_row": "N|none", "sheet": "NAME", "missing_markers": "A,B"}


def add_data_arguments(parser: Parser) -> None:
    parser.add_argument("data", metavar="DATA", help="a file, a folder, or the name of a built-in dataset or world")
    add_read_arguments(parser)


def add_read_arguments(parser: Parser) -> None:
    group = parser.add_argument_group("reading a table (each is decided automatically unless given)")
    for key, control in ReadOptions.controls().items():
        if key == "kinds":
            group.add_argument("--kind", action="append", default=[], metavar="A,B=KIND", help=control.help)
        else:
            metavar = _METAVARS.get(key) or "|".join(control.choices)
            group.add_argument(f"--{key.replace('_', '-')}", metavar=metavar, help=control.help)


def read_options(arguments: argparse.Namespace) -> ReadOptions:
    typed = {key: getattr(arguments, key) for key in ReadOptions.controls() if key != "kinds"}
    return ReadOptions.create(**typed, kinds=[pair for text in arguments.kind for pair in _kinds(text)])


def load_data(arguments: argparse.Namespace, for_language: bool = False) -> tuple[Source, Dataset]:
    source, options = source_named(arguments.data), read_options(arguments)
    if isinstance(source, DataFile):
        source = source.edit(options=options)
        source = source.for_language() if for_language else source
    elif options != ReadOptions():
        raise InputError(f"'{arguments.data}' is built in, so the options for reading a file do not apply to it.")
    with progress_bar("Reading") as progress:
        return source, source.load(progress)


def _kinds(text: str) -> list[tuple[str, str]]:
    names, _, kind = text.rpartition("=")
    if not names.strip():
        raise InputError(f"Write a column's kind as COLUMN=KIND, such as zip=category, not '{text}'.")
    return [
        (name, kind.strip().lower()) for row in csv.reader(names.splitlines(), skipinitialspace=True) for name in row
    ]
