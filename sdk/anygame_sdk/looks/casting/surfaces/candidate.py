"""A material that is to be cast, and what it would look like as a floor, a path, a wall and so on."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from anygame_sdk.frame import Material, Rgb
from anygame_sdk.looks.cast import GAME, MaterialArt
from anygame_sdk.looks.casting.footprints import Footprint
from anygame_sdk.looks.casting.names import vocabulary
from anygame_sdk.looks.casting.words import stems
from anygame_sdk.looks.finishes.colors import darker, hsv, luma, mixed
from anygame_sdk.looks.look import SKY, SPACE
from anygame_sdk.looks.settings import SURFACES, MaterialRole, Paint, Setting
from anygame_sdk.looks.settings.palette import (
    at_luma,
    floor_for,
    harmonised,
    is_dark,
    is_day_sky,
    is_neutral,
    natural,
    softened,
)

SHADE = 64  # colours nearer than this may be shades of one thing
APART = 56  # materials that the game drew this far apart stay most of that apart
HOT = ("volcano", "dungeon", "cave")

_WALL_APART = 0.2  # in luma, from a floor of its own hue


class Neighbour(NamedTuple):
    """A material that has been cast."""

    color: Rgb  # the game's
    art: MaterialArt
    footprint: Footprint


class Candidate:
    """One material within a setting. `others` have been cast before it, and `drawn` is all but the fills."""

    def __init__(
        self,
        setting: Setting,
        side_on: bool,
        material: Material,
        print_: Footprint,
        others: Sequence[Neighbour],
        drawn: Sequence[tuple[Rgb, Footprint]],
    ) -> None:
        self.drawn = drawn
        self.setting, self.side_on, self.footprint, self.others = setting, side_on, print_, others
        self.color, self.words = material.color, vocabulary(material.name)
        self.natural = natural(material.color)
        hue, saturation, value = hsv(material.color)
        self.is_red = (hue > 0.95 or hue < 0.025) and saturation > 0.6 and value > 0.6
        self.is_vivid = saturation > 0.55 and value > 0.62

    def is_called(self, role: str) -> bool:
        """Whether the code that draws it has one of the lexicon's `material_code` words for `role`."""
        return not stems("material_code", role).isdisjoint(self.footprint.words)

    def floor(self) -> MaterialArt:
        paint = floor_for(self.setting, self.color)
        if self.setting.abstract:
            surface = "wood" if self.setting.name == "board" and self.natural in ("dirt", "sand") else "felt"
            is_well = is_dark(self.color) and is_neutral(self.color)
            paint = Paint(
                surface,
                harmonised(self.color, darker(self.setting.dusk, 0.4))
                if is_well
                else at_luma(softened(self.color), 0.3)
                if is_dark(self.color) and self.natural == "grass"
                else darker(self.color, 0.3)
                if is_dark(self.color)
                else softened(self.color),
            )
        elif max(self.color) < 24:  # what has not been explored, or lies outside
            paint = Paint("rock", darker(paint.color, 0.6))
        elif paint.surface == "water":
            paint = Paint("sand", harmonised(self.color, SURFACES["sand"].color))
        return self.art(paint, "floor", "a floor")

    def path(self, reason: str) -> MaterialArt:
        surface, usual = self.setting.path
        if self.setting.natural and surface != "road" and is_neutral(self.color) and luma(self.color) > 0.3:
            surface, usual = "cobbles", SURFACES["cobbles"].color
        elif self.natural in ("dirt", "sand") and not self.setting.abstract and self.setting.name != SPACE:
            surface, usual = "dirt", SURFACES["dirt"].color
        color = usual if self.is_vivid and self.setting.natural else harmonised(self.color, usual)
        color = at_luma(color, max(luma(color), 0.75 * luma(usual)))
        return self.art(Paint(surface, color), "path", reason)

    def wall(self, reason: str) -> MaterialArt:
        surface, usual = self.setting.wall
        if self.setting.abstract and self.natural == "dirt":
            surface, usual = "wood", SURFACES["wood"].color
        elif self.setting.abstract and max(self.color) < 40:  # a hue could be some entity's
            surface, usual = "stone" if surface == "glass" else surface, SURFACES["stone"].color
        elif not self.setting.abstract and self.setting.name != SPACE:
            if self.natural == "grass":
                surface, usual = "hedge", SURFACES["hedge"].color
            elif self.natural == "dirt" and surface in ("stone", "hedge", "paving", "kerb"):
                surface = "brick" if self.is_called("wall") else "planks"
                usual = SURFACES[surface].color
            elif is_neutral(self.color) and not is_neutral(usual) and hsv(usual)[1] > 0.35:
                surface, usual = "stone", SURFACES["stone"].color
        color = harmonised(self.color, usual)
        level = max(luma(color), 0.36)
        floors = [other for other in self.others if other.art.role in ("ground", "floor")]
        floor = max(floors, key=lambda other: other.footprint.walkers).art.color if floors else None
        if floor and math.dist(at_luma(color, luma(floor)), floor) < APART:
            is_lighter = luma(floor) < 0.45
            limit = luma(floor) + (_WALL_APART if is_lighter else -1.4 * _WALL_APART)
            level = max(level, limit) if is_lighter else min(level, limit)
        art = self.art(Paint(surface, at_luma(color, level)), "wall", reason)
        return replace(art, hollow=self.footprint.is_hollow)

    def earth(self, reason: str) -> MaterialArt:
        """Soil with grass on top."""
        setting = self.setting if self.setting.ledge.surface == "cliff" else None
        soil = (
            setting.ledge.color
            if setting and natural(setting.trim or (0, 0, 0)) == "grass"
            else SURFACES["cliff"].color
        )
        grass = SURFACES["grass"].color
        trim = harmonised(self.color, grass) if self.natural == "grass" else grass
        return replace(self.art(Paint("cliff", soil), "ledge", reason), trim=trim)

    def toward(self, surface: str, role: MaterialRole, reason: str) -> MaterialArt:
        return self.art(Paint(surface, harmonised(self.color, SURFACES[surface].color)), role, reason)

    def own(self, role: MaterialRole, reason: str) -> MaterialArt:
        if role == "hazard" and not self.footprint.is_spiky:
            return self.art(Paint("stripes", self.color), role, reason)
        is_night = any(
            other.art.role in ("backdrop", "ground") and is_dark(other.color) for other in self.others
        )
        if role == "hazard" and is_neutral(self.color) and (is_night or self.setting.behind == "brick"):
            return MaterialArt(GAME, source="game", role=role, color=(206, 212, 226), reason=reason)
        color = mixed(self.color, softened(self.color), 0.7) if role in ("zone", "wall") else self.color
        return MaterialArt(GAME, source="game", role=role, color=color, reason=reason)

    def art(self, paint: Paint, role: MaterialRole, reason: str) -> MaterialArt:
        return MaterialArt(paint.surface, source="library", role=role, color=paint.color, reason=reason)

    def prop(self) -> MaterialArt:
        print_, reason = self.footprint, "the game's own shapes"
        if self.natural == "grass" and self.setting.name == "underwater" and print_.thickness < 24:
            return self.toward("kelp", "prop", reason)
        if min(self.color) > 220 and print_.is_curved and self._is_under_blue_sky():
            return self.art(Paint("cloud", SURFACES["cloud"].color), "prop", reason)
        if self.natural == "grass" and print_.is_curved and self.setting.natural and print_.thickness > 20:
            return self.toward(
                "hedge" if print_.thickness < 100 and print_.reach < 0.1 * print_.parts else "felt",
                "prop",
                reason,
            )
        return self.own("prop", reason)

    def _is_under_blue_sky(self) -> bool:
        skies = [other.color for other in self.others if other.art.art == SKY]
        is_day = any(map(is_day_sky, skies)) if skies else self.side_on
        return self.footprint.level < 0.6 and self.setting.lights == "sun" and is_day

    def liquid(self) -> MaterialArt | None:
        if self.setting.abstract or (self.footprint.is_traced and not self.setting.natural):
            return None
        if self.natural == "lava" or (
            self.is_red and self.setting.name in HOT and self.footprint.share > 0.01
        ):
            return self.toward("lava", "liquid", "by colour")
        is_wet = self.setting.natural or self.setting.name in (*HOT, "city")
        if self.natural == "water" and is_wet and self.footprint.thickness > 14:
            return self.toward("water", "liquid", "by colour")
        return None
