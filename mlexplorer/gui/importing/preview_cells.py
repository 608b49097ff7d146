"""The two ways to look at a preview: as the table is read, and as it stands in the file."""

from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.tables.preview import Preview
from mlexplorer.gui.widgets.cell_grid import Cell, Cells, Heading, cell_of, heading_of
from mlexplorer.scenes.data.table import Summary, one_line, summarize


def kind_of(column: Column) -> str:
    return "identifier" if column.is_identifier else column.kind


class ReadCells(Cells):
    def __init__(self, dataset: Dataset, target: str | None) -> None:
        self.dataset, self.rows = dataset, dataset.rows
        self.headings = [heading_of(c, kind_of(c) + (" · target" if c.name == target else "")) for c in dataset.columns]
        self._summaries: dict[int, Summary] = {}

    def cell(self, row: int, column: int) -> Cell:
        return cell_of(self.dataset.columns[column], row)

    def summary(self, column: int) -> Summary:
        if column not in self._summaries:
            self._summaries[column] = summarize(self.dataset.columns[column])
        return self._summaries[column]


class RawCells(Cells):
    header_height, gutter = 22, 84

    def __init__(self, preview: Preview) -> None:
        self._cells, self.rows, self._header = preview.cells, len(preview.cells), preview.options.header_row
        longest = [max(map(len, cells)) for cells in zip(*preview.cells[:30], strict=True)]
        self.headings = [Heading(f"{n:,}", width=min(max(size, 6), 70) * 8 + 16) for n, size in enumerate(longest, 1)]

    def cell(self, row: int, column: int) -> Cell:
        return Cell(one_line(self._cells[row][column]), is_muted=row + 1 < (self._header or 0))

    def row_label(self, row: int) -> tuple[str, str]:
        return f"{row + 1:,}", "header" if row + 1 == self._header else " "
