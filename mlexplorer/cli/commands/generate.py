"""`mlexplorer generate`"""

import argparse
import re
import sys

from mlexplorer.cli.command import Command, Parser, print_notes, progress_bar
from mlexplorer.core.capabilities.language import Writes
from mlexplorer.workspace import project
from mlexplorer.workspace.csv_export import table_csv
from mlexplorer.workspace.generated import USUAL_COUNT, USUAL_ITEMS, USUAL_PASSAGES, Writing, as_lines, generated

_CONTROL_CODES = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
"""They must not reach the terminal. Joiners and other unprintable marks belong to some scripts, and stay."""


class Generate(Command):
    name, rank = "generate", 55
    help = "Print what a project's language model writes, or new rows from its model of the data as CSV."

    def add_arguments(self, parser: Parser) -> None:
        parser.add_argument("project", metavar="PROJECT", help="a .mlexp file, from the window or 'train --save'")
        parser.add_argument(
            "--count",
            type=int,
            metavar="N",
            help=f"default {USUAL_COUNT:,} rows, {USUAL_ITEMS} items or {USUAL_PASSAGES} passages",
        )
        parser.add_argument("--prompt", default="", metavar="TEXT", help="what each text begins with")
        parser.add_argument(
            "--temperature", type=float, default=1.0, metavar="T", help="0 takes the likeliest character"
        )
        parser.add_argument("--length", type=int, metavar="N", help="the most characters after the prompt")
        parser.add_argument("--seed", type=int, default=0, metavar="N", help="each gives other rows")
        parser.add_trust_flag()

    def run(self, arguments: argparse.Namespace) -> int:
        with progress_bar("Opening") as progress:
            opened = project.load(arguments.project, progress, arguments.trust_code)
        opened.require_code("add --trust-code")
        snapshot, writing = (
            opened.race.run.snapshot(),
            Writing(arguments.prompt, arguments.temperature, arguments.length),
        )
        with progress_bar("Generating") as progress:
            table = generated(snapshot, arguments.count, arguments.seed, progress, writing)
        if isinstance(snapshot.model, Writes):
            sys.stdout.write(_CONTROL_CODES.sub(" ", as_lines(snapshot, table)))
        else:
            table_csv(table, sys.stdout)
        print_notes([*opened.notes, *table.notes], sys.stderr)
        return 0
