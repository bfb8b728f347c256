"""Hides the parts of a 2D sprite that the game drew scenery over."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from PIL import Image

from anygame_sdk.frame import BakedBackdrop, Blit, Shape
from anygame_sdk.frame.boxes import overlap
from anygame_sdk.looks.draw_list import Bitmap
from anygame_sdk.looks.finishes import contours_of, rasterised
from anygame_sdk.looks.finishes.masks import as_image


def uncovered(
    bitmap: Bitmap, corner: tuple[int, int], covers: Iterable[Shape | Blit | BakedBackdrop]
) -> Bitmap:
    """A sprite at `corner`, less what is behind `covers`. Mere lines, such as a grid's, hide nothing."""
    height, width, _ = bitmap.pixels.shape
    hidden = Image.new("L", (width, height))
    for stroke in (s for cover in covers for s in (cover if isinstance(cover, BakedBackdrop) else (cover,))):
        x, y, across, down = overlap(overlap(stroke.box, stroke.clip), (*corner, width, height))
        if not (across and down):
            continue
        area = hidden.crop((x - corner[0], y - corner[1], x - corner[0] + across, y - corner[1] + down))
        if isinstance(stroke, Blit):
            area.paste(255, None, _alpha(stroke, (x, y), area.size))
        elif not stroke.width and stroke.form != "line":
            for part in rasterised(contours_of([stroke]), complex(x, y), finest=1, within=area.size):
                area.paste(255, part.corner, as_image(part.mask))
        hidden.paste(area, (x - corner[0], y - corner[1]))
    if hidden.getbbox() is None:
        return bitmap
    return Bitmap(bitmap.pixels * (np.asarray(hidden) < 128)[..., None])


def _alpha(blit: Blit, corner: tuple[int, int], size: tuple[int, int]) -> Image.Image:
    """Its alpha over an area of the window."""
    (x, y, width, height), (across, down) = blit.box, blit.picture.size
    terms = (
        across / width,
        0,
        (corner[0] - x) * across / width,
        0,
        down / height,
        (corner[1] - y) * down / height,
    )
    return as_image(blit.picture.pixels[..., 3]).transform(size, Image.Transform.AFFINE, terms)
