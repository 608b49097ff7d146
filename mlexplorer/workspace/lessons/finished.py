"""Which bundled lessons the user has been through. Losing this is no harm, so no fault here is reported."""

from contextlib import suppress
from pathlib import Path

from mlexplorer.core.errors import InputError
from mlexplorer.workspace.atomic import replacing_text


def finished_lessons(path: Path) -> set[str]:
    try:
        return set(path.read_text("utf-8", errors="replace").split())
    except OSError:
        return set()


def mark_finished(path: Path, name: str) -> None:
    names = finished_lessons(path) | {name}
    with suppress(OSError, InputError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing_text(path) as file:
            file.write("\n".join(sorted(names)))
