"""From boxes in a picture to bodies in a world, by the usual heights of things that stand on flat ground."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import least_squares

from anygame_sdk.frame import Array, Camera
from anygame_sdk.frame.passes.camera import project
from anygame_server.datasets.tracks import BoxTrack
from anygame_server.solids import Solid, outline

#: Usual length, height and width in metres. These are also the kinds that are kept of a detector's.
BODIES = {
    "person": (0.4, 1.7, 0.55),
    "bicycle": (1.7, 1.05, 0.5),
    "motorcycle": (2.1, 1.2, 0.8),
    "car": (4.4, 1.55, 1.8),
    "truck": (6.0, 2.5, 2.2),
    "bus": (11.0, 3.1, 2.5),
    "train": (20.0, 3.8, 3.0),
    "boat": (6.0, 2.0, 2.2),
    "airplane": (30.0, 9.0, 28.0),
    "dog": (0.8, 0.6, 0.3),
    "cat": (0.5, 0.3, 0.2),
    "bird": (0.3, 0.25, 0.2),
    "horse": (2.3, 1.8, 0.6),
    "cow": (2.3, 1.45, 0.8),
    "sheep": (1.2, 0.9, 0.5),
    "bear": (1.8, 1.1, 0.8),
    "elephant": (4.5, 3.0, 1.8),
    "zebra": (2.2, 1.6, 0.6),
    "giraffe": (3.0, 4.8, 1.0),
    "sports ball": (0.22, 0.22, 0.22),
}
_UNKNOWN = (1.0, 1.0, 1.0)
_FOCAL = 1.4  # of the picture's longer side. Too wide a guess would make upright things lean
_USUAL_PITCH, _USUAL_HEIGHT = 0.1, 2.0
_FITTING_STEPS = 8
_SLIMMEST = 0.5  # of a kind's usual build


@dataclass(frozen=True)
class Viewpoint:
    """A camera `height` metres over the origin, facing -z and tilted down by `pitch`."""

    size: tuple[int, int]
    focal: float  # pixels
    pitch: float
    height: float

    @cached_property
    def camera(self) -> Camera:
        cos, sin, (width, height) = math.cos(self.pitch), math.sin(self.pitch), self.size
        view = (1, 0, 0, 0, 0, cos, -sin, -cos * self.height, 0, sin, cos, -sin * self.height, 0, 0, 0, 1)
        across, up = 2 * self.focal / width, 2 * self.focal / height
        return Camera(view=view, projection=(across, 0, 0, 0, 0, up, 0, 0, 0, 0, -1, -0.2, 0, 0, -1, 0))

    def slope(self, rows: Array) -> Array:
        """How many metres the ray through each row falls for each metre ahead."""
        return np.tan((self.pitch + np.arctan((rows - self.size[1] / 2) / self.focal)).clip(-1.5, 1.5))


def find_viewpoint(tracks: Sequence[BoxTrack], size: tuple[int, int]) -> Viewpoint:
    """The tilt and height from which boxes have their kinds' usual heights, wherever they stand."""
    values = np.concatenate([track.values for track in tracks])
    if values.shape[1] > 4:
        return Viewpoint(size, np.median(values[:, 7]), 0.0, np.median(values[:, 1] + values[:, 4] / 2))
    usual = np.concatenate([[BODIES.get(track.kind, _UNKNOWN)[1]] * len(track.times) for track in tracks])
    whole = (values[:, 1] > 2) & (values[:, 3] < size[1] - 2)
    tops, feet, usual = values[whole, 1], values[whole, 3], usual[whole]

    def viewpoint(guess: Array) -> Viewpoint:
        return Viewpoint(size, _FOCAL * max(size), float(guess[0]), math.exp(guess[1]))

    def errors(guess: Array) -> Array:
        view = viewpoint(guess)
        spans = np.maximum(view.slope(feet) - view.slope(tops), 1e-4)
        misfit = view.slope(feet) * usual / view.height / spans - 1
        return np.append(misfit, (guess - first) * (0.3, 0.1))

    first = np.array([_USUAL_PITCH, math.log(_USUAL_HEIGHT)])
    return viewpoint(
        least_squares(errors, first, loss="soft_l1", f_scale=0.1, bounds=([-0.5, -2], [1.0, 5])).x
    )


def heading_of(track: BoxTrack, view: Viewpoint) -> float:
    """The way that it travels; or, if it hardly does, side-on or end-on as its box is wide or narrow."""
    if track.values.shape[1] > 4:
        return 0.0
    length, height, width = usual = BODIES.get(track.kind, _UNKNOWN)
    x, _, z = _placed(track.values[-1], usual, view)[0] - _placed(track.values[0], usual, view)[0]
    if math.hypot(x, z) > max(length, 1):
        return math.atan2(z, x)
    aspect = np.median((track.values[:, 2] - track.values[:, 0]) / (track.values[:, 3] - track.values[:, 1]))
    return 0.0 if (aspect > math.sqrt(length * width) / height) == (length > width) else math.pi / 2


def lift(values: Array, kind: str, heading: float, view: Viewpoint, shape: str) -> Solid:
    """A solid whose picture has this box. A 3D box is taken as it is."""
    if len(values) > 4:
        x, y, z = values[:3]
        return Solid(np.array([x, view.height - y, -z]), values[3:6], float(values[6]))
    usual = BODIES.get(kind, _UNKNOWN)
    centre, height = _placed(values, usual, view)
    sides = np.multiply(usual, height / usual[1])
    centre[2] -= (abs(math.sin(heading)) * sides[0] + abs(math.cos(heading)) * sides[2]) / 2
    up = np.array([0, math.cos(view.pitch), -math.sin(view.pitch)])
    for _ in range(_FITTING_STEPS):
        pixels, depths = project(view.camera, view.size, outline(Solid(centre, sides, heading), shape))
        low, high = pixels.min(axis=0), pixels.max(axis=0)
        if depths.min() < 0.1 * depths.mean():  # it reaches past the camera
            sides = sides * (0.6, 1, 0.6)
            continue
        right, down = (values[:2] + values[2:] - low - high) / 2 * depths.mean() / view.focal
        wider, taller = ((values[2:] - values[:2]) / (high - low)).clip(0.5, 2)
        centre = centre + np.array([right, 0, 0]) - down * up
        wider = max(wider, _SLIMMEST * usual[0] / usual[1] * sides[1] * taller / sides[0])
        sides = sides * (wider, taller, wider)
    return Solid(centre, sides, heading)


def _placed(box: Array, usual: Sequence[float], view: Viewpoint) -> tuple[Array, float]:
    """The middle of its near face, and its height. It stands on the ground if its size allows."""
    top, foot = view.slope(box[1::2])
    span = max(foot - top, 1e-4)
    height = float(np.clip(view.height * span / max(foot, 1e-4), 0.6 * usual[1], 1.4 * usual[1]))
    ahead = height / span
    fall = ahead * (top + foot) / 2
    depth = ahead * math.cos(view.pitch) + fall * math.sin(view.pitch)
    return np.array(
        [(box[::2].mean() - view.size[0] / 2) * depth / view.focal, view.height - fall, -ahead]
    ), height
