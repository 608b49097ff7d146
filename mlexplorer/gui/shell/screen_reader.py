"""Words for what is painted, which a screen reader cannot see by itself."""

from collections.abc import Iterator, Sequence

from PySide6.QtWidgets import QWidget

from mlexplorer.core.worksheet import Formula, Table, Worksheet
from mlexplorer.gui.plot.key import Key
from mlexplorer.gui.plot.layers import TextLayer
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.views.view import PaintedView, View
from mlexplorer.gui.widgets.sheet import Sheet, cell_text

_MOST_ROWS = 60


def describe(view: View) -> str:
    """Gives each plot and worksheet in the view its description, and returns that of the whole."""
    lines = [view.summary]
    for part in view.findChildren(QWidget):
        if isinstance(part, Plot | Key | Sheet) and part.isVisibleTo(view):
            part.setAccessibleDescription("\n".join(_lines_of(part)))
            lines.append(part.accessibleDescription())
    if isinstance(view, PaintedView) and view.scene is not None and (table := view.table()):
        lines += _rows(table[0], table[1:])
    return "\n".join(filter(None, lines))


def _lines_of(part: Plot | Key | Sheet) -> Iterator[str]:
    if isinstance(part, Sheet):
        yield from _worksheet(part.blocks)
    elif isinstance(part, Key):
        yield from [f"Key: {', '.join(entry.text for entry in part.entries)}."] if part.entries else ()
    else:
        left, right, bottom, top = part.bounds
        ranges = zip(
            ("Across", "Up"), part.titles, (part.x_axis, part.y_axis), (left, bottom), (right, top), strict=True
        )
        for way, title, axis, low, high in ranges:
            if title and axis.names:
                yield f"{way}: {title}, one of {', '.join(axis.names[:_MOST_ROWS])}."
            elif title:
                fine = (high - low) / 10
                yield f"{way}: {title}, from {axis.text(low, fine)} to {axis.text(high, fine)}."
        yield from (layer.text for layer in part.layers if isinstance(layer, TextLayer) and layer.text)


def _worksheet(blocks: Worksheet) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Table):
            yield from _rows(block.headers, [[cell_text(cell) for cell in row] for row in block.rows])
        else:
            yield f"{block.latex} {block.result}".strip() if isinstance(block, Formula) else block


def _rows(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Each cell after its column's name, since a listener cannot look up."""
    for row in rows[:_MOST_ROWS]:
        yield ", ".join(f"{header} {cell}".strip() for header, cell in zip(headers, row, strict=False) if cell)
    if len(rows) > _MOST_ROWS:
        yield f"and {len(rows) - _MOST_ROWS:,} more rows"
