"""One picture's way through a convolutional network."""

from mlexplorer.core.wording import number
from mlexplorer.engine.snapshot import Snapshot
from mlexplorer.gui.runtime.session import Session
from mlexplorer.gui.views.pictures.altering import AlteringView
from mlexplorer.gui.views.pictures.layer_maps import FILTERS, ON_A_PAGE, LayerMaps, Unit
from mlexplorer.gui.views.pictures.weights_button import weights_button
from mlexplorer.gui.views.pictures.workbench import TOOLS
from mlexplorer.gui.widgets.basic import ElidedLabel, column, row
from mlexplorer.gui.widgets.browsing import Pager
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.pictures.convolution import Through, has_filters, through
from mlexplorer.scenes.scene import Scene
from mlexplorer.workspace.arrangement import Choices

_HINT = "Drag the square. Click a filter. Point at any map."


class ThroughView(AlteringView):
    name, title, rank = "through", "Through the network", 2
    summary = "One picture's way through every layer of filters."
    is_main = spans_top = True
    companions = "filter", "excitations", "curves"

    def __init__(self, session: Session) -> None:
        super().__init__(session, lays_filters=True)
        self.maps, self.pager, self.hint = LayerMaps(), Pager(), ElidedLabel(muted=True, right=True)
        self.missing = weights_button(session)
        halves = row(self.bench, self.missing, self.maps, spacing=0)
        halves.setStretch(0, 22)
        halves.setStretch(2, 78)
        self.setLayout(column(halves, row(self.status, self.pager, self.hint), spacing=0))
        self.maps.picked.connect(self._pick)
        self.maps.pointed.connect(self._mark)
        self.pager.turned.connect(lambda: self.focus.set(filter=self.pager.first))
        self.focus.changed.connect(self._mark)
        for tool in self.bench.buttons.values():
            tool.clicked.connect(self._mark)

    @classmethod
    def accepts(cls, snapshot: Snapshot) -> bool:
        return has_filters(snapshot)

    @classmethod
    def leads(cls, snapshot: Snapshot) -> bool:
        return snapshot.learner.paradigm == "supervised"

    def bind(self, snapshot: Snapshot) -> None:
        self.bench.bind(snapshot.table)
        self.maps.shown = self.maps.unit = None

    def request(self, snapshot: Snapshot) -> Scene:
        return Scene(through, (self.focus.query, not self.bench.is_drawing))

    def draw(self, snapshot: Snapshot, scene: Through) -> None:
        self.maps.shown = snapshot, scene
        self.missing.setVisible(scene.inside is None)
        self.describe(snapshot, scene.query, scene.answer)
        self._mark()

    def choices(self) -> Choices:
        window = self.focus.window
        return super().choices() | {"filter": self.focus.filter, "window": [*window] if window else None}

    def restore(self, choices: Choices, snapshot: Snapshot) -> None:
        super().restore(choices, snapshot)
        match choices.get("filter"), choices.get("window"):
            case int(index), [float(across), float(down)] if index >= 0 and 0 <= across <= 1 and 0 <= down <= 1:
                self.focus.set(filter=index, window=(across, down))
            case int(index), _ if index >= 0:
                self.focus.set(filter=index)

    def _pick(self, unit: Unit) -> None:
        column, index, (down, across) = unit
        if (inside := self.maps.inside) and (column == FILTERS or inside.maps[column].layer == 1):
            height, width = inside.maps[0].values.shape[1:3]
            spot = ((across + 0.5) / width, (down + 0.5) / height) if column == 0 else self.focus.window
            self.focus.set(filter=index, window=spot)

    def _mark(self) -> None:
        """The filter's square, and the pixels behind the unit that is pointed at."""
        maps, inside, pad, hint = (
            self.maps,
            self.maps.inside,
            self.bench.pad,
            _HINT if self.bench.tool == "Filter" else TOOLS[self.bench.tool],
        )
        pad.frames = []
        if inside:
            count = inside.filters.count
            maps.chosen, maps.place = min(self.focus.filter, count - 1), inside.place(self.focus.window)
            maps.first = self.pager.first = maps.chosen // ON_A_PAGE * ON_A_PAGE
            self.pager.show_page(min(ON_A_PAGE, count - maps.first), count)
            pad.frames.append((inside.corners(inside.maps[0], maps.place), theme().model))
            if maps.unit:
                layer, (_, index, place) = inside.maps[maps.unit[0]], maps.unit
                pad.frames.append((inside.corners(layer, place), theme().live))
                size, value = layer.field.size, number(layer.values[0, *place, index], 3)
                seen = f"{size}×{size} pixels" if size < min(inside.inputs.shape[:2]) else "the framed pixels"
                hint = f"This unit of filter {index + 1} is {value}. It depends on {seen}."
        self.hint.setText(hint if inside else "")
        pad.update()
        maps.update()
