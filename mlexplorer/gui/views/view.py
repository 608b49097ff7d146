"""What a view is. It accepts a snapshot, asks for a scene, and draws it."""

from typing import Any, ClassVar

from PySide6.QtCore import Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.widgets.basic import row
from mlexplorer.gui.widgets.magnified import Magnified
from mlexplorer.scenes.scene import Scene
from mlexplorer.workspace.arrangement import Choices

GROUPS = "Inside the model", "The data", "Scores", "Judge the model", "Generalization"
INSIDE, THE_DATA, SCORES, JUDGE, GENERALIZATION = GROUPS


class View(QWidget):
    """Hidden views compute nothing. A view is made anew when the theme changes."""

    name: ClassVar[str]
    """How a learner asks for it as a companion."""
    title: ClassVar[str]
    summary: ClassVar[str]
    rank: ClassVar[int]
    group: ClassVar[str] = INSIDE
    """Where it stands in the chooser. One of `GROUPS`."""
    is_main: ClassVar[bool] = False
    """It pictures the data, and can take the largest pane."""
    is_tall: ClassVar[bool] = False
    """It needs the height of the top row."""
    is_long: ClassVar[bool] = False
    """Beside the data, it takes the whole height."""
    spans_top: ClassVar[bool] = False
    """In the largest pane it takes the whole width, with the three others in a row below."""
    spans_left: ClassVar[bool] = False
    """Where it leads, it takes the whole height, with two others beside it."""
    needs_room: ClassVar[bool] = False
    """It is enlarged when it is chosen."""
    is_short = False
    """A few lines are all it has, so below another view it leaves that most of the height."""
    companions: ClassVar[tuple[str, ...]] = ()
    """Where it leads, these open before the model's own."""
    uses_query: ClassVar[bool] = False
    shows_prompt: ClassVar[bool] = False
    shows_the_open_model: ClassVar[bool] = True
    wants_scene = Signal()
    """Emit it when `request` would now answer differently. A change of focus needs no signal."""
    wants_view = Signal(str)
    """Asks for another view to be opened, by name."""

    wants_view_with = Signal(str, object)
    """Likewise, beside this one and with these choices."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.focus = session, session.focus
        self.tools = row(spacing=0)
        """Small controls for the right of its title."""

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        raise NotImplementedError

    @classmethod
    def leads(cls, snapshot: Snapshot) -> bool:
        """Whether it takes the largest pane before those that picture the data."""
        return False

    @classmethod
    def heading(cls, snapshot: Snapshot) -> str:
        return cls.title

    def bind(self, snapshot: Snapshot) -> None:
        """The experiment is a new one. Set up, and remove whatever was drawn of the old."""

    def request(self, snapshot: Snapshot) -> Scene | None:
        """All work beyond drawing belongs in the scene, which is built on the training thread."""
        return None

    def draw(self, snapshot: Snapshot, scene: Any) -> None:
        """`scene` is what the request gave for this very snapshot."""

    def took(self, seconds: float) -> None:
        """How long the scene just drawn took to build, for a view that can trade detail for speed."""

    def choices(self) -> Choices:
        """What the user has set in it, for a project or a lesson to keep."""
        return {}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        """Called after `bind`. The choices come from a file, so any that make no sense are passed over."""

    @property
    def has_table(self) -> bool:
        return type(self).table is not View.table

    def table(self) -> list[list[str]]:
        """Its numbers as rows of cells, for the clipboard."""
        return []

    def release(self) -> None:
        """It is about to be hidden or removed: cancel jobs, and give back what it put in the focus."""


class PaintedView(View, Magnified):
    """A view that keeps its scene, and paints it by hand."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.snapshot = session.snapshot
        self.scene: Any = None

    def bind(self, snapshot: Snapshot) -> None:
        self.snapshot, self.scene = snapshot, None
        self.update()

    def draw(self, snapshot: Snapshot, scene: Any) -> None:
        self.snapshot, self.scene = snapshot, scene
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.scene is not None:
            super().paintEvent(event)
