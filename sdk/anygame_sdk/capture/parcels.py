"""A frame's strokes as a pickle, for another process to replay. Each picture travels only once."""

from __future__ import annotations

import io
import operator
import pickle
import weakref
from collections import deque
from collections.abc import Callable
from functools import lru_cache
from itertools import count
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np
import pygame
from pygame import Rect, Surface

from anygame_sdk.capture import native, shapes
from anygame_sdk.capture.materials import Layout
from anygame_sdk.capture.owners import BACKDROP
from anygame_sdk.capture.pictures import Picture
from anygame_sdk.capture.stored import Scene
from anygame_sdk.capture.strokes import Ground, Stroke
from anygame_sdk.frame import Array

_SHAPES = [shapes.FILL, *shapes.DRAW.values(), *shapes.GFXDRAW.values()]
_SMALL_BYTES, _REMEMBERED = 1 << 14, 512
_Row = tuple[Any, ...]  # what a replay needs of a stroke
_Recipe = tuple[Callable[..., Any], tuple[Any, ...]]

_received: dict[int, Any] = {}  # a process has one sender


class Parcel(NamedTuple):
    final: Array
    strokes: bytes
    pictures: list[Any]  # the large ones' pixels, kept out of `strokes` to spare a copy
    gone: list[int]  # the keys of what the sender no longer has


class Sender:
    """Its parcels must all be opened, in order, by one process."""

    def __init__(self) -> None:
        self._keys = count()
        self._sent: dict[int, tuple[int, weakref.ref[Any]]] = {}  # by id
        self._gone: deque[int] = deque()

    def wrap(self, scene: Scene) -> Parcel:
        strokes, data = scene.strokes, io.BytesIO()
        layers, ids = list(map(scene.layers.get, strokes)), list(map(scene.ids.get, strokes))
        pictures: list[pickle.PickleBuffer] = []
        pickler = _Pickler(data, pickle.HIGHEST_PROTOCOL, buffer_callback=pictures.append)
        pickler.once = self._once
        pickler.dump((_rows(strokes), layers, ids, scene.material, scene.unseen))
        gone = [self._gone.popleft() for _ in range(len(self._gone))]
        return Parcel(scene.final, data.getvalue(), pictures, gone)

    def _once(self, thing: Any) -> _Recipe:
        address, sent, gone = id(thing), self._sent, self._gone
        if address in sent:
            return _recall, (sent[address][0],)
        key = next(self._keys)
        sent[address] = key, weakref.ref(thing, lambda _: gone.append(sent.pop(address)[0]))
        return _keep, (key, *_RECIPES[type(thing)](thing))


def unwrap(parcel: Parcel) -> Scene:
    rows, layers, ids, material, unseen = pickle.loads(parcel.strokes, buffers=parcel.pictures)
    for key in parcel.gone:
        del _received[key]
    strokes = _strokes(rows)
    owned = {stroke: id for stroke, id in zip(strokes, ids, strict=True) if id is not None}
    return Scene(parcel.final, strokes, dict(zip(strokes, layers, strict=True)), owned, material, unseen)


class _Pickler(pickle.Pickler):
    once: Callable[[Any], _Recipe]

    def reducer_override(self, thing: Any) -> Any:
        """Called for all but Python's plain values. The game's classes never travel: they would import it."""
        kind = type(thing)
        if kind is Rect:
            return Rect, tuple(thing)
        if kind in _RECIPES:
            return self.once(thing)
        if kind is shapes.Shape:
            return _shape, (_SHAPES.index(thing),)
        if kind in (type, FunctionType) or thing is _small_picture:
            return NotImplemented
        return (int, (operator.index(thing),)) if hasattr(kind, "__index__") else (float, (float(thing),))


def _rows(strokes: list[Stroke]) -> list[_Row]:
    return [
        (s.rect[:], s.shape, s.args, s.color, s.alpha, s.clip, s.picture, s.blend, s.ground, s.drawn)
        for s in strokes
    ]


def _strokes(rows: list[_Row]) -> list[Stroke]:
    return [
        Stroke(Rect(rect), BACKDROP, 0, shape, args, color, alpha, True, clip, None, *rest)
        for rect, shape, args, color, alpha, clip, *rest in rows
    ]


def _describe(surface: Surface) -> tuple[Any, ...]:
    surface = native.copy(surface)  # reading locks it, and another thread may be blitting it
    form = surface.get_size(), surface.get_masks(), surface.get_bitsize()
    palette = tuple(map(tuple, surface.get_palette())) if surface.get_bitsize() == 8 else None
    buffer = native.get_buffer(surface)
    pixels = buffer.raw if buffer.length <= _SMALL_BYTES else pickle.PickleBuffer(buffer)
    return *form, palette, surface.get_colorkey(), surface.get_alpha(), pixels


def _surface(
    size: tuple[int, int], masks: Any, depth: int, palette: Any, key: Any, alpha: int | None, pixels: Any
) -> Surface:
    if palette:
        surface = Surface(size, 0, depth)
        native.set_palette(surface, palette)
    else:
        surface = Surface(size, pygame.SRCALPHA if masks[3] else 0, depth, masks)
    if pixels:
        memoryview(native.get_buffer(surface))[:] = pixels
    native.set_colorkey(surface, key)
    surface.set_alpha(alpha)
    return surface


def _picture(*description: Any) -> Picture:
    return Picture(_surface(*description))


@lru_cache(_REMEMBERED)
def _small_picture(*description: Any) -> Picture:
    """Games make the same glow or label afresh in every frame, and what is measured from it can be shared."""
    return _picture(*description)


def _picture_recipe(picture: Picture) -> _Recipe:
    description = _describe(picture.surface)
    # pygame tells a colour key only as a colour, which two of a palette's entries may share.
    doubtful = picture.surface.get_colorkey() is not None or picture.surface.get_bitsize() < 24
    if doubtful and not np.array_equal(_picture(*description).pixels, picture.pixels):
        raise pickle.PicklingError("a picture would not arrive as it is")
    return _small_picture if type(description[-1]) is bytes else _picture, description


def _ground(size: tuple[int, int], rows: list[_Row]) -> Ground:
    return Ground(size, _strokes(rows))


def _layout(size: tuple[int, int], rows: list[_Row], paints: list[int | Surface]) -> Layout:
    return Layout(list(zip(_strokes(rows), paints, strict=True)), size)


def _shape(index: int) -> shapes.Shape:
    return _SHAPES[index]


def _keep(key: int, make: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    thing = _received[key] = make(*arguments)
    return thing


def _recall(key: int) -> Any:
    return _received[key]


_RECIPES: dict[type, Callable[[Any], _Recipe]] = {
    Surface: lambda it: (_surface, _describe(it)),
    Picture: _picture_recipe,
    Ground: lambda it: (_ground, (it.size, _rows(it.strokes))),
    Layout: lambda it: (_layout, (it.size, _rows([s for s, _ in it.paints]), [p for _, p in it.paints])),
}
