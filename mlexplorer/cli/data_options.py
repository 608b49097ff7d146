"""DATA and how to read it, for every command that takes one."""

import argparse

from mlexplorer.cli.command import Parser, progress_bar
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.sources import Source, source_named


def add_data_arguments(parser: Parser) -> None:
    parser.add_argument("data", metavar="DATA", help="a file, a folder, or the name of a built-in dataset")


def load_data(arguments: argparse.Namespace) -> tuple[Source, Dataset]:
    source = source_named(arguments.data)
    with progress_bar("Reading") as progress:
        return source, source.load(progress)
