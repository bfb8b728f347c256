"""Particles, beams, rings, health bars and floating numbers, in their own colours and places."""

from __future__ import annotations

from collections.abc import Sequence

from anygame_sdk.frame import BakedBackdrop, Blit, Box, Rgb, Shape, Text
from anygame_sdk.looks import draw_list
from anygame_sdk.looks.draw_list import Bitmap
from anygame_sdk.looks.hud.boxes import holds, meets, widened
from anygame_sdk.looks.hud.lettering import Lettering
from anygame_sdk.looks.hud.marks import Area, Disc, Line, Spark, moved
from anygame_sdk.looks.hud.panels import Panel
from anygame_sdk.looks.hud.pictures import disc_of
from anygame_sdk.looks.hud.widgets import Placement, Widgets

_SPARK = 28  # pixels: the widest particle
_DISC = 512  # pixels: the widest disc that is painted whole
_MOST_SPARKS = 8192  # sorts of particle to remember


class EffectComposer:
    def __init__(self, widgets: Widgets) -> None:
        self._widgets = widgets
        self._sparks: dict[object, tuple[Bitmap, int]] = {}  # with the margin round each

    def compose(self, strokes: Sequence[Shape | Blit | BakedBackdrop]) -> list[draw_list.Blit]:
        """This loop is most of a burst's cost."""
        blits: list[draw_list.Blit] = []
        sparks, track = self._sparks, None
        for stroke in strokes:
            if isinstance(stroke, BakedBackdrop):
                blits += self.compose(list(stroke))
                continue
            x, y, width, height = box = stroke.box
            if isinstance(stroke, Shape):
                if track is not None and stroke.form == "rect" and not stroke.width and _is_level(track, box):
                    level = Placement(Panel("level", (width, height), stroke.color), x, y, stroke.alpha)
                    blits += self._widgets.blits([level], [stroke])
                    continue
                key: object = (
                    stroke.form,
                    width,
                    height,
                    stroke.color,
                    stroke.alpha >> 4,
                    stroke.width,
                    stroke.blend,
                )
            else:
                key = stroke.picture.hash, width, height, stroke.alpha >> 4, stroke.blend
            spark = sparks.get(key)
            if spark is None or (stroke.clip and not holds(stroke.clip, box)):
                spark = self._spark(stroke, key)
            if spark is not None:
                blits.append((spark[0], (x - spark[1], y - spark[1])))
                track = None
            elif meets(widened(self._widgets.window, 16), box):
                blits += self._widgets.blits(mark(stroke, self._widgets), [stroke])
                track = box if _is_bar(stroke) else None
        return blits

    def _spark(self, stroke: Shape | Blit, key: object) -> tuple[Bitmap, int] | None:
        """Its picture, if it is a particle. Colours are rounded, so that those of a fade share pictures."""
        size, alpha = stroke.box[2:], stroke.alpha
        if max(size) > _SPARK or max(size) > 2 * min(size) or stroke.blend != "normal":
            return None
        if stroke.clip and not holds(stroke.clip, stroke.box):
            return None
        if isinstance(stroke, Shape) and stroke.form in ("rect", "circle", "ellipse") and not stroke.width:
            color, is_round = stroke.color, stroke.form != "rect"
        elif disc := _disc(stroke):
            (color, alpha), is_round = disc, True
        else:
            return None
        spark = Spark(size, is_round, (color[0] | 7, color[1] | 7, color[2] | 7))
        ((bitmap, (margin, _)),) = self._widgets.pieces(spark, alpha | 15) or ()
        if len(self._sparks) > _MOST_SPARKS:
            self._sparks.clear()
        self._sparks[key] = bitmap, -margin
        return bitmap, -margin


def mark(stroke: Shape | Blit, widgets: Widgets) -> list[Placement]:
    """What any one stroke becomes, when nothing is known of what it is for."""
    x, y, width, height = stroke.box
    size, alpha, view = (width, height), stroke.alpha, widgets.view(stroke.box)
    if stroke.blend != "normal" or min(view[2:]) <= 0:
        return widgets.as_drawn(stroke)
    if isinstance(stroke, Text):
        return [Placement(Lettering(stroke.picture, size, stroke.color), x, y, alpha)]
    if (
        (disc := _disc(stroke))
        and view[2:] == size
        and width <= _DISC
        and max(disc[0]) >= 60
        and disc[1] >= 24
    ):
        return [Placement(Disc(width, disc[0], disc[1] | 7), x, y)]
    if isinstance(stroke, Blit):
        return widgets.as_drawn(stroke)
    if _is_bar(stroke):
        bar = [Placement(Panel(sort, size, stroke.color), x, y, alpha) for sort in ("track", "level")]
        return bar[: 1 if max(stroke.color) < 110 else 2]
    if stroke.form == "rect" and stroke.width and height <= 14:
        return widgets.as_drawn(stroke)  # the border of a bar, which a wider line would fill
    if stroke.width or stroke.form in ("line", "arc"):
        return [Placement(Line(moved(stroke, x, y), view), x, y, alpha)]
    is_shade = max(stroke.color) < 60 or alpha < 40 or holds(stroke.box, widened(widgets.window, -8))
    if is_shade or min(size) < 6:
        return widgets.as_drawn(stroke)
    return [Placement(Area(moved(stroke, x, y), view, alpha | 7), x, y)]


def _disc(stroke: Shape | Blit) -> tuple[Rgb, int] | None:
    """The colour and alpha of a filled circle."""
    if stroke.box[2] != stroke.box[3]:
        return None
    if isinstance(stroke, Shape):
        return (
            (stroke.color, stroke.alpha)
            if stroke.form in ("circle", "ellipse") and not stroke.width
            else None
        )
    disc = None if isinstance(stroke, Text) else disc_of(stroke.picture)
    return disc and (disc[0], disc[1] * stroke.alpha // 255)


def _is_bar(stroke: Shape | Blit) -> bool:
    width, height = stroke.box[2:]
    is_rect = isinstance(stroke, Shape) and stroke.form == "rect" and not stroke.width
    return is_rect and stroke.blend == "normal" and 2 <= height <= 16 and 2 * height < width <= 240


def _is_level(track: Box, box: Box) -> bool:
    return holds(track, box) and box[0] - track[0] <= 3 and 2 * box[3] >= track[3] - 2
