"""`mlexplorer train`"""

import argparse
from pathlib import Path
from typing import Any

from mlexplorer.cli.command import Command, Parser, print_json, print_notes, print_table, progress_bar
from mlexplorer.cli.destination import Destination, add_force_flag
from mlexplorer.cli.experiment_options import add_experiment_arguments, experiment_from
from mlexplorer.core.errors import InputError
from mlexplorer.core.model import Classifier
from mlexplorer.core.progress import watched_by
from mlexplorer.core.wording import NO_VALUE, number
from mlexplorer.engine.coefficients import as_written
from mlexplorer.engine.inference import Inference, inference, p_in_words
from mlexplorer.engine.measures import rarity_in_words
from mlexplorer.engine.race import Race
from mlexplorer.engine.report import report
from mlexplorer.engine.run import Run
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.workspace import project

_MOST_COEFFICIENTS = 40


class Train(Command):
    name, rank = "train", 30
    help = "Train a model on DATA and report its scores."

    def add_arguments(self, parser: Parser) -> None:
        add_experiment_arguments(parser)
        parser.add_argument("--save", metavar="PROJECT.mlexp", help="keep the data and the trained model in one file")
        add_force_flag(parser)
        parser.add_json_flag()

    def run(self, arguments: argparse.Namespace) -> int:
        destination = None
        if arguments.save is not None:
            project.check_destination(path := Path(arguments.save).expanduser())
            destination = Destination(path, arguments.force)
        experiment, dataset = experiment_from(arguments)
        with progress_bar("Finding the features") as progress, watched_by(progress):
            run = Run(experiment, dataset)
        if run.stage.obstacle:
            raise InputError(run.stage.obstacle)
        with progress_bar("Training") as progress:
            run.finish(progress)
        result = report(run.snapshot())
        try:  # first, since whoever reads the report may not wait for its end
            if destination:
                path = destination.path()
                with progress_bar("Saving") as progress:
                    project.save(path, project.Project(Race(run)), progress)
        finally:
            print_json(result) if arguments.json else _print_report(run.snapshot(), result)
        return 1 if result["status"] == "diverged" else 0


def _print_report(snapshot: Snapshot, result: dict[str, Any]) -> None:
    learner = snapshot.learner
    ending = f"{result['status']} at {learner.step_name} {snapshot.step:,}"
    print(f"{learner.title}: {ending if snapshot.step or result['status'] != 'converged' else 'fitted in one go'}")
    print(snapshot.problem.summary)
    columns = {part: scores for part, scores in result["metrics"].items() if scores}
    last = next(reversed(columns), None)
    if baseline := result.get("baseline", {}).get(last):
        columns[f"baseline ({last})"] = baseline
    rows = [
        (measure.label, *(measure.show(s[measure.key]) if measure.key in s else NO_VALUE for s in columns.values()))
        for measure in snapshot.measures
        if any(measure.key in scores for scores in columns.values())
    ]
    print()
    print_table([("", *columns), *rows])
    if "coefficients" in result:
        print()
        _print_coefficients(snapshot, result["intercept"])
    for sheet in snapshot.model.summary():
        print()
        print_table(
            [sheet.headers, *([number(c) if isinstance(c, float) else str(c) for c in row] for row in sheet.rows)]
        )
    print()
    rarity = rarity_in_words(snapshot.table) if isinstance(snapshot.model, Classifier) else ""
    print_notes([*result["notes"], *filter(None, [rarity])])


def _print_coefficients(snapshot: Snapshot, intercept: Any) -> None:
    headers = list(intercept) if isinstance(intercept, dict) else ["coefficient"]
    names, written = snapshot.table.features.space.names, as_written(snapshot, 6)
    listed = [(None, "intercept"), *enumerate(names[:_MOST_COEFFICIENTS])]
    rows = [["", *headers], *([name, *(written(j, k) for k in range(len(headers)))] for j, name in listed)]
    if isinstance(found := inference(snapshot), Inference):
        extra = [
            ("standard error", "p"),
            *((number(found.errors[k]), p_in_words(found.p_values[k])) for k in range(len(listed))),
        ]
        rows = [[*row, *more] for row, more in zip(rows, extra, strict=True)]
    print_table(rows)
    if len(names) > _MOST_COEFFICIENTS:
        print(f"and {len(names) - _MOST_COEFFICIENTS:,} more, which --json lists")
