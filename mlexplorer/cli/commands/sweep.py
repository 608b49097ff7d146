"""`mlexplorer sweep`"""

import argparse
from collections import deque
from math import isfinite

from mlexplorer.cli.command import Command, Parser, print_json, print_notes, print_table, printable, progress_bar
from mlexplorer.cli.experiment_options import (
    add_experiment_arguments,
    add_scoring_arguments,
    experiment_from,
    key_and_value,
)
from mlexplorer.core.errors import InputError
from mlexplorer.core.wording import NO_VALUE
from mlexplorer.engine.studies.sweep_axes import SweepAxis
from mlexplorer.engine.studies.trials import baseline_of
from mlexplorer.engine.sweep import NO_VALIDATION, Sweep, sweep
from mlexplorer.scenes.studies.study_words import verdict


class SweepCommand(Command):
    name, rank = "sweep", 40
    help = "Try values of one or two settings, and score each by cross-validation."

    def add_arguments(self, parser: Parser) -> None:
        add_experiment_arguments(parser)
        parser.add_argument(
            "--vary",
            action="append",
            required=True,
            metavar="KEY=V1,V2,...",
            help="a setting and its values, such as k=1,5,15 or degree=1..9 or 'hidden=4;8,8'; once or twice",
        )
        add_scoring_arguments(parser)
        parser.add_json_flag()

    def run(self, arguments: argparse.Namespace) -> int:
        experiment, dataset = experiment_from(arguments)
        if arguments.folds == 1 and not experiment.split.validation:
            raise InputError(NO_VALIDATION)
        axes = [SweepAxis.typed(experiment, *key_and_value(text)) for text in arguments.vary]
        with progress_bar("Sweeping") as progress:
            (result,) = deque(sweep(experiment, dataset, axes, arguments.folds, progress, arguments.metric), maxlen=1)
        diverged = any(trial.status == "diverged" for trial in result.trials)
        if not result.best() and not diverged:
            raise InputError(result.trials[0].trouble or NO_VALIDATION)
        notes = [*dataset.notes, *result.notes]
        if arguments.json:
            print_json({"model": experiment.learner.name, **result.report(), "notes": notes})
        else:
            _print_report(experiment.learner.title, result, notes)
        return int(diverged)


def _print_report(title: str, result: Sweep, notes: list[str]) -> None:
    show, best = result.measure.show, result.best()
    how = f"over {result.folds} folds" if result.folds > 1 else "on the validation rows"
    print(f"{title}: {result.measure.label} {how}; the test rows stay sealed\n")
    rows = [(*(axis.key for axis in result.axes), "train", "validation", "std", "")]
    for trial in result.trials:
        values = (axis.control.show(trial.settings[axis.key]) for axis in result.axes)
        spread = show(trial.std()) if result.folds > 1 else NO_VALUE
        failure = trial.status if trial.trouble else ""
        standing = result.standing if trial is best else failure
        rows.append((*values, show(trial.mean("train")), show(trial.mean()), spread, standing))
    if isfinite(baseline := baseline_of(result.trials)):
        on_training = show(baseline_of(result.trials, "train_baseline"))
        rows.append(("baseline", *[""] * (len(result.axes) - 1), on_training, show(baseline), "", ""))
    print_table(rows, left=len(result.axes))
    print(f"\n{printable(verdict(result)) or 'No setting could be scored.'}")
    print_notes([*(f"{result.name(t)}: {t.trouble}" for t in result.trials if t.trouble), *notes])
