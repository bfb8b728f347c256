"""Gives a game's own shapes the detail that makes them art: a block's face, a gem's facets, a paddle's caps.

Each keeps its outline and its colour.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from anygame_sdk.frame import Array, Box, Rgb, Shape
from anygame_sdk.looks.finishes import Contour, contours_of
from anygame_sdk.looks.finishes.colors import WHITE, darker, hsv, lifted, lighter, luma, mixed, vivid
from anygame_sdk.looks.finishes.contours import bounds, ellipse, rectangle, signed_area
from anygame_sdk.looks.finishes.tiles import block, inset
from anygame_sdk.looks.painting.accessories import centre, gap, is_inside
from anygame_sdk.looks.painting.things import (
    CAPS,
    DISCS,
    FOE,
    FRIEND,
    INK,
    LAMP,
    PADDLE,
    SLABS,
    SMALLEST_FACE,
    STEEL,
    face,
    flame,
    halo,
)
from anygame_sdk.looks.painting.tidying import surrounds, tidied

#: The roles of a box that is held out from a body, with the way that each points.
SWINGS = {"swing right": 1 + 0j, "swing left": -1 + 0j, "swing down": 1j, "swing up": -1j}
MOSAIC = "mosaic"  # the role of squares that are the pixels of a picture
#: The roles of a pipe's shapes: with a lip at the top, at the bottom, or as the game drew it.
STANDING, HANGING, PIPE = "standing pipe", "hanging pipe", "pipe"
ARM = "arm"  # the role of a limb that strikes
BALL, FLAME, LIGHT = "ball", "flame", "light"  # and of what is hit, a craft's jet, and a ring or a glow
_THINNEST_PADDLE, _SMALLEST_BALL = 10, 12  # pixels
_DIM = 110  # the brightest channel of a colour that is lost on a painted backdrop
_SPECK = 7  # pixels. A smaller detail is only painted on


def carved(shapes: Sequence[Shape], role: str, line: float) -> list[Contour]:
    """`role` is a Cast's, or one of those above. The `line` lies within their edge."""
    if role == MOSAIC:
        return [replace(contour, flat=True) for contour in contours_of(shapes)]
    if role in (STANDING, HANGING, PIPE):
        return [contour for shape in shapes for contour in _pipe(shape, role, line)]
    if role == FLAME:
        outline = contours_of(shapes)[0]
        return flame(outline, complex(outline.paths[0][:-1].mean()))
    if role == LIGHT:
        return [each for contour in contours_of(shapes) for each in _light(contour)]
    shapes = [_brightened(shape) for shape in tidied(shapes)]
    if role in DISCS and len(shapes) == 1 and shapes[0].form in ("circle", "ellipse") and not shapes[0].width:
        return DISCS[role](centre(shapes[0].box), min(shapes[0].box[2:]) / 2, shapes[0].color)
    if role == ARM and shapes and shapes[0].form == "line":
        return _arm(shapes[0])
    if len(shapes) == 1 and max(shapes[0].color) < 40 and shapes[0].alpha == 255 and role not in SLABS:
        shapes = [replace(shapes[0], color=INK)]
    if role in SLABS and shapes and _is_slab(shapes):
        solid = [shape for shape in shapes if not shape.width][-1]
        return SLABS[role](*inset(shapes[0].box, line / 2), solid.color)
    if len(shapes) > 1 and shapes[0].form != "polygon" and surrounds(shapes[1], shapes[0]):
        return _framed(shapes, role, line)
    contours: list[Contour] = []
    solids: list[Shape] = []
    for shape, contour in zip(shapes, contours_of(shapes), strict=True):
        on_top = [solid for solid in solids if is_inside(shape.box, solid.box)]
        if on_top:
            contours += _detail(shape, contour, on_top[-1])
        elif contour.width:
            contours += _wire(shape, contour, alone=len(shapes) == 1)
        elif (
            solids
            and solids[-1].color == shape.color
            and gap(solids[-1].box, shape.box) <= 0
            and not contours[-1].flat
        ):
            contours[-1] = replace(
                contours[-1], paths=(*contours[-1].paths, *map(_clockwise, contour.paths)), bevel=None
            )
        elif all(other is shape or is_inside(other.box, shape.box) for other in shapes):
            contours += _lone(shape, contour, role, line, bare=len(shapes) == 1)
        else:
            contours.append(_limb(shape, contour))
        if not shape.width and shape.form != "line":
            solids.append(shape)
    return contours


def _pipe(shape: Shape, role: str, line: float) -> Iterator[Contour]:
    """An upright cylinder that fills its box."""
    (low, high), color = inset(shape.box, line / 2), shape.color
    width, height = (high - low).real, (high - low).imag
    lengths = [(low, high)]
    if role != PIPE:
        lip, neck = 1j * min(0.42 * width, 0.5 * height), 0.05 * width
        end = (low, low + width + lip) if role == STANDING else (high - width - lip, high)
        lengths = [(low + neck, high - neck), end]
    bands = (
        (0.04, 0.5, lighter(color, 0.2), 0.7),
        (0.12, 0.36, lighter(color, 0.38), 0.8),
        (0.18, 0.25, mixed(color, WHITE, 0.8), 0.85),
        (0.66, 0.98, darker(color, 0.2), 0.7),
        (0.8, 0.98, darker(color, 0.4), 0.8),
    )
    for low, high in lengths:
        yield Contour((rectangle(low, high, (2.5,) * 4),), color, bevel=3.0)
        for start, stop, paint, opacity in bands:
            left, right = (low.real + share * (high - low).real for share in (start, stop))
            band = rectangle(complex(left, low.imag + 2), complex(right, high.imag - 2), (0,) * 4)
            yield Contour((band,), paint, flat=True, opacity=opacity)


def _framed(shapes: Sequence[Shape], role: str, line: float) -> list[Contour]:
    """A solid shape with a coloured border is set in a raised rim."""
    solid, border, *rest = shapes
    by, (x, y, width, height) = math.ceil(max(border.width, 2) + line / 2), solid.box
    if min(width, height) < 2 * by + 4:
        return contours_of(shapes)
    inner = x + by, y + by, width - 2 * by, height - 2 * by
    corners = ((inner[0], inner[1]), (inner[0] + inner[2], inner[1] + inner[3]))
    radii = tuple(max(radius - by, 0) for radius in solid.radii) if solid.form == "rect" else ()
    face = replace(solid, box=inner, points=corners, radii=radii, form="rect" if radii else "ellipse")
    rim = replace(solid, color=border.color)
    return [*_lone(rim, contours_of([rim])[0], "prop", line, bare=False), *carved([face, *rest], role, 0)]


def _lone(shape: Shape, contour: Contour, role: str, line: float, bare: bool) -> list[Contour]:
    """The one shape that is a whole body."""
    box, color = shape.box, shape.color
    short, long = sorted(box[2:])
    if role in SWINGS and shape.form == "rect" and bare:
        return _slash(box, color, SWINGS[role])
    if contour.opacity < 1:
        return [replace(contour, flat=True)]
    is_round = long < 1.3 * short and shape.form != "polygon" and (bare or shape.form != "rect")
    if is_round and (role == BALL or (role == "shot" and shape.form != "rect" and short >= _SMALLEST_BALL)):
        return _ball(centre(box), max(long, _SMALLEST_BALL) / 2, color)
    if role in ("shot", "burst") and (bare or shape.form == "circle") and luma(color) > 0.25:
        core = replace(_limb(shape, contour, roundness=0.5), glow=True)
        return [*halo(core), core]
    is_bar = long > 3.2 * short and long >= 20 and role in ("hero", "enemy", "vehicle", FRIEND, FOE)
    if shape.form == "rect" and (is_bar or (role == PADDLE and long > 2 * short)):
        return _paddle(box, color)
    if role in (FRIEND, FOE) and bare and shape.form != "polygon" and SMALLEST_FACE <= short > 0.45 * long:
        eyes = centre(box) - 0.3j * (box[3] - short)
        return [*_lone(shape, contour, "prop", line, bare=False), *face(eyes, short, role == FOE)]
    line *= min(max((short - 6) / 10, 0), 1)
    low, high = inset(box, line)
    if shape.form == "polygon":
        return list(_gem(contour)) if short >= 10 else [replace(contour, bevel=max(short / 5, 2))]
    if shape.form != "rect":
        return [replace(contour, paths=(ellipse(centre(box), (high - low).real / 2, (high - low).imag / 2),))]
    return block(box, color, line, bare=bare, radius=max(shape.radii))


def _ball(middle: complex, radius: float, color: Rgb) -> list[Contour]:
    """It is the brightest thing in its game, so it has only a little shade."""

    def disc(toward: float, share: float) -> tuple[Array]:
        return (ellipse(middle + toward * radius * LAMP, share * radius, share * radius),)

    is_white, color = min(color) > 200, color if color == INK else vivid(color)
    whole = Contour(disc(0, 1), mixed(color, CAPS, 0.25) if is_white else color)
    return [
        *halo(whole, CAPS if is_white or color == INK else color) * 2,
        whole,
        Contour(disc(0.12, 0.8), lighter(color, 0.15), flat=True, opacity=0.5 + 0.4 * is_white),
        Contour(disc(0.25, 0.55), lighter(color, 0.4), flat=True, opacity=0.5),
        Contour(disc(0.45, 0.22), WHITE, flat=True, opacity=0.9),
    ]


def _light(contour: Contour) -> list[Contour]:
    """A ring or a clear shape beside art, which stays as faint as it was."""
    strength = contour.opacity * min(max(contour.color) / 200, 1)
    core = replace(contour, color=vivid(contour.color), flat=True, opacity=strength)
    if not contour.width:
        return [replace(contour, flat=True)]
    return [*(replace(core, width=core.width + more, opacity=0.16 * strength) for more in (6, 3)), core]


def _brightened(shape: Shape) -> Shape:
    """Shading takes light away, which a deep blue cannot spare. Browns and shadows are meant to be dark."""
    hue, _, value = hsv(shape.color)
    return replace(shape, color=lifted(shape.color)) if 0.55 < hue < 0.8 and value > 0.45 else shape


def _arm(shape: Shape) -> list[Contour]:
    """A line from a body's middle. If it is thick enough for a limb, it ends in a fist."""
    (contour,) = contours_of([shape])
    if shape.width < 4:
        return _wire(shape, contour, alone=True)
    (start, *_, end), fist = contour.paths[0], 1.5 * shape.width
    end -= fist * (end - start) / max(abs(end - start), 1)
    limb = replace(contour, paths=(np.array([start, end]),), width=1.5 * shape.width)
    return [limb, Contour((ellipse(end, fist, fist),), shape.color)]


def _is_slab(shapes: Sequence[Shape]) -> bool:
    """Whether they are one opaque box, with at most borders."""
    box = shapes[0].box
    return (
        not shapes[0].width
        and min(box[2:]) >= 10
        and all(
            shape.form == "rect"
            and shape.alpha == 255
            and max(abs(a - b) for a, b in zip(shape.box, box, strict=True)) <= 10
            for shape in shapes
        )
    )


def _slash(box: Box, color: Rgb, ahead: complex) -> list[Contour]:
    """An attack's box as a sweep of light: a crescent at its far end, which fades toward the body."""
    length, breadth = (box[2] / 2, box[3] / 2) if ahead.real else (box[3] / 2, box[2] / 2)
    breadth, sweep = max(1.1 * breadth, 0.8 * length), np.linspace(-1.75, 1.75, 21)
    bright = lighter(color, 0.25)

    def arc(reach: float, wide: float = 1.0) -> Array:
        along = (reach * (np.cos(sweep) + 0.18) / 1.18 * 2 - 1) * length
        return centre(box) + ahead * (along + 1j * wide * breadth * np.sin(sweep))

    return [
        Contour((arc(1.0),), bright, flat=True, opacity=0.3),
        Contour((np.concatenate([arc(1.0), arc(0.52)[::-1]]),), bright, flat=True, opacity=0.5),
        Contour((np.concatenate([arc(1.0), arc(0.76, 0.96)[::-1]]),), bright, glow=True),
    ]


def _paddle(box: Box, color: Rgb) -> list[Contour]:
    size = complex(*(max(side, min(_THINNEST_PADDLE, side + 5)) for side in box[2:]))
    low, high = centre(box) - size / 2, centre(box) + size / 2
    color = (
        color
        if color == INK
        else lighter(color, 0.25)
        if 0.25 < hsv(color)[2] < 0.65 and hsv(color)[1] < 0.2
        else vivid(color)
    )
    short, along = min(size.real, size.imag), 1 if size.real > size.imag else 1j
    cap, radii = min(0.9 * short, 0.13 * abs(size)), (0.42 * short,) * 4
    middle, half = (low + high) / 2, along * (max(size.real, size.imag) / 2 - cap - 0.6 * short)
    steel = mixed(STEEL, color, 0.15) if hsv(color)[1] > 0.2 and color != INK else CAPS
    whole = Contour((rectangle(low, high, radii),), steel)
    return [
        *halo(whole, color if hsv(color)[1] > 0.2 and color != INK else CAPS) * 2,
        whole,
        Contour(
            (rectangle(low + cap * along, high - cap * along, (0.15 * short,) * 4),), color, bevel=0.3 * short
        ),
        Contour(
            (np.array([middle - half, middle + half]) - 0.16 * short * (1 + 1j - along),),
            mixed(color, WHITE, 0.7),
            0.13 * short,
            flat=True,
            opacity=0.8,
        ),
    ]


def _gem(contour: Contour) -> Iterator[Contour]:
    """A polygon cut in facets around a table, if each of its sides can be seen from its middle."""
    path = _clockwise(contour.paths[0])
    middle, sides = path[:-1].mean(), np.diff(path)
    low, high = bounds([contour])
    short = min((high - low).real, (high - low).imag)
    if len(sides) > 14 or (((path[:-1] - middle).conj() * sides).imag < 0).any():
        yield replace(contour, bevel=None if len(sides) > 14 else max(short / 5, 2))
        return
    yield replace(contour, bevel=2.0)
    table = middle + (path - middle) * (0.0 if len(sides) == 3 else max(0.52, 1 - 22 / short))
    for i, side in enumerate(sides.tolist()):
        lit = (-1j * side / (abs(side) or 1) * LAMP.conjugate()).real
        color = lighter(contour.color, 0.42 * lit) if lit > 0 else darker(contour.color, -0.36 * lit)
        yield Contour(
            (np.array([path[i], path[i + 1], table[i + 1], table[i]]),), color, flat=True, opacity=0.92
        )
    yield Contour((table,), lighter(contour.color, 0.1), flat=True)


def _limb(shape: Shape, contour: Contour, roundness: float = 0.22) -> Contour:
    """One of several solid shapes."""
    short = min(shape.box[2:])
    if shape.form == "rect":
        radii = tuple(max(radius, min(roundness * short, 8)) for radius in shape.radii)
        contour = replace(contour, paths=(rectangle(*inset(shape.box, 0), radii),), bevel=max(0.3 * short, 4))
    return replace(contour, paths=tuple(map(_clockwise, contour.paths)), flat=contour.opacity < 1)


def _detail(shape: Shape, contour: Contour, under: Shape) -> list[Contour]:
    """A shape that lies on another."""
    short = min(shape.box[2:])
    if contour.width or contour.opacity < 1:
        return [replace(contour, flat=True)]
    if (
        shape.form in ("circle", "ellipse")
        and luma(shape.color) < 0.2
        and 5 <= short < 0.4 * min(under.box[2:])
    ):
        glint = ellipse(centre(shape.box) + 0.2 * short * LAMP, 0.17 * short, 0.17 * short)
        return [replace(contour, flat=True), Contour((glint,), WHITE, flat=True)]
    return [replace(_limb(shape, contour), flat=short < _SPECK or max(shape.color) < 40)]


def _wire(shape: Shape, contour: Contour, alone: bool) -> list[Contour]:
    """A line or an outline. A wireframe is a lit tube around tinted glass."""
    wire = replace(contour, width=max(contour.width, 2.4 if alone else 2.0), flat=contour.opacity < 1)
    if shape.form in ("line", "arc") or not alone:
        return [wire]
    if shape.form == "polygon" and max(shape.color) < _DIM:  # only a plain black window would show it
        glass = mixed(shape.color, STEEL, 0.4)
        return [replace(contour, width=0.0, color=glass), replace(wire, color=lighter(glass, 0.5))]
    return [replace(contour, width=0.0, flat=True, opacity=0.16 * contour.opacity), wire]


def _clockwise(path: Array) -> Array:
    return path if signed_area(path) >= 0 else path[::-1]
