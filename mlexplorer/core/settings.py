"""Frozen, validated settings. One annotated field makes a form row, a `--set` key and a sweep axis."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any, Literal, Self, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from mlexplorer.core.errors import InputError
from mlexplorer.core.wording import listed, short

AUTOMATIC = "auto"
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Control:
    """How a field is offered to the user. A field whose value is None is chosen automatically."""

    label: str
    help: str
    low: float | None = None
    high: float | None = None
    span: tuple[float, float] | None = None
    """What the slider covers, where that is less than may be typed."""
    log: bool = False
    top: str | None = None
    """A word that stands past the slider's upper end, such as "all"."""
    choices: Mapping[str, str] = field(default_factory=dict)
    """Value to label."""
    section: Literal["model", "training"] = "model"
    live: bool = False
    """It leaves the state's shape alone, so it can change in the middle of a run."""
    rare: bool = False
    resets: tuple[str, ...] = ()
    """Settings that go back to automatic when the user changes this one in the window."""
    when: Callable[[Any], bool] | None = None
    """Whether it applies, given the other settings with their automatic values filled in."""

    def show(self, value: object) -> str:
        if value is None:
            return AUTOMATIC
        if isinstance(value, bool):
            return "on" if value else "off"
        if isinstance(value, tuple | list):
            return ", ".join(map(str, value)) or "none"
        if isinstance(value, float):
            return short(value).replace(",", "")
        return self.choices.get(str(value), str(value))

    def check(self, value: object) -> None:
        if self.low is None or self.high is None:
            return
        for item in value if isinstance(value, tuple) else (value,):
            if isinstance(item, int | float) and not self.low <= item <= self.high:
                raise ValueError(f"{self.label} must be from {short(self.low)} to {short(self.high)}, not {item}.")


def _split_list(value: object) -> object:
    if isinstance(value, str):
        return () if value.strip().lower() == "none" else value.replace(",", " ").split()
    return (value,) if isinstance(value, int) else value


Sizes = Annotated[tuple[int, ...], BeforeValidator(_split_list)]
"""Whole numbers that can be typed as `8,8`."""


def given(value: T | None) -> T:
    """An automatic setting, read after it has been filled in."""
    assert value is not None, "read before `settled` filled it in"
    return value


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def controls(cls) -> Mapping[str, Control]:
        return _controls(cls)

    @classmethod
    def takes(cls, key: str, kind: type) -> bool:
        """Whether the field's annotation mentions `kind`: `int`, `bool`, `tuple` or `NoneType`."""
        return _mentions(cls.model_fields[key].annotation, kind)

    @classmethod
    def create(cls, **values: Any) -> Self:
        """Build from values as a user typed them, or raise an InputError that names the bad one."""
        for key, value in values.items():
            if key not in cls.model_fields:
                known = listed(list(cls.model_fields), most=30) or "none"
                raise InputError(f"There is no setting named '{key}'. The settings are {known}.")
            if isinstance(value, str) and value.strip() == AUTOMATIC and key in cls.controls():
                values[key] = None if cls.takes(key, type(None)) else value
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise InputError(cls._sentence(error)) from None

    def edit(self, **changes: Any) -> Self:
        """A validated copy. Pydantic's own `model_copy` skips validation."""
        return self.create(**{**dict(self), **changes})

    def applicable(self) -> dict[str, Control]:
        return {key: control for key, control in self.controls().items() if not control.when or control.when(self)}

    @model_validator(mode="after")
    def _within_ranges(self) -> Self:
        for key, control in self.controls().items():
            control.check(getattr(self, key))
        return self

    @classmethod
    def _sentence(cls, error: ValidationError) -> str:
        first = error.errors()[0]
        if first["type"] == "value_error":
            return str(first["ctx"]["error"])
        key = str(first["loc"][0]) if first["loc"] else cls.__name__
        control = cls.controls().get(key)
        reason = first["msg"].split(", unable")[0].replace("Input", "it", 1)
        if control and control.top:
            reason += f" or '{control.top}'"
        return f"'{first['input']}' will not do for {control.label.lower() if control else key}: {reason}."


@cache
def _controls(settings: type[Settings]) -> Mapping[str, Control]:
    return {
        key: item for key, info in settings.model_fields.items() for item in info.metadata if isinstance(item, Control)
    }


def _mentions(annotation: Any, kind: type) -> bool:
    if annotation is kind or getattr(annotation, "__origin__", None) is kind:
        return True
    return any(_mentions(argument, kind) for argument in get_args(annotation))
