"""Selects the frames of each example that fitting will use, with their targets at one common scale."""

from __future__ import annotations

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from PIL import Image

from anygame_sdk.errors import LookError
from anygame_sdk.frame import Array, Frame
from anygame_server.backend import Example, Progress
from anygame_server.fitting.paintings import PaintedTarget, Painting, open_painting

#: Frames used from one clip, evenly spaced, so that a long clip costs no more than a short one.
MAX_FRAMES = 600
_MAX_SCALE = 3


@dataclass(frozen=True)
class FrameSelection:
    example: Example
    scale: int  # target pixels to a frame's pixel
    shots: list[Frame]  # the chosen frames without their passes; `index` is the place in the example
    scenes: list[int]  # for each shot, a number that is equal where the camera and the scenery are
    painted: Mapping[int, PaintedTarget] = field(default_factory=dict)  # empty for a finished video

    @property
    def notes(self) -> list[str]:
        """What was done to the paintings, for the user."""
        return [f"frame {index}: {note}" for index, target in self.painted.items() for note in target.notes]

    def read(self, index: int) -> tuple[Frame, Array, Array]:
        """A frame, its target, and where effects and HUD leave the picture clear (at the frame's size)."""
        frame = self.example.frames[index]
        if painted := self.painted.get(index):
            return frame, painted.picture, painted.clear.copy()
        target = self.example.targets[index]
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


def select_frames(examples: Sequence[Example], progress: Progress) -> list[FrameSelection]:
    """Raises LookError for a target or a painting that does not match its clip."""
    paintings = [_open_paintings(example, progress) for example in examples]
    scale = min(map(_scale, examples, paintings))
    selections = []
    for done, (example, painted) in enumerate(zip(examples, paintings, strict=True)):
        last = len(example.frames) - 1
        indices = (
            sorted(painted) or np.linspace(0, last, min(last + 1, MAX_FRAMES)).round().astype(int).tolist()
        )
        shots: list[Frame] = []
        scenes = []
        for index in indices:
            progress("", (done + len(shots) / len(indices)) / len(examples))
            frame = example.frames[index]
            shots.append(replace(frame, index=index, stored={}))
            scenery = zlib.crc32(frame.passes["material"].tobytes())
            scenes.append(hash((frame.size, frame.camera.offset, frame.camera.view, scenery)))
        targets = {index: painting.target(scale) for index, painting in painted.items()}
        selections.append(FrameSelection(example, scale, shots, scenes, targets))
    return selections


def _open_paintings(example: Example, progress: Progress) -> dict[int, Painting]:
    paintings = {}
    for index in sorted(example.paintings):
        progress("", 0.0)
        paintings[index] = open_painting(example.frames, index, example.paintings[index])
    return paintings


def _scale(example: Example, paintings: dict[int, Painting]) -> int:
    if paintings:
        scale = min(painting.scale for painting in paintings.values())
    elif len(example.frames) and len(example.frames) == len(example.targets):
        scale = example.targets[0].shape[1] / example.frames[0].size[0]
    else:
        raise LookError(
            f"The clip has {len(example.frames)} frames and the target has {len(example.targets)}. "
            "Give one finished picture for each frame."
        )
    return min(max(round(scale), 1), _MAX_SCALE)
