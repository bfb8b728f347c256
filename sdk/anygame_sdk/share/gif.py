"""A looping GIF for chat: a divider sweeps across the play and shows each look in turn."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from anygame_sdk.frame import Array
from anygame_sdk.names import unaccented
from anygame_sdk.parallel import threaded_map
from anygame_sdk.share.excerpt import Excerpt
from anygame_sdk.share.scaling import Picture, Scaler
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


def gif_seconds(excerpt: Excerpt, looks: int) -> float:
    """Play loops if it is too short for the divider to show every look."""
    looks = min(looks, _MAX_LOOKS)
    return min(max(excerpt.seconds, 2.0 * looks), max(6.0, 3.0 * looks))


class GifPictures:
    """What the GIF shows, collected while the videos are written: game on the left, look on the right."""

    def __init__(self, excerpt: Excerpt, names: Sequence[str], start: int) -> None:
        """`names` are the looks', and `start` is the place in the excerpt where the GIF begins."""
        self.names = names[:_MAX_LOOKS]
        self.size = _at_most(excerpt.size, _MAX_SIDE)
        count = round(gif_seconds(excerpt, len(names)) * 1000 / _STEP_MS)
        self.turns = _OPENING + np.arange(count) * len(self.names) / count  # each step's, a look to a turn
        self.pictures: dict[int, Array] = {}  # by step
        self._steps = defaultdict(list)  # by place in the excerpt
        for step in range(count):
            time = (excerpt.starts[start] + step * _STEP_MS) % excerpt.starts[-1]
            self._steps[bisect_right(excerpt.starts, time) - 1].append(step)
        self._game_scaler, self._look_scaler = Scaler(self.size), Scaler(self.size)

    def look(self, step: int) -> int:
        return int(self.turns[step]) % len(self.names)

    def divider(self, step: int, width: int) -> int:
        return round(_divider(self.turns[step] % 1) * width)

    def offer(self, place: int, game: Picture, views: Mapping[int, Picture]) -> None:
        """Take what is needed of the pictures at a place in the excerpt. `views` is by number."""
        for step in self._steps.get(place, ()):
            if self.look(step) in views:
                picture = self._look_scaler.rgb(views[self.look(step)]).copy()
                if x := self.divider(step, self.size[0]):
                    picture[:, :x] = self._game_scaler.rgb(game)[:, :x]
                self.pictures[step] = picture


def write_gif(path: Path, shown: GifPictures, max_bytes: int, report: Callable[[float], None]) -> Size:
    """Write the GIF as large as `max_bytes` allows. Returns its size."""
    side = max(shown.size)
    while True:
        frames = _frames(shown, _at_most(shown.size, side), report)
        first = next(frames)
        first.save(path, "GIF", save_all=True, append_images=frames, duration=_STEP_MS, loop=0)
        if (written := path.stat().st_size) <= max_bytes or side <= _MIN_SIDE:
            return first.size
        side = max(int(side * 0.94 * math.sqrt(max_bytes / written)), _MIN_SIDE)


def _at_most(size: Size, side: int) -> Size:
    scale = min(side / max(size), 1)
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)


def _frames(shown: GifPictures, size: Size, report: Callable[[float], None]) -> Iterator[Image.Image]:
    scaler = Scaler(size)

    def picture(step: int) -> Array:
        name = shown.names[shown.look(step)]
        return _captioned(scaler.rgb(shown.pictures[step]), shown.divider(step, size[0]), name)

    turns = [np.flatnonzero(shown.turns.astype(int) == turn).tolist() for turn in range(len(shown.names) + 1)]
    samples = ([picture(step) for step in steps[:: max(len(steps) // 6, 1)]] for steps in turns)
    for steps, palette in zip(turns, threaded_map(_palette, samples, 2), strict=True):  # one for each look
        held = picture(steps[0]).astype(np.int16)
        rows, columns = np.indices(held.shape[:2]) % 4
        dither = np.rint((_BAYER[rows, columns, None] / 15 - 0.5) * _DITHER).astype(np.int16).repeat(3, -1)
        for step in steps:
            report(step / len(shown.turns))
            change = picture(step) - held
            red, green, blue = np.moveaxis(np.abs(change) >= _NOISE, -1, 0)
            held += change * np.dstack([red | green | blue] * 3)
            dithered = Image.fromarray((held + dither).clip(0, 255).astype(np.uint8))
            yield dithered.quantize(palette=palette, dither=Image.Dither.NONE)


def _palette(pictures: Sequence[Array]) -> Image.Image:
    """255 colours, which leaves one to mean "as before"."""
    grids = (picture[n % 4 :: 4, -n % 4 :: 4] for n, picture in enumerate(pictures))  # no two alike
    sample = np.concatenate([grid.reshape(-1, 1, 3) for grid in grids])
    return Image.fromarray(sample).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=500)


def _divider(share: float) -> float:
    after = next(index for index, (when, _) in enumerate(_SWEEP) if when > share)
    (begin, origin), (end, goal) = _SWEEP[after - 1 : after + 1]
    return origin + (goal - origin) * (1 - math.cos(math.pi * (share - begin) / (end - begin))) / 2


def _captioned(picture: Array, x: int, name: str) -> Array:
    """With the names of its two sides below it, and the divider at `x`."""
    height, width, _ = picture.shape
    picture = np.concatenate([picture, _caption(width, name, right=True)])
    picture[height:, :x] = _caption(width, "Game", right=False)[:, :x]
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
