"""Reads a font as pictures of its letters, so that a `.look` holds no font for a server to parse."""

from __future__ import annotations

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from anygame_sdk.errors import first_line
from anygame_sdk.looks.art.values import Glyph
from anygame_sdk.looks.format.art.limits import ArtError

_SIZE = 96  # pixels to an em
_LETTERS = "".join(map(chr, [*range(0x20, 0x7F), *range(0xA1, 0x180)]))
_UNASSIGNED = "\U000effff"


def read_font(data: bytes) -> dict[str, Glyph]:
    """The Latin letters and common marks that it has."""
    try:
        font = ImageFont.truetype(io.BytesIO(data), _SIZE, layout_engine=ImageFont.Layout.BASIC)
        missing, glyphs = _glyph(font, _UNASSIGNED), {letter: _glyph(font, letter) for letter in _LETTERS}
    except (OSError, ValueError) as error:
        raise ArtError(f"is not a TrueType or OpenType font, or is damaged ({first_line(error)}).") from None
    return {
        letter: glyph
        for letter, glyph in glyphs.items()
        if letter == " " or (glyph.mask.any() and not np.array_equal(glyph.mask, missing.mask))
    }


def _glyph(font: ImageFont.FreeTypeFont, letter: str) -> Glyph:
    left, top, right, bottom = map(int, font.getbbox(letter, anchor="ls"))
    if max(map(abs, (left, top, right, bottom))) > 4 * _SIZE:
        raise ValueError("a letter is far too large")
    mask = Image.new("L", (max(right - left, 1), max(bottom - top, 1)))
    ImageDraw.Draw(mask).text((-left, -top), letter, 255, font, "ls")
    return Glyph(np.asarray(mask), (left, top), min(max(font.getlength(letter), 0), 4 * _SIZE))
