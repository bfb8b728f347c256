"""Figures in flat colour. Markings and the game's own pictures stay so; the rest is a stand-in."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np
from PIL import Image

from anygame_sdk.looks.arrays import Box
from anygame_sdk.looks.draw_list import Bitmap
from anygame_sdk.looks.scenery.finished.figures import (
    HOLE,
    Coat,
    Placed,
    SceneryFigure,
    draw_figures,
    extent,
    premultiplied,
    shrunk,
)
from anygame_sdk.looks.scenery.finished.manners import SceneryManner
from anygame_sdk.looks.scenery.finished.swatches import Swatches

_SMOOTHED = 200 * 200  # pixels; a larger picture is not antialiased


def is_overlay(figure: SceneryFigure) -> bool:
    """Whether it is only laid on what is under it."""
    return figure.coat.role == "marking" and figure.form != "labels"


def sketch(
    swatches: Swatches,
    figures: Sequence[Placed],
    area: Box,
    *,
    smooth: bool = False,
    only_overlays: bool = False,
) -> Bitmap:
    """A picture of `area`. With `only_overlays`, other figures are clear, but hide those before them."""
    width, height = area[2] - area[0], area[3] - area[1]
    if (
        len(figures) == 1
        and (only := figures[0][0]).form == "picture"
        and not only.clip
        and area == extent(figures)
    ):
        art = _art(swatches.manner, only).convert("RGBa").resize((width, height), Image.Resampling.NEAREST)
        return Bitmap(np.asarray(art))
    is_curved = smooth and any(figure.form not in ("rect", "picture") for figure, _, _ in figures)
    fine = 3 if is_curved and swatches.manner.grain == 1 and width * height <= _SMOOTHED else 1
    inks: dict[Coat, tuple[int, ...]] = {HOLE: (0, 0, 0, 0)}

    def ink(coat: Coat) -> tuple[int, ...]:
        if coat not in inks:
            is_clear = only_overlays and coat.role != "marking"
            inks[coat] = premultiplied(swatches.color(coat), 0 if is_clear else coat.alpha)
        return inks[coat]

    image = Image.new("RGBA", (width * fine, height * fine))
    draw_figures(image, figures, area[:2], fine, ink, partial(_art, swatches.manner))
    return Bitmap(shrunk(image, fine))


@lru_cache(maxsize=8)
def _art(manner: SceneryManner, figure: SceneryFigure) -> Image.Image:
    """One of the game's pictures under the manner's wash, as straight BGRA."""
    color, share = manner.wash if figure.coat.blend == "normal" else ((0, 0, 0), 0)
    pixels = np.ascontiguousarray(figure.detail.pixels)
    image = Image.frombytes("RGBA", figure.detail.size, pixels.data, "raw", "BGRA")
    if not share and figure.coat.alpha == 255:
        return image
    levels = np.arange(256)
    tables = [levels + (target - levels) * share for target in color[::-1]]
    return image.point(np.concatenate([*tables, levels * figure.coat.alpha / 255]).astype(int).tolist())
