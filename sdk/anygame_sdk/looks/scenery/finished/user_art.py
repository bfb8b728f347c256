"""The user's own tiles, backdrop and decoration, in place of a setting's."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from random import Random

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Blit, Frame, Material, Shape, Text
from anygame_sdk.looks import draw_list
from anygame_sdk.looks.art.fitting import bgra, resized
from anygame_sdk.looks.art.index import index_of
from anygame_sdk.looks.art.values import ArtFile, UserArt
from anygame_sdk.looks.cast import Cast, MaterialArt
from anygame_sdk.looks.draw_list import Bitmap
from anygame_sdk.looks.finishes import Finish
from anygame_sdk.looks.finishes.finish import over
from anygame_sdk.looks.scenery.finished.coats import Coats
from anygame_sdk.looks.scenery.finished.figures import Coat
from anygame_sdk.looks.scenery.finished.grid import BLOCK
from anygame_sdk.looks.scenery.finished.strokes import Fill, Stroke, find_fill, is_thin
from anygame_sdk.looks.scenery.finished.user_markings import InlaidCoats, dimmed_stars
from anygame_sdk.looks.settings import Setting
from anygame_sdk.looks.user_shapes import GONE, UserShapes

EDGE = 16  # pixels: the depth of a tile's top edge
_LARGEST_TILE, _LEAST_PIXEL_TILE = 256, 32  # pixels along its longer side
_LARGEST_DECORATION = 96
_PATCH = 150  # pixels a side of the ground on which there is at most one decoration
_STRETCH = 1.06  # a backdrop this near to the window's proportions is stretched to them
_SEAM = 2.5  # times its usual step from pixel to pixel, beyond which a picture's ends do not meet


def cast_backdrop(cast: Cast) -> str:
    """The user's file that the Cast has behind everything, or ""."""
    return next(
        (art.art for art in cast.materials.values() if (art.source, art.role) == ("user", "backdrop")), ""
    )


def title_cast(art: UserArt, frame: Frame, cast: Cast) -> Cast:
    """With the user's title backdrop first, on a screen that has words but no entities or terrain."""
    if not (path := index_of(art).title) or frame.entities or not frame.has_strokes("scenery"):
        return cast
    parts = frame.drawing.layer("scenery")
    strokes = [part for part in parts if isinstance(part, (Shape, Blit))]
    fill = find_fill(strokes, frame.size)
    is_bare = len(strokes) == len(parts) and all(map(is_thin, strokes[fill.end if fill else 0 :]))
    if not is_bare or not any(isinstance(each, Text) for each in frame.drawing.layer("hud")):
        return cast
    title = MaterialArt(path, source="user", role="backdrop", color=art.files[path].color)
    return replace(cast, materials={"": title, **cast.materials})


class UserScenery:
    """For a window of `size`. `spare` is from `cast_backdrop`."""

    def __init__(
        self, art: UserArt, finish: Finish, size: tuple[int, int], side_on: bool, spare: str
    ) -> None:
        self._art, self._index, self._size, self._side_on = art, index_of(art), size, side_on
        self._is_title = bool(spare) and spare == self._index.title
        paths = [spare] if self._is_title else self._index.backdrops or filter(None, [spare])
        self._backdrops = [art.files[path] for path in paths]
        self._floor = "" if side_on or self._is_title else self._index.tile_for("ground")
        self._shapes = UserShapes(art, finish, size)
        self._decoration = [art.files[path] for path in self._index.paths["decoration"] if not side_on]
        self._decoration *= not self._is_title
        self._last: tuple[Array, tuple[int, int], Bitmap] | None = None

    def setting(self, setting: Setting) -> Setting:
        """Without what belongs to the floor or the sky that the user has replaced."""
        if self._backdrops or self._floor:
            return replace(
                setting, decoration=(), patches=None, lamp=None, trim=None, abstract=False, mown=False
            )
        return replace(setting, decoration=()) if self._decoration else setting

    def coat(self, coat: Coat | None) -> Coat | None:
        """For a shape that has no material: the tile of its role, if there is one."""
        path = coat and self._index.tile_for(coat.role)
        return Coat(path, coat.role, self._art.files[path].color, from_look=True) if coat and path else coat

    def coats(self, coats: Coats, cast: Cast, materials: Sequence[Material], fill: Fill) -> Coats:
        """`coats`, with markings set against the user's ground, if that has taken the fill's place."""
        arts = [cast.materials.get(material.name) for material in materials]
        own = [art.art for i in fill.materials if (art := arts[i]) and art.source == "user"]
        files = [self._art.files[path] for path in (*own, self._floor) if path and not self._is_title]
        ground = next(iter(files + self._backdrops), None)
        return InlaidCoats(coats, arts, fill, ground.color) if ground else coats

    def swapped(self, strokes: Sequence[Stroke], size: tuple[int, int]) -> Sequence[Stroke]:
        """With the user's pictures for shapes, and without what the backdrop shows in its own way."""
        if size == self._size:
            strokes = [stroke for stroke in self._shapes.swapped(strokes) if stroke is not GONE]
        return dimmed_stars(strokes, size, self._backdrops[0].color) if self._backdrops else strokes

    def unhidden(self, strokes: list[Shape | Blit], size: tuple[int, int]) -> list[Shape | Blit]:
        """Without any picture of the game's that would cover the user's backdrop."""
        if not self._backdrops:
            return strokes
        least = 0.9 * min(size[0], self._size[0]), 0.9 * min(size[1], self._size[1])
        return [s for s in strokes if not (type(s) is Blit and s.box[2] >= least[0] and s.box[3] >= least[1])]

    def base(
        self, floor: Coat | None, origin: tuple[int, int], floorless: bool
    ) -> tuple[Bitmap, list[draw_list.Blit]] | None:
        """What lies behind everything, if the user has given that. `floor` is what would lie there."""
        own = floor if floor and floor.surface in self._art.files and not self._is_title else None
        if tile := own.surface if own else self._floor:
            is_far = self._side_on or (not own and floorless)
            return self._wrapped(
                _tile_words(self._art.files[tile]), _paced(origin, 1 / 3 if is_far else 1)
            ), []
        if not self._backdrops:
            return None
        origin = (0, 0) if self._is_title else origin
        count, blits = len(self._backdrops), list[draw_list.Blit]()
        farthest = 0.5 * (1 / max(count, 2)) ** 1.6 if self._side_on or floorless else 1.0
        for index, file in enumerate(self._backdrops):
            words = _backdrop_words(file, self._size, self._side_on, index == 0)
            pace = farthest if not index or farthest == 1 else 0.5 * ((index + 1) / count) ** 1.6
            x, y = _paced((origin[0], 0 if self._side_on else origin[1]), pace)
            if index == 0:
                base = self._wrapped(words, (x, y))
                continue
            (bitmap, top), (down, across) = _band(file, self._size, self._side_on), words.shape
            lefts, tops = range(-(x % across), self._size[0], across), range(-(y % down), self._size[1], down)
            blits += [(bitmap, (left, above + top)) for left in lefts for above in tops]
        return base, blits

    def scattered(self, origin: tuple[int, int]) -> list[draw_list.Blit]:
        """The decoration in view, which keeps its places in the world."""
        return _scattered(self._decoration, origin, self._size)

    def _wrapped(self, words: Array, origin: tuple[int, int]) -> Bitmap:
        """A window's worth of a picture that repeats."""
        (width, height), (down, across) = self._size, words.shape
        x, y = origin[0] % across, origin[1] % down
        if self._last is None or self._last[0] is not words or self._last[1] != (x, y):
            window = np.empty((height, width), np.uint32)
            for top in range(-y, height, down):
                for left in range(-x, width, across):
                    part = words[max(-top, 0) : height - top, max(-left, 0) : width - left]
                    window[max(top, 0) : top + down, max(left, 0) : left + across] = part
            self._last = words, (x, y), Bitmap(window.view(np.uint8).reshape(height, width, 4))
        return self._last[2]


def _scattered(files: list[ArtFile], origin: tuple[int, int], size: tuple[int, int]) -> list[draw_list.Blit]:
    blits, (x, y) = [], origin
    for row in range(y // _PATCH, (y + size[1]) // _PATCH + 1) if files else ():
        for column in range(x // _PATCH, (x + size[0]) // _PATCH + 1):
            chance, which, across, down = _luck(column, row)
            if chance < 0.6:
                bitmap = _decoration(files[int(which * len(files))])
                height, width, _ = bitmap.pixels.shape
                left, top = (
                    column * _PATCH + across * (_PATCH - width),
                    row * _PATCH + down * (_PATCH - height),
                )
                blits.append((bitmap, (int(left) - x, int(top) - y)))
    return blits


def tile_block(art: UserArt, coat: Coat, column: int, row: int, grain: int) -> Array:
    """Planes (3, side, side) of a tile over one block of the world, as bright as `coat` is."""
    file, along = art.files[coat.surface], np.arange(BLOCK)
    block = (
        _tile_words(file)
        .take(row * BLOCK + along, 0, mode="wrap")
        .take(column * BLOCK + along, 1, mode="wrap")
    )
    pixels = block.view(np.uint8).reshape(BLOCK, BLOCK, 4)
    files = [
        art.files[path] for path in index_of(art).paths["decoration"] if coat.role in ("ground", "floor")
    ]
    for bitmap, (x, y) in _scattered(files, (column * BLOCK, row * BLOCK), (BLOCK, BLOCK)):
        part = bitmap.pixels[max(-y, 0) : max(BLOCK - y, 0), max(-x, 0) : max(BLOCK - x, 0)]
        if part.size:
            area = pixels[max(y, 0) :, max(x, 0) :][: len(part), : part.shape[1]]
            area[:] = over(part, area)
    planes = pixels[::grain, ::grain].transpose(2, 0, 1)[2::-1]
    return planes * np.float32(max(*coat.color, 1) / max(*file.color, 1))


def with_edge(planes: Array, art: UserArt, coat: Coat, column: int, depth: Array, grain: int) -> Array:
    """With the tile's top edge, if it has one. `depth` is how far each pixel lies below the top."""
    if not (path := index_of(art).edge_of(coat.surface)):
        return planes
    strip = _edge(art.files[path])
    columns = (column * BLOCK + np.arange(0, BLOCK, grain)) % strip.shape[1]
    laid = strip[np.clip(depth.round().astype(int) - 1, 0, EDGE - 1), columns].transpose(2, 0, 1)
    return planes * (1 - laid[3] / 255) + laid[2::-1]


@lru_cache(maxsize=32)
def _edge(file: ArtFile) -> Array:
    """It is a pixel less deep than a depth can be measured, and then clear."""
    (width, height), strip = file.size, EDGE - 1
    depth = strip * (3 if height > 0.7 * width else 1)  # of a square one, only the top third
    image = resized(file, (min(max(round(width * depth / height), 1), 4096), depth))
    image = image.crop((0, 0, image.width, strip))
    return np.pad(bgra(image), ((0, 1), (0, 0), (0, 0))).astype(np.float32)


@lru_cache(maxsize=64)
def _tile_words(file: ArtFile) -> Array:
    """A tile at the size that it was drawn, repeated until it is as large as a block."""
    longer = max(file.size)
    zoom = min(1 / file.unit, _LARGEST_TILE / longer)
    zoom = math.ceil(_LEAST_PIXEL_TILE / longer) if file.style == "pixels" and zoom == 1 else zoom
    width, height = (max(round(side * zoom), 1) for side in file.size)
    words = _words(_backed(resized(file, (width, height)), file))
    return np.tile(words, (-(-BLOCK // height), -(-BLOCK // width)))


@lru_cache(maxsize=8)
def _backdrop_words(file: ArtFile, size: tuple[int, int], side_on: bool, is_farthest: bool) -> Array:
    """It covers the window, unless it is a small tile. If its ends do not meet, its mirror image follows."""
    (width, height), (across, down) = size, file.size
    length = across / down / (width / height)
    if (
        is_farthest
        and file.style != "pixels"
        and 2 * down < height * file.unit
        and 0.8 < across / down < 1.25
    ):
        words = _tile_words(file)
        if _is_seamless(words, 0) and _is_seamless(words, 1):
            return words
    if not 1 / _STRETCH < length < _STRETCH:
        zoom = height / down if side_on or length > 1 else width / across
        width, height = min(max(round(across * zoom), 32), 8 * width), min(round(down * zoom), 8 * height)
    image = resized(file, (width, height))
    words = _words(_backed(image, file) if is_farthest else image)
    for axis in (1,) if side_on else (1, 0):
        if not _is_seamless(words, axis):
            words = np.concatenate([words, np.flip(words, axis)], axis)
    return words


@lru_cache(maxsize=8)
def _band(file: ArtFile, size: tuple[int, int], side_on: bool) -> tuple[Bitmap, int]:
    """The rows of a nearer layer that show, and the first of them."""
    words = _backdrop_words(file, size, side_on, False)
    rows = np.flatnonzero(words.any(axis=1)).tolist() or [0]
    return Bitmap(words[rows[0] : rows[-1] + 1, :, None].view(np.uint8)), rows[0]


@lru_cache(maxsize=256)
def _decoration(file: ArtFile) -> Bitmap:
    zoom = 2 if file.style == "pixels" and max(file.size) <= 16 else 1 / file.unit
    zoom = min(zoom, _LARGEST_DECORATION / max(file.size))
    return Bitmap(
        bgra(resized(file, (max(round(file.size[0] * zoom), 1), max(round(file.size[1] * zoom), 1))))
    )


@lru_cache(maxsize=1024)
def _luck(column: int, row: int) -> tuple[float, ...]:
    pick = Random(f"{column} {row}").random
    return tuple(pick() for _ in range(4))


def _is_seamless(words: Array, axis: int) -> bool:
    lines = np.moveaxis(words, axis, 0).take([-2, -1, 0, 1], 0, mode="wrap")
    steps = np.abs(np.diff(np.ascontiguousarray(lines).view(np.uint8).astype(np.int16), axis=0)).mean(axis=1)
    return bool(steps[1] <= _SEAM * max(steps[0], steps[2]) + 0.3)


def _paced(origin: tuple[int, int], pace: float) -> tuple[int, int]:
    return round(origin[0] * pace), round(origin[1] * pace)


def _backed(image: Image.Image, file: ArtFile) -> Image.Image:
    return Image.alpha_composite(Image.new("RGBA", image.size, file.color), image)


def _words(image: Image.Image) -> Array:
    return bgra(image).view(np.uint32)[..., 0].copy()
