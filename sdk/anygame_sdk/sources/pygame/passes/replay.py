"""Draws strokes again: as labels, as a picture, or as a translucent layer. Safe on any thread."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import pygame
from pygame import Rect, Surface

from anygame_sdk.sources.pygame import native, pool, shapes
from anygame_sdk.sources.pygame.pictures import FrozenSurface
from anygame_sdk.sources.pygame.strokes import Stroke, stretch

Size = tuple[int, int]
_LINE = shapes.DRAW["line"]
OVERHANG = 16  # pixels; a thick line can reach past its stroke's rect


def labels(paints: Iterable[tuple[Stroke, int | Surface]], size: Size, exact: bool = False) -> Surface:
    """Each stroke as a 24-bit value, or as a surface of them. Unless `exact`, tiles' gaps are filled."""
    canvas = pool.canvas(size, native.opaque)
    for stroke, paint in paints:
        canvas.set_clip(stroke.clip)
        if not isinstance(paint, int):
            _put(canvas, paint, stroke)
        elif stroke.picture is not None and (stroke.picture.opaque if exact else stroke.picture.is_tile):
            native.fill(canvas, paint, stroke.rect.clip(canvas.get_clip()))
        elif _is_crisp(stroke):
            _draw(canvas, stroke, (paint >> 16, paint >> 8 & 255, paint & 255))
        else:
            _put(canvas, stamp(stroke).stencil(paint), stroke)
    canvas.set_clip(None)
    return canvas


def picture(strokes: Iterable[Stroke], size: Size, area: Rect | None = None) -> Surface:
    """With an `area`, the pixels outside it may be anything."""
    canvas = pool.canvas(size, native.opaque)
    bounds = canvas.get_rect()
    reach = (bounds if area is None else area).inflate(OVERHANG, OVERHANG)
    for stroke in strokes:
        if reach.colliderect(stroke.rect):
            whole = stroke.shape is not None or stroke.scaled  # cut short, these would fall on other pixels
            _paint(stroke, canvas, bounds if whole else reach)
    canvas.set_clip(None)
    return canvas


def near(strokes: list[Stroke], areas: list[Rect]) -> list[Stroke]:
    """Those that may have pixels in any of the areas, in order."""
    boxes = [stroke.rect for stroke in strokes]
    found = {n for area in areas for n in area.inflate(2 * OVERHANG, 2 * OVERHANG).collidelistall(boxes)}
    return [strokes[index] for index in sorted(found)]


def overlay(strokes: list[tuple[Stroke, bool]], canvas: Surface) -> None:
    """Lay the `layer` of these strokes over a picture."""
    if all(belongs for _, belongs in strokes):
        clip = canvas.get_clip()
        for stroke, _ in strokes:
            _paint(stroke, canvas, clip)
        canvas.set_clip(clip)
    else:
        area = strokes[0][0].rect.unionall([stroke.rect for stroke, belongs in strokes if belongs])
        area = area.inflate(4, 4).clip(canvas.get_clip())
        native.blit(canvas, layer(strokes, canvas.get_size()), area, area, pygame.BLEND_PREMULTIPLIED)


def _paint(stroke: Stroke, canvas: Surface, clip: Rect) -> None:
    canvas.set_clip(clip if stroke.clip is None else stroke.clip.clip(clip))
    if _is_crisp(stroke) and stroke.alpha == 255:
        _draw(canvas, stroke, stroke.color)
    elif stroke.alpha == 255:
        _put(canvas, stamp(stroke).surface, stroke, stroke.blend)
    else:
        _put(canvas, stamp(stroke).layer(stroke.alpha, stroke.blend), stroke, pygame.BLEND_PREMULTIPLIED)


def layer(strokes: Iterable[tuple[Stroke, bool]], size: Size) -> Surface:
    """Premultiplied pixels. A stroke marked False is not of this layer, and hides what it covers."""
    canvas = pool.canvas(size, native.transparent)
    for stroke, belongs in strokes:
        canvas.set_clip(stroke.clip)
        if belongs:
            lay(canvas, stroke)
        elif _is_crisp(stroke) and stroke.alpha == 255:
            _draw(canvas, stroke, (0, 0, 0, 0))
        else:
            _put(canvas, stamp(stroke).eraser(stroke.alpha), stroke, pygame.BLEND_RGBA_MULT)
    canvas.set_clip(None)
    return canvas


def lay(canvas: Surface, stroke: Stroke) -> None:
    """Draw a stroke over premultiplied pixels, within the canvas's clip."""
    if _is_crisp(stroke) and stroke.alpha == 255:
        _draw(canvas, stroke, stroke.color)
    else:
        _put(canvas, stamp(stroke).layer(stroke.alpha, stroke.blend), stroke, pygame.BLEND_PREMULTIPLIED)


def _is_crisp(stroke: Stroke) -> bool:
    """Whether calling its function again, in any colour, sets exactly its pixels."""
    return stroke.shape is not None and not stroke.shape.soft and not stroke.scaled


def _draw(canvas: Surface, stroke: Stroke, color: tuple[int, ...]) -> None:
    shape, args, drawn = stroke.shape, stroke.args, stroke.drawn
    assert shape is not None
    if drawn is not None and drawn.topleft != stroke.rect.topleft:
        args = shape.shift(args, stroke.rect.x - drawn.x, stroke.rect.y - drawn.y)
    if shape is _LINE and _is_row(*args):  # skies are drawn as hundreds of these, and a fill is much faster
        (start, y), (end, _) = args[:2]
        native.fill(canvas, color, canvas.get_clip().clip(min(start, end), y, abs(end - start) + 1, 1))
    else:
        shape.draw(canvas, color, args)


def _is_row(start: tuple[float, float], end: tuple[float, float], width: int = 1) -> bool:
    return width == 1 and start[1] == end[1] and type(start[0] + end[0] + start[1]) is int


def _put(canvas: Surface, image: Surface, stroke: Stroke, blend: int = 0) -> None:
    rect = stroke.rect
    if image.get_size() != rect.size:
        image, rect = _scaled(image, rect, canvas.get_clip())
    native.blit(canvas, image, rect, None, blend)


def _scaled(image: Surface, rect: Rect, clip: Rect) -> tuple[Surface, Rect]:
    """As much of `image` as shows in `clip` once it is stretched over `rect`, and where that goes."""
    image = (
        native.copy(image) if clip.contains(rect) else image
    )  # scaling locks it and lets other threads run
    if not clip.contains(rect):
        whole = image.get_rect()
        part = stretch(clip, rect, whole).inflate(2, 2).clip(whole)
        image, rect = native.copy(native.subsurface(image, part)), stretch(part, whole, rect)
    return native.scale(image, rect.size), rect


def stamp(stroke: Stroke) -> FrozenSurface:
    """The stroke at full alpha, as a picture of the size that it was drawn at."""
    if stroke.picture is not None:
        return stroke.picture
    if (ground := stroke.ground) is not None:
        ground.pixels = ground.pixels or FrozenSurface(picture(ground.strokes, ground.size))
        return ground.pixels
    assert stroke.shape is not None
    drawn = stroke.drawn or stroke.rect
    cover = native.opaque(drawn.size)
    stroke.shape.draw(cover, (255, 255, 255), stroke.shape.shift(stroke.args, -drawn.x, -drawn.y))
    red, green, blue = stroke.color
    return FrozenSurface(
        native.from_words(native.words(cover) << 24 | np.uint32(red << 16 | green << 8 | blue))
    )
