"""`mlexplorer generate`"""

import argparse
import sys

from mlexplorer.cli.command import Command, Parser, print_notes, progress_bar
from mlexplorer.workspace import project
from mlexplorer.workspace.csv_export import table_csv
from mlexplorer.workspace.generated import USUAL_COUNT, generated


class Generate(Command):
    name, rank = "generate", 55
    help = "Draw new rows from a project's model of the data, and print them as CSV."

    def add_arguments(self, parser: Parser) -> None:
        parser.add_argument("project", metavar="PROJECT", help="a .mlexp file, from the window or 'train --save'")
        parser.add_argument("--count", type=int, default=USUAL_COUNT, metavar="N", help="default %(default)s")
        parser.add_argument("--seed", type=int, default=0, metavar="N", help="each gives other rows")
        parser.add_trust_flag()

    def run(self, arguments: argparse.Namespace) -> int:
        with progress_bar("Opening") as progress:
            opened = project.load(arguments.project, progress, arguments.trust_code)
        opened.require_code("add --trust-code")
        with progress_bar("Generating") as progress:
            table = generated(opened.race.run.snapshot(), arguments.count, arguments.seed, progress)
        table_csv(table, sys.stdout)
        print_notes([*opened.notes, *table.notes], sys.stderr)
        return 0
