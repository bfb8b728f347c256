"""What a 2D scene's colours and layout suggest, as tags that start with a hash."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import chain, islice

import numpy as np

from anygame_sdk.frame import Array, Entity, Frame, Rgb
from anygame_sdk.frame.drawing import BakedBackdrop
from anygame_sdk.frame.strokes import Shape
from anygame_sdk.looks.casting.scoring import Tags
from anygame_sdk.looks.casting.setting import backdrop, is_inside, is_level, stands, suggested
from anygame_sdk.looks.perception import difference
from anygame_sdk.looks.settings import SETTINGS
from anygame_sdk.looks.settings.palette import is_day_sky, is_engine_grey

#: Where the hero first stands.
STARTS = ("#upwards", "#rightwards")

_MAX_SHAPES = 600  # that are searched for stars
_DARK = 72
_STARS = 20  # specks on a dark backdrop
_SPECK = 6  # pixels
_BLANK = 0.4  # what black or white counts for, since a maker with no place in mind fills with those
_NEAR = 14.0  # colours that differ by this much are no longer alike


def layout_of(frame: Frame, hero: Entity | None, actors: Sequence[Entity]) -> Tags:
    """This reads the `material` pass, so it is for the few frames that start a scene."""
    tags: Tags = dict.fromkeys(_start(hero, frame.size), 1.0) if hero else {}
    if "material" not in frame.stored:
        return tags
    plane, air = frame.passes["material"], backdrop(frame)
    colors = np.array([material.color for material in frame.materials])
    solid = np.isin(np.arange(len(colors)), air, invert=True).take(plane, mode="clip")
    coarse, behind = plane[::4, ::4].clip(0, len(colors) - 1), frame.materials[air[0]].color
    shares = np.bincount(coarse.ravel(), minlength=len(colors)) / coarse.size
    tags |= _colors([(frame.materials[i].color, shares[i]) for i in np.argsort(-shares)[:6]])
    facts = {"#dark": max(behind) < _DARK or is_engine_grey(behind), "#open": shares[air].sum() > 0.85}
    facts["#stars"] = facts["#dark"] and _has_stars(frame)
    walkers = [hero] if hero else actors  # nothing walks inside the ground of a side view
    is_walked = 2 * sum(is_inside(each, solid) for each in walkers) > len(walkers)
    facts["#trail"] = _has_trail(solid[::4, ::4])
    if suggested(behind) in (None, "water") and not is_walked and not facts["#trail"]:
        facts["#level"] = is_level(solid, behind)
        facts["#standing"] = sum(stands(entity, solid) for entity in actors) > max(0.7 * len(actors), 1)
    feet = [each.box[1] + each.box[3] for each in actors if each.box[3] > 1.4 * each.box[2]]
    facts["#footed"] = len(feet) == len(actors) > 1 and max(abs(y - frame.size[1]) for y in feet) <= 12
    facts["#neon"] = facts["#dark"] and _has_neon(frame)
    is_bare = facts["#open"] and not facts.get("#level") and not facts["#trail"]
    facts["#blue"] = is_bare and is_day_sky(behind) and not is_walked and "#upwards" not in tags
    facts["#clouds"] = is_day_sky(behind) and _has_clouds(frame)
    facts["#horizon"] = _has_horizon(coarse, colors)
    facts["#seabed"] = bool(facts.get("#level")) and suggested(behind) == "water"
    tarmac = (np.ptp(colors, axis=1) < 20) & (colors.max(axis=1) > 30) & (colors.max(axis=1) < 150)
    paint = (colors[:, :2].min(axis=1) > 190) & (shares > 0.002) & (shares < 0.04)
    if hero and shares[tarmac].sum() > 0.25 and paint.any():
        road = tarmac[coarse]
        down, across = (float((road.mean(axis=axis) > 0.9).mean()) for axis in (0, 1))
        facts |= {"#road": True, "#straight": max(down, across) > 0.2, "#across": across > down}
    return tags | {fact: 1.0 for fact, holds in facts.items() if holds}


def afloat(frame: Frame, entities: Sequence[Entity]) -> float:
    """The share of `entities` that lie over blue."""
    plane, wet = frame.passes["material"], 0
    for x, y, width, height in (entity.box for entity in entities):
        row, column = np.clip((y + height // 2, x + width // 2), 0, np.subtract(plane.shape, 1))
        red, green, blue = frame.materials[min(int(plane[row, column]), len(frame.materials) - 1)].color
        wet += blue > 2 * red + 25 and blue > green
    return wet / len(entities)


def _start(hero: Entity, window: tuple[int, int]) -> list[str]:
    """Where the hero starts says which way the game is played."""
    left, top, width, height = hero.box
    x, y = (left + width / 2) / window[0], (top + height / 2) / window[1]
    if y > 0.72 and abs(x - 0.5) < 0.2:
        return ["#upwards"]
    return ["#rightwards"] if x < 0.3 and 0.3 < y < 0.7 else []


def _colors(shares: Sequence[tuple[Rgb, float]]) -> Tags:
    """For each setting, how much of the picture has its colours, from -1 to 1."""
    tags: Tags = {}
    shares = [
        (c, share * (_BLANK if max(c) < 16 or min(c) > 236 or is_engine_grey(c) else 1))
        for c, share in shares
    ]
    for name, setting in SETTINGS.items():
        gaps = ((min(difference(color, its) for its in setting.colors), share) for color, share in shares)
        tags[f"#colors:{name}"] = float(sum(share * (2 * math.exp(-gap / _NEAR) - 1) for gap, share in gaps))
    return tags


def _has_horizon(labels: Array, colors: Array) -> bool:
    """Pale sky right across the top, and darker water right across the bottom."""
    top, bottom = (colors[rows].reshape(-1, 3) for rows in (labels[:3], labels[-3:]))
    sky, water = (tuple(np.median(each, axis=0).astype(int).tolist()) for each in (top, bottom))
    middles = np.median(colors[labels[:, ::8]], axis=1)
    is_sharp = np.abs(middles[3:] - middles[:-3]).sum(axis=1).max(initial=0) > 90
    return bool(is_sharp and is_day_sky(sky) and suggested(water) == "water" and sum(sky) > sum(water) + 90)


def _has_trail(solid: Array) -> bool:
    """A broad band from side to side, with plenty of the same open ground below it as above."""
    rows = np.flatnonzero(solid.mean(axis=1) > 0.97)
    if len(rows) < 0.07 * len(solid) or len(rows) != np.ptp(rows) + 1:
        return False
    return all(
        len(part) > 0.2 * len(solid) and part.mean() < 0.1
        for part in (solid[: rows[0]], solid[rows[-1] + 1 :])
    )


def _has_clouds(frame: Frame) -> bool:
    """White ovals, all of them high up."""
    parts = frame.drawing.layer("scenery")[:_MAX_SHAPES] if frame.has_strokes("scenery") else ()
    ovals = (each for each in parts if isinstance(each, Shape) and each.form in ("circle", "ellipse"))
    tops = [each.box[1] for each in ovals if min(each.color) > 225 and each.box[2] >= 30]
    return len(tops) >= 3 and max(tops) < 0.45 * frame.size[1]


def _has_neon(frame: Frame) -> bool:
    """Lines in several pure colours."""
    parts = frame.drawing.layer("scenery")[:_MAX_SHAPES] if frame.has_strokes("scenery") else ()
    colors = {part.color for part in parts if isinstance(part, Shape) and part.form == "line"}
    return sum(max(color) - min(color) > 215 for color in colors) >= 3


def _has_stars(frame: Frame) -> bool:
    """Tiny pale shapes that are scattered, and not in rows as a maze's dots are."""
    boxes = [entity.box for entity in frame.entities[:_MAX_SHAPES] if min(entity.color) > 90]
    parts = (
        [part for layer in ("scenery", "effects", "hud") for part in frame.drawing.layer(layer)]
        if frame.has_strokes("scenery")
        else ()
    )
    strokes = chain.from_iterable(part if isinstance(part, BakedBackdrop) else (part,) for part in parts)
    boxes += [s.box for s in islice(strokes, _MAX_SHAPES) if isinstance(s, Shape) and min(s.color) > 60]
    specks = [box for box in boxes if max(box[2:]) <= _SPECK]
    columns, rows = ({box[axis] for box in specks} for axis in (0, 1))
    if min(len(columns), len(rows)) < max(_STARS, 0.4 * len(specks)):
        return False
    return max(columns) - min(columns) > 0.7 * frame.size[0] and max(rows) - min(rows) > 0.4 * frame.size[1]
