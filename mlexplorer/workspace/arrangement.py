"""Which views are open, and how each is set. It is no part of an experiment."""

from typing import Annotated

from pydantic import Field, JsonValue

from mlexplorer.core.settings import Settings

Choices = dict[str, JsonValue]


class OpenView(Settings):
    name: str
    choices: Choices = Field(default_factory=dict)


class Arrangement(Settings):
    views: Annotated[tuple[OpenView | None, ...], Field(max_length=4)] = ()
    """Main, tall, bottom left, bottom right. With none at all, the model's own companions."""
    enlarged: Annotated[int | None, Field(ge=0, le=3)] = None
    query_row: Annotated[int | None, Field(ge=0)] = None
    query_values: dict[str, float | str] = Field(default_factory=dict)
