"""The share of the variance along each component, and their running sum."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPen

from mlexplorer.core.arrays import Array
from mlexplorer.core.capabilities.embedding import Decomposes
from mlexplorer.core.wording import percent
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.plot.areas import bars
from mlexplorer.gui.plot.counts import CountPlot
from mlexplorer.gui.plot.layers import LineLayer
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.view import SCORES, View
from mlexplorer.gui.widgets.basic import column, label, tooltip
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.scene import Scene
from mlexplorer.scenes.unlabeled.codes import variance_shares


class VarianceView(View):
    name, title, rank, group = "variance", "Variance explained", 18, SCORES
    summary = "The share of the variance along each component."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot = CountPlot(self.title)
        self.plot.y_axis.scale_kind = "percent"
        self.plot.name_axes("components", "share of variance")
        self.plot.setToolTip(tooltip("A bar is one component's share of the variance, and the line adds them up."))
        self.kept, self.left_out = (LineLayer(self.plot, QPen(Qt.PenStyle.NoPen), depth=1) for _ in range(2))
        self.kept.item.setBrush(faded(theme().model, 0.55))
        self.left_out.item.setBrush(faded(theme().muted, 0.35))
        self.tools.addWidget(label("Bars: each. Line: sum. Click to set k.", "muted"))
        self.setLayout(column(self.plot))
        self.plot.picked.connect(lambda k: self.session.set_setting(Decomposes.k_setting, k))

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.model, Decomposes)

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(variance_shares)

    def draw(self, snapshot: Snapshot, scene: tuple[Array, int]) -> None:
        shares, kept = scene
        counts, sums = np.arange(1.0, len(shares) + 1), shares.cumsum().round(12)
        self.plot.show_counts(np.column_stack([counts, sums]), (0, 1.08))
        self.kept.show(bars(counts[:kept], shares[:kept], 0.8))
        self.left_out.show(bars(counts[kept:], shares[kept:], 0.8))
        self.plot.mark(kept, f"k = {kept}: {percent(sums[kept - 1])}")
