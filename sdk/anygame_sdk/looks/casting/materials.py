"""Casts a look's materials onto a game's, from their names, colours and shapes."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

import numpy as np

from anygame_sdk.frame import Array, Frame, Material
from anygame_sdk.lexicon import LEXICON, word_set
from anygame_sdk.looks.cast import MaterialArt
from anygame_sdk.looks.casting.names import chosen, likeness, vocabulary
from anygame_sdk.looks.casting.notes import Notes
from anygame_sdk.looks.casting.regions import Region, find_regions
from anygame_sdk.looks.casting.setting import SettingFinder, backdrop, suggested
from anygame_sdk.looks.look import SKY, SPACE, Look
from anygame_sdk.names import NameTable

if TYPE_CHECKING:
    from anygame_sdk.config import Config

#: Scenery thinner than this many pixels, such as grid lines and stars, is a marking on what surrounds it.
_THIN = 5.0
#: Game seconds between second looks at markings: a lake scrolling into view starts as a sliver.
_REVIEW = 0.25
#: Game colours nearer than this are shades of one material.
_ALIKE = 36.0
#: With this many materials in view, scenery is a drawn scene and each gets the nearest colour.
_SCENE = 4
_DUSK, _DARKEST = 0.8, 0.4
_FOR_PATHS, _FOR_PATCHES, _FOR_LEDGES = (LEXICON["materials"][use] for use in ("paths", "patches", "ledges"))
_CLIFF = _FOR_LEDGES[0]
_STOOD_ON = word_set("materials", "stood_on")


class MaterialCasting:
    def __init__(self, look: Look, config: Config, setting: SettingFinder | None = None) -> None:
        self._look = look
        self._main = next(iter(look.materials))
        self._chosen = NameTable(_choices(config.casting.materials, look))
        self.setting = setting or SettingFinder()  # show it a whole clip first, and it stays put
        self._flat = True
        self._behind: str | None = None
        self._air: list[int] = []  # the materials of a backdrop that is not ground
        self.grounds: dict[str, MaterialArt] = {}
        self._markings: set[str] = set()
        self._reviewed = -math.inf
        self._measured: tuple[Array, dict[int, Region]] = np.zeros(0), {}  # a material pass and its regions
        self.notes = Notes()

    @property
    def side_on(self) -> bool:
        """Whether the game is shown from the side, before one of the look's own skies."""
        skies = {SKY} - self._look.materials.keys() | ({SPACE} if self.setting.side_on else set())
        return self._flat and any(ground.art in skies for ground in self.grounds.values())

    def watch(self, frame: Frame) -> list[MaterialArt]:
        """The ground that plays each of `frame.materials`."""
        self._flat = not frame.camera.is_3d
        self.setting.watch(frame)
        if self._behind != self._backdrop():
            self._behind = self._backdrop()
            self.grounds.clear()
            self._markings.clear()
        review = self._markings if abs(frame.time - self._reviewed) >= _REVIEW else ()
        open_ = [i for i, m in enumerate(frame.materials) if m.name not in self.grounds or m.name in review]
        if due := [i for i in open_ if self._shows(frame, i)]:
            labels = frame.passes["material"]
            self._reviewed = frame.time
            if labels is not self._measured[0] and not np.array_equal(labels, self._measured[0]):
                self._measured = labels, find_regions(labels, np.bincount(labels.ravel()))
            regions = self._measured[1]
            self._air = backdrop(frame) if self._behind else []
            for i in sorted(
                due, key=lambda i: (i not in self._air, regions[i].thickness < _THIN, -regions[i].share)
            ):
                self._cast_one(frame.materials, i, regions)
        return [self.grounds.get(material.name, MaterialArt(self._main)) for material in frame.materials]

    def _shows(self, frame: Frame, material: int) -> bool:
        labels = frame.passes["material"]
        return (
            material in self._measured[1] if labels is self._measured[0] else bool((labels == material).any())
        )

    def _backdrop(self) -> str | None:
        """What the setting puts behind everything, if that is not ground."""
        if self.setting.in_space and SPACE in self._look.materials:
            return SPACE
        return SKY if self.setting.side_on and SKY in self._look.material_names else None

    def _cast_one(self, materials: tuple[Material, ...], index: int, regions: dict[int, Region]) -> None:
        material, region = materials[index], regions[index]
        others = [materials[i] for i in regions if i != index and materials[i].name in self.grounds]
        solid = [other for other in others if other.name not in self._markings]
        named = max(self._look.material_names, key=lambda name: likeness(material.name, name))
        host = materials[region.neighbour]
        self._markings.discard(material.name)
        if choice := self._chosen.get(material.name):
            ground, reason = self._plain(choice, material), "agr.toml"
        elif likeness(material.name, named) >= 1:
            if self.side_on and named in ("grass", "dirt") and _CLIFF in self._look.materials:
                ground, reason = MaterialArt(_CLIFF), "by name"
            else:
                ground, reason = self._distinct(named, material, solid), "by name"
        elif self._behind and (index in self._air or (self.side_on and _is_distant(material, region))):
            ground, reason = MaterialArt(self._behind), "the backdrop"
        elif self.side_on and _CLIFF in self._look.materials:
            ground, reason = self._from_the_side(material, region, materials, solid), "seen from the side"
        elif region.thickness < _THIN and host in others and self.grounds[host.name].art != SKY:
            self._markings.add(material.name)
            under = self.grounds[host.name]
            contrast = 0.1 + math.dist(material.color, host.color) / 700
            ground, reason = _shaded(under, material, host, contrast), "a marking"
        else:
            largest = materials[max(regions, key=lambda i: regions[i].share)]
            name = self._by_appearance(material, region, largest, solid)
            ground, reason = self._distinct(name, material, solid), "by colour and shape"
        if self.grounds.get(material.name) != ground:
            self.grounds[material.name] = replace(ground, role=self._role(material, ground), reason=reason)
            self.notes[material.name] = f"material {material.name} -> {ground.label} ({reason})"

    def _role(self, material: Material, ground: MaterialArt) -> Literal["ground", "backdrop", "marking"]:
        if material.name in self._markings:
            return "marking"
        return "backdrop" if ground.art in (SKY, SPACE) else "ground"

    def _from_the_side(
        self, material: Material, region: Region, materials: tuple[Material, ...], solid: list[Material]
    ) -> MaterialArt:
        taken = {self.grounds[other.name].art for other in solid}
        natural = suggested(material.color)
        under, floor = (self.grounds.get(materials[i].name) for i in (region.neighbour, region.support))
        if under and under.art in _FOR_LEDGES and region.thickness < _THIN:
            return under  # an outline, which the look draws in its own way
        if natural == "water" and region.level > 0.8 and _CLIFF in taken and natural in self._look.materials:
            return MaterialArt(natural)
        if region.curved and region.footing < 0.5:  # a bush or a spike, and nothing to stand on
            return self._distinct(self._main if natural == "grass" else "stone", material, solid)
        wanted = [name for name in _FOR_LEDGES if name in self._look.materials and name not in taken]
        is_turf = natural == "grass" and region.thickness < 16 and floor == MaterialArt(_CLIFF)
        if is_turf or (region.footing > 0.5 and (_CLIFF in wanted or natural)):
            return MaterialArt(_CLIFF)
        return MaterialArt(wanted[0]) if wanted else self._distinct(_FOR_LEDGES[1], material, solid)

    def _by_appearance(
        self, material: Material, region: Region, largest: Material, solid: list[Material]
    ) -> str:
        twin = min(solid, key=lambda other: math.dist(other.color, material.color), default=None)
        is_path = region.length > 8 and region.footing < 0.9  # else it is a wall round the window
        if twin and math.dist(twin.color, material.color) < _ALIKE and not (is_path and twin is largest):
            return self.grounds[twin.name].art
        natural = self._look.materials.get(suggested(material.color) or "")
        if material is largest and natural and natural.borrowed:
            return self._main
        # Colour means something only in a game that draws its world in natural colours.
        if natural and (suggested(largest.color) or len(solid) >= _SCENE):
            return natural.name
        taken = {self.grounds[other.name].art for other in solid}
        if material is largest or (self._main not in taken and len(solid) < _SCENE):
            return self._main
        # Long and grey is a wall more often than a path.
        is_grey = max(material.color) - min(material.color) < 20
        choices = _FOR_PATHS if is_path and not is_grey else _FOR_PATCHES
        wanted = [name for name in choices if name in self._look.materials]
        unused = [name for name in wanted or self._look.materials if name not in taken]
        if unused and len(solid) < _SCENE:
            return unused[0]
        plain = [name for name in (*_FOR_PATCHES, self._main) if name in self._look.materials]
        return min(plain, key=lambda name: math.dist(self._look.materials[name].color, material.color))

    def _distinct(self, name: str, material: Material, solid: list[Material]) -> MaterialArt:
        sharing = [other for other in solid if self.grounds[other.name].art == name]
        if not sharing:
            return self._plain(name, material)
        step = min(0.04 + math.dist(material.color, sharing[0].color) / 400, 0.25)
        taken = {self.grounds[other.name] for other in sharing}
        ground = self.grounds[sharing[0].name]
        while ground in taken and _DARKEST < ground.shade < 1 / _DARKEST:
            ground = _shaded(ground, material, sharing[0], step)
        return ground

    def _plain(self, name: str, material: Material) -> MaterialArt:
        if name == material.name:
            return MaterialArt(name)
        # Text and effects that were drawn to show on black need ground that is not too bright.
        return MaterialArt(name, _DUSK if max(material.color) < 64 else 1.0, dappled=True)


def _choices(choices: dict[str, str], look: Look) -> dict[str, str]:
    """`agr.toml`'s casting. It may date from before the look, so it yields to art fitted for a material."""
    own = {name.casefold() for name, texture in look.materials.items() if not texture.borrowed}
    own |= {SKY} if look.has_sky else set()
    return {
        material: chosen(material, name, look.material_names, "material")
        for material, name in choices.items()
        if not (look.origin == "fitted" and material.casefold() in own and name.casefold() not in own)
    }


def _is_distant(material: Material, region: Region) -> bool:
    """Clouds, a sun, hills or a grid, which the look's sky replaces. Smaller shapes may be spikes."""
    if not _STOOD_ON.isdisjoint(vocabulary(material.name)):
        return False
    is_weather = min(material.color[:2]) > 170 and (region.level < 0.5 or region.share > 0.02)
    is_shape = region.curved and region.footing < 0.5 and (is_weather or region.share > 0.05)
    return is_shape or (region.thickness < _THIN / 2 and region.share > 0.01)


def _shaded(ground: MaterialArt, material: Material, beside: Material, step: float) -> MaterialArt:
    """The ground of `beside`, lighter or darker as the game's `material` is."""
    factor = 1 + step if sum(material.color) > sum(beside.color) else 1 - step
    return replace(ground, shade=round(ground.shade * factor, 2))
