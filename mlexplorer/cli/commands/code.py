"""`mlexplorer code`"""

import argparse

from mlexplorer.cli.command import Command, Parser
from mlexplorer.engine.listings import copy_of
from mlexplorer.learners import learner_named


class Code(Command):
    name, rank = "code", 70
    help = "Print a model's algorithm, as a file that --model accepts."

    def add_arguments(self, parser: Parser) -> None:
        parser.add_argument("model", metavar="MODEL", help="such as kmeans, perceptron or mlp")

    def run(self, arguments: argparse.Namespace) -> int:
        print(copy_of(learner_named(arguments.model)), end="")
        return 0
