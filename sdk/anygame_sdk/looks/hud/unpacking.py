"""Strokes that reached the window by way of another surface, recovered from its pixels."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, BakedBackdrop, Blit, Box, Picture, Rgb, Shape, Text
from anygame_sdk.frame.boxes import stretched
from anygame_sdk.frame.cutouts import extent
from anygame_sdk.frame.picture import without_hidden_colors, words_of
from anygame_sdk.looks.finishes.masks import thickness

_LARGEST = 1 << 17  # pixels: a larger picture is left whole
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


def unpacked(part: Shape | Blit | BakedBackdrop) -> Iterable[Shape | Blit]:
    """A picture of words becomes text, and one of a plain panel with words becomes those. Art stays whole."""
    if isinstance(part, BakedBackdrop):
        return part
    if type(part) is not Blit or part.blend != "normal" or np.prod(part.picture.size) > _LARGEST:
        return (part,)
    whole, pose = (0, 0, *part.picture.size), (part.rotation, part.flip)

    def text(words: _Words) -> Text:
        placed = part.layer, part.entity, None, stretched(words.box, whole, part.box), part.clip
        return Text(*placed, part.alpha, "normal", words.picture, *pose, "", words.color)

    def panel(paint: int, width: int, radius: int) -> Shape:
        alpha = (paint >> 24) * part.alpha // 255
        return rect(part.box, _color(paint), alpha, width, radius, part.clip)

    if min(part.picture.size) > 7 and (ink := _ink_of(part.picture)):
        return (text(_Words(part.picture, whole, ink)),)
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


@lru_cache(maxsize=512)
def _ink_of(picture: Picture) -> Rgb | None:
    """The colour of a picture that has only thin strokes of one colour, as words have."""
    rgba = picture.pixels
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
    ends = np.flatnonzero(np.diff(marked.any(axis=1), prepend=False, append=False)).reshape(-1, 2)
    lines = []
    for top, bottom in _joined(ends.tolist()):
        area = extent(marked[top:bottom])
        assert area
        box = side + area[1].start, edge + top, area[1].stop - area[1].start, bottom - top
        if (line := _words(rgba[box[1] : box[1] + box[3], box[0] : box[0] + box[2]], fill, box)) is None:
            return None
        lines.append(line)
    return _Sign(fill, border, rim, radius, lines)


def _joined(runs: list[list[int]]) -> list[list[int]]:
    """Runs of rows, with dots and accents joined to their letters."""
    joined = runs[:1]
    for top, bottom in runs[1:]:
        if top - joined[-1][1] <= 2:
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
    margin = len(rgba) // 5  # as a font leaves above and below
    glyphs = np.zeros((len(rgba) + 2 * margin, box[2], 4), np.uint8)
    glyphs[margin : margin + len(rgba)] = both[darkest]
    glyphs[margin : margin + len(rgba), :, 3] = alpha
    red, green, blue = both[darkest, :3].tolist()
    return _Words(
        Picture.of(without_hidden_colors(glyphs)),
        (box[0], box[1] - margin, box[2], len(glyphs)),
        (red, green, blue),
    )
