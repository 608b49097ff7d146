"""Analyze ▸ Report, and each view's Add to the report."""

import base64
import io
from contextlib import suppress
from functools import partial
from pathlib import Path

from mlexplorer.core import limits
from mlexplorer.core.errors import InputError
from mlexplorer.core.wording import counted
from mlexplorer.core.worksheet import Formula
from mlexplorer.data.dataset import Dataset
from mlexplorer.gui.analysis.report import ReportDialog
from mlexplorer.gui.export import stills
from mlexplorer.gui.export.pose import posed
from mlexplorer.gui.export.report_file import save_report
from mlexplorer.gui.shell.dialogs import Then
from mlexplorer.gui.shell.file_dialogs import ask_to_save, file_stem
from mlexplorer.gui.shell.pane import Pane
from mlexplorer.gui.shell.window import MainWindow, Tool
from mlexplorer.gui.tools.projects import Projects
from mlexplorer.gui.views.studies.results import StudyResults
from mlexplorer.gui.widgets.lettering import lettered, without_instructions
from mlexplorer.gui.widgets.sheet import Sheet
from mlexplorer.scenes.studies.part_scores import key_of
from mlexplorer.workspace.arrangement import Choices
from mlexplorer.workspace.atomic import check_writable
from mlexplorer.workspace.report_page import PAGE_WIDTH, blocks_of, report_page, source_of
from mlexplorer.workspace.write_up import MOST_ITEMS, Item, WriteUp

_ABOUT = "The report adds the data, the steps taken, the open model's scores, and the count of looks at the test rows."
_TALLEST = 440
"""So that two figures fit on a page."""
_MOST_BYTES = 30_000_000
"""Of the pictures in base 64, which a project keeps in its description."""


class Reporting(Tool):
    rank = 48

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._studies = StudyResults.of(self.session)
        window.menus["Analyze"].addSeparator()
        window.add_command("report", "Analyze", "&Report…", self._open)
        for pane in window.board.panes:
            pane.choosing.connect(partial(self._offer, pane))

    @property
    def write_up(self) -> WriteUp:
        return self._studies.write_ups.get(self.session.dataset) or WriteUp()

    def kept(self, dataset: Dataset) -> Choices:
        write_up = self._studies.write_ups.get(dataset)
        return {"report": write_up.model_dump(mode="json")} if write_up else {}

    def restore(self, kept: Choices) -> None:
        with suppress(InputError):
            if isinstance(stored := kept.get("report"), dict):
                self._studies.write_ups[self.session.dataset] = WriteUp.create(**stored)

    def add(self, *panes: Pane) -> WriteUp:
        items = *self.write_up.items, *(self._item_of(pane) for pane in panes)
        limits.refuse_above(len(items), MOST_ITEMS, "figures and tables in a report")
        limits.refuse_above(sum(len(item.png) for item in items), _MOST_BYTES, "bytes of figures in a report")
        self._studies.write(self.session.dataset, self.write_up.edit(items=items))
        return self.write_up

    def save(self, path: Path) -> None:
        check_writable(path)
        snapshot, looks = self.session.snapshot, self._studies.looks
        is_revealed = bool(looks.revealed) and key_of(snapshot) in looks.revealed
        page = partial(report_page, snapshot, self.write_up, looks.count(snapshot.dataset), is_revealed)
        self.session.jobs.write(path, lambda _: save_report(path, page()), lambda _: self.window.flash(f"Saved {path}"))

    def _offer(self, pane: Pane, actions: list[tuple[str, Then]]) -> None:
        def add() -> None:
            count = counted(len(self.add(pane).items), "figure or table", "figures and tables")
            self.window.flash(f"The report has {count}: see Analyze ▸ Report.")

        actions.append(("Add to the report", add))

    def _item_of(self, pane: Pane) -> Item:
        assert pane.view
        snapshot, sheet = self.session.snapshot, getattr(pane.view, "sheet", None)
        title, source = pane.view.heading(snapshot), source_of(snapshot) if pane.view.shows_the_open_model else ""
        if isinstance(sheet, Sheet) and not any(isinstance(block, Formula) for block in sheet.blocks):
            with without_instructions():
                blocks = [lettered(each) if isinstance(each, str) else each for each in blocks_of(sheet.blocks)]
            return Item(title=title, source=source, blocks=tuple(blocks))
        with posed(pane, keeps_layout=True):
            image = stills.image_of(pane, min(stills.SHARPNESS, stills.SHARPNESS * PAGE_WIDTH / pane.width()))
        stills.as_pillow(image).save(png := io.BytesIO(), "PNG", compress_level=3)
        width = round(pane.width() * min(1, _TALLEST / pane.height()))
        return Item(title=title, source=source, png=base64.b64encode(png.getvalue()).decode(), width=width)

    def _open(self) -> None:
        self.session.pause()
        keep, panes = partial(self._studies.write, self.session.dataset), self.window.board.panes

        def add_views() -> WriteUp:
            return self.add(*(pane for pane in panes if pane.view and pane.isVisible()))

        dialog = ReportDialog(self.write_up, _ABOUT, keep, add_views, self.window)
        dialog.as_pdf.clicked.connect(partial(self._ask, dialog, "pdf"))
        dialog.as_html.clicked.connect(partial(self._ask, dialog, "html"))
        dialog.open()

    def _ask(self, dialog: ReportDialog, ending: str) -> None:
        def save(path: Path) -> None:
            self.save(path)
            dialog.accept()

        name = f"{file_stem(self.session.dataset.title)} report.{ending}"
        ask_to_save(dialog, "Save the report", self.window.tool(Projects).folder / name, ending.upper(), save)
