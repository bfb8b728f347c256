"""What an aligned painting shows of its frame: which entities, and whether the HUD and the effects."""

from __future__ import annotations

import numpy as np
from scipy import ndimage

from anygame_sdk.frame import Array, Entity, Frame
from anygame_server.fitting.edges import agreement, borders_of, edges_of, grown, resampled

_FEW_PIXELS = 30
_MAX_SAMPLES = 4000
_HUD_MARGIN, _EFFECT_MARGIN = 0.012, 0.004  # of the frame's longer side
_PLAIN, _ODD = 0.62, 0.75  # an entity's mean oddness; bare scenery has 0.5


class PaintingContents:
    """`picture` is RGB and `painted` is bool, both of one size, which need not be the frame's."""

    def __init__(self, frame: Frame, picture: Array, painted: Array) -> None:
        self._frame, self._picture, self._painted = frame, picture, painted
        self._size = (picture.shape[1], picture.shape[0])
        self._edges = edges_of(picture)
        self._instance, self._material = (
            resampled(frame.passes[name], self._size) for name in ("instance", "material")
        )
        self._open = ~grown(self._instance > 0, max(self._size) // 100)
        self.overlays = self._overlays()
        self.present, self.absent = self._entities()

    def follows_borders(self) -> float | None:
        """The better agreement with the materials' or the entities' borders, if any were painted over."""
        material = borders_of(self._material).where(self._open & self._painted)
        outlines = borders_of(self._instance).where(grown(self._painted, 2))
        enough = [borders for borders in (material, outlines) if len(borders) >= _FEW_PIXELS]
        return max((agreement(b.read(self._edges), b.directions) for b in enough), default=None)

    def _overlays(self) -> dict[str, Array]:
        """For the HUD and the effects, if they were painted in, where they may reach in the frame."""
        stored, side, found = self._frame.stored, max(self._frame.size), {}
        if "hud" in stored:
            likeness, detail = self._traces(stored["hud"])
            if likeness > 0.36 or detail > 1.3:
                found["hud"] = grown(stored["hud"][..., 3] > 0, round(side * _HUD_MARGIN))
        # Effects lie over entities, where detail says nothing. Whoever had the HUD had them too.
        if "effects" in stored and (found or self._traces(stored["effects"])[0] > 0.25):
            found["effects"] = grown(stored["effects"][..., 3] > 0, round(side * _EFFECT_MARGIN))
        return found

    def _traces(self, layer: Array) -> tuple[float, float]:
        """How well the painting's edges agree with a layer's, and how much busier it is there than nearby."""
        layer = resampled(layer, self._size).astype(np.float32)
        own = edges_of(np.dstack([layer[..., :3] * layer[..., 3:] / 255, layer[..., 3]]))
        lines = np.abs(own) > 3
        around = grown(lines, max(self._size) // 30) & ~grown(lines, 4)
        lines &= self._painted
        there, nearby = (np.abs(self._edges[part & self._painted & self._open]) for part in (lines, around))
        enough = min(len(there), len(nearby)) >= _FEW_PIXELS
        detail = (there.mean() + 0.3) / (nearby.mean() + 0.3) if enough else 1.0
        return agreement(self._edges[lines], own[lines] / np.abs(own[lines])), detail

    def _entities(self) -> tuple[list[Entity], list[Entity]]:
        """Those that are clearly there, and those in whose place there is only scenery."""
        usable = self._painted.copy()
        for covered in self.overlays.values():
            usable &= ~resampled(covered, self._size)
        oddness, present, absent = self._oddness(usable), [], []
        across, down = np.divide(self._size, self._frame.size)
        for entity in self._frame.entities:
            x, y, width, height = entity.box
            rows, columns = (
                slice(max(int(start * zoom) - 2, 0), max(int((start + length) * zoom) + 3, 0))
                for start, length, zoom in ((y, height, down), (x, width, across))
            )
            body = self._instance[rows, columns] == entity.id
            odd = oddness[rows, columns][body & usable[rows, columns]]
            if len(odd) < _FEW_PIXELS or entity.opacity < 0.9:
                continue
            if odd.mean() > _ODD:
                present.append(entity)
            elif odd.mean() < _PLAIN and not _outlined(body, self._edges[rows, columns]):
                absent.append(entity)
        return present, absent

    def _oddness(self, usable: Array) -> Array:
        """For each pixel of an entity, the share of that material's bare pixels that are more ordinary."""
        colors = ndimage.uniform_filter(self._picture.astype(np.float32), (3, 3, 1))
        features = np.dstack([colors, ndimage.uniform_filter(np.abs(self._edges), 5)])
        oddness = np.full(usable.shape, np.nan, np.float32)
        for index in np.unique(self._material[self._instance > 0]):
            here = self._material == index
            ground, wanted = features[here & self._open & usable], here & (self._instance > 0)
            if len(ground) >= max(_FEW_PIXELS, (here & self._open).sum() / 3):
                oddness[wanted] = _ranks(features[wanted], ground[:: len(ground) // _MAX_SAMPLES + 1])
        return oddness


def _outlined(body: Array, edges: Array) -> bool:
    outline = borders_of(body)
    found = outline.read(edges)
    return agreement(found, outline.directions) > 0.3 and np.abs(found).mean() > 0.5


def _ranks(features: Array, ground: Array) -> Array:
    centre = np.median(ground, axis=0)
    whiten = np.linalg.cholesky(np.linalg.inv(np.cov(ground.T) + np.diag([4, 4, 4, 0.02])))
    ours, theirs = (np.linalg.norm((each - centre) @ whiten, axis=1) for each in (features, ground))
    return np.searchsorted(np.sort(np.maximum(theirs, 1)), ours) / len(theirs)
