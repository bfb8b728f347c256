"""A body's centre, size and heading, steady from frame to frame."""

from __future__ import annotations

import cmath
import math
from itertools import pairwise

from pygame import Rect

from anygame_sdk.frame.strokes import is_radial
from anygame_sdk.sources.pygame.observe.figures import Figure, is_line
from anygame_sdk.sources.pygame.pictures import FrozenSurface
from anygame_sdk.sources.pygame.strokes import Stroke
from anygame_sdk.sources.pygame.track.tracks import Appearance, FigureTrack, KindHistory, Point

FACING_VIEWER = math.pi / 2
_TAIL = 4.0  # pixels; a smaller wobble is not travel
_WOBBLE = 0.2  # a size that changes by less than this share is an animation
_MAX_CORNERS = 24


def measure(figure: Figure, kind: KindHistory) -> tuple[Point, Point, float | None]:
    """Its centre in the window, its size before rotation, and how far the game has turned it."""
    body, turn = figure.body, None
    rect, track = figure.mosaic or body.rect, figure.track
    centre, size = (rect.x + rect.w / 2, rect.y + rect.h / 2), (float(rect.w), float(rect.h))
    if body.picture is not None:
        across, down = rect.w / body.picture.size[0], rect.h / body.picture.size[1]
        content = body.content
        if content is not None and content.upright is not None and content.angle is not None:
            trim, turn = content.upright.measures.trim, -math.radians(content.angle)
            size = (trim.w * content.zoom * across, trim.h * content.zoom * down)
        else:
            trim = _trim(body.picture, track, kind)
            centre = (rect.x + (trim.x + trim.w / 2) * across, rect.y + (trim.y + trim.h / 2) * down)
            return centre, _hold(track, (trim.w * across, trim.h * down), 0.0), None
    elif has_corners(body):
        centre, size, turn = _polygon(body, kind) or (centre, size, None)
    return centre, _hold(track, size, _WOBBLE), turn


def has_corners(body: Stroke) -> bool:
    """Whether its pose is read from its points, which may turn within the same rect."""
    return body.shape is not None and body.shape.form in ("polygon", "line")


def heading(track: FigureTrack, shown: Appearance) -> float:
    """From the game's rotation, else a barrel, else the way that it last travelled.

    That is measured from a tail that it drags behind it, so that a wobble is not travel.
    """
    here = complex(track.x, track.y)
    if track.tail is None:
        track.tail = here
    if moving := (gap := abs(way := here - track.tail)) > _TAIL + 1e-6:
        track.tail, track.travel = here - way * (_TAIL / gap), cmath.phase(way)
    if shown.turn is not None:
        turn = shown.turn + math.pi * shown.half_turn
        return math.remainder(turn + _nose(shown.history, turn, track.travel if moving else None), math.tau)
    if shown.barrel is not None:
        return shown.barrel
    if track.travel is not None:
        return track.travel
    return -FACING_VIEWER if shown.half_turn else FACING_VIEWER


def _trim(picture: FrozenSurface, track: FigureTrack, kind: KindHistory) -> Rect:
    """The solid part of all the pictures of an animation, as far as any entity of the kind has played it."""
    trim = kind.trims.get(picture) or picture.measures.trim
    known = track.trims.get(picture.size)
    if known is None:
        if len(track.trims) > 16:
            track.trims.clear()
    elif not trim.contains(known):
        if len(kind.trims) > 64:
            kind.trims.clear()
        trim = kind.trims[picture] = trim.union(known)
    track.trims[picture.size] = trim
    return trim


def _hold(track: FigureTrack, size: Point, slack: float) -> Point:
    held = track.size
    if size == held:
        return held
    if abs(size[0] - held[0]) > slack * held[0] or abs(size[1] - held[1]) > slack * held[1]:
        track.size = size
    return track.size


def _polygon(body: Stroke, kind: KindHistory) -> tuple[Point, Point, float] | None:
    """The pose of a polygon or line whose kind turns, measured along its line of symmetry."""
    points = body.points()
    x, y = sum(p[0] for p in points) / len(points), sum(p[1] for p in points) / len(points)
    bearing = math.atan2(points[0][1] - y, points[0][0] - x)
    if not kind.turns:
        kind.corner = bearing if kind.corner is None else kind.corner
        kind.turns = abs(math.remainder(bearing - kind.corner, math.tau)) > 0.5
        if not kind.turns:
            return None
        kind.axis = _axis(points, (x, y)) - bearing
    bearing += kind.axis
    cos, sin = math.cos(bearing), math.sin(bearing)
    along = [px * cos + py * sin for px, py in points]
    aside = [py * cos - px * sin for px, py in points]
    width = max(1, body.shape.width(body.args)) if body.shape else 1
    return (x, y), (max(along) - min(along) + 1, max(aside) - min(aside) + width), bearing


def _axis(points: list[Point], centre: Point) -> float:
    """The bearing of the corner, or else the furthest middle of a side, about which it is symmetrical."""
    corners = [complex(x - centre[0], y - centre[1]) for x, y in points[:_MAX_CORNERS]]
    middles = sorted(((a + b) / 2 for a, b in pairwise([*corners, corners[0]])), key=abs, reverse=True)
    slack = 1.5 + 0.05 * max(map(abs, corners))
    for way in filter(None, corners + middles):
        turn = (way / abs(way)) ** 2
        if all(min(abs(turn * a.conjugate() - b) for b in corners) <= slack for a in corners):
            return cmath.phase(way)
    return cmath.phase(corners[0])


def _nose(kind: KindHistory, turn: float, travel: float | None) -> float:
    """Which way a kind's picture points before it is turned: right, unless its travel says otherwise."""
    votes = kind.nose_votes
    if travel is not None:
        quarters = (travel - turn) / (math.pi / 2)
        votes[round(quarters) % 4 if abs(quarters - round(quarters)) < 0.3 else 4] += 1
    best = max(votes[:4])
    return votes.index(best) * math.pi / 2 if best > 0.7 * sum(votes) else 0.0


def barrel(figure: Figure, centre: Point, kind: KindHistory) -> float | None:
    """The bearing of a line from the body's centre. Several that disagree are limbs.

    A line out from its rim may be a tail or an aerial, so that counts once the kind has swung it.
    """
    span = max(figure.body.rect.size)
    spokes, rays = [], []
    for part in figure.parts:
        if is_line(part) and part is not figure.body and len(ends := part.points()) == 2:
            near, far = sorted((complex(*end) - complex(*centre) for end in ends), key=abs)
            if abs(near) <= 0.2 * span + 1 and abs(far - near) >= 0.3 * span:
                spokes.append(cmath.phase(far - near))
            elif abs(near) < 0.6 * span and abs(far) > 0.7 * span and is_radial(near, far):
                rays.append(cmath.phase(far))
    if len(rays) == 1 and not spokes:
        kind.ray = rays[0] if kind.ray is None else kind.ray
        kind.aims = kind.aims or abs(math.sin(rays[0] - kind.ray)) > 0.3
        return rays[0] if kind.aims else None
    if spokes and all(abs(math.remainder(spoke - spokes[0], math.tau)) < 0.4 for spoke in spokes):
        return spokes[0]
    return None
