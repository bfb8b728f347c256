"""A looping GIF for chat: a divider sweeps across the play and shows each look in turn."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from anygame_sdk.frame import Array
from anygame_sdk.names import unaccented
from anygame_sdk.share.cut import Cut
from anygame_sdk.share.pairs import both_sides
from anygame_sdk.share.views import View
from anygame_sdk.sizes import Size

_MAX_SIDE, _MIN_SIDE = 640, 32
_MAX_LOOKS = 4
_STEP_MS = 50
#: Where the divider rests during one look's turn, as (share of the turn, share of the width).
_SWEEP = ((0.0, 1.0), (0.16, 0.4), (0.44, 0.4), (0.56, 0.0), (0.82, 0.0), (1.0, 1.0))
_OPENING = 0.2  # the first frame, which is all that some apps show, has both sides
_NOISE = 10  # levels: a pixel that changes by less keeps its colour, and so costs nothing
_BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]])
_DITHER = 6  # levels from the darkest to the lightest cell of that pattern
_INK, _ACCENT = (14, 15, 20), (255, 200, 87)


def gif_seconds(cut: Cut, looks: int) -> float:
    """Play loops if it is too short for the divider to show every look."""
    looks = min(looks, _MAX_LOOKS)
    return min(max(cut.seconds, 2.0 * looks), max(6.0, 3.0 * looks))


def write_gif(
    path: Path, cut: Cut, looks: Sequence[View], start: int, max_bytes: int, report: Callable[[float], None]
) -> Size:
    """Write the play from the place `start`, as large as `max_bytes` allows. Returns its size."""
    side = min(max(cut.size), _MAX_SIDE)
    while True:
        width, height = (max(round(each * side / max(cut.size)), 1) for each in cut.size)
        frames = _frames(cut, looks[:_MAX_LOOKS], start, (width, height), report)
        first = next(frames)
        first.save(path, "GIF", save_all=True, append_images=frames, duration=_STEP_MS, loop=0)
        if (written := path.stat().st_size) <= max_bytes or side <= _MIN_SIDE:
            return first.size
        side = max(int(side * 0.94 * math.sqrt(max_bytes / written)), _MIN_SIDE)


def _frames(
    cut: Cut, looks: Sequence[View], start: int, size: Size, report: Callable[[float], None]
) -> Iterator[Image.Image]:
    count = round(gif_seconds(cut, len(looks)) * 1000 / _STEP_MS)
    turns = _OPENING + np.arange(count) * len(looks) / count

    def picture(step: int) -> Array:
        look = looks[int(turns[step]) % len(looks)]
        place = bisect_right(cut.starts, (cut.starts[start] + step * _STEP_MS) % cut.starts[-1]) - 1
        return _divided(*both_sides(cut, look, place, size), _divider(turns[step] % 1), look.name)

    for turn in range(len(looks) + 1):  # each look has a palette of its own
        steps = np.flatnonzero(turns.astype(int) == turn).tolist()
        pictures = [picture(step) for step in steps]
        palette, held = _palette(pictures), pictures[0].astype(np.int16)
        rows, columns = np.indices(held.shape[:2]) % 4
        dither = np.rint((_BAYER[rows, columns, None] / 15 - 0.5) * _DITHER).astype(np.int16)
        for step, fresh in zip(steps, pictures, strict=True):
            report(step / count)
            red, green, blue = np.moveaxis(np.abs(fresh - held) >= _NOISE, -1, 0)
            np.copyto(held, fresh, where=(red | green | blue)[..., None])
            dithered = Image.fromarray((held + dither).clip(0, 255).astype(np.uint8))
            yield dithered.quantize(palette=palette, dither=Image.Dither.NONE)


def _palette(pictures: Sequence[Array]) -> Image.Image:
    """255 colours, which leaves one to mean "as before"."""
    sample = np.concatenate([picture[::2, ::2] for picture in pictures[:: max(len(pictures) // 6, 1)]])
    return Image.fromarray(sample).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2000)


def _divider(share: float) -> float:
    after = next(index for index, (when, _) in enumerate(_SWEEP) if when > share)
    (begin, origin), (end, goal) = _SWEEP[after - 1 : after + 1]
    return origin + (goal - origin) * (1 - math.cos(math.pi * (share - begin) / (end - begin))) / 2


def _divided(before: Array, after: Array, divider: float, name: str) -> Array:
    height, width, _ = before.shape
    x = round(divider * width)
    picture = np.concatenate([after, _caption(width, name, right=True)])
    picture[:, :x] = np.concatenate([before, _caption(width, "Game", right=False)])[:, :x]
    if 0 < x < width:
        picture[:height, max(x - 2, 0) : x + 2] = _INK
        picture[:, x - 1 : x + 1] = 255
    return picture


@lru_cache(maxsize=2 * _MAX_LOOKS)
def _caption(width: int, name: str, *, right: bool) -> Array:
    """A band to go under the picture, where it hides none of the game's HUD."""
    unit = max(round(width / 40), 10)
    band = Image.new("RGB", (width, 2 * unit), _INK)
    place, anchor = ((width - 0.8 * unit, unit), "rm") if right else ((0.8 * unit, unit), "lm")
    color = _ACCENT if right else "white"
    ImageDraw.Draw(band).text(place, _drawable(name), color, ImageFont.load_default(unit), anchor)
    return np.asarray(band)


def _drawable(name: str) -> str:
    """Pillow's own font has little more than ASCII."""
    text = unaccented(name)
    if not text.isascii() or not text.isprintable():
        return "Restyled"
    return text if len(text) <= 24 else f"{text[:22]}..."
