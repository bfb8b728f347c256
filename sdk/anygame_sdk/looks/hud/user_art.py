"""The user's own panels, icons and font in the HUD."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache

import numpy as np
from PIL import Image

from anygame_sdk.frame import Array, Rgb
from anygame_sdk.looks.art.fitting import bgra, resized, sliced
from anygame_sdk.looks.art.index import Purpose, index_of, rank
from anygame_sdk.looks.art.values import ArtFile, Glyph, UserArt
from anygame_sdk.looks.draw_list import Bitmap
from anygame_sdk.looks.finishes.colors import darker, lighter, mixed
from anygame_sdk.looks.hud.canvas import Pieces
from anygame_sdk.looks.hud.colors import greyness, lightness
from anygame_sdk.looks.hud.skins.skin import Skin
from anygame_sdk.looks.hud.typeface import Writing, rewritten
from anygame_sdk.looks.user_cels import Dye, portrait

#: The files for each sort of slab.
_NAMES = {"panel": ("panel",), "button": ("button", "panel"), "plate": ("plate",)}
_LARGEST = 144  # pixels at a scale of 1, along a panel's picture's shorter side
_NARROWEST = 0.72  # of their own width, to which letters are squeezed before they shrink


def user_portrait(skin: Skin, file: ArtFile, side: int, dye: Dye, flip: bool = False) -> Pieces:
    return ((Bitmap(portrait(skin.finish, file, side, dye, flip)), (0, 0)),)


def user_icon(skin: Skin, name: str, side: int, dye: Dye) -> Pieces | None:
    """The user's picture in place of the library's drawing of that name, if there is one."""
    file = file_for(skin.art, "icon", name)
    return user_portrait(skin, file, side, dye) if file else None


def panel_file(skin: Skin, sort: str) -> ArtFile | None:
    return next(filter(None, (file_for(skin.art, "hud", name) for name in _NAMES.get(sort, ()))), None)


def ground_of(art: UserArt) -> Rgb | None:
    """The colour of the user's backdrop or floor, on the whole."""
    index = index_of(art)
    path = next(filter(None, (index.tile_for("ground"), *index.backdrops)), "")
    return art.files[path].color if path else None


def panel_fill(file: ArtFile, color: Rgb, is_button: bool) -> Rgb:
    """The colour of its middle. It leans to the game's, so that a hovered or a red button still shows."""
    is_lit = min(max(color) / 150, 1) ** 2  # a deep colour only stood in for art
    fill = mixed(middle_of(file), color, (0.65 if is_button else 0.45) * is_lit * (1 - greyness(color)))
    change = (lightness(color) - 0.3) * 0.6 * is_button * greyness(color)
    return lighter(fill, change) if change > 0 else darker(fill, -change)


def panel(file: ArtFile, size: tuple[int, int], fill: Rgb, alpha: int, scale: float) -> Pieces:
    """A third of the picture's shorter side, at each corner, is never stretched."""
    zoom = scale * (2 if file.style == "pixels" and min(file.size) < 40 else 1) / file.unit
    zoom = min(
        zoom, _LARGEST * scale / min(file.size), 1.3 * min(size) / min(file.size), 4096 / max(file.size)
    )
    image = resized(file, (max(round(file.size[0] * zoom), 1), max(round(file.size[1] * zoom), 1)))
    pixels = np.array(image, np.float32)
    likeness = (1 - np.abs(pixels[..., :3] - middle_of(file)).max(axis=2, keepdims=True) / 128).clip(0, 1)
    pixels[..., :3] += np.subtract(fill, middle_of(file)) * likeness
    pixels[..., 3] *= alpha / 255
    image = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
    return ((Bitmap(bgra(sliced(image, size, (min(image.size) // 3,) * 2))), (0, 0)),)


def written(glyphs: Array, words: str, skin: Skin) -> Writing | None:
    """As `rewritten`, in the user's font if that has all of the letters."""
    own, font = rewritten(glyphs, words, skin.pen), skin.art.font
    if own is None or not font or not set(words) <= font.keys():
        return own
    (line, starts), room = _line(words.strip(), font), Image.fromarray(glyphs > 0.4).getbbox()
    if room is None or line is None:
        return own
    left, top, right, bottom = room
    left, right = max(left - 1, 0), min(right + 1, glyphs.shape[1])
    height = min(bottom - top, (right - left) / _NARROWEST * line.height / line.width)
    width = (
        right - left if "  " in words.strip() else min(right - left, 1.12 * height * line.width / line.height)
    )
    size = max(round(width), 1), max(round(height), 1)
    mask = Image.new("L", glyphs.shape[::-1])
    place = (left + right - size[0]) // 2, (top + bottom - size[1]) // 2
    mask.paste(line.resize(size, Image.Resampling.LANCZOS), place)
    columns = [place[0] + round(start * size[0] / line.width) for start in starts]
    return Writing(np.asarray(mask) * np.float32(1 / 255), columns)


def _line(words: str, font: Mapping[str, Glyph]) -> tuple[Image.Image | None, list[int]]:
    """Its ink and no more, and where each character but a space starts."""
    pens = np.cumsum([0, *(font[letter].advance for letter in words)])
    placed = [
        (font[letter], round(pen) + font[letter].corner[0]) for letter, pen in zip(words, pens, strict=False)
    ]
    left, top = min(x for _, x in placed), min(glyph.corner[1] for glyph, _ in placed)
    right = max(x + glyph.mask.shape[1] for glyph, x in placed)
    line = Image.new("L", (right - left, max(g.corner[1] + len(g.mask) for g, _ in placed) - top))
    for glyph, x in placed:
        line.paste(255, (x - left, glyph.corner[1] - top), Image.fromarray(glyph.mask))
    if (box := line.getbbox()) is None:
        return None, []
    return line.crop(box), [
        x - left - box[0] for (_, x), each in zip(placed, words, strict=True) if each != " "
    ]


def file_for(art: UserArt, purpose: Purpose, name: str) -> ArtFile | None:
    found = index_of(art).find(purpose, name) if art.files else None
    return art.files[min((path for path, _ in found), key=rank)] if found else None


@lru_cache(maxsize=16)
def middle_of(file: ArtFile) -> Rgb:
    red, green, blue, _ = np.asarray(resized(file, (5, 5)))[2, 2].tolist()
    return red, green, blue
