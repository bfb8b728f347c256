"""Keeps materials as far apart in colour as the game drew them."""

from __future__ import annotations

import math
from dataclasses import replace

from anygame_sdk.looks.cast import MaterialArt
from anygame_sdk.looks.casting.surfaces.candidate import APART, Candidate
from anygame_sdk.looks.finishes.colors import luma
from anygame_sdk.looks.settings.palette import (
    at_luma,
)

_MAZE = ({"wall", "floor"}, {"wall", "ground"})


def set_apart(it: Candidate, art: MaterialArt) -> MaterialArt:
    """Lighter or darker, where it has come too close to a material that the game kept it from."""
    for other in it.others:
        if (
            art.color is None
            or other.art.color is None
            or art.source == "game"
            or art.trim
            or art == other.art
        ):
            continue
        wanted = 0.62 * min(math.dist(it.color, other.color), 1.3 * APART)
        if other.art.role != "marking" and math.dist(art.color, other.art.color) < wanted:
            is_lighter = luma(other.art.color) < 0.2 or luma(other.color) < luma(it.color)
            level = luma(other.art.color) + wanted / 441 * (1 if is_lighter else -1)
            art = replace(art, color=at_luma(art.color, min(max(level, 0.06), 0.96)))
    return _contrasted(it, art)


def _contrasted(it: Candidate, art: MaterialArt) -> MaterialArt:
    """A maze's walls and floor stay nearly as far apart in lightness as the game drew them."""
    pairs = (other for other in it.others if {art.role, other.art.role} in _MAZE)
    other = max(pairs, key=lambda other: other.footprint.share, default=None)
    if other is None or art.color is None or other.art.color is None or art.source == "game":
        return art
    gap = min(max(luma(it.color) - luma(other.color), -0.32), 0.32)
    if abs(gap) < 0.2 or (luma(art.color) - luma(other.art.color)) / gap >= 1:
        return art
    return replace(art, color=at_luma(art.color, min(max(luma(other.art.color) + gap, 0.12), 0.88)))
