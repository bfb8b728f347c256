"""The frames of each example that fitting will use, and their targets at one common scale."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from anygame_sdk.errors import LookError
from anygame_sdk.frame import Array, Frame
from anygame_server.backend import Example, Progress

#: Frames used from one clip, evenly spaced, so that a long clip costs no more than a short one.
MAX_FRAMES = 600
_MAX_SCALE = 3


@dataclass(frozen=True)
class Reel:
    example: Example
    scale: int  # target pixels to a frame's pixel
    shots: list[Frame]  # the chosen frames without their passes; `index` is the place in the example
    scenes: list[int]  # for each shot, a number that is equal where the camera and the scenery are

    def read(self, index: int) -> tuple[Frame, Array, Array]:
        """A frame, its target, and where effects and HUD leave the picture clear (at the frame's size)."""
        frame, target = self.example.frames[index], self.example.targets[index]
        width, height = frame.size
        if abs(target.shape[1] / target.shape[0] / (width / height) - 1) > 0.02:
            raise LookError(
                f"Frame {index} is {width}x{height}, but its target is {target.shape[1]}x{target.shape[0]}. "
                "Give a target of the same shape, without cropping or black bars."
            )
        if 0 <= target.shape[1] - width <= 1 and 0 <= target.shape[0] - height <= 1:
            target = target[:height, :width]  # video pads odd sides
        size = (width * self.scale, height * self.scale)
        clear = np.ones((height, width), bool)
        for layer in {"effects", "hud"} & frame.stored.keys():
            clear &= frame.stored[layer][..., 3] == 0
        return frame, np.asarray(Image.fromarray(target).resize(size, Image.Resampling.LANCZOS)), clear


def open_reels(examples: Sequence[Example], progress: Progress) -> list[Reel]:
    for example in examples:
        if not len(example.frames) or len(example.frames) != len(example.targets):
            raise LookError(
                f"The clip has {len(example.frames)} frames and the target has {len(example.targets)}. "
                "Give one finished picture for each frame."
            )
    scale = min(round(example.targets[0].shape[1] / example.frames[0].size[0]) for example in examples)
    reels = []
    for done, example in enumerate(examples):
        count = min(len(example.frames), MAX_FRAMES)
        shots: list[Frame] = []
        scenes = []
        for index in np.linspace(0, len(example.frames) - 1, count).round().astype(int).tolist():
            progress("", (done + len(shots) / count) / len(examples))
            frame = example.frames[index]
            shots.append(replace(frame, index=index, stored={}))
            scenery = zlib.crc32(frame.passes["material"].tobytes())
            scenes.append(hash((frame.size, frame.camera.offset, frame.camera.view, scenery)))
        reels.append(Reel(example, min(max(scale, 1), _MAX_SCALE), shots, scenes))
    return reels
