"""Predicted against actual. A perfect model would put every point on the diagonal."""

import numpy as np

from mlexplorer.core.arrays import Array
from mlexplorer.core.model import Regressor
from mlexplorer.core.scores import R2
from mlexplorer.core.wording import counted
from mlexplorer.data.split import Part
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.plot.dots import DotLayer, Dots
from mlexplorer.gui.plot.key import PARTS, Entry, Key
from mlexplorer.gui.plot.layers import LineLayer, TextLayer
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import SCORES, View
from mlexplorer.gui.widgets.basic import column
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.data.axes import Bounds, span
from mlexplorer.scenes.data.telling_axes import slice_misleads
from mlexplorer.scenes.scene import Scene
from mlexplorer.scenes.scores.predictions import predicted_and_actual

_LOWEST_R2_SHOWN = -1e4


class PredictedView(View):
    name, title, rank, group = "predicted", "Predicted against actual", 41, SCORES
    summary = "A perfect model would put every point on the diagonal."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot = Plot(self.title)
        self._diagonal = LineLayer(self.plot, theme().pen(theme().muted, 1.3, dashed=True))
        self.dots = DotLayer(self.plot, still=False)
        self.scores = TextLayer(self.plot, bold=False)
        self.beyond, self.key = TextLayer(self.plot, theme().model), Key()
        self.setLayout(column(self.key, self.plot, spacing=2))

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Regressor)

    @classmethod
    def leads(cls, snapshot: Snapshot) -> bool:
        return slice_misleads(snapshot.table)

    def bind(self, snapshot: Snapshot) -> None:
        problem = snapshot.table
        assert problem.target
        truths = [y for part in (Part.TRAIN, Part.VALIDATION) if len(y := problem.samples(part).y)]
        low, high = span(np.array([(y.min(), y.max()) for y in truths]))
        parts = PARTS if len(truths) > 1 else ()
        self.key.show_entries([*parts, Entry("perfect", "dashed", theme().muted)])
        self.dots.clear()
        self.scores.clear()
        self.beyond.clear()
        self.plot.name_axes(f"actual {problem.target.label}", "predicted")
        self.plot.set_home(Bounds(low, high, low, high), go=True)
        self._diagonal.show(np.array([[low, low], [high, high]]))

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(predicted_and_actual, period=1 / 30)

    def draw(self, snapshot: Snapshot, scene: dict[Part, Array]) -> None:
        pairs = np.concatenate(list(scene.values()))
        self.dots.show(Dots(pairs, np.zeros(len(pairs), np.intp), np.arange(len(pairs)) >= len(scene[Part.TRAIN])))
        r2 = {part: scores[R2.key] for part, scores in snapshot.scores.items() if R2.key in scores}
        fits = [f"{part} {value:.3f}" for part, value in r2.items() if value > _LOWEST_R2_SHOWN]
        units = " in the original units" * snapshot.table.is_logged
        self.scores.show(f"R²{units}: {', '.join(fits)}" if fits else "", offset=(8, 4))
        home = self.plot.home
        beyond = int(np.count_nonzero((pairs[:, 1] < home.bottom) | (pairs[:, 1] > home.top)))
        said = f"{counted(beyond, 'prediction')} off the chart" * bool(beyond)
        self.beyond.show(said, (home.right, home.bottom), anchor=(1, 1))
