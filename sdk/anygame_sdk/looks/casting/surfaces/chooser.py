"""A material's name decides first, and then the view's own rules."""

from __future__ import annotations

from dataclasses import replace

from anygame_sdk.lexicon import word_set
from anygame_sdk.looks.cast import GAME, MaterialArt
from anygame_sdk.looks.casting.surfaces.above import from_above
from anygame_sdk.looks.casting.surfaces.candidate import Candidate
from anygame_sdk.looks.casting.surfaces.contrast import set_apart
from anygame_sdk.looks.casting.surfaces.side import from_the_side, ledge
from anygame_sdk.looks.finishes.colors import luma, mixed
from anygame_sdk.looks.look import SKY, SPACE
from anygame_sdk.looks.settings import SURFACES, MaterialRole, Paint
from anygame_sdk.looks.settings.palette import (
    harmonised,
    is_dark,
    natural,
)

_NAMED = {word: name for name, surface in SURFACES.items() for word in (name, *surface.words)}
_ROLE_WORDS: dict[MaterialRole, frozenset[str]] = {
    role: word_set("material_roles", role) for role in ("wall", "path", "ground", "zone", "hazard")
}


def choose(it: Candidate) -> MaterialArt:
    art = _by_name(it) or (from_the_side(it) if it.side_on else from_above(it))
    return set_apart(it, art) if art.role not in ("backdrop", "marking") else art


def named(it: Candidate, surface: str, reason: str) -> MaterialArt:
    """As `surface`, in whatever role its shape suggests."""
    if surface in (SKY, SPACE):
        return MaterialArt(surface, source="library", role="backdrop", reason=reason)
    usual, role = SURFACES[surface], _role_named(it)
    if role is None:
        guess = (from_the_side(it) if it.side_on else from_above(it)).role
        is_plain = usual.role in ("ground", "path", "wall")
        role = guess if is_plain and guess in ("ground", "floor", "wall", "ledge") else usual.role
        role = "path" if role == "ground" != guess else role
    if it.footprint.is_fill:
        role = "liquid" if usual.role == "liquid" else "ground"
    elif it.side_on and role in ("ground", "floor", "path", "wall"):
        if surface in ("grass", "dirt"):
            return it.earth(reason)
        role = "ledge"
    is_akin = natural(it.color) == natural(usual.color) and not is_dark(it.color)
    return it.art(Paint(surface, harmonised(it.color, usual.color) if is_akin else usual.color), role, reason)


def _role_named(it: Candidate) -> MaterialRole | None:
    return next((role for role, words in _ROLE_WORDS.items() if not words.isdisjoint(it.words)), None)


def _by_name(it: Candidate) -> MaterialArt | None:
    if it.footprint.is_art:
        return MaterialArt(GAME, source="game", role="ground", reason="the game's own pictures")
    if it.footprint.is_fill and it.setting.abstract and it.setting.floorless and _has_maze(it):
        floor, usual = ("plain", it.setting.night[0]) if is_dark(it.color) else it.setting.floor
        return it.art(Paint(floor, mixed(it.color, usual, 0.8)), "ground", "a maze's floor")
    if SKY in it.words or (it.footprint.is_fill and _is_air(it)):
        name = SPACE if it.setting.name == SPACE else SKY
        art = MaterialArt(name, source="library", role="backdrop", reason="the backdrop")
        return replace(art, hollow=it.footprint.is_grid and it.footprint.share > 0.95)
    is_strip = it.footprint.is_thin and it.footprint.side >= 30 and it.footprint.is_flat
    if (
        is_strip
        and it.side_on
        and it.natural == "grass"
        and it.setting.name != SPACE
        and it.footprint.level > 0.2
    ):
        reason = "grass along a ledge"
        return ledge(it, reason) if it.setting.behind else it.earth(reason)
    if it.footprint.is_thin:
        is_board = it.setting.abstract and luma(it.color) < 0.3  # whose dark lines are the game
        main = max(it.others, key=lambda other: other.footprint.share, default=None)
        under = main.color if main and not main.footprint.is_fill and it.footprint.is_grid else None
        art = it.own("marking", "a marking")
        return replace(art, hollow=it.footprint.is_grid and not is_board, trim=under)
    if surface := next((_NAMED[word] for word in reversed(it.words) if word in _NAMED), None):
        return named(it, surface, "by name")
    role = _role_named(it)
    if role in ("zone", "hazard"):
        return it.own(role, "by name")
    if role is None or it.footprint.is_fill:
        return None
    if it.side_on:
        return ledge(it, "by name")
    return it.wall("by name") if role == "wall" else it.path("by name") if role == "path" else it.floor()


def _has_maze(it: Candidate) -> bool:
    walls = (each for _, each in it.drawn if each.reach > 0.45 and each.density < 0.7)
    return not it.side_on and any(each.share > 0.15 or each.is_hollow for each in walls)


def _is_air(it: Candidate) -> bool:
    """Whether the window's fill is no floor. A blue gradient is a sky, and so is blue high up."""
    setting, print_ = it.setting, it.footprint
    is_high = 0 < print_.share < 0.7 and print_.level < 0.36 and not print_.footing and print_.heading > 0.3
    is_high &= print_.share > 0.2 or not is_dark(it.color)  # a dark strip is only room for the HUD
    is_blue = it.color[2] > max(it.color[:2]) and setting.natural and setting.floor.surface != "water"
    return it.side_on or setting.floorless or (is_blue and (print_.is_gradient or is_high))
