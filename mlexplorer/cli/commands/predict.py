"""`mlexplorer predict`"""

import argparse
import sys

from mlexplorer.cli.command import Command, Parser, print_notes, progress_bar
from mlexplorer.cli.data_options import add_read_arguments, load_data, read_options
from mlexplorer.cli.weights_options import add_weights_arguments, fetch_weights
from mlexplorer.data.sources import DataFile, source_named
from mlexplorer.workspace import project
from mlexplorer.workspace.csv_export import table_csv
from mlexplorer.workspace.new_rows import read_for
from mlexplorer.workspace.predictions import predicted, require_predictor


class Predict(Command):
    name, rank = "predict", 50
    help = "Use a project's model on the rows of DATA, and print them with its predictions as CSV."

    def add_arguments(self, parser: Parser) -> None:
        parser.add_argument("project", metavar="PROJECT", help="a .mlexp file, from the window or 'train --save'")
        parser.add_argument("data", metavar="DATA", help="a file or a folder with the columns that the model uses")
        parser.add_trust_flag()
        add_weights_arguments(parser)
        add_read_arguments(parser)

    def run(self, arguments: argparse.Namespace) -> int:
        with progress_bar("Opening") as progress:
            opened = project.load(arguments.project, progress, arguments.trust_code)
        opened.require_code("add --trust-code")
        snapshot, source = opened.race.run.snapshot(), source_named(arguments.data)
        require_predictor(snapshot)
        fetch_weights(arguments)
        if isinstance(source, DataFile):
            with progress_bar("Reading") as progress:
                new = read_for(snapshot, source.edit(options=read_options(arguments)), progress)
        else:
            _, new = load_data(arguments)
        with progress_bar("Predicting") as progress:
            table = predicted(snapshot, new, progress)
        table_csv(table, sys.stdout)
        print_notes([*opened.notes, *table.notes, *filter(None, [table.verdict])], sys.stderr)
        return 0
