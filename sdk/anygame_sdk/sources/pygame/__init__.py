"""Turns a pygame game's drawing into frames. docs/capture.md describes the rules.

On the game's thread:  record (strokes), with observe.owners (who drew each)
At the flip:           sorting (observe -> sources.classify), then track (entities and the camera)
On whichever reads it: passes
"""

from __future__ import annotations

import os
from types import ModuleType
from typing import TYPE_CHECKING

from anygame_sdk.errors import CaptureError
from anygame_sdk.on_demand import on_demand

if TYPE_CHECKING:
    from anygame_sdk.sources.pygame.capture import PygameCapture

__all__ = ["PygameCapture", "import_pygame"]
__getattr__ = on_demand(__name__, PygameCapture="capture")  # `import_pygame` must import without pygame


def import_pygame() -> ModuleType:
    """Whichever of pygame and pygame-ce is installed."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    try:
        import pygame
    except ImportError as error:
        raise CaptureError(
            f"Capturing a game needs pygame or pygame-ce ({error}). Install the one that the game uses, not "
            'both. In anygame\'s folder, run: pip install ".[pygame-ce]" or pip install ".[pygame]"'
        ) from None
    return pygame
