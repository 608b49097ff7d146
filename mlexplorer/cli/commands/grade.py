"""`mlexplorer grade`"""

import argparse
import sys
from pathlib import Path

from mlexplorer.cli.command import Command, Parser, print_notes, progress_bar
from mlexplorer.core.errors import InputError


class Grade(Command):
    name, rank = "grade", 80
    help = "Grade a folder of .mlanswers files, and print the grade sheet as CSV."

    def add_arguments(self, parser: Parser) -> None:
        parser.add_argument("lesson", metavar="LESSON", help="the teacher's copy, or a name from 'mlexplorer list'")
        parser.add_argument("folder", metavar="FOLDER", help="the students' files, in subfolders too")
        parser.add_argument("--run-code", action="store_true", help="run the students' learners; this is no sandbox")
        parser.add_argument("--seconds", type=float, metavar="N", help="the most that one run may take; default 60")

    def run(self, arguments: argparse.Namespace) -> int:
        from mlexplorer.workspace.csv_export import rows_csv
        from mlexplorer.workspace.homework.grading import USUAL_SECONDS, grade
        from mlexplorer.workspace.lessons.file import lesson_named

        if not (seconds := USUAL_SECONDS if arguments.seconds is None else arguments.seconds) > 0:
            raise InputError("--seconds must be above 0.")
        lesson, folder = lesson_named(arguments.lesson), Path(arguments.folder).expanduser()
        with progress_bar("Grading") as progress:
            sheet = grade(lesson, folder, progress, arguments.run_code, seconds)
        rows_csv(sheet.rows(), sys.stdout)
        notes = ["Some learners were not run. Read them first, and then add --run-code."] * sheet.has_unrun_code
        if any(
            item.kind == "written" and paper.answers and sheet.points(paper, item) is None
            for item in sheet.items
            for paper in sheet.papers
        ):
            notes.append("Written answers are marked in the window, under Lessons ▸ Grade a folder of answers.")
        print_notes(notes, sys.stderr)
        return 0
