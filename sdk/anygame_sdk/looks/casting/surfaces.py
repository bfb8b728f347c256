"""Chooses a surface, role and colour for a material within a setting, from its name, colour and footprint."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from anygame_sdk.frame import Material, Rgb
from anygame_sdk.lexicon import word_set
from anygame_sdk.looks.cast import GAME, MaterialArt
from anygame_sdk.looks.casting.footprints import Footprint
from anygame_sdk.looks.casting.names import vocabulary
from anygame_sdk.looks.finishes.colors import darker, hsv, luma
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

_NAMED = {word: name for name, surface in SURFACES.items() for word in (name, *surface.words)}
_ROLE_WORDS: dict[MaterialRole, frozenset[str]] = {
    role: word_set("material_roles", role) for role in ("wall", "path", "ground", "zone", "hazard")
}
_SHADE = 64  # colours nearer than this may be shades of one thing
_APART = 56  # materials that the game drew this far apart stay most of that apart
_WALL_APART = 0.2  # in luma, from a floor of its own hue
_MAZE = ({"wall", "floor"}, {"wall", "ground"})
_HOT = ("volcano", "dungeon", "cave")


class Neighbour(NamedTuple):
    """A material that has been cast."""

    color: Rgb  # the game's
    art: MaterialArt
    footprint: Footprint


class Chooser:
    """For one material."""

    def __init__(
        self,
        setting: Setting,
        side_on: bool,
        material: Material,
        print_: Footprint,
        others: Sequence[Neighbour],
    ) -> None:
        self._setting, self._side_on, self._print, self._others = setting, side_on, print_, others
        self._color, self._words = material.color, vocabulary(material.name)
        self._natural = natural(material.color)
        hue, saturation, value = hsv(material.color)
        self._is_red = (hue > 0.95 or hue < 0.025) and saturation > 0.6 and value > 0.6
        self._is_vivid = saturation > 0.55 and value > 0.62

    def choose(self) -> MaterialArt:
        art = self._by_name() or (self._from_the_side() if self._side_on else self._from_above())
        return self._set_apart(art) if art.role not in ("backdrop", "marking") else art

    def named(self, surface: str, reason: str) -> MaterialArt:
        """As `surface`, in whatever role its shape suggests."""
        if surface in (SKY, SPACE):
            return MaterialArt(surface, source="library", role="backdrop", reason=reason)
        usual, role = SURFACES[surface], self._role_named()
        if role is None:
            guess = (self._from_the_side() if self._side_on else self._from_above()).role
            is_plain = usual.role in ("ground", "path", "wall")
            role = guess if is_plain and guess in ("ground", "floor", "wall", "ledge") else usual.role
            role = "path" if role == "ground" != guess else role
        if self._print.is_fill:
            role = "liquid" if usual.role == "liquid" else "ground"
        elif self._side_on and role in ("ground", "floor", "path", "wall"):
            if surface in ("grass", "dirt"):
                return self._earth(reason)
            role = "ledge"
        is_akin = natural(self._color) == natural(usual.color) and not is_dark(self._color)
        return self._art(
            Paint(surface, harmonised(self._color, usual.color) if is_akin else usual.color), role, reason
        )

    def _role_named(self) -> MaterialRole | None:
        return next((role for role, words in _ROLE_WORDS.items() if not words.isdisjoint(self._words)), None)

    def _by_name(self) -> MaterialArt | None:
        if self._print.is_art:
            return MaterialArt(GAME, source="game", role="ground", reason="the game's own pictures")
        if SKY in self._words or (self._print.is_fill and self._is_air()):
            name = SPACE if self._setting.name == SPACE else SKY
            art = MaterialArt(name, source="library", role="backdrop", reason="the backdrop")
            return replace(art, hollow=self._print.is_grid and self._print.share > 0.95)
        if self._print.is_thin:
            is_board = self._setting.abstract and luma(self._color) < 0.3  # whose dark lines are the game
            main = max(self._others, key=lambda other: other.footprint.share, default=None)
            under = main.color if main and not main.footprint.is_fill and self._print.is_grid else None
            art = self._own("marking", "a marking")
            return replace(art, hollow=self._print.is_grid and not is_board, trim=under)
        if surface := next((_NAMED[word] for word in reversed(self._words) if word in _NAMED), None):
            return self.named(surface, "by name")
        role = self._role_named()
        if role in ("zone", "hazard"):
            return self._own(role, "by name")
        if role is None or self._print.is_fill:
            return None
        if self._side_on:
            return self._ledge("by name")
        return (
            self._wall("by name")
            if role == "wall"
            else self._path("by name")
            if role == "path"
            else self._floor()
        )

    def _is_air(self) -> bool:
        """Whether the window's fill is no floor. A blue gradient is a sky, and so is blue high up."""
        setting, print_ = self._setting, self._print
        is_high = 0 < print_.share < 0.7 and print_.level < 0.36 and not print_.footing
        is_blue = (
            self._color[2] > max(self._color[:2]) and setting.natural and setting.floor.surface != "water"
        )
        return self._side_on or setting.floorless or (is_blue and (print_.is_gradient or is_high))

    def _from_above(self) -> MaterialArt:
        print_, setting = self._print, self._setting
        if print_.is_fill:
            paint = floor_for(setting, self._color)
            if (
                is_dark(self._color)
                and 0 < print_.share < 0.6
                and not print_.walkers
                and not setting.abstract
            ):
                paint = paint._replace(color=darker(paint.color, 0.2))
            return self._art(paint, "liquid" if paint.surface == "water" else "ground", "the floor")
        is_ring = print_.ring > 0.72 and print_.density < 0.62 and print_.reach > 0.3 and not print_.is_curved
        walls = (other.footprint for other in self._others if other.art.role == "wall")
        if is_ring and print_.share > 0.25 and any(w.ring > 0.72 and w.reach > print_.reach for w in walls):
            return self._floor()  # a maze's corridors run round it too
        if print_.is_hollow or (is_ring and not print_.walkers and not print_.is_checkered):
            return self._wall("it encloses the floor")
        if twin := self._twin():
            return twin
        if print_.is_spiky:
            return self._own("hazard", "spikes")
        is_small = print_.thickness < 70 and print_.share < 0.004 * max(print_.parts, 1) + 0.004
        if min(self._color) > 190 and print_.thickness <= (14 if print_.is_tiled else 26):
            return self._own("marking", "painted lines")
        if print_.is_curved and is_small and self._natural != "water":
            return self._prop()
        if self._is_route():
            return self._path("a route")
        if liquid := self._liquid():
            return liquid
        if self._is_masonry():
            return self._wall("tiles that nothing stands on")
        is_long = print_.parts <= 2 and print_.length > 5 and print_.reach > 0.04 and print_.density < 0.6
        is_way = (
            is_long or print_.is_traced or (print_.parts == 1 and print_.density > 0.9 and print_.length > 4)
        )
        is_earth = self._natural in ("dirt", "sand")
        leads = is_way and (
            print_.is_traced or print_.walkers or is_earth or (print_.parts == 1 and print_.reach > 0.2)
        )
        is_paved = setting.path.surface == "road" and is_neutral(self._color) and luma(self._color) < 0.56
        is_verge = is_dark(self._color) and any(other.art.art == "road" for other in self._others)
        if is_paved and is_verge and not print_.walkers and print_.parts > 1:
            return self._art(Paint(setting.floor.surface, setting.floor.color), "floor", "beside the road")
        if is_paved and (leads or (print_.share > 0.1 and (print_.walkers or print_.parts <= 2))):
            return self._path("a road")
        is_wide = print_.share > 0.25 and (
            print_.walkers or print_.density > 0.55 or self._natural == "grass"
        )
        if (is_wide or print_.is_checkered) and (print_.walkers or not is_way) and not self._is_red:
            return self._floor()
        if setting.abstract and not (leads and (print_.is_traced or print_.length > 12)):
            if (
                print_.is_boxy
                and print_.thickness < 70
                and not is_dark(self._color)
                and not (is_neutral(self._color) and print_.share > 0.05)
            ):
                return self._wall("by shape") if print_.length > 60 and print_.share > 0.15 else self._prop()
            if print_.density > 0.8 or not is_neutral(self._color):
                return self._own("zone", "its colour may be a rule") if self._is_vivid else self._floor()
        if self._is_red:
            return self._own("hazard", "by colour")
        if leads and (
            setting.natural
            or setting.abstract
            or is_earth
            or print_.is_traced
            or print_.walkers
            or print_.is_curved
        ):
            return self._path("long and narrow")
        if setting.natural and self._natural in ("grass", "dirt", "sand") and not self._is_vivid:
            is_thicket = self._natural == "grass" and not print_.walkers and luma(self._color) < 0.4
            is_field = (
                self._natural == "grass" and print_.share > 0.08 and not (is_thicket and print_.is_tiled)
            )
            if is_field:
                return self._floor()
            return self._toward("hedge" if is_thicket else self._natural, "path", "by colour")
        is_maze = print_.parts > 2 and print_.length > 30
        is_colored = not is_neutral(self._color) and hsv(self._color)[1] > 0.4 and not is_earth
        if ((self._is_vivid or (is_colored and print_.share < 0.03)) and not is_maze) or luma(
            self._color
        ) > 0.85:
            return self._own("zone", "its colour may be a rule")
        if print_.walkers:
            return self._toward("stone", "path", "it is stood on")
        if print_.density > 0.9 and print_.share > 0.12:
            return self._floor()
        return self._prop() if print_.is_curved else self._wall("by shape")

    def _is_route(self) -> bool:
        """A long way through the scene is a road in any colour, though a liquid's only if it is walked."""
        print_, setting = self._print, self._setting
        if print_.parts > 2 or print_.length < 12 or print_.thickness < 16 or print_.ring > 0.72:
            return False
        if self._natural in ("water", "lava") or (self._is_red and setting.name in _HOT):
            return print_.walkers > 1 and print_.is_traced and setting.floor.surface != "water"
        return print_.density < 0.45 and print_.reach > 0.15 and (print_.is_traced or print_.walkers > 1)

    def _is_masonry(self) -> bool:
        """Lined or grey tiles, beside the floor that entities keep to."""
        print_ = self._print
        if print_.walkers or not print_.is_tiled or self._setting.abstract or self._natural == "grass":
            return False
        if print_.is_lined:
            return print_.parts > 2
        is_grey = (
            is_neutral(self._color) and not is_dark(self._color) and self._setting.path.surface != "road"
        )
        return is_grey and print_.share > 0.25 and any(other.footprint.walkers for other in self._others)

    def _from_the_side(self) -> MaterialArt:
        print_ = self._print
        if print_.is_spiky:
            return self._own("hazard", "spikes")
        props = (other for other in self._others if other.art.role == "prop" and print_.share < 0.02)
        if any(math.dist(other.color, self._color) < _SHADE for other in props):  # such as a pipe's lip
            return self._prop()
        if print_.is_curved and not (print_.footing > 0.9 and print_.share < 0.35 and print_.level > 0.8):
            return self._prop()
        is_deep = print_.footing > 0.9 and print_.share > 0.2
        if (is_deep or print_.level > 0.75) and not print_.is_upright and (liquid := self._liquid()):
            return replace(liquid, art="depths") if is_deep and liquid.art == "water" else liquid
        if self._is_red and not print_.is_upright:
            return self._own("hazard", "by colour")
        if (
            print_.is_upright
            and not print_.is_tiled
            and (print_.thickness < 24 or self._is_vivid or self._natural == "grass")
        ):
            return self._prop()
        if self._stands_out():
            return self._own("wall", "small things in a colour of their own")
        return self._ledge("solid, from the side")

    def _stands_out(self) -> bool:
        """Whether it is a few squat things on the ground, or specks such as windows, and so is no terrain."""
        print_, ledges = self._print, [other for other in self._others if other.art.role == "ledge"]
        if print_.share > 0.025 or not any(other.footprint.share > 2 * print_.share for other in ledges):
            return False
        if any(math.dist(other.color, self._color) < 0.5 * _SHADE for other in ledges):
            return False
        is_squat = print_.length < 7.5 * print_.parts and print_.footing < 0.3
        return is_squat and (print_.level > 0.78 or print_.thickness < 12)

    def _prop(self) -> MaterialArt:
        print_, reason = self._print, "the game's own shapes"
        if self._natural == "grass" and self._setting.name == "underwater" and print_.thickness < 24:
            return self._toward("kelp", "prop", reason)
        if min(self._color) > 220 and print_.is_curved and self._is_under_blue_sky():
            return self._art(Paint("cloud", SURFACES["cloud"].color), "prop", reason)
        if self._natural == "grass" and print_.is_curved and self._setting.natural and print_.thickness > 20:
            return self._toward(
                "hedge" if print_.thickness < 100 and print_.reach < 0.1 * print_.parts else "felt",
                "prop",
                reason,
            )
        return self._own("prop", reason)

    def _is_under_blue_sky(self) -> bool:
        skies = [other.color for other in self._others if other.art.art == SKY]
        is_day = any(map(is_day_sky, skies)) if skies else self._side_on
        return self._print.level < 0.6 and self._setting.lights == "sun" and is_day

    def _liquid(self) -> MaterialArt | None:
        if self._setting.abstract or (self._print.is_traced and not self._setting.natural):
            return None
        if self._natural == "lava" or (
            self._is_red and self._setting.name in _HOT and self._print.share > 0.01
        ):
            return self._toward("lava", "liquid", "by colour")
        is_wet = self._setting.natural or self._setting.name in (*_HOT, "city")
        if self._natural == "water" and is_wet and self._print.thickness > 14:
            return self._toward("water", "liquid", "by colour")
        return None

    def _twin(self) -> MaterialArt | None:
        """The same art as a floor that it is only a shade of, as in a chequer or a lawn's stripes."""
        print_ = self._print
        floors = [other for other in self._others if other.art.role in ("ground", "floor", "liquid", "path")]
        twin = min(floors, key=lambda other: math.dist(other.color, self._color), default=None)
        if twin is None or twin.art.color is None:
            return None
        apart, is_speckle = math.dist(twin.color, self._color), print_.parts > 5 and print_.thickness < 24
        if natural(twin.color) != self._natural and not is_speckle:
            return None
        is_pattern = print_.is_checkered or is_speckle or (print_.parts > 3 and self._natural is not None)
        if apart > (1.4 * _SHADE if print_.is_checkered else 0.7 * _SHADE if is_pattern else 14):
            return None
        level = luma(twin.art.color) + (1.15 if self._setting.abstract else 0.65) * (
            luma(self._color) - luma(twin.color)
        )
        return replace(
            twin.art, color=at_luma(twin.art.color, level), is_chosen=False, reason="a shade of the floor"
        )

    def _floor(self) -> MaterialArt:
        paint = floor_for(self._setting, self._color)
        if self._setting.abstract:
            surface = (
                "wood" if self._setting.name == "board" and self._natural in ("dirt", "sand") else "felt"
            )
            is_well = is_dark(self._color) and is_neutral(self._color)
            paint = Paint(
                surface,
                harmonised(self._color, darker(self._setting.dusk, 0.4))
                if is_well
                else darker(self._color, 0.3)
                if is_dark(self._color)
                else softened(self._color),
            )
        elif max(self._color) < 24:  # what has not been explored, or lies outside
            paint = Paint("rock", darker(paint.color, 0.6))
        elif paint.surface == "water":
            paint = Paint("sand", harmonised(self._color, SURFACES["sand"].color))
        return self._art(paint, "floor", "a floor")

    def _path(self, reason: str) -> MaterialArt:
        surface, usual = self._setting.path
        if (
            self._setting.natural
            and surface != "road"
            and is_neutral(self._color)
            and luma(self._color) > 0.3
        ):
            surface, usual = "cobbles", SURFACES["cobbles"].color
        elif self._natural in ("dirt", "sand") and not self._setting.abstract and self._setting.name != SPACE:
            surface, usual = "dirt", SURFACES["dirt"].color
        color = usual if self._is_vivid and self._setting.natural else harmonised(self._color, usual)
        color = color if surface == "road" else at_luma(color, max(luma(color), 0.75 * luma(usual)))
        return self._art(Paint(surface, color), "path", reason)

    def _wall(self, reason: str) -> MaterialArt:
        surface, usual = self._setting.wall
        if not self._setting.abstract and self._setting.name != SPACE:
            if self._natural == "grass":
                surface, usual = "hedge", SURFACES["hedge"].color
            elif self._natural == "dirt" and surface in ("stone", "hedge", "paving", "kerb"):
                surface, usual = "planks", SURFACES["planks"].color
            elif is_neutral(self._color) and not is_neutral(usual) and hsv(usual)[1] > 0.35:
                surface, usual = "stone", SURFACES["stone"].color
        color = harmonised(self._color, usual)
        level = max(luma(color), 0.36)
        floors = [other for other in self._others if other.art.role in ("ground", "floor")]
        floor = max(floors, key=lambda other: other.footprint.walkers).art.color if floors else None
        if floor and math.dist(at_luma(color, luma(floor)), floor) < _APART:
            is_lighter = luma(floor) < 0.45
            limit = luma(floor) + (_WALL_APART if is_lighter else -1.4 * _WALL_APART)
            level = max(level, limit) if is_lighter else min(level, limit)
        art = self._art(Paint(surface, at_luma(color, level)), "wall", reason)
        return replace(art, hollow=self._print.is_hollow)

    def _ledge(self, reason: str) -> MaterialArt:
        setting, print_ = self._setting, self._print
        surface, usual = setting.ledge
        if setting.abstract or setting.name == SPACE or (self._is_vivid and self._natural is None):
            surface = surface if not setting.natural else "brick"
            return self._art(Paint(surface, harmonised(self._color, usual)), "ledge", reason)
        if self._is_odd_ledge():
            return self._art(Paint("metal", softened(self._color)), "ledge", "its colour may be a rule")
        if self._natural == "grass" and not print_.is_upright:
            return self._earth(reason)
        if (print_.footing > 0.3 or (print_.thickness > 44 and print_.level > 0.8)) and (
            is_neutral(self._color) or self._natural in ("dirt", "sand")
        ):
            if self._natural == "sand" and surface == "cliff":
                return self._toward("sand", "ledge", reason)
            art = self._art(Paint(surface, harmonised(self._color, usual)), "ledge", reason)
            return replace(art, trim=setting.trim)
        if self._natural in ("dirt", "sand"):
            return self._toward("planks" if print_.thickness < 18 else "brick", "ledge", reason)
        surface = "cloud" if min(self._color) > 220 and setting.natural else "brick"
        color = harmonised(self._color, (150, 150, 160))
        return self._art(Paint(surface, at_luma(color, max(luma(color), 0.5))), "ledge", reason)

    def _is_odd_ledge(self) -> bool:
        """A few platforms in a bold colour among many in another, as those that move or crumble are."""
        print_ = self._print
        is_few = print_.share < 0.02 and print_.thickness >= 12 and not print_.footing
        return (is_few and self._is_vivid) and any(
            other.art.role == "ledge"
            and other.footprint.parts > max(print_.parts, 2)
            and math.dist(other.color, self._color) > _SHADE
            for other in self._others
        )

    def _earth(self, reason: str) -> MaterialArt:
        """Soil with grass on top."""
        setting = self._setting if self._setting.ledge.surface == "cliff" else None
        soil = (
            setting.ledge.color
            if setting and natural(setting.trim or (0, 0, 0)) == "grass"
            else SURFACES["cliff"].color
        )
        grass = SURFACES["grass"].color
        trim = harmonised(self._color, grass) if self._natural == "grass" else grass
        return replace(self._art(Paint("cliff", soil), "ledge", reason), trim=trim)

    def _toward(self, surface: str, role: MaterialRole, reason: str) -> MaterialArt:
        return self._art(Paint(surface, harmonised(self._color, SURFACES[surface].color)), role, reason)

    def _own(self, role: MaterialRole, reason: str) -> MaterialArt:
        if role == "hazard" and not self._print.is_spiky:
            return self._art(Paint("stripes", self._color), role, reason)
        is_night = any(
            other.art.role in ("backdrop", "ground") and is_dark(other.color) for other in self._others
        )
        if role == "hazard" and is_neutral(self._color) and (is_night or self._setting.behind == "brick"):
            return MaterialArt(GAME, source="game", role=role, color=(206, 212, 226), reason=reason)
        return MaterialArt(GAME, source="game", role=role, color=self._color, reason=reason)

    def _art(self, paint: Paint, role: MaterialRole, reason: str) -> MaterialArt:
        return MaterialArt(paint.surface, source="library", role=role, color=paint.color, reason=reason)

    def _set_apart(self, art: MaterialArt) -> MaterialArt:
        """Lighter or darker, where it has come too close to a material that the game kept it from."""
        for other in self._others:
            if art.color is None or other.art.color is None or art.source == "game" or art.trim:
                continue
            wanted = 0.62 * min(math.dist(self._color, other.color), 1.3 * _APART)
            if other.art.role != "marking" and math.dist(art.color, other.art.color) < wanted:
                is_lighter = luma(other.art.color) < 0.2 or luma(other.color) < luma(self._color)
                level = luma(other.art.color) + wanted / 441 * (1 if is_lighter else -1)
                art = replace(art, color=at_luma(art.color, min(max(level, 0.06), 0.96)))
        return self._contrasted(art)

    def _contrasted(self, art: MaterialArt) -> MaterialArt:
        """A maze's walls and floor stay nearly as far apart in lightness as the game drew them."""
        pairs = (other for other in self._others if {art.role, other.art.role} in _MAZE)
        other = max(pairs, key=lambda other: other.footprint.share, default=None)
        if other is None or art.color is None or other.art.color is None or art.source == "game":
            return art
        gap = min(max(luma(self._color) - luma(other.color), -0.32), 0.32)
        if abs(gap) < 0.2 or (luma(art.color) - luma(other.art.color)) / gap >= 1:
            return art
        return replace(art, color=at_luma(art.color, min(max(luma(other.art.color) + gap, 0.12), 0.88)))
