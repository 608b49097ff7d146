"""`mlexplorer compare`"""

import argparse
from collections import deque

from mlexplorer.cli.command import Command, Parser, print_json, print_notes, print_table, printable, progress_bar
from mlexplorer.cli.experiment_options import add_scoring_arguments, add_setup_arguments, experiment_from, key_and_value
from mlexplorer.core.errors import InputError
from mlexplorer.core.learner import AnyLearner
from mlexplorer.core.wording import NO_VALUE, listed
from mlexplorer.engine.comparison import Comparison, Entrant, compare
from mlexplorer.engine.setups import objection
from mlexplorer.learners import learner_asked_for
from mlexplorer.scenes.studies.study_words import comparison_verdict


class Compare(Command):
    name, rank = "compare", 45
    help = "Score several models on the same folds, and say which differences are noise."

    def add_arguments(self, parser: Parser) -> None:
        parser.add_argument("--models", required=True, metavar="A,B", help="see 'mlexplorer list'; or .py files")
        parser.add_argument("--set", action="append", default=[], metavar="MODEL.KEY=VALUE", help="such as knn.k=5")
        add_setup_arguments(parser)
        add_scoring_arguments(parser)
        parser.add_json_flag()

    def run(self, arguments: argparse.Namespace) -> int:
        models = _models(arguments.models, arguments.set)
        experiment, dataset = experiment_from(arguments, models[0])
        for model in models:
            if reason := objection(model, experiment, dataset):
                raise InputError(reason)
        entrants = [Entrant(model.name, experiment.edit(learner=model)) for model in models]
        with progress_bar("Comparing") as progress:
            (result,) = deque(compare(experiment, dataset, entrants, arguments.folds, arguments.metric, progress), 1)
        if all(trial.status == "refused" for trial in result.trials):
            raise InputError(result.trials[0].trouble)
        notes = [*dataset.notes, *result.notes]
        print_json({**result.report(), "notes": notes}) if arguments.json else _print_report(result, notes)
        return int(any(trial.status == "diverged" for trial in result.trials))


def _models(names: str, settings: list[str]) -> list[AnyLearner]:
    kinds = [learner_asked_for(name) for name in dict.fromkeys(filter(None, map(str.strip, names.split(","))))]
    if not kinds:
        raise InputError("Name the models to compare, such as --models linear,forest.")
    chosen: dict[str, dict[str, str]] = {kind.name: {} for kind in kinds}
    for text in settings:
        model, _, setting = text.partition(".")
        if model not in chosen:
            raise InputError(
                f"Write a setting as MODEL.KEY=VALUE, for {listed(list(chosen), last='or')}; not '{text}'."
            )
        chosen[model].update([key_and_value(setting)])
    return [kind.create(**chosen[kind.name]) for kind in kinds]


def _print_report(result: Comparison, notes: list[str]) -> None:
    how, show = f"over {result.folds} folds" if result.folds > 1 else "on the validation rows", result.measure.show
    print(f"{printable(result.measure.label)} {how}; the test rows stay sealed\n")
    rows = [("", "train", "validation", "std", "")]
    for index in result.ranking:
        trial = result.trials[index]
        spread = show(trial.std()) if result.folds > 1 else NO_VALUE
        rows.append(
            (result.entrants[index].name, show(trial.mean("train")), show(trial.mean()), spread, result.standing(index))
        )
    print_table([*rows, ("baseline", "", show(result.baseline), "", "")])
    print(f"\n{printable(comparison_verdict(result))}")
    print_notes([*(f"{t.settings['model']}: {t.trouble}" for t in result.trials if t.trouble), *notes])
