"""Casts a 2D game's materials within its setting, for a look that has a finish."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING

from anygame_sdk.frame import Frame, Material, Rgb
from anygame_sdk.frame.drawing import BakedBackdrop
from anygame_sdk.looks.cast import GAME, MaterialArt
from anygame_sdk.looks.casting.footprints import Footprint, measure_pass, measure_strokes
from anygame_sdk.looks.casting.names import chosen
from anygame_sdk.looks.casting.notes import Notes
from anygame_sdk.looks.casting.surfaces import Candidate, Neighbour, choose, named
from anygame_sdk.looks.casting.words import words_in
from anygame_sdk.looks.finishes import FINISHES
from anygame_sdk.looks.finishes.colors import BLACK, luma, mixed
from anygame_sdk.looks.look import SKY, SPACE, Look
from anygame_sdk.looks.scenery.finished.strokes import Stroke, opened
from anygame_sdk.looks.settings import SETTINGS, SURFACES, MaterialRole
from anygame_sdk.looks.settings.palette import natural
from anygame_sdk.names import NameTable

if TYPE_CHECKING:
    from anygame_sdk.config import Config

_REVIEW = 0.25  # game seconds between looks for what drifts, and for materials that have yet to show
#: The finishes whose looks have tiles with more of their manner than a pattern has: for water, and for
#: the ledges that go with the look's own backdrop.
_OWN_MANNER, _UNDER_OWN_SKY = ("clay", "neon", "ink"), ("cliff", "brick")
_LOOSE = 60  # strokes; a material with more is a map, which stays joined up

_TILED = 0.05  # of the window; pictures that cover less are decoration
_DARKER, _CLEARLY = 0.04, 0.2  # of luma: the least that is seen, and plenty

_Boxes = dict[int, set[tuple[int, int, int, int]]]  # by material, in the world


class SceneryCasting:
    """A material keeps its art for as long as the setting and view stay. Raises LookError for unknown art."""

    def __init__(self, look: Look, config: Config) -> None:
        self._look, self._is_setting_asked = look, bool(config.look.setting)
        names = list(dict.fromkeys([*look.material_names, *SURFACES, SKY, SPACE, GAME]))
        choices = config.casting.materials.items()
        self._chosen = NameTable({key: chosen(key, name, names, "material") for key, name in choices})
        self._place: tuple[str, bool] | None = None
        self._prints: dict[str, tuple[Material, Footprint]] = {}  # as each was first seen
        self.grounds: Mapping[str, MaterialArt] = {}  # a new object whenever it changes
        self._drifting: set[str] = set()
        self._has_strokes: tuple[type, bool] | None = None
        self._count = 0  # of materials
        self._last: object = None  # the scenery that was last looked at
        self._canvases: set[str] = set()
        self._reviewed = -math.inf
        self._boxes: _Boxes | None = None
        self.notes = Notes()

    def see(self, frame: Frame) -> None:
        """Learn how the game draws its materials. Show it a whole clip first, and nothing changes later."""
        if self._has_strokes is None or self._has_strokes[0] is not type(frame.stored):
            self._has_strokes = type(frame.stored), frame.has_strokes("scenery")
        is_due, is_new = abs(frame.time - self._reviewed) >= _REVIEW, len(frame.materials) != self._count
        if not (is_due or is_new or self._boxes is not None):
            return
        self._count, self._reviewed = len(frame.materials), frame.time if is_due else self._reviewed
        unknown = {i for i, material in enumerate(frame.materials) if material.name not in self._prints}
        if self._has_strokes[1]:
            self._see_strokes(frame, unknown, is_due)
        elif any((frame.passes["material"] == index).any() for index in unknown):
            self._learn(frame, measure_pass(frame.passes["material"], _feet(frame, 0, 0)))

    def watch(self, frame: Frame, setting: str, view: str) -> Mapping[str, MaterialArt]:
        """The art for each material that has shown so far."""
        self.see(frame)
        if self._place != (place := (setting, view == "side")):
            self._place, self.grounds = place, {}
        if len(self.grounds) < len(self._prints):
            grounds = {name: art for name, art in self.grounds.items() if not self._is_outdated(name, art)}
            for name in self._prints:
                if name not in grounds:
                    grounds[name] = art = self._cast(name, grounds, *place)
                    self.notes[name] = f"material {name} -> {art.label} ({art.reason})"
            self.grounds = grounds
        if late := [name for name in self._drifting if not self.grounds[name].drifts]:
            self.grounds = {
                **self.grounds,
                **{name: replace(self.grounds[name], drifts=True) for name in late},
            }
        return self.grounds

    def _is_outdated(self, name: str, art: MaterialArt) -> bool:
        """Whether a fill was cast before a road or maze was drawn on it, which changes what it is."""
        if not self._prints[name][1].is_fill or not self._place:
            return False
        return art.art != self._cast(name, {}, *self._place).art

    def _see_strokes(self, frame: Frame, unknown: set[int], is_due: bool) -> None:
        parts = frame.drawing.layer("scenery")
        direct = (
            [part for part in parts if not isinstance(part, BakedBackdrop)] if parts is not self._last else []
        )
        if unknown and parts is not self._last:
            if any(stroke.material in unknown for stroke in direct):
                prints = measure_strokes(direct, frame.size, _feet(frame, 0, 0))
                words = _words(frame, [stroke for stroke in direct if stroke.material in unknown])
                self._learn(frame, {i: replace(each, words=words.get(i, ())) for i, each in prints.items()})
            for canvas in self._new_canvases(parts):
                x, y, width, height = canvas[0].box
                self._learn(frame, measure_strokes(opened(canvas), (width, height), _feet(frame, x, y)))
        before, self._boxes, self._last = self._boxes, None, parts
        if direct and (before is not None or is_due):
            boxes = _world_boxes(direct, frame)
            if before is None:
                self._boxes = boxes
            else:
                moved = (i for i, now in boxes.items() if _has_moved(before.get(i, set()), now))
                self._drifting |= {frame.materials[i].name for i in moved} & self._prints.keys()

    def _new_canvases(self, parts: Sequence[Stroke | BakedBackdrop]) -> Iterator[list[BakedBackdrop]]:
        for _, group in groupby((part for part in parts if isinstance(part, BakedBackdrop)), lambda p: p.box):
            canvas = list(group)
            if hashes := {part.table.hash for part in canvas} - self._canvases:
                self._canvases = hashes | (self._canvases if len(self._canvases) < 1000 else set())
                yield canvas

    def _learn(self, frame: Frame, prints: Mapping[int, Footprint]) -> None:
        """The floor is cast first, and the rest by size, so that each is set apart from what matters most."""
        for index in sorted(prints, key=lambda i: (not prints[i].is_fill, -prints[i].share)):
            if index < len(frame.materials):
                self._prints.setdefault(frame.materials[index].name, (frame.materials[index], prints[index]))

    def _cast(
        self, name: str, grounds: Mapping[str, MaterialArt], setting: str, side_on: bool
    ) -> MaterialArt:
        material, print_ = self._prints[name]
        others = [Neighbour(self._prints[n][0].color, art, self._prints[n][1]) for n, art in grounds.items()]
        rest = [(each.color, its) for each, its in self._prints.values() if not its.is_fill]
        candidate = Candidate(SETTINGS[setting], side_on, material, print_, others, rest)
        choice = self._chosen.get(name)
        if choice == GAME:
            role: MaterialRole = "ground" if print_.is_fill else "marking" if print_.is_thin else "zone"
            art = MaterialArt(GAME, source="game", role=role, color=material.color, reason="agr.toml")
        elif choice:
            art = named(candidate, choice if choice in (*SURFACES, SKY, SPACE) else "plain", "agr.toml")
        else:
            art = choose(candidate)
        if self._is_setting_asked and not choice and _is_foreign_floor(candidate, art):
            floor = candidate.setting.floor
            art = candidate.art(
                floor, "liquid" if floor.surface == "water" else "ground", "the setting's floor"
            )
        if print_.is_fill and art.role == "ground" and art.color and not choice:
            art = replace(art, color=self._beneath_pictures(material.color, art.color))
        is_own = self._look.finish in _OWN_MANNER and art.art in (
            "water",
            *_UNDER_OWN_SKY * (setting == "meadow"),
        )
        is_own &= (
            not print_.is_fill and art.role != "wall" and all(other.art.art != art.art for other in others)
        )
        own = self._look.materials.get(art.art if is_own else choice or name)
        is_fine = self._look.finish is not None and FINISHES[self._look.finish].grain == 1
        if own and is_fine and art.art in (own.name, "plain") and art.role != "backdrop":
            art = replace(art, art=own.name, source="look", color=own.color)
        return replace(art, is_chosen=bool(choice))

    def _beneath_pictures(self, was: Rgb, color: Rgb) -> Rgb:
        """A floor that was darker than the game's own tiles stays so, or else they look like pits in it."""
        tiles = (luma(each.color) for each, its in self._prints.values() if its.is_art and its.share > _TILED)
        darkest = min((tile for tile in tiles if tile > luma(was) + _DARKER), default=math.inf)
        level = max((3 * luma(was) + darkest) / 4, darkest - _CLEARLY)
        return mixed(color, BLACK, 1 - level / luma(color)) if level < luma(color) else color


def _is_foreign_floor(it: Candidate, art: MaterialArt) -> bool:
    """Whether a fill's colour or name has made it another place's ground, as a lawn is in a dungeon."""
    if not it.footprint.is_fill or it.side_on or it.setting.abstract or art.role != "ground":
        return False
    usual = it.setting.floor
    is_kin = art.art in (usual.surface, "road", "ice")
    return not (is_kin or art.color is None or natural(art.color) == natural(usual.color) == "grass")


def _words(frame: Frame, strokes: Sequence[Stroke]) -> dict[int | None, tuple[str, ...]]:
    """By material, the name that its largest stroke goes by."""
    largest = {s.material: s for s in sorted(strokes, key=lambda s: s.box[2] * s.box[3])}
    found = ((material, frame.drawing.evidence_of(stroke)) for material, stroke in largest.items())
    return {material: words_in(evidence.name) for material, evidence in found if evidence}


def _feet(frame: Frame, left: int, top: int) -> list[tuple[float, float]]:
    return [
        (x + w / 2 - left, y + h / 2 - top) for x, y, w, h in (entity.box for entity in frame.entities[:300])
    ]


def _world_boxes(strokes: Sequence[Stroke], frame: Frame) -> _Boxes:
    boxes: _Boxes = {}
    (right, down), (across, tall) = map(round, frame.camera.offset), frame.size
    for stroke in strokes:
        x, y, width, height = stroke.box
        if stroke.material is not None:
            place = (x + right) * (width < across), (y + down) * (height < tall)
            boxes.setdefault(stroke.material, set()).add((*place, width, height))
    return {material: own for material, own in boxes.items() if len(own) <= _LOOSE}


def _has_moved(before: set[tuple[int, int, int, int]], now: set[tuple[int, int, int, int]]) -> bool:
    """Whether most of its shapes are now a little way from where they were."""
    gone = before - now
    moved = [
        box for box in now - before if any(b[2:] == box[2:] and math.dist(b[:2], box[:2]) < 24 for b in gone)
    ]
    return 2 * sum(w * h for _, _, w, h in moved) > sum(w * h for _, _, w, h in now)
