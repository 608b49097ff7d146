"""The loss surface and a fit of two inputs, in three dimensions."""

from mlexplorer.core.model import Regressor
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.plot.key import PARTS, Entry, Key
from mlexplorer.gui.plot.solid import SolidPlot
from mlexplorer.gui.plot.turnable import STEEPEST
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.descent.surface import SurfaceView
from mlexplorer.gui.views.view import THE_DATA, View
from mlexplorer.gui.widgets.basic import column, label
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.data.axes import Axes, shows_whole_points
from mlexplorer.scenes.descent.surface import Memory
from mlexplorer.scenes.scene import READABLE, Scene
from mlexplorer.scenes.solids import Solid, fit_solid, loss_solid
from mlexplorer.workspace.arrangement import Choices


class SolidView(View):
    is_tall = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot, self.key, self.caption = SolidPlot(self.title), Key(), label("", "muted", wrap=True)
        self.tools.addWidget(label("Drag to turn.", "muted"))
        layout = column(self.key, self.plot, self.caption, spacing=2)
        layout.setStretchFactor(self.plot, 1)
        self.setLayout(layout)
        self.memory = Memory()

    def bind(self, snapshot: Snapshot) -> None:
        self.memory = Memory()
        self.plot.show_solid(None)

    def draw(self, snapshot: Snapshot, scene: Solid) -> None:
        look = theme()
        if len(scene.dots):
            entries = [*PARTS[: 1 + bool(scene.hollow.any())], Entry("model", "band", look.model)]
            entries.append(Entry("residuals", "faint", look.text))
        else:
            entries = [Entry("path", "solid", look.model), *[Entry("minimum", "cross", look.text)] * len(scene.minimum)]
        self.key.show_entries(entries)
        self.caption.setText(scene.caption)
        self.caption.setVisible(bool(scene.caption))
        self.plot.show_solid(scene)

    def choices(self) -> Choices:
        return {"turn": self.plot.turn, "tilt": self.plot.tilt}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        turn, tilt = choices.get("turn"), choices.get("tilt")
        if isinstance(turn, int | float) and isinstance(tilt, int | float) and abs(turn) < 7 and 0 <= tilt <= STEEPEST:
            self.plot.turn, self.plot.tilt = turn, tilt


class LossSolidView(SolidView):
    name, title, rank = "surface-3d", "Loss surface in 3-D", 21
    summary = "The loss as a landscape that can be turned."

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return SurfaceView.accepts(snapshot)

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(loss_solid, (self.memory, self.focus.hides_answers), READABLE)


class FitSolidView(SolidView):
    name, title, rank, group = "fit-3d", "Data and fit in 3-D", 3, THE_DATA
    summary = "Two inputs and the target, with the fit as a sheet to turn."

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        if not isinstance(snapshot.model, Regressor) or len(inputs := snapshot.table.features.inputs) != 2:
            return False
        return shows_whole_points(snapshot.table, Axes(*inputs))

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(fit_solid, period=READABLE)
