"""The pictures of the coming batch, beside what augmentation makes of them."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from mlexplorer.core.capabilities.differentiable import Parametric
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.views.view import PaintedView
from mlexplorer.gui.widgets.examples import draw_picture
from mlexplorer.gui.widgets.painting import draw_arrow, draw_text
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.descent.signals import augmented_pairs
from mlexplorer.scenes.scene import Scene

_SETTING = "augment"
_LINE, _ARROW, _GAP, _SIDE, _PERIOD = 20, 16, 12, 52, 0.4


class AugmentedView(PaintedView):
    name, title, rank = "augmented", "Augmented pictures", 38
    summary = "The coming batch, beside what augmentation makes of it."

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        is_on_pixels = isinstance(snapshot.model, Parametric) and snapshot.table.task.space.image_shape
        return bool(is_on_pixels) and _SETTING in snapshot.learner.applicable()

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(augmented_pairs, period=_PERIOD)

    def paint(self, painter: QPainter) -> None:
        look, px, room = theme(), theme().px, self.room
        is_off = getattr(self.snapshot.learner, _SETTING) == "none"
        said = "Augment is None, so they are seen as stored." if is_off else "As stored → as the coming step sees it"
        draw_text(painter, QRectF(0, 0, room.width(), px(_LINE)), said, look.muted, size=12)
        height = room.height() - px(_LINE)
        columns = max(1, round(room.width() / px(2 * _SIDE + _ARROW + _GAP)))
        side = min((room.width() / columns - px(_ARROW + _GAP)) / 2, height - 2)
        lines = max(1, round(height / (side + 6)))
        side = min(side, height / lines - 6)
        for place, (stored, seen) in enumerate(self.scene[: lines * columns]):
            down, across = divmod(place, columns)
            box = QRectF(across * room.width() / columns + 1, px(_LINE) + down * height / lines + 2, side, side)
            draw_picture(painter, box, stored)
            draw_picture(painter, box.translated(side + px(_ARROW), 0), seen)
            start = QPointF(box.right() + 2, box.center().y())
            draw_arrow(painter, start, start + QPointF(px(_ARROW) - 4, 0), look.muted, 1)
