"""Casts a look's materials onto a game's, from their names, colours and shapes."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from anygame_sdk.config import Config
from anygame_sdk.frame import Frame, Material
from anygame_sdk.looks.casting.lexicon import chosen, likeness, vocabulary
from anygame_sdk.looks.casting.regions import Region, find_regions
from anygame_sdk.looks.casting.setting import Setting, backdrop, suggested
from anygame_sdk.looks.look import SKY, Look
from anygame_sdk.names import NameTable

#: Scenery thinner than this many pixels, such as grid lines and stars, is a marking on what surrounds it.
_THIN = 5.0
#: Game seconds between second looks at markings: a lake scrolling into view starts as a sliver.
_REVIEW = 0.25
#: Game colours nearer than this are shades of one material.
_ALIKE = 36.0
#: With this many materials in view, scenery is a drawn scene and each gets the nearest colour.
_SCENE = 4
_DUSK, _DARKEST = 0.8, 0.4
_FOR_PATHS = ("dirt", "stone", "sand", "road", "planks")
_FOR_PATCHES = ("stone", "dirt", "sand", "planks", "snow", "road")
_SPACE, _CLIFF = "space", "cliff"
_STOOD_ON = {"solid", "ground", "floor", "terrain"}
_FOR_LEDGES = (_CLIFF, "brick", "stone", "planks")


class Ground(NamedTuple):
    """A look's material as one of the game's plays it. The shade tells apart those that share one."""

    name: str
    shade: float = 1.0
    dappled: bool = False  # patches of light and shade, for ground that the look was not fitted on


class MaterialCasting:
    def __init__(self, look: Look, config: Config) -> None:
        self._look = look
        self._main = next(iter(look.materials))
        self._chosen = NameTable(_choices(config.casting.materials, look))
        self.setting = Setting()  # show it a whole clip first, and it will not change on screen
        self._flat = True
        self._behind: str | None = None
        self._air: list[int] = []  # the materials of a backdrop that is not ground
        self._cast: dict[str, Ground] = {}
        self._markings: set[str] = set()
        self._reviewed = -math.inf
        self._notes: dict[str, str] = {}

    @property
    def side_on(self) -> bool:
        """Whether the game is shown from the side, before one of the look's own skies."""
        skies = {SKY} - self._look.materials.keys() | ({_SPACE} if self.setting.side_on else set())
        return self._flat and any(ground.name in skies for ground in self._cast.values())

    def watch(self, frame: Frame) -> list[Ground]:
        """The ground that plays each of `frame.materials`."""
        self._flat = not frame.camera.is_3d
        self.setting.watch(frame)
        if self._behind != self._backdrop():
            self._behind = self._backdrop()
            self._cast.clear()
            self._markings.clear()
        review = self._markings if abs(frame.time - self._reviewed) >= _REVIEW else ()
        labels = frame.passes["material"]
        open_ = (i for i, m in enumerate(frame.materials) if m.name not in self._cast or m.name in review)
        if due := [i for i in open_ if (labels == i).any()]:
            self._reviewed = frame.time
            counts = np.bincount(labels.ravel(), minlength=len(frame.materials))
            regions = find_regions(labels, counts)
            self._air = backdrop(frame) if self._behind else []
            for i in sorted(
                due, key=lambda i: (i not in self._air, regions[i].thickness < _THIN, -counts[i])
            ):
                self._cast_one(frame.materials, i, regions)
        return [self._cast.get(material.name, Ground(self._main)) for material in frame.materials]

    def take_notes(self) -> list[str]:
        notes, self._notes = list(self._notes.values()), {}
        return notes

    def _backdrop(self) -> str | None:
        """What the setting puts behind everything, if that is not ground."""
        if self.setting.in_space and _SPACE in self._look.materials:
            return _SPACE
        return SKY if self.setting.side_on and SKY in self._look.material_names else None

    def _cast_one(self, materials: tuple[Material, ...], index: int, regions: dict[int, Region]) -> None:
        material, region = materials[index], regions[index]
        others = [materials[i] for i in regions if i != index and materials[i].name in self._cast]
        solid = [other for other in others if other.name not in self._markings]
        named = max(self._look.material_names, key=lambda name: likeness(material.name, name))
        host = materials[region.neighbour]
        self._markings.discard(material.name)
        if choice := self._chosen.get(material.name):
            ground, reason = self._plain(choice, material), "agr.toml"
        elif likeness(material.name, named) >= 1:
            if self.side_on and named in ("grass", "dirt") and _CLIFF in self._look.materials:
                ground, reason = Ground(_CLIFF), "by name"
            else:
                ground, reason = self._distinct(named, material, solid), "by name"
        elif self._behind and (index in self._air or (self.side_on and _is_distant(material, region))):
            ground, reason = Ground(self._behind), "the backdrop"
        elif self.side_on and _CLIFF in self._look.materials:
            ground, reason = self._from_the_side(material, region, materials, solid), "seen from the side"
        elif region.thickness < _THIN and host in others and self._cast[host.name].name != SKY:
            self._markings.add(material.name)
            under = self._cast[host.name]
            contrast = 0.1 + math.dist(material.color, host.color) / 700
            ground, reason = _shaded(under, material, host, contrast), "a marking"
        else:
            largest = materials[max(regions, key=lambda i: regions[i].share)]
            name = self._by_appearance(material, region, largest, solid)
            ground, reason = self._distinct(name, material, solid), "by colour and shape"
        if self._cast.get(material.name) != ground:
            self._cast[material.name] = ground
            shade = "" if ground.shade == 1 else f" at {ground.shade:.0%} brightness"
            self._notes[material.name] = f"material {material.name} -> {ground.name}{shade} ({reason})"

    def _from_the_side(
        self, material: Material, region: Region, materials: tuple[Material, ...], solid: list[Material]
    ) -> Ground:
        taken = {self._cast[other.name].name for other in solid}
        natural = suggested(material.color)
        under, floor = (self._cast.get(materials[i].name) for i in (region.neighbour, region.support))
        if under and under.name in _FOR_LEDGES and region.thickness < _THIN:
            return under  # an outline, which the look draws in its own way
        if natural == "water" and region.level > 0.8 and _CLIFF in taken and natural in self._look.materials:
            return Ground(natural)
        if region.curved and region.footing < 0.5:  # a bush or a spike, and nothing to stand on
            return self._distinct(self._main if natural == "grass" else "stone", material, solid)
        wanted = [name for name in _FOR_LEDGES if name in self._look.materials and name not in taken]
        is_turf = natural == "grass" and region.thickness < 16 and floor == Ground(_CLIFF)
        if is_turf or (region.footing > 0.5 and (_CLIFF in wanted or natural)):
            return Ground(_CLIFF)
        return Ground(wanted[0]) if wanted else self._distinct(_FOR_LEDGES[1], material, solid)

    def _by_appearance(
        self, material: Material, region: Region, largest: Material, solid: list[Material]
    ) -> str:
        twin = min(solid, key=lambda other: math.dist(other.color, material.color), default=None)
        is_path = region.length > 8 and region.footing < 0.9  # else it is a wall round the window
        if twin and math.dist(twin.color, material.color) < _ALIKE and not (is_path and twin is largest):
            return self._cast[twin.name].name
        natural = self._look.materials.get(suggested(material.color) or "")
        if material is largest and natural and natural.borrowed:
            return self._main
        # Colour means something only in a game that draws its world in natural colours.
        if natural and (suggested(largest.color) or len(solid) >= _SCENE):
            return natural.name
        taken = {self._cast[other.name].name for other in solid}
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

    def _distinct(self, name: str, material: Material, solid: list[Material]) -> Ground:
        sharing = [other for other in solid if self._cast[other.name].name == name]
        if not sharing:
            return self._plain(name, material)
        step = min(0.04 + math.dist(material.color, sharing[0].color) / 400, 0.25)
        taken = {self._cast[other.name] for other in sharing}
        ground = self._cast[sharing[0].name]
        while ground in taken and _DARKEST < ground.shade < 1 / _DARKEST:
            ground = _shaded(ground, material, sharing[0], step)
        return ground

    def _plain(self, name: str, material: Material) -> Ground:
        if name == material.name:
            return Ground(name)
        # Text and effects that were drawn to show on black need ground that is not too bright.
        return Ground(name, _DUSK if max(material.color) < 64 else 1.0, dappled=True)


def _choices(choices: dict[str, str], look: Look) -> dict[str, str]:
    """`agr.toml`'s casting. It may date from before the look, so it yields to art fitted for a material."""
    own = {name.casefold() for name, texture in look.materials.items() if not texture.borrowed}
    own |= {SKY} if look.sky is not None else set()
    kept = {
        material: name
        for material, name in choices.items()
        if not (look.is_fitted and material.casefold() in own and name.casefold() not in own)
    }
    return {
        key: chosen({key: name}, look.material_names, "material")[key.casefold()]
        for key, name in kept.items()
    }


def _is_distant(material: Material, region: Region) -> bool:
    """Clouds, a sun, hills or a grid, which the look's sky replaces. Smaller shapes may be spikes."""
    if not _STOOD_ON.isdisjoint(vocabulary(material.name)):
        return False
    is_weather = min(material.color[:2]) > 170 and (region.level < 0.5 or region.share > 0.02)
    is_shape = region.curved and region.footing < 0.5 and (is_weather or region.share > 0.05)
    return is_shape or (region.thickness < _THIN / 2 and region.share > 0.01)


def _shaded(ground: Ground, material: Material, beside: Material, step: float) -> Ground:
    """The ground of `beside`, lighter or darker as the game's `material` is."""
    factor = 1 + step if sum(material.color) > sum(beside.color) else 1 - step
    return ground._replace(shade=round(ground.shade * factor, 2))
