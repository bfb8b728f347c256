"""Turns a pygame game's drawing into frames. docs/capture.md describes the rules.

On the game's thread:  hooks -> recorder (strokes, with owners)
On the worker's:       sorting -> entities, scrolling, materials
On whichever reads it: replay, overlays (passes)
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from anygame_sdk.sources.pygame.capture import PygameCapture

__all__ = ["PygameCapture"]


def __getattr__(name: str) -> Any:
    if name != "PygameCapture":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from anygame_sdk.sources.pygame.capture import PygameCapture  # `motion` must import without pygame

    return PygameCapture
