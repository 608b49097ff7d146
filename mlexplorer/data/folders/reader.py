"""From a folder to a dataset with one row for each file."""

from pathlib import Path

import numpy as np

from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress
from mlexplorer.core.wording import counted, listed
from mlexplorer.data.dataset import Column, Dataset, Kind
from mlexplorer.data.folders.listing import File, Listing, class_depth, classes_by_name, list_files
from mlexplorer.data.folders.picture_files import HEIC_ENDINGS, PICTURE_ENDINGS, read_pictures
from mlexplorer.data.folders.text_files import is_text, read_texts
from mlexplorer.data.notes import quoting
from mlexplorer.data.spelling import shown

CLASS, FILE = "class", "file"


def is_media(path: Path) -> bool:
    """A folder or a single picture, rather than a table."""
    return path.is_dir() or path.suffix.lower() in PICTURE_ENDINGS | HEIC_ENDINGS


def read_media(path: Path, encoding: str | None, progress: Progress) -> Dataset:
    """Columns "image" or "text", "file" and "class". Without class folders there is no class, and no target."""
    title = shown(path.absolute().name)
    listing = list_files(path, progress) if path.is_dir() else Listing([File(path, (title,))], 0, [])
    kind, wanted = _pictures_or_texts(listing.files)
    if (heic := sum(file.path.suffix.lower() in HEIC_ENDINGS for file in listing.files)) > len(wanted) / 10:
        raise InputError(
            f"'{title}' holds {counted(heic, 'picture')} in HEIC, a phone's format that mlexplorer cannot read: "
            "export them as JPEG."
        )
    if not wanted:
        raise InputError(f"'{title}' holds no pictures or text files. A folder needs a folder of them for each class.")
    noun = "picture" if kind == "image" else "text file"
    others = sorted({file.name for file in listing.files} - {file.name for file in wanted})

    depth, splits = class_depth(wanted)
    loose = [] if depth is None else [file.name for file in wanted if len(file.parts) <= depth + 1]
    if depth is not None and 2 * len(loose) > len(wanted):
        raise InputError(
            f"Most {noun}s in '{title}' are in no class folder, such as {loose[0]}, while others are. "
            "Put every one in a class folder, or none."
        )
    placed = [file for file in wanted if depth is None or len(file.parts) > depth + 1]
    ordinary = [file for file in placed if file.path.is_file()]  # reading a pipe would wait for ever
    paths = [file.path for file in ordinary]
    values, read, notes = read_pictures(paths, progress) if kind == "image" else read_texts(paths, encoding, progress)
    files = [ordinary[place] for place in read]
    if not files:
        failure = f"No {noun} in '{title}' can be read." if path.is_dir() else f"'{title}' cannot be read as a picture."
        raise InputError(" ".join([failure, *notes]))

    unreadable = sorted({file.name for file in placed} - {file.name for file in files})
    notes = [
        *_skipped(unreadable, noun, "that could not be read"),
        *notes,
        *_skipped(loose, noun, "outside the class folders"),
        *_skipped(others, "file", "of another kind"),
        *_skipped(listing.closed, "folder", "that could not be opened"),
        *([f"Skipped {counted(listing.hidden, 'hidden file')}."] if listing.hidden else []),
        *([f"The {noun}s of {listed(splits)} are pooled, and split afresh."] if len(splits) > 1 else []),
    ]
    columns = [
        Column(kind, kind, values),
        Column(FILE, "text", np.array([file.name for file in files], dtype=object), is_identifier=True),
    ]
    progress(1)
    labels = _labels(files, depth) if depth is not None else classes_by_name(files) if splits else []
    if not labels:
        return Dataset(title, tuple(columns), (*notes, "There are no class folders, so the rows have no class."))
    if depth is None:
        notes.append("There are no class folders, so each file's class is the word that its name begins with.")
    classes = Column.of_labels(CLASS, labels)
    return Dataset(title, (*columns, classes), tuple(notes), target=CLASS)


def _pictures_or_texts(files: list[File]) -> tuple[Kind, list[File]]:
    """Pictures often come with a text file each, and a read-me, so texts win only by a clear margin."""
    pictures = [file for file in files if file.path.suffix.lower() in PICTURE_ENDINGS]
    texts = [file for file in files if is_text(file.path)]
    return ("text", texts) if len(texts) > 2 * len(pictures) else ("image", pictures)


def _labels(files: list[File], depth: int) -> list[str]:
    """train/Cat and test/cat are one class, but folders A and a side by side are two: letters, say."""
    labels = [file.parts[depth] for file in files]
    folders = {file.parts[: depth + 1] for file in files}
    if len({(*folder[:-1], folder[-1].casefold()) for folder in folders}) < len(folders):
        return labels
    spelling = {label.casefold(): label for label in labels}
    return [spelling[label.casefold()] for label in labels]


def _skipped(names: list[str], noun: str, why: str) -> list[str]:
    return [quoting(f"Skipped {counted(len(names), noun)} {why}", f": {listed(names, most=3)}")] if names else []
