"""Which coat each stroke is painted with, given the Cast."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from anygame_sdk.frame import Blit, Material, Rgb, Shape
from anygame_sdk.looks.cast import MaterialArt
from anygame_sdk.looks.finishes.colors import WHITE, lighter, luma, mixed
from anygame_sdk.looks.scenery.finished.figures import HOLE, STAR, Coat
from anygame_sdk.looks.scenery.finished.manners import SceneryManner
from anygame_sdk.looks.scenery.finished.strokes import Fitting, Stroke, is_plain, is_plain_within, is_thin
from anygame_sdk.looks.scenery.finished.tracing import unbacked
from anygame_sdk.looks.settings import SURFACES
from anygame_sdk.looks.settings.palette import at_luma, is_dark, is_neutral, softened

_GRID = 84  # how far from its ground the colour of a grid may be
_DENSE = 160  # alpha, from which a shape may be water
_DASH = 12  # pixels across
_STOUT = 26  # pixels; a marking's material is a zone where it is thicker than this


class Choice(NamedTuple):
    coat: Coat
    as_box: bool = False  # the stroke's whole box is filled
    drifts: bool = False


def coat_of(art: MaterialArt, color: Rgb) -> Coat:
    """`color` stands in for any that `art` lacks."""
    red, green, blue = (min(round(channel * art.shade), 255) for channel in art.color or color)
    from_look = art.source in ("look", "user") and art.role != "backdrop"
    surface = art.art if art.art in SURFACES or from_look else "plain"
    return Coat(surface, art.role, (red, green, blue), art.trim, from_look)


class Coats:
    """`under` is the colour that the game fills its window with, and `filled` the materials of that fill.

    `traced` may give the coat of a large shape that has no material, as those from tracing have none.
    A speck of up to `star` pixels is a star.
    """

    def __init__(
        self,
        manner: SceneryManner,
        materials: Sequence[Material],
        arts: Mapping[str, MaterialArt],
        under: Rgb,
        filled: Sequence[int],
        traced: Callable[[Shape], Coat | None],
        size: tuple[int, int],
        star: int,
    ) -> None:
        self._traced, self._size, self._star = traced, size, star
        self._manner, self._under, self._filled = manner, under, filled
        self._materials = [(material.color, arts.get(material.name)) for material in materials]
        self._choices: dict[object, Choice] = {}

    def of_material(self, index: int) -> Coat:
        """For a source that has no strokes."""
        color, art = self._materials[index]
        return (
            self._mark(color)._replace(alpha=255)
            if art and art.role == "marking"
            else self._area(index, color)
        )

    def choose(self, stroke: Stroke, crowded: bool) -> Choice:
        """In a `crowded` layer, boxes with no material are the weave of a floor."""
        if type(stroke) is Fitting:
            return Choice(stroke.coat)
        if self._star and stroke.material is None and (star := self._speck(stroke)):
            return star
        if isinstance(stroke, Shape):
            stout = min(stroke.box[2], stroke.box[3], stroke.width or _STOUT + 1) > _STOUT
            is_dash = 3 * min(stroke.box[2:]) <= min(max(stroke.box[2:]), 3 * _DASH)
            if is_dash and stroke.material in self._filled and min(*stroke.color, *self._under) > 200:
                return Choice(self._mark(stroke.color))  # white paint, and no gap down to a white window
            key: object = (
                *(stroke.material, stroke.color, stroke.form, stroke.alpha, stroke.blend),
                *(bool(stroke.width), is_thin(stroke), stout, crowded),
            )
            if key not in self._choices:
                if len(self._choices) > 20_000:
                    self._choices.clear()
                self._choices[key] = self._shape(stroke, stout, crowded)
            return self._choices[key]
        art = self._art(stroke.material)
        is_clear = stroke.alpha < 255 or stroke.blend != "normal"
        if art and not is_clear and (art.is_chosen or is_plain_within(stroke, self._size)):
            color = self._materials[stroke.material or 0][0]
            is_among_art = art.source == "game" and art.color is None
            if art.role != "marking" and not is_among_art and (art.source != "game" or is_plain(stroke)):
                return Choice(self._area(stroke.material, color), True, art.drifts)
        return Choice(Coat("plain", "marking", WHITE, alpha=stroke.alpha, blend=_blend(stroke)))

    def unbacked(self, blit: Blit) -> Blit:
        """Without a backing that only matched the window's fill, which is about to change."""
        if blit.picture.tiles is not None or (picture := unbacked(blit.picture, self._under)) == blit.picture:
            return blit
        return replace(blit, picture=picture)

    def _speck(self, stroke: Stroke) -> Choice | None:
        width, height = stroke.box[2:]
        if max(width, height) > self._star or abs(width - height) > 1 or stroke.blend != "normal":
            return None
        red, green, blue = (channel | 31 for channel in getattr(stroke, "color", WHITE))
        return Choice(Coat(STAR, "marking", (red, green, blue), alpha=stroke.alpha | 31), True)

    def _art(self, index: int | None) -> MaterialArt | None:
        return self._materials[index][1] if index is not None and index < len(self._materials) else None

    def _shape(self, shape: Shape, stout: bool, crowded: bool) -> Choice:
        art = self._art(shape.material)
        if shape.alpha < 240 or shape.blend != "normal":
            if (
                stout
                and shape.alpha >= _DENSE
                and shape.material is not None
                and (coat := self._traced(shape))
            ):
                return Choice(coat)
            color = self._manner.finish.tone(shape.color) if shape.blend == "normal" else shape.color
            return Choice(Coat("plain", "marking", color, alpha=shape.alpha, blend=_blend(shape)))
        is_outline = bool(shape.width) and shape.form != "line"
        if art is None and crowded and shape.form == "rect" and not is_outline:
            return Choice(Coat("felt", "ground", softened(shape.color)))
        if art and art.role == "marking" and art.color not in (None, self._materials[shape.material or 0][0]):
            return Choice(Coat("plain", "marking", self._manner.finish.tone(art.color or shape.color)))
        if art and art.role == "marking" and not stout:
            under = art.trim or self._under
            is_quiet = art.hollow and is_neutral(shape.color) and (is_neutral(under) or is_dark(under))
            return Choice(self._mark(_quieted(shape.color, under) if is_quiet else shape.color, under))
        if art is None and stout and not is_outline and (coat := self._traced(shape)):
            return Choice(coat)
        if art is None or art.role == "marking":
            return Choice(self._area(None, shape.color) if stout else self._mark(shape.color))
        if is_thin(shape):
            if art.hollow and art.role == "backdrop":  # a grid that the game's own fill hid
                return Choice(Coat("plain", "marking", self._manner.finish.light, alpha=7))
            if art.hollow and is_outline and shape.form == "rect":
                return Choice(self._area(shape.material, shape.color), True, art.drifts)
            is_fill = shape.material in self._filled or art.role == "backdrop"
            is_detail = art.role in ("prop", "zone", "hazard") or (is_fill and shape.form != "polygon")
            if is_outline or is_detail:
                return Choice(self._mark(shape.color))
        return Choice(self._area(shape.material, shape.color), False, art.drifts)

    def _area(self, index: int | None, color: Rgb) -> Coat:
        art = self._art(index)
        if index in self._filled and math.dist(color, self._under) < 6 + 90 * (len(self._filled) > 1):
            return HOLE
        if art is None or index is None or art.role == "marking":
            return Coat("plain", "zone", softened(color))
        usual = self._materials[index][0]
        if art.role == "backdrop":
            return (
                HOLE
                if index in self._filled or art.source == "user" or not is_dark(color)
                else Coat("plain", "ground", softened(color))
            )
        coat = coat_of(art, usual)
        if coat.surface in ("cloud", "glow"):  # its highlights would each get a rim
            return coat
        red, green, blue = (
            min(max(own + 4 * round((now - was) / 5), 0), 255)
            for own, now, was in zip(coat.color, color, usual, strict=True)
        )
        return coat._replace(color=(red, green, blue))

    def _mark(self, color: Rgb, under: Rgb | None = None) -> Coat:
        """A faint line stays faint whatever the floor has become, and a bold one keeps its colour."""
        under = under or self._under
        manner, apart = self._manner, math.dist(color, under)
        is_faint = 6 < apart < 110 and (is_neutral(color) or is_dark(color) or apart < 60)
        if manner.glows and (is_faint or luma(color) < 0.2 > max(color) / 600):
            return Coat("plain", "marking", manner.edge(color), alpha=round(min(50 + apart / 2, 150)))
        if is_faint:
            if luma(color) > luma(under):
                return Coat(
                    "plain", "marking", mixed(lighter(color, 0.9), WHITE, 0.5), alpha=round(26 + 0.55 * apart)
                )
            alpha = round(12 + 0.45 * apart if luma(under) > 0.7 else 50 + apart)
            return Coat("plain", "marking", mixed(color, manner.finish.outline, 0.7), alpha=alpha)
        toned = manner.finish.tone(color)
        if is_dark(under) and luma(color) > luma(under) + 0.05:  # the floor is lighter than it was
            return Coat("plain", "marking", at_luma(toned, 0.3 + 0.7 * luma(toned)), alpha=236)
        if is_neutral(color) and luma(color) < 0.55:
            return Coat("plain", "marking", mixed(toned, manner.finish.outline, 0.3), alpha=185)
        return Coat("plain", "marking", mixed(toned, manner.finish.light, 0.1), alpha=236)


def _quieted(color: Rgb, under: Rgb) -> Rgb:
    """The colour of a grid, brought near enough to its ground to be faint."""
    return mixed(under, color, min(_GRID / max(math.dist(color, under), 1), 1))


def _blend(stroke: Stroke) -> str:
    return "normal" if stroke.blend == "premultiplied" else stroke.blend
