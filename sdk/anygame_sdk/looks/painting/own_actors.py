"""Actors made of what the game itself drew."""

from __future__ import annotations

import cmath
import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Blit, Box, Rgb, Shape, Text
from anygame_sdk.looks.cache import BoundedCache
from anygame_sdk.looks.draw_list import Bitmap
from anygame_sdk.looks.finishes import Contour, Finish, contours_of, rasterised
from anygame_sdk.looks.finishes.contours import bounds
from anygame_sdk.looks.finishes.finish import Steps
from anygame_sdk.looks.finishes.masks import as_image, as_picture, faded
from anygame_sdk.looks.painting.accessories import Stroke, gap, union
from anygame_sdk.looks.painting.actors import Actor, Art, Placed
from anygame_sdk.looks.painting.carving import MOSAIC, carved
from anygame_sdk.looks.painting.chains import Cell, cells_of, chains, is_chain, links_of
from anygame_sdk.looks.painting.masters import NO_TRIM, Master, Trim, cut_out, lit_master
from anygame_sdk.looks.painting.own_pictures import as_drawn, picture_master
from anygame_sdk.looks.painting.snakes import Piece, Species, pieces
from anygame_sdk.looks.painting.stamps import OPAQUE, Stamp
from anygame_sdk.looks.painting.streaks import Streak, streak_contours

_FIT = 1.7  # pixels by which a polygon may differ from a turned one, since games round their corners
_MAX_ZOOM = 0.2
_MAX_OUTLINES = 96  # remembered for each sort of polygon
_LONG = 90  # pixels. A longer line is finished a piece at a time
_PIECE = 24
_MANY = 8  # squares, which make a picture
_HUGE = 500 * 500  # pixels. Lighting more than this would take a whole frame, so it stays flat


class Manner(NamedTuple):
    """How a kind's own shapes are finished."""

    role: str
    trim: Trim = NO_TRIM
    gait: str = "keeps still"
    enters: bool = False


@dataclass(frozen=True, eq=False)
class _Outline:
    """Polygons as they were first seen. They serve again when the game turns or scales them."""

    points: Array  # from their mean
    reach: float  # to the furthest
    box: Box
    art: Art


class OwnActors:
    def __init__(self, finish: Finish) -> None:
        self._finish = finish
        self._actors: BoundedCache[Hashable, Actor] = BoundedCache.of_values(lambda _: 2000, 16 << 20)
        self._outlines: BoundedCache[Hashable, list[_Outline]] = BoundedCache(
            lambda _: [], lambda _: 8000, 4 << 20
        )

    def place(self, strokes: Sequence[Stroke], manner: Manner, corner: complex) -> list[Placed]:
        """Actors for `strokes`, back to front, with their anchors from `corner`."""
        if _is_mosaic(strokes):
            trim = manner.trim if len(strokes) >= _MANY else Trim(edged=False)
            found = list(self._group(list(strokes), manner._replace(role=MOSAIC, trim=trim)))
        elif (cells := cells_of(strokes)) is None or len(cells) < 3:
            groups = _groups(strokes)
            found = [
                pair
                for group in groups
                for pair in self._group(group, manner if len(groups) < 4 else _rigid(manner))
            ]
        elif manner.role == "prop" or not is_chain(cells):
            found = [
                pair for cell in cells for pair in self._group(cell, _rigid(manner)._replace(role="prop"))
            ]
        else:
            found = self.snakes(links_of(strokes), manner.trim, "worm")
        return [(actor, round((at - corner).real), round((at - corner).imag)) for actor, at in found]

    def figure(
        self, key: Hashable, contours: Callable[[], list[Contour]], line: float, trim: Trim = NO_TRIM
    ) -> Actor:
        """An actor for shapes that the game did not draw, which `contours` gives about their anchor."""
        return self._actors.get((key, trim)) or self._actors.put(
            (key, trim),
            Actor(
                self._art(key, contours, line), key, trim=trim, plain=cache(lambda: flat_stamp(contours()))
            ),
        )

    def streak(self, streak: Streak) -> Actor:
        """An actor that points along its entity's heading, or its own."""
        actor = self.figure(streak, partial(streak_contours, streak), 1.0, Trim(edged=streak.is_edged))
        actor.heading = streak.heading
        actor.facing, actor.directions, actor.washed, actor.plain = "turned", 32, True, None
        return actor

    def _art(self, key: Hashable, contours: Callable[[], list[Contour]], line: float) -> Art:
        return Art(key, _one_pose, lambda _: lit_master(self._finish, contours(), line))

    def snakes(self, cells: Sequence[Cell], trim: Trim, species: Species) -> list[tuple[Actor, complex]]:
        """Their pieces and places. A snake's are drawn lined and then bare, which leaves one outline."""
        found: list[tuple[Actor, complex]] = []
        for chain in chains(cells):
            body, side = list(pieces(chain, species)), chain[-1].side
            line = self._finish.line((1.2 * side, 1.2 * side))
            for layer in (trim,) if species == "insect" else (trim, Trim(edged=False)):
                found += [(self._piece(piece, line, layer), place) for piece, place in body]
        return found

    def _piece(self, piece: Piece, line: float, trim: Trim) -> Actor:
        def master(_: Hashable) -> Steps[Master]:
            lit = yield from lit_master(self._finish, piece.contours(), line)
            return cut_out(lit, piece.window())._replace(line=self._finish.bold(line))

        key = type(piece).__name__, piece, line
        if (actor := self._actors.get((key, trim))) is None:
            plain = cache(lambda: flat_stamp(piece.contours()[:2]))
            actor = Actor(Art(key, _one_pose, master), (key, trim), trim=trim, plain=plain)
            self._actors.put((key, trim), actor)
        return actor

    def _group(self, group: list[Stroke], manner: Manner) -> Iterator[tuple[Actor, complex]]:
        first = group[0]
        box = union([stroke.box for stroke in group]) if len(group) > 1 else first.box
        anchor = complex(box[0] + box[2] // 2, box[1] + box[3] // 2)
        if isinstance(first, Blit):
            yield self._picture(first, manner), anchor
            return
        shapes = [stroke for stroke in group if isinstance(stroke, Shape)]
        if first.form == "line" and len(shapes) == 1 and max(box[2:]) > _LONG:
            yield from self._rope(first)
            return
        alpha = max(shape.alpha for shape in shapes)
        if first.form == "polygon" and all(shape.form in ("polygon", "line", "circle") for shape in shapes):
            yield self._turned(shapes, manner, box, alpha)
            return
        geometry = tuple(_geometry(shape, anchor) for shape in shapes)
        if (actor := self._actors.get(key := (geometry, manner, alpha >> 3))) is None:
            art = self._shapes(shapes, manner.role, anchor, box, alpha)
            family = manner, first.form, first.color, len(shapes), box[2] // 4, box[3] // 4, alpha >> 5
            actor = self._actors.put(
                key, _actor(art, family, box, manner, alpha, partial(_flat, shapes, anchor))
            )
        yield actor, anchor

    def _shapes(self, shapes: list[Shape], role: str, anchor: complex, box: Box, alpha: int) -> Art:
        key, line = (role, *(_geometry(shape, anchor) for shape in shapes)), self._finish.line(box[2:])
        if box[2] * box[3] > _HUGE:
            return Art(key, _one_pose, lambda _: _flat_master(_flat(shapes, anchor)))

        def contours() -> list[Contour]:
            opaque = [replace(shape, alpha=shape.alpha * 255 // max(alpha, 1)) for shape in shapes]
            return _about(carved(opaque, role, line), anchor)

        return self._art(key, contours, line)

    def _turned(self, shapes: list[Shape], manner: Manner, box: Box, alpha: int) -> tuple[Actor, complex]:
        """Polygons are finished once, and then turned and scaled onto those that match them."""
        corners = [complex(*point) for shape in shapes for point in shape.points]
        middle = sum(corners) / len(corners)
        points, anchor = np.array(corners) - middle, complex(round(middle.real), round(middle.imag))
        sort = [
            (shape.form, _coarse(shape.color), len(shape.points), shape.width, shape.radii)
            for shape in shapes
        ]
        known = self._outlines[manner.role, *sort]
        outline, fit = _best_fit(known, points)
        if outline is None:
            reach = max(float(abs(points).max()), 1.0)
            outline = _Outline(points, reach, box, self._shapes(shapes, manner.role, anchor, box, alpha))
            known[:] = [*known[1 - _MAX_OUTLINES :], outline]
        directions = 4 * min(max(round(outline.reach), 8), 48)  # a step moves its rim by about 1.5 pixels
        direction = round(cmath.phase(fit) * directions / math.tau) % directions
        zoom = 1 + round((abs(fit) - 1) * outline.reach / 2) * 2 / outline.reach
        family = outline, manner, alpha >> 3
        if (first := self._actors.get(family)) is None:
            first = _actor(outline.art, family, outline.box, manner, alpha, partial(_flat, shapes, anchor))
            first.facing, first.directions = "turned", directions
            self._actors.put(family, first)
        if (actor := self._actors.get(key := (first, direction, zoom))) is None:
            actor = self._actors.put(
                key, replace(first, heading=math.tau * direction / directions, zoom=zoom)
            )
        return actor, anchor

    def _rope(self, line: Shape) -> Iterator[tuple[Actor, complex]]:
        """A long line, as short pieces that recur however it moves."""
        width = max(line.width, 2)
        pieces: list[tuple[complex, complex]] = []
        for start, stop in pairwise(complex(*point) for point in line.points):
            count = min(math.ceil(abs(stop - start) / _PIECE), 200)
            knots = [start + (stop - start) * i / max(count, 1) for i in range(count + 1)]
            pieces += [(a, b - a) for a, b in pairwise(complex(round(k.real), round(k.imag)) for k in knots)]
        for edged in (True, False):
            for start, step in pieces:
                piece = Contour(
                    (np.array([0, step]) + (0.5 + 0.5j),),
                    line.color,
                    width,
                    flat=True,
                    opacity=line.alpha / 255,
                )
                if edged or line.alpha == 255:
                    key = "rope", step, line.color, width, line.alpha
                    yield self.figure(key, partial(list, [piece]), 1.0, Trim(edged=edged)), start

    def _picture(self, blit: Blit, manner: Manner) -> Actor:
        key = blit.picture, blit.box[2:]
        whole = key, manner, blit.alpha >> 3, blit.blend
        if (actor := self._actors.get(whole)) is not None:
            return actor
        corner, role = (-(blit.box[2] // 2), -(blit.box[3] // 2)), manner.role
        if isinstance(blit, Text) or blit.blend not in ("normal", "premultiplied"):
            art, manner = Art(("as drawn", key), _one_pose, partial(_as_master, blit)), Manner(manner.role)
        else:
            art = Art((key, role), _one_pose, lambda _: picture_master(blit, self._finish, role))
        family = (
            (manner, blit.box[2] // 3, blit.box[3] // 3, round(4 * (blit.rotation or 0)))
            if blit.rotation
            else whole
        )
        actor = _actor(
            art, family, blit.box, manner, blit.alpha, lambda: (Bitmap(np.array(as_drawn(blit))), *corner)
        )
        return self._actors.put(whole, actor)


def flat_stamp(contours: list[Contour]) -> Stamp:
    """Shapes as the game drew them, in a tenth of the time that finishing takes."""
    low, high = bounds(contours)
    left, top = max(math.floor(low.real), -2048), max(math.floor(low.imag), -2048)
    size = min(max(math.ceil(high.real) - left, 1), 4096), min(max(math.ceil(high.imag) - top, 1), 4096)
    image = Image.new("CMYK", size)  # four plain channels
    for part in rasterised(contours, complex(left, top), finest=1):
        image.paste((*part.color[::-1], 255), part.corner, as_image(faded(part.mask, part.opacity)))
    return Bitmap(np.array(image)), left, top


def _actor(
    art: Art, family: Hashable, box: Box, manner: Manner, alpha: int, plain: Callable[[], Stamp]
) -> Actor:
    trim = manner.trim._replace(drop=min(manner.trim.drop, 1 + min(box[2:]) // 8) * (alpha > 200))
    size, opacity = complex(*box[2:]), round(alpha / 255 * OPAQUE)
    return Actor(
        art, family, size, manner.gait, trim, enters=manner.enters, opacity=opacity, plain=cache(plain)
    )


def _best_fit(known: list[_Outline], points: Array) -> tuple[_Outline | None, complex]:
    """An outline that can be turned and scaled onto `points`, and the factor that does it."""
    if known:
        stack = np.array([outline.points for outline in known])
        fits = (stack.conj() * points).sum(axis=1) / ((abs(stack) ** 2).sum(axis=1) + 1e-9)
        errors = abs(stack * fits[:, None] - points).max(axis=1) + _FIT * (abs(abs(fits) - 1) > _MAX_ZOOM)
        if errors[best := int(errors.argmin())] < _FIT:
            return known[best], complex(fits[best])
    return None, 1


def _flat(shapes: list[Shape], anchor: complex) -> Stamp:
    return flat_stamp(_about(contours_of(shapes), anchor))


def _flat_master(stamp: Stamp) -> Steps[Master]:
    bitmap, left, top = stamp
    yield
    return Master(as_picture(bitmap.pixels), complex(left, top), 1, 0)


def _as_master(blit: Blit, _: Hashable) -> Steps[Master]:
    """Words and light, untouched. Light is as opaque as it is bright."""
    image = as_drawn(blit)
    if blit.blend == "add":
        pixels = np.array(image)
        pixels[..., 3] = pixels[..., :3].max(axis=2)
        image = as_picture(pixels)
    yield
    return Master(image, -complex(image.width // 2, image.height // 2), 1, 0)


def _one_pose(action: str, beat: int, direction: int) -> None:
    return None


def _rigid(manner: Manner) -> Manner:
    """For one of many pieces, which would come apart if each moved by itself."""
    return Manner(manner.role, manner.trim)


def _about(contours: list[Contour], anchor: complex) -> list[Contour]:
    return [contour.moved(lambda points: points - anchor) for contour in contours]


def _geometry(shape: Shape, anchor: complex) -> Hashable:
    """Equal for shapes that look alike about their anchors."""
    points = tuple((round(x - anchor.real), round(y - anchor.imag)) for x, y in shape.points)
    angles = tuple(round(12 * angle) for angle in shape.angles)
    return (
        shape.form,
        _coarse(shape.color),
        points,
        shape.width,
        shape.radii,
        angles,
        shape.alpha == 255,
    )


def _coarse(color: Rgb) -> Rgb:
    """So that a fading shape needs few masters."""
    return color[0] >> 3, color[1] >> 3, color[2] >> 3


def _groups(strokes: Sequence[Stroke]) -> list[list[Stroke]]:
    """Shapes that touch are finished together. A picture or a long line is a group of its own."""
    groups: list[list[Stroke]] = []
    box = None  # of the last group, if more may join it
    for stroke in strokes:
        joins = isinstance(stroke, Shape) and not (stroke.form == "line" and max(stroke.box[2:]) > _LONG)
        if isinstance(stroke, Shape) and not stroke.points:
            continue
        if joins and box and gap(box, stroke.box) <= 1:
            groups[-1].append(stroke)
            box = union([box, stroke.box])
        else:
            groups.append([stroke])
            box = stroke.box if joins else None
    return groups


def _is_mosaic(strokes: Sequence[Stroke]) -> bool:
    """Pixel art that is drawn a square at a time, or one such square."""
    largest = 7 if len(strokes) >= _MANY else 4
    return bool(strokes) and all(
        isinstance(s, Shape) and s.form == "rect" and max(s.box[2:]) <= largest for s in strokes
    )
