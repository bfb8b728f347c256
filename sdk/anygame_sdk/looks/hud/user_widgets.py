"""Draws a HUD's and the effects' widgets with the user's files, or else in the colours of those."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from anygame_sdk.frame import Array, Blit, Rgb, Shape
from anygame_sdk.looks import draw_list
from anygame_sdk.looks.art.fitting import bgra
from anygame_sdk.looks.art.inlaying import FAINT, inlaid
from anygame_sdk.looks.art.values import ArtFile, UserArt
from anygame_sdk.looks.draw_list import Bitmap
from anygame_sdk.looks.finishes import Finish
from anygame_sdk.looks.finishes.colors import darker, luma, mixed
from anygame_sdk.looks.hud import user_art
from anygame_sdk.looks.hud.canvas import Pieces
from anygame_sdk.looks.hud.marks import Disc, Fireball, Flat, Spark, filled
from anygame_sdk.looks.hud.menus import Spotlight
from anygame_sdk.looks.hud.panels import Panel
from anygame_sdk.looks.hud.skins import Skin
from anygame_sdk.looks.hud.weather import Cloud, Mist, Speck
from anygame_sdk.looks.hud.widgets import Placement, Widget, Widgets
from anygame_sdk.looks.settings.palette import at_luma, softened
from anygame_sdk.looks.user_cels import Dye, portrait
from anygame_sdk.looks.user_shapes import UserShapes

_BURST = 160  # pixels a side, at which a burst is painted once
_LEAST_SPARK = 4  # pixels, below which a particle has no shape
_LEAST_FRAMED = 10  # pixels across a bar
_PUFF = 48  # pixels across, up to which a cloud is smoke
_QUIET = 100  # the alpha up to which a long line has been made faint


class UserWidgets(Widgets):
    """With no `art`, it is the same as Widgets."""

    def __init__(self, skin: Skin, size: tuple[int, int], art: UserArt) -> None:
        super().__init__(skin, size)
        skin.art, self.shapes = art, UserShapes(art, skin.finish, size)
        self._has_art, self._ground = bool(art.files), user_art.ground_of(art)
        self._panel = user_art.panel_file(skin, "panel")
        self._spark, self._burst = (user_art.file_for(art, "icon", name) for name in ("spark", "burst"))
        if color := user_art.middle_of(self._panel) if self._panel else self._ground:
            greys = (
                at_luma(softened(color), luma(grey)) if luma(grey) < 0.7 else grey for grey in skin.greys
            )
            skin.greys = tuple(greys)  # type: ignore[misc]

    def pieces(self, widget: Widget, alpha: int = 255, *, may_wait: bool = False) -> Pieces | None:
        own = self._own(widget) if self._has_art else widget
        return () if own is None else super().pieces(own, alpha, may_wait=may_wait)

    def blits(self, placements: list[Placement], strokes: list[Shape | Blit]) -> list[draw_list.Blit]:
        if self._ground:
            placements = [_inlaid(each, self._ground) for each in placements]
        return super().blits(placements, strokes)

    def _own(self, widget: Widget) -> Widget | None:
        """None for the game's weather and the look's sunburst, which the user's backdrop has no need of."""
        is_star = isinstance(widget, Speck) and widget.sort == "star"
        is_cloud = isinstance(widget, Cloud) and widget.size[0] > _PUFF
        if self._ground and (is_star or is_cloud or isinstance(widget, (Mist, Spotlight))):
            return None
        if self._spark and isinstance(widget, Spark) and min(widget.size) >= _LEAST_SPARK:
            return Particle(self._spark, widget.size, widget.color)
        is_blast = isinstance(widget, Disc) and widget.alpha > 200 and _is_fiery(widget.color)
        if self._burst and isinstance(widget, (Fireball, Disc)) and (is_blast or type(widget) is Fireball):
            return Burst(self._burst, widget.side)
        if self._panel and isinstance(widget, Panel):
            is_track = widget.sort == "track" and min(widget.size) >= _LEAST_FRAMED * self.skin.scale
            if is_track or (widget.has_marks and widget.sort in ("panel", "button")):
                return Framed(self._panel, widget)
        return widget


class Particle(NamedTuple):
    """The user's picture in a particle's colour, and larger, since it does not fill its square."""

    file: ArtFile
    size: tuple[int, int]
    color: Rgb

    def draw(self, skin: Skin) -> Pieces:
        side = max(self.size) * 5 // 4 + 3
        pixels = _flat(self.file, side) * np.array((*self.color[::-1], 255), np.uint16) // 255
        return ((Bitmap(pixels.astype(np.uint8)), ((self.size[0] - side) // 2, (self.size[1] - side) // 2)),)


class Burst(NamedTuple):
    file: ArtFile
    side: int

    def draw(self, skin: Skin) -> Pieces:
        side = self.side * 9 // 8
        image = _lit(skin.finish, self.file).resize((side, side), Image.Resampling.BILINEAR)
        pixels = np.frombuffer(bytearray(image.tobytes()), np.uint8).reshape(side, side, 4)
        return ((Bitmap(pixels), ((self.side - side) // 2,) * 2),)


class Framed(NamedTuple):
    """The user's panel round a bar, or round marks, whose fill must stay as dark or light as it was."""

    file: ArtFile
    panel: Panel

    def draw(self, skin: Skin) -> Pieces:
        (width, height), fill = self.panel.size, self.panel.fill(skin)
        if self.panel.sort != "track":
            return user_art.panel(self.file, (width, height), fill, self.panel.alpha, skin.scale)
        rim, middle = round(4 * skin.scale), user_art.middle_of(self.file)
        frame = user_art.panel(self.file, (width + 2 * rim, height + 2 * rim), middle, 255, skin.scale)
        well = filled(mixed(fill, darker(middle, 0.6), 0.3), (0, 0, width, height))
        return (*((bitmap, (x - rim, y - rim)) for bitmap, (x, y) in frame), *well)


def _inlaid(placement: Placement, ground: Rgb) -> Placement:
    """A rule that was faint on the game's own ground is as faint on the user's, and no more."""
    line = placement.widget
    if not (isinstance(line, Flat) and placement.alpha <= _QUIET and line.shape.blend == "normal"):
        return placement
    if not line.shape.width or max(line.shape.box[2:]) < 100:
        return placement
    color, alpha = inlaid(line.shape.color, ground, FAINT)
    return placement._replace(widget=line._replace(shape=replace(line.shape, color=color)), alpha=alpha)


def _is_fiery(color: Rgb) -> bool:
    return color[0] >= 220 and color[2] <= 110


@lru_cache(maxsize=64)
def _flat(file: ArtFile, side: int) -> Array:
    square = ImageOps.pad(file.image().crop(file.box).convert("RGBa"), (side, side), Image.Resampling.HAMMING)
    return bgra(square.convert("RGBA"))


@lru_cache(maxsize=4)
def _lit(finish: Finish, file: ArtFile) -> Image.Image:
    return Image.frombytes("RGBa", (_BURST, _BURST), portrait(finish, file, _BURST, Dye(), False).tobytes())
