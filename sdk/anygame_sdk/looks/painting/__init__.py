"""Turns a frame and its Cast into a draw list, and that into pixels.

`painting.surface` paints on a pygame surface. It is left out here, so that the rest needs no pygame.
"""

from anygame_sdk.looks.painting.array import ArrayPainter
from anygame_sdk.looks.painting.composer import Composer

__all__ = ["ArrayPainter", "Composer"]
