"""A few large shapes that drift over a plain ground, drawn in any style."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from anygame_sdk.frame import Array

SIDE, FRAMES = 32, 22
_RIM = 2.5  # pixels
_ROUNDNESS = (1.0, 0.3, 1.0)  # of each kind's corners: a disc, a box, a disc

Color = tuple[int, int, int]


@dataclass(frozen=True)
class ShapeStyle:
    ground: Color
    fills: tuple[Color, ...]  # one for each kind
    rims: tuple[Color, ...] | None = None


PRIMITIVE = ShapeStyle((128, 128, 128), ((30, 80, 240), (235, 35, 35), (240, 220, 30)))
BASE_STYLES = {
    "meadow": ShapeStyle((110, 175, 85), ((245, 245, 235), (140, 85, 45), (235, 110, 160))),
    "desert": ShapeStyle(
        (230, 195, 135), ((40, 150, 160), (190, 80, 50), (95, 130, 55)), ((70, 45, 30),) * 3
    ),
    "glacier": ShapeStyle(
        (85, 135, 190), ((240, 140, 50), (35, 45, 90), (150, 225, 215)), ((245, 250, 255),) * 3
    ),
    "ember": ShapeStyle((70, 40, 35), ((250, 205, 90), (170, 170, 180), (230, 75, 35))),
}
#: Hollow outlines on a dark ground. No base style has its colours, or a rim that differs by kind.
NEW_STYLE = {
    "neon": ShapeStyle(
        (18, 12, 44),
        ((15, 60, 85), (75, 15, 75), (40, 75, 30)),
        ((60, 235, 255), (255, 70, 215), (170, 255, 70)),
    )
}


def random_style(rng: np.random.Generator) -> ShapeStyle:
    ground, *colors = (tuple(color) for color in rng.integers(0, 256, (7, 3)).tolist())
    return ShapeStyle(ground, tuple(colors[:3]), tuple(colors[3:]) if rng.random() < 0.6 else None)


class ShapeScene:
    def __init__(self, rng: np.random.Generator) -> None:
        count = int(rng.integers(2, 4))
        self._kinds = rng.integers(0, len(_ROUNDNESS), count)
        radii = rng.uniform(5.5, 7.5, count)
        starts, ends = rng.uniform(4, SIDE - 4, (2, count, 2))
        centres = np.linspace(starts, (starts + ends) / 2, FRAMES, axis=1)  # [shapes, T, 2]
        ys, xs = np.mgrid[:SIDE, :SIDE] + 0.5
        self._depths = []  # for each shape, how far inside it each pixel lies: [T, H, W]
        for kind, radius, path in zip(self._kinds, radii, centres, strict=True):
            corner = radius * _ROUNDNESS[kind]
            x, y = (
                np.abs(grid - path[:, axis, None, None]) - radius + corner
                for axis, grid in enumerate((xs, ys))
            )
            outside = np.hypot(np.maximum(x, 0), np.maximum(y, 0)) + np.minimum(np.maximum(x, y), 0)
            self._depths.append((corner - outside).astype(np.float32))

    @property
    def entities(self) -> Array:
        """Where any shape is: bool [T, H, W]."""
        return np.max(self._depths, axis=0) > 0

    def draw(self, style: ShapeStyle) -> Array:
        """uint8 [T, H, W, 3]."""
        video = np.full((FRAMES, SIDE, SIDE, 3), style.ground, np.float32)
        for kind, depth in zip(self._kinds, self._depths, strict=True):
            for colors, inset in ((style.rims or style.fills, 0.0), (style.fills, _RIM)):
                video += np.clip(depth - inset + 0.5, 0, 1)[..., None] * (
                    np.array(colors[kind], np.float32) - video
                )
        return video.round().astype(np.uint8)
