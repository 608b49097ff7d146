"""The options that describe an experiment, for every command that trains."""

import argparse
import csv

from mlexplorer.cli.command import Parser
from mlexplorer.cli.data_options import add_data_arguments, load_data
from mlexplorer.cli.weights_options import add_weights_arguments, fetch_weights
from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import AnyLearner
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.features import FeatureChoice
from mlexplorer.data.features.choice import usual_scale
from mlexplorer.data.preparation import Computed
from mlexplorer.data.split import Split
from mlexplorer.engine.experiment import Experiment, StopRule
from mlexplorer.engine.studies.folds import USUAL_FOLDS
from mlexplorer.learners import learner_asked_for


def add_experiment_arguments(parser: Parser) -> None:
    parser.add_argument(
        "--model", required=True, metavar="NAME", help="see 'mlexplorer list'; or a .py file of your own"
    )
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="a setting of the model")
    add_setup_arguments(parser)


def add_scoring_arguments(parser: Parser) -> None:
    tip = f"default {USUAL_FOLDS}; 1 uses the split's own validation rows"
    parser.add_argument("--folds", type=int, default=USUAL_FOLDS, metavar="K", help=tip)
    parser.add_argument("--metric", metavar="NAME", help="accuracy, precision, recall, f1 or auc; mse, rmse, mae or r2")


def add_setup_arguments(parser: Parser) -> None:
    """All but the model."""
    add_data_arguments(parser)
    parser.add_argument("--target", metavar="COL", help="the column to predict")
    parser.add_argument("--target-kind", choices=("classes", "numbers"), help="how to read a target of numbers")
    parser.add_argument("--features", metavar="A,B", help="default: every usable other column")
    parser.add_argument("--categorical", metavar="A,B", help="treat these number columns as categories")
    parser.add_argument("--add", action="append", default=[], metavar="NAME=FORMULA", help="a computed column")
    parser.add_argument("--where", metavar="FORMULA", help="use only the rows that meet it, such as 'age > 18'")
    for key, control in FeatureChoice.controls().items():
        metavar = "|".join(control.choices) or "N"
        parser.add_argument(f"--{key.replace('_', '-')}", metavar=metavar, help=control.help.replace("%", "%%"))
    add_weights_arguments(parser)
    parser.add_argument("--split", metavar="60/20/20", help="train/validation/test; clustering and PCA use every row")
    parser.add_argument("--split-by-time", metavar="COL", help="hold out the latest rows")
    parser.add_argument("--split-by-group", metavar="COL", help="hold out whole groups of rows")
    parser.add_argument("--split-by-row", action="store_true", help="deal each row by itself, copies and dates too")
    parser.add_argument("--sample", metavar="N", help="train on at most this many rows")
    parser.add_argument("--seed", default=0, metavar="N", help="decides the split, the start and the batches")
    parser.add_argument("--epochs", metavar="N", help="run exactly this many")
    parser.add_argument("--early-stop", metavar="off|overfit|best|on", help="stop when validation stops improving")
    parser.add_argument("--patience", metavar="N", help="epochs to wait for it to improve")


def experiment_from(arguments: argparse.Namespace, learner: AnyLearner | None = None) -> tuple[Experiment, Dataset]:
    learner = learner or learner_asked_for(arguments.model).create(**dict(map(key_and_value, arguments.set)))
    split = Split.typed(arguments.split, arguments.split_by_time, arguments.split_by_group, arguments.split_by_row)
    split = split.edit(sample=arguments.sample)
    stop = StopRule.create(epochs=arguments.epochs, early=arguments.early_stop, patience=arguments.patience)
    source, dataset = load_data(arguments, learner.paradigm == "language" and arguments.features is None)
    features = FeatureChoice.create(
        target=arguments.target,
        target_kind=arguments.target_kind,
        columns=None if arguments.features is None else _names(arguments.features, dataset),
        categorical=_names(arguments.categorical or "", dataset),
        computed=[Computed.typed(text) for text in arguments.add],
        where=arguments.where,
        **{"scale": usual_scale(dataset)}
        | {key: value for key in FeatureChoice.controls() if (value := getattr(arguments, key)) is not None},
    )
    experiment = Experiment.create(
        data=source, learner=learner, features=features, split=split, seed=arguments.seed, stop=stop
    )
    fetch_weights(arguments)
    return experiment, dataset


def key_and_value(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"Write a setting as KEY=VALUE, not '{text}'.")
    return key.strip().replace("-", "_"), value.strip()


def _names(text: str, dataset: Dataset) -> list[str]:
    """A name with a comma in it can stand alone, or in double quotes among others."""
    if text in dataset.names:
        return [text]
    return [name for row in csv.reader([text], skipinitialspace=True) for name in row if name.strip()]
