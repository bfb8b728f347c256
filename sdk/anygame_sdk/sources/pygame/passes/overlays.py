"""The pixel work of lifting effects and the HUD off the game's picture.

A layer covers little of the window, so the work is done on only those short runs of pixels that it touches.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pygame
from PIL import Image
from pygame import Rect, Surface

from anygame_sdk.frame import Array
from anygame_sdk.sources.pygame import native, pool

_RUN = 16  # pixels
_BATCH = 4096  # runs: few enough for the work on them to stay in the processor's cache
_SHOWS, _OPAQUE = np.uint32(0x01000000), np.uint32(0xFF000000)


@dataclass(slots=True, eq=False)
class LiftedLayer:
    """One layer, as its runs and as a pass."""

    where: Array  # the indices of the runs that it touches
    pixels: Array  # their premultiplied 0xAARRGGBB words
    rgba: Array  # read-only


def lift(
    layer: Surface, final: Array, above: LiftedLayer | None, rough: bool, last: LiftedLayer | None
) -> LiftedLayer:
    """A replayed layer as straight RGBA, or `last` if that is the same.

    Opaque pixels that nothing covers are exactly the game's own. A `rough` replay only comes near the game's
    picture, so its translucent pixels are corrected too.
    """
    runs = _runs(native.words(layer))
    where = _touched(runs >= _SHOWS)
    pixels = runs.take(where, 0)
    for rows, part in _batches(where, pixels):
        goal, own = _runs(final).take(rows, 0), part >= (_SHOWS if rough else _OPAQUE)
        if above is not None:
            own &= _runs(as_words(above.rgba)).take(rows, 0) < _SHOWS
        np.copyto(part, _bend(part, goal) if rough else goal | _OPAQUE, where=own)
    alike = last is not None and last.rgba.shape[:2] == final.shape and np.array_equal(last.where, where)
    if last and alike and np.array_equal(last.pixels, pixels):
        return last
    rgba = pool.pixels(layer.get_size(), 4)
    rgba.fill(0)
    for rows, part in _batches(where, pixels):
        row = Image.frombuffer("RGBa", (part.size, 1), part, "raw", "BGRa", 0, 1).convert("RGBA")
        _runs(as_words(rgba))[rows] = np.frombuffer(row.tobytes(), np.uint32).reshape(part.shape)
    rgba.flags.writeable = False
    return LiftedLayer(where, pixels, rgba)


def bounds(overlays: list[LiftedLayer], size: tuple[int, int]) -> Rect:
    """An area that holds all that they show."""
    width, length = size[0], math.gcd(size[0] * size[1], _RUN)
    starts = np.concatenate([overlay.where for overlay in overlays]) * length
    if not starts.size:
        return Rect(0, 0, 0, 0)
    columns = starts % width
    left, right = int(columns.min()), int(columns.max()) + length
    top, bottom = int(starts.min()) // width, (int(starts.max()) + length - 1) // width + 1
    if right > width:  # a run goes on in the next row
        left, right = 0, width
    return Rect(left, top, right - left, bottom - top)


def uncover(color: Array, final: Array, beneath: Array, overlays: list[LiftedLayer]) -> None:
    """Where `overlays` show, put into the RGB `color` the replay of what lies `beneath` them."""
    touched = np.zeros(len(_runs(final)), bool)
    for overlay in overlays:
        touched[overlay.where] = True
    for (where,) in _batches(np.flatnonzero(touched)):
        guess, goal = _runs(beneath).take(where, 0), _runs(final).take(where, 0)
        layers = [_runs(as_words(overlay.rgba)).take(where, 0) for overlay in overlays]
        top = np.maximum(layers[0], layers[-1])
        shows = top >= _SHOWS
        sheer = shows & (top < _OPAQUE)
        if (rows := _touched(sheer)).size:
            missed = _misses(guess.take(rows, 0), goal.take(rows, 0), where[rows], overlays)
            row, column = np.divmod(np.flatnonzero(missed & sheer.take(rows, 0)), goal.shape[1])
            if row.size:
                at = rows[row] * goal.shape[1] + column
                guess.put(at, _reconcile(*(each.take(at) for each in (guess, goal, *layers))))
        np.copyto(goal, guess, where=shows)
        rgb = to_rgb(goal.reshape(1, -1), np.empty((1, goal.size, 3), np.uint8))
        color.reshape(-1, goal.shape[1] * 3)[where] = rgb.reshape(len(where), -1)


def to_rgb(words: Array, out: Array) -> Array:
    """Copy height x width 0x??RRGGBB words into RGB bytes. SDL does that faster than NumPy."""
    size = words.shape[::-1]
    source = native.frombuffer(words, size, "BGRA")
    source.set_alpha(None)
    native.blit(native.frombuffer(out, size, "RGB"), source, (0, 0))
    return out


def as_words(rgba: Array) -> Array:
    return rgba.view(np.uint32)[..., 0]


def to_rgba(pixels: Array) -> Array:
    """0x??RRGGBB words as opaque words whose bytes are red, green, blue, alpha."""
    return pixels >> 16 & 0xFF | pixels & 0xFF00 | (pixels & 0xFF) << 16 | _OPAQUE


def differs(a: Array, b: Array, tolerance: int) -> Array:
    """Which of two arrays' words have a colour channel that differs by more than `tolerance`."""
    a, b = (native.channels(np.ascontiguousarray(pixels)) for pixels in (a, b))
    return as_words(np.maximum(a, b) - np.minimum(a, b) > tolerance) & 0xFFFFFF != 0


def _runs(words: Array) -> Array:
    return words.reshape(-1, math.gcd(words.size, _RUN))


def _batches(*arrays: Array) -> Iterator[list[Array]]:
    for start in range(0, len(arrays[0]), _BATCH):
        yield [array[start : start + _BATCH] for array in arrays]


def _touched(marks: Array) -> Array:
    """The indices of the runs that have any mark."""
    packed = marks.view(f"u{min(marks.shape[1], 8)}")
    return np.flatnonzero((packed[:, 0] | packed[:, -1]) != 0)


def _row(words: Array) -> Surface:
    return native.frombuffer(words, (words.size, 1), "BGRA")


def _misses(guess: Array, goal: Array, where: Array, overlays: list[LiftedLayer]) -> Array:
    """A quick look for the pixels at which the layers over `guess` may not give `goal`."""
    trial = guess | _OPAQUE
    for overlay in overlays:
        if overlay.where.size:
            places = np.searchsorted(overlay.where, where).clip(max=overlay.where.size - 1)
            layer = overlay.pixels.take(places, 0)
            layer[overlay.where[places] != where] = 0
            native.blit(_row(trial), _row(layer), (0, 0), None, pygame.BLEND_PREMULTIPLIED)
    return differs(trial, goal, 1)


def _bend(premultiplied: Array, final: Array) -> Array:
    """The nearest pixels, of the same alpha, that give `final` when laid over some colour."""
    goal = native.channels(final)
    through = native.channels((255 - (premultiplied >> 24)) * np.uint32(0x01010101))
    bent = np.minimum(np.maximum(native.channels(premultiplied), np.maximum(goal, through) - through), goal)
    return as_words(bent) & 0xFFFFFF | premultiplied & _OPAQUE


def _reconcile(beneath: Array, final: Array, *layers: Array) -> Array:
    """Correct replayed pixels where the translucent layers over them would not give the game's picture."""
    light, through = np.zeros((3, len(final)), np.float32), np.ones(len(final), np.float32)
    for layer in layers:
        rgba = native.channels(layer).T.astype(np.float32, order="C")
        alpha = rgba[3] / 255
        light += (rgba[2::-1] - light) * alpha
        through *= 1 - alpha
    guess, goal = (native.channels(p).T[:3].astype(np.float32, order="C") for p in (beneath, final))
    wrong = np.flatnonzero(np.abs(light + guess * through - goal).max(0) > 2.5)
    solved = np.clip(np.rint((goal[:, wrong] - light[:, wrong]) / through[wrong]), 0, 255)
    native.channels(beneath)[wrong, :3] = solved.T
    return beneath
