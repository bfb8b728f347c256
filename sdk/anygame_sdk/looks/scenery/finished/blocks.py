"""Paints one block of figures: each coat over its exact area, with the edges and shadow of its role."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from random import Random
from typing import NamedTuple

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.draw_list import Bitmap
from anygame_sdk.looks.finishes.colors import darker, lighter, luma, mixed
from anygame_sdk.looks.finishes.finish import Steps, over
from anygame_sdk.looks.finishes.masks import as_image, blurred
from anygame_sdk.looks.scenery.finished.figures import HOLE, Coat, Placed, bitmap_of, draw_figures
from anygame_sdk.looks.scenery.finished.grid import BLOCK, step
from anygame_sdk.looks.scenery.finished.manners import shaded, tint
from anygame_sdk.looks.scenery.finished.sketches import is_overlay, sketch
from anygame_sdk.looks.scenery.finished.swatches import Swatches
from anygame_sdk.looks.scenery.finished.user_art import with_edge

MARGIN = 16  # a figure alters the picture this far from itself
_RANKS = {
    role: rank
    for rank, role in enumerate(
        ("ground", "floor", "liquid", "path", "zone", "hazard", "prop", "ledge", "wall", "light", "marking")
    )
}
_FACE = 11  # pixels: the most of a wall's area that shows its front
_CORNER = 6  # pixels of radius
_MAX_COATS = 250
_ICING = (140, 216, 184)

#: Where a liquid stirs: x, y and its coat.
Spot = tuple[int, int, Coat]


class PaintedBlock(NamedTuple):
    bitmap: Bitmap | None  # None if it is clear
    spots: tuple[Spot, ...] = ()


class _Region:
    """Measures of a mask that has a margin. Each is for the block alone, in window pixels."""

    def __init__(self, mask: Array, grain: int) -> None:
        self._mask, self.grain, self._margin = mask, grain, MARGIN // grain
        self.is_whole = bool(mask.min() == 255)

    def crop(self, plane: Array, right: int = 0, down: int = 0) -> Array:
        """The block's part of a plane, once that has been moved."""
        x, y, side = self._margin - right, self._margin - down, BLOCK // self.grain
        return plane[y : y + side, x : x + side]

    @cached_property
    def _inset(self) -> Array:
        mask = self._mask
        total = mask.astype(np.uint16)
        for turn in range(12 // self.grain - 1):
            before, mask = mask, mask.copy()
            np.minimum(mask[1:], before[:-1], out=mask[1:])
            np.minimum(mask[:-1], before[1:], out=mask[:-1])
            across = (mask.copy() if turn % 2 else before).ravel()
            flat = mask.ravel()  # rows run into each other only in the margin
            np.minimum(flat[1:], across[:-1], out=flat[1:])
            np.minimum(flat[:-1], across[1:], out=flat[:-1])
            total += mask
        return total * np.float32(self.grain / 255)

    @property
    def inset(self) -> Array:
        """How far inside it a pixel is, up to 12."""
        return self.crop(self._inset)

    def rim(self, width: float) -> Array:
        return step(self.inset, max(width, self.grain) + 0.5, -1)

    def bevel(self, width: float) -> Array:
        """Up to 1 on the edges that face the light, and down to -1 on those that face away."""
        rise = np.minimum(self._inset * (1 / (width + self.grain)), 1)
        rise *= 2 - rise
        slope = (
            self.crop(rise, 0, -1) - self.crop(rise, 0, 1) + 0.6 * (self.crop(rise, -1) - self.crop(rise, 1))
        )
        return slope * (0.3 * (width + self.grain) / self.grain)

    def run(self, direction: int) -> Array:
        """How far the mask goes on upward (1) or downward (-1), as far as the margin."""
        held = self.crop(self._mask).copy()
        total = held.astype(np.uint16)
        for distance in range(1, self._margin):
            total += np.minimum(held, self.crop(self._mask, 0, direction * distance), out=held)
        return total * np.float32(self.grain / 255)

    def spread(self, blur: float, right: int = 0, down: int = 0) -> Array:
        """The mask, blurred and moved, from 0 to 1. On a coarse grid it has few steps."""
        soft = np.asarray(blurred(as_image(self._mask), blur / self.grain))
        amount = self.crop(soft, right // self.grain, down // self.grain) * np.float32(1 / 255)
        return amount if self.grain == 1 else np.rint(amount * 4) / 4


class _Job(NamedTuple):
    swatches: Swatches
    coat: Coat
    column: int
    row: int
    region: _Region

    def paint(self, light: Array | float = 0.0) -> Array:
        return self.swatches.paint(self.coat, self.column, self.row, light)

    def noise(self, across: float, down: float | None = None) -> Array:
        return self.swatches.grid(self.column, self.row).noise(across, down, 17)

    def outlined(self, planes: Array, strength: float = 1.0) -> Array:
        manner, region = self.swatches.manner, self.region
        color = manner.edge(self.coat.color, self.coat.role)
        if manner.glows:
            tint(planes, color, 0.55 * step(region.inset, 3.5, -10) ** 2)
            tint(planes, lighter(color, 0.35), region.rim(2.2) * (0.7 + 0.3 * strength))
        elif manner.paper:
            line = step(region.inset + 0.9 * self.noise(14), 1.9 + 0.8 * strength, -1)
            tint(planes, color, line * (0.75 + 0.22 * strength))
        else:
            tint(planes, color, region.rim(1.3) * (manner.line * strength))
        return planes


def _floor(job: _Job) -> Array:
    return job.outlined(job.paint(0.4 * job.region.bevel(2) - 0.16 * step(job.region.inset, 6, -11)), 0.7)


def _path(job: _Job) -> Array:
    region, manner = job.region, job.swatches.manner
    if job.coat.surface == "road":
        planes = job.paint(_WITHIN["path"] - 0.3 * step(region.inset, 7, -6))
        kerb = manner.color(mixed(job.coat.color, (226, 222, 214), 0.62), "path")
        tint(planes, shaded(kerb, manner.stepped(0.4 * region.bevel(2))), region.rim(4))
        return job.outlined(planes, 0.7)
    if (
        manner.dents and job.coat.from_look and job.coat.surface not in job.swatches.art.files
    ):  # the look's sweet colours are piped with icing
        planes = job.paint(-0.5 * step(region.inset, 6.5, -4))
        tone = 0.5 * np.sin(np.minimum(region.inset, 5) * (np.pi / 5)) - 0.25 + 0.3 * region.bevel(2)
        tint(planes, shaded(_ICING, tone), step(region.inset + 0.6 * job.noise(7), 5.2, -1))
        return planes
    if manner.dents:  # a rolled lip
        lip = np.sin(np.minimum(region.inset, 8) * (np.pi / 8))
        return job.outlined(job.paint(0.55 * region.bevel(3) + 0.3 * lip - 0.3 * step(region.inset, 7, -6)))
    worn = region.inset + 1.8 * job.noise(6)
    light = -0.28 * step(worn, 3.4, -1.6) - 0.14 * step(worn, 6, -7) - 0.26 * region.bevel(4)
    return job.outlined(job.paint(light + 0.07), 0.45)


def _liquid(job: _Job) -> Array:
    region, manner = job.region, job.swatches.manner
    shore, color = region.inset + 1.3 * job.noise(9), job.swatches.color(job.coat)
    if job.coat.surface == "lava":
        planes = job.paint(0.45 * step(shore, 6, -7))
        tint(planes, (255, 214, 84), 0.7 * step(shore, 4.2, -2))
        tint(planes, darker(color, 0.75), step(shore, 2.4, -1))
        return planes
    planes = job.paint(0.42 * step(region.inset, 7, -10) - 0.3 * np.maximum(region.bevel(7), 0))
    foam = 0.8 * step(shore, 3.6, -1) + 0.3 * step(np.abs(shore - 7.5), 0.6, -1)
    tint(
        planes, mixed(lighter(color, 0.5), manner.finish.light, luma(color) + 0.2), foam * (not manner.glows)
    )
    return job.outlined(planes, 0.5)


def _zone(job: _Job) -> Array:
    region = job.region
    light = 0.5 * region.rim(3.6) - 0.2 * step(region.inset, 7, -7) + 0.3 * region.bevel(2)
    if not job.swatches.setting.abstract:  # a plate that is let into the floor
        groove, lip = (step(np.abs(region.inset - at), 1, -1) for at in (5.5, 9))
        light += 0.35 * lip - 0.7 * groove
    return job.outlined(job.paint(light), 0.7)


def _wall(job: _Job) -> Array:
    region, manner = job.region, job.swatches.manner
    if job.coat.surface == "glass":
        planes = job.paint(0.9 * step(region.inset, 5, -12) ** 2 - 0.4 + 0.3 * region.bevel(6))
        tint(planes, lighter(job.swatches.color(job.coat), 0.55), region.rim(2.2))
        return job.outlined(planes) if manner.glows else planes
    below, above = region.run(-1), region.run(1)
    front = np.minimum(_FACE, 0.75 * above + 1) - below
    face, lip = step(front, -0.5), step(np.abs(front + 1.5), 1, -1)
    light = (0.16 + 0.6 * region.bevel(manner.bevel) + 0.4 * lip) * (1 - face) + face * (0.025 * below - 0.85)
    return job.outlined(job.paint(light))


def _ledge(job: _Job) -> Array:
    region, manner, trim = job.region, job.swatches.manner, job.coat.trim
    above, light = region.run(1), 0.6 * region.bevel(manner.bevel) - 0.3 * step(region.run(-1), 4, -7)
    if job.coat.surface in job.swatches.art.files:
        planes = job.paint(light)
        return job.outlined(with_edge(planes, job.swatches.art, job.coat, job.column, above, manner.grain))
    if trim and manner.glows:
        planes = job.outlined(job.paint(light))
        tint(planes, (255, 70, 190), step(above, 5.5, -3))
        tint(planes, (255, 200, 240), step(above, 2.5, -1))
        return planes
    if trim and job.coat.surface == "glass":
        planes = job.outlined(job.paint(light + 0.6 * step(above, 7, -14) - 0.4))
        tint(planes, manner.color(trim, "prop"), step(above, 4, -1.5))
        return planes
    if trim is None:
        return job.outlined(
            job.paint(light + 0.42 * step(above, 5, -1) - 0.15 * step(np.abs(above - 6), 1, -1))
        )
    grid = job.swatches.grid(job.column, job.row)
    hem = above - 2.6 * np.abs(grid.wave(grid.x, 26)) - 1.2 * job.noise(11, 200)
    planes = job.paint(light - 0.4 * step(hem, 10.6, -2))
    tone = 0.5 * step(above, 3.5, -2) - 0.25 * step(hem, 5.6, 2) + 0.12 * job.noise(2.5, 7)
    tint(planes, shaded(manner.color(trim, "prop"), manner.stepped(tone)), step(hem, 7.5, -1))
    return job.outlined(planes)


def _prop(job: _Job) -> Array:
    if job.coat.surface == "glow":
        return job.paint()
    if job.coat.surface == "cloud" and not job.swatches.manner.glows:  # as a backdrop's are
        color = job.swatches.color(job.coat)
        planes = job.paint()
        tint(planes, mixed(color, (150, 170, 224), 0.22), step(job.region.run(-1), 6, -1.5))
        return planes
    if job.coat.surface == "crate":
        region, color = job.region, job.swatches.color(job.coat)
        planes = job.paint(-0.15 - 0.5 * step(region.inset, 8, -4))
        tint(planes, shaded(color, job.swatches.manner.stepped(0.3 + 0.7 * region.bevel(2))), region.rim(6))
        return job.outlined(planes)
    strength = 0.3 if luma(job.coat.color) > 0.8 else 0.8
    return job.outlined(job.paint(strength * 1.2 * job.region.bevel(9)), strength)


def _light(job: _Job) -> Array:
    return job.paint(step(job.region.inset, 1.8, 1.6) - 0.1)


_EDGES: dict[str, Callable[[_Job], Array]] = {
    "floor": _floor,
    "path": _path,
    "liquid": _liquid,
    "zone": _zone,
    "hazard": _zone,
    "wall": _wall,
    "ledge": _ledge,
    "prop": _prop,
    "light": _light,
}


def _halo(job: _Job) -> tuple[Rgb, Array] | None:
    """The shadow or glow that a coat casts on what lies beside it."""
    manner, region, role = job.swatches.manner, job.region, job.coat.role
    if job.coat.surface == "lava":
        return (255, 110, 30), 0.6 * region.spread(4)
    if job.coat.surface == "glow":
        return job.swatches.color(job.coat), 0.9 * region.spread(4.5)
    if job.coat.surface == "glass":
        return job.swatches.color(job.coat), 0.6 * region.spread(3.5)
    if role == "light":
        return job.swatches.color(job.coat), np.minimum(1.1 * region.spread(4.5), 0.5)
    if manner.glows:
        return manner.edge(job.coat.color, role), (0.3 if role in ("prop", "path") else 0.55) * region.spread(
            3.5
        )
    if role == "ledge":
        return manner.finish.shade, 0.3 * region.spread(2.6, 1, 3)
    if role == "wall" and manner.paper:
        grid = job.swatches.grid(job.column, job.row)
        return manner.finish.outline, region.spread(1, 5, 8) * (
            0.12 + 0.4 * step(grid.wave(grid.x + grid.y, 6), 0.4)
        )
    if role == "wall":
        return darker(manner.finish.shade, 0.6), 1.25 * manner.finish.shadow * region.spread(2.6, 4, 7)
    return (
        (manner.finish.shade, 0.4 * region.spread(2))
        if role in ("floor", "liquid", "zone", "hazard")
        else None
    )


def paint_block(swatches: Swatches, figures: Sequence[Placed], column: int, row: int) -> Steps[PaintedBlock]:
    """`figures` are those within MARGIN of the block, back to front."""
    grain, side = swatches.manner.grain, BLOCK // swatches.manner.grain
    masks = _masks([placed for placed in figures if not is_overlay(placed[0])], column, row, grain)
    _round([mask for coat, mask in masks.items() if _is_rounded(coat)], _CORNER // grain)
    pixels, spots, shadowed = None, list[Spot](), set[object]()
    planes = np.zeros((4, side, side), np.float32)
    for coat, mask in masks.items():
        yield
        rank = _RANKS[coat.role]
        later = _union([m for c, m in masks.items() if _RANKS[c.role] >= rank])
        joined = _union([m for c, m in masks.items() if _joins(coat, c)])
        job = _Job(swatches, coat, column, row, _Region(joined, grain))
        has_edges = coat.role in _EDGES and not job.region.is_whole
        group = coat.role if coat.role in ("wall", "ledge") else coat
        if has_edges and group not in shadowed and swatches.manner.finish.shadow:
            shadowed.add(group)
            caster = (
                job._replace(region=_Region(mask, grain)) if coat.role in ("floor", "path", "liquid") else job
            )
            if halo := _halo(caster):
                planes *= 1 - halo[1]
                free = 1 - job.region.crop(later) * np.float32(1 / 255)
                planes += np.array((*halo[0], 255), np.float32)[:, None, None] * (halo[1] * free)
        cover = job.region.crop(mask)
        if cover.any():
            colors = (
                _EDGES[coat.role](job)
                if has_edges
                else job.paint(_WITHIN.get(coat.surface) or _WITHIN.get(coat.role, 0.0))
            )
            colors = swatches.edged(colors, coat.role, job.region.inset) if has_edges else colors
            planes[:3] += colors * (cover * np.float32(1 / 255))
            planes[3] += cover
            if coat.role == "liquid":
                spots += _spots(coat, _Region(mask, grain), column, row)
    if masks:
        pixels = bitmap_of(planes, grain).pixels
    is_lined = grain > 1 and any(
        f.form == "labels" and any(c.role == "marking" for c in f.detail[1]) for f, _, _ in figures
    )
    if is_lined or any(is_overlay(figure) for figure, _, _ in figures):  # a coarse grid would miss thin lines
        area = column * BLOCK, row * BLOCK, (column + 1) * BLOCK, (row + 1) * BLOCK
        marks = sketch(swatches, figures, area, smooth=True, only_overlays=True).pixels
        pixels = marks if pixels is None else over(marks, pixels)
    return PaintedBlock(Bitmap(pixels) if pixels is not None and pixels.any() else None, tuple(spots))


#: The light that the edges of each role, or surface, fade to.
_WITHIN = {"glass": -0.4, "path": 0.07, "wall": 0.16}


def _joins(coat: Coat, other: Coat) -> bool:
    """Whether `coat` has no edge where it meets `other`. A road goes on under whatever stands on it."""
    if coat[:2] == ("plain", "wall"):
        return other == coat or other.role == "marking"
    if coat.role in ("wall", "ledge"):
        return other.role in (coat.role, "marking")
    if coat.role == "floor":
        return other.role != "ground"
    if coat.role == "path":
        return _RANKS[other.role] > _RANKS["path"] or (other.role, other.surface) == ("path", coat.surface)
    return (
        other == coat or other.role == "marking" or (coat.role == "liquid" and other.surface == coat.surface)
    )


def _is_rounded(coat: Coat) -> bool:
    return coat.role == "ledge" or coat[:2] == ("glass", "wall")


def _round(masks: list[Array], radius: int) -> None:
    """Cut off the outer corners of what `masks` cover together."""
    if not masks or (whole := _union(masks)).min() == 255:
        return
    short = []
    for plane in (whole, whole.T):
        sums = np.pad(plane, ((radius + 1, radius), (0, 0)), "edge").cumsum(axis=0, dtype=np.float32)
        gaps = 2 * radius + 1 - (sums[2 * radius + 1 :] - sums[: -2 * radius - 1]) / 255
        short.append(np.minimum(gaps, radius))
    kept = step(np.hypot(short[0], short[1].T), radius + 0.5, -1)
    for mask in masks:
        mask[:] = mask * kept


def _union(masks: list[Array]) -> Array:
    return (
        masks[0] if len(masks) == 1 else np.minimum(np.sum(masks, axis=0, dtype=np.uint16), 255).astype("u1")
    )


def _masks(figures: Sequence[Placed], column: int, row: int, grain: int) -> dict[Coat, Array]:
    """What shows of each coat, the lowest first."""
    is_square = all(figure.form in ("rect", "labels") for figure, _, _ in figures)
    fine, side = 1 if is_square or grain > 1 else 3, (BLOCK + 2 * MARGIN) // grain
    labels, numbers = Image.new("L", (side * fine,) * 2), {HOLE: 0}
    corner = column * BLOCK - MARGIN, row * BLOCK - MARGIN
    draw_figures(
        labels, figures, corner, fine / grain, lambda c: numbers.setdefault(c, min(len(numbers), _MAX_COATS))
    )
    masks, plane = {}, np.asarray(labels)
    for coat in sorted(list(numbers)[1:_MAX_COATS], key=lambda coat: _RANKS[coat.role]):
        if (shown := plane == numbers[coat]).any():
            mask = np.negative(shown.view(np.uint8))
            masks[coat] = mask if fine == 1 else np.array(as_image(mask).reduce(fine))
    return masks


def _spots(coat: Coat, region: _Region, column: int, row: int) -> list[Spot]:
    return [
        (x, y, coat)
        for x, y in scattered(column, row)
        if region.is_whole or region.inset[y % BLOCK // region.grain, x % BLOCK // region.grain] > 10.5
    ]


def scattered(column: int, row: int) -> list[tuple[int, int]]:
    """One place in each quarter of a block."""
    pick, half = Random(column % 16 * 37 + row % 16).randrange, BLOCK // 2
    return [
        (column * BLOCK + x + pick(half), row * BLOCK + y + pick(half)) for x in (0, half) for y in (0, half)
    ]
