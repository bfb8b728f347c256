"""Splits a kind by the colours that its entities are born in."""

from __future__ import annotations

from anygame_sdk.frame import Rgb
from anygame_sdk.sources.pygame.track.tracks import KindHistory
from anygame_sdk.sources.swatch import color_word, gap

_UNLIKE = 72  # the least difference in one channel between the colours of two varieties


def notice(kind: KindHistory, color: Rgb) -> None:
    """One has been born in this colour. A loner, such as a restarted player, leaves no trace of the last."""
    if not kind.crowds:
        kind.colors.clear()
    if all(gap(known, color) >= _UNLIKE for known in kind.colors.values()):
        kind.colors.setdefault(color_word(color), color)


def suffix(kind: KindHistory, color: Rgb) -> str:
    """Such as `.red`, once the kind has shown two colours. No colour is favoured for having come first."""
    if len(kind.colors) < 2:
        return ""
    word = color_word(color)
    return "." + (word if word in kind.colors else min(kind.colors, key=lambda w: gap(kind.colors[w], color)))
