"""Actors made of a library drawing or of a look's subject, fitted to an entity's body."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from PIL import ImageFilter

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.cast import KindArt
from anygame_sdk.looks.finishes import Finish
from anygame_sdk.looks.finishes.colors import hsv, lighter, mixed, vivid
from anygame_sdk.looks.finishes.contours import bounds
from anygame_sdk.looks.finishes.finish import Steps
from anygame_sdk.looks.finishes.masks import as_picture
from anygame_sdk.looks.library import LIBRARY, Entry
from anygame_sdk.looks.library.pictures import TEAM_BLUE, area, dyed, scale_for
from anygame_sdk.looks.library.plans import Pose, pose_of, posed
from anygame_sdk.looks.library.svg import read_artwork
from anygame_sdk.looks.look import Subject
from anygame_sdk.looks.painting import animation
from anygame_sdk.looks.painting.actors import Actor, Art, Facing
from anygame_sdk.looks.painting.masters import Master, Trim, lit_master
from anygame_sdk.looks.painting.sprites import Scene, figure_for
from anygame_sdk.looks.painting.stamps import Stamp, Stamper

PLAN_GAITS = {
    **dict.fromkeys(("biped", "quadruped"), "walks"),
    **dict.fromkeys(("flyer", "swimmer"), "floats"),
    "blob": "wobbles",
    "craft": "hovers",
    "spinner": "spins",
    "ball": "rolls",
}
GROUNDED = ("biped", "quadruped", "crawler", "blob", "wheeled", "turret", "still")
_UP = -math.pi / 2
_BROADSIDE = 1.35  # a body this much wider than it is long does not point up or down
_FLAME = 1.2  # a craft with its flame, in lengths of its hull
_CLEARANCE = 6  # pixels between figures in a formation, for their lines
_STONE = (128, 126, 136)
_MOONLIGHT = (150, 160, 200)
_LIVING = ("hero", "enemy")
_ENTERING = ("hero", "enemy", "tower", "pickup")
_LEAST = {"shot": 16.0, "pickup": 21.0}  # pixels along its longer side; smaller art could not be told apart
_LEAST_OTHERWISE = 23.0
#: How much larger than its body art is, at 20 pixels and from 64. A drawing is sparser than a box.
_OVERHANG = {"hero": (1.34, 1.1), "enemy": (1.28, 1.04), "tower": (1.5, 1.2), "pickup": (1.22, 1.04)}
_OVERHANG_OTHERWISE = (1.3, 1.08)
_OVERHANG_SOLID = {"ball": (1.04, 1.04), "blob": (1.22, 1.06)}
_STRETCH = {**dict.fromkeys(("biped", "ball", "spinner", "turret"), 1.22), "craft": 1.6, "wheeled": 1.5}
_MOST_TOKEN = 34  # pixels. A long pickup is no larger than this, unless it is as thick
#: From above these are hard to make out, which is worth it only where the game shows a direction.
_BEST_IN_PROFILE = ("biped", "quadruped", "swimmer", "turret")
#: A drawing with a smaller share in the game's colour is outlined in it. The second is for a side's colour.
_LITTLE_COLOR = (0.14, 0.35)


class Stage(NamedTuple):
    """What all of a game's actors depend on."""

    side_on: bool
    has_floor: bool  # shadows can fall
    largest: int  # the window's longer side
    is_dark: bool = False  # most of its ground is


class Build(NamedTuple):
    """What an actor depends on in its entity."""

    size: tuple[float, float]  # of its figure, before any rotation
    color: Rgb
    has_team: bool
    turning: str  # "picture" or "polygon", if its body is one that the game turns, or may
    aims: bool  # it has a barrel
    is_lying: bool  # in a side view, it is dead or far wider than it is tall
    ring: Rgb | None = None  # the colour that the game drew round its body, as for a side or a selection
    lie: float | None = None  # the angle of its length, if the game turns its picture across its heading
    room: tuple[float, float] | None = None  # the steps across and down to its neighbours in a formation


def drawing_actor(finish: Finish, part: KindArt, stage: Stage, build: Build) -> Actor:
    entry = LIBRARY[part.art]
    is_upright = stage.side_on or (entry.plan in _BEST_IN_PROFILE and not (build.turning or build.aims))
    is_upright &= part.facing is None or abs(math.sin(part.facing)) < 0.7  # a profile cannot fly up
    view = entry.view_for("side" if is_upright else "top")
    facing = _facing(entry, part, view, stage, build)
    upright = facing in ("fixed", "mirrored") and view == "side" and entry.plan not in ("ball", "spinner")
    fallen = build.is_lying and entry.plan == "biped" and upright
    (width, height), aspect, axis = build.size, entry.aspects[view], None
    points = facing in ("turned", "tilted")
    heading = fixed_heading(part, build, entry.plan == "craft" and view == "top") if points else None
    if (
        heading is not None
        and entry.plan == "wheeled"
        and width > _BROADSIDE * height * abs(math.sin(heading)) > 0
    ):
        heading = None  # it would be squashed, so it lies along its body
    if fallen and width > height:
        width, height = min(0.9 * width * aspect, max(1.5 * height, 0.5 * width)), 0.92 * width
    elif points and heading is not None:
        width, height = (height, width) if abs(math.sin(heading)) > 0.7 else (width, height)
    elif points:
        is_long = max(width / height, height / width) > 1.25 and aspect > 1.15
        if is_long and not build.turning and part.role != "shot":
            axis = 0.0 if width > height else _UP
        elif is_long and entry.plan == "wheeled" and view == "top":  # even if the game drives it sideways
            axis = build.lie
        if (aspect > 1) != (width > height):
            width, height = height, width
    size = fitted_size(width, height, aspect, part.role, entry.plan, stage.largest)
    if build.room and (heading is not None or not points):
        is_across = heading is not None and abs(math.sin(heading)) > 0.7
        size = _within(size, *build.room[:: -1 if is_across else 1])
    tint = part.keeps_color or build.has_team or part.dye is not None
    color = vivid(part.dye or build.color)
    if part.role == "tower" and hsv(color)[1] < 0.15 and not build.has_team:  # grey on stone is a smudge
        color, tint = TEAM_BLUE, False
    is_stone = entry.role == "prop" and "stone" in (entry.name, *entry.tags) and hsv(color)[1] > 0.5
    ring = build.ring or (color if is_stone and tint else None)
    if is_stone:  # in a vivid colour it would be a gem to collect
        color = mixed(color, _STONE, 0.8)
    stands = upright and entry.plan in GROUNDED and part.role not in ("shot", "burst")
    gait = (
        "beckons" if part.role == "pickup" and entry.plan != "ball" else PLAN_GAITS.get(entry.plan, "stands")
    )
    if gait == "spins" and part.role in ("tower", "prop") and read_artwork(entry.file(view)).limbs:
        gait = "stands"
    if not upright and gait not in ("spins", "rolls"):
        gait = "stands"
    needs_color = tint and (build.has_team or part.role != "tower")  # towers are told apart by their build
    key = part.art, view, size, color, tint
    outline = (
        ring
        or part.outline
        or (
            lighter(color, 0.1)
            if needs_color and _dyed_share(part.art, view) < _LITTLE_COLOR[build.has_team]
            else None
        )
    )
    aura, base = lights_for(stage, part, build, color, stands)
    return Actor(
        _drawing_art(finish, entry, view, key, size, color, tint),
        (part.art, color, fallen, round(2 * math.log2(abs(size)))),
        size,
        gait,
        trim_for(stage, part, size, upright, stands)._replace(
            outline=outline, aura=aura, base=base, shines=part.role == "hero"
        ),
        facing,
        2 if facing == "mirrored" else 32 if abs(size) < 70 else 64,
        heading=heading,
        axis=axis,
        feet=size.imag / 2 if stands else 0.0,
        falls=upright and entry.plan == "biped",
        fallen=fallen,
        enters=part.role in _ENTERING,
        washed=True,
        spun=stage.side_on and build.turning == "picture" and not build.aims,
        leftward=part.role == "enemy" and stage.side_on,
    )


def subject_actor(
    finish: Finish, stamper: Stamper, subject: Subject, part: KindArt, stage: Stage, build: Build
) -> Actor:
    """A subject is lit and lined already, and has its own shadow."""
    width, height = build.size
    walks = subject.role in _LIVING and not subject.turns and subject.sheet.shape[1] > 1
    fallen = build.is_lying and walks and width > height
    body, aspect = (0.8 * width, 1.0) if fallen else (math.sqrt(width * height), width / height)
    dye = part.dye or (build.color if part.keeps_color else None)
    is_livery = dye is not None and part.dye is None
    scene = Scene(stage.largest, False, stage.side_on or not stage.has_floor)
    animate = partial(animation.Animation.of, in_3d=False)
    figure = figure_for(
        {part.art: subject}, {"": KindArt(part.art, part.role, dye)}, animate, scene, ("", body, aspect)
    )
    poses, scale = figure.animation.poses, scale_for((figure.width / 2, figure.height / 2))
    facings = 1 if subject.turns else len(poses)
    in_profile = stage.side_on and facings > 1 and subject.role in (*_LIVING, "vehicle")

    def pose(action: str, beat: int, direction: int) -> Hashable:
        cycle = poses[
            facings // 12 if in_profile or facings == 1 else direction
        ]  # a little toward the viewer
        return cycle[beat % len(cycle) if action in ("idle", "move") else 0], action == "die"

    def master(pose: tuple[animation.Pose, bool]) -> Steps[Master]:
        treatment = figure.treatment._replace(aloft=figure.treatment.aloft or pose[1], livery=is_livery)
        if finish.grain > 1:
            pitch = round(finish.line((body, body)))
            spans = (figure.width / pitch, 0.0), (figure.height / pitch, 0.0)
            return _on_grid(stamper.stamp(treatment, pose[0], *spans, None, None), pitch, subject.role)
        spans = (figure.width * scale, 0.0), (figure.height * scale, 0.0)
        bitmap, left, top = stamper.stamp(treatment, pose[0], *spans, None, None)
        yield
        image = as_picture(bitmap.pixels)
        image = image.crop((-(left % scale), -(top % scale), image.width, image.height))
        return Master(image, complex(left // scale, top // scale), scale, 0)

    phases = len(poses[0])
    facing: Facing = (
        "turned" if subject.turns else "mirrored" if in_profile else "modelled" if facings > 1 else "fixed"
    )
    return Actor(
        Art((part.art, dye, is_livery, figure.width, figure.height, scene), pose, master, phases > 1),
        (part.art, dye, fallen, round(2 * math.log2(body + 1))),
        complex(body, 1.2 * body),
        "strides" if walks else "beckons" if subject.role == "pickup" else "stands",
        Trim(build.ring or part.outline or (dye if is_livery else None)),
        facing,
        {"turned": 64, "mirrored": 2}.get(facing, facings),
        heading=fixed_heading(part, build, "points_up" in subject.tags) if subject.turns else None,
        stride=body * subject.stride / phases,
        cycle=phases,
        feet=0.0 if subject.turns else figure.height * _foot(subject),
        falls=walks and (in_profile or facings == 1),
        fallen=fallen,
        enters=part.role in _ENTERING,
        washed=True,
    )


def _foot(subject: Subject) -> float:
    """How far below its picture's middle it ends, as a share of that picture."""
    solid = subject.sheet[0, 0, ..., 3].max(axis=1) > 200
    return 0.5 - int(solid[::-1].argmax()) / len(solid)


def _on_grid(stamp: Stamp, pitch: int, role: str) -> Master:
    """Pixel art from a stamp with a pixel for each of its own. It has only solid, shadow and nothing."""
    bitmap, left, top = stamp
    image = as_picture(bitmap.pixels).convert("RGBA")
    pixels = np.array(image.filter(ImageFilter.UnsharpMask(0.7, 70, 0)))
    alpha, is_thin = bitmap.pixels[..., 3], role in ("shot", "burst")
    is_solid = alpha > (110 if is_thin else 225)
    pixels *= is_solid[..., None]
    pixels[..., 3] = np.where(is_solid, 255, (alpha > 50) * (0 if is_thin else 72))
    pixels = pixels.repeat(pitch, axis=0).repeat(pitch, axis=1)
    return Master(as_picture(pixels), complex(left, top) * pitch, 1, pitch)


def _drawing_art(
    finish: Finish, entry: Entry, view: str, key: Hashable, size: complex, color: Rgb, tint: bool
) -> Art:
    file = entry.file(view)

    def master(pose: Pose) -> Steps[Master]:
        art = read_artwork(file)
        yield
        across, down = size.real / art.size.real, size.imag / art.size.imag

        def fit(points: Array) -> Array:
            return points.real * across + 1j * down * points.imag - size / 2

        contours = [
            c.moved(fit, math.sqrt(across * down)) for c in posed(art, dyed(art.contours, color, tint), pose)
        ]
        lit = yield from lit_master(finish, contours, finish.line((size.real, size.imag)))
        return lit._replace(line=finish.bold(lit.line))

    return Art(key, lambda action, beat, _: pose_of(read_artwork(file), view, action, beat), master, True)


def fixed_heading(part: KindArt, build: Build, is_craft: bool) -> float | None:
    """The Cast's, unless the game turns the picture. Failing that, a player's craft points up."""
    if build.turning == "picture" or build.aims:
        return None
    is_unsteered = is_craft and part.role == "hero" and not build.turning
    return _UP if part.facing is None and is_unsteered else part.facing


def _facing(entry: Entry, part: KindArt, view: str, stage: Stage, build: Build) -> Facing:
    if entry.plan in ("ball", "spinner") or part.role == "burst":
        return "fixed"
    if view == "top":
        return "fixed" if entry.plan == "still" and part.role != "shot" and not build.turning else "turned"
    if part.role == "shot" and (entry.role == "shot" or entry.plan == "craft"):
        return "tilted"
    if entry.plan == "still" and entry.role not in _LIVING:
        return "fixed"
    is_streamlined = entry.plan in ("swimmer", "craft") and entry.aspect > 1.4
    is_streamlined = is_streamlined and not _faces_the_viewer(entry.name)
    points = {
        "": is_streamlined and not stage.side_on,
        "polygon": is_streamlined or (entry.plan == "wheeled" and stage.side_on),
        "picture": is_streamlined or entry.plan in ("wheeled", "flyer"),
    }
    return "tilted" if points[build.turning] else "mirrored"


@cache
def _faces_the_viewer(name: str) -> bool:
    """Whether each of its side view's colours lies as much to the left as to the right."""
    art, moments = read_artwork(LIBRARY[name].file("side")), defaultdict[Rgb, float](float)
    for contour in art.contours:
        moments[contour.color] += area(contour) * (sum(bounds([contour])) - art.size).real / 2
    return sum(map(abs, moments.values())) < 0.02 * art.size.real * sum(map(area, art.contours))


def fitted_size(width: float, height: float, aspect: float, role: str, plan: str, largest: int) -> complex:
    """The size of art that fills a body. It stretches only so far, and is larger, being sparser."""
    if role == "pickup":  # it is a token, and keeps one size while the game spins it
        side = max(min(width, height), min(max(width, height), _MOST_TOKEN))
        width, height = side * min(aspect, 1), side / max(aspect, 1)
        width, height = (each * min(max(aspect, 1 / aspect) ** 0.5, 1.2) for each in (width, height))
    most = _STRETCH.get(plan, 1.35 if role in _LIVING else 1.7)
    most = min(most, 1.25) if role == "shot" or 0.85 < width / height < 1.18 else most
    shape = aspect * min(max(width / height / aspect, 1 / most), most)
    span = math.sqrt(width * height)
    across, down = span * math.sqrt(shape), span / math.sqrt(shape)
    zoom = (
        min(1.0, 1.2 * width / across, 1.2 * height / down)
        if role != "shot"
        else min(1.0, 1.2 * max(width, height) / max(across, down))
    )
    exact = role == "prop" or plan == "ball"
    overhang = (
        _OVERHANG_OTHERWISE if plan in ("wheeled", "spinner") else _OVERHANG.get(role, _OVERHANG_OTHERWISE)
    )
    overhang = _OVERHANG_SOLID.get(plan) or ((1.25, 1.04) if exact else overhang)
    zoom *= float(np.interp(span, (20, 64), overhang))
    if role == "hero" or plan in (
        "craft",
        "biped",
    ):  # it must not look narrower or shorter than what can be hit
        spare = _FLAME if role == "hero" and plan == "craft" else 1.0
        spans = max(spare * width / across, height / down), min(width / across, height / down)
        zoom = max(zoom, min(1.06 * spans[0], (1.75 if role == "hero" else 1.45) * spans[1]))
    least = _LEAST.get("shot" if exact else role, _LEAST_OTHERWISE)
    least = min(least, (1.7 if role == "pickup" else 2) * max(width, height))
    longer = max(across, down)
    zoom = min(max(zoom, least / longer), largest / longer)
    if role == "shot":  # a thin one may trail behind a small body
        zoom = max(zoom, min(7 * math.sqrt(shape) + 7, 2.6 * max(width, height)) / longer)
    return complex(max(round(across * zoom), 2), max(round(down * zoom), 2))


def _within(size: complex, across: float, down: float) -> complex:
    """Shrunk, and squashed a little, until it is clear of neighbours that are those steps away."""
    zooms = [
        min(max((step - _CLEARANCE) / side, 0.7), 1)
        for step, side in ((across, size.real), (down, size.imag))
    ]
    wide, tall = (min(zoom, 1.18 * min(zooms)) for zoom in zooms)
    return complex(round(wide * size.real), round(tall * size.imag))


def light_of(color: Rgb) -> Rgb:
    return lighter(vivid(color), 0.2) if max(color) > 70 else _MOONLIGHT


def trim_for(stage: Stage, part: KindArt, size: complex, upright: bool, stands: bool) -> Trim:
    if not stage.has_floor or stage.side_on or part.role == "burst":  # from the side, it may be in the air
        return Trim()
    if stands:
        return Trim(pool=(round(0.85 * size.real), round(0.48 * size.imag)))
    if upright:
        return Trim(pool=(round(0.6 * size.real), round(0.66 * size.imag)))
    return Trim(drop=min(2 + round(abs(size) / 36), 6))


def lights_for(
    stage: Stage, part: KindArt, build: Build, color: Rgb, stands: bool
) -> tuple[Rgb | None, Rgb | None]:
    """Its aura and its base. Art is less bright and less of one colour than the shape was."""
    is_actor = part.role in (*_LIVING, "vehicle")
    has_side = part.role == "hero" or (is_actor and build.has_team)
    glows = stage.is_dark and (is_actor or part.role == "pickup")
    return light_of(color) if glows else None, lighter(color, 0.1) if has_side and stands else None


@cache
def _dyed_share(name: str, view: str) -> float:
    contours = read_artwork(LIBRARY[name].file(view)).contours
    return sum(area(contour) for contour in contours if contour.dye) / sum(map(area, contours))
