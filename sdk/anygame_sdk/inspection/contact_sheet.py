"""The contact sheet: a few frames by their passes, then each kind and material."""

from __future__ import annotations

import math
from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from anygame_sdk.frame import Array, Frame, Rgb
from anygame_sdk.frame.passes import kind_color, over, view
from anygame_sdk.inspection.contents import ClipContents, KindTally
from anygame_sdk.names import drawable

_COLUMNS = ("final", "entities", "material", "depth", "effects + hud")
_ROWS = 3
_CELL_WIDTH, _GAP, _MARGIN = 384, 8, 20
_WIDTH = 2 * _MARGIN + len(_COLUMNS) * (_CELL_WIDTH + _GAP) - _GAP
_CARD, _THUMBNAIL = 130, 96  # a card's width, and the side of its picture
_CARDS_A_ROW = (_WIDTH - 2 * _MARGIN) // _CARD
_MOST_CARDS = 4 * _CARDS_A_ROW
_PAPER, _INK, _FAINT = (24, 26, 32), (236, 238, 244), (156, 162, 176)

Card = tuple[Image.Image, str, str, Rgb]  # picture, name, detail, frame colour


def contact_sheet(contents: ClipContents, title: str) -> Image.Image:
    clip = contents.clip
    width, height = clip.size
    cell = (_CELL_WIDTH, min(max(round(_CELL_WIDTH * height / width), 32), 480))
    positions = sorted({round(row * (len(clip) - 1) / (_ROWS - 1)) for row in range(_ROWS)})
    bands = [_heading(title, 24), *(_frame_band(clip[position], cell) for position in positions)]
    kinds = [_kind_card(contents, name, tally) for name, tally in list(contents.kinds.items())[:_MOST_CARDS]]
    materials = [
        (Image.new("RGB", (1, 1), color), name, f"{contents.share(name):.1%}", _FAINT)
        for name, color in list(contents.materials.items())[:_MOST_CARDS]
    ]
    bands += _card_bands("Kinds", kinds, len(contents.kinds), _THUMBNAIL)
    bands += _card_bands("Materials", materials, len(contents.materials), 40)
    sheet = Image.fromarray(np.vstack([np.asarray(band) for band in bands]))
    return ImageOps.expand(sheet, (0, 4, 0, _MARGIN // 2), _PAPER)


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def _write(
    band: Image.Image, at: tuple[int, int], words: str, size: int, color: Rgb = _INK, room: int = _WIDTH - 40
) -> None:
    words = drawable(" ".join(words[:300].split()))
    while _font(size).getlength(words) > room:
        words = words.removesuffix("...")[:-1] + "..."
    ImageDraw.Draw(band).text(at, words, color, _font(size))


def _heading(words: str, size: int) -> Image.Image:
    band = Image.new("RGB", (_WIDTH, size + 22), _PAPER)
    _write(band, (_MARGIN, 10), words, size)
    return band


def _frame_band(frame: Frame, cell: tuple[int, int]) -> Image.Image:
    band = Image.new("RGB", (_WIDTH, cell[1] + 32), _PAPER)
    for column, name in enumerate(_COLUMNS):
        left = _MARGIN + column * (_CELL_WIDTH + _GAP)
        picture = ImageOps.contain(Image.fromarray(_column(frame, name)), cell, Image.Resampling.LANCZOS)
        if name == "entities":
            _draw_boxes(picture, frame)
        band.paste(picture, (left, 24))
        details = {"final": f"frame {frame.index}, {frame.time:.2f} s", "entities": str(len(frame.entities))}
        _write(band, (left, 3), f"{name}: {details[name]}" if name in details else name, 15, _FAINT)
    return band


def _column(frame: Frame, name: str) -> Array:
    if name == "effects + hud":
        return over(view(frame, "effects"), frame.passes["hud"])
    if name == "entities":
        return frame.passes["primitive"]
    if name == "material":
        return np.array([each.color for each in frame.materials], np.uint8).take(frame.passes["material"], 0)
    return view(frame, name)


def _draw_boxes(picture: Image.Image, frame: Frame) -> None:
    scale, pen = picture.width / frame.size[0], ImageDraw.Draw(picture)
    for entity in frame.entities:
        x, y, width, height = (value * scale for value in entity.box)
        pen.rectangle((x - 1, y - 1, x + width, y + height), outline=_outline(frame, entity.kind))


def _outline(frame: Frame, kind: str) -> Rgb:
    return kind_color(frame.kinds.index(kind)) if kind in frame.kinds else _FAINT


def _kind_card(contents: ClipContents, name: str, tally: KindTally) -> Card:
    assert tally.clearest is not None
    position, entity = tally.clearest
    frame = contents.clip[position]
    x, y, width, height = entity.box
    reach = min(math.ceil(max(width, height) * 0.65) + 2, max(frame.size))
    left, top = x + width // 2 - reach, y + height // 2 - reach
    area = np.s_[max(top, 0) : max(top + 2 * reach, 0), max(left, 0) : max(left + 2 * reach, 0)]
    color, own = frame.passes["color"][area], frame.passes["instance"][area] == entity.id
    picture = Image.new("RGB", (2 * reach, 2 * reach))
    if own.size:
        spotlit = Image.fromarray(np.where(own[..., None], color, color // 4 + 40))
        picture.paste(spotlit, (max(-left, 0), max(-top, 0)))
    detail = f"{len(tally.ids)} seen" if entity.visible else "never in view"
    return picture, name, detail, _outline(frame, name)


def _card_bands(title: str, cards: list[Card], total: int, height: int) -> list[Image.Image]:
    count = f"{len(cards)} of {total}" if total > len(cards) else total
    bands = [_heading(f"{title} ({count})", 19)]
    for first in range(0, len(cards), _CARDS_A_ROW):
        band = Image.new("RGB", (_WIDTH, height + 52), _PAPER)
        for column, (picture, name, detail, color) in enumerate(cards[first : first + _CARDS_A_ROW]):
            left = _MARGIN + column * _CARD
            sampling = Image.Resampling.NEAREST if picture.width < _THUMBNAIL else Image.Resampling.LANCZOS
            band.paste(ImageOps.expand(picture.resize((_THUMBNAIL, height), sampling), 2, color), (left, 0))
            _write(band, (left, height + 8), name, 15, room=_CARD - 8)
            _write(band, (left, height + 27), detail, 13, _FAINT)
        bands.append(band)
    return bands
