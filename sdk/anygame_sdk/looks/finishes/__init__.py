"""Finishes: each turns a stack of flat shapes into lit art in one look's manner, with NumPy and Pillow.

finish = FINISHES[look.finish]
pixels = finish.apply(parts_of(strokes, corner, scale=2), size, scale=2)
"""

from anygame_sdk.looks.finishes.bundled import FINISHES
from anygame_sdk.looks.finishes.contours import Contour, contours_of, parts_of, rasterised
from anygame_sdk.looks.finishes.finish import Finish, Part

__all__ = ["FINISHES", "Contour", "Finish", "Part", "contours_of", "parts_of", "rasterised"]
