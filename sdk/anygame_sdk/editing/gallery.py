"""The art that could play a kind or a material, and a small picture of each."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageOps

from anygame_sdk.errors import LookError
from anygame_sdk.frame import Entity, Frame, Material, Rgb
from anygame_sdk.looks.cast import Cast, KindArt, MaterialArt
from anygame_sdk.looks.finishes import FINISHES
from anygame_sdk.looks.library import LIBRARY, Entry, picture
from anygame_sdk.looks.look import SKY, Look, Subject
from anygame_sdk.looks.painting import ArrayPainter, Composer
from anygame_sdk.looks.settings import SURFACES
from anygame_sdk.names import printable

SIDE = 128  # of an icon
_BARE = "city"  # a setting that puts nothing round the window


@dataclass(frozen=True)
class Art:
    name: str  # under [casting]
    label: str
    sort: str  # drawing, subject, surface, texture or file


def for_kind(
    look: Look, cast: Cast, kind: str, words: str, found: list[Entry], named: list[Entry]
) -> list[Art]:
    """The subjects that answer to `words`, and the drawings `found`. Those `named` like `kind` lead."""
    now = cast.kinds.get(kind, KindArt("", "prop"))
    wanted = words.casefold().split()
    subjects = [
        subject
        for subject in sorted(look.subjects.values(), key=lambda subject: subject.role != now.role)
        if all(word in " ".join([subject.name, subject.role, *subject.aliases]).casefold() for word in wanted)
    ]

    def unlikeliness(entry: Entry) -> tuple[bool, ...]:
        suits = cast.setting in entry.settings
        misfits = entry.role != now.role, not suits, cast.view not in entry.views, "any" not in entry.settings
        return entry.name != now.art, entry not in named[:3], *misfits

    found = found if words.strip() else sorted(found, key=unlikeliness)
    drawings = [_plain(entry.name, "drawing") for entry in found if has_finish(look, cast)]
    modelled = [Art(_in_any_look(subject, look), subject.name, "subject") for subject in subjects]
    own = [each for each in modelled if now.source == "look" and each.label == now.art]
    return own + drawings + [each for each in modelled if each not in own]


def for_material(look: Look, cast: Cast, words: str) -> list[Art]:
    if not has_finish(look, cast):
        return [_plain(name, "texture") for name in look.materials if words.casefold().strip() in name]
    names = {SKY: ("backdrop",)} | {name: (each.role, *each.words) for name, each in SURFACES.items()}
    return [
        _plain(name, "surface")
        for name, others in names.items()
        if all(word in " ".join([name, *others]) for word in words.casefold().split())
    ]


def icon(look: Look, cast: Cast, sort: str, name: str, color: Rgb | None, tint: bool) -> Image.Image:
    """A drawing is dyed with `color` as a kind's would be."""
    if sort == "drawing" and look.finish and name in LIBRARY:
        bgra = picture(name, FINISHES[look.finish], (SIDE, SIDE), view=cast.view, color=color, tint=tint)
        image = Image.frombytes("RGBa", (SIDE, SIDE), bgra.tobytes(), "raw", "BGRa").convert("RGBA")
    elif sort == "subject" and (subject := look.subjects.get(name)):
        image = Image.fromarray(subject.sheet[round(len(subject.sheet) / 9), 0])
    elif sort == "surface" and look.finish and name in (SKY, *SURFACES):
        return _swatch(look, cast.setting, name)
    elif sort == "texture" and name in look.materials:
        image = Image.fromarray(look.materials[name].tile).convert("RGBA")
    elif sort == "file" and name in look.art.files:
        image = look.art.files[name].image()
    else:
        raise LookError(printable(f"The look has no {sort} named '{name}'."))
    solid = image.getchannel("A").point(lambda alpha: 255 * (alpha > 64)).getbbox()
    return ImageOps.pad(image.crop(solid), (SIDE, SIDE), Image.Resampling.LANCZOS)


def close_up(frame: Frame, entity: Entity) -> Image.Image:
    """As the game drew it."""
    x, y, width, height = entity.box
    image = Image.fromarray(frame.passes["color"]).convert("RGBA")
    return ImageOps.fit(image.crop((x - 2, y - 2, x + width + 2, y + height + 2)), (SIDE, SIDE))


def has_finish(look: Look, cast: Cast) -> bool:
    return bool(look.finish) and cast.view != "3d"


def _plain(name: str, sort: str) -> Art:
    return Art(name, name, sort)


def _in_any_look(subject: Subject, look: Look) -> str:
    """A bundled subject's first alias names its counterpart in every bundled look."""
    return subject.aliases[0] if look.finish and subject.aliases else subject.name


def _swatch(look: Look, setting: str, name: str) -> Image.Image:
    """A window that is all one material."""
    color = SURFACES[name].color if name in SURFACES else (130, 190, 240)
    art = MaterialArt(name, source="library", role="backdrop" if name == SKY else "ground", color=color)
    stored = {"material": np.zeros((SIDE, SIDE), np.uint16)}
    frame = Frame(0, 0.0, (SIDE, SIDE), stored, materials=(Material(name, color),))
    cast = Cast(setting, "side", materials={name: art}) if name == SKY else Cast(_BARE, materials={name: art})
    return Image.fromarray(ArrayPainter().paint(Composer(look).compose(frame, cast)))
