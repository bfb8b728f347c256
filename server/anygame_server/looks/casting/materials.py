"""Casts a look's materials onto a game's, from their names, colours and shapes."""

from __future__ import annotations

import colorsys
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from anygame_sdk.config import Config
from anygame_sdk.frame import Array, Frame, Material, Rgb
from anygame_server.looks.casting.lexicon import chosen, likeness
from anygame_server.looks.look import SKY, Look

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


class Ground(NamedTuple):
    """A look's material as one of the game's plays it. The shade tells apart those that share one."""

    name: str
    shade: float = 1.0
    dappled: bool = False  # patches of light and shade, for ground that the look was not fitted on


@dataclass(frozen=True)
class _Region:
    """Where a material lies in one frame."""

    share: float
    thickness: float  # pixels
    length: float  # thicknesses
    neighbour: int  # the material that it borders most
    overhead: bool  # it fills the window's top edge and not its bottom one
    over_a_floor: bool  # it is a backdrop above a strip along the window's bottom, as in a side view


class MaterialCasting:
    def __init__(self, look: Look, config: Config) -> None:
        self._look = look
        self._main = next(iter(look.materials))
        self._chosen = chosen(config.casting.materials, look.material_names, "material")
        self._cast: dict[str, Ground] = {}
        self._markings: set[str] = set()
        self._reviewed = -math.inf
        self._notes: dict[str, str] = {}

    def watch(self, frame: Frame) -> list[Ground]:
        """The ground that plays each of `frame.materials`."""
        review = self._markings if abs(frame.time - self._reviewed) >= _REVIEW else ()
        if open_ := [
            i for i, m in enumerate(frame.materials) if m.name not in self._cast or m.name in review
        ]:
            counts = np.bincount(frame.passes["material"].ravel(), minlength=len(frame.materials))
            due = [i for i in open_ if counts[i]]
            if due:
                self._reviewed = frame.time
                regions = _regions(frame.passes["material"], counts)
                for i in sorted(due, key=lambda i: (regions[i].thickness < _THIN, -counts[i])):
                    self._cast_one(frame.materials, i, regions)
        return [self._cast.get(material.name, Ground(self._main)) for material in frame.materials]

    def take_notes(self) -> list[str]:
        notes, self._notes = list(self._notes.values()), {}
        return notes

    def _cast_one(self, materials: tuple[Material, ...], index: int, regions: dict[int, _Region]) -> None:
        material, region = materials[index], regions[index]
        others = [materials[i] for i in regions if i != index and materials[i].name in self._cast]
        solid = [other for other in others if other.name not in self._markings]
        named = max(self._look.material_names, key=lambda name: likeness(material.name, name))
        host = materials[region.neighbour]
        self._markings.discard(material.name)
        if choice := self._chosen.get(material.name.casefold()):
            ground, reason = self._plain(choice, material), "agr.toml"
        elif likeness(material.name, named) >= 1:
            ground, reason = self._distinct(named, material, solid), "by name"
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

    def _by_appearance(
        self, material: Material, region: _Region, largest: Material, solid: list[Material]
    ) -> str:
        twin = min(solid, key=lambda other: math.dist(other.color, material.color), default=None)
        is_path = region.length > 8
        if twin and math.dist(twin.color, material.color) < _ALIKE and not (is_path and twin is largest):
            return self._cast[twin.name].name
        suggested = _suggested(material.color)
        is_sky = region.overhead if suggested == "water" else region.over_a_floor and suggested is None
        if is_sky and not is_path and self._look.sky is not None:
            return SKY
        # Colour means something only in a game that draws its world in natural colours.
        if suggested in self._look.materials and (_suggested(largest.color) or len(solid) >= _SCENE):
            return suggested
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


def _shaded(ground: Ground, material: Material, beside: Material, step: float) -> Ground:
    """The ground of `beside`, lighter or darker as the game's `material` is."""
    factor = 1 + step if sum(material.color) > sum(beside.color) else 1 - step
    return ground._replace(shade=round(ground.shade * factor, 2))


def _suggested(color: Rgb) -> str | None:
    """The natural material that a colour brings to mind."""
    hue, saturation, value = colorsys.rgb_to_hsv(*(channel / 255 for channel in color))
    if saturation < 0.2 or value < 0.2:
        return None
    if 15 <= hue * 360 < 65:
        return "sand" if value > 0.78 else "dirt"
    if 65 <= hue * 360 < 165:
        return "grass"
    return "water" if 165 <= hue * 360 < 245 and value > 0.5 else None


def _regions(material: Array, counts: Array) -> dict[int, _Region]:
    pairs = []
    for a, b in ((material[1:], material[:-1]), (material[:, 1:], material[:, :-1])):
        edge = a != b
        pairs += [np.stack([a[edge], b[edge]]), np.stack([b[edge], a[edge]])]
    inside, outside = np.concatenate(pairs, axis=1)
    floor = int(material[-1, 0])
    has_floor = (material[-1] == floor).all() and not (material[: len(material) * 2 // 3] == floor).any()
    regions = {}
    for i in np.flatnonzero(counts).tolist():
        borders = outside[inside == i]
        thickness = 2 * counts[i] / max(len(borders), 1)
        regions[i] = _Region(
            share=counts[i] / material.size,
            thickness=thickness,
            length=counts[i] / thickness**2,
            neighbour=int(np.bincount(borders).argmax()) if len(borders) else i,
            overhead=bool((material[0] == i).mean() > 0.6 and (material[-1] == i).mean() < 0.4),
            over_a_floor=bool(has_floor and i != floor and counts[i] > material.size / 5),
        )
    return regions
