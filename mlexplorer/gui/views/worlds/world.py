"""The main picture of learning from reward: the grid, with its editor."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt

from mlexplorer.core.capabilities.acting import Acts, Roams
from mlexplorer.core.errors import InputError
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.engine.world_problem import WorldProblem
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import THE_DATA, View
from mlexplorer.gui.views.worlds.brushes import Brushes
from mlexplorer.gui.views.worlds.canvas import Canvas
from mlexplorer.gui.views.worlds.controller import WorldController
from mlexplorer.gui.widgets.basic import Choice, column, toggle
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.scenes.worlds.world_picture import LAYERS, WorldPicture, layers_for, problem_of, world_picture
from mlexplorer.workspace.arrangement import Choices

_CELLS_AT_FULL_RATE = 100


class WorldView(View):
    name, title, rank, group = "world", "World", 1, THE_DATA
    summary = "The grid, with the values and the policy drawn on it."
    is_main = is_tall = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.layer = "values"
        self._kind: type | None = None
        self.brushes = Brushes(session)
        self.canvas = Canvas(WorldController.of(session), self.brushes)
        self.layers = Choice("Show", "What the numbers and colors of the cells stand for.", "quiet")
        self.trail = toggle("trail", self._show_trail, "Show the agent and the moves of its latest episode.")
        self.trail.setChecked(True)
        self.tools.addWidget(self.trail)
        self.tools.addWidget(self.layers)
        self.layers.chosen.connect(self._use)
        self.brushes.picked.connect(self._show_cursor)
        self.canvas.inspected.connect(partial(self.wants_view.emit, "backup"))
        self.canvas.steered.connect(partial(self.wants_view.emit, "drive"))
        layout = column(self.brushes, self.canvas, spacing=2)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._show_cursor()

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.problem, WorldProblem)

    def bind(self, snapshot: Snapshot) -> None:
        """The old picture stays until the new one comes, and the layer until the model is of another kind."""
        model = snapshot.model
        self.layers.setVisible(isinstance(model, Acts))
        self.trail.setVisible(isinstance(model, Roams))
        self.canvas.forget_key()
        if isinstance(model, Acts) and type(model) is not self._kind:
            self._kind = type(model)
            self._offer(snapshot, None)

    def request(self, snapshot: Snapshot) -> Scene:
        slowness = max(1, problem_of(snapshot).mdp.cells / _CELLS_AT_FULL_RATE)
        return Scene(world_picture, (self.layer,), READABLE * slowness)

    def draw(self, snapshot: Snapshot, scene: WorldPicture) -> None:
        self.canvas.show_picture(scene)

    def choices(self) -> Choices:
        cell, brushes = self.focus.cell, self.brushes
        return {
            "layer": self.layer,
            "trail": self.trail.isChecked(),
            "brush": brushes.brush,
            "amounts": {**brushes.amounts},
            "cell": [*cell] if cell else None,
        }

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        self._offer(snapshot, choices.get("layer"))
        self.trail.setChecked(choices.get("trail") is not False)
        self._show_trail()
        if isinstance(amounts := choices.get("amounts"), dict):
            for brush in amounts.keys() & self.brushes.amounts.keys():
                with suppress(InputError):
                    self.brushes.set_amount(brush, amounts[brush])
        self.brushes.pick(choices.get("brush"))
        match choices.get("cell"):
            case [int(row), int(across)] if min(row, across) >= 0:
                self.focus.set(cell=(row, across))

    def _offer(self, snapshot: Snapshot, wanted: object) -> None:
        offered = layers_for(snapshot)
        self._use(next((name for name in offered if name == wanted), offered[0]))
        self.layers.offer([(name, LAYERS[name]) for name in offered], self.layer)

    def _use(self, layer: str) -> None:
        self.layer = layer
        self.wants_scene.emit()

    def _show_trail(self) -> None:
        self.canvas.shows_trail = self.trail.isChecked()
        self.canvas.update()

    def _show_cursor(self) -> None:
        self.canvas.setCursor(Qt.CursorShape.CrossCursor if self.brushes.brush else Qt.CursorShape.PointingHandCursor)
