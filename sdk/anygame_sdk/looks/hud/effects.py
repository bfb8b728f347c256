"""Particles, beams, rings, health bars and floating numbers, in their own colours and places."""

from __future__ import annotations

from collections.abc import Sequence

from anygame_sdk.frame import BakedBackdrop, Blit, Box, Rgb, Shape, Text
from anygame_sdk.looks import draw_list
from anygame_sdk.looks.hud.boxes import holds, meets, widened
from anygame_sdk.looks.hud.canvas import Pieces, size_of
from anygame_sdk.looks.hud.colors import greyness
from anygame_sdk.looks.hud.lettering import Lettering
from anygame_sdk.looks.hud.marks import Area, Disc, Fireball, Line, Ring, Spark, moved
from anygame_sdk.looks.hud.panels import Panel
from anygame_sdk.looks.hud.pictures import disc_of
from anygame_sdk.looks.hud.widgets import Placement, Widgets

_SPARK = 28  # pixels: the widest particle
_DISC = 512  # pixels: the widest disc that is painted whole
_RING = 48  # pixels: the narrowest range
_HALO = 20  # and the narrowest bright ring round an entity
_RULED = 90  # the alpha of a grid that lies over play
_ROOM = 24 << 20  # bytes of pictures to remember
_SMALL = 256  # pixels a side, of a stroke that is drawn whole wherever it lies


class EffectComposer:
    def __init__(self, widgets: Widgets) -> None:
        self._widgets = widgets
        self._known: dict[object, tuple[Pieces, bool]] = {}  # and whether it may be the track of a bar
        self._bytes = 0

    def compose(self, strokes: Sequence[Shape | Blit | BakedBackdrop]) -> list[draw_list.Blit]:
        """This loop is most of the cost of a burst, or of a crowd's health bars."""
        blits: list[draw_list.Blit] = []
        known, track = self._known, None
        key: object
        for stroke in strokes:
            if not isinstance(stroke, (Shape, Blit)):
                blits += self.compose(list(stroke))
                continue
            x, y, width, height = box = stroke.box
            manner, is_level = (stroke.alpha >> 3, stroke.blend, not stroke.entity), False
            if isinstance(stroke, Shape):
                form, line = stroke.form, stroke.width
                is_level = track is not None and form == "rect" and not line and _is_level(track, box)
                if track and line and box == track and max(stroke.color) < 60:
                    continue  # a bar has an outline already
                if is_level and track and height < 7 and track[3] - height == 2 * (y - track[1]) == 2:
                    y, height = track[1], track[3]  # and so its level may fill it
                key = form, width, height, stroke.color, manner, line, is_level
            else:
                key = stroke.picture.hash, width, height, manner
            found = known.get(key)
            if found is None or (stroke.clip and not holds(stroke.clip, box)):
                found = self._learn(stroke, key, height if is_level else 0)
            for bitmap, (left, top) in found[0]:
                blits.append((bitmap, (x + left, y + top)))
            if not is_level:
                track = box if found[1] else None
        return blits

    def _learn(self, stroke: Shape | Blit, key: object, level: int) -> tuple[Pieces, bool]:
        """It is remembered if `key` says all that its pictures depend on. A bar's is `level` high."""
        widgets, (x, y, width, height) = self._widgets, stroke.box
        if not meets(widened(widgets.window, 16), stroke.box):
            return (), False
        if level and isinstance(stroke, Shape):
            placements = [Placement(Panel("level", (width, level), stroke.color), x, y, stroke.alpha)]
        else:
            placements = _spark(stroke) or mark(stroke, widgets)
        waiting = widgets.waiting
        pieces = tuple(
            (bitmap, (left - x, top - y)) for bitmap, (left, top) in widgets.blits(placements, [stroke])
        )
        is_whole = max(width, height) <= _SMALL and (not stroke.clip or holds(stroke.clip, stroke.box))
        is_simple = isinstance(stroke, Blit) or stroke.form in ("rect", "circle", "ellipse")
        if (
            is_whole
            and is_simple
            and widgets.waiting == waiting
            and widgets.view(stroke.box)[2:] == (width, height)
        ):
            self._bytes += size_of(pieces)
            if self._bytes > _ROOM:
                self._known.clear()
                self._bytes = 0
            self._known[key] = pieces, _is_bar(stroke)
        return pieces, _is_bar(stroke)


def _spark(stroke: Shape | Blit) -> list[Placement]:
    """Nothing unless it is a particle. Colours are rounded, so that those of a fade share pictures."""
    x, y, width, height = stroke.box
    if max(width, height) > min(_SPARK, 2 * width, 2 * height) or stroke.blend != "normal":
        return []
    if isinstance(stroke, Shape) and stroke.form in ("rect", "circle", "ellipse") and not stroke.width:
        color, alpha, is_round = stroke.color, stroke.alpha, stroke.form != "rect"
    elif disc := _disc(stroke):
        (color, alpha), is_round = disc, True
    else:
        return []
    return [
        Placement(Spark((width, height), is_round, (color[0] | 7, color[1] | 7, color[2] | 7)), x, y, alpha)
    ]


def mark(stroke: Shape | Blit, widgets: Widgets) -> list[Placement]:
    """What any one stroke becomes, when nothing is known of what it is for."""
    x, y, width, height = stroke.box
    size, alpha, view = (width, height), stroke.alpha, widgets.view(stroke.box)
    if stroke.blend != "normal" or min(view[2:]) <= 0:
        return widgets.as_drawn(stroke)
    if isinstance(stroke, Text):
        return [Placement(Lettering.of(stroke), x, y, alpha)]
    if (
        (disc := _disc(stroke))
        and view[2:] == size
        and width <= _DISC
        and max(disc[0]) >= (60 if disc[1] < 240 else 200)
        and disc[1] >= 24
    ):
        (red, green, blue), is_loose = disc[0], stroke.layer == "effects" and not stroke.entity
        if is_loose and red >= 220 and 60 <= green <= 215 and blue <= 90 and disc[1] >= 110:
            return [Placement(Fireball(width, (red | 7, green | 15, blue | 15)), x, y, disc[1])]
        return [Placement(Disc(width, disc[0], disc[1] | 7), x, y)]
    if isinstance(stroke, Blit):
        return widgets.as_drawn(stroke)
    if _is_bar(stroke):
        bar = [Placement(Panel(sort, size, stroke.color), x, y, alpha) for sort in ("track", "level")]
        return bar[: 1 if max(stroke.color) < 110 else 2]
    if stroke.form == "rect" and stroke.width and height <= 14:
        return widgets.as_drawn(stroke)  # the border of a bar, which a wider line would fill
    is_ring = stroke.form == "circle" and stroke.layer == "effects" and view[2:] == size
    least = _HALO if stroke.entity and max(stroke.color) >= 200 else _RING
    if is_ring and 0 < stroke.width <= 6 and least <= width == height <= _DISC:
        return [Placement(Ring(width, stroke.color, stroke.width), x, y, alpha)]
    is_rule = stroke.form == "line" and min(size) == 1 and 2 * max(size) > min(widgets.window[2:])
    if is_rule and greyness(stroke.color) > 0.5 and max(stroke.color) < 200:  # of a grid
        return [each._replace(alpha=min(each.alpha, _RULED)) for each in widgets.as_drawn(stroke)]
    if stroke.width or stroke.form in ("line", "arc"):
        return [Placement(Line(moved(stroke, x, y), view, stroke.layer == "effects"), x, y, alpha)]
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
    (left, top, width, height), (x, y, across, down) = track, box
    return (
        0 <= x - left <= 3 and top <= y <= top + height - down and across <= width and 2 * down >= height - 2
    )
