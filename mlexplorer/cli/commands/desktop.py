"""`mlexplorer desktop`"""

import argparse

from mlexplorer.cli.command import Command, Parser


class Desktop(Command):
    name, rank = "desktop", 90
    help = "List mlexplorer with your programs, and open its files by a double click."

    def add_arguments(self, parser: Parser) -> None:
        parser.add_argument("--remove", action="store_true", help="undo that")

    def run(self, arguments: argparse.Namespace) -> int:
        from mlexplorer.gui import desktop

        print(desktop.remove() if arguments.remove else desktop.add())
        return 0
