"""The patches of the data to which each filter answers most strongly."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QSizePolicy

from mlexplorer.core.capabilities.convolution import Convolves
from mlexplorer.core.wording import number
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.pictures.following import FollowingView
from mlexplorer.gui.widgets.basic import Choice, ElidedLabel, column, row, tooltip
from mlexplorer.gui.widgets.browsing import Pager
from mlexplorer.gui.widgets.examples import draw_picture
from mlexplorer.gui.widgets.magnified import Magnified
from mlexplorer.gui.widgets.painting import RIGHT, draw_text
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.data.query import Query
from mlexplorer.scenes.pictures.convolution import has_filters
from mlexplorer.scenes.pictures.excitations import Excitations, Excited, excitations
from mlexplorer.workspace.arrangement import Choices

_NUMBER, _SMALLEST, _LARGEST, _GAP, _FEWEST_PATCHES = 24, 34, 72, 3, 3


class ExcitationsView(FollowingView):
    name, title, rank = "excitations", "What excites each filter", 23
    summary = "The patches to which each filter answers most strongly."
    result: Excitations | None

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.patches, self.pager, self.about = Patches(), Pager(), ElidedLabel(muted=True)
        self.layer = Choice("Layer of filters", "Deeper filters see more of the picture.", "quiet")
        self._layer = 2
        self.setLayout(
            column(self.missing, self.patches, row(self.layer, self.about, self.pager, spacing=6), spacing=0)
        )
        self.layer.chosen.connect(self._choose)
        self.pager.turned.connect(self.present)
        self.patches.resized.connect(self.present)
        self.patches.picked.connect(lambda row: self.focus.set(query=Query(row)))

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return has_filters(snapshot)

    def request(self, snapshot: Snapshot) -> None:
        network = snapshot.model if isinstance(snapshot.model, Convolves) else snapshot.table.features
        label = self.label_if_slow(snapshot, "Searching the pictures")
        self.background.want(network, partial(excitations, snapshot), label)

    def present(self) -> None:
        found, patches = self.result, self.patches
        patches.setVisible(self.missing.isHidden())
        self.layer.setVisible(found is not None)
        patches.shown = None
        self.about.setText("Searching the pictures…" if self.missing.isHidden() else "")
        if found:
            excited = next((each for each in found.layers if each.layer >= self._layer), found.layers[-1])
            self.layer.offer([(each.layer, f"layer {each.layer}") for each in found.layers], excited.layer)
            patches.shown, patches.first = (found, excited), self.pager.first
            self.pager.show_page(len(patches.rows()), len(excited.strengths))
            self.about.setText("" if self.pager.isVisible() else f"the best of {len(found.rows):,} pictures")
            self.about.setToolTip(
                tooltip("Each line has the patches of the training pictures that excite one filter most.")
            )
        patches.update()

    def choices(self) -> Choices:
        return {"layer": self._layer}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        if isinstance(layer := choices.get("layer"), int):
            self._choose(layer)

    def _choose(self, layer: int) -> None:
        self._layer = layer
        self.pager.reset()
        self.present()


class Patches(Magnified):
    """A line of them for each filter, in as many columns as fit."""

    picked = Signal(object)
    """The row of the table that a patch is from."""
    resized = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.shown: tuple[Excitations, Excited] | None = None
        self.first = 0
        self.setAccessibleName("The strongest patches")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMouseTracking(True)

    def rows(self) -> dict[int, list[QRectF]]:
        """By filter: at the largest size at which they all fit, or else as many as fit at the smallest."""
        if not self.shown:
            return {}
        px, room, (filters, patches) = theme().px, self.room, self.shown[1].strengths.shape
        for pitch in range(px(_LARGEST), px(_SMALLEST) - 1, -1):
            lines = max(1, int(room.height() // pitch))
            most = max(1, int(room.width() // (px(_NUMBER) + _FEWEST_PATCHES * pitch)))
            if lines * most >= filters:
                break
        columns = min(most, -(-filters // lines))
        lines = min(lines, -(-filters // columns))
        width, side = room.width() / columns, pitch - _GAP
        patches = min(patches, int((width - px(_NUMBER)) // pitch))
        return {
            index: [
                QRectF(place // lines * width + px(_NUMBER) + rank * pitch, place % lines * pitch + 1, side, side)
                for rank in range(max(patches, 1))
            ]
            for place, index in enumerate(range(self.first, min(self.first + lines * columns, filters)))
        }

    def paint(self, painter: QPainter) -> None:
        for index, cells in self.rows().items():
            assert self.shown
            (found, excited), look, first = self.shown, theme(), cells[0]
            name = QRectF(first.left() - look.px(_NUMBER), first.top(), look.px(_NUMBER) - 4, first.height())
            draw_text(painter, name, str(index + 1), look.muted, RIGHT, 11)
            if excited.strengths[index, 0] <= 0:
                draw_text(painter, first.united(cells[-1]), "never above 0", look.muted, size=11)
            for rank, cell in enumerate(cells):
                if excited.strengths[index, rank] > 0:
                    draw_picture(painter, cell, found.patch(excited, index, rank))

    def _patch_at(self, point: QPointF) -> tuple[int, float] | None:
        """Its row and its strength."""
        for index, cells in self.rows().items():
            for rank, cell in enumerate(cells):
                if self.shown and cell.contains(point) and (strength := self.shown[1].strengths[index, rank]) > 0:
                    return int(self.shown[0].rows[self.shown[1].pictures[index, rank]]), strength
        return None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        patch = self._patch_at(self.point(event))
        self.setToolTip(tooltip(f"{number(patch[1], 3)}, in row {patch[0] + 1:,}. Click to open it." if patch else ""))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if patch := self._patch_at(self.point(event)):
            self.picked.emit(patch[0])

    def resizeEvent(self, event: object) -> None:
        self.resized.emit()
