"""What the window renderer asks of a video model."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from anygame_sdk.frame import Array, Frame
from anygame_server.backend import Progress
from anygame_server.captions import Caption, Legend, Template
from anygame_server.restyler.anchors import Anchor, Role
from anygame_server.timeline import Windowing


@dataclass(frozen=True)
class Window:
    guide: Array  # uint8 [T, H, W, 3], of a length and size that the model takes
    opening: Array | None  # the finished pictures of its first ticks, from the window before
    anchor: Anchor | None  # a first frame is the clip's, so it is this window's only if there is no opening
    legend: Legend
    frames: Sequence[Frame]
    seed: int

    def caption(self, prompt: str, anchor: Role | None, template: Template | None = None) -> Caption:
        """It names only the kinds in this window, since naming one summons it."""
        return self.legend.caption(prompt, frames=self.frames, anchor=anchor, template=template)


class VideoModel(Protocol):
    fps: int
    #: The canvas for a clip of this shape. Other shapes get as short an edge, or as many pixels.
    size: tuple[int, int]
    multiple: int
    windowing: Windowing
    notes: list[str]
    #: Whether it can take only the style of a picture. If not, it tends to copy what the picture shows.
    takes_style: bool

    def guide(self, frames: Sequence[Frame], legend: Legend) -> Callable[[Frame], Array]:
        """How to draw each of this clip's frames for the model, as RGB."""

    def paint(self, window: Window, progress: Progress) -> Array:
        """A finished video of the guide's shape. The first call loads the weights."""


def step_reporter(progress: Progress, steps: int) -> Callable[[int], None]:
    """Takes the number of finished steps. A little of the window's share is left for decoding."""
    return lambda done: progress(
        f"step {done + 1} of {steps}" if done < steps else "decoding", done / (steps + 1)
    )
