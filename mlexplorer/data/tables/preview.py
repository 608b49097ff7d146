"""What an import dialog shows: the top of a table, and what was decided about it."""

from dataclasses import dataclass

from mlexplorer.data.dataset import Dataset
from mlexplorer.data.tables.options import ReadOptions


@dataclass(frozen=True)
class Preview:
    options: ReadOptions
    """As decided from the first rows. A field stays None if it does not apply, or could not be decided."""
    cells: tuple[tuple[str, ...], ...] = ()
    """The first rows as they stand, titles and header included, all of one length. cells[0] is row 1."""
    sheets: tuple[str, ...] = ()
    dataset: Dataset | None = None
    """Those rows as they would be read, with their kinds and notes. None if there is a problem."""
    problem: str = ""
    """Why they cannot be read with these options. Like a note, it may be a `Doubt`."""
    is_partial: bool = False
    """More rows follow."""
