"""Turns a game's shorthand for scenery, such as lines and plain pictures, into shapes to finish."""

from __future__ import annotations

from collections.abc import Sequence

from anygame_sdk.frame import Shape
from anygame_sdk.looks.finishes.colors import darker
from anygame_sdk.looks.scenery.finished.figures import Coat
from anygame_sdk.looks.scenery.finished.lines import grounded, walled
from anygame_sdk.looks.scenery.finished.rulings import GridSoftener
from anygame_sdk.looks.scenery.finished.strokes import Fill, Stroke, find_fill
from anygame_sdk.looks.scenery.finished.tracing import Tracer, widened
from anygame_sdk.looks.settings import SURFACES, Setting
from anygame_sdk.looks.settings.palette import floor_for, harmonised, is_dark, natural

_DIM = 36  # the brightest channel of a line that can hardly be seen on black


class Redrawer:
    """For one setting, view and window. Where lines are lit, as in neon, it `keeps_grids`."""

    def __init__(self, setting: Setting, side_on: bool, window: tuple[int, int], keeps_grids: bool) -> None:
        self._setting, self._side_on, self._window = setting, side_on, window
        self._keeps_grids = keeps_grids or (setting.abstract and not side_on)
        self._tracer, self._softener = Tracer(), GridSoftener(chequer=not (side_on or setting.floorless))

    def end_frame(self) -> None:
        self._tracer.end_frame()

    def redrawn(self, strokes: Sequence[Stroke], size: tuple[int, int]) -> list[Stroke]:
        """The strokes of a surface of `size`."""
        strokes, setting = self._tracer.traced(strokes, size), self._setting
        if not self._side_on:
            has_ways = setting.natural and setting.path.surface in ("dirt", "cobbles", "ice")
            strokes = widened(strokes, size) if has_ways else strokes
            strokes = strokes if setting.name == "board" else walled(list(strokes), setting)
        if self._side_on != (setting.name == "space") and (fill := find_fill(strokes, size)):
            strokes = grounded(list(strokes), fill, setting, size)
        return list(strokes) if self._keeps_grids else self._softener.softened(list(strokes), False)

    def softened(self, strokes: list[Stroke], has_field: bool) -> list[Stroke]:
        """For a grid that was left until its play area had been found. With none, a dim one is only decor."""
        is_bold = any(max(s.color) >= _DIM for s in strokes[:40] if type(s) is Shape and s.width)
        return self._softener.softened(strokes, has_field or is_bold)

    def coat(self, shape: Shape, fill: Fill) -> Coat | None:
        """For a large shape on `fill` that has no art, as those from tracing have none."""
        setting, (width, height) = self._setting, self._window
        if shape.alpha < 240 or shape.blend != "normal":
            is_water = setting.natural and natural(shape.color) == "water" and shape.form == "rect"
            color = harmonised(shape.color, SURFACES["water"].color)
            return Coat("water", "liquid", color) if is_water else None
        if shape.form == "line" and setting.natural and not self._side_on:
            surface, color = setting.path
            return Coat(surface, "path", darker(color, 0.25) if is_dark(fill.top) else color)
        is_footing = self._side_on and shape.box[2] >= width and shape.box[1] > 0.6 * height
        if shape.form != "rect" or ((fill.materials or setting.floorless) and not is_footing):
            return None
        if self._side_on:
            surface, color = setting.ledge
            return Coat(surface, "ledge", harmonised(shape.color, color), setting.trim)
        surface, color = floor_for(setting, shape.color)
        return Coat(surface, "path" if surface == "road" else "floor", color)
