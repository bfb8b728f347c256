"""Reads Choices from JSON, as a preview remembers them and a shipped game carries them."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, get_args

from anygame_sdk.frame import Rgb
from anygame_sdk.looks.cast import GAME, KindArt
from anygame_sdk.looks.casting.choices import Choices, Mends, Part, Place
from anygame_sdk.looks.casting.figures import Figure
from anygame_sdk.looks.library import LIBRARY
from anygame_sdk.looks.look import Role
from anygame_sdk.looks.settings import SETTINGS


def stored_choices(stored: dict[str, Any]) -> Choices:
    """From what `asdict` made of them. Damage raises ValueError, TypeError, KeyError and the like."""
    place = Place(**stored["place"])
    if place.setting not in SETTINGS or place.view not in ("top", "side"):
        raise ValueError(place)
    parts = {kind: _part(part) for kind, part in stored["parts"].items()}
    return Choices(
        str(stored["title"]),
        str(stored["asked"]),
        replace(place, ahead=None if place.ahead is None else float(place.ahead)),
        {kind: part for kind, part in parts.items() if part.art.art in (GAME, *LIBRARY)},
        {word: float(weight) for word, weight in stored["words"].items()},
        {look: _mends(mends) for look, mends in stored["mends"].items()},
    )


def _part(stored: dict[str, Any]) -> Part:
    art, figure = stored["art"], Figure(**stored["figure"])
    if art["role"] not in get_args(Role) or not min(figure.width, figure.height) > 0:
        raise ValueError(stored)
    kind_art = KindArt(
        str(art["art"]),
        art["role"],
        dye=art["dye"] and _color(art["dye"]),
        source="game" if art["art"] == GAME else "library",
        reason=str(art["reason"]),
        keeps_color=bool(art["keeps_color"]),
        carving=str(art.get("carving", "")),
    )
    description, takes_subject = str(stored["description"]), bool(stored["takes_subject"])
    return Part(kind_art, figure, _color(stored["color"]), description, takes_subject, checked=False)


def _mends(stored: dict[str, Any]) -> Mends:
    outlines, colors = (
        {name: _color(color) for name, color in stored[key].items()} for key in ("outlines", "colors")
    )
    return Mends(outlines, colors, tuple(map(str, stored["calmed"])))


def _color(stored: list[int]) -> Rgb:
    red, green, blue = bytes(stored)
    return red, green, blue
