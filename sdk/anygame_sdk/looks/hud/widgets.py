"""Widgets: what a stroke, or a few of them, become. Each is drawn once, and its pictures are kept."""

from __future__ import annotations

import math
import time
from typing import NamedTuple, Protocol

from anygame_sdk.frame import Blit, Box, Shape
from anygame_sdk.frame.picture import TILE
from anygame_sdk.looks import draw_list
from anygame_sdk.looks.draw_list import Bitmap
from anygame_sdk.looks.hud.boxes import holds, widened
from anygame_sdk.looks.hud.canvas import Pieces, faded, size_of
from anygame_sdk.looks.hud.marks import Flat, moved
from anygame_sdk.looks.hud.pictures import Pasted
from anygame_sdk.looks.hud.skins import Skin
from anygame_sdk.recent import Recent

_ROOM = 24 << 20  # bytes
_BEYOND = 64  # pixels outside the window, within which a shape is drawn whole


class Widget(Protocol):
    """A hashable value that says all that its pictures depend on, but not where they lie."""

    def draw(self, skin: Skin) -> Pieces: ...


class Placement(NamedTuple):
    widget: Widget
    x: int
    y: int
    alpha: int = 255


class Widgets:
    """Draws widgets in `skin`, for a window of `size`."""

    def __init__(self, skin: Skin, size: tuple[int, int]) -> None:
        self.skin, self.window = skin, (0, 0, *size)
        self.seconds = math.inf  # left for drawing what is new
        self.waiting = 0  # counts each time that a widget is put off for want of time
        self._drawn = Recent[tuple[type, Widget, int], Pieces](_ROOM)

    def pieces(self, widget: Widget, alpha: int = 255, *, may_wait: bool = False) -> Pieces | None:
        """None if it is new, it `may_wait`, and there is no time left for it."""
        key = type(widget), widget, alpha | 7
        if (pieces := self._drawn.get(key)) is None:
            if alpha | 7 < 255:
                whole = self.pieces(widget, may_wait=may_wait)
                pieces = None if whole is None else faded(whole, alpha | 7 if alpha > 3 else 0)
            elif may_wait and self.seconds <= 0:
                self.waiting += 1
            else:
                began = time.perf_counter()
                pieces = widget.draw(self.skin)
                self.seconds -= time.perf_counter() - began
            if pieces is not None:
                self._drawn.put(key, pieces, size_of(pieces))
        return pieces

    def blits(self, placements: list[Placement], strokes: list[Shape | Blit]) -> list[draw_list.Blit]:
        """What `strokes` became, or if that must wait, the strokes as the game drew them."""
        drawn = [(each, self.pieces(each.widget, each.alpha, may_wait=bool(strokes))) for each in placements]
        if any(pieces is None for _, pieces in drawn):
            plain = [each for stroke in strokes for each in self.as_drawn(stroke)]
            drawn = [(each, self.pieces(each.widget, each.alpha)) for each in plain]
        blits = [(bitmap, (at.x + x, at.y + y)) for at, pieces in drawn for bitmap, (x, y) in pieces or ()]
        if strokes and (clip := strokes[0].clip) and not holds(clip, strokes[0].box):
            return clipped(blits, clip)
        return blits

    def as_drawn(self, stroke: Shape | Blit) -> list[Placement]:
        x, y, width, height = stroke.box
        alpha = stroke.alpha if stroke.blend in ("normal", "premultiplied") else 255
        if isinstance(stroke, Shape):
            view = self.view(stroke.box)
            return [Placement(Flat(moved(stroke, x, y), view), x, y, alpha)] if min(view[2:]) > 0 else []
        picture = stroke.picture
        if picture.tiles is None or picture.size != (width, height):
            is_vast = width * height > 16 * self.window[2] * self.window[3]
            return [] if is_vast else [Placement(Pasted(picture, (width, height), stroke.blend), x, y, alpha)]
        return [
            Placement(Pasted(tile, tile.size, stroke.blend), x + left, y + top, alpha)
            for (left, top), tile in picture.tiles.items()
            if -TILE < x + left < self.window[2] and -TILE < y + top < self.window[3]
        ]

    def view(self, box: Box) -> Box:
        """The part of `box` that needs drawing, from its top left."""
        if holds(widened(self.window, max(_BEYOND, min(*box[2:], 512))), box):
            return 0, 0, box[2], box[3]
        left, top = max(-box[0], 0), max(-box[1], 0)
        return (
            left,
            top,
            min(box[2], self.window[2] - box[0]) - left,
            min(box[3], self.window[3] - box[1]) - top,
        )


def clipped(blits: list[draw_list.Blit], clip: Box) -> list[draw_list.Blit]:
    kept = []
    for bitmap, (x, y) in blits:
        left, top = max(clip[0] - x, 0), max(clip[1] - y, 0)
        part = bitmap.pixels[top : max(clip[1] + clip[3] - y, 0), left : max(clip[0] + clip[2] - x, 0)]
        if part.size:
            whole = part.shape == bitmap.pixels.shape
            kept.append((bitmap if whole else Bitmap(part.copy(), bitmap.blend), (x + left, y + top)))
    return kept
