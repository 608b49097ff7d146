"""What can happen to a run while it is going. Each is logged with its step, and replayed there."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from mlexplorer.core.settings import Settings
from mlexplorer.data.edits import PointEdit

Step = Annotated[int, Field(ge=0)]


class SettingChange(Settings):
    kind: Literal["setting"] = "setting"
    step: Step
    setting: str
    value: bool | int | float | str | None


class Move(Settings):
    """The user put one of the model's handles somewhere: its parameters, say, or its centers."""

    kind: Literal["move"] = "move"
    step: Step
    handle: str
    values: tuple[float, ...]


class DataChange(Settings):
    kind: Literal["data"] = "data"
    step: Step
    point: PointEdit


Change: TypeAlias = Annotated[SettingChange | Move | DataChange, Field(discriminator="kind")]


def subject(change: Change) -> tuple[object, ...]:
    """Of two changes at one step with the same subject, only the later has any effect."""
    if isinstance(change, DataChange):
        return change.point.row, change.point.part, tuple(name for name, _ in change.point.cells)
    return change.kind, change.setting if isinstance(change, SettingChange) else change.handle
