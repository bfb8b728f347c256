"""The proof: real frames at real size, the game's own beside them, and each kind close up."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from PIL import Image, ImageDraw, ImageFont, ImageOps

from anygame_sdk.art_making.commission import Commission
from anygame_sdk.art_making.needs import KindNeed
from anygame_sdk.frame import Array
from anygame_sdk.looks.art.index import index_of
from anygame_sdk.names import drawable
from anygame_sdk.restyling import OnProgress, Overlays

_GAP, _LABEL = 6, 20
_CARD = 160  # the side of a close-up
_MAX_CARDS = 40
_LEAST_WIDTH = 1000
_PAPER, _INK, _MISSING = (24, 26, 32), (236, 238, 244), (255, 176, 64)

_Cell = tuple[Image.Image, str, bool]  # a picture, its label, and whether that warns


def styled_frames(job: Commission, shown: Sequence[int], on_progress: OnProgress) -> dict[int, Array]:
    """Those that are `shown`, and each kind's clearest. Each follows the frame before it, as in play."""
    places = sorted({*shown, *(need.sighting.place for need in job.needs.kinds[:_MAX_CARDS])})
    pictures = {}
    for done, place in enumerate(places):
        on_progress("Painting frames", done / len(places))
        for step in range(place if place - 1 in pictures else max(place - 1, 0), place + 1):
            picture = job.renderer.render(frame := job.frames[step])
        pictures[place] = (picture if job.renderer.has_hud(frame) else Overlays().over(frame, picture)).copy()
    return pictures


def proof_sheet(job: Commission, shown: Sequence[int], pictures: Mapping[int, Array]) -> Image.Image:
    styled = [(Image.fromarray(pictures[place]), f"frame {place}, real size", False) for place in shown]
    width = max(min(len(shown), 2) * (max(cell[0].width for cell in styled) + _GAP), _LEAST_WIDTH)
    small = (width // max(len(shown), 2) - _GAP, job.needs.size[1] * 2 // 3)
    raw = [
        (ImageOps.contain(Image.fromarray(job.frames[place].passes["final"]), small), f"raw {place}", False)
        for place in shown
    ]
    cards = [_card(job, need, pictures[need.sighting.place]) for need in job.needs.kinds[:_MAX_CARDS]]
    used = {path for need in job.needs.kinds for path, _ in need.art.files}
    idle = [path for path in index_of(job.art).paths["sprite"] if path not in used][:_MAX_CARDS]
    cards += [(_unlit(job, path), f"{path}: not in this clip", False) for path in idle]
    return _laid_out([styled, raw, cards], width)


def _card(job: Commission, need: KindNeed, styled: Array) -> _Cell:
    x, y, width, height = need.sighting.entity.box
    reach = max(round(0.85 * max(width, height)), 20)
    box = x + width // 2 - reach, y + height // 2 - reach, x + width // 2 + reach, y + height // 2 + reach
    card = Image.new("RGB", (2 * _CARD, _CARD))
    for left, pixels in ((0, job.frames[need.sighting.place].passes["color"]), (_CARD, styled)):
        card.paste(
            Image.fromarray(pixels).crop(box).resize((_CARD, _CARD), Image.Resampling.LANCZOS), (left, 0)
        )
    is_missing = need.art.source != "user"
    return card, f"{need.name}: {'no file' if is_missing else need.art.art}", is_missing


def _unlit(job: Commission, path: str) -> Image.Image:
    card = Image.new("RGBA", (2 * _CARD, _CARD), "grey")
    picture = ImageOps.contain(job.art.files[path].image(), (2 * _CARD - 16, _CARD - 16))
    card.alpha_composite(picture, (_CARD - picture.width // 2, (_CARD - picture.height) // 2))
    return card


def _laid_out(bands: Sequence[Sequence[_Cell]], width: int) -> Image.Image:
    """Each band begins a row, and wraps."""
    placed, bottom = [], 0
    for band in bands:
        x, y = 0, bottom
        for cell in band:
            if x and x + cell[0].width > width:
                x, y = 0, bottom
            placed.append((x, y, cell))
            x, bottom = x + cell[0].width + _GAP, max(bottom, y + _LABEL + cell[0].height + _GAP)
    sheet, font = Image.new("RGB", (width, bottom), _PAPER), ImageFont.load_default(15)
    for x, y, (picture, label, warns) in placed:
        strip = Image.new("RGB", (picture.width, _LABEL), _PAPER)
        ImageDraw.Draw(strip).text(
            (2, 1), drawable(" ".join(label[:200].split())), _MISSING if warns else _INK, font
        )
        sheet.paste(strip, (x, y))
        sheet.paste(picture, (x, y + _LABEL))
    return sheet
