"""`mlexplorer list`"""

import argparse

from mlexplorer.cli.command import Command, Parser, print_json, print_table
from mlexplorer.data.builtin import catalog
from mlexplorer.data.worlds import worlds
from mlexplorer.learners import registry


class List(Command):
    name, rank = "list", 10
    help = "Name the built-in datasets, worlds, models and lessons."

    def add_arguments(self, parser: Parser) -> None:
        parser.add_json_flag()

    def run(self, arguments: argparse.Namespace) -> int:
        from mlexplorer.workspace.lessons.handwritten import bundled
        from mlexplorer.workspace.lessons.shelf import assignment_names, bundled_names

        groups: dict[str, dict[str, str]] = {
            "datasets": {entry.name: f"{entry.title}. {entry.teaches}" for entry in catalog().values()},
            "worlds": {entry.name: f"{entry.title}. {entry.teaches}" for entry in worlds().values()},
            "models": {name: f"{learner.title}. {learner.summary}" for name, learner in registry().items()},
            "lessons": {name: f"{bundled(name).title}. {bundled(name).summary}" for name in bundled_names()},
            "assignments": {name: f"{bundled(name).title}. {bundled(name).summary}" for name in assignment_names()},
        }
        if arguments.json:
            print_json({group: list(names) for group, names in groups.items()})
            return 0
        for group, names in groups.items():
            if names:
                print(f"{group.capitalize()}:")
                print_table([(f"  {name}", description) for name, description in names.items()], left=2)
        return 0
