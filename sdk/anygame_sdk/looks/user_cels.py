"""Paints one cel of the user's at one size: dyed, posed, and lit if it is to be finished."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.art.fitting import bgra
from anygame_sdk.looks.art.values import ArtFile, Layer
from anygame_sdk.looks.finishes import Contour, Finish, Part
from anygame_sdk.looks.finishes.contours import bounds
from anygame_sdk.looks.finishes.finish import Steps, finished
from anygame_sdk.looks.finishes.masks import as_image, as_picture
from anygame_sdk.looks.library.pictures import dyed, scale_for
from anygame_sdk.looks.library.plans import Pose, posed
from anygame_sdk.looks.library.svg import Artwork, Limb

_MAX_SIDE = 2048  # window pixels each way from the anchor
_EVEN = 14  # levels by which the pixels of a shape of one colour may differ


class Placing(NamedTuple):
    """How a file's canvas lies in the window."""

    anchor: complex  # the place on the canvas that is at the figure's anchor
    across: float  # window pixels to one of the canvas's
    down: float


class Dye(NamedTuple):
    color: Rgb | None = None  # the game's, for `team` layers
    tints: bool = False  # `tint` layers take it too
    is_whole: bool = False  # all layers do


class Painted(NamedTuple):
    picture: Image.Image  # premultiplied BGRA
    corner: complex  # its top left from the anchor, in whole window pixels
    scale: int  # its pixels to one of the window's
    line: float  # the width of the line that it still needs


@lru_cache(maxsize=512)
def skeleton(file: ArtFile, cel: int, plan: str) -> Artwork:
    """Each layer as a contour round its box, which the library's plans and dyes can then act on."""
    contours = []
    for layer in file.cels[cel].layers:
        height, width, _ = layer.pixels.shape
        box = complex(*layer.corner) + np.array([0, width, complex(width, height), 1j * height])
        contours.append(Contour((box,), layer.color, dye=layer.dye, limb=layer.limb))
    names = [limb.name for limb in file.limbs]
    limbs = (
        Limb(each.name, complex(each.x, each.y), names[:i].count(each.name))
        for i, each in enumerate(file.limbs)
    )
    left, top, right, bottom = file.box
    return Artwork(complex(right - left, bottom - top), plan, tuple(contours), tuple(limbs))


def paint_cel(
    finish: Finish, file: ArtFile, cel: int, placing: Placing, dye: Dye, plan: str = "still", pose: Pose = ()
) -> Steps[Painted]:
    art, layers = skeleton(file, cel, plan), file.cels[cel].layers
    contours = _dyed(art, dye)
    contours = [
        c.moved(lambda points: _placed(points, placing))
        for c in (posed(art, contours, pose) if pose else contours)
    ]
    is_finished = file.style == "finished"
    line = finish.line((art.size.real * placing.across, art.size.imag * placing.down)) if is_finished else 0.0
    room = 2 * math.ceil(line * (2.5 if any(layer.glow for layer in layers) else 0.5))
    low, high = bounds(contours)
    left, top = (max(2 * math.floor(side / 2) - room, -_MAX_SIDE) for side in (low.real, low.imag))
    right, bottom = (min(2 * math.ceil(side / 2) + room, _MAX_SIDE) for side in (high.real, high.imag))
    size, corner = (max(right - left, 2), max(bottom - top, 2)), complex(left, top)
    scale = scale_for(size)
    whole, pieces = (size[0] * scale, size[1] * scale), []
    for layer, contour in zip(layers, contours, strict=True):
        yield
        pieces.append(_moved(layer, (contour.paths[0] - corner) * scale, whole, file.style == "pixels"))
    if not is_finished:
        canvas = Image.new("RGBA", whole)
        for layer, contour, (image, place) in zip(layers, contours, pieces, strict=True):
            canvas.alpha_composite(_colored(image, layer.color, contour.color), place)
        return Painted(as_picture(bgra(canvas)), corner, scale, 0)
    parts = [
        Part(np.asarray(image.getchannel(3)), place, contour.color, layer.flat, layer.glow)
        for layer, contour, (image, place) in zip(layers, contours, pieces, strict=True)
    ]
    picture = yield from finish.lit(parts, size, scale, line)
    if any(map(_is_varied, layers)):
        yield
        picture = _with_detail(picture, zip(layers, pieces, strict=True))
    return Painted(picture, corner, scale, finish.bold(line))


def portrait(finish: Finish, file: ArtFile, side: int, dye: Dye, flip: bool) -> Array:
    """Its first cel in the middle of a square, as premultiplied BGRA."""
    left, top, right, bottom = file.box
    margin = min(finish.margin((side, side)), side // 6) * (file.style == "finished")
    zoom = (side - 2 * margin) / max(right - left, bottom - top)
    placing = Placing(complex(left + right, top + bottom) / 2, zoom, zoom)
    return squared(finish, finished(paint_cel(finish, file, 0, placing, dye)), side)[
        :, :: -1 if flip else 1
    ].copy()


def squared(finish: Finish, painted: Painted, side: int) -> Array:
    """The square round its anchor, with its line, as premultiplied BGRA."""
    picture, corner, scale, line = painted
    x, y = (round(-(at + side // 2) * scale) for at in (corner.real, corner.imag))
    pixels = finish.edged(
        picture.crop((x, y, x + side * scale, y + side * scale)), scale, line, bare=not line
    )
    return np.minimum(pixels, pixels[..., 3:])


def _placed(points: Array, placing: Placing) -> Array:
    points = points - placing.anchor
    return points.real * placing.across + 1j * placing.down * points.imag


def _dyed(art: Artwork, dye: Dye) -> list[Contour]:
    """The largest dyed shape takes the game's colour, and the others keep their shade of it."""
    contours = list(art.contours)
    for sorts in (("team", "tint", ""),) if dye.is_whole else (("team",), ("tint",) * dye.tints):
        marked = [
            Contour(c.paths, c.color, dye="tint" * (own.dye in sorts), limb=c.limb)
            for c, own in zip(contours, art.contours, strict=True)
        ]
        contours = dyed(marked, dye.color, True)
    return contours


def _colored(image: Image.Image, was: Rgb, color: Rgb) -> Image.Image:
    """With `color` in place of `was`, and what was darker or lighter still so."""
    if color == was:
        return image
    level = min(max(Image.new("RGB", (1, 1), was).convert("L").tobytes()[0], 1), 254)
    colored = ImageOps.colorize(image.convert("L"), "black", "white", color, midpoint=level)
    colored.putalpha(image.getchannel(3))
    return colored


def _moved(
    layer: Layer, box: Array, whole: tuple[int, int], is_hard: bool
) -> tuple[Image.Image, tuple[int, int]]:
    """The layer in straight RGBA with its corners at `box`, cut to the size `whole`, and its place."""
    right, down = complex(box[1] - box[0]), complex(box[3] - box[0])
    if is_hard:
        image, resample = Image.fromarray(layer.pixels), Image.Resampling.NEAREST
        width, height, edge = *image.size, 0
    else:
        width, height = (min(max(round(abs(side)), 1), 2 * _MAX_SIDE) for side in (right, down))
        image, resample, edge = _resized(layer, (width, height)), Image.Resampling.BILINEAR, 1
    left, top = (max(math.floor(axis.min()), 0) for axis in (box.real, box.imag))
    ends = min(math.ceil(box.real.max()), whole[0]), min(math.ceil(box.imag.max()), whole[1])
    right, down, start = right / width, down / height, complex(left, top) - complex(box[0])
    area = right.real * down.imag - right.imag * down.real or 1e-9
    a, b, d, e = down.imag / area, -down.real / area, -right.imag / area, right.real / area
    c, f = (x * start.real + y * start.imag + edge for x, y in ((a, b), (d, e)))
    if abs(a - 1) + abs(e - 1) + abs(b) + abs(d) < 0.06 and layer.limb is None and max(width, height) > 40:
        resample = Image.Resampling.NEAREST  # it has been resized already, and would only be blurred
    size = max(ends[0] - left, 1), max(ends[1] - top, 1)
    moved = image.transform(size, Image.Transform.AFFINE, (a, b, c, d, e, f), resample)
    return moved.convert("RGBA"), (left, top)


@lru_cache(maxsize=512)
def _resized(layer: Layer, size: tuple[int, int]) -> Image.Image:
    """Premultiplied, with a clear pixel all round."""
    image = Image.fromarray(layer.pixels).convert("RGBa").resize(size, Image.Resampling.BICUBIC)
    return image.crop((-1, -1, size[0] + 1, size[1] + 1))


@lru_cache(maxsize=4096)
def _is_varied(layer: Layer) -> bool:
    """Whether it has a gradient, a pattern or a stroke of another colour."""
    solid = layer.pixels[layer.pixels[..., 3] > 100][:, :3]
    return bool(solid.size and np.ptp(solid, axis=0).max() > _EVEN)


def _with_detail(
    picture: Image.Image, pieces: Iterator[tuple[Layer, tuple[Image.Image, tuple[int, int]]]]
) -> Image.Image:
    """A finish lights each shape in one colour. This adds back how each pixel differed from that."""
    detail = Image.new("RGB", picture.size, (128, 128, 128))
    for layer, (image, place) in pieces:
        pixels = np.asarray(image)
        halves = (pixels[..., 2::-1] - np.array(layer.color[::-1], np.int16)) // 2 + 128
        if layer.dye:  # its hue is the game's
            halves = halves.mean(axis=2, keepdims=True).repeat(3, axis=2)
        own = Image.fromarray(halves.astype(np.uint8)) if _is_varied(layer) else (128, 128, 128)
        detail.paste(own, place, as_image(pixels[..., 3]))
    lit = np.array(picture)
    alpha = lit[..., 3:]
    change = (np.asarray(detail) - np.float32(128)) * (alpha * np.float32(2 / 255))
    lit[..., :3] = np.minimum(np.maximum(lit[..., :3] + change, 0), alpha)
    return as_picture(lit)
