"""Where the weights of pretrained features come from, for every command that may need them."""

import argparse
from pathlib import Path

from mlexplorer.cli.command import Parser, progress_bar
from mlexplorer.data.features import pretrained_weights


def add_weights_arguments(parser: Parser) -> None:
    size = pretrained_weights.SIZE
    parser.add_argument("--download", action="store_true", help=f"fetch ResNet-18 ({size}) from huggingface.co, once")
    parser.add_argument("--weights", metavar="FOLDER", help="read ResNet-18 from this folder instead")


def fetch_weights(arguments: argparse.Namespace) -> None:
    if arguments.weights is not None:
        pretrained_weights.use_folder(Path(arguments.weights))
    elif arguments.download:
        with progress_bar("Downloading") as progress:
            pretrained_weights.download(progress)
