"""Murals: 2D plates laid side by side in the world, with what entities hid painted back in."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import ndimage

from anygame_sdk.frame import Array, Camera, Frame, Material
from anygame_sdk.looks.format.manifest import MAX_MURALS
from anygame_sdk.looks.look import Look, Mural
from anygame_sdk.looks.scenery.painter import SceneryPainter
from anygame_sdk.looks.scenery.textures import corner
from anygame_server.backend import Progress
from anygame_server.fitting.crops import own_grounds
from anygame_server.fitting.inpainting import copy_repeats, invent, take_prediction
from anygame_server.fitting.plates import Plate, alike
from anygame_server.fitting.quilting import QuiltSource
from anygame_server.fitting.smoothing import as_bytes, local_mean

#: Pixels in all of a look's murals. Beyond them, tiles take over.
MAX_AREA = 2 << 20
_FADE = 64  # pixels beyond the painting over which a mural gives way to the tiles
_SAME_LEVEL = 0.9  # the share of an overlap in which the materials must agree
_TONE = 30  # levels: a greater difference between two paintings is content
_NOWHERE = 255

Box = tuple[int, ...]  # left, top, right, bottom in the world


@dataclass
class _Wall:
    """Plates of one game level that overlap, and so make one mural."""

    box: Box
    plates: list[Plate] = field(default_factory=list)


def fit_murals(look: Look, plates: Sequence[Plate], progress: Progress) -> tuple[Mural, ...]:
    """The first plate's mural comes last, and so lies on top."""
    flat = [plate for plate in plates if not plate.frame.camera.is_3d and plate.seen.any()]
    walls = _arrange(sorted(flat, key=lambda plate: -plate.frames))
    murals = []
    for done, wall in enumerate(walls):
        progress("", done / len(walls))
        murals.append(_paint(look, wall))
    return tuple(reversed(murals))


def _arrange(plates: Sequence[Plate]) -> list[_Wall]:
    walls: list[_Wall] = []
    for plate in plates:
        box = _box(plate)
        room = MAX_AREA - sum(_area(wall.box) for wall in walls)
        for wall in walls:
            joined = (*map(min, box[:2], wall.box[:2]), *map(max, box[2:], wall.box[2:]))
            if _belongs(plate, wall):
                if _area(joined) - _area(wall.box) <= room:
                    wall.box = joined
                    wall.plates.append(plate)
                break
        else:
            if (_area(box) <= room or not walls) and len(walls) < MAX_MURALS:
                walls.append(_Wall(box, [plate]))
    return walls


def _box(plate: Plate) -> Box:
    (left, top), (width, height) = corner(plate.frame), plate.frame.size
    return left, top, left + width, top + height


def _area(box: Box) -> int:
    return (box[2] - box[0] + 2 * _FADE) * (box[3] - box[1] + 2 * _FADE)


def _within(box: Box, outer: Box, margin: int = 0) -> tuple[slice, slice]:
    """The part of `box` that lies in `outer`, as slices of a picture of `outer` that has a margin."""
    left, top = outer[0] - margin, outer[1] - margin
    return np.s_[max(box[1] - top, 0) : max(box[3] - top, 0), max(box[0] - left, 0) : max(box[2] - left, 0)]


def _belongs(plate: Plate, wall: _Wall) -> bool:
    """Whether it overlaps the wall's plates, and shows the same materials there."""
    same = shared = 0
    for other in wall.plates:
        names = [m.name for m in (*plate.frame.materials, *other.frame.materials)]
        mine = _layout(plate, names)[_within(_box(other), _box(plate))]
        theirs = _layout(other, names)[_within(_box(plate), _box(other))]
        if mine.size:
            same, shared = same + int((mine == theirs).sum()), shared + mine.size
        if shared > plate.seen.size:
            break
    return same > _SAME_LEVEL * shared


def _layout(plate: Plate, names: Sequence[str]) -> Array:
    """Its materials as indices of `names`. One that is not among them counts as the first."""
    indices = [names.index(m.name) if m.name in names else 0 for m in plate.frame.materials]
    return np.array(indices, np.uint16).take(plate.frame.passes["material"])


def _paint(look: Look, wall: _Wall) -> Mural:
    names = list(dict.fromkeys(m.name for plate in wall.plates for m in plate.frame.materials))[:_NOWHERE]
    origin = (wall.box[0] - _FADE, wall.box[1] - _FADE)
    picture, layout, seen, bare, painted = _mosaic(wall, names)
    away = ndimage.distance_transform_edt(~painted)
    away[~np.isin(layout, np.unique(layout[bare]))] = _FADE  # a material that nobody painted is borrowed
    wanted = away < _FADE
    canvas = copy_repeats(QuiltSource(picture, seen, layout), wanted)
    canvas = take_prediction(canvas, seen, wanted, _from_tiles(look, origin, layout, names))
    picture = invent(canvas._replace(known=canvas.known | bare), wanted, painted)
    alpha = (1 - away / _FADE).clip(0, 1)
    alpha = np.minimum(1.2 * alpha**2 * (3 - 2 * alpha), 1)
    return Mural(
        origin, np.dstack([picture * wanted[..., None], as_bytes(255 * alpha)]), layout, tuple(names)
    )


def _mosaic(wall: _Wall, names: Sequence[str]) -> tuple[Array, Array, Array, Array, Array]:
    """A wall's picture, its layout drawn out to the margin, and where it is seen, bare and painted."""
    left, top, right, bottom = wall.box
    shape = (bottom - top + 2 * _FADE, right - left + 2 * _FADE)
    picture, layout = np.zeros((*shape, 3), np.uint8), np.full(shape, _NOWHERE, np.uint8)
    seen, bare, painted = np.zeros((3, *shape), bool)
    for plate in wall.plates:
        at, labels, new = _within(_box(plate), wall.box, _FADE), _layout(plate, names), plate.at_frame_size
        np.copyto(layout[at], labels, "unsafe", where=layout[at] == _NOWHERE)
        agrees = ndimage.minimum_filter(layout[at] == labels, 9)
        both = seen[at] & plate.seen & agrees
        if not alike(picture[at], new, both):
            new = _joined(picture[at], new, both, bare[at])
            picture[at][both] = new[both]
        taken = agrees & (plate.seen & ~seen[at] | plate.bare & ~bare[at])
        np.copyto(picture[at], new, where=taken[..., None])
        seen[at] |= plate.seen & agrees
        bare[at] |= taken
        painted[at] |= plate.painted
    nearest = ndimage.distance_transform_edt(layout == _NOWHERE, return_distances=False, return_indices=True)
    return picture, layout[tuple(nearest)], seen, bare, painted


def _joined(old: Array, new: Array, both: Array, known: Array) -> Array:
    """Another painting of the same place, which takes the first's tone near it and fades into it."""
    nearness = np.exp(-ndimage.distance_transform_edt(~both) / (2 * _FADE))[..., None]
    gaps = old.astype(np.float32) - new
    usual = np.median(gaps[both], axis=0)
    toned = new + nearness * local_mean(gaps.clip(usual - _TONE, usual + _TONE), both, 16)
    kept = (ndimage.distance_transform_edt(known) / 8).clip(0, 1)[..., None]
    return as_bytes(kept * old + (1 - kept) * toned)


def _from_tiles(look: Look, origin: tuple[int, int], layout: Array, names: Sequence[str]) -> Array:
    materials = tuple(Material(name) for name in names)
    size = (layout.shape[1], layout.shape[0])
    frame = Frame(
        0, 0.0, size, {"material": layout.astype(np.uint16)}, camera=Camera(origin), materials=materials
    )
    return SceneryPainter(look).paint(frame, own_grounds(frame)).rgb()
