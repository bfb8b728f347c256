"""Pictures that show what looks hold: the sky, the subjects on the look's own ground, and the tiles."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, get_args

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from anygame_sdk.errors import LookError
from anygame_sdk.frame import Array
from anygame_sdk.looks.finishes import FINISHES
from anygame_sdk.looks.library import LIBRARY, Entry, picture
from anygame_sdk.looks.look import Look, Role, Subject, Texture
from anygame_sdk.names import drawable

_COLUMNS, _STEP, _MARGIN = 12, 116, 14
_WIDTH = _COLUMNS * _STEP + 2 * _MARGIN
_BANNER, _ROW, _GAP = 240, 138, 16
_ART = 88  # the solid part of a subject is fitted into a square of this side
_HEADING, _DRAWING = 108, 104  # on a sheet of the library
_MAX_ZOOM = 3.0
_PAPER, _INK, _PLATE = (22, 24, 32), (245, 243, 236), (16, 18, 26, 205)
_DOTS = ("#5ab0ff", "#ff6257", "#b892ff", "#4fe0d0", "#ffa23e", "#ffe45c", "#8fdc6a", "#ff8ed0")
_ROLES = dict(zip(get_args(Role), _DOTS, strict=True))
_THREE_QUARTERS = 1 / 9  # of a turn from facing right, toward the viewer


def draw_gallery(panels: Sequence[Image.Image]) -> Image.Image:
    columns = 1 if len(panels) < 3 else 2
    rows = [panels[i : i + columns] for i in range(0, len(panels), columns)]
    heights = [max(panel.height for panel in row) + _GAP for row in rows]
    page = Image.new("RGB", (columns * (_WIDTH + _GAP) - _GAP, sum(heights) - _GAP), _PAPER)
    for i, panel in enumerate(panels):
        page.paste(panel, (i % columns * (_WIDTH + _GAP), sum(heights[: i // columns])))
    return page


def draw_panel(look: Look, title: str) -> Image.Image:
    subjects = sorted(look.subjects.values(), key=lambda subject: list(_ROLES).index(subject.role))
    textures = list(look.materials.values())
    shelf = _BANNER + math.ceil(len(subjects) / _COLUMNS) * _ROW + 2 * _MARGIN
    panel = Image.new(
        "RGB", (_WIDTH, shelf + math.ceil(len(textures) / _COLUMNS) * _STEP + 2 * _MARGIN), _PAPER
    )
    panel.paste(_tiled(textures[0], look.period * 3 // 2, (_WIDTH, shelf)))
    if (sky := look.sky if look.backdrop is None else look.backdrop) is not None:
        panel.paste(_banner(sky))
    _heading(panel, title, subjects, any(s.borrowed for s in subjects) or any(t.borrowed for t in textures))
    for i, subject in enumerate(subjects):
        x, y = _centre(i, len(subjects)), _BANNER + _MARGIN + i // _COLUMNS * _ROW
        _stand(panel, subject, x, y + _ART + 10)
    for i, subject in enumerate(subjects):  # after all the art, whose glow may reach a neighbour's name
        x, y = _centre(i, len(subjects)), _BANNER + _MARGIN + i // _COLUMNS * _ROW
        _label(panel, subject.name, subject.borrowed, x, y + _ROW - 16, _ROLES[subject.role])
    for i, texture in enumerate(textures):
        _swatch(
            panel, texture, look.period, _centre(i, len(textures)), shelf + _MARGIN + i // _COLUMNS * _STEP
        )
    return panel


def draw_library(look: Look, title: str, names: Sequence[str] = ()) -> Image.Image:
    """A contact sheet of the library's drawings, or of those in `names`, in every view. Raises LookError."""
    if look.finish is None:
        raise LookError(f"{title} was fitted, so it cannot paint the library. Name a bundled look.")
    if unknown := [name for name in names if name not in LIBRARY]:
        raise LookError(f"The library has no drawing named '{unknown[0]}'. `agr art list` shows them all.")
    entries = sorted((LIBRARY[name] for name in names or LIBRARY), key=lambda e: list(_ROLES).index(e.role))
    views = [(entry, view) for entry in entries for view in entry.views]
    size = _WIDTH, _HEADING + math.ceil(len(views) / _COLUMNS) * _ROW + _MARGIN
    panel = _tiled(next(iter(look.materials.values())), look.period * 3 // 2, size)
    _heading(panel, title, entries, False)
    for i, (entry, view) in enumerate(views):
        x, y = _centre(i, len(views)), _HEADING + i // _COLUMNS * _ROW
        bgra = picture(entry.name, FINISHES[look.finish], (_DRAWING, _DRAWING), view=view)
        art = Image.frombytes("RGBa", (_DRAWING, _DRAWING), bgra.tobytes(), "raw", "BGRa").convert("RGBA")
        panel.paste(art, (x - _DRAWING // 2, y), art)
        _label(panel, entry.name + ".top" * (view == "top"), False, x, y + _ROW - 20, _ROLES[entry.role])
    return panel


def summary(look: Look, title: str) -> dict[str, Any]:
    """The same in words, as a value for `json.dumps`."""
    borrowed = {name for name, texture in look.materials.items() if texture.borrowed}
    return {
        "name": title,
        "subjects": [
            {"name": s.name, "role": s.role, "borrowed": s.borrowed, "aliases": list(s.aliases)}
            for s in look.subjects.values()
        ],
        "materials": [{"name": name, "borrowed": name in borrowed} for name in look.material_names],
    }


def _centre(index: int, count: int) -> int:
    """A short last row is centred."""
    in_row = min(count - index // _COLUMNS * _COLUMNS, _COLUMNS)
    return _WIDTH // 2 + (2 * (index % _COLUMNS) + 1 - in_row) * _STEP // 2


def _tiled(texture: Texture, period: int, size: tuple[int, int]) -> Image.Image:
    tile = np.asarray(Image.fromarray(texture.tile).resize((period, period), Image.Resampling.HAMMING))
    return Image.fromarray(np.tile(tile, (size[1] // period + 1, size[0] // period + 1, 1))).crop(
        (0, 0, *size)
    )


def _banner(sky: Array) -> Image.Image:
    """A band of the sky, repeated if it is narrow."""
    repeats = min(math.ceil(0.5 * _WIDTH / _BANNER * sky.shape[0] / sky.shape[1]), 16)
    wide = Image.fromarray(np.tile(sky, (1, repeats, 1)))
    return ImageOps.fit(wide, (_WIDTH, _BANNER), Image.Resampling.LANCZOS, centering=(0, 0.4))


def _heading(panel: Image.Image, title: str, subjects: Sequence[Subject | Entry], borrows: bool) -> None:
    draw, font, left = ImageDraw.Draw(panel, "RGBA"), ImageFont.load_default(44), _MARGIN + 6
    title = _shortened(drawable(title), font, _WIDTH // 3)
    draw.rounded_rectangle((left, 20, left + font.getlength(title) + 48, 92), 18, _PLATE)
    draw.text((left + 24, 55), title, _INK, font, anchor="lm")
    key: list[tuple[str, str | None]] = [
        (r, dot) for r, dot in _ROLES.items() if any(s.role == r for s in subjects)
    ]
    for i, (name, dot) in enumerate(reversed(key + [("* borrowed", None)] * borrows)):
        _label(panel, name, False, _WIDTH - left - 44 - 92 * i, 32, dot, least=86)


def _stand(panel: Image.Image, subject: Subject, x: int, floor: int) -> None:
    facings = len(subject.sheet)
    facing = subject.fullest_facing if subject.role == "pickup" else round(facings * _THREE_QUARTERS)
    image = Image.fromarray(subject.sheet[facing, 0])
    solid = image.getchannel("A").point(lambda alpha: 255 * (alpha > 200)).getbbox()
    left, top, right, bottom = solid or image.getbbox() or (0, 0, *image.size)
    room = _ART * (0.7 if subject.role in ("shot", "pickup") else 1)
    zoom = min(room * 1.12 / (right - left), room / (bottom - top), _MAX_ZOOM)
    image = image.resize((math.ceil(image.width * zoom),) * 2, Image.Resampling.LANCZOS)
    lift = (_ART - (bottom - top) * zoom) / 3
    panel.paste(image, (round(x - (left + right) / 2 * zoom), round(floor - lift - bottom * zoom)), image)


def _swatch(panel: Image.Image, texture: Texture, period: int, x: int, top: int) -> None:
    side = _STEP - 8
    mask = Image.new("L", (4 * side, 4 * side))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, *mask.size), 48, 255)
    panel.paste(_tiled(texture, period, (side, side)), (x - side // 2, top + 4), mask.reduce(4))
    _label(panel, texture.name, texture.borrowed, x, top + side - 13)


def _label(
    panel: Image.Image, name: str, borrowed: bool, x: int, y: int, dot: str | None = None, least: int = 0
) -> None:
    """A name on a plate, drawn at twice its size for smooth edges."""
    name, indent = drawable(name), 38 if dot else 16
    room = 2 * _STEP - indent - 20 - 10 * borrowed
    length = max(ImageFont.load_default(26).getlength(name[:80]), room)
    font = ImageFont.load_default(max(int(26 * room / length) - (length > room), 18))
    text = _shortened(name, font, room) + "*" * borrowed
    plate = Image.new("RGBA", (max(round(font.getlength(text) / 2) * 2 + indent + 16, 2 * least), 44))
    draw = ImageDraw.Draw(plate)
    draw.rounded_rectangle((0, 0, plate.width - 1, 43), 22, _PLATE)
    if dot:
        draw.ellipse((14, 14, 29, 29), dot)
    draw.text((indent, 22), text, _INK, font, anchor="lm")
    plate = plate.reduce(2)
    panel.paste(plate, (x - plate.width // 2, y - plate.height // 2), plate)


def _shortened(name: str, font: ImageFont.FreeTypeFont | ImageFont.ImageFont, room: int) -> str:
    text = " ".join(name[:80].split())
    while font.getlength(text) > room:
        text = text.removesuffix("…")[:-1] + "…"
    return text
