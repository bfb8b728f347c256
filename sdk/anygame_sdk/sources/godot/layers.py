"""What the engine drew over nothing, as a layer with straight alpha."""

from __future__ import annotations

import numpy as np

from anygame_sdk.frame import Array


def straightened(premultiplied: Array) -> Array:
    """What adds light is brighter than its alpha allows, so that is raised."""
    words = np.ascontiguousarray(premultiplied).view("<u4").ravel()
    places = np.flatnonzero(words != 0)
    pixels = words[places].view(np.uint8).reshape(-1, 4).astype(np.uint16)
    alpha = np.maximum(np.maximum(pixels[:, 0], pixels[:, 1]), np.maximum(pixels[:, 2], pixels[:, 3]))[
        :, None
    ]
    layer = np.zeros(premultiplied.shape, np.uint8)
    layer.reshape(-1, 4)[places] = np.hstack([(pixels[:, :3] * 255 + alpha // 2) // alpha, alpha])
    layer.flags.writeable = False
    return layer
