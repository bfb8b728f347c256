"""What a material is in a game that is seen from above, by its shape and colour."""

from __future__ import annotations

import math
from dataclasses import replace

from anygame_sdk.frame import Rgb
from anygame_sdk.looks.cast import MaterialArt
from anygame_sdk.looks.casting.footprints import Footprint
from anygame_sdk.looks.casting.surfaces.candidate import HOT, SHADE, Candidate
from anygame_sdk.looks.finishes.colors import darker, hsv, luma
from anygame_sdk.looks.look import SKY
from anygame_sdk.looks.settings import Paint
from anygame_sdk.looks.settings.palette import (
    at_luma,
    floor_for,
    is_dark,
    is_neutral,
    natural,
    softened,
)


def from_above(it: Candidate) -> MaterialArt:
    print_, setting = it.footprint, it.setting
    if print_.is_fill:
        if setting.driven and not any(_may_be_road(color, each) for color, each in it.drawn):
            level = min(max(luma(it.color), 0.31), 0.44)
            return it.art(Paint("road", at_luma(setting.path.color, level)), "ground", "it is all road")
        paint = floor_for(setting, it.color)
        if setting.driven and paint.surface == "road" and 0 < print_.share < 0.15 and not print_.walkers:
            return it.art(
                setting.floor._replace(color=darker(setting.floor.color, 0.22)), "ground", "a verge"
            )
        if is_dark(it.color) and 0 < print_.share < 0.6 and not print_.walkers and not setting.abstract:
            paint = paint._replace(color=darker(paint.color, 0.2))
        return it.art(paint, "liquid" if paint.surface == "water" else "ground", "the floor")
    is_high = print_.is_peaked and print_.level < 0.5 and not (print_.walkers or print_.footing)
    if is_high and it.natural != "grass" and _has_sky(it) and setting.layers and not setting.floorless:
        return MaterialArt(SKY, source="library", role="backdrop", reason="the setting has its own hills")
    is_cell = print_.is_tiled and print_.is_boxy and not print_.is_curved and 14 <= print_.side <= 50
    if setting.name == "board" and is_cell and is_neutral(it.color) and 0.35 < luma(it.color) < 0.85:
        return it.own("prop", "a board's covered cells")
    is_ring = print_.ring > 0.72 and print_.density < 0.62 and print_.reach > 0.3 and not print_.is_curved
    is_ring &= not (setting.driven and it.natural == "grass")
    walls = (other.footprint for other in it.others if other.art.role == "wall")
    if is_ring and print_.share > 0.25 and any(w.ring > 0.72 and w.reach > print_.reach for w in walls):
        return it.floor()  # a maze's corridors run round it too
    if print_.is_hollow or (
        is_ring and print_.walkers <= (print_.reach > 0.95 and print_.share < 0.2) and not print_.is_checkered
    ):
        return it.wall("it encloses the floor")
    is_apart = (
        print_.is_tiled and print_.parts > 4 and print_.length < 5.5 * print_.parts and print_.reach < 0.7
    )
    if setting.name == "arcade" and is_apart and not (print_.is_curved or is_dark(it.color)):
        return it.own("prop", "blocks that stand apart")
    if (
        setting.name == "arcade"
        and print_.is_tiled
        and it.is_vivid
        and print_.share > 0.25
        and print_.parts > 4
    ):
        return it.wall("a maze")
    if twin := _twin(it):
        return twin
    if _is_crates(it):
        return it.toward("crate", "prop", "square, brown and apart")
    is_tile = print_.is_boxy and not print_.is_curved and print_.side <= 72 and print_.length < 5
    is_pad = print_.is_boxy and not print_.is_curved and print_.share < 0.006
    if ((is_tile and it.is_vivid) or is_pad) and it.natural == "water":
        return it.own("zone", "its colour may be a rule")
    if print_.is_spiky:
        return it.own("hazard", "spikes")
    is_small = print_.thickness < 70 and print_.share < 0.004 * max(print_.parts, 1) + 0.004
    if min(it.color) > 190 and print_.thickness <= (14 if print_.is_tiled else 26):
        is_darker = any(other.footprint.is_fill and min(other.color) > max(it.color) for other in it.others)
        return it.wall("grey on white") if is_darker else it.own("marking", "painted lines")
    if setting.driven and min(it.color[:2]) > 190 and print_.thickness <= 14 and print_.parts > 3:
        return it.own("marking", "painted lines")
    if setting.driven and print_.is_peaked and print_.reach > 0.05:  # the slices of a road in perspective
        if it.natural == "grass":
            return it.art(Paint("grass", floor_for(setting, it.color).color), "ground", "beside the road")
        if it.is_red:
            return it.art(Paint("plain", softened(it.color)), "ground", "a kerb")
    if print_.is_curved and it.is_called("hole") and is_dark(it.color):
        return it.art(Paint("plain", it.color), "floor", "a hole")
    if print_.is_curved and is_small and it.natural != "water":
        return it.prop()
    if setting.driven and _is_driven_on(print_) and it.natural == "grass" and not _has_road(it):
        return it.art(setting.path, "path", "the one strip that is driven on")
    if setting.driven and it.natural == "grass" and print_.share > 0.04 and not print_.is_curved:
        return it.art(floor_for(setting, it.color), "floor", "beside the road")
    if _is_route(it):
        return it.path("a route")
    if liquid := it.liquid():
        return liquid
    if it.is_called("wall") and not it.is_vivid and (print_.parts > 2 or not print_.walkers):
        return it.wall("by name")
    if it.is_called("path") and it.natural != "grass" and print_.share > 0.04 and print_.parts <= 2:
        if is_neutral(it.color) and luma(it.color) < 0.36 and setting.natural:
            return it.toward("road", "path", "by name")
        return it.path("by name")
    if _is_masonry(it):
        return it.wall("tiles that nothing stands on")
    is_band = print_.crosses and print_.parts == 1 and print_.thickness >= 24 and not it.is_vivid
    is_long = print_.parts <= 2 and print_.length > 5 and print_.reach > 0.04 and print_.density < 0.6
    is_strip = print_.parts == 1 and print_.density > 0.9 and print_.length > 4
    is_way = is_long or is_band or is_strip or print_.is_traced
    is_earth = it.natural in ("dirt", "sand")
    leads = is_way and (
        print_.is_traced
        or print_.walkers
        or is_earth
        or is_band
        or (print_.parts == 1 and print_.reach > 0.2)
    )
    is_paved = setting.path.surface == "road" and is_neutral(it.color) and luma(it.color) < 0.56
    is_verge = is_dark(it.color) and any(other.art.art == "road" for other in it.others)
    if is_paved and is_verge and not print_.walkers and print_.parts > 1:
        return it.art(Paint(setting.floor.surface, setting.floor.color), "floor", "beside the road")
    if is_paved and (leads or (print_.share > 0.1 and (print_.walkers or print_.parts <= 2))):
        return it.path("a road")
    is_wide = print_.share > 0.25 and (print_.walkers or print_.density > 0.55 or it.natural == "grass")
    if (is_wide or print_.is_checkered) and (print_.walkers or not is_way) and not it.is_red:
        return it.floor()
    if setting.abstract and not (leads and (print_.is_traced or print_.length > 12)):
        if (
            print_.is_boxy
            and print_.thickness < 70
            and not is_dark(it.color)
            and not (is_neutral(it.color) and print_.share > 0.05)
        ):
            return it.wall("by shape") if print_.length > 60 and print_.share > 0.15 else it.prop()
        if print_.density > 0.8 or not is_neutral(it.color):
            return it.own("zone", "its colour may be a rule") if it.is_vivid else it.floor()
    if it.is_red:
        return it.own("hazard", "by colour")
    if leads and (
        setting.natural
        or setting.abstract
        or is_earth
        or print_.is_traced
        or print_.walkers
        or print_.is_curved
    ):
        return it.path("long and narrow")
    if setting.natural and it.natural in ("grass", "dirt", "sand") and not it.is_vivid:
        is_thicket = it.natural == "grass" and not print_.walkers and luma(it.color) < 0.4
        is_field = it.natural == "grass" and print_.share > 0.08 and not (is_thicket and print_.is_tiled)
        if is_field:
            return it.floor()
        return it.toward("hedge" if is_thicket else it.natural, "path", "by colour")
    is_maze = print_.parts > 2 and print_.length > 30
    is_colored = not is_neutral(it.color) and hsv(it.color)[1] > 0.4 and not is_earth
    if ((it.is_vivid or (is_colored and print_.share < 0.03)) and not is_maze) or luma(it.color) > 0.85:
        return it.own("zone", "its colour may be a rule")
    if print_.walkers:
        return it.toward("stone", "path", "it is stood on")
    if print_.density > 0.9 and print_.share > 0.12:
        return it.floor()
    return it.prop() if print_.is_curved else it.wall("by shape")


def _has_road(it: Candidate) -> bool:
    return any(is_neutral(color) and each.share > 0.06 for color, each in it.drawn)


def _has_sky(it: Candidate) -> bool:
    return any(other.art.role == "backdrop" for other in it.others)


def _may_be_road(color: Rgb, print_: Footprint) -> bool:
    is_rim = print_.ring > 0.9 and print_.density < 0.2
    is_paved = print_.is_art or _is_driven_on(print_) or natural(color) not in ("grass", "water")
    return print_.share > 0.06 and not is_rim and is_paved


def _is_driven_on(print_: Footprint) -> bool:
    return print_.crosses and print_.parts == 1 and print_.density > 0.9 and print_.walkers > 0


def _is_crates(it: Candidate) -> bool:
    """Brown squares that stand apart, or in many heaps within a grey wall."""
    print_ = it.footprint
    is_square = print_.is_boxy and not print_.is_curved and 20 <= print_.side <= 72
    if not is_square or it.natural != "dirt" or it.setting.abstract or it.setting.name == "farm":
        return False
    alike = (each for color, each in it.drawn if math.dist(color, it.color) < SHADE and not each.is_thin)
    if sum(each.side == print_.side for each in alike) > 1:  # it is one shade of the ground
        return False
    is_walled = any(
        is_neutral(color) and each.ring > 0.72 and each.density < 0.62 for color, each in it.drawn
    )
    is_heaps = is_walled and print_.parts > 2 and not print_.walkers and not it.is_called("wall")
    return is_heaps or (print_.share < 0.05 and print_.length < 8 * print_.parts)


def _is_route(it: Candidate) -> bool:
    """A long way through the scene is a road in any colour, though a liquid's only if it is walked."""
    print_, setting = it.footprint, it.setting
    if print_.parts > 2 or print_.length < 12 or print_.thickness < 16 or print_.ring > 0.72:
        return False
    if it.natural in ("water", "lava") or (it.is_red and setting.name in HOT):
        return print_.walkers > 1 and print_.is_traced and setting.floor.surface != "water"
    return print_.density < 0.45 and print_.reach > 0.15 and (print_.is_traced or print_.walkers > 1)


def _is_masonry(it: Candidate) -> bool:
    """Lined or grey tiles, beside the floor that entities keep to."""
    print_ = it.footprint
    if print_.walkers or not print_.is_tiled or it.setting.abstract or it.natural == "grass":
        return False
    if print_.is_lined:
        return print_.parts > 2
    is_grey = is_neutral(it.color) and not is_dark(it.color) and it.setting.path.surface != "road"
    return is_grey and print_.share > 0.25 and any(other.footprint.walkers for other in it.others)


def _twin(it: Candidate) -> MaterialArt | None:
    """The same art as a floor that it is only a shade of, as in a chequer or a lawn's stripes."""
    print_ = it.footprint
    floors = [other for other in it.others if other.art.role in ("ground", "floor", "liquid", "path")]
    twin = min(floors, key=lambda other: math.dist(other.color, it.color), default=None)
    if twin is None or twin.art.color is None:
        return None
    apart, is_speckle = math.dist(twin.color, it.color), print_.parts > 5 and print_.thickness < 24
    if natural(twin.color) != it.natural and not is_speckle:
        return None
    is_pattern = print_.is_checkered or is_speckle or (print_.parts > 3 and it.natural is not None)
    if apart > (1.4 * SHADE if print_.is_checkered else 0.7 * SHADE if is_pattern else 14):
        return None
    level = luma(twin.art.color) + (1.15 if it.setting.abstract else 0.65) * (
        luma(it.color) - luma(twin.color)
    )
    return replace(
        twin.art, color=at_luma(twin.art.color, level), is_chosen=False, reason="a shade of the floor"
    )
