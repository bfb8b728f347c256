"""Draws the scenery: each material as a layer with a finished edge, and in 3D the sky behind them."""

from __future__ import annotations

from collections import defaultdict
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import ndimage

from anygame_samples.finished.canvas import PERIOD, rgb
from anygame_samples.finished.gpu import FinishedPassError, draw, load_quad, upload
from anygame_samples.finished.staging import WINDOW
from anygame_samples.finished.style import Style
from anygame_sdk.frame import Array, Frame
from anygame_sdk.frame.passes import camera

if TYPE_CHECKING:
    from moderngl import Context, Texture

PERIOD_3D = 8.0  # metres
SKY = "sky"
BACKDROP = "backdrop"


class Ground:
    def __init__(self, context: Context, style: Style) -> None:
        self._style = style
        self._layers = (SKY, *style.surfaces)  # lowest first
        self._context = context
        self._flat = load_quad(context, style.name, "ground_2d")
        self._deep = load_quad(context, style.name, "ground_3d")
        self._sky = load_quad(context, style.name, "sky")
        self._side = load_quad(context, style.name, "ground_side")
        self._backdrop = load_quad(context, style.name, "backdrop")
        self._paintings: dict[str, Texture] = {}

    def draw(self, frame: Frame) -> None:
        self._context.enable_only(self._context.BLEND)
        with ExitStack() as textures:
            if frame.camera.is_3d:
                self._draw_3d(frame, textures)
            else:
                self._draw_2d(frame, textures)

    def _draw_2d(self, frame: Frame, textures: ExitStack) -> None:
        span = (*np.mod(frame.camera.offset, PERIOD) / PERIOD, *np.divide(frame.size, PERIOD))
        for name, field in _fields(_masks(frame, self._layers), self._layers, self._style.softness).items():
            if name == SKY:
                backdrop = self._painting(BACKDROP)
                width = frame.size[0] / frame.size[1] * backdrop.height / backdrop.width
                draw(self._backdrop, rect=WINDOW, backdrop=backdrop, width=width)
            else:
                quad = self._side if self._style.surfaces[name].upright else self._flat
                draw(quad, **self._layer(name, field, textures), span=span)

    def _draw_3d(self, frame: Frame, textures: ExitStack) -> None:
        depth = frame.stored["scenery_depth"]
        solid = depth > 0
        masks = {name: mask & solid for name, mask in _masks(frame, self._layers).items()} | {SKY: ~solid}
        nearness = np.divide(1, depth, out=np.zeros_like(depth), where=solid)  # linear across a plane
        nearness = np.where(solid, nearness, ndimage.maximum_filter(nearness, 5))
        origins, rays = _rays(frame)
        eye, sweep = tuple(np.mod(origins[::2, 2], PERIOD_3D)), origins[::2, :2]
        near = self._lend(nearness, textures)
        for name, field in _fields(masks, self._layers, softness=1.15).items():
            if name == SKY:
                draw(self._sky, rect=_extent(field), rays=rays, panorama=self._painting(SKY))
            else:
                layer = self._layer(name, field, textures)
                draw(self._deep, **layer, nearness=near, rays=rays, eye=eye, sweep=sweep, period=PERIOD_3D)

    def _layer(self, name: str, field: Array, textures: ExitStack) -> dict[str, Any]:
        surface = self._style.surfaces[name]
        return {
            "rect": _extent(field),
            "field": self._lend(field, textures),
            "tile": self._painting(name),
            "lip": surface.lip,
            "trim": tuple(rgb(surface.trim) / 255),
        }

    def _lend(self, pixels: Array, textures: ExitStack) -> Texture:
        texture = upload(self._context, pixels)
        textures.callback(texture.release)
        return texture

    def _painting(self, name: str) -> Texture:
        if name not in self._paintings:
            skies = {SKY: self._style.sky, BACKDROP: self._style.backdrop}
            pixels = skies[name]() if name in skies else self._style.surfaces[name].paint()
            texture = self._paintings[name] = upload(self._context, pixels, repeat=True)
            if name in skies:
                texture.repeat_y = False
            else:
                texture.build_mipmaps()
        return self._paintings[name]


def _rays(frame: Frame) -> tuple[Array, Array]:
    """As `camera.rays`, for a point of the window from -1 to 1 in place of a pixel."""
    to_pixel = np.array([[0.5, 0, 0], [0, -0.5, 0], [0, 0, 1]])  # of a window one pixel wide
    origins, directions = camera.rays(frame.camera, (1, 1))
    return origins @ to_pixel, directions @ to_pixel


def _masks(frame: Frame, layers: tuple[str, ...]) -> dict[str, Array]:
    """Where each material in view lies."""
    indices = frame.stored["material"]
    masks: dict[str, Array] = defaultdict(lambda: np.zeros(indices.shape, bool))
    for index in np.flatnonzero(np.bincount(indices.ravel())):
        name = frame.materials[index].name
        if name.lower() not in layers:
            raise FinishedPassError(
                f"The finished pass has no material {name!r}. Name it one of: {', '.join(layers)}."
            )
        masks[name.lower()] |= indices == index
    return masks


def _fields(masks: dict[str, Array], layers: tuple[str, ...], softness: float) -> dict[str, Array]:
    """For each layer, lowest first, the nearby share of: it or above, itself, and water below it."""
    names = [name for name in layers if name in masks and masks[name].any()]
    shares = {n: ndimage.gaussian_filter(masks[n].astype("f4"), softness, truncate=2.7) for n in names}
    level = np.ones_like(shares[names[0]])
    water = np.zeros_like(level)
    fields = {}
    for name, share in shares.items():
        channels = np.stack([level, share, water, water], -1)
        fields[name] = (channels * 255 + 0.5).astype(np.uint8)
        level = np.maximum(level - share, 0)
        water = share if name == "water" else water
    return fields


def _extent(field: Array) -> tuple[float, ...]:
    """The part of the window that a layer touches."""
    touched = field[..., 1] > 0
    if not touched.any():
        return WINDOW
    rows, columns = (np.flatnonzero(touched.any(axis)) for axis in (1, 0))
    height, width = touched.shape
    left, right = (columns[[0, -1]] + (-3, 4)) / width * 2 - 1
    top, bottom = 1 - (rows[[0, -1]] + (-3, 4)) / height * 2
    return left, bottom, right, top
