"""Why a picture gets its answer: a map of the pixels that matter."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QSizePolicy

from mlexplorer.core.arrays import Values
from mlexplorer.core.model import Classifier
from mlexplorer.core.wording import short
from mlexplorer.data.pictures import backgrounds
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.plot.key import Entry, Key
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.pictures.following import FollowingView
from mlexplorer.gui.widgets.basic import Choice, clipped, column
from mlexplorer.gui.widgets.examples import draw_picture, fitted
from mlexplorer.gui.widgets.magnified import Magnified
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.pictures.examples import input_of_kind
from mlexplorer.scenes.pictures.saliency import Saliency, saliency
from mlexplorer.workspace.arrangement import Choices

_WAY_TIP = "Cover each part of the picture in turn, or take the slope of the answer in each pixel."
_OUTLINE = 0.22


class SaliencyView(FollowingView):
    name, title, rank = "saliency", "Why? Pixels that matter", 35
    summary = "A map of the pixels that sway the answer."
    uses_query = True
    result: Saliency | None

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.pair, self.key = _Pair(), Key()
        self.way = Choice("Pixels found by", _WAY_TIP, "quiet")
        self.way.offer([(False, "by covering"), (True, "by gradient")], False)
        self.asked = Choice("Evidence for", "The class whose evidence is shown.", "quiet")
        for chooser in self.asked, self.way:
            self.tools.addWidget(chooser)
            chooser.chosen.connect(lambda _: self.wants_scene.emit())
        self.setLayout(column(self.missing, self.pair, self.key, spacing=2))
        self._classes: tuple[str, ...] = ()

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        model = snapshot.model
        return (
            isinstance(model, Classifier) and model.has_probabilities and bool(input_of_kind(snapshot.problem, "image"))
        )

    def bind(self, snapshot: Snapshot) -> None:
        self._classes = snapshot.table.classes
        self.asked.offer([(None, "predicted"), *((k, clipped(n, 14)) for k, n in enumerate(self._classes))], None)
        super().bind(snapshot)

    def request(self, snapshot: Snapshot) -> None:
        asked = self.focus.query, self.way.value, self.asked.value
        label = self.label_if_slow(snapshot, "Covering the picture")
        self.background.want((snapshot.model, *asked), partial(saliency, snapshot, *asked), label)

    def present(self) -> None:
        self.pair.setVisible(self.missing.isHidden())
        self.pair.shown = self.result
        self.pair.update()
        self.key.show_entries(
            _key(self.result, clipped(self._classes[self.result.class_index], 20)) if self.result else []
        )

    def choices(self) -> Choices:
        return {"way": self.way.currentText(), "class": self.asked.currentText()}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        self.way.setCurrentText(str(choices.get("way")))
        self.asked.setCurrentText(str(choices.get("class")))
        self.wants_scene.emit()


def _key(found: Saliency, name: str) -> list[Entry]:
    if found.values is None:
        return [Entry("With this model or these features there is no gradient. Try covering.", "")]
    if not (largest := np.abs(found.values).max()):
        return [Entry(f"No pixel changes the odds of {name}.", "")]
    if not found.is_signed:
        return [Entry(f"where a small change moves the odds of {name} most", color=theme().positive)]
    if found.cover is None:
        return [Entry(f"more light here lowers the odds of {name}", ""), Entry("raises them", "ramp")]
    how = f"covering {found.cover}×{found.cover} moves its log-odds by up to {short(largest, 2)}"
    return [Entry(f"against {name}", ""), Entry(f"for {name}", "ramp"), Entry(how, "")]


class _Pair(Magnified):
    """The picture, and the map with the picture faint over it."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: Saliency | None = None
        self.setAccessibleName("The picture and its map")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def paint(self, painter: QPainter) -> None:
        if not (found := self.shown):
            return
        room = self.room.adjusted(1, 1, -1, -1)
        left = fitted(QRectF(room.left(), room.top(), room.width() / 2 - 4, room.height()), found.picture)
        left.moveRight(room.center().x() - 4)
        draw_picture(painter, left, found.picture)
        if found.values is not None:
            right, values = left.translated(left.width() + 8, 0), np.nan_to_num(found.values)
            draw_picture(painter, right, (values / (np.quantile(np.abs(values), 0.995) or 1))[..., None])
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
            painter.drawImage(right, _faint(found.picture))


def _faint(picture: Values) -> QImage:
    """In the color of text, wherever it differs from its background."""
    ink = np.abs(picture - backgrounds(picture[None]).astype(float)).mean(axis=2)
    opacity = (255 * _OUTLINE * ink / (ink.max() or 1)).astype(np.uint32)
    pixels = opacity << 24 | np.uint32(QColor(theme().text).rgb() & 0xFFFFFF)
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_ARGB32).copy()
