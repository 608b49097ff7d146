"""The picture of a world, and the mouse on it."""

from functools import partial

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip

from mlexplorer.core.mdp import ARROWS
from mlexplorer.core.wording import number
from mlexplorer.data.worlds.world import Place
from mlexplorer.gui.runtime.notice import Notice
from mlexplorer.gui.views.worlds import cells, routes
from mlexplorer.gui.views.worlds.brushes import Brushes
from mlexplorer.gui.views.worlds.controller import WorldController
from mlexplorer.gui.views.worlds.grid import Grid
from mlexplorer.gui.views.worlds.steering import Steering
from mlexplorer.gui.widgets.basic import clipped, tooltip
from mlexplorer.gui.widgets.theme import theme
from mlexplorer.scenes.worlds.world_picture import WorldPicture
from mlexplorer.workspace.world_strokes import Stroke

_LEFT_MARGIN, _TOP_MARGIN, _RIGHT_MARGIN = 44, 16, 56
_KEY_HEIGHT = 16
_UNDO_LABELS = {"erase": "erasing", "start": "move of the start"}
_HINT = None, "Click a cell, then drive with the arrow keys."


class Canvas(Steering):
    inspected = Signal()

    def __init__(self, controller: WorldController, brushes: Brushes) -> None:
        super().__init__(controller, "World")
        self.brushes = brushes
        self.picture: WorldPicture | None = None
        self.shows_trail = True
        self._stroke: Stroke | None = None
        self._key_height = 0.0
        controller.session.focus.changed.connect(self.refresh)

    def show_picture(self, picture: WorldPicture) -> None:
        self.picture = picture
        self.update()

    def forget_key(self) -> None:
        """Until then the key's room only grows, so that the grid holds still as entries come and go."""
        self._key_height = 0.0

    @property
    def grid(self) -> Grid:
        assert self.picture
        px = theme().px
        below = max(self._key_height, px(_KEY_HEIGHT)) + 4
        room = QRectF(self.rect()).adjusted(px(_LEFT_MARGIN), px(_TOP_MARGIN), -px(_RIGHT_MARGIN), -below)
        return Grid.fitted(room, *self.picture.mdp.shape)

    def key(self) -> list[routes.KeyEntry]:
        assert self.picture
        look, picture, drive = theme(), self.picture, self.controller.drive
        entries: list[routes.KeyEntry] = []
        if self._shows_agent:
            entries.append((partial(routes.paint_walker, look.model, 5), picture.progress or "agent"))
            if any(move.exploratory for move in picture.trail):
                entries.append((routes.mark_exploring, "explored"))
        if picture.world.slip and (self._shows_agent or (drive and drive.moves)):
            entries.append((routes.mark_slip, "slipped"))
        if picture.best_route:
            entries.append((routes.line_mark(routes.best_route_pen()), "best route"))
        if picture.world.demonstrations and self.controller.shows_demonstrations:
            entries.append((routes.line_mark(routes.demonstration_pen()), "demonstrated"))
        for ghost in picture.ghosts:
            entries.append((routes.line_mark(look.pen(look.pin_color(ghost.color), 2.5)), clipped(ghost.name, 26)))
        if self.hasFocus():
            entries.append((partial(routes.paint_walker, look.accent, 5), "you (arrow keys; Esc stops)"))
        elif drive and drive.moves:
            entries.append((partial(routes.paint_walker, look.accent, 5), "you"))
        elif routes.key_places([*entries, _HINT], self.width())[-1].top() == 0:  # it fits on the first line
            entries.append(_HINT)
        return entries

    def described(self, at: Place) -> str:
        assert self.picture
        picture, tile = self.picture, self.picture.world.tile(at)
        place = f"Row {at[0]}, column {at[1]}"
        lines = [f"{place}: the start" if at == picture.world.start else place]
        if tile:
            amount = "" if tile.kind == "wall" else f" {cells.signed(tile.reward)}"
            destination = f", to {tile.to}" if tile.to else ""
            lines.append(f"{tile.kind.capitalize()}{amount}{destination}")
        cell, numbers, scale = picture.mdp.cell_at(*at), picture.numbers, picture.scale
        if numbers is None or scale is None:
            return "\n".join(lines)
        if numbers.ndim == 2 and picture.mdp.active[cell]:
            lines += [f"Q(s, {arrow}) = {number(q)}" for arrow, q in zip(ARROWS, numbers[cell], strict=True)]
        elif numbers.ndim == 1 and (picture.mdp.active[cell] or picture.mdp.ends[cell]):
            lines.append(f"{scale.name} = {f'{numbers[cell]:,.0f}' if scale.is_count else number(numbers[cell])}")
        return "\n".join(lines)

    @property
    def _shows_agent(self) -> bool:
        return bool(self.picture and self.picture.position is not None and self.shows_trail)

    def paintEvent(self, event: QPaintEvent) -> None:
        picture, look = self.picture, theme()
        if not picture:
            return
        key = self.key()
        if not self._stroke:
            places = routes.key_places(key, self.width())
            self._key_height = max([self._key_height, *(place.bottom() for place in places)])
        grid = self.grid
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            cells.paint_axes(painter, grid)
            cells.paint_cells(painter, grid, picture)
            cells.paint_tiles(painter, grid, self._stroke.after if self._stroke else picture.world)
            self._paint_routes(painter, grid, picture)
            cells.paint_numbers(painter, grid, picture)
            if picture.scale and picture.numbers is not None:
                cells.paint_scale(painter, grid, picture.scale, picture.numbers)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            if (at := self.controller.session.focus.cell) and at[0] < grid.rows and at[1] < grid.columns:
                painter.setPen(look.pen(look.text, 2))
                painter.drawRect(grid.rect(at))
            if self.hasFocus():
                painter.setPen(look.pen(look.accent, 1.5))
                painter.drawRect(grid.box.adjusted(-1.5, -1.5, 1.5, 1.5))
            routes.paint_key(painter, QRectF(0, self.height() - self._key_height, self.width(), self._key_height), key)

    def _paint_routes(self, painter: QPainter, grid: Grid, picture: WorldPicture) -> None:
        look, mdp, drive = theme(), picture.mdp, self.controller.drive
        radius = min(max(grid.height * 0.16, 4.5), 12)
        if self.controller.shows_demonstrations:
            routes.paint_demonstrations(painter, grid, mdp, picture.world.demonstrations)
        if picture.best_route:
            pen = routes.best_route_pen()
            routes.paint_route(painter, grid, [*map(mdp.place, picture.best_route)], routes.BEST, pen)
        for index, ghost in enumerate(picture.ghosts):
            pen = look.pen(look.pin_color(ghost.color), 2.5, 0.85)
            routes.paint_route(painter, grid, [*map(mdp.place, ghost.cells)], routes.ghost_lane(index), pen)
        if self._shows_agent and picture.position is not None:
            routes.paint_trail(painter, grid, mdp, picture.trail, routes.AGENT, look.model)
            routes.paint_walker(look.model, radius, painter, grid.point(mdp.place(picture.position), routes.AGENT))
        if drive and drive.mdp.shape == mdp.shape and (drive.moves or self.hasFocus()):
            routes.paint_trail(painter, grid, mdp, dict.fromkeys(drive.moves), routes.DRIVER, look.accent)
            routes.paint_walker(look.accent, radius, painter, grid.point(mdp.place(drive.position), routes.DRIVER))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent) and self.picture:
            inside = self.grid.box.contains(event.pos())
            text = self.described(self.grid.nearest(event.pos().toPointF())) if inside else ""
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().event(event)

    def resizeEvent(self, event: QEvent) -> None:
        self.forget_key()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        world, brush = self.controller.world, self.brushes.brush
        if not (world and self._is_on_grid(event)) or event.button() != Qt.MouseButton.LeftButton:
            event.ignore()
        elif brush:
            self._stroke = Stroke.begun(world, brush, self.brushes.amount, self.grid.nearest(event.position()))
            self.update()
        else:
            self.controller.session.focus.set(cell=self.grid.nearest(event.position()))
            self.inspected.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """With a brush it is a second dab. Otherwise it enlarges the view, as anywhere else."""
        if self.brushes.brush:
            self.mousePressEvent(event)
        else:
            event.ignore()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._stroke:
            self._stroke = self._stroke.extended(self.grid.nearest(event.position()))
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """The world changes only now: halfway it may have no solution, and a banner would move it under the hand."""
        stroke, self._stroke = self._stroke, None
        if stroke and stroke.before == self.controller.world and stroke.after != stroke.before:
            self.controller.edit(stroke.after, _UNDO_LABELS.get(stroke.brush, "painting"))
        elif stroke and stroke.refusal:
            self.controller.session.noticed.emit(Notice(stroke.refusal))
        self.update()

    def _is_on_grid(self, event: QMouseEvent) -> bool:
        return self.picture is not None and self.grid.box.contains(event.position())
