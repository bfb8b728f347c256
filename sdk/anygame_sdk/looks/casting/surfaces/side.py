"""What a material is in a game that is seen from the side, by its shape and colour."""

from __future__ import annotations

import math
from dataclasses import replace

from anygame_sdk.looks.cast import MaterialArt
from anygame_sdk.looks.casting.surfaces.candidate import SHADE, Candidate
from anygame_sdk.looks.finishes.colors import hsv, lighter, luma, mixed
from anygame_sdk.looks.look import SKY, SPACE
from anygame_sdk.looks.settings import SURFACES, Paint
from anygame_sdk.looks.settings.palette import (
    at_luma,
    harmonised,
    is_dark,
    is_neutral,
    softened,
)

_MOSS = (104, 172, 84)


def from_the_side(it: Candidate) -> MaterialArt:
    print_ = it.footprint
    if print_.is_spiky:
        return it.own("hazard", "spikes")
    if it.is_called("light") and print_.is_curved and luma(it.color) > 0.6:
        return it.art(Paint("glow", mixed(it.color, SURFACES["glow"].color, 0.6)), "prop", "a sun or moon")
    if _is_far(it):
        return MaterialArt(SKY, source="library", role="backdrop", reason="the setting has its own hills")
    props = (other for other in it.others if other.art.role == "prop" and print_.share < 0.02)
    if any(math.dist(other.color, it.color) < SHADE for other in props):  # such as a pipe's lip
        return it.prop()
    if print_.is_curved and not (print_.footing > 0.9 and print_.share < 0.35 and print_.level > 0.8):
        return it.prop()
    is_deep = print_.footing > 0.9 and print_.share > 0.2
    if (is_deep or print_.level > 0.75) and not print_.is_upright and (liquid := it.liquid()):
        return replace(liquid, art="depths") if is_deep and liquid.art == "water" else liquid
    if it.is_red and not print_.is_upright:
        return it.own("hazard", "by colour")
    if (
        print_.is_upright
        and not print_.is_tiled
        and (print_.thickness < 24 or it.is_vivid or it.natural == "grass")
    ):
        return it.prop()
    if _stands_out(it):
        return it.own("prop", "small things in a colour of their own")
    return ledge(it, "solid, from the side")


def _is_far(it: Candidate) -> bool:
    """Whether it is hills behind the ground. With no ground, or in a cave, they may be flown into."""
    print_, setting = it.footprint, it.setting
    if not print_.is_curved or setting.name in ("cave", "underwater", SPACE):
        return False
    has_ground = any(each.footing > 0.5 and not each.is_curved for _, each in it.drawn)
    if print_.is_peaked and it.is_called("far"):
        return has_ground or (not setting.floorless and print_.footing < 0.9)
    is_hill = it.natural == "grass" and print_.side > 140 and print_.level > 0.55 and not print_.is_peaked
    is_mountain = print_.is_peaked and print_.side > 140 and hsv(it.color)[1] < 0.45 and it.natural != "dirt"
    return has_ground and (is_hill or (is_mountain and print_.thickness > 40 and not print_.heading))


def _stands_out(it: Candidate) -> bool:
    """Whether it is a few squat things on the ground, or specks such as windows, and so is no terrain."""
    print_, ledges = it.footprint, [other for other in it.others if other.art.role == "ledge"]
    if print_.share > 0.025 or not any(other.footprint.share > 2 * print_.share for other in ledges):
        return False
    if any(math.dist(other.color, it.color) < 0.5 * SHADE for other in ledges):
        return False
    is_squat = print_.length < 7.5 * print_.parts and print_.footing < 0.3
    return is_squat and (print_.level > 0.78 or print_.thickness < 12)


def ledge(it: Candidate, reason: str) -> MaterialArt:
    setting, print_ = it.setting, it.footprint
    surface, usual = setting.ledge
    for other in it.others:
        if other.art.role == "ledge" and math.dist(other.color, it.color) < 0.5 * SHADE:
            return replace(other.art, is_chosen=False, reason="a shade of another ledge")
    if setting.abstract and it.natural in ("grass", "dirt") and (it.natural == "dirt" or print_.footing):
        return it.earth(reason)
    if setting.abstract or setting.name == SPACE or (it.is_vivid and it.natural is None):
        surface = surface if not setting.natural else "brick"
        art = it.art(Paint(surface, harmonised(it.color, usual)), "ledge", reason)
        trim = lighter(it.color, 0.5) if it.is_vivid else setting.trim
        return replace(art, trim=trim) if setting.abstract else art
    if _is_odd_ledge(it):
        return it.art(Paint("metal", softened(it.color)), "ledge", "its colour may be a rule")
    if it.natural == "grass" and setting.behind == "brick":
        return replace(it.art(Paint(surface, at_luma(usual, 0.58)), "ledge", reason), trim=_MOSS)
    if it.natural == "grass" and not print_.is_upright:
        return it.earth(reason)
    if (print_.footing > 0.3 or print_.level > 0.93 or (print_.thickness > 44 and print_.level > 0.8)) and (
        is_neutral(it.color) or it.natural in ("dirt", "sand")
    ):
        if it.natural == "sand" and surface == "cliff":
            return it.toward("sand", "ledge", reason)
        level = min(max(luma(it.color), luma(usual) - 0.2), luma(usual) + 0.14)
        color = harmonised(at_luma(it.color, level) if any(it.color) else usual, usual)
        art = it.art(Paint(surface, color), "ledge", reason)
        return replace(art, trim=setting.trim)
    if it.natural in ("dirt", "sand"):
        return it.toward("planks" if print_.thickness < 18 else "brick", "ledge", reason)
    surface = "cloud" if min(it.color) > 220 and setting.natural else "brick"
    color = harmonised(it.color, (150, 150, 160))
    is_day = any(other.art.role == "backdrop" and not is_dark(other.color) for other in it.others)
    level = min(luma(color), 0.44) if is_day and surface == "brick" else max(luma(color), 0.5)
    return it.art(Paint(surface, at_luma(color, level)), "ledge", reason)


def _is_odd_ledge(it: Candidate) -> bool:
    """A few platforms in a bold colour among many in another, as those that move or crumble are."""
    print_ = it.footprint
    is_few = print_.share < 0.02 and print_.thickness >= 12 and not print_.footing
    return (is_few and it.is_vivid) and any(
        other.art.role == "ledge"
        and other.footprint.parts > max(print_.parts, 2)
        and math.dist(other.color, it.color) > SHADE
        for other in it.others
    )
