"""What casting and painting both read from a frame's scenery strokes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from anygame_sdk.frame import Array, Blit, Box, Rgb, Shape
from anygame_sdk.frame.drawing import BakedBackdrop
from anygame_sdk.frame.picture import MAX_UNTILED, Picture, words_of
from anygame_sdk.looks.arrays import counts_within, islands
from anygame_sdk.looks.scenery.finished.figures import Coat, Placed, SceneryFigure

Stroke = Shape | Blit

THIN = 7  # pixels; a line narrower than this is a marking
_BAND = 64  # the bands of a gradient are nearer in colour than this
_SCAN = 10  # pixels; lines this close, over a fill, may be a gradient with gaps
_FAINT = 40  # levels; marks that differ from their tile by less are only its grain
_RULED = 18  # pixels; a smaller tile with few colours is pixel art
_PLAIN: dict[str, tuple[Rgb, Rgb] | None] = {}  # by hash, so that no picture is kept alive


class Fill(NamedTuple):
    """What a game covered a whole surface with: one colour, or a gradient."""

    end: int  # the index of the first stroke after it
    top: Rgb
    bottom: Rgb
    materials: tuple[int, ...]


@dataclass(slots=True, unsafe_hash=True)
class Fitting(Shape):
    """A shape that the game did not draw."""

    coat: Coat


@lru_cache(maxsize=4096)
def fitting(box: Box, coat: Coat, line: int = 0, radius: int = 0, form: str = "rect") -> Fitting:
    corners = box[:2], (box[0] + box[2], box[1] + box[3])
    placing = "scenery", None, None, box, None, 255, "normal"
    return Fitting(*placing, form, coat.color, corners, line, (radius,) * 4, (), False, (1, 1), coat)


def grown(box: Box, by: int) -> Box:
    return box[0] - by, box[1] - by, box[2] + 2 * by, box[3] + 2 * by


def bounds(strokes: Sequence[Stroke]) -> Box:
    left, top = (min(s.box[i] for s in strokes) for i in (0, 1))
    right, bottom = (max(s.box[i] + s.box[i + 2] for s in strokes) for i in (0, 1))
    return left, top, right - left, bottom - top


def is_within(inner: Box, outer: Box, slack: int = 2) -> bool:
    (x, y, width, height), (left, top, across, down) = inner, outer
    return (
        left - slack <= x <= left + across - width + slack and top - slack <= y <= top + down - height + slack
    )


def opened(parts: Sequence[BakedBackdrop]) -> list[Stroke]:
    """All that is on one baked canvas, measured from its own top left."""
    whole = 0, 0, *parts[0].box[2:]
    return [stroke for part in parts for stroke in replace(part, box=whole, view=whole)]


def plain_colors(picture: Picture) -> tuple[Rgb, Rgb] | None:
    """The top and bottom colours of a picture that is only a box, ruled or not, or a gradient."""
    if picture.hash not in _PLAIN:
        if len(_PLAIN) > 4096:
            _PLAIN.clear()
        _PLAIN[picture.hash] = _plain_colors(picture)
    return _PLAIN[picture.hash]


def is_plain(stroke: Stroke) -> bool:
    """Whether it is a shape, or a picture that is not art."""
    return isinstance(stroke, Shape) or plain_colors(stroke.picture) is not None


def is_plain_within(stroke: Stroke, size: tuple[int, int]) -> bool:
    """The same of as much of it as lies on a surface of `size`, which may be all that a clip has kept."""
    if isinstance(stroke, Shape) or is_plain(stroke):
        return True
    x, y, width, height = stroke.box
    shown = max(-y, 0), min(size[1] - y, height), max(-x, 0), min(size[0] - x, width)
    is_cut = shown != (0, height, 0, width) and stroke.picture.size == (width, height)
    return is_cut and width * height <= MAX_UNTILED and _has_few_inks(stroke.picture)


@lru_cache(maxsize=256)
def _has_few_inks(picture: Picture) -> bool:
    """Whether all that is not clear is one box of up to three colours."""
    shown = picture.pixels[..., 3] > 0
    inks = words_of(picture.pixels)[shown.any(axis=1)][:, shown.any(axis=0)]
    return 0 < inks.size < shown.size and inks.min() >= 255 << 24 and len(np.unique(inks)) <= 3


def _ruled_color(pixels: Array) -> Rgb | None:
    """The colour of a box that has only thin lines ruled across it, as for bricks, or flecks all over it."""
    is_platform = pixels.shape[1] >= 3 * len(pixels)
    if is_platform and (whole := pixels[..., 3].min(axis=0) > 0).sum() >= len(pixels):
        pixels = np.ascontiguousarray(pixels[:, whole])  # a clip lacks the pixels that never showed
    words, most = words_of(pixels), 3 + is_platform  # inks; a platform may have a rim too
    if len(set(words.ravel()[:: words.size // 61 + 1].tolist())) > most:  # most art is told at once
        return None
    is_hidden = pixels[..., 3] == 0
    inks, counts = np.unique(words[~is_hidden], return_counts=True)
    if is_hidden.mean() > 0.05 or len(inks) > most or inks[0] < 255 << 24 or counts.max() < 0.55 * words.size:
        return None
    lines = words != inks[counts.argmax()]
    touched = [lines.any(axis=axis) for axis in (0, 1)]
    is_ruled = len(inks) > 1 and all(np.ptp(np.flatnonzero(each)) > 0.7 * len(each) for each in touched)
    is_ruled = is_ruled and max(lines.mean(axis=axis).max() for axis in (0, 1)) > 0.7
    is_simple = len({row.tobytes() for row in lines}) <= 5 and counts_within(lines, 2).max() < 25
    red, green, blue, _ = int(inks[counts.argmax()]).to_bytes(4, "little")
    bold = np.abs(pixels[..., :3] - np.array((red, green, blue), np.int16)).max(axis=2) > _FAINT
    is_texture = (is_ruled and is_simple) or (len(inks) > 1 and _is_flecked(bold))
    return (red, green, blue) if is_texture else None


def _is_flecked(marks: Array) -> bool:
    """Whether `marks` repeat, or are small ones, apart from any band right across. A sign is neither."""
    flecks = marks[marks.mean(axis=1) < 0.9][:, marks.mean(axis=0) < 0.9]
    if not flecks.any():
        return True
    height, width = marks.shape
    if width >= 3 * height:  # a platform
        return bool(np.ptp(np.flatnonzero(flecks.any(axis=0))) > 0.6 * width)
    if any(
        (marks[:, by:] != marks[:, :-by]).mean() < 0.1 * marks.mean()
        for by in range(4, min(width // 2, 48) + 1)
    ):
        return True
    areas = islands(flecks, diagonal=True)[1]
    return len(areas) >= 2 and areas.max() < 0.03 * marks.size


def _plain_colors(picture: Picture) -> tuple[Rgb, Rgb] | None:
    pixels, (width, height) = picture.pixels, picture.size
    if (
        min(width, height) >= _RULED - 8 * (width >= 3 * height)
        and width * height <= MAX_UNTILED
        and (color := _ruled_color(pixels))
    ):
        return color, color
    inner = pixels[height // 8 : height - height // 8 : height // 48 + 1, width // 8 : width - width // 8]
    sample = inner[:, :: width // 48 + 1].astype(np.int16)
    rows = sample[:, sample.shape[1] // 2]
    is_level = (np.abs(sample - rows[:, None]).max(axis=2) < 4).mean() > 0.97
    if not is_level or sample[..., 3].min() < 255 or pixels[0, 0, 3] < 255:
        return None
    top, bottom = (tuple(row[:3].tolist()) for row in (rows[0], rows[-1]))
    return (top, bottom) if np.abs(np.diff(rows, axis=0)).max(initial=0) < 14 else None


def find_fill(strokes: Sequence[Stroke], size: tuple[int, int]) -> Fill | None:
    """The last fill of a surface of `size`. It hides every stroke before it."""
    (width, height), fill = size, None
    for index in [i for i, s in enumerate(strokes) if s.box[2] >= width and s.box[3] >= height]:
        stroke = strokes[index]
        x, y, across, down = stroke.box
        if x <= 0 and y <= 0 and x + across >= width and y + down >= height and _is_solid(stroke, size):
            colors = (stroke.color,) * 2 if isinstance(stroke, Shape) else plain_colors(stroke.picture)
            if colors:
                fill = Fill(index + 1, *colors, () if stroke.material is None else (stroke.material,))
    start = fill.end if fill else 0
    bands = _bands(strokes, start, size, 1) or _bands(strokes, start, size, 0)
    if not bands:
        sky = strokes[start] if start < len(strokes) else None
        if isinstance(sky, Blit) and sky.box[2] >= width and sky.box[1] <= 0 and 2 * sky.box[3] > height:
            colors = plain_colors(sky.picture) if _is_solid(sky, size) else None
            if colors and colors[0] != colors[1]:
                return Fill(start + 1, *colors, fill.materials if fill else ())
        return fill
    first, last = sorted((bands[0], bands[-1]), key=lambda band: band.box[1])
    materials = dict.fromkeys(band.material for band in bands if band.material is not None)
    if fill and math.dist(bands[0].box[:2], bands[1].box[:2]) > min(bands[0].box[2:]) + 1:  # it shows through
        return fill._replace(end=start + len(bands), materials=(*fill.materials, *materials))
    return Fill(start + len(bands), first.color, last.color, (*materials, *(fill.materials if fill else ())))


def _is_solid(stroke: Stroke, size: tuple[int, int]) -> bool:
    if stroke.alpha < 255 or stroke.blend != "normal" or (stroke.clip and stroke.clip[2:] < size):
        return False
    return isinstance(stroke, Blit) or stroke.form == "line" or (stroke.form == "rect" and not stroke.width)


def _bands(strokes: Sequence[Stroke], start: int, size: tuple[int, int], axis: int) -> list[Shape]:
    """The gradient that begins at `start` and runs down (1) or across (0) from the surface's edge."""
    bands: list[Shape] = []
    before = None  # the colour before the last band's; stripes come back to it
    for index in range(start, len(strokes)):
        band = strokes[index]
        if not isinstance(band, Shape) or band.box[3 - axis] < size[1 - axis] or not _is_solid(band, size):
            break
        if bands:
            last, pitch = bands[-1], bands[0].box[2 + axis]
            reach = max(pitch + 1, _SCAN if start else 0)
            if abs(band.box[axis] - last.box[axis]) > reach or band.box[2 + axis] > pitch + 2:
                break
            if band.color != last.color:
                if band.color == before:
                    return []
                if math.dist(band.color, last.color) > _BAND:
                    break
                before = last.color
        bands.append(band)
    span = abs(bands[-1].box[axis] - bands[0].box[axis]) + bands[0].box[2 + axis] if bands else 0
    is_graded = len({band.color for band in bands}) > 2  # two colours are two places, as a road and a river
    return bands if is_graded and span > 0.3 * size[axis] else []


def is_thin(stroke: Stroke) -> bool:
    width = stroke.width if isinstance(stroke, Shape) else 0
    return (
        0 < width < THIN
        or min(stroke.box[2:]) < THIN
        or (not width and getattr(stroke, "form", "") == "line")
    )


@lru_cache(maxsize=256)
def _frond(width: int, height: int) -> tuple[tuple[float, float], ...]:
    """The outline of a waving blade that stands in a box."""
    spine = [(width / 2 + 2.5 * math.sin((height - y) / 7), y) for y in (*range(0, height, 3), height)]
    halves = [(width / 2 - 3) * min(0.15 + y / 14, 1) * (1 + 0.14 * math.sin(y / 3.5)) for _, y in spine]
    left, right = (
        [(x + side * half, y) for (x, y), half in zip(spine, halves, strict=True)] for side in (-1, 1)
    )
    return (*left, *right[::-1])


@lru_cache(maxsize=256)
def _puffs(width: int, height: int) -> tuple[tuple[float, float], ...]:
    """The outline of a billowing cloud in a box."""
    turns = np.linspace(0, 2 * np.pi, 84, endpoint=False)
    reach = 0.41 + 0.09 * np.abs(np.sin(3.5 * turns + width))
    xs, ys = width * (0.5 + reach * np.cos(turns)), height * (0.5 + np.minimum(reach * np.sin(turns), 0.34))
    return tuple(zip(xs.tolist(), ys.tolist(), strict=True))


def placed(stroke: Stroke, coat: Coat, *, as_box: bool = False) -> Placed | None:
    """The stroke as a figure in `coat`, or None if it is clipped away. `as_box` fills its whole box."""
    x, y, width, height = stroke.box
    form, line = "rect", 0.0
    detail: object = None
    if as_box:
        pass
    elif coat.surface == "kelp" and height > width:
        form, detail = "polygon", _frond(width + 6, height)
        x, width = x - 3, width + 6
    elif coat[:2] == ("cloud", "prop") and getattr(stroke, "form", "") in ("circle", "ellipse"):
        form, detail = "polygon", _puffs(width, height)
    elif isinstance(stroke, Blit):
        form, detail = "picture", stroke.picture
    elif stroke.form in ("polygon", "line"):
        line, points = max(stroke.width, stroke.form == "line"), stroke.points
        is_straight = len(points) == 2 and (points[0][0] == points[1][0] or points[0][1] == points[1][1])
        if is_straight and line < THIN:
            line = 0.0
        else:
            reach = math.ceil(line / 2) * (line > 4)  # for round ends
            x, y, width, height = x - reach, y - reach, width + 2 * reach, height + 2 * reach
            form, detail = stroke.form, tuple([(px - x, py - y) for px, py in points])
    else:
        form, line = stroke.form, stroke.width
        detail = (
            stroke.angles
            if form == "arc"
            else max(stroke.radii, default=0) or None
            if form == "rect"
            else None
        )
    clip = None
    if stroke.clip:
        left, top = max(stroke.clip[0] - x, 0), max(stroke.clip[1] - y, 0)
        right, bottom = (
            min(stroke.clip[i] + stroke.clip[i + 2] - at, side)
            for i, at, side in ((0, x, width), (1, y, height))
        )
        if left >= right or top >= bottom:
            return None
        if form == "rect" and not line and not detail:
            x, y, width, height = x + left, y + top, right - left, bottom - top
        elif (left, top, right, bottom) != (0, 0, width, height):
            clip = left, top, right, bottom
    return SceneryFigure(coat, form, width, height, line, detail, clip), x, y
