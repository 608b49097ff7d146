"""What the user is pointing at. Views share it, and that is what links them."""

from typing import Any

from PySide6.QtCore import QObject, Signal

from mlexplorer.scenes.data.axes import Axes, Bounds
from mlexplorer.scenes.data.data_picture import Spotlight
from mlexplorer.scenes.data.query import Query
from mlexplorer.scenes.pictures.alteration import Spot
from mlexplorer.scenes.scene import Scene
from mlexplorer.scenes.sequences.asking import Asking


class Focus(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.query = Query()
        self.query_is_shown = False
        """Some view on screen is about the query, so the data picture rings it."""
        self.is_drawing = False
        """A stroke of the mouse is under way in some view, so nothing may shift the layout."""
        self.spotlight: Spotlight | None = None
        self.hides_answers = False
        """The best fit, the minimum and the next values are left for the user to work out."""
        self.trial: Scene | None = None
        """Overlays of something that the user is trying by hand, for the data picture."""
        self.plane: tuple[Axes, Bounds] | None = None
        """What the data picture is drawn over, for small pictures that echo it."""
        self.phase: int | None = None
        """The station of the learning loop that is being walked through."""
        self.link = 0
        """How many links of backpropagation have been taken."""
        self.confusion_cell: tuple[int, int, int] | None = None
        """(part, true class, predicted class)"""
        self.filter = 0
        """Of a convolutional network's first layer."""
        self.window: Spot | None = None
        """Where on the picture that filter is laid."""
        self.asking = Asking()
        """Of a language model."""
        self.prompt_is_shown = False
        self.temperature = 1.0
        self.head = 0, 0
        """(layer, head)"""
        self.position: int | None = None
        """In the prompt, whose row of attention is worked by hand. None is the last."""
        self.cell: tuple[int, int] | None = None
        """(row, column) of a world."""

    def set(self, **values: Any) -> None:
        if any(getattr(self, name) != value for name, value in values.items()):
            for name, value in values.items():
                setattr(self, name, value)
            self.changed.emit()
