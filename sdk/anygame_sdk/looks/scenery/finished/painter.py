"""Paints a 2D frame's scenery in its Cast's setting."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from anygame_sdk.frame import Array, Frame, Rgb
from anygame_sdk.frame.drawing import BakedBackdrop
from anygame_sdk.looks.arrays import Box
from anygame_sdk.looks.cast import Cast
from anygame_sdk.looks.draw_list import Bitmap, Blit
from anygame_sdk.looks.finishes import FINISHES
from anygame_sdk.looks.finishes.colors import darker, lighter, luma, mixed
from anygame_sdk.looks.look import Look
from anygame_sdk.looks.scenery.finished.backdrops import sky_colors
from anygame_sdk.looks.scenery.finished.base import LAND, Base
from anygame_sdk.looks.scenery.finished.blocks import Spot, scattered
from anygame_sdk.looks.scenery.finished.coats import Coats, coat_of
from anygame_sdk.looks.scenery.finished.dressing import (
    PHASE_RATE,
    paint_bushes,
    paint_mist,
    paint_shade,
    ripples,
)
from anygame_sdk.looks.scenery.finished.fields import FieldFitter
from anygame_sdk.looks.scenery.finished.figures import Coat, Placed
from anygame_sdk.looks.scenery.finished.grid import BLOCK
from anygame_sdk.looks.scenery.finished.lines import fenced, lit
from anygame_sdk.looks.scenery.finished.manners import MANNERS
from anygame_sdk.looks.scenery.finished.merging import Merger
from anygame_sdk.looks.scenery.finished.pieces import PiecePainter
from anygame_sdk.looks.scenery.finished.redrawing import Redrawer
from anygame_sdk.looks.scenery.finished.roads import Roadway
from anygame_sdk.looks.scenery.finished.rulings import cell_of
from anygame_sdk.looks.scenery.finished.sheet import DEEPEST, Sheet
from anygame_sdk.looks.scenery.finished.skies import NIGHT
from anygame_sdk.looks.scenery.finished.sorting import ScenerySorter
from anygame_sdk.looks.scenery.finished.strokes import Fill, Stroke, find_fill, opened
from anygame_sdk.looks.scenery.finished.swatches import MakeSwatches, Swatches
from anygame_sdk.looks.scenery.finished.terrain import PassTerrain, TerrainBlocks, cells_in
from anygame_sdk.looks.scenery.finished.titles import TitleFinder, menu_fill
from anygame_sdk.looks.scenery.finished.user_art import UserScenery, cast_backdrop, title_cast
from anygame_sdk.looks.scenery.finished.workshop import Workshop
from anygame_sdk.looks.settings import SETTINGS
from anygame_sdk.looks.settings.palette import floor_for, is_dark

_SLICE = 0.002  # seconds of new painting in a live frame, and half as much again to catch up
_UNFILLED = Fill(0, (0, 0, 0), (0, 0, 0), ())
_KEPT_CANVASES = 48
_PAINT = 26  # pixels; what is thicker on a road is no marking
_FEW, _CELL = 60, 40  # strokes that cannot be a grid, and the pixels across a square of lawn
_MIST = 44  # pixels of it that show where there is no ground
_SHAKE = 24  # pixels; a camera that has moved less only shakes


class SettingPainter:
    """Paints one game in a look that has a finish. When `live`, new scenery is plain for a moment."""

    def __init__(
        self, look: Look, finish: str, live: bool = False, swatches: MakeSwatches = Swatches
    ) -> None:
        self._look, self._live, self._swatches = look, live, partial(swatches, look, MANNERS[finish])
        self._sources: dict[type, bool] = {}  # whether each has strokes
        self._stage: _Stage | None = None
        self._key: object = None
        self._titles = TitleFinder()

    def paint(self, frame: Frame, cast: Cast) -> tuple[Bitmap, list[Blit]]:
        """An opaque picture of the frame's size, and the rest of the scenery, to be blitted over it."""
        if type(frame.stored) not in self._sources:
            self._sources[type(frame.stored)] = frame.has_strokes("scenery")
        cast = (
            title_cast(self._look.art, frame, cast) if self._look.art else self._titles.cast_for(frame, cast)
        )
        key = cast.setting, cast.view, cast_backdrop(cast), frame.size, self._sources[type(frame.stored)]
        if self._stage is None or key != self._key:
            self._stage, self._key = _Stage(self._look, self._swatches, frame, cast, self._live), key
        return self._stage.paint(frame, cast)

    def pools(self, pools: Iterable[list[Placed]]) -> list[Blit]:
        """Pictures of liquids that are entities in the frame that was last painted."""
        return self._stage.pools(pools) if self._stage else []

    @property
    def is_ready(self) -> bool:
        """Whether the last picture had no stand-ins."""
        return self._stage is not None and not self._stage.workshop.is_behind


@dataclass
class _Surface:
    """The strokes of the window, or of a baked canvas, and where they show."""

    key: Hashable
    strokes: Sequence[Stroke]
    fill: Fill | None
    box: tuple[int, int, int, int]  # x, y, width and height in the window
    view: Box  # the part of the window that it shows in
    origin: tuple[int, int]  # the world pixel at its top left


class _Picture(NamedTuple):
    """A frame's scenery, back to front."""

    base: Bitmap
    under: list[Spot]  # where the base ripples
    blits: list[Blit]
    spots: list[Spot]  # where they do


class _Stage:
    """One setting, view and window."""

    def __init__(self, look: Look, swatches: partial[Swatches], frame: Frame, cast: Cast, live: bool) -> None:
        self._setting, self._side_on, self._size = SETTINGS[cast.setting], cast.view == "side", frame.size
        self._user = UserScenery(
            look.art, FINISHES[look.finish or ""], self._size, self._side_on, cast_backdrop(cast)
        )
        self._setting = self._user.setting(self._setting)
        self._has_strokes = frame.has_strokes("scenery")
        zoom = min(max(round(4 * (frame.size[0] * frame.size[1]) ** 0.5 / 720) / 4, 0.75), 1.75)
        stage = cast.setting, cast.view, cast_backdrop(cast), frame.size
        self._swatches, self.workshop = swatches(self._setting, zoom), Workshop(live, look.prepared, stage)
        self._manner, self._setting = self._swatches.manner, self._swatches.setting
        self._base, self._merger = (
            Base(look, self._swatches, self.workshop, frame.size),
            Merger(self.workshop),
        )
        self._pieces = PiecePainter(self._swatches, self.workshop, self._side_on)
        self._redrawer = Redrawer(self._setting, self._side_on, frame.size, self._manner.glows)
        self._fitter = FieldFitter(frame.size)
        self._canvases: dict[Hashable, tuple[list[Stroke], Fill | None, tuple[int, int]]] = {}
        self._sheets: dict[Hashable, tuple[Sheet, object]] = {}  # each with what it was last given
        self._shown: list[tuple[Sheet, _Surface]] = []
        self._coats: tuple[object, Coats] | None = None
        self._fill, self._origin = _UNFILLED, (0, 0)
        self._cell = 0  # pixels across the cells that entities keep to, once that is known
        self._roadway, self._has_scrolled = Roadway(), False
        self._seen: tuple[object, object] = None, None
        self._still: _Picture | None = None
        self._ripples: tuple[object, int, list[Blit], list[Blit]] = None, 0, [], []

    def paint(self, frame: Frame, cast: Cast) -> tuple[Bitmap, list[Blit]]:
        was_behind = self.workshop.is_behind
        self.workshop.begin_frame(_SLICE * (1.5 if was_behind else 1))
        camera = round(frame.camera.offset[0]), round(frame.camera.offset[1])
        drawn = frame.drawing.layer("scenery") if self._has_strokes else frame.passes["material"]
        self._has_scrolled |= max(map(abs, camera)) > _SHAKE
        if self._setting.driven and not self._side_on:
            self._roadway.watch(frame, cast)
        if self._setting.mown and not self._cell:
            self._cell = cell_of(frame)
        menu = menu_fill(frame) if isinstance(drawn, tuple) and not drawn else None
        given = (
            camera,
            cast.materials,
            frame.materials,
            self._roadway.axis,
            self._roadway.shift,
            menu,
            self._cell,
        )
        last, last_given = self._seen
        is_new = given != last_given or not (drawn is last or _equal(drawn, last))
        self._seen = drawn, given
        if is_new and isinstance(drawn, tuple):
            self._read_strokes(drawn, frame, cast, camera)
            self._fill = menu or self._fill
        elif is_new:
            self._read_labels(frame, cast, camera)
        if is_new or was_behind or self._still is None:
            self._still = self._compose(frame, cast)
        picture, tick = self._still, int(frame.time * PHASE_RATE)
        if self._ripples[0] is not picture or self._ripples[1] != tick:
            under, above = (
                ripples(self._manner, s, self._origin, tick) for s in (picture.under, picture.spots)
            )
            self._ripples = picture, tick, under, above
        _, _, under, above = self._ripples
        base, blits = (
            (picture.base, picture.blits)
            if picture.under
            else self._merger.merge(picture.base, picture.blits)
        )
        return base, under + blits + above

    def pools(self, pools: Iterable[list[Placed]]) -> list[Blit]:
        return self._pieces.blits(pools, (0, 0, *self._size))

    def _read_labels(self, frame: Frame, cast: Cast, camera: tuple[int, int]) -> None:
        labels, materials = frame.passes["material"], frame.materials
        counts = np.bincount(labels[::8, ::8].ravel(), minlength=len(materials))[: len(materials)]
        roles = [getattr(cast.materials.get(material.name), "role", "ground") for material in materials]
        skies = tuple(i for i, role in enumerate(roles) if role == "backdrop")
        main = max(
            range(len(roles)), key=lambda i: (i in skies and counts[i] > 0, roles[i] == "ground", counts[i])
        )
        self._fill, self._origin = (
            Fill(0, materials[main].color, materials[main].color, (main, *skies)),
            camera,
        )
        coats = self._coats_for(frame, cast)
        window = _Surface("pass", (), None, (0, 0, *self._size), (0, 0, *self._size), camera)
        sheet = self._sheet(window, coats)
        sheet.origin = camera
        last = sheet.terrain.source if self.workshop.live else None
        sheet.terrain.update(
            PassTerrain(labels, tuple(map(coats.of_material, range(len(materials)))), camera, last)
        )
        self._shown = [(sheet, window)]

    def _read_strokes(
        self, parts: Sequence[Stroke | BakedBackdrop], frame: Frame, cast: Cast, camera: tuple[int, int]
    ) -> None:
        surfaces, self._fill, filled = list[_Surface](), _UNFILLED, None
        window = 0, 0, *self._size
        for canvas, group in groupby(parts, lambda p: (p.box, p.view) if type(p) is BakedBackdrop else None):
            run: list = list(group)
            if canvas:
                surface = self._canvas(run, camera)
            else:
                run = self._redrawn(run, self._size)
                number = sum(isinstance(each.key, int) for each in surfaces)
                fill = find_fill(run, self._size)
                if fill:
                    run = self._with_kerbs(self._fitted(run, fill, self._size, camera), fill, frame, cast)
                surface = _Surface(number, run, fill, window, window, camera)
            if surface.fill and surface.view == window:
                surfaces, self._fill, filled = [], surface.fill, surface
            surfaces.append(surface)
        self._redrawer.end_frame()
        coats, self._origin = self._coats_for(frame, cast), camera
        self._shown = [(self._sheet(each, coats, each is filled), each) for each in surfaces]
        if filled:
            (x, y), (left, top, _, _) = self._shown[0][0].origin, filled.box
            self._origin = x - left, y - top

    def _fitted(
        self, strokes: list[Stroke], fill: Fill, size: tuple[int, int], camera: tuple[int, int]
    ) -> list[Stroke]:
        """`strokes`, with their play area set off."""
        setting = self._setting
        if self._side_on:
            return strokes
        if setting.abstract:
            bare, strokes = strokes, self._fitter.fitted(strokes, fill, self._tone(fill))
            if setting.floorless and is_dark(fill.top):
                strokes = self._redrawer.softened(strokes, strokes is not bare)
        if setting.floorless:
            return lit(strokes, fill, size)
        if setting.abstract or any(camera) or size != self._size:
            return strokes
        strokes = self._fitter.decked(strokes, fill)
        return strokes if setting.name == "pitch" else fenced(strokes, fill, setting, size)

    def _tone(self, fill: Fill) -> Rgb:
        """The colour that is painted in place of a fill, on the whole."""
        colors = _coarse(fill.top), _coarse(fill.bottom)
        if self._setting.floorless:
            return sky_colors(self._manner, self._setting, *colors)[1]
        return floor_for(self._setting, colors[0]).color

    def _with_kerbs(self, strokes: list[Stroke], fill: Fill, frame: Frame, cast: Cast) -> list[Stroke]:
        """`strokes`, with a road's markings if their fill is a road with only paint on it."""
        art = cast.materials.get(frame.materials[fill.materials[0]].name) if fill.materials else None
        rest = strokes[fill.end :]
        if not art or art.art != "road" or any(min(stroke.box[2:]) > _PAINT for stroke in rest):
            return strokes
        return [*strokes[: fill.end], *self._roadway.markings(self._size, bool(rest)), *rest]

    def _redrawn(self, strokes: Sequence[Stroke], size: tuple[int, int]) -> list[Stroke]:
        return self._user.unhidden(self._redrawer.redrawn(self._user.swapped(strokes, size), size), size)

    def _canvas(self, parts: list[BakedBackdrop], camera: tuple[int, int]) -> _Surface:
        box, (x, y, width, height) = parts[0].box, parts[0].view
        key = box[2:], *(part.table.hash for part in parts)
        if key not in self._canvases:
            strokes = self._redrawn(opened(parts), box[2:])
            fill = find_fill(strokes, box[2:])
            strokes = self._fitted(strokes, fill, box[2:], camera) if fill else strokes
            self._canvases[key] = strokes, fill, (box[0] + camera[0], box[1] + camera[1])
            _trim(self._canvases)
        strokes, fill, origin = self._canvases[key]
        return _Surface(key, strokes, fill, box, (x, y, x + width, y + height), origin)

    def _coats_for(self, frame: Frame, cast: Cast) -> Coats:
        given = frame.materials, cast.materials, self._fill.top, self._fill.materials
        if self._coats is None or self._coats[0] != given:
            is_sky = is_dark(self._fill.top) and self._floor(frame, cast) is None
            star = is_sky * (4 if self._setting.abstract and self._fill.materials else 7)
            coats = Coats(
                self._manner,
                *given,
                lambda s: self._user.coat(self._redrawer.coat(s, self._fill)),
                self._size,
                star,
            )
            self._coats = given, self._user.coats(coats, cast, frame.materials, self._fill)
        return self._coats[1]

    def _sheet(self, surface: _Surface, coats: Coats, is_fill: bool = False) -> Sheet:
        is_window = isinstance(surface.key, int)
        key = surface.key, is_fill and not is_window
        sheet, last = self._sheets.pop(key, (None, None))
        if sheet is None:
            terrain = TerrainBlocks(self._swatches, self.workshop, not is_window and surface.key != "pass")
            sheet = Sheet(
                ScenerySorter(coats, self._size), terrain, self._pieces, is_window and self.workshop.live
            )
        elif last is not coats:
            sheet.sorter = ScenerySorter(coats, self._size)
        if surface.key != "pass" and (is_window or last is not coats):
            start = surface.fill.end if is_fill and surface.fill else 0
            sheet.update(surface.strokes[start:], surface.box[2:], surface.origin)
        self._sheets[key] = sheet, coats
        _trim(self._sheets)
        return sheet

    def _compose(self, frame: Frame, cast: Cast) -> _Picture:
        blits, spots, window = list[Blit](), list[Spot](), (0, 0, *self._size)
        for sheet, surface in self._shown:
            (x, y, _, _), (left, top, right, bottom) = surface.box, surface.view
            own, stirring = sheet.blits((left - x, top - y, right - x, bottom - y), (x, y))
            blits += own if surface.view == window else _cropped(own, surface.view)
            spots += stirring
        floor, under = self._floor(frame, cast), list[Spot]()
        ground = self._origin[0] - self._roadway.shift[0], self._origin[1] - self._roadway.shift[1]
        if any(sheet.is_tiled_over and surface.box == window for sheet, surface in self._shown):
            base, behind = self._base.hidden, list[Blit]()
        elif given := self._user.base(floor, ground, self._setting.floorless):
            base, behind = given
        elif floor:
            base, behind = self._base.floor(self._mown(floor), ground), self._dressing(floor)
            under = self._stirring(floor, self._size[1]) if floor.role == "liquid" else []
        else:
            colors = _coarse(self._fill.top), _coarse(self._fill.bottom)
            has_sun = any(art.art == "glow" for art in cast.materials.values())
            base, behind = self._base.backdrop(colors, self._origin, self._horizon(), has_sun)
            behind += self._dressing(None)
            if any(art.role == "ledge" for art in cast.materials.values()):
                behind += self._mist(sky_colors(self._manner, self._setting, *colors)[0])
            if self._setting.lights == "water":
                spots += self._stirring(Coat("water", "liquid", self._setting.night[1]), 1)
        return _Picture(base, under, behind + self._user.scattered(ground) + blits, spots)

    def _mown(self, floor: Coat) -> Coat:
        """A lawn is chequered, unless the game has marked out its own cells."""
        is_bare = (
            sum(len(each.strokes) - (each.fill.end if each.fill else 0) for _, each in self._shown) < _FEW
        )
        is_mown = self._setting.mown and is_bare and not (self._has_scrolled or self._manner.glows)
        return floor._replace(chequer=self._cell or _CELL) if is_mown else floor

    def _horizon(self) -> int | None:
        """The row at which a backdrop's land meets the game's, or None if it is seen from overhead."""
        width, height = self._size
        if self._side_on or self._setting.floorless:
            return round(LAND * height) if self._side_on else None
        strokes = [s for _, each in self._shown for s in each.strokes[each.fill.end if each.fill else 0 :]]
        level = [s.box for s in strokes if getattr(s, "form", "") != "polygon"]  # hills rise above it
        boxes = level if any(box[2] >= 0.9 * width for box in level) else [s.box for s in strokes]
        return min(
            (y for _, y, across, _ in boxes if across >= 0.9 * width and y > 0.15 * height), default=None
        )

    def _dressing(self, floor: Coat | None) -> list[Blit]:
        setting, manner, size, jobs = self._setting, self._manner, self._size, []
        color = floor.color if floor else setting.dusk
        if setting.shade > 0.3 or (floor and not floor.from_look):
            jobs.append(partial(paint_shade, manner, setting.shade * (0.6 if luma(color) > 0.6 else 1), size))
        if setting.bushes and floor and not floor.from_look and not self._has_scrolled:
            jobs.append(partial(paint_bushes, manner, floor.color, size))
        return [blit for job in jobs for blit in self.workshop.get(job.args, size[0] * size[1], job) or ()]

    def _mist(self, sky: Rgb) -> list[Blit]:
        if not self._setting.natural or self._setting.floorless:
            return []
        (width, height), grain = self._size, self._manner.grain
        depth = (height - round(DEEPEST * height)) // grain * grain + grain
        tops = [surface.box[1] + sheet.ground for sheet, surface in self._shown if sheet.ground]
        top = max(min(tops, default=height - _MIST), height - depth)
        color = darker(sky, 0.2) if luma(sky) < NIGHT else lighter(sky, 0.4)
        strip = self.workshop.get(
            ("mist", color), 8 * BLOCK * depth, partial(paint_mist, self._manner, color, depth)
        )
        return [(strip, (x, top)) for x in range(0, width, 2 * BLOCK)] if strip else []

    def _floor(self, frame: Frame, cast: Cast) -> Coat | None:
        """The coat of the floor, or None if what lies behind everything is the backdrop."""
        fill = self._fill
        material = frame.materials[fill.materials[0]] if fill.materials else None
        art = cast.materials.get(material.name) if material else None
        if material and art and art.role in ("ground", "liquid") and (not self._side_on or art.is_chosen):
            return coat_of(art, material.color)
        if self._side_on or self._setting.floorless or (art and art.role == "backdrop"):
            return None
        surface, color = floor_for(self._setting, _coarse(mixed(fill.top, fill.bottom, 0.5)))
        return Coat(surface, "liquid" if surface == "water" else "ground", color)

    def _stirring(self, coat: Coat, depth: int) -> list[Spot]:
        x, y = self._origin
        cells = cells_in((x, y, x + self._size[0], y + depth))
        return [(left - x, top - y, coat) for cell in cells for left, top in scattered(*cell)]


def _equal(drawn: tuple | Array, last: object) -> bool:
    return drawn == last if isinstance(drawn, tuple) else np.array_equal(drawn, last)  # type: ignore[arg-type]


def _coarse(color: Rgb) -> Rgb:
    """So that a sky that changes slowly is painted only now and then."""
    red, green, blue = (channel // 16 * 17 for channel in color)
    return red, green, blue


def _trim(kept: dict) -> None:
    if len(kept) > _KEPT_CANVASES:
        del kept[next(iter(kept))]


def _cropped(blits: list[Blit], view: Box) -> list[Blit]:
    cut = []
    for bitmap, (x, y) in blits:
        height, width, _ = bitmap.pixels.shape
        box = max(view[0] - x, 0), max(view[1] - y, 0), min(view[2] - x, width), min(view[3] - y, height)
        if box[0] < box[2] and box[1] < box[3]:
            cut.append(
                (
                    bitmap
                    if box == (0, 0, width, height)
                    else (_small_part if width * height < BLOCK**2 * 2 else _part)(bitmap, box),
                    (x + box[0], y + box[1]),
                )
            )
    return cut


def _part(bitmap: Bitmap, box: Box) -> Bitmap:
    return Bitmap(bitmap.pixels[box[1] : box[3], box[0] : box[2]].copy(), bitmap.blend)


_small_part = lru_cache(maxsize=256)(_part)
