"""`mlexplorer inspect`"""

import argparse
from typing import Any

import numpy as np

from mlexplorer.cli.command import Command, Parser, print_json, print_notes, print_table, printable
from mlexplorer.cli.data_options import add_data_arguments, load_data
from mlexplorer.core.wording import counted, listed, number
from mlexplorer.data.dataset import Column
from mlexplorer.data.worlds import World


class Inspect(Command):
    name, rank = "inspect", 20
    help = "Show how DATA is read: its columns, and each decision taken."

    def add_arguments(self, parser: Parser) -> None:
        add_data_arguments(parser)
        parser.add_json_flag()

    def run(self, arguments: argparse.Namespace) -> int:
        source, dataset = load_data(arguments)
        columns = [_describe(column) for column in dataset.columns]
        if arguments.json:
            print_json({"rows": dataset.rows, "columns": columns, "notes": dataset.notes})
            return 0
        if isinstance(source, World):
            print(printable(" ".join(dataset.notes)))
            return 0
        print(f"{counted(dataset.rows, 'row')}, {counted(len(columns), 'column')}")
        rows = [(c["name"], c["kind"], f"{c['missing']:,} missing", _summary(c)) for c in columns]
        print_table(rows, left=4)
        print_notes(dataset.notes)
        return 0


def _describe(column: Column) -> dict[str, Any]:
    described: dict[str, Any] = {"name": column.name, "kind": column.kind, "missing": column.gaps}
    described |= {"identifier": column.is_identifier, "unit": column.unit}
    if column.kind == "number":
        present = column.values[~column.missing]
        described["mean"] = float(np.sum(present / len(present))) if len(present) else None
    elif column.kind == "category":
        described["levels"] = list(column.levels)
    elif column.kind == "date" and not column.missing.all():
        days = column.values[~column.missing]
        described |= {"first": column.text_of(days.min()), "last": column.text_of(days.max())}
    return described


def _summary(column: dict[str, Any]) -> str:
    if column["identifier"]:
        return "identifier"
    if "first" in column:
        return f"{column['first']} to {column['last']}"
    if column.get("mean") is not None:
        return f"mean {number(column['mean'], 6)} {column['unit']}"
    return listed(column.get("levels", []), most=5)
