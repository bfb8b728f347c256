"""The passes that colour each pixel by its kind or material, and the compositing of layers."""

from __future__ import annotations

import colorsys
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from anygame_sdk.frame.passes.coverage import Coverage
from anygame_sdk.frame.values import Array, Rgb
from anygame_sdk.lexicon import word_set
from anygame_sdk.names import split_words

if TYPE_CHECKING:
    from anygame_sdk.frame.frame import Frame

#: The nine proxy hues that video restylers tell apart, in degrees, ordered so that neighbours contrast.
_HUES = (226, 0, 120, 54, 304, 184, 26, 270, 80)
_GREYS = (190, 140, 100, 220, 165, 120, 75, 205)
_STRIP = 32  # rows of a layer that are composited at a time
_GAP = 256  # clear columns that take longer to composite than to skip
_SMOOTH, _METAL = word_set("materials", "smooth"), word_set("materials", "metal")


def kind_color(index: int) -> Rgb:
    """The flat colour of the kind at `index` in `Frame.kinds`. Past nine, hues recur darker and shifted."""
    lap, place = divmod(index, len(_HUES))
    hue = (_HUES[place] + 7 * lap) % 360 / 360
    red, green, blue = colorsys.hsv_to_rgb(hue, 1.0 - 0.2 * (lap // 3 % 3), 1.0 - 0.28 * (lap % 3))
    return round(red * 255), round(green * 255), round(blue * 255)


def material_grey(index: int) -> int:
    """The level of grey that the primitive pass gives the material at `index` in `Frame.materials`."""
    return _GREYS[index % len(_GREYS)]


class Overlay:
    """A straight-alpha RGBA layer, ready to be laid on RGB pictures or, with `bgrx`, on BGRX ones."""

    def __init__(self, layer: Array, *, bgrx: bool = False) -> None:
        self.layer = layer
        self._patches: list[tuple[tuple[slice, slice], Image.Image]] = []
        self._last: dict[int, tuple[bytes, Array]] = {}  # what was under each patch, and the result
        words = np.ascontiguousarray(layer).view("<u4")[..., 0]
        for top in range(0, len(layer), _STRIP):  # most of a layer is clear, and is only glanced at
            columns = np.flatnonzero(words[top : top + _STRIP].max(axis=0) >> 24)
            gaps = np.flatnonzero(np.diff(columns) > _GAP) + 1 if len(columns) else None
            for run in () if gaps is None else np.split(columns, gaps):
                area = np.s_[top : min(top + _STRIP, len(layer)), run[0] : run[-1] + 1]
                size, order = words[area].shape[::-1], "BGRA" if bgrx else "RGBA"
                self._patches.append(
                    (area, Image.frombytes("RGBA", size, words[area].tobytes(), "raw", order))
                )

    def lay(self, canvas: Array) -> None:
        for place, (area, above) in enumerate(self._patches):
            under = canvas[area]
            before, last = under.tobytes(), self._last.get(place)
            if last is None or last[0] != before:
                below = Image.frombytes("RGB" if canvas.shape[2] == 3 else "RGBA", above.size, before)
                below.paste(above, mask=above)
                last = self._last[place] = (
                    before,
                    np.frombuffer(below.tobytes(), np.uint8).reshape(under.shape),
                )
            under[...] = last[1]


def over(picture: Array, *layers: Array) -> Array:
    """An RGB picture with straight-alpha RGBA layers on top, the last one foremost."""
    canvas = picture.copy()
    for layer in layers:
        Overlay(layer[: canvas.shape[0], : canvas.shape[1]]).lay(canvas)
    return canvas


def final(frame: Frame) -> Array:
    layers = [frame.stored[name] for name in ("effects", "hud") if name in frame.stored]
    return over(frame.passes["color"], *layers)


def primitive(frame: Frame) -> Array:
    greys = np.array([[material_grey(i)] * 3 for i in range(len(frame.materials))], np.uint8)
    colors = _kind_colors(frame)
    return Coverage.of(frame).paint(_scenery(frame, greys), lambda e: colors[e.kind])


def semantic(frame: Frame) -> Array:
    """Like `primitive`, with a muted colour for each material in place of grey."""
    colors = _kind_colors(frame)
    return Coverage.of(frame).paint(muted_scenery(frame), lambda e: colors[e.kind])


def muted_scenery(frame: Frame) -> Array:
    muted = np.array([kind_color(i + 2) for i in range(len(frame.materials))], np.uint8) // 4 + 64
    return _scenery(frame, muted)


def basecolor(frame: Frame) -> Array:
    """Each material and entity in the game's usual colour for it, unlit."""
    palette = np.array([material.color for material in frame.materials], np.uint8)
    return Coverage.of(frame).paint(_scenery(frame, palette), lambda entity: entity.color)


def roughness(frame: Frame) -> Array:
    return _by_name(frame, 0)


def metallic(frame: Frame) -> Array:
    return _by_name(frame, 1)


@lru_cache(maxsize=1024)
def surface_of(name: str) -> tuple[int, int]:
    """Roughness and metallic, of 255. Games state neither, so they are guessed from a name."""
    words = split_words(name)
    return 217 if (_SMOOTH | _METAL).isdisjoint(words) else 64, 0 if _METAL.isdisjoint(words) else 255


def _by_name(frame: Frame, which: int) -> Array:
    scenery = np.array([surface_of(material.name)[which] for material in frame.materials], np.uint8)
    return Coverage.of(frame).paint(_scenery(frame, scenery), lambda e: surface_of(e.kind)[which])[..., None]


def _scenery(frame: Frame, palette: Array) -> Array:
    """Each pixel's material's entry in `palette`. A row like the one above it is copied."""
    material = frame.passes["material"]
    is_new = np.append(True, (material[1:] != material[:-1]).any(axis=1))
    return palette.take(material[is_new], axis=0).take(is_new.cumsum() - 1, axis=0)


def _kind_colors(frame: Frame) -> dict[str, Rgb]:
    kinds = dict.fromkeys([*frame.kinds, *(entity.kind for entity in frame.entities)])
    return {kind: kind_color(number) for number, kind in enumerate(kinds)}
