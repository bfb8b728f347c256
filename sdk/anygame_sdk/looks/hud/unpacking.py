"""Strokes that reached the window by way of another surface, recovered from its pixels."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, BakedBackdrop, Blit, Box, Picture, Rgb, Shape, Text
from anygame_sdk.frame.boxes import stretched
from anygame_sdk.frame.cutouts import extent
from anygame_sdk.frame.picture import without_hidden_colors, words_of
from anygame_sdk.looks.arrays import islands
from anygame_sdk.looks.finishes.masks import as_image, thickness
from anygame_sdk.looks.hud.boxes import holds, insets

_LARGEST = 1 << 17  # pixels: a larger picture is left whole
_CELL = 8  # pixels: things in a picture that are this far apart are read apart
_MOST_THINGS = 64
_TALLEST = 160  # pixels, of a line of words
_STRAY = 24  # levels by which a pixel of a word may differ from a mix of its ink and its ground


class _Words(NamedTuple):
    picture: Picture
    box: Box
    color: Rgb


class _Sign(NamedTuple):
    """A flat panel with nothing on it but words. Its paints are 0xAABBGGRR."""

    fill: int
    border: int
    border_width: int
    radius: int
    lines: list[_Words]


def unpacked(layer: Sequence[Shape | Blit | BakedBackdrop]) -> list[tuple[int, Shape | Blit]]:
    """Strokes, each with the place in `layer` that it came from."""
    layer, shadows, text = list(layer), set(), None
    later: list[Box] = []  # of texts
    for place, part in reversed(list(enumerate(layer))):
        if text and type(part) is Blit and _shadows(part, text):
            shadows.add(place)
            continue
        text = part if isinstance(part, Text) else None
        if text:
            later.append(text.box)
        elif type(part) is Blit and part.picture.size == part.box[2:]:
            (x, y, _, _), on_it = part.box, (box for box in later[-_MOST_THINGS:] if holds(part.box, box))
            if boxes := tuple((left - x, top - y, *size) for left, top, *size in on_it):
                layer[place] = replace(part, picture=_whole(part.picture, boxes))
    return [
        (place, stroke)
        for place, part in enumerate(layer)
        if place not in shadows
        for stroke in _unpacked(part)
    ]


def _shadows(picture: Blit, text: Text) -> bool:
    """Whether it is what shows of the same glyphs a little way behind `text`, which gets its own shadow."""
    if max(map(abs, insets(text.box, picture.box))) > 8:
        return False
    rgba = picture.picture.pixels
    shown = rgba[..., 3] > 0
    if text.picture.size != picture.picture.size:  # a bolder font's
        return bool(shown.mean() < 0.35 and rgba[shown][:, :3].max(initial=0) < 40)
    return bool(np.mean(shown & (text.picture.pixels[..., 3] == 0)) < 0.1)


@lru_cache(maxsize=32)
def _whole(picture: Picture, texts: tuple[tuple[int, ...], ...]) -> Picture:
    """Without the holes that words leave in it, where only what showed of it was kept."""
    rgba = given = picture.pixels
    for x, y, width, height in texts:
        area = np.s_[y : y + height + 2, max(x - 1, 0) : x + width + 2]
        shown = rgba[area][..., 3] > 0
        if shown.size and not shown.all() and min(shown[0].mean(), shown[-1].mean()) > 0.8:
            rgba = rgba.copy() if rgba is given else rgba
            lefts = np.maximum.accumulate(shown * np.arange(shown.shape[1]), axis=1)
            rgba[area] = np.take_along_axis(rgba[area], lefts[..., None], axis=1)
    return picture if rgba is given else Picture.of(rgba)


def _unpacked(part: Shape | Blit | BakedBackdrop) -> Iterable[Shape | Blit]:
    """A picture of words becomes text, and one of a plain panel with words becomes those. Art stays whole."""
    if isinstance(part, BakedBackdrop):
        return part
    if type(part) is not Blit or part.blend != "normal":
        return (part,)
    if (
        part.picture.size != part.box[2:]
        or max(part.picture.size) < _TALLEST
        or not (things := _things(part.picture))
    ):
        return _read(part)
    x, y, _, _ = part.box
    apart = (
        replace(part, picture=picture, box=(x + left, y + top, *picture.size))
        for picture, left, top in things
    )
    return [stroke for each in apart for stroke in _read(each)]


def _read(part: Blit) -> Iterable[Shape | Blit]:
    if math.prod(part.picture.size) > _LARGEST or min(part.picture.size) < 8:
        return (part,)
    whole, pose = (0, 0, *part.picture.size), (part.rotation, part.flip)

    def text(words: _Words) -> Text:
        placed = part.layer, part.entity, None, stretched(words.box, whole, part.box), part.clip
        return Text(*placed, part.alpha, "normal", words.picture, *pose, "", words.color)

    def panel(paint: int, width: int, radius: int) -> Shape:
        alpha = (paint >> 24) * part.alpha // 255
        return rect(part.box, _color(paint), alpha, width, radius, part.clip)

    if lines := _lines_of(part.picture):
        return map(text, lines)
    if (sign := _sign_of(part.picture)) is None:
        return (part,)
    border = [panel(sign.border, sign.border_width, sign.radius)] if sign.border_width else []
    return panel(sign.fill, 0, sign.radius), *border, *map(text, sign.lines)


def rect(box: Box, color: Rgb, alpha: int, width: int = 0, radius: int = 0, clip: Box | None = None) -> Shape:
    corners = box[:2], (box[0] + box[2], box[1] + box[3])
    geometry = corners, width, (radius,) * 4, ()
    return Shape("hud", None, None, box, clip, alpha, "normal", "rect", color, *geometry, False, (1, 1))


def _color(paint: int) -> Rgb:
    return paint & 255, paint >> 8 & 255, paint >> 16 & 255


@lru_cache(maxsize=16)
def _things(picture: Picture) -> list[tuple[Picture, int, int]]:
    """The separate things in a picture that is mostly clear, such as a whole HUD, and their corners."""
    tiles = list((picture.tiles or {}).values())[::5]
    if tiles and all(tile.pixels[..., 3].mean() > 60 for tile in tiles):
        return []
    rgba, found = picture.pixels.copy(), []
    cells = np.asarray(as_image((rgba[..., 3] > 0) * np.uint8(255)).reduce(_CELL)) > 0
    cells[:, 1:-1] |= cells[:, :-2] | cells[:, 2:]  # the words of a line stay together
    boxes = (islands(cells, diagonal=True)[0] * _CELL).tolist()
    for left, top, right, bottom in boxes if 1 < len(boxes) <= _MOST_THINGS else ():
        view = rgba[top:bottom, left:right]
        if area := extent(view[..., 3] > 0):
            found.append((Picture.of(view[area].copy()), left + area[1].start, top + area[0].start))
        view[...] = 0  # boxes may overlap
    return found


@lru_cache(maxsize=512)
def _lines_of(picture: Picture) -> list[_Words]:
    """Nothing unless each line has only thin strokes of one colour, as words have."""
    rgba, lines = picture.pixels, []
    for top, bottom in _rows(rgba[..., 3] > 0):
        if (ink := _ink_of(rgba[top:bottom])) is None:
            return []
        lines.append(_with_margin(rgba[top:bottom], 0, top, ink))
    return lines


def _with_margin(rgba: Array, x: int, y: int, ink: Rgb) -> _Words:
    """As a font leaves above and below its letters."""
    margin = len(rgba) // 5
    glyphs = without_hidden_colors(np.pad(rgba, ((margin, margin), (0, 0), (0, 0))))
    return _Words(Picture.of(glyphs), (x, y - margin, glyphs.shape[1], len(glyphs)), ink)


def _ink_of(rgba: Array) -> Rgb | None:
    solid = rgba[..., 3] > 200
    colors = rgba[solid][:, :3]
    if (
        not len(colors)
        or len(rgba) > _TALLEST
        or np.ptp(colors, axis=0).max() > _STRAY
        or not _is_thin(solid)
    ):
        return None
    return None if np.count_nonzero(rgba[..., 3]) > 6 * len(colors) else _color(int(words_of(rgba)[solid][0]))


def _is_thin(ink: Array) -> bool:
    return thickness(ink * np.uint8(255)) < max(np.count_nonzero(ink.any(axis=1)) / 4.5, 2.5)


@lru_cache(maxsize=128)
def _sign_of(picture: Picture) -> _Sign | None:
    width, height = picture.size
    if width < 40 or height < 16:
        return None
    rgba = picture.pixels
    words = words_of(rgba)
    paints, counts = np.unique(words[::3, ::3], return_counts=True)
    fill, border = int(paints[counts.argmax()]), int(words[0, width // 2])
    if counts.max() < 0.55 * counts.sum() or min(fill, border) >> 24 == 0:
        return None
    rim, radius = int((words[:, width // 2] == fill).argmax()), int((words[0] == border).argmax())
    if rim > 8 or (words[:rim, width // 2] != border).any() or (words[height // 2, [0, -1]] != border).any():
        return None
    edge, side = rim + 1, rim + radius // 2 + 1
    marked = words[edge:-edge, side:-side] != fill
    lines = []
    for top, bottom in _rows(marked):
        area = extent(marked[top:bottom])
        assert area
        box = side + area[1].start, edge + top, area[1].stop - area[1].start, bottom - top
        if (line := _words(rgba[box[1] : box[1] + box[3], box[0] : box[0] + box[2]], fill, box)) is None:
            return None
        lines.append(line)
    return _Sign(fill, border, rim, radius, lines)


def _rows(ink: Array) -> list[list[int]]:
    """The top and bottom of each line, with dots and accents joined to their letters."""
    runs = np.flatnonzero(np.diff(ink.any(axis=1), prepend=False, append=False)).reshape(-1, 2).tolist()
    joined = runs[:1]
    for top, bottom in runs[1:]:
        if top - joined[-1][1] <= 2 or 3 * (joined[-1][1] - joined[-1][0]) < bottom - top:
            joined[-1][1] = bottom
        else:
            joined.append([top, bottom])
    return joined


def _words(rgba: Array, ground: int, box: Box) -> _Words | None:
    """None unless every pixel is a mix of the ground and one ink."""
    both = np.vstack([rgba.reshape(-1, 4), np.array([ground], "<u4").view(np.uint8)])
    mixes = np.frombuffer(Image.fromarray(both[None]).convert("RGBa").tobytes(), np.uint8).reshape(-1, 4)
    changes = mixes[:-1].astype(np.float32) - mixes[-1]
    darkest = int(np.abs(changes).sum(axis=1).argmax())
    ink = changes[darkest]
    shares = ((changes * ink).sum(axis=1) / max(float((ink * ink).sum()), 1)).clip(0, 1)
    alpha = (shares * 255).astype(np.uint8).reshape(rgba.shape[:2])
    if (
        np.abs(changes - shares[:, None] * ink).max() > _STRAY
        or len(rgba) > _TALLEST
        or not _is_thin(alpha > 127)
    ):
        return None
    red, green, blue = color = both[darkest, :3].tolist()
    glyphs = np.dstack([np.full((*alpha.shape, 3), color, np.uint8), alpha])
    return _with_margin(glyphs, box[0], box[1], (red, green, blue))
