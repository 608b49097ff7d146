"""A file that a command is to write. One that is there already is replaced only by the user's leave."""

import sys
from pathlib import Path

from mlexplorer.cli.command import Parser, printable
from mlexplorer.core.errors import InputError
from mlexplorer.workspace.atomic import Stamp, check_writable, stamp_of


def add_force_flag(parser: Parser) -> None:
    parser.add_argument("--force", action="store_true", help="replace an existing file without asking")


class Destination:
    """Make it before the work, so that the question comes first, and take `path()` after it."""

    def __init__(self, path: Path, force: bool) -> None:
        check_writable(path)
        self._path, self._force = path, force
        self._agreed: Stamp = None
        self.path()

    def path(self) -> Path:
        """It asks again if a file has appeared, or has changed, in the meantime."""
        found = stamp_of(self._path)
        if not self._force and found not in (None, self._agreed):
            exists = f"'{printable(self._path.name)}' already exists"
            if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
                raise InputError(f"{exists}: choose another name, or add --force to replace it.")
            print(f"{exists}. Replace it? [y/N] ", end="", file=sys.stderr, flush=True)
            if sys.stdin.readline().strip().lower() not in ("y", "yes"):
                raise InputError(f"{exists}, and is left as it was.")
        self._agreed = found
        return self._path
