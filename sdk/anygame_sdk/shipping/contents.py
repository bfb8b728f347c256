"""`CONTENTS.txt`: what was packed, and where each piece of art came from."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from anygame_sdk.looks.cast import KindArt, MaterialArt
from anygame_sdk.looks.look import Look
from anygame_sdk.names import printable

if TYPE_CHECKING:
    from anygame_sdk.shipping.casting import Styling

CONTENTS = "CONTENTS.txt"


def art_lines(styling: Styling) -> list[str]:
    look, cast = styling.look, styling.cast
    return [
        f"Look: {printable(look.name)} ({look.origin}). Setting: {cast.setting}. View: {cast.view}.",
        *section("Kinds", _origins(cast.kinds, look)),
        *section("Materials", _origins(cast.materials, look)),
        *section("The maker's own art", look.art.files),
    ]


def section(title: str, lines: Iterable[str]) -> list[str]:
    indented = [f"  {printable(line)}" for line in lines]
    return ["", f"{title}:", *indented] if indented else []


def _origins(arts: Mapping[str, KindArt | MaterialArt], look: Look) -> Iterable[str]:
    for name, art in arts.items():
        held = (look.subjects if isinstance(art, KindArt) else look.materials).get(art.art)
        lender = "a bundled look" if held and held.borrowed else f"the look {look.name}"
        origins = {
            "user": f"{art.art}, the maker's own file",
            "look": f"{art.art}, from {lender}",
            "library": f"{art.art}, from anygame's library",
            "game": "what the game itself draws",
        }
        yield f"{name}: {origins[art.source]}"
