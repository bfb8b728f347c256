"""Measuring how a labelled entity stands out from the scenery around it, at its box or anywhere else."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from scipy import ndimage
from torch import Tensor
from torch.nn import functional

from anygame_sdk.frame import Array
from anygame_server.evaluation.boxes import centres, sides, window
from anygame_server.evaluation.calibrated.examples import LabelledPicture
from anygame_server.evaluation.calibrated.network import STRIDE

_POINTS = 24  # inside an entity, and around it
_ANGLES = np.linspace(0, 2 * np.pi, _POINTS, endpoint=False)
_RING = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], 1)


class LabelContrast:
    """One row for each usable label of each example. `maps` are the examples' (y, x, channels) features."""

    def __init__(self, examples: Sequence[LabelledPicture], maps: Sequence[Tensor]) -> None:
        pairs = [
            (i, label)
            for i, example in enumerate(examples)
            for label in np.flatnonzero(example.usable).tolist()
        ]
        self.examples, self.labels = np.array(pairs).T
        self.ids = np.array([examples[i].ids[label] for i, label in pairs])
        self.kinds = np.array([examples[i].kinds[label] for i, label in pairs])
        self.boxes = np.array([examples[i].boxes[label] for i, label in pairs])
        random = np.random.default_rng(0)
        inside = np.array([_points_inside(examples[i], label, random) for i, label in pairs])
        around = centres(self.boxes)[:, None] + _RING * (0.8 * sides(self.boxes) + 2 * STRIDE)[:, None]
        self._points = np.hstack([inside, around]).astype(np.float32)
        self._shapes = np.array([each.shape[1::-1] for each in maps])
        self._starts = np.cumsum([0, *self._shapes.prod(1)])
        cells = torch.cat([each.flatten(0, 1) for each in maps])
        # How unusual a cell is survives averaging over an entity, where its parts' features cancel.
        self._features = torch.cat([cells, cells.norm(dim=1, keepdim=True)], 1)
        self._busy = np.concatenate(
            [_cells_near((each.owners >= 0) | each.overlay).ravel() for each in examples]
        )
        self._overlaid = np.concatenate([_cells_near(each.overlay).ravel() for each in examples])
        self._material = np.concatenate([each.material[::STRIDE, ::STRIDE].ravel() for each in examples])

    def contrasts(self, rows: Array, shifts: Array, drift: Array) -> Array:
        """The mean feature inside, less that of the scenery around: (rows, places, channels).

        `shifts` is (rows, places, 2). `drift` is (rows, 2): how far entities are drawn from their boxes.
        """
        cells = self._cells(rows, shifts + drift[:, None], self._points[rows])
        free = ~self._busy[self._cells(rows, shifts, self._points[rows, _POINTS:])]
        clear = ~self._overlaid[cells[..., :_POINTS]]  # a health bar is no sign of its entity
        parts = clear / clear.sum(-1, keepdims=True).clip(1), free / -(free.sum(-1, keepdims=True) + 1)
        weights = np.concatenate(parts, -1, dtype=np.float32)
        bags, shares = (torch.from_numpy(each).flatten(0, 1) for each in (cells, weights))
        sums = functional.embedding_bag(bags, self._features, per_sample_weights=shares, mode="sum")
        return sums.numpy().reshape(*cells.shape[:2], -1)

    def unfitness(self, rows: Array, shifts: Array) -> Array:
        """How poorly each place stands for a label's bare ground: it is busy, or of another material."""
        here, there = (
            self._cells(rows, each, self._points[rows, :_POINTS:4]) for each in (shifts[:, :1] * 0, shifts)
        )
        return (self._busy[there] + 0.5 * (self._material[there] != self._material[here])).mean(-1)

    def _cells(self, rows: Array, shifts: Array, points: Array) -> Array:
        """Points wrap round the picture's edges."""
        examples = self.examples[rows, None, None]
        shapes = self._shapes[examples]
        places = np.rint((points[:, None] + shifts[:, :, None]) / STRIDE).astype(np.int32) % shapes
        return self._starts[examples] + places[..., 1] * shapes[..., 0] + places[..., 0]


def _points_inside(example: LabelledPicture, label: int, random: np.random.Generator) -> Array:
    down, across = window(example.boxes[label])
    own = np.argwhere(example.owners[down, across] == label)[:, ::-1] + (across.start, down.start)
    own = own if len(own) else centres(example.boxes[label])[None]
    return random.choice(own, _POINTS, replace=len(own) < _POINTS)


def _cells_near(pixels: Array) -> Array:
    return ndimage.maximum_filter(pixels, 2 * STRIDE + 1)[::STRIDE, ::STRIDE]
