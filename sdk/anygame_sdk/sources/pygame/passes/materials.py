"""Gives each stroke of scenery its material."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from pygame import Rect, Surface

from anygame_sdk.frame import Array, Material, Rgb
from anygame_sdk.names import NameTable
from anygame_sdk.sources.pygame import native
from anygame_sdk.sources.pygame.observe.groups import BACKDROP
from anygame_sdk.sources.pygame.passes import palette, replay
from anygame_sdk.sources.pygame.pictures import HOLE, LIGHTING, FrozenSurface, keyed
from anygame_sdk.sources.pygame.strokes import BakedScenery, Stroke, stretch
from anygame_sdk.sources.swatch import color_name, gap

MAX_FOUND = 40  # materials named after colours; further colours join the nearest
MAX_NAMED = 1000
_SPECK = 6  # pixels a side; smaller marks are texture, not a material
_TILE = 130  # pixels a side; a larger picture is split by colour
_MAX_SPLITS = 8  # pictures split in a row of frames before they are taken to be a video
_SHADE = 6  # the most that one channel changes from one band of a gradient to the next
_GLANCE = 240  # pixels a side at which a video is split

#: A stroke and what to draw in its place: a material's index, or a surface of them.
Paints = list[tuple[Stroke, int | Surface]]


@dataclass(eq=False)
class Layout:
    """The materials of one frame's scenery. Frames whose scenery is unchanged share one."""

    scenery: list[Stroke]
    size: tuple[int, int]
    grounds: Mapping[BakedScenery, Paints]  # those of each baked backdrop's own strokes
    shared: bool = False

    @cached_property
    def picture(self) -> Stroke:
        """All of the scenery as one."""
        picture = FrozenSurface(replay.picture(self.scenery, self.size))
        return Stroke(Rect((0, 0), self.size), BACKDROP, 0, picture=picture)

    @cached_property
    def paints(self) -> Paints:
        return _paints_of(self.scenery)

    @cached_property
    def material_pass(self) -> Array:
        material = native.words(replay.labels(self.paints, self.size)).astype(np.uint16)
        material.flags.writeable = False
        return material


class Materials:
    def __init__(self, renames: NameTable[str]) -> None:
        self.all: tuple[Material, ...] = ()
        self._renames = renames
        self._indices: dict[str, int] = {}
        self._by_color: dict[Rgb, int] = {}
        self._found: list[int] = []
        self._labels: WeakKeyDictionary[BakedScenery | FrozenSurface, Surface] = WeakKeyDictionary()
        self._grounds: WeakKeyDictionary[BakedScenery, Paints] = WeakKeyDictionary()
        self._layout: Layout | None = None
        self._splits = 0.0
        self._palette: list[Rgb] = []  # of the last picture that was split
        self._split_size = (0, 0)
        self._window = Rect(0, 0, 0, 0)

    def layout(self, scenery: list[Stroke], size: tuple[int, int]) -> Layout:
        self._splits = max(0.0, self._splits - 0.05)
        if self._layout is None or (scenery, size) != (self._layout.scenery, self._layout.size):
            self._window = Rect((0, 0), size)
            self._paint(scenery)
            self._layout = Layout(scenery, size, self._grounds)
        else:
            self._layout.shared = True
        return self._layout

    def _paint(self, scenery: list[Stroke], baked: bool = False) -> None:
        """Give the strokes that are new their `paints`."""
        fresh = [stroke for stroke in scenery if stroke.painter is not self._indices]
        wide = any(stroke.rect.w >= self._window.w for stroke in fresh)
        blended = _gradients(scenery, self._window) if wide else {}
        for stroke in fresh:
            stroke.painter, stroke.value = self._indices, None
            stroke.paints = self._paints(stroke, blended.get(stroke, stroke.color), baked)

    def _paints(
        self, stroke: Stroke, color: Rgb, baked: bool
    ) -> Sequence[tuple[Stroke | None, int | Surface]]:
        picture, name, size = stroke.picture, stroke.source.material, stroke.rect.size
        if (ground := stroke.ground) is not None:
            if ground not in self._labels:
                self._paint(ground.strokes, True)
                self._grounds[ground] = _paints_of(ground.strokes)
                self._labels[ground] = replay.labels(self._grounds[ground], ground.size)
            return [(None, self._labels[ground])]
        if name is not None:
            return [(None, self._named(name, picture.measures.color if picture else stroke.color))]
        if stroke.alpha < 128 or stroke.blend in LIGHTING or max(size) <= _SPECK:
            return ()
        if picture is None:
            return [(None, self._of_color(color))]
        if (max(picture.size) > _TILE and 2 * min(picture.size) > _TILE) or min(size) > 2 * _TILE:
            film = self._splits >= _MAX_SPLITS and not baked and picture not in self._labels
            film = film and (picture.size == self._split_size or stroke.rect.contains(self._window))
            return self._glance(stroke, picture) if film else [(None, self._split(picture))]
        return [(None, self._of_color(picture.measures.color))] if picture.measures.peak >= 128 else ()

    def _split(self, picture: FrozenSurface) -> Surface:
        if picture not in self._labels:
            self._splits, self._split_size = self._splits + 1, picture.size
            self._labels[picture] = self._regions(picture, [])
        return self._labels[picture]

    def _glance(self, stroke: Stroke, picture: FrozenSurface) -> Paints:
        """Split what shows of a picture that is new in every frame, coarsely, by the last one's colours."""
        shown = stroke.shown.clip(self._window)
        whole = Rect((0, 0), picture.size)
        part = stretch(shown, stroke.rect, whole).clip(whole)
        if not shown or not part:
            return []
        self._splits = _MAX_SPLITS + 1
        step = -(-max(part.size) // _GLANCE)
        size = -(-part.w // step), -(-part.h // step)
        labels = self._regions(
            FrozenSurface(native.scale(native.copy(native.subsurface(picture.surface, part)), size)),
            self._palette,
        )
        if part == whole:
            self._labels[picture] = labels
        return [(replace(stroke, rect=shown, clip=None), labels)]

    def _regions(self, picture: FrozenSurface, known: list[Rgb]) -> Surface:
        self._palette, labels = palette.regions(picture.pixels, known)
        return keyed(np.array([*map(self._of_color, self._palette), HOLE], np.uint32)[labels])

    def _of_color(self, color: Rgb) -> int:
        index = self._by_color.get(color)
        if index is None:
            name = color_name(color)
            if self._renames.find(name) or name in self._indices or len(self._found) < MAX_FOUND:
                index = self._named(name, color)
                self._found += [] if index in self._found else [index]
            else:
                index = min(self._found, key=lambda found: math.dist(self.all[found].color, color))
            if len(self._by_color) > 4096:
                self._by_color.clear()
            self._by_color[color] = index
        return index

    def _named(self, name: str, color: Rgb) -> int:
        name = self._renames.get(name) or name
        if name not in self._indices:
            if len(self.all) >= MAX_NAMED:
                return 0
            self._indices[name] = len(self.all)
            self.all += (Material(name, color),)
        return self._indices[name]


def _gradients(scenery: list[Stroke], window: Rect) -> dict[Stroke, Rgb]:
    """For each band of a gradient across the window, such as a sky, the colour of the middle one."""
    runs: list[list[Stroke]] = []
    for band in (stroke for stroke in scenery if stroke.rect.w >= window.w and stroke.shape):
        last = runs[-1][-1] if runs else None
        if last and last.source.site is band.source.site and gap(last.color, band.color) <= _SHADE:
            runs[-1].append(band)
        else:
            runs.append([band])
    return {band: run[len(run) // 2].color for run in runs for band in run}


def _paints_of(scenery: list[Stroke]) -> Paints:
    return [(other or stroke, paint) for stroke in scenery for other, paint in stroke.paints]
