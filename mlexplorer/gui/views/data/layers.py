"""Everything in the data picture, from back to front."""

from dataclasses import replace

import numpy as np
from PySide6.QtGui import QBrush, QColor, QPainterPath, QPen

from mlexplorer.core.arrays import Array, thinned
from mlexplorer.gui.plot.dots import DotLayer
from mlexplorer.gui.plot.key import Entry
from mlexplorer.gui.plot.layers import ImageLayer, LineLayer, Pool, ShapeLayer, TextLayer, circle, cross, line_pool
from mlexplorer.gui.plot.plot import Plot
from mlexplorer.gui.views.data.colors import signed_heights
from mlexplorer.gui.widgets.basic import clipped
from mlexplorer.gui.widgets.painting import marker_path, shade_classes, shade_signed
from mlexplorer.gui.widgets.theme import faded, theme
from mlexplorer.scenes.data.data_picture import DataPicture
from mlexplorer.scenes.data.lines import NO_LINES
from mlexplorer.scenes.data.overlays import Stroke

_MOST_RINGS, _FEW_RINGS = 1_500, 40
_ON_TOP = "over", "bold"


class DataLayers:
    def __init__(self, plot: Plot) -> None:
        look, self._plot = theme(), plot
        self.shading = ImageLayer(plot)
        self.residuals = LineLayer(plot, look.pen(look.model, 1, 0.3))
        self.strokes = line_pool(plot)
        self.best = LineLayer(plot, look.pen(look.muted, 1.3, dashed=True))
        self.ghosts = line_pool(plot)
        self.boundary = LineLayer(plot, look.pen(look.text, 1.6))
        self.dots = DotLayer(plot)
        self.curve = LineLayer(plot, look.pen(look.model, 2.6))
        self.over = line_pool(plot)
        self.rings = [
            ShapeLayer(plot, circle(7), QPen()),
            ShapeLayer(plot, circle(11), look.pen(look.model, 2)),
        ]
        self.markers = Pool(plot, lambda depth: ShapeLayer(plot, circle(1), QPen(), depth=depth))
        self.grips = ShapeLayer(plot, circle(6.5), look.pen(look.model, 2), look.card)
        plot.handles.append(self.grips.item)
        self._query_halo = ShapeLayer(plot, _sight(), look.pen(look.card, 5.5))
        self.query = ShapeLayer(plot, _sight(), look.pen(look.text, 2.4))
        self.remark = TextLayer(plot)
        self.equation = TextLayer(plot, look.model)

    def clear(self) -> None:
        for layer in self._plot.layers:
            if layer is not self.dots:
                layer.clear()

    def show(self, picture: DataPicture, heights: tuple[float, float]) -> None:
        look, drawn, is_plane = theme(), picture.drawn, picture.axes.y is not None
        self._shade(picture, heights)
        self._size_dots(drawn.areas)
        self.boundary.show(picture.line if is_plane else NO_LINES)
        self.curve.show(NO_LINES if is_plane else picture.line)
        self.residuals.show(picture.residuals)
        self.best.show(picture.best)
        strokes = [*picture.class_curves, *drawn.strokes]
        _show_strokes(self.strokes, [stroke for stroke in strokes if stroke.style not in _ON_TOP])
        _show_strokes(self.over, [stroke for stroke in strokes if stroke.style in _ON_TOP])
        for line, (color, _, points) in zip(self.ghosts.take(len(picture.ghosts)), picture.ghosts, strict=True):
            # A pinned boundary is wider than the live one, so that both are seen where they coincide.
            width, alpha = (3.4, 0.55) if is_plane else (1.6, 0.85)
            line.show(points, look.pen(look.pin_color(color), width, alpha))
        is_crowded = bool(drawn.rings) and len(drawn.rings[0]) > _FEW_RINGS
        self.rings[0].set_pen(look.pen(look.text, 1 / look.line_scale if is_crowded else 1.3, 0.8))
        for rings, points in zip(self.rings, [*drawn.rings, NO_LINES, NO_LINES], strict=False):
            rings.show(points[thinned(len(points), _MOST_RINGS)])
        self._show_markers(picture)
        grips = picture.straight.grips(picture.bounds) if picture.straight else None
        self.grips.show(NO_LINES if grips is None else grips)
        for layer in self._query_halo, self.query:
            layer.show(np.array([picture.query_at]) if picture.query_at else NO_LINES)
        self.remark.show(drawn.remark if picture.query_at else "", picture.query_at, (16, -14), (0, 1))
        # The equation steps down if the upper class's row of points would lie under it.
        row_of_points = self._plot.to_pixels(np.array([0.0, 1.0]))[1] if drawn.has_top_row else np.inf
        self.equation.show(picture.equation, offset=(10, row_of_points + 10 if 0 < row_of_points < look.px(40) else 6))

    def key_entries(self, picture: DataPicture) -> list[Entry]:
        look = theme()
        entries = []
        if len(picture.line):
            entries.append(
                Entry("boundary", "solid", look.text) if picture.axes.y else Entry("model", "solid", look.model)
            )
        if len(picture.residuals):
            entries.append(Entry("residuals", "faint", look.model))
        if len(picture.best):
            entries.append(Entry("best fit", "dashed", look.muted))
        for text, symbol in picture.drawn.key.items():
            color = look.model if symbol in ("second ring", "filled", "bold") else look.text
            entries.append(Entry(text, {"filled": "band", "bold": "solid"}.get(symbol, symbol), color))
        if any(len(rings) > _MOST_RINGS for rings in picture.drawn.rings):
            entries.append(Entry(f"(only {_MOST_RINGS:,} are ringed)", ""))
        return entries + [Entry(clipped(name, 32), "solid", look.pin_color(color)) for color, name, _ in picture.ghosts]

    def _size_dots(self, areas: Array | None) -> None:
        dots = self.dots.dots
        if dots and areas is not dots.areas and (areas is None or len(areas) == len(dots.points)):
            self.dots.show(replace(dots, areas=areas))

    def _shade(self, picture: DataPicture, heights: tuple[float, float]) -> None:
        if picture.signed is not None:
            is_flat = len(np.unique(picture.signed[::4, ::4])) <= 3  # regions at full strength would drown the points
            self.shading.show(shade_signed(picture.signed, 0.45 if is_flat else 0.8), picture.bounds)
        elif picture.winners is not None and picture.confidence is not None:
            self.shading.show(shade_classes(picture.winners, picture.confidence), picture.bounds)
        elif picture.heights is not None:
            self.shading.show(shade_signed(signed_heights(picture.heights, heights), 0.75), picture.bounds)
        elif self.shading.packed is not None:
            self.shading.clear()

    def _show_markers(self, picture: DataPicture) -> None:
        look, batches = theme(), []
        for markers, points in picture.drawn.markers:
            groups = np.full(len(points), -1) if markers.groups is None else markers.groups
            batches += [(markers.shape, int(group), points[groups == group]) for group in np.unique(groups)]
        for layer, (shape, group, points) in zip(self.markers.take(len(batches)), batches, strict=True):
            color = look.text if group < 0 else look.class_color(group)
            layer.shape = cross(3) if shape == "cross" else marker_path(group, 8)
            layer.item.setBrush(QColor(color))
            layer.show(points, look.pen(look.text, 1.3 if shape == "cross" else 2))


def _sight() -> QPainterPath:
    """The query's mark, which must stand out among the rings around rows."""
    path = circle(10)
    for x, y in (1, 0), (-1, 0), (0, 1), (0, -1):
        path.moveTo(10 * x, 10 * y)
        path.lineTo(16 * x, 16 * y)
    return path


def _show_strokes(pool: Pool[LineLayer], strokes: list[Stroke]) -> None:
    for line, stroke in zip(pool.take(len(strokes)), strokes, strict=True):
        pen = _pen(stroke)
        fill = {"filled": 0.2, "band": 0.12}.get(stroke.style)
        line.item.setBrush(QBrush(faded(pen.color().name(), fill)) if fill else QBrush())
        line.show(stroke.points, pen)


def _pen(stroke: Stroke) -> QPen:
    look = theme()
    if stroke.style == "spotlight":
        return look.pen(look.positive, 2.5)
    if stroke.style == "band":
        return look.pen(look.text, 1 / look.line_scale, 0)
    if stroke.style == "bold":
        return look.pen(look.model, 2.6)
    if stroke.style == "filled":
        return look.pen(look.model if stroke.group is None else look.class_color(stroke.group), 1, 0.7)
    color = look.text if stroke.group is None else look.class_color(stroke.group)
    if stroke.style == "faint":
        return look.pen(color, 1 / look.line_scale, 0.3)  # a pen of one pixel is many times faster to draw
    return look.pen(color, 1.2, dashed=True) if stroke.style in ("dashed", "over") else look.pen(color, 1.8)
