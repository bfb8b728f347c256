"""What scenery can be made of. Each surface has a pattern of the same name, and takes any colour."""

from __future__ import annotations

from typing import Literal, NamedTuple

from anygame_sdk.frame import Rgb
from anygame_sdk.looks.settings.places import color_of

#: What a material is in its game, which decides how its edges are finished. Ground has none.
MaterialRole = Literal[
    "backdrop", "ground", "floor", "path", "liquid", "zone", "hazard", "wall", "ledge", "prop", "marking"
]


class Surface(NamedTuple):
    role: MaterialRole  # its likeliest, from above
    color: Rgb  # its natural one
    words: tuple[str, ...]  # that name it, besides its own name
    accent: Rgb | None = None  # of its veins or flecks, if not a light shade of its colour


def _surface(role: MaterialRole, color: str, words: str = "", accent: str = "") -> Surface:
    return Surface(role, color_of(color), tuple(words.split()), color_of(accent) if accent else None)


SURFACES: dict[str, Surface] = {
    "grass": _surface("ground", "#62a844", "meadow"),
    "lawn": _surface("ground", "#7cbc50"),
    "turf": _surface("ground", "#4ca444", "pitch"),
    "dirt": _surface("path", "#c0945c", "earth trail"),
    "mud": _surface("path", "#a88c60"),
    "soil": _surface("path", "#7c5434", "farmland plot"),
    "sand": _surface("path", "#e8d094", "beach desert shore"),
    "snow": _surface("ground", "#e8f0fa", "", "#9cbcf0"),
    "ice": _surface("path", "#a8d4f0"),
    "stone": _surface("path", "#98948f", "flagstone"),
    "slabs": _surface("ground", "#8c8690"),
    "cobbles": _surface("path", "#94908c", "cobble gravel"),
    "paving": _surface("path", "#a8a8ac", "pavement sidewalk concrete"),
    "road": _surface("path", "#525664", "asphalt tarmac street highway"),
    "kerb": _surface("path", "#d84840", "curb", "#f4f0e8"),
    "rock": _surface("ground", "#84786c"),
    "basalt": _surface("ground", "#483c40", "ash", "#ff6c20"),
    "planks": _surface("path", "#b88450", "plank bridge deck dock"),
    "wood": _surface("ground", "#c89c68", "table"),
    "tiles": _surface("ground", "#ccc8c0"),
    "metal": _surface("wall", "#7c889c", "steel iron"),
    "glass": _surface("wall", "#5464c4"),
    "felt": _surface("ground", "#38845c", "carpet rug"),
    "wallpaper": _surface("ground", "#e0d0b0"),
    "cloud": _surface("prop", "#fdfcf8"),
    "glow": _surface("prop", "#fff4c8"),
    "crate": _surface("prop", "#b8804c", "box"),
    "kelp": _surface("prop", "#38a464", "seaweed"),
    "brick": _surface("wall", "#b0644c"),
    "boulders": _surface("wall", "#84786c", "boulder"),
    "cliff": _surface("wall", "#96643c"),
    "hedge": _surface("wall", "#348040", "bush forest"),
    "water": _surface("liquid", "#3c9cd8", "river lake pond sea ocean pool moat"),
    "depths": _surface("liquid", "#2c7cc4"),
    "lava": _surface("liquid", "#f85410", "magma", "#ffd84c"),
    "slime": _surface("liquid", "#74c830", "acid poison toxic swamp"),
    "stripes": _surface("hazard", "#e04038", "hazard danger trap"),
    "plain": _surface("zone", "#a0a0a0"),
}
