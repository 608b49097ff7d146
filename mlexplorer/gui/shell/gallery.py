"""Every built-in dataset and world, with a picture and a line on what it teaches."""

from functools import cache, partial

from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QWidget

from mlexplorer.core.progress import Progress
from mlexplorer.data.builtin import Entry as DatasetEntry
from mlexplorer.data.builtin import catalog
from mlexplorer.data.dataset import Dataset
from mlexplorer.data.sources import Builtin, Source
from mlexplorer.data.worlds import WorldEntry, worlds
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.shell.picker import PICTURE, Entry, Picker
from mlexplorer.gui.shell.thumbnails import thumbnail, world_thumbnail
from mlexplorer.gui.widgets.theme import theme


def open_gallery(session: Session, parent: QWidget) -> None:
    picker = Picker(parent, "Built-in data", data_entries(session))
    draw_data(picker, session)
    picker.open()


def data_entries(session: Session) -> list[Entry]:
    """A dataset's picture is blank until `draw_data` has read it."""

    def entry(of: DatasetEntry | WorldEntry, group: str, source: Source, picture: QPixmap) -> Entry:
        return Entry(
            of.name, of.title, of.teaches, group, partial(session.load, source, f"Loading {of.title}"), picture
        )

    size = theme().px(PICTURE)
    return [
        *(entry(each, each.section, Builtin(name=each.name), QPixmap()) for each in catalog().values()),
        *(entry(each, "Grid worlds", each.world, world_thumbnail(each.world, size)) for each in worlds().values()),
    ]


def draw_data(picker: Picker, session: Session) -> None:
    def show(datasets: dict[str, Dataset]) -> None:
        for card in picker.cards:
            if card.entry.key in datasets and card.entry.group == catalog()[card.entry.key].section:
                card.picture = cache(partial(thumbnail, datasets[card.entry.key], theme().px(PICTURE)))
                card.update()

    job = session.jobs.start("", _load_all, show)
    picker.finished.connect(lambda _: job.cancel())


def _load_all(progress: Progress) -> dict[str, Dataset]:
    datasets: dict[str, Dataset] = {}
    for name in catalog():
        progress(len(datasets) / len(catalog()))
        datasets[name] = Builtin(name=name).load()
    return datasets
