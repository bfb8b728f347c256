"""Learns a seamless tile for each material from plates."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from anygame_sdk.frame import Array
from anygame_sdk.frame.passes.camera import project, unproject
from anygame_sdk.looks.format.manifest import MAX_MATERIALS
from anygame_sdk.looks.look import FEATURES, PIXELS_PER_METRE, Look, Texture
from anygame_sdk.looks.scenery.terrain import ground_coordinates
from anygame_sdk.looks.scenery.textures import corner
from anygame_server.fitting.plates import Plate, enlarged
from anygame_server.fitting.repeats import RepeatEvidence, Samples, fold
from anygame_server.fitting.sky import fit_sky
from anygame_server.fitting.smoothing import as_bytes, near_border
from anygame_server.fitting.synthesis import complete, synthesise

#: Periods for ground that does not repeat. A 3D tile has a fixed number of texels, so a long one is blurred.
_FLAT_PERIOD, _SOLID_PERIOD = 384, 192
_SOLID_SCALE = 2  # texels to a world pixel in 3D, at least
_BORDER = 9.0  # pixels from a material's edge within which its picture is mostly border
_VIEWS = 3  # a tile that does not repeat is made from this many of the best views
_FEWEST = 1000  # samples worth keeping from a 3D view even if they are blurred
_CHART = 512  # texels across a 3D view of the ground, once it is seen from above
_SAMPLES_PER_MATERIAL = 3 << 20


class _MaterialPixels(NamedTuple):
    """One material in one plate."""

    plate: Plate
    inner: Array  # bool at the frame's size: bare, and away from its borders
    samples: Samples

    @property
    def merit(self) -> float:
        return float((self.samples.trust / self.samples.footprint.clip(1) ** 4).sum())


def fit_tiles(name: str, plates: Sequence[Plate]) -> Look:
    """A look that has materials and a sky, and as yet no subjects or network."""
    views: dict[str, list[_MaterialPixels]] = defaultdict(list)
    areas: dict[str, int] = defaultdict(int)
    for plate in plates:
        for material, view in _views(plate):
            areas[material] += len(view.samples.trust)
            views[material] = _best([*views[material], view])
    names = sorted(areas, key=lambda material: -areas[material])[:MAX_MATERIALS]
    evidence = {material: RepeatEvidence([view.samples for view in views[material]]) for material in names}
    found = next(filter(None, (evidence[material].period() for material in names[:2])), None)
    period = found or (_SOLID_PERIOD if any(p.frame.camera.is_3d for p in plates) else _FLAT_PERIOD)
    materials = {}
    for material in names:
        motifs = evidence[material].motifs(period)
        if motifs > 1 or (found and not evidence[material].contradicts(period)):
            tile = _folded(views[material], period, motifs)
        else:
            tile = _quilted(views[material], period)
        materials[material] = Texture(material, tile, np.zeros(FEATURES, np.uint8))
    return Look(name, {}, materials, period, {}, fit_sky(plates))


def _best(views: list[_MaterialPixels]) -> list[_MaterialPixels]:
    """The best first, within a bound on memory. An overhead view, where there is one, is far better."""
    overhead = [view for view in views if not view.plate.frame.camera.is_3d]
    views = sorted(overhead or views, key=lambda view: -view.merit)
    before = np.cumsum([0, *(len(view.samples.trust) for view in views)])
    return views[: np.searchsorted(before, _SAMPLES_PER_MATERIAL)]


def _folded(views: list[_MaterialPixels], period: int, motifs: int) -> Array:
    plate = views[0].plate
    side = period * (max(plate.scale, _SOLID_SCALE) if plate.frame.camera.is_3d else plate.scale)
    tile, known = fold([view.samples for view in views], period, side, motifs)
    return complete(as_bytes(tile), known) if known.mean() > 0.05 else _quilted(views, period)


def _quilted(views: list[_MaterialPixels], period: int) -> Array:
    best = [view for view in views[:_VIEWS] if view.merit >= 0.2 * views[0].merit]
    if views[0].plate.frame.camera.is_3d:
        return synthesise([_from_above(view) for view in best], period * _SOLID_SCALE)
    return synthesise([(view.plate.at_frame_size, view.inner) for view in best], period)


def _from_above(view: _MaterialPixels) -> tuple[Array, Array]:
    """The nearest part of a 3D view, laid flat. What is not level, such as a wall, is taken as it appears."""
    frame, samples = view.plate.frame, view.samples
    limit = 2 * np.quantile(samples.footprint, np.clip(_FEWEST / len(samples.trust), 0.15, 0.6))
    centre = np.median(samples.world[samples.footprint <= limit], axis=0)
    heights = unproject(frame.camera, frame.passes["scenery_depth"])[1]
    height = np.median(heights[view.inner])
    us, vs = (np.indices((_CHART, _CHART))[::-1] - _CHART / 2) / _SOLID_SCALE + centre[:, None, None]
    points = np.dstack(
        [us / PIXELS_PER_METRE - height, np.full(us.shape, height), vs / PIXELS_PER_METRE - height]
    )
    pixels, depths = project(frame.camera, frame.size, points)
    at = pixels.transpose(2, 0, 1)[::-1]
    sharp = (
        view.inner
        & (np.abs(heights - height) < 0.1)
        & (_ground(view.plate, 1)[1] <= limit * view.plate.scale)
    )
    known = ndimage.map_coordinates(sharp, at - 0.5, order=0) & (depths > 0)
    if known.sum() < 0.1 * view.inner.sum() or not known.any():
        return view.plate.at_frame_size, view.inner
    planes = view.plate.picture.transpose(2, 0, 1)
    return np.dstack(
        [ndimage.map_coordinates(p, at * view.plate.scale - 0.5, order=1, mode="nearest") for p in planes]
    ), known


def _ground(plate: Plate, scale: int) -> tuple[Array, Array]:
    """Each pixel's place on the ground in world pixels, and the step to its neighbours."""
    frame = plate.frame
    if not frame.camera.is_3d:
        height, width = plate.seen.shape
        world = (np.indices((height * scale, width * scale), np.float32)[::-1] + 0.5) / scale
        return world + np.array(corner(frame), np.float32)[:, None, None], np.full(
            world.shape[1:], 1 / scale, np.float32
        )
    depth = frame.passes["scenery_depth"]
    if scale > 1:  # nearness, unlike depth, is linear across a plane
        nearness = Image.fromarray(1 / np.where(depth > 0, depth, np.float32(1e4)))
        depth = 1 / np.asarray(
            nearness.resize((depth.shape[1] * scale, len(depth) * scale), Image.Resampling.BILINEAR)
        )
    world = ground_coordinates(unproject(frame.camera, depth))
    return world, np.maximum(*(np.hypot(*np.gradient(world, axis=axis)) for axis in (1, 2)))


def _views(plate: Plate) -> Iterator[tuple[str, _MaterialPixels]]:
    frame, scale = plate.frame, plate.scale
    material = frame.passes["material"]
    usable = plate.bare & (frame.passes["scenery_depth"] > 0) if frame.camera.is_3d else plate.bare
    world, footprint = _ground(plate, scale)
    edges = near_border(material, 1)
    inset = ndimage.distance_transform_cdt(~edges) + 1.0 if edges.any() else np.full(edges.shape, _BORDER)
    trust = np.minimum(inset / _BORDER, 1) ** 16 * np.where(plate.seen, 1, 1e-3)
    for index in np.flatnonzero(np.bincount(material[usable])).tolist():
        inside = usable & (material == index)
        # A texel that was only seen on a border is better made up than kept with a line through it.
        inner = inside & (inset > min(_BORDER, np.quantile(inset[inside], 0.95)) * 0.6)
        at = np.flatnonzero(enlarged(inner, scale))
        samples = Samples(
            world.reshape(2, -1)[:, at].T,
            plate.picture.reshape(-1, 3)[at],
            enlarged(trust.astype(np.float32), scale).take(at),
            footprint.take(at),
        )
        yield frame.materials[index].name, _MaterialPixels(plate, inner, samples)
