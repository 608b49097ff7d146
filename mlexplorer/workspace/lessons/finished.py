"""How the bundled lessons went. Losing this is no harm, so no fault here is reported."""

from contextlib import suppress
from pathlib import Path

from mlexplorer.core.errors import InputError
from mlexplorer.workspace.atomic import replacing_text


def finished_lessons(path: Path) -> dict[str, str]:
    """By name, a few words on each."""
    try:
        lines = (line.partition(" ") for line in path.read_text("utf-8", errors="replace").splitlines())
        return {name: words or "finished" for name, _, words in lines}
    except OSError:
        return {}


def mark_finished(path: Path, name: str, words: str) -> None:
    lessons = finished_lessons(path) | {name: words}
    with suppress(OSError, InputError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing_text(path) as file:
            file.write("\n".join(" ".join(line) for line in sorted(lessons.items())))
