"""A backdrop's colours, and its layers of silhouettes."""

from __future__ import annotations

import numpy as np
from PIL import Image, ImageDraw

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.draw_list import Bitmap
from anygame_sdk.looks.finishes.colors import darker, from_hsv, hsv, lighter, luma, mixed, multiplied
from anygame_sdk.looks.finishes.finish import Steps
from anygame_sdk.looks.finishes.masks import as_image, blurred
from anygame_sdk.looks.scenery.finished.figures import bitmap_of
from anygame_sdk.looks.scenery.finished.grid import step
from anygame_sdk.looks.scenery.finished.manners import SceneryManner, tint
from anygame_sdk.looks.scenery.finished.silhouettes import SILHOUETTES, WIDTH, LayerPen
from anygame_sdk.looks.scenery.finished.skies import NIGHT, surfaced
from anygame_sdk.looks.settings import Setting
from anygame_sdk.looks.settings.palette import at_luma, is_neutral, is_night_sky, softened

_EDGE = 8  # pixels round a strip, so that strips join
_STRIP = 20_000  # pixels painted at a time


def sky_colors(manner: SceneryManner, setting: Setting, top: Rgb, bottom: Rgb) -> tuple[Rgb, Rgb]:
    """The setting's sky by day or by night, as the game's is, and with some of the game's colours."""
    is_night = is_night_sky(top, bottom)
    colors = []
    for own, usual in zip((top, bottom), setting.night if is_night else setting.day, strict=True):
        if setting.abstract and is_night and hsv(own)[1] > 0.4 and max(own) > 40:
            usual = at_luma(from_hsv(hsv(own)[0], *hsv(usual)[1:]), luma(usual))
        elif not is_neutral(own):
            apart = abs((hsv(own)[0] - hsv(usual)[0] + 0.5) % 1 - 0.5)
            share = 0.5 if top != bottom else 0.7 if setting.abstract and apart > 0.12 else 0.25
            usual = mixed(usual, softened(own), share)
        elif not is_night and luma(own) > luma(usual) + 0.3:  # dark words were written on it
            usual = at_luma(usual, luma(usual) + 0.2)
        colors.append(usual)
    if manner.glows:
        return mixed((8, 4, 30), colors[0], 0.1 + 0.2 * is_night), mixed(
            (70, 12, 92), colors[1], 0.14 + 0.3 * is_night
        )
    return manner.color(colors[0], "backdrop"), manner.color(colors[1], "backdrop")


def paint_layer(
    manner: SceneryManner, setting: Setting, index: int, sky: tuple[Rgb, Rgb], height: int
) -> Steps[tuple[Bitmap, int]]:
    """One of the setting's layers, which repeats sideways, and its top in a window of `height`."""
    layer, grain = setting.layers[index], manner.grain
    nearness, is_night = (index + 1) / len(setting.layers), luma(sky[0]) < NIGHT

    def lit(color: Rgb) -> Rgb:
        if manner.glows:
            return mixed(mixed(sky[1], color, 0.1), (12, 4, 34), 0.25 + 0.6 * nearness)
        if is_night and luma(setting.day[0]) > 0.3:
            return mixed(multiplied(color, (76, 104, 156)), sky[1], 0.42 - 0.36 * nearness)
        return mixed(manner.color(color, "backdrop"), sky[1], 0.22 - 0.12 * nearness)

    lamp = (
        (255, 130, 50) if setting.lights == "glow" else (255, 220, 140) if is_night else lit((240, 248, 255))
    )
    outline = LayerPen(lit(layer.color), lamp, lit((250, 252, 255)), 7 * index + len(setting.name))
    SILHOUETTES[layer.silhouette](outline)
    yield
    unit = height / 100 / grain
    width = max(round(WIDTH * unit), 1)
    polygons = [
        (color, np.array(points) * (width / WIDTH, unit) + (0, layer.level * 100 * unit))
        for color, points in outline.polygons
    ]
    spans = np.array([(*points.min(axis=0), *points.max(axis=0)) for _, points in polygons])
    top = max(int(spans[:, 1].min()) - _EDGE // 2, 0)
    bottom = max(min(int(spans[:, 3].max()) + _EDGE // 2, -(-height // grain)), top + 1)
    pixels = np.empty(((bottom - top) * grain, width * grain, 4), np.uint8)
    columns, fine = max(_STRIP // (bottom - top), 16), 2 if grain == 1 else 1
    for left in range(0, width, columns):
        yield
        across = min(columns, width - left)
        size = (across + 2 * _EDGE) * fine, (bottom - top + 2 * _EDGE) * fine
        draw = ImageDraw.Draw(image := Image.new("RGBA", size))
        laps = np.array([-width, 0, width])
        seen = (spans[:, :1] + laps < left + across + _EDGE) & (spans[:, 2:3] + laps > left - _EDGE)
        for which, lap in zip(*np.nonzero(seen), strict=True):
            color, points = polygons[which]
            points = (points + np.array((laps[lap] + _EDGE - left, _EDGE - top))) * fine
            draw.polygon(points.ravel().tolist(), (*color, 255))
        yield
        strip = np.asarray(image.reduce(fine))
        rows = np.arange(top, bottom, dtype=np.float32)[:, None] * grain / height
        mist = (0.5 - 0.42 * nearness) * step(rows, layer.level + 0.27, 0.3) * (layer.level > 0.1)
        planes = _finished(manner, strip, outline.color, layer.color, nearness)
        tint(planes[:3], sky[1], mist * (1.5 if manner.paper else 1))
        planes[:3] = surfaced(manner, planes[:3], left, top) if not manner.steps else planes[:3]
        planes[:3] *= planes[3] * np.float32(1 / 255)
        pixels[:, left * grain : (left + across) * grain] = bitmap_of(planes, grain).pixels
    return Bitmap(pixels), top * grain


def _finished(manner: SceneryManner, strip: Array, color: Rgb, by_day: Rgb, nearness: float) -> Array:
    """Straight planes of a strip without its edge, with the manner's light or line along its outline."""

    def inner(plane: Array, right: int = 0, down: int = 0) -> Array:
        return plane[_EDGE - down : len(plane) - _EDGE - down, _EDGE - right : plane.shape[1] - _EDGE - right]

    planes, alpha = inner(strip).transpose(2, 0, 1).astype(np.float32), strip[..., 3]

    def rim(*shifts: tuple[int, int]) -> Array:
        return 1 - np.minimum.reduce([inner(alpha, *shift) for shift in shifts]) * np.float32(1 / 255)

    if manner.glows:
        tint(planes[:3], manner.edge(by_day), (0.2 + 0.3 * nearness) * rim((1, 1), (-1, 1), (0, 2), (0, -1)))
    elif manner.paper:
        tint(
            planes[:3], manner.finish.outline, (0.2 + 0.18 * nearness) * rim((1, 1), (-1, 1), (0, 2), (0, -1))
        )
    elif manner.dents:
        soft = np.asarray(blurred(as_image(alpha), 2.4)).astype(np.float32)
        slope = (inner(soft, -1, -2) - inner(soft, 1, 2)) / 130
        tint(planes[:3], lighter(color, 0.4), 0.6 * np.clip(slope, 0, 1))
        tint(planes[:3], darker(color, 0.4), 0.6 * np.clip(-slope, 0, 1))
    else:
        tint(planes[:3], lighter(color, 0.12 + 0.3 * luma(color)), 0.6 * rim((1, 3 - manner.grain)))
    return planes


def scaled_backdrop(picture: Array, height: int) -> Steps[tuple[Bitmap, int]]:
    """A look's own backdrop as a layer."""
    image, width = Image.fromarray(picture), max(round(picture.shape[1] * height / len(picture)), 1)
    pixels, scale = np.full((height, width, 4), 255, np.uint8), len(picture) / height
    for top in range(0, height, 16):
        yield
        bottom = min(top + 16, height)
        area = 0, top * scale, image.width, min(bottom * scale, image.height)
        rows = image.resize((width, bottom - top), Image.Resampling.BILINEAR, area)
        pixels[top:bottom, :, :3] = np.asarray(rows)[..., ::-1]
    return Bitmap(pixels), 0
