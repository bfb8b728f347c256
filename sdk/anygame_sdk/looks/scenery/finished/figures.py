"""Scenery as values that can key a cache: what a shape is painted with, and its outline."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.arrays import Box
from anygame_sdk.looks.draw_list import Bitmap


class Coat(NamedTuple):
    """What a figure is painted with."""

    surface: str
    role: str  # a MaterialRole, "light" for a lit line, or "hole" where the ground or backdrop shows
    color: Rgb
    trim: Rgb | None = None  # along the top of a ledge
    from_look: bool = False  # `surface` is one of the look's own tiles
    alpha: int = 255  # these two are for markings
    blend: str = "normal"
    chequer: int = 0  # the pixels across a floor's light and dark squares, if it has them


HOLE = Coat("plain", "hole", (0, 0, 0))
STAR = "star"  # the surface of a marking that is a point of light


class SceneryFigure(NamedTuple):
    """A stroke, wherever it lies. Its places are from the top left of its box."""

    coat: Coat
    form: str  # a Shape's, or "picture", or "labels" for a part of the material pass
    width: int
    height: int
    line: float = 0.0  # the width of its outline, or 0 if it is filled
    detail: Any = None  # a radius, angles, points, a Picture, or the labels' bytes and each one's coat
    clip: Box | None = None


#: A figure, and the x and y of its top left.
Placed = tuple[SceneryFigure, int, int]


def extent(figures: Iterable[Placed]) -> Box:
    lefts, tops, rights, bottoms = zip(
        *((x, y, x + f.width, y + f.height) for f, x, y in figures), strict=True
    )
    return min(lefts), min(tops), max(rights), max(bottoms)


def draw_figures(
    image: Image.Image,
    figures: Iterable[Placed],
    corner: tuple[int, int],
    scale: float,
    ink: Callable[[Coat], Any],
    art: Callable[[SceneryFigure], Image.Image] | None = None,
) -> None:
    """Draw on an image whose top left is at `corner`. Each figure replaces what is under it."""
    draw, (width, height) = ImageDraw.Draw(image), image.size
    for figure, x, y in figures:
        coat, form, across, down, line, detail, clip = figure
        left, top = (x - corner[0]) * scale, (y - corner[1]) * scale
        right, bottom = (x + across - corner[0]) * scale, (y + down - corner[1]) * scale
        before = image.copy() if clip else None
        if form == "rect" and not line and not detail:
            left, top, right, bottom = max(left, 0), max(top, 0), min(right, width), min(bottom, height)
            if left < right and top < bottom:
                draw.rectangle((left, top, max(right - 1, left), max(bottom - 1, top)), ink(coat))
        elif form == "labels":
            labels = np.frombuffer(detail[0], np.uint8).reshape(down, across)
            inks = np.array([ink(coat) for coat in detail[1]], np.uint8)
            size = round(across * scale), round(down * scale)
            part = Image.fromarray(inks.take(labels, axis=0, mode="clip"))
            image.paste(part.resize(size, Image.Resampling.NEAREST), (round(left), round(top)))
        elif form == "picture":
            if art:
                size = max(round(across * scale), 1), max(round(down * scale), 1)
                part = art(figure).resize(size, Image.Resampling.NEAREST)
                image.paste(part.convert("RGB"), (round(left), round(top)), part)  # which premultiplies it
        else:
            _draw_shape(
                draw, figure, (left, top, max(right - 1, left), max(bottom - 1, top)), scale, ink(coat)
            )
        if before and clip:
            x0, y0, x1, y1 = (round(at + by * scale) for at, by in zip((left, top) * 2, clip, strict=True))
            area = (
                max(x0, 0),
                max(y0, 0),
                min(max(x1, x0, 0), max(width, x0)),
                min(max(y1, y0, 0), max(height, y0)),
            )
            before.paste(image.crop(area), area[:2])
            image.paste(before)


def _draw_shape(
    draw: ImageDraw.ImageDraw,
    figure: SceneryFigure,
    box: tuple[float, float, float, float],
    scale: float,
    ink: Any,
) -> None:
    form, detail = figure.form, figure.detail
    line = max(round(figure.line * scale), 1) if figure.line else 0
    style: dict[str, Any] = {"outline": ink, "width": line} if line else {"fill": ink}
    if form == "rect":
        draw.rounded_rectangle(box, min(detail or 0, min(figure[2:4]) / 2 - 1) * scale, **style)
    elif form == "arc":
        draw.arc(box, -math.degrees(detail[1]), -math.degrees(detail[0]), ink, max(line, 1))
    elif form in ("circle", "ellipse"):
        draw.ellipse(box, **style)
    else:
        left, top = box[0] + (scale - 1) / 2, box[1] + (scale - 1) / 2
        points = [(left + x * scale, top + y * scale) for x, y in detail]
        if form == "polygon" and not line and len(points) > 2:
            draw.polygon(points, ink)
            return
        draw.line(points + points[: form == "polygon" or len(points) < 2], ink, max(line, 1))
        reach = line / 2 - 0.5
        for x, y in points if figure.line > 4 and (len(points) > 2 or figure.coat.role != "marking") else ():
            draw.ellipse((x - reach, y - reach, x + reach, y + reach), ink)


def bitmap_of(planes: Array, grain: int = 1) -> Bitmap:
    """Premultiplied float planes of red, green, blue and alpha, from 0 to 255."""
    levels = np.clip(planes + np.float32(0.5), 0, 255).astype(np.uint8)
    pixels = np.empty((*levels.shape[1:], 4), np.uint8)
    pixels[..., 3] = alpha = levels[3] if len(levels) > 3 else 255
    for channel in range(3):
        np.minimum(levels[2 - channel], alpha, out=pixels[..., channel])
    if grain > 1:
        pixels = pixels.view(np.uint32).repeat(grain, 0).repeat(grain, 1).view(np.uint8)
    return Bitmap(pixels)


def premultiplied(color: Rgb, alpha: int = 255) -> tuple[int, int, int, int]:
    """The ink that draws `color` on an image whose bytes are a Bitmap's."""
    return color[2] * alpha // 255, color[1] * alpha // 255, color[0] * alpha // 255, alpha


def shrunk(image: Image.Image, by: int) -> Array:
    """The pixels of an image that was drawn with premultiplied inks, `by` times too large."""
    if by > 1:  # as CMYK, its four bytes are averaged alike
        image = Image.frombuffer("CMYK", image.size, image.tobytes(), "raw", "CMYK", 0, 1).reduce(by)
    return np.asarray(image)
