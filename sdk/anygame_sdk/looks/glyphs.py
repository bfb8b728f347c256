"""Recognises the empty box that a font draws for a symbol that it lacks."""

from __future__ import annotations

from anygame_sdk.frame import Picture
from anygame_sdk.frame.cutouts import extent

_SQUARES = range(0x25A0, 0x2613)  # these are meant to be boxes


def is_missing_glyph(words: str, picture: Picture) -> bool:
    symbol = words.strip().removesuffix("\ufe0f")
    if len(symbol) != 1 or symbol.isalnum() or ord(symbol) < 0x2100 or ord(symbol) in _SQUARES:
        return False
    ink = picture.pixels[..., 3] > 40
    ink = ink[extent(ink) or slice(0)]
    return ink.size > 0 and bool(ink[0].all() and ink[:, 0].all() and not ink[len(ink) // 2].all())
