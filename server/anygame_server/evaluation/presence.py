"""Which entities a frame has in its window, and which of them a video must show."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from anygame_sdk.frame import Array, Frame
from anygame_sdk.frame.passes.coverage import Coverage
from anygame_server.evaluation.boxes import sides

_LEAST_SHARE = 0.5
_LEAST_PIXELS = 16


@dataclass(frozen=True)
class Presence:
    """One row for each entity whose box meets the window."""

    rows: Array  # its place in the frame's entities
    ids: Array
    kinds: Array  # of str objects
    boxes: Array  # cut to the window
    shown: Array  # the share that nothing hides, times its opacity
    moving: Array  # bool: in the world

    @property
    def owed(self) -> Array:
        """Those that the video must show. It is neither right nor wrong to find the others."""
        return self.shown >= _LEAST_SHARE


def overlaid(frame: Frame, alpha: int) -> Array:
    """The pixels where effects or the HUD have more than this alpha."""
    covered = np.zeros(frame.size[::-1], bool)
    for name in ("effects", "hud"):
        if name in frame.stored:
            # A whole pixel is compared, alpha being its top byte, which is several times quicker.
            covered |= np.ascontiguousarray(frame.stored[name]).view("<u4")[..., 0] > (alpha << 24 | 0xFFFFFF)
    return covered


def presence(frame: Frame, coverage: Coverage) -> Presence:
    entities = frame.entities
    whole = np.array([entity.box for entity in entities], np.float32).reshape(-1, 4)
    whole[:, 2:] += whole[:, :2]
    boxes = whole.clip(0, np.array(frame.size * 2, np.float32))
    pixels = np.bincount(coverage.rows, minlength=len(entities))
    clear = np.bincount(
        coverage.rows[~overlaid(frame, 127).take(coverage.ys * frame.size[0] + coverage.xs)],
        minlength=len(entities),
    )
    # In 2D `visible` is measured on boxes, so a hollow ring would hide all that stands inside it.
    visible = np.maximum([e.visible for e in entities], pixels / sides(whole).prod(1).clip(1))
    shown = visible * clear / pixels.clip(1) * [e.opacity for e in entities] * (clear >= _LEAST_PIXELS)
    inside = (sides(boxes) > 0).all(1)
    return Presence(
        np.flatnonzero(inside),
        np.array([entity.id for entity in entities], np.int64)[inside],
        np.array([entity.kind for entity in entities], object)[inside],
        boxes[inside],
        shown[inside].astype(np.float32),
        np.array([any(entity.velocity) for entity in entities], bool)[inside],
    )
