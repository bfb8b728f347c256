"""Finds a scene's backdrop and floor, and whether a fitted look should give it a sky or space."""

from __future__ import annotations

import colorsys
import math
import weakref
from collections.abc import Callable

import numpy as np

from anygame_sdk.frame import Array, Entity, Frame, Rgb
from anygame_sdk.lexicon import word_set
from anygame_sdk.looks.arrays import islands
from anygame_sdk.looks.casting.names import role_named, vocabulary
from anygame_sdk.looks.look import Role

_SPACE_WORDS, _SIDE_WORDS = word_set("settings", "space"), word_set("settings", "side_view")
#: The bands of a gradient are nearer in colour than this.
_BAND = 48.0
_DARK = 72
_LONGEST_JUMP = 2.0  # seconds


class SettingFinder:
    """A finding stands, but may come late: a menu can be first, and a walled level needs a jump."""

    def __init__(self) -> None:
        self.side_on = False
        self.in_space = False
        self._roles: dict[str, Role | None] = {}
        self._materials = 0
        self._last: Callable[[], Frame | None] = lambda: None
        self._arc: list[tuple[float, float]] = []  # the hero's time and y since it last kept level

    def watch(self, frame: Frame) -> None:
        if frame.camera.is_3d or frame is self._last():  # kinds and materials may share one finder
            return
        self._last = weakref.ref(frame)
        new = {entity.kind for entity in frame.entities} - self._roles.keys()
        is_new_scene = len(frame.materials) > self._materials or bool(new and not self._roles)
        self._roles |= {kind: role_named(kind) for kind in new}
        self._materials = max(self._materials, len(frame.materials))
        hero = next((entity for entity in frame.entities if self._roles[entity.kind] == "hero"), None)
        landed = hero is not None and not self.side_on and self._jumped(frame.time, hero)
        if (new or is_new_scene or landed) and "material" in frame.stored:
            self._weigh(frame, hero, is_new_scene, landed)

    def _weigh(self, frame: Frame, hero: Entity | None, is_new_scene: bool, landed: bool) -> None:
        air = backdrop(frame)
        color, solid = frame.materials[air[0]].color, ~np.isin(frame.passes["material"], air)
        names = (*self._roles, *(material.name for material in frame.materials))
        words = {word for name in names for word in vocabulary(name)}
        self.side_on |= bool(landed and hero and stands(hero, solid))
        if suggested(color) in (None, "water"):
            self.side_on |= bool(words & _SIDE_WORDS)
            if is_new_scene and not (hero and is_inside(hero, solid)):
                cast = [entity for entity in frame.entities if self._roles[entity.kind] in ("hero", "enemy")]
                standing = sum(stands(entity, solid) for entity in cast)
                self.side_on |= is_level(solid, color) or standing > max(0.7 * len(cast), 1)
        if max(color) < _DARK:
            is_shooter = is_new_scene and hero and not solid.any() and _holds_the_bottom(hero, frame.size)
            self.in_space |= bool(words & _SPACE_WORDS or is_shooter)

    def _jumped(self, time: float, hero: Entity) -> bool:
        """Whether the hero has just come to rest after rising and falling along a parabola."""
        y, arc = hero.position[1], self._arc
        if arc and arc[-1][0] == time:
            return False
        if (
            arc
            and 0 < time - arc[0][0] < _LONGEST_JUMP
            and (y != arc[-1][1] or y == min(h for _, h in arc) < arc[0][1])
        ):
            arc.append((time, y))
            return False
        self._arc = [(time, y)]
        if len(arc) < 8:
            return False
        times, ys = (np.array(arc) - arc[0]).T
        rise = min(ys[0], ys[-1]) - ys.min()
        curve = np.polynomial.Polynomial.fit(times, ys, 2)
        return bool(rise > hero.box[3] and np.std(curve(times) - ys) < 0.035 * np.ptp(ys))


def backdrop(frame: Frame) -> list[int]:
    """The commonest material of the window's upper half, then any that continue it as a gradient."""
    plane = frame.passes["material"].clip(0, len(frame.materials) - 1)
    found = [int(np.bincount(plane[: len(plane) // 2 + 1].ravel()).argmax())]
    rows = np.sort(plane[::2, :: plane.shape[1] // 32 + 1], axis=1)
    bands = dict.fromkeys(rows[:, rows.shape[1] // 2].tolist())
    colors = [material.color for material in frame.materials]
    for index in found:  # it grows
        found += [i for i in bands if i not in found and math.dist(colors[i], colors[index]) < _BAND]
    return found


def suggested(color: Rgb) -> str | None:
    """The natural material that a colour brings to mind."""
    hue, saturation, value = colorsys.rgb_to_hsv(*(channel / 255 for channel in color))
    if saturation < 0.2 or value < 0.2:
        return None
    if 15 <= hue * 360 < 65:
        return "sand" if value > 0.78 else "dirt"
    if 65 <= hue * 360 < 165:
        return "grass"
    return "water" if 165 <= hue * 360 < 245 and value > 0.5 else None


def is_level(solid: Array, behind: Rgb) -> bool:
    """A floor under open air, or ledges and no walls. A pale blue backdrop needs only one bar of either."""
    if (
        solid[-4:].mean() > 0.6
        and solid[:6].all(axis=0).mean() < 0.4
        and solid[: len(solid) // 2].mean() < 0.3
    ):
        return True
    ledges = walls = 0
    boxes, areas = islands(solid[::2, ::2])
    for (left, top, right, bottom), area in zip(boxes[:200].tolist(), areas[:200].tolist(), strict=True):
        width, height = right - left, bottom - top
        if min(height, width) > 2:
            is_bar = area / (width * height) > 0.85
            ledges += is_bar and width >= 2.5 * height
            walls += is_bar and height >= 2 * width
    if suggested(behind) == "water" and sum(behind) > 480:
        return ledges + walls > 0
    return ledges >= 3 and not walls


def stands(entity: Entity, solid: Array) -> bool:
    """Whether it has its feet on something and room to jump."""
    left, top, width, height = entity.box
    x, feet = left + width // 2, top + height
    if not (0 <= x < solid.shape[1] and 2 * height <= top and feet + 2 < len(solid)):
        return False
    return bool(solid[feet + 2, x] and not solid[top - 2 * height : feet - 2, x].any())


def is_inside(entity: Entity, solid: Array) -> bool:
    left, top, width, height = entity.box
    y, x = np.clip((top + height // 2, left + width // 2), 0, np.subtract(solid.shape, 1))
    return bool(solid[y, x])


def _holds_the_bottom(hero: Entity, window: tuple[int, int]) -> bool:
    """Whether it is at the middle of the window's bottom, where a shooter's ship starts."""
    left, top, width, height = hero.box
    return top + height / 2 > 0.78 * window[1] and abs((left + width / 2) / window[0] - 0.5) < 0.1
