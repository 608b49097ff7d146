"""The bundled lessons as cards, each with a line on it and a mark once it has been finished."""

from collections.abc import Callable, Mapping
from functools import partial

from mlexplorer.gui.shell.picker import Entry, stored_picture
from mlexplorer.workspace.lessons.shelf import assignment_names, bundled_names, title_and_summary

# by the name of the lesson that begins each
_PARTS = {
    "01-kinds-of-learning": "How a model learns",
    "06-logistic-regression": "Classifying, and overfitting",
    "11-trees": "More kinds of model",
    "17-clustering": "Without labels, and from reward",
    "21-convolution": "Pictures, noise and language",
    "27-ensembles": "Toward a project",
    "a1-regression": "Assignments, to hand in",
}


def lesson_entries(choose: Callable[[str], object], finished: Mapping[str, str]) -> list[Entry]:
    entries, part = [], ""
    for name in *bundled_names(), *assignment_names():
        (title, summary), part = title_and_summary(name), _PARTS.get(name, part)
        title = f"{int(name[:2])}. {title}" if name[:2].isdigit() else title
        picture, mark = stored_picture("lessons", name), finished.get(name, "")
        entries.append(Entry(name, title, summary, part, partial(choose, name), picture, mark=mark))
    return entries
