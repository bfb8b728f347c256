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
    Figure,
    Placed,
    draw_figures,
    premultiplied,
    shrunk,
)
from anygame_sdk.looks.scenery.finished.manners import Manner
from anygame_sdk.looks.scenery.finished.swatches import Swatches

_SMOOTHED = 200 * 200  # pixels; a larger picture is not antialiased


def is_overlay(figure: Figure) -> bool:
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


@lru_cache(maxsize=32)
def _art(manner: Manner, figure: Figure) -> Image.Image:
    """One of the game's pictures under the manner's wash, as straight BGRA."""
    color, share = manner.wash if figure.coat.blend == "normal" else ((0, 0, 0), 0)
    levels = np.arange(256)
    tables = [levels + (target - levels) * share for target in color] + [levels * figure.coat.alpha / 255]
    red, green, blue, alpha = (
        Image.fromarray(figure.detail.pixels).point(np.concatenate(tables).astype(int).tolist()).split()
    )
    return Image.merge("RGBA", (blue, green, red, alpha))
