"""Finding the game's own part of a screen recording, inside black bars or a window's border."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from anygame_sdk.frame import Array

_BLACK = 24  # levels
_FLAT = 24  # levels by which a margin may vary, along it and in time
_STEP = 12  # levels between a margin and the picture within it
_BORDER = 8  # pixels. A thicker margin must be black
_BLUR = 2  # pixels over which a video spreads an edge


def find_view(pictures: Sequence[Array]) -> tuple[slice, slice]:
    """The rows and columns inside the margins. A margin ends in an edge all along the picture."""
    stack = np.array([picture[..., :3] for picture in pictures], np.int16)
    height, width = stack.shape[1:3]
    sides = [stack, stack[:, ::-1], stack.swapaxes(1, 2), stack.swapaxes(1, 2)[:, ::-1]]
    top, bottom, left, right = depths = [_plain_depth(side) for side in sides]
    if top + bottom > 0.7 * height or left + right > 0.7 * width:
        return np.s_[0:height, 0:width]
    spans = [np.s_[left : width - right]] * 2 + [np.s_[top : height - bottom]] * 2
    top, bottom, left, right = (
        depth + 1 if depth and _ends_in_edge(side[:, :, span], depth) else 0
        for side, span, depth in zip(sides, spans, depths, strict=True)
    )
    return np.s_[top : height - bottom, left : width - right]


def _plain_depth(side: Array) -> int:
    """How many of its first rows are all of one colour: black, or any colour if they are few."""
    color = np.median(side[:, 0], axis=(0, 1))
    is_plain = (np.abs(side[:, :, ::4] - color.astype(np.int16)).max(axis=3) <= _FLAT).mean(
        axis=(0, 2)
    ) > 0.98
    depth = int(is_plain.argmin())
    return depth if color.max() < _BLACK or depth <= _BORDER else 0


def _ends_in_edge(side: Array, depth: int) -> bool:
    within = side[:, min(depth + _BLUR, side.shape[1] - 1)]
    return bool((np.abs(within - side[:, 0]).max(axis=2) > _STEP).mean() > 0.8)
