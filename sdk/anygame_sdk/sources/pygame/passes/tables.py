"""Turns capture's strokes into a drawing's plain rows."""

from __future__ import annotations

import math
from array import array
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pygame
from pygame import Rect

from anygame_sdk import frame
from anygame_sdk.frame import Array, Rgb
from anygame_sdk.frame import table as forms
from anygame_sdk.frame.rows import Row
from anygame_sdk.frame.strokes import BLENDS, LAYERS
from anygame_sdk.frame.table import PACKED_ROW, ROW, StrokeTable
from anygame_sdk.sources.pygame import native
from anygame_sdk.sources.pygame.passes import replay
from anygame_sdk.sources.pygame.passes.outlines import BLOCKS, OUTLINES, SMOOTH_SHAPES
from anygame_sdk.sources.pygame.pictures import LIGHTING
from anygame_sdk.sources.pygame.strokes import BakedScenery, Stroke

_LAYERS: dict[str | None, int] = {name: number for number, name in enumerate(LAYERS)}
_BLENDS = {pygame.BLEND_PREMULTIPLIED: BLENDS.index("premultiplied")} | {
    getattr(pygame, f"BLEND_{channels}_{flag}"): number
    for number, flag in enumerate(("ADD", "SUB", "MULT", "MIN", "MAX"), 1)
    for channels in ("RGB", "RGBA")
}
_ADD = BLENDS.index("add")
_SMALL = 1 << 14  # pixels
_FAR = 1e9
_MOST_INK = 0.9  # of a picture of text: more than this is a block of colour, in which no words can be read


@dataclass(frozen=True)
class StrokeLabels:
    """What sorting has said of a frame's strokes."""

    layers: Mapping[Stroke, str] = field(default_factory=dict)  # the rest go by their sources
    entities: Mapping[Stroke, int] = field(default_factory=dict)
    materials: Mapping[Stroke, Any] = field(default_factory=dict)  # an index, or a surface of them
    grounds: Mapping[BakedScenery, Sequence[tuple[Stroke, Any]]] = field(
        default_factory=dict
    )  # their materials
    bodies: Collection[Stroke] = ()
    companions: Mapping[Stroke, int] = field(default_factory=dict)  # the entities that effects belong to
    origins: Callable[[Sequence[Stroke]], tuple[Any, ...]] | None = None  # a table's, and its marks


class SurfaceBitmap:
    """A frozen surface's pixels as a drawing has them."""

    def __init__(self, words: Array, solid: bool = False) -> None:
        """`words` are 0xAARRGGBB. With `solid` their alpha is ignored, as it is by blits of light."""
        words = words | np.uint32(0xFF000000) if solid else words
        self.opaque = bool(words[0, 0] >= 0xFF000000 and words.min() >= 0xFF000000)
        self.words = words if self.opaque else words * (words >= 1 << 24)
        self.flat: tuple[int, ...] | None = None  # its red, green, blue and alpha, if it is all one colour
        first = self.words[0, 0]
        if first == self.words[-1, -1] and (self.words[::7] == first).all() and (self.words == first).all():
            self.flat = (int(first >> 16 & 255), int(first >> 8 & 255), int(first & 255), int(first >> 24))
        self._picture: frame.Picture | None = None
        self._legible: bool | None = None

    @property
    def picture(self) -> frame.Picture:
        self._picture = self._picture or frame.Picture.of(as_rgba(self.words))
        return self._picture

    def is_legible(self, color: Rgb) -> bool:
        """Whether what was written on it in `color` stands out from the rest of it."""
        if self._legible is None:
            alpha = self.words >> 24
            ink = (alpha > alpha.max() // 2) & (
                self.words & 0xFFFFFF == color[0] << 16 | color[1] << 8 | color[2]
            )
            self._legible = 0 < int(np.count_nonzero(ink)) <= _MOST_INK * ink.size
        return self._legible


_Pictures = Callable[[SurfaceBitmap], frame.Picture | None]


def bitmap_of(stroke: Stroke) -> SurfaceBitmap:
    """Games make the same label or square afresh in every frame, so equal small pictures share a bitmap."""
    picture, lighting = stroke.picture, stroke.blend in LIGHTING
    assert picture is not None
    if (bitmap := picture.bitmaps.get(lighting)) is None:
        solid = lighting or not picture.surface.get_masks()[3]  # pygame's bytes then have any alpha
        if picture.area > _SMALL or picture.surface.get_colorkey() is not None:
            bitmap = SurfaceBitmap(picture.pixels, lighting)
        elif (data := pygame.image.tobytes(picture.surface, "RGBA")) == data[:4] * picture.area:
            bitmap = _flat_bitmap((1, 1), data[:4], solid)
        else:
            bitmap = _small_bitmap(picture.size, data, solid)
        picture.bitmaps[lighting] = bitmap
    return bitmap


def _from_rgba(size: tuple[int, int], data: bytes, solid: bool) -> SurfaceBitmap:
    rgba = np.frombuffer(data, ">u4").reshape(size[::-1])
    return SurfaceBitmap(rgba >> 8 | rgba << 24, solid)


_small_bitmap, _flat_bitmap = lru_cache(256)(_from_rgba), lru_cache(4096)(_from_rgba)


def as_rgba(words: Array) -> Array:
    """0xAARRGGBB words as red, green, blue and alpha bytes."""
    return native.channels((words << 8 | words >> 24).astype(">u4"))


def members(ground: BakedScenery, labels: StrokeLabels) -> tuple[list[Stroke], dict[Stroke, Any]]:
    """A backdrop's strokes, with the backdrops among them opened, and their materials."""
    strokes: list[Stroke] = []
    materials = dict(labels.grounds.get(ground, ()))
    for stroke in ground.strokes:
        if stroke.ground is None:
            strokes.append(stroke)
            continue
        inner, inner_materials = members(stroke.ground, labels)
        for each in inner:
            strokes.append(each.placed(Rect((0, 0), stroke.ground.size), stroke.rect, stroke.shown, 0))
            materials[strokes[-1]] = inner_materials.get(each)
    return strokes, materials


def tabulate(
    strokes: Iterable[Stroke],
    labels: StrokeLabels,
    layers: tuple[str, ...],
    pictures: _Pictures,
    backdrops: Callable[[BakedScenery, StrokeLabels], Sequence[StrokeTable]],
) -> StrokeTable:
    """The table of `layers`. `pictures` may give None, or only part of a bitmap, which then has no words."""
    data, numbers, pack = bytearray(), array("d"), PACKED_ROW.pack
    pieces: dict[Any, int] = {}
    words: list[str] = []
    drawn: list[Stroke] = []  # for each row
    blits: dict[Any, tuple[Any, ...] | None] = {}
    for stroke in strokes:
        layer = _LAYERS[labels.layers.get(stroke) or stroke.source.prior] if layers else 0
        material = labels.materials.get(stroke)
        if not layer and (known := stroke.row) is not None and known[0] == material:
            data += known[1]
            numbers += known[2]
            drawn.append(stroke)
            continue
        if (row := row_of(stroke, pictures, blits)) is None:
            continue
        form, flags, blend, color, alpha, box, own, piece, said = row
        flags |= forms.BODY * (stroke in labels.bodies)
        entity = labels.entities.get(stroke) or labels.companions.get(stroke, 0)
        for each in backdrops(stroke.ground, labels) if stroke.ground else (piece,):
            data += pack(
                form, flags, layer, blend, *color, alpha, entity, material if type(material) is int else -1,
                *box, 0 if each is None else pieces.setdefault(each, len(pieces)), len(own),
            )  # fmt: skip
            numbers.extend(own)
            drawn.append(stroke)
        if not layer and piece is None and not stroke.ground:  # plain scenery, which the game often repeats
            stroke.row = material, bytes(data[-ROW.itemsize :]), array("d", own)
        if said:
            words.append(said)
    tame = np.frombuffer(numbers)
    if not np.abs(tame).max(initial=0) <= _FAR:
        tame = np.nan_to_num(tame).clip(-_FAR, _FAR)
    origins = labels.origins(drawn) if labels.origins else ()
    return StrokeTable(layers, np.frombuffer(data, ROW), tame, list(pieces), words, *origins)


def row_of(stroke: Stroke, pictures: _Pictures, blits: dict[Any, Any]) -> Row | None:
    """None if it draws nothing. `blits` remembers pictures, of which a crowd has few sorts."""
    shape, rect, drawn, alpha, color = stroke.shape, stroke.rect, stroke.drawn, stroke.alpha, stroke.color
    x, y, width, height = rect
    if width < 1 or height < 1 or (stroke.clip is not None and not stroke.clip):
        return None
    own: Sequence[float] = ()
    form, flags, piece, words = forms.RECT, 0, None, ""
    if shape in BLOCKS and len(stroke.args) == 1 and stroke.args[0] == (drawn or rect):
        pass
    elif shape is not None and (outline := OUTLINES[shape](*stroke.args)):
        (form, own), flags = outline, forms.SMOOTH if shape in SMOOTH_SHAPES else 0
    elif stroke.ground is not None:
        form, drawn = forms.BACKDROP, Rect((0, 0), stroke.ground.size)
    else:
        if (key := (stroke.picture or stroke, stroke.content, stroke.blend)) not in blits:
            blits[key] = _blit(stroke, pictures)
        if blits[key] is None:
            return None
        form, flags, piece, own, (red, green, blue, strength), words = blits[key]
        color, alpha = (red, green, blue), alpha * strength // 255
    if drawn is not None and drawn != rect and form not in (forms.PICTURE, forms.TEXT):
        flags, own = flags | forms.MOVED, (*drawn, *own)
    if stroke.clip is not None:
        flags, own = flags | forms.CLIPPED, (*stroke.clip, *own)
    blend = _BLENDS.get(stroke.blend, 0) if stroke.blend else _ADD * stroke.added
    return form, flags, blend, color, alpha, (x, y, width, height), own, piece, words


def _blit(stroke: Stroke, pictures: _Pictures) -> tuple[Any, ...] | None:
    """The form, flags, piece, numbers, colour and words of a picture. One of a single colour is a rect."""
    if stroke.picture is None:
        stamp = SurfaceBitmap(replay.stamp(stroke).pixels).picture
        return forms.PICTURE, 0, stamp, (), (0, 0, 0, 255), ""
    bitmap, content = bitmap_of(stroke), stroke.content
    if bitmap.flat:
        return (forms.RECT, 0, None, (), bitmap.flat, "") if bitmap.flat[3] else None
    if (picture := pictures(bitmap)) is None:
        return None
    flags, piece = forms.FLIPPED if content and content.flip else 0, picture
    turn = () if content is None or content.angle is None else (-math.radians(content.angle),)
    lettering = content.lettering if content and stroke.blend not in LIGHTING else None
    if lettering and bitmap.is_legible(lettering.color) and picture == bitmap.picture:
        words = lettering.words.encode(errors="replace").decode()
        return forms.TEXT, flags, piece, turn, (*lettering.color, 255), words
    return forms.PICTURE, flags, piece, turn, (0, 0, 0, 255), ""


_backdrops: WeakKeyDictionary[BakedScenery, tuple[Any, StrokeTable]] = WeakKeyDictionary()


def whole_table(strokes: Iterable[Stroke], labels: StrokeLabels, layers: tuple[str, ...]) -> StrokeTable:
    """The table of all that was drawn, whether or not it showed."""
    return tabulate(strokes, labels, layers, whole_picture, whole_backdrop)


def whole_picture(bitmap: SurfaceBitmap) -> frame.Picture:
    return bitmap.picture


def whole_backdrop(ground: BakedScenery, labels: StrokeLabels) -> list[StrokeTable]:
    known, paints = _backdrops.get(ground), labels.grounds.get(ground)
    if known is None or known[0] is not paints:
        strokes, materials = members(ground, labels)
        known = _backdrops[ground] = paints, whole_table(strokes, StrokeLabels(materials=materials), ())
    return [known[1]]
