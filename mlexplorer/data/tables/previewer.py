"""Reads just the top of a table, for its `Preview`."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path

from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress, unwatched
from mlexplorer.data.spelling import shown
from mlexplorer.data.tables.assembly import assemble
from mlexplorer.data.tables.cells import as_text
from mlexplorer.data.tables.grid import Grid
from mlexplorer.data.tables.options import AUTOMATIC, PASTED, ReadOptions
from mlexplorer.data.tables.preview import Preview
from mlexplorer.data.tables.reader import head_of, layout_of, open_file, open_pasted, with_notes


def preview_table(path: Path, options: ReadOptions = AUTOMATIC, progress: Progress = unwatched) -> Preview:
    """Bad input raises nothing: the preview holds the problem, and whatever was found before it."""
    return _preview(shown(path.name), lambda chosen: open_file(path, chosen, lambda: progress(0)), options, progress)


def preview_pasted(text: str, options: ReadOptions = AUTOMATIC) -> Preview:
    return _preview(PASTED, lambda chosen: nullcontext(open_pasted(text, chosen)), options, unwatched)


def _preview(
    title: str, opened: Callable[[ReadOptions], AbstractContextManager[Grid]], options: ReadOptions, progress: Progress
) -> Preview:
    preview = Preview(options)
    try:
        with opened(options) as grid:
            width = max(map(len, grid.head), default=0)
            cells = tuple((*map(as_text, row), *[""] * (width - len(row))) for row in grid.head)
            preview = Preview(grid.options.edit(missing_markers=options.markers), cells, grid.sheets)
            preview = replace(preview, is_partial=grid.expected_rows > len(cells) + 1)
            layout = layout_of(grid)
            if not grid.declared:
                preview = replace(preview, options=preview.options.edit(header_row=layout.header_row))
            dataset, mark, _ = assemble(title, head_of(grid, layout), grid.options, progress)
            decided = preview.options.edit(decimal=mark)
            return replace(preview, options=decided, dataset=with_notes(dataset, grid, layout))
    except InputError as error:
        if not preview.cells and not preview.sheets and (options.sheet or options.encoding):
            # The override itself may be the problem, so show what there is to choose from.
            preview = _preview(title, opened, options.edit(sheet=None, encoding=None), progress)
        return replace(preview, dataset=None, problem=error.args[0])
