"""How a subject's texels become pixels. Fitting inverts this, so playback must keep to it."""

from __future__ import annotations

import numpy as np

from anygame_sdk.frame import Array


def coverage(centres: Array, span: Array | float, texels: int) -> Array:
    """The weight of each texel in each pixel, along one axis: float32 (..., pixels, texels).

    A row of `texels` is `span` pixels long, and `centres` (..., pixels) are measured from its middle. A
    pixel is the mean of the premultiplied texels under it. Enlarged texels are blended linearly.
    """
    per_pixel = texels / np.asarray(span, np.float32)[..., None, None]
    width = np.maximum(per_pixel, 1)
    apart = centres.astype(np.float32)[..., None] * per_pixel - (
        np.arange(texels, dtype="f4") - texels / 2 + 0.5
    )
    return ((width + 1) / 2 - np.abs(apart)).clip(0, 1) / width
