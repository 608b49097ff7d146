"""`mlexplorer export`"""

import argparse
import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from mlexplorer.cli.command import Command, Parser, print_notes, progress_bar
from mlexplorer.cli.destination import Destination, add_force_flag
from mlexplorer.cli.system_libraries import missing_packages
from mlexplorer.core import limits
from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress
from mlexplorer.core.wording import listed

if TYPE_CHECKING:
    from mlexplorer.workspace.project import Project

_PICTURES = ".png", ".svg", ".pdf", ".gif"
_ENDINGS = ".py", ".csv", *_PICTURES
_SMALLEST, _LARGEST = limits.FIGURE_SIDES


class Export(Command):
    name, rank = "export", 60
    help = "Write a project's script, curves, picture or animation."

    def add_arguments(self, parser: Parser) -> None:
        parser.add_argument("project", metavar="PROJECT", help="a .mlexp file")
        parser.add_argument(
            "out", metavar="OUT", help="by its ending: a script (.py), the curves (.csv), .png, .svg, .pdf or .gif"
        )
        add_force_flag(parser)
        parser.add_trust_flag()
        pictures = parser.add_argument_group("pictures")
        pictures.add_argument("--view", metavar="NAME", help="one view alone, such as data or curves")
        pictures.add_argument("--size", metavar="WxH", help="default 1280x720; a PNG has twice as many pixels each way")
        pictures.add_argument(
            "--theme", metavar="NAME", help="light (the default), dark, high-contrast or high-contrast-dark"
        )

    def run(self, arguments: argparse.Namespace) -> int:
        from mlexplorer.workspace.atomic import replacing_text
        from mlexplorer.workspace.csv_export import curves_csv
        from mlexplorer.workspace.project import load
        from mlexplorer.workspace.script_export import script_of

        out = Path(arguments.out).expanduser()
        ending, size = out.suffix.lower(), _size(arguments.size or "1280x720")
        if ending not in _ENDINGS:
            raise InputError(
                f"The name to export to must end in {listed(_ENDINGS, last='or')}, and '{out.name}' does not."
            )
        if ending not in _PICTURES and (arguments.view or arguments.size or arguments.theme):
            raise InputError(f"--view, --size and --theme are for pictures, and '{out.name}' is not one.")
        destination = Destination(out, arguments.force)
        project = load(Path(arguments.project).expanduser(), trust_code=arguments.trust_code)
        project.require_code("add --trust-code")
        out = destination.path()
        print_notes(project.notes, sys.stderr)
        with progress_bar("Exporting") as progress:
            if ending in _PICTURES:
                _save_picture(project, out, arguments, size, progress)
                return 0
            with replacing_text(out) as file:
                if ending == ".py":
                    file.write(script_of(project.race.snapshot(), progress))
                else:
                    curves_csv(project.race.snapshot(), file)
        return 0


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,6})\s*[x×]\s*(\d{1,6})\s*", text.lower())
    if not found or not all(_SMALLEST <= int(side) <= _LARGEST for side in found.groups()):
        raise InputError(f"Write the size like 1280x720, with each side from {_SMALLEST} to {_LARGEST}, not '{text}'.")
    return int(found[1]), int(found[2])


def _save_picture(
    project: "Project", out: Path, arguments: argparse.Namespace, size: tuple[int, int], progress: Progress
) -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    if sys.platform == "win32":  # where Qt's offscreen platform looks for fonts only in this folder
        os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))
    if sys.platform == "linux" and (missing := missing_packages(x11=False)):
        raise InputError(
            f"Pictures need system libraries. On Debian or Ubuntu: sudo apt-get install {' '.join(missing)}"
        )
    from mlexplorer.gui.export.offscreen import save_picture

    save_picture(project, out, arguments.view, size, arguments.theme or "light", progress)
