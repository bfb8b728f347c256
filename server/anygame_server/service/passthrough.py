"""A backend that returns the game's own picture: the baseline for everything around a renderer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from anygame_sdk.frame import Array, Frame
from anygame_server.backend import Options


class Passthrough:
    passes = frozenset({"color"})

    def __init__(self, options: Options) -> None:
        """No option changes the game's own picture."""

    def render(self, frame: Frame) -> Array:
        return frame.passes["color"]

    def render_clip(self, frames: Sequence[Frame]) -> Iterator[Array]:
        return map(self.render, frames)

    def take_notes(self) -> list[str]:
        return []
