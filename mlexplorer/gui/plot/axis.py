"""An axis with a few round numbers, or with names."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QFontMetricsF

from mlexplorer.core.wording import short
from mlexplorer.gui.widgets.basic import clipped
from mlexplorer.gui.widgets.lettering import lettered
from mlexplorer.gui.widgets.theme import theme

_LARGEST_EXPONENT = 305


class Axis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str) -> None:
        super().__init__(side, pen=pg.mkPen(None), textPen=theme().muted, maxTickLength=0)
        self.setStyle(tickFont=theme().font(12), tickTextOffset=theme().px(5), hideOverlappingLabels=False)
        self.gap = theme().px(80 if side == "bottom" else 42)
        self.names: Sequence[str] = ()
        self.scale_kind = "linear"
        """Or "log", where positions are powers of ten; "whole"; "percent"; or "date", in days since 1970."""

    def positions(self, low: float, high: float, pixels: float) -> list[float]:
        rough = (high - low) / max(2.0, pixels / self.gap)
        if not 0 < rough < math.inf or (self.scale_kind == "log" and max(-low, high) > _LARGEST_EXPONENT):
            return []
        if self.scale_kind == "log" and 0.2 < rough <= 0.6:
            decades = range(math.floor(low), math.ceil(high) + 1)
            return [p for decade in decades for p in (decade, decade + math.log10(3)) if low <= p <= high]
        if self.scale_kind == "log" and rough <= 0.2:
            return [
                math.log10(p) for p in round_numbers(10**low, 10**high, (10**high - 10**low) * rough / (high - low))
            ]
        whole = bool(self.names) or self.scale_kind in ("whole", "log")
        found = round_numbers(low, high, max(rough, 1) if whole else rough)
        return [p for p in found if not self.names or 0 <= p < len(self.names)]

    def text(self, position: float, spacing: float) -> str:
        if self.names:
            return clipped(self.names[round(position)], 12)
        if self.scale_kind == "log":
            return short(10**position, 4) if abs(position) <= _LARGEST_EXPONENT else f"1e{position:.0f}"
        if self.scale_kind == "date" and abs(position) < 700_000:
            return str(np.datetime64(round(position), "D"))
        value, spacing = (100 * position, 100 * spacing) if self.scale_kind == "percent" else (position, spacing)
        digits = 2 + max(1, math.ceil(math.log10(max(abs(value) / spacing, 1))))
        return short(value, min(digits, 12)) + ("%" if self.scale_kind == "percent" else "")

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[float, list[float]]]:
        found = self.positions(low, high, pixels)
        if self.orientation == "bottom" and len(found) > 1:
            widest = max(
                map(QFontMetricsF(theme().font(12)).horizontalAdvance, self.tickStrings(found, 1, found[1] - found[0]))
            )
            found = found[:: math.ceil((widest + 8) / (np.diff(found).min() * pixels / (high - low)))]
        return [(found[1] - found[0] if len(found) > 1 else high - low, found)]

    def tickStrings(self, positions: list[float], scale: Any, spacing: float) -> list[str]:
        return [lettered(self.text(position, spacing)) for position in positions]


def round_numbers(low: float, high: float, rough: float) -> list[float]:
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough * 0.85)
    return [index * step for index in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)]
