"""Every built-in dataset and world, with a picture and a line on what it teaches."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QScrollArea, QWidget

from mlexplorer.core.progress import Progress
from mlexplorer.data.builtin import Entry, catalog
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.sources import Builtin
from mlexplorer.data.worlds import WorldEntry, worlds
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.shell.dialogs import Dialog, size_within
from mlexplorer.gui.shell.thumbnails import thumbnail, world_thumbnail
from mlexplorer.gui.widgets.basic import button, column, label, row
from mlexplorer.gui.widgets.theme import theme

_COLUMNS, _PICTURE = 4, 52


class Gallery(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, "Choose data")
        self.session = session
        self.cards: dict[str, QPushButton] = {}
        self.pictures: dict[str, QLabel] = {}
        page, scroller, grid, jumps = QWidget(), QScrollArea(widgetResizable=True), QGridLayout(), row()
        grid.setContentsMargins(0, 0, 8, 0)
        for section, entries in _sections().items():
            heading, top = label(section, "heading"), grid.rowCount()
            heading.setContentsMargins(0, 6, 0, 0)
            grid.addWidget(heading, top, 0, 1, _COLUMNS)
            for index, entry in enumerate(entries):
                grid.addWidget(self._card(entry), top + 1 + index // _COLUMNS, index % _COLUMNS)
            jumps.addWidget(button(section, partial(_scroll_to, scroller, heading), "Go to this section.", "chip"))
        for index in range(_COLUMNS):
            grid.setColumnStretch(index, 1)
        for name, entry in worlds().items():
            self.pictures[name].setPixmap(world_thumbnail(entry.world, theme().px(_PICTURE)))
        page.setLayout(column(grid, None))
        scroller.setWidget(page)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        layout = column(
            row(jumps, None),
            scroller,
            row(None, button("Cancel", self.reject, "Go back, and change nothing.")),
            spacing=10,
        )
        layout.setContentsMargins(16, 14, 10, 12)
        self.setLayout(layout)
        self.resize(size_within(parent.size() * 0.92, 1_180, 760))
        job = session.jobs.start("", _load_all, self._show_pictures)
        self.finished.connect(lambda _: job.cancel())

    def _card(self, entry: Entry | WorldEntry) -> QPushButton:
        card = self.cards[entry.name] = button("", partial(self._choose, entry))
        card.setAccessibleName(entry.title)
        card.setMinimumHeight(theme().px(92))
        picture = self.pictures[entry.name] = QLabel()
        picture.setFixedSize(theme().px(_PICTURE), theme().px(_PICTURE))
        words = column(
            None, label(entry.title, "heading", wrap=True), label(entry.teaches, "muted", wrap=True), None, spacing=1
        )
        layout = row(picture, words, spacing=10)
        layout.setContentsMargins(10, 2, 6, 2)
        card.setLayout(layout)
        return card

    def _show_pictures(self, datasets: dict[str, Dataset]) -> None:
        for name, dataset in datasets.items():
            self.pictures[name].setPixmap(thumbnail(dataset, theme().px(_PICTURE)))

    def _choose(self, entry: Entry | WorldEntry) -> None:
        self.accept()
        source = entry.world if isinstance(entry, WorldEntry) else Builtin(name=entry.name)
        self.session.load(source, f"Loading {entry.title}")


def _scroll_to(scroller: QScrollArea, heading: QLabel) -> None:
    scroller.verticalScrollBar().setValue(heading.y())


def _sections() -> dict[str, list[Entry | WorldEntry]]:
    sections: dict[str, list[Entry | WorldEntry]] = {}
    for entry in catalog().values():
        sections.setdefault(entry.section, []).append(entry)
    return sections | {"Grid worlds": list(worlds().values())}


def _load_all(progress: Progress) -> dict[str, Dataset]:
    datasets: dict[str, Dataset] = {}
    for name in catalog():
        progress(len(datasets) / len(catalog()))
        datasets[name] = Builtin(name=name).load()
    return datasets
