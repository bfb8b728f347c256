"""The few frames that the detector studies: which they are, and their labels at its working scale."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Frame
from anygame_sdk.frame.passes.coverage import Coverage
from anygame_server.evaluation.boxes import sides, sizes, window
from anygame_server.evaluation.calibrated.patches import figure_mask, ground_color
from anygame_server.evaluation.presence import Presence, overlaid, presence

USUAL_COUNT = 12
_MOST = 48
_CANDIDATES = 40  # for each frame that is chosen
_LEAST_SHOWN = 0.4
_SMALL_SIZE = 15  # pixels at the working scale, of the clip's smaller entities
_MOST_PIXELS = 1344 * 768
_ENLARGED_PIXELS = 640 * 360
_CHEAP_PIXELS = 320 * 180  # below this, shrinking saves nothing worth the detail


@dataclass
class LabelledPicture:
    """A picture, and one label for each entity in its window."""

    picture: Image.Image
    proxies: Image.Image  # the game's own drawing
    owners: Array  # (y, x): the label that each pixel shows, or -1
    overlay: Array  # (y, x): whether effects or the HUD may be there
    material: Array  # (y, x)
    ids: Array
    kinds: Array
    boxes: Array
    usable: Array  # whether the picture shows it well enough to learn from
    shifts: Array  # (labels, 2): how far from its box the picture draws it
    _figures: Array | None = None
    _outlined: int = 0  # the labels that `_figures` has so far

    @property
    def drawn(self) -> Array:
        return self.boxes + np.tile(self.shifts, 2)

    def figures(self) -> Array:
        """(y, x), from 0 to 255: how surely a pixel is part of a labelled thing. `shifts` must be final."""
        pixels = np.asarray(self.picture, np.float32)
        if self._figures is None:
            self._figures = np.zeros(pixels.shape[:2], np.uint8)
        boxes, self._outlined = self.drawn[self._outlined :], len(self.boxes)
        for area in map(window, boxes + np.tile(sides(boxes), 2) * (-0.25, -0.25, 0.25, 0.25)):
            if (patch := pixels[area]).size:
                mask = (figure_mask(patch, ground_color(patch)) * 255).astype(np.uint8)
                self._figures[area] = np.maximum(self._figures[area], mask)
        return self._figures

    def add_label(self, kind: str, box: Array) -> None:
        """Label something that the picture shows and the clip does not have."""
        self.ids, self.kinds = np.append(self.ids, 0), np.append(self.kinds, np.array([kind], object))
        self.boxes, self.usable = np.vstack([self.boxes, box]), np.append(self.usable, True)
        self.shifts = np.pad(self.shifts, ((0, 1), (0, 0)))


def choose_frames(frames: Sequence[Frame]) -> list[int]:
    """One frame from each stretch of the clip, so that together they show every kind, near and far."""
    count = min(math.ceil(len(frames) / 8), max(USUAL_COUNT, round(math.sqrt(len(frames)) / 2)), _MOST)
    stretches = np.array_split(np.arange(len(frames)), count)
    candidates = [stretch[:: math.ceil(len(stretch) / _CANDIDATES)].tolist() for stretch in stretches]
    sights = {index: _sights(frames[index]) for stretch in candidates for index in stretch}
    seen: Counter[tuple[str, int]] = Counter()
    chosen = []
    for stretch in candidates:
        middle = (stretch[0] + stretch[-1]) / 2
        worth = {i: sum(math.sqrt(n) / (1 + seen[sight]) for sight, n in sights[i].items()) for i in stretch}
        best = max(stretch, key=lambda i: worth[i] * (1 - 0.3 * abs(i - middle) * count / len(frames)))
        seen.update(sights[best])
        chosen.append(best)
    return chosen


def _sights(frame: Frame) -> Counter[tuple[str, int]]:
    """How many clear entities there are of each kind and octave of size."""
    clear = (entity for entity in frame.entities if entity.visible * entity.opacity >= 0.6)
    return Counter((entity.kind, max(*entity.box[2:], 8).bit_length()) for entity in clear)


def make_examples(frames: Sequence[Frame], pictures: Iterable[Array]) -> tuple[list[LabelledPicture], float]:
    """The examples, and the working scale: the least at which small entities stay clear."""
    present = [presence(frame, Coverage.of(frame)) for frame in frames]
    owed = np.concatenate([sizes(each.boxes[each.owed]) for each in present])
    if not len(owed):
        return [], 1.0
    pixels = max(math.prod(frame.size) for frame in frames)
    largest = min(max(1.0, math.sqrt(_ENLARGED_PIXELS / pixels)), 2.0, math.sqrt(_MOST_PIXELS / pixels))
    least = _SMALL_SIZE / float(np.quantile(owed, 0.03))
    scale = min(max(least, min(2 * least, math.sqrt(_CHEAP_PIXELS / pixels))), largest)
    return [_example(*each, scale) for each in zip(frames, pictures, present, strict=True)], scale


def scaled(
    picture: Array, scale: float, resample: Image.Resampling = Image.Resampling.BILINEAR
) -> Image.Image:
    image = Image.fromarray(picture)
    return image.resize((max(round(image.width * scale), 1), max(round(image.height * scale), 1)), resample)


def _example(frame: Frame, picture: Array, present: Presence, scale: float) -> LabelledPicture:
    instance = np.asarray(scaled(frame.passes["instance"].astype(np.int32), scale, Image.Resampling.NEAREST))
    ids, places = np.unique(instance[instance != 0].view(np.uint32), return_inverse=True)
    labels = {id: label for label, id in enumerate(present.ids.tolist())}
    owners = np.full(instance.shape, -1, np.int16)
    owners[instance != 0] = np.array([labels.get(id, -1) for id in ids.tolist()])[places]
    return LabelledPicture(
        scaled(picture, scale),
        scaled(frame.passes["color"], scale),
        owners,
        np.asarray(scaled(overlaid(frame, 127), scale, Image.Resampling.NEAREST)),
        np.asarray(scaled(frame.passes["material"].astype(np.int32), scale, Image.Resampling.NEAREST)),
        present.ids,
        present.kinds,
        present.boxes * np.float32(scale),
        (present.shown >= _LEAST_SHOWN) & np.isin(present.ids, ids),
        np.zeros((len(labels), 2), np.float32),
    )
