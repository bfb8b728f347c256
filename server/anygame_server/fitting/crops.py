"""What the scenery network learns from: crops of plates, read by the same code that plays a look."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Frame
from anygame_sdk.looks.cast import MaterialArt
from anygame_sdk.looks.look import FEATURES, Look
from anygame_sdk.looks.scenery.textures import SceneryReader
from anygame_server.fitting.plates import Plate
from anygame_server.fitting.smoothing import as_bytes, blurred, mean_by_label, near_border

#: The channels of a crop. Material is an index of the look's materials, or NO_MATERIAL for the sky.
TEXTURE, MATERIAL, DISTANCE, TARGET, SCORED = slice(0, 3), 3, 4, slice(5, 8), 8
NO_MATERIAL = 255
SIDE = 40
_BATCH = 20
_BAND = 7  # pixels on each side of a border that the network may repaint
_CROSSED = 0.1  # a look learned only in 2D may be played in 3D, or the reverse, so some crops pretend to be
_ALIKE_PIXELS = 300  # neighbours that count as one sample
_NEAR = 120  # distances under this have no haze
_TURNED, _RECAST = 0.12, 0.3  # the shares of 2D crops that are shown turned, and with a new neighbour


def own_grounds(frame: Frame) -> list[MaterialArt]:
    """Each material played by the one learned from it."""
    return [MaterialArt(material.name) for material in frame.materials]


class TrainingCrops:
    """Random crops, most of them on a border.

    Where a tile does not match the painting pixel for pixel, a network that was asked for the painting
    would learn to blur. There it is asked for the tile, plus what the painting does at borders.
    """

    def __init__(self, look: Look, plates: Sequence[Plate]) -> None:
        numbered = {
            m.name: replace(m, features=np.full(FEATURES, i, np.uint8))
            for i, m in enumerate(look.materials.values())
        }
        reader = SceneryReader(replace(look, materials=numbered))
        self._random = np.random.default_rng(0)
        self._tiles = [_flat_tile(m.tile, look.period) for m in numbered.values()]
        plates = [plate for plate in plates if plate.bare.any()]
        stacks = [_stack(reader, plate) for plate in plates]
        self._one_sort = len({plate.frame.camera.is_3d for plate in plates}) == 1
        self._loose = _loose_materials(stacks)
        self._met = np.eye(NO_MATERIAL + 1, dtype=bool)
        places = []
        for number, (plate, stack) in enumerate(zip(plates, stacks, strict=True)):
            self._loosen(stack, plate.frame.camera.is_3d)
            self._note_neighbours(stack)
            places.append(np.insert(self._pick(stack), 0, number, axis=1))
        self._places = np.concatenate(places)
        self._stacks = [_padded(stack) for stack in stacks]

    def batch(self) -> Array:
        """uint8 (batch, SIDE, SIDE, channel)."""
        places = self._places[self._random.integers(len(self._places), size=_BATCH)]
        return np.stack([self._varied(self._stacks[n][y : y + SIDE, x : x + SIDE]) for n, y, x in places])

    def _loosen(self, stack: Array, in_3d: bool) -> None:
        material, texture, target = stack[..., MATERIAL], stack[..., TEXTURE], stack[..., TARGET]
        loose = self._loose[material]
        if not loose.any():
            return
        labels, scored = material.astype(np.int32), stack[..., SCORED] > 0
        if in_3d:  # its textures cannot slide, so it keeps only the mean effect of distance and of borders
            gaps = target.astype(np.float32) - texture
            change = _sure_means(gaps, scored, labels * 32 + stack[..., DISTANCE] // 8)
            rings = sum(near_border(material, reach).astype(np.int32) for reach in (1, 2, 3))
            change += _sure_means(gaps - change, scored, labels * 4 + rings)
        else:
            band = near_border(material, _BAND)
            change = band[..., None] * (
                target - mean_by_label(target, scored * np.where(band, 0.002, 1), labels, 16)
            )
            stack[..., SCORED] |= loose & ~band
        np.copyto(target, as_bytes(texture + change), where=loose[..., None])

    def _note_neighbours(self, stack: Array) -> None:
        for plane in (stack, stack.swapaxes(0, 1)):
            one, other = plane[1:, :, MATERIAL], plane[:-1, :, MATERIAL]
            meet = (one != other) & (plane[1:, :, SCORED] > 0)
            self._met[one[meet], other[meet]] = self._met[other[meet], one[meet]] = True

    def _pick(self, stack: Array) -> Array:
        """Centres for crops. A rare material gets more than its share."""
        material = stack[..., MATERIAL]
        ys, xs = np.nonzero(stack[..., SCORED])
        odds = np.where(near_border(material, 2)[ys, xs], 20.0, 1.0)
        odds /= np.sqrt(np.bincount(material[ys, xs], odds)[material[ys, xs]])
        picks = self._random.choice(len(ys), 4000, p=odds / odds.sum())
        return np.stack([ys[picks], xs[picks]], axis=1) + self._random.integers(-4, 5, (len(picks), 2)) + 4

    def _varied(self, crop: Array) -> Array:
        """A crop as it might also have been. Loose 2D textures slide, so that none is learned by heart."""
        crop, material = crop.copy(), crop[..., MATERIAL]
        if crop[SIDE // 2, SIDE // 2, DISTANCE]:
            if self._one_sort and crop[..., DISTANCE].max() < _NEAR and self._random.random() < _CROSSED:
                crop[..., DISTANCE] = 0
            return crop[:, :: self._random.choice([-1, 1])]
        present = np.flatnonzero(np.bincount(material.ravel()))
        for index in present[self._loose[present]]:
            texture = self._swatch(index)
            target = (crop[..., TARGET].astype(np.int16) + texture - crop[..., TEXTURE]).clip(0, 255)
            _replace(crop, material == index, texture, index, target)
        if len(present) > 1 and self._random.random() < _RECAST:
            self._recast(crop, present)
        if self._one_sort and self._random.random() < _CROSSED:
            self._deepen(crop)
        if self._random.random() < _TURNED:
            crop = np.rot90(
                crop.swapaxes(0, 1) if self._random.random() < 0.5 else crop, int(self._random.integers(4))
            )
        return crop

    def _recast(self, crop: Array, present: Array) -> None:
        """Swap one material for another that the rest never met, which takes over its light and shade."""
        old = self._random.choice(present)
        strangers = np.flatnonzero(~self._met[present[present != old], : len(self._tiles)].any(axis=0))
        if len(strangers) and old != NO_MATERIAL:
            new = self._random.choice(strangers)
            light = (crop[..., TARGET].sum(axis=-1) + 30.0) / (crop[..., TEXTURE].sum(axis=-1) + 30.0)
            texture = self._swatch(new)
            target = as_bytes(texture * light.clip(0.6, 1.08)[..., None])
            _replace(crop, crop[..., MATERIAL] == old, texture, new, target)

    def _deepen(self, crop: Array) -> None:
        """Show a 2D crop at some distance, and at times under a sky, which must be left as it is."""
        crop[..., DISTANCE] = self._random.integers(64, 256)
        sky = crop[: max(self._random.integers(-SIDE, 2 * SIDE), 0)]
        sky[..., TEXTURE] = sky[..., TARGET] = self._random.integers(256, size=3)
        sky[..., MATERIAL], sky[..., DISTANCE], sky[..., SCORED] = NO_MATERIAL, 255, 1

    def _swatch(self, index: int) -> Array:
        tile = self._tiles[index]
        y, x = self._random.integers(len(tile) - SIDE, size=2)
        return tile[y : y + SIDE, x : x + SIDE]


def _replace(crop: Array, where: Array, texture: Array, material: int, target: Array) -> None:
    np.copyto(crop[..., TEXTURE], texture, where=where[..., None])
    np.copyto(crop[..., TARGET], target, "unsafe", where=where[..., None])
    crop[..., MATERIAL][where] = material


def _sure_means(values: Array, scored: Array, groups: Array) -> Array:
    """Each pixel's group's mean, shrunk toward zero as far as chance could explain it (James and Stein)."""
    count, members, samples = groups.max() + 1, groups[scored], values[scored]
    sizes = np.bincount(members, minlength=count) + 1e-6
    means = np.stack([np.bincount(members, channel, count) for channel in samples.T], -1) / sizes[:, None]
    power = (means**2).sum(axis=1) + 1e-6
    scatter = np.bincount(members, (samples**2).sum(axis=1), count) / sizes - power
    return (means * (1 - scatter / (1 + sizes / _ALIKE_PIXELS) / power).clip(0, 1)[:, None])[groups]


def _flat_tile(tile: Array, period: int) -> Array:
    one = np.asarray(Image.fromarray(tile).resize((period, period), Image.Resampling.BOX))
    return np.pad(one, [(0, SIDE), (0, SIDE), (0, 0)], "wrap")


def _stack(reader: SceneryReader, plate: Plate) -> Array:
    features = reader.read(plate.frame, own_grounds(plate.frame))
    values = features.values[features.window]
    return np.dstack([values[..., :4], values[..., -1], plate.at_frame_size, plate.bare])


def _padded(stack: Array) -> Array:
    """With room for a crop around any pixel. Beyond the window, the ground goes on and is not scored."""
    pad = [(SIDE // 2 + 4, SIDE // 2 + 4)] * 2
    return np.dstack([np.pad(stack[..., :SCORED], [*pad, (0, 0)], "edge"), np.pad(stack[..., SCORED], pad)])


def _loose_materials(stacks: Sequence[Array]) -> Array:
    """For each material, whether its tile has fine detail that is not where the paintings have it."""
    sums = np.zeros((3, NO_MATERIAL + 1))
    for stack in stacks:
        material, scored = stack[..., MATERIAL], stack[..., SCORED] > 0
        greys = np.dstack([stack[..., part].mean(axis=-1, dtype=np.float32) for part in (TEXTURE, TARGET)])
        texture, target = (greys - blurred(greys, scored, 2))[scored].T
        weights = np.where(near_border(material, 4)[scored], 0.002, 1)
        for total, values in zip(sums, (texture * target, texture**2, 1), strict=True):
            total += np.bincount(material[scored], values * weights, NO_MATERIAL + 1)
    loose = (sums[0] < 0.5 * sums[1]) & (sums[1] > 0.25 * sums[2])
    loose[NO_MATERIAL] = False
    return loose
