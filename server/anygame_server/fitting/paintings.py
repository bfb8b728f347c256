"""Paint-overs as they arrive, made into targets that line up with their frames, or refused."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image
from scipy import ndimage

from anygame_sdk.errors import LookError
from anygame_sdk.frame import Array, Entity, Frame
from anygame_sdk.sizes import same_shape
from anygame_server.fitting.alignment import (
    FINE_SIDE,
    SHAPE_TOLERANCE,
    align,
    certainty_of,
    cut,
    likest_frame,
    shrunk,
)
from anygame_server.fitting.bare import FAR, clearance
from anygame_server.fitting.contents import PaintingContents
from anygame_server.fitting.edges import grown, resampled

_MATCH, _SURE = 6.0, 10.0  # certainties; unrelated pictures reach about 5
_OPAQUE = 230
#: A painting with less alpha than this on average is a layer, such as of entities alone.
LAYER = 128
_NEARBY = 20  # frames: under a moving camera, a neighbour passes for this one out of line
_TURNS = {
    "mirrored": Image.Transpose.FLIP_LEFT_RIGHT,
    "flipped top to bottom": Image.Transpose.FLIP_TOP_BOTTOM,
    "upside down": Image.Transpose.ROTATE_180,
    "turned to the right": Image.Transpose.ROTATE_90,
    "turned to the left": Image.Transpose.ROTATE_270,
}
_LAYOUTS = {
    "stretched": "stretched back to the frame's shape",
    "padded": "its bars or added sides were cut off",
    "cropped": "it is cropped, so the frame's sides were left out",
    "mounted": "its margin was cut off",
}


@dataclass(frozen=True)
class PaintedTarget:
    picture: Array  # uint8 RGB, a whole number of times the frame's size
    alpha: Array  # uint8 at the picture's size: the painting's own, and 0 beyond its sides
    clear: Array  # bool at the frame's size: where the picture shows painted scenery or entities
    notes: list[str]
    figures: Array  # bool at the frame's size: paint in a layer that belongs to entities, and to no scenery


class Painting:
    """An RGBA picture laid over a frame."""

    def __init__(self, frame: Frame, image: Image.Image) -> None:
        self.frame, self.image = frame, image
        self.alignment = found = align(frame, image)
        if _is_layer(image) and same_shape(image.size, frame.size, SHAPE_TOLERANCE):
            self.alignment = replace(found, box=found.rest)  # a few figures' outlines cannot tell a shift
        picture, alpha = self._cut(shrunk(frame.size, FINE_SIDE))
        self.contents = PaintingContents(frame, picture, alpha >= _OPAQUE)
        self._unpainted = _is_export(frame, picture, alpha >= _OPAQUE)

    @property
    def scale(self) -> float:
        """Its pixels to one of the frame's."""
        return math.sqrt(math.prod(self.alignment.box[2:]) / math.prod(self.frame.size))

    @property
    def matches(self) -> bool:
        """A frame with few borders can never stand far above chance, and one with none cannot be judged."""
        if self.alignment.certainty >= _MATCH:
            return True
        follows = self.contents.follows_borders()
        return follows is None or follows > (0.75 if self.alignment.certainty > 0.75 * _MATCH else 0.9)

    def target(self, scale: int) -> PaintedTarget:
        width, height = self.frame.size
        picture, alpha = self._cut((width * scale, height * scale))
        clear = alpha.reshape(height, scale, width, scale).min(axis=(1, 3)) >= _OPAQUE
        notes = self._placing_notes()
        if np.asarray(self.image)[..., 3].min() < _OPAQUE and clear.mean() < 0.98:
            notes.append(f"{1 - clear.mean():.0%} of it is transparent, and counts as not painted")
        for name, covered in self.contents.overlays.items():
            clear &= ~covered
            notes.append(f"{'the HUD is' if name == 'hud' else 'effects are'} painted in, and ignored")
        if absent := self.contents.absent:
            clear &= ~grown(np.isin(self.frame.passes["instance"], [entity.id for entity in absent]), 1)
            notes.append(f"not found in the painting, and ignored: {_counted(absent)}")
        if self._unpainted:
            notes.append("it looks just like the game's own picture. Is it the export, and not your repaint?")
        figures = _figures(self.frame, (resampled(alpha, self.frame.size) > 0) & _is_layer(self.image))
        return PaintedTarget(picture, alpha, clear, notes, figures)

    def _cut(self, size: tuple[int, int]) -> tuple[Array, Array]:
        """Colours and alpha. Where nothing is painted, the nearest colour stands in, so none bleeds."""
        rgba = np.array(cut(self.image, self.alignment.box, size))
        left, top, width, height = self.alignment.box
        x, y = (np.arange(side) + 0.5 for side in size)
        rgba[:, np.abs(left + x * width / size[0] - self.image.width / 2) > self.image.width / 2, 3] = 0
        rgba[np.abs(top + y * height / size[1] - self.image.height / 2) > self.image.height / 2, :, 3] = 0
        picture, alpha = np.ascontiguousarray(rgba[..., :3]), rgba[..., 3].copy()
        if (empty := alpha < 8).any() and not empty.all():
            picture = picture[
                *ndimage.distance_transform_edt(empty, return_distances=False, return_indices=True)
            ]
        return picture, alpha

    def _placing_notes(self) -> list[str]:
        found, notes = self.alignment, []
        if found.layout != "stretched" or not same_shape(self.image.size, self.frame.size, SHAPE_TOLERANCE):
            notes.append(f"{self.image.width}x{self.image.height}: {_LAYOUTS[found.layout]}")
        if found.box != found.rest:
            (corner, sides), (rest_corner, rest_sides) = np.reshape([found.box, found.rest], (2, 2, 2))
            x, y = (corner + sides / 2 - rest_corner - rest_sides / 2) / sides * self.frame.size
            across, down = sides / rest_sides - 1
            scaled = f", and scaled by {across:+.1%} and {down:+.1%}" if across or down else ""
            notes.append(f"it was off by {x:+.1f} px across and {y:+.1f} px down{scaled}; moved back")
        return notes


def _is_layer(image: Image.Image) -> bool:
    return bool(np.asarray(image)[..., 3].mean() < LAYER)


def _figures(frame: Frame, painted: Array) -> Array:
    """The islands of paint that lie mostly about entities, so are not scenery however far they reach."""
    labels, count = ndimage.label(painted, np.ones((3, 3)))
    near = ndimage.mean(clearance(frame) < FAR, labels, np.arange(count + 1))
    return painted & (near[labels] > 0.5)


def open_painting(frames: Sequence[Frame], index: int, rgba: Array) -> Painting:
    """The painting of that frame, or a LookError that says why it is not one."""
    name = f"The painting of frame {index}"
    if not (rgba[..., 3] >= _OPAQUE).any():
        raise LookError(f"{name} is transparent all over. Save it with its layers shown, at full opacity.")
    frame, image = frames[index], Image.fromarray(rgba)
    spare = min(image.width // frame.size[0], image.height // frame.size[1]) // 3
    painting = Painting(frame, image.reduce(spare) if spare > 1 else image)
    if fault := _fault(painting, frames, index):
        raise LookError(f"{name} {fault}")
    return painting


def _fault(painting: Painting, frames: Sequence[Frame], index: int) -> str | None:
    """The rest of a sentence. The slower searches are made only for a painting that gives cause."""
    found, contents = painting.alignment, painting.contents
    absent, present = _moving(contents.absent), _moving(contents.present)
    if found.certainty >= _SURE and found.box == found.rest and not absent:
        return None
    for how, turn in _TURNS.items() if found.certainty < _SURE or absent else ():
        if certainty_of(painting.frame, painting.image.transpose(turn)) > max(1.25 * found.certainty, _MATCH):
            return f"is {how}. Turn it back so that it lies as the frame does."
    nearby = range(max(index - _NEARBY, 0), min(index + _NEARBY + 1, len(frames)))
    among = nearby if found.certainty >= _SURE and not absent else range(len(frames))
    for box in dict.fromkeys([found.rest, found.box]):
        other = likest_frame(frames, among, painting.image, box, painting.frame.size)
        if other != index and _fits_better(Painting(frames[other], painting.image), painting):
            return f"shows another moment: it matches frame {other}. Give it as --paint {other}=IMAGE."
    export = f"Paint over the picture from `agr export CLIP --frame {index}`, and keep things where they are."
    if not painting.matches:
        (width, height), size = painting.frame.size, painting.image.size
        shape = f" It also has another shape than the frame's {width}x{height}."
        shape *= not same_shape(size, (width, height), SHAPE_TOLERANCE)
        return f"does not match it: its edges follow neither the scenery nor the entities.{shape} {export}"
    only_scenery = len(contents.absent) >= 3 * len(contents.present)
    if len(absent) >= max(3, len(present)) and not only_scenery:
        return f"has the scenery, but not these where the frame has them: {_counted(absent)}. {export}"
    return None


def _fits_better(other: Painting, own: Painting) -> bool:
    if other.alignment.certainty < max(_MATCH, 0.95 * own.alignment.certainty):
        return False
    if other.alignment.certainty > 1.25 * own.alignment.certainty:
        return True
    # A fixed camera's frames differ only in a few entities: some must be missing, and others have come.
    taken = resampled(own.frame.passes["instance"], other.frame.size) > 0
    elsewhere = [
        e for e in other.contents.present if taken[other.frame.passes["instance"] == e.id].mean() < 0.3
    ]
    return bool(elsewhere) and len(other.contents.absent) < len(own.contents.absent)


def _is_export(frame: Frame, picture: Array, painted: Array) -> bool:
    """Whether the scenery and the entities both keep the game's colours. This only ever gives a note."""
    if "color" not in frame.stored:
        return False
    size = (picture.shape[1], picture.shape[0])
    same = np.abs(picture.astype(np.int16) - resampled(frame.stored["color"], size)).max(axis=-1) <= 12
    bodies = resampled(frame.passes["instance"], size) > 0
    return all(same[part].sum() >= 0.8 * part.sum() for part in (painted & bodies, painted & ~bodies))


def _moving(entities: list[Entity]) -> list[Entity]:
    return [entity for entity in entities if any(entity.velocity)]


def _counted(entities: list[Entity]) -> str:
    return ", ".join(f"{count} {kind}" for kind, count in Counter(e.kind for e in entities).most_common())
