"""The files that were last opened or saved. Every window shares the one list."""

import json
from contextlib import suppress
from pathlib import Path

from mlexplorer.core.errors import InputError
from mlexplorer.workspace.atomic import replacing_text

MOST_RECENT = 10


class RecentFiles:
    """A list that cannot be read or written is no reason to trouble the user."""

    def __init__(self, store: Path) -> None:
        self._store = store

    def paths(self) -> list[Path]:
        """The newest first."""
        try:
            names = json.loads(self._store.read_bytes())
        except (OSError, ValueError):
            return []
        return [Path(name) for name in names if isinstance(name, str)][:MOST_RECENT] if isinstance(names, list) else []

    def add(self, path: Path) -> None:
        newest, paths = path.absolute(), self.paths()
        if paths[:1] != [newest]:
            self._write([newest, *(other for other in paths if other != newest)][:MOST_RECENT])

    def clear(self) -> None:
        self._write([])

    def _write(self, paths: list[Path]) -> None:
        with suppress(OSError, InputError):
            self._store.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with replacing_text(self._store, private=True) as file:
                json.dump([str(path) for path in paths], file)
