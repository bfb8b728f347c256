"""The passes that colour each pixel by its kind or material, and the compositing of layers."""

from __future__ import annotations

import colorsys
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


def over(picture: Array, *layers: Array) -> Array:
    """An RGB picture with straight-alpha RGBA layers on top, the last one foremost."""
    canvas = Image.fromarray(picture)
    for layer in map(Image.fromarray, layers):
        canvas.paste(layer, mask=layer)
    return np.array(canvas)


def final(frame: Frame) -> Array:
    layers = [frame.stored[name] for name in ("effects", "hud") if name in frame.stored]
    return over(frame.passes["color"], *layers)


def primitive(frame: Frame) -> Array:
    greys = np.array([[material_grey(i)] * 3 for i in range(len(frame.materials))], np.uint8)
    numbers = _kind_numbers(frame)
    return Coverage.of(frame).paint(greys[frame.passes["material"]], lambda e: kind_color(numbers[e.kind]))


def semantic(frame: Frame) -> Array:
    """Like `primitive`, with a muted colour for each material in place of grey."""
    muted = np.array([kind_color(i + 2) for i in range(len(frame.materials))], np.uint8) // 4 + 64
    numbers = _kind_numbers(frame)
    return Coverage.of(frame).paint(muted[frame.passes["material"]], lambda e: kind_color(numbers[e.kind]))


def basecolor(frame: Frame) -> Array:
    """Each material and entity in the game's usual colour for it, unlit."""
    palette = np.array([material.color for material in frame.materials], np.uint8)
    return Coverage.of(frame).paint(palette[frame.passes["material"]], lambda entity: entity.color)


def roughness(frame: Frame) -> Array:
    return _by_name(frame, _SMOOTH | _METAL, hit=64, miss=217)


def metallic(frame: Frame) -> Array:
    return _by_name(frame, _METAL, hit=255, miss=0)


def _by_name(frame: Frame, names: frozenset[str], *, hit: int, miss: int) -> Array:
    """Games state no surface properties, so these are guessed from kind and material names."""

    def value(name: str) -> int:
        return miss if names.isdisjoint(split_words(name)) else hit

    scenery = np.array([value(material.name) for material in frame.materials], np.uint8)
    return Coverage.of(frame).paint(scenery[frame.passes["material"]], lambda e: value(e.kind))[..., None]


def _kind_numbers(frame: Frame) -> dict[str, int]:
    kinds = dict.fromkeys([*frame.kinds, *(entity.kind for entity in frame.entities)])
    return {kind: number for number, kind in enumerate(kinds)}
