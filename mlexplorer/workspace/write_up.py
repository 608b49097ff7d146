"""What the user adds to a report: their own words, and figures and tables as they were when chosen."""

from typing import Annotated

from pydantic import Field

from mlexplorer.core.settings import Settings

MOST_ITEMS = 30
Grid = tuple[tuple[str, ...], ...]
"""A table's rows, the header first."""


class Item(Settings):
    title: str
    source: str
    """The model and step that it is of, since those may have changed by the time of the report."""
    words: str = ""
    png: Annotated[str, Field(pattern=r"^(iVBORw0KGgo[A-Za-z0-9+/=]+)?$")] = ""
    """In base 64. Empty for a table."""
    width: Annotated[int, Field(ge=0, le=20_000)] = 0
    blocks: tuple[Grid | str, ...] = ()


class WriteUp(Settings):
    title: str = ""
    author: str = ""
    question: str = ""
    conclusion: str = ""
    items: Annotated[tuple[Item, ...], Field(max_length=MOST_ITEMS)] = ()
