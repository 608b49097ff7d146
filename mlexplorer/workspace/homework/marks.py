"""The points that a grader has given to written answers. They are kept in the folder of the answers."""

from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from mlexplorer.core.errors import InputError, reason_of
from mlexplorer.workspace.atomic import replacing_text
from mlexplorer.workspace.homework.answers import Answers
from mlexplorer.workspace.homework.items import Item, digest, same_name
from mlexplorer.workspace.lessons.lesson import Points

_NAME = "marks.json"
_MARKS = TypeAdapter(dict[str, Points])


class Marks:
    """A mark belongs to its very text, so an answer that is handed in again, changed, waits for a new one."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / _NAME
        self._points = self._read()

    def of(self, answers: Answers, item: Item) -> float | None:
        points = self._points.get(_key(answers, item))
        return None if points is None else min(points, item.part.points)

    def give(self, answers: Answers, item: Item, points: float | None) -> None:
        """The file is read again first, since another grader may share the folder."""
        marks = self._read()
        marks.pop(_key(answers, item), None)
        marks |= {} if points is None else {_key(answers, item): points}
        with replacing_text(self._path) as file:
            file.write(_MARKS.dump_json(marks, indent=1).decode())
        self._points = marks

    def _read(self) -> dict[str, float]:
        try:
            return _MARKS.validate_json(self._path.read_bytes()) if self._path.exists() else {}
        except OSError as error:
            raise InputError(f"'{_NAME}' cannot be read: {reason_of(error)}.") from None
        except ValidationError:
            raise InputError(
                f"'{_NAME}' in that folder holds no marks that can be read. Move it away to begin anew."
            ) from None


def _key(answers: Answers, item: Item) -> str:
    return digest(answers.form, same_name(answers.student), item.key, answers.given[item.key].last.text)
