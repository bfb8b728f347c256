"""Turns a game's colours into a setting's."""

from __future__ import annotations

from anygame_sdk.frame import Rgb
from anygame_sdk.looks.finishes.colors import from_hsv, hsv, luma, mixed
from anygame_sdk.looks.settings.places import Paint, Setting
from anygame_sdk.looks.settings.surfaces import SURFACES

_DARK = 0.24  # a game whose ground is darker than this was drawn for the dark
_LUSH = 0.6  # the luma above which grass looks bleached
_PAVED = ("highway", "racetrack", "city")


def is_dark(color: Rgb) -> bool:
    return (luma(color) < _DARK and max(color) < 100) or is_engine_grey(color)


def is_engine_grey(color: Rgb) -> bool:
    """Godot fills its window with this until a maker chooses a colour."""
    return min(color) >= 76 and max(color) <= 77


def is_day_sky(color: Rgb) -> bool:
    return color[2] > max(color[0] + 30, 190) and luma(color) > 0.45


def is_night_sky(top: Rgb, bottom: Rgb) -> bool:
    """Deep blue is night, but a pure bright one is only a programmer's day."""
    color = mixed(top, bottom, 0.3)
    return (luma(color) < _DARK and max(color) < 170) or (is_neutral(color) and max(color) < 80)


def is_neutral(color: Rgb) -> bool:
    return max(color) - min(color) < 24 + 0.04 * max(color)


def natural(color: Rgb) -> str | None:
    """The surface that a colour brings to mind out of doors."""
    hue, saturation, value = hsv(color)
    degrees = 360 * hue
    if is_neutral(color) or saturation < 0.18:
        return None
    if 6 <= degrees < 30 and saturation > 0.78 and value > 0.78:
        return "lava"
    if 14 <= degrees < 62:
        return "dirt" if value <= 0.74 else "sand" if saturation < 0.68 else None
    if 62 <= degrees < 165:
        return "grass"
    return "water" if 180 <= degrees < 245 and value > 0.45 and saturation > 0.35 else None


def at_luma(color: Rgb, level: float) -> Rgb:
    """`color`, made lighter or darker until its luma is `level`."""
    now = max(luma(color), 0.01)
    gain = min(level / now, max(225 / max(*color, 1), 1))
    red, green, blue = (round(channel * gain) for channel in color)
    short = level - luma((red, green, blue))
    return mixed((red, green, blue), (255, 255, 255), max(short, 0) / max(1 - level + short, 0.01))


def softened(color: Rgb) -> Rgb:
    """A colour that can cover a large area: neither pure, nor black, nor white."""
    hue, saturation, value = hsv(color)
    return from_hsv(hue, min(saturation, 0.45 + 0.3 * saturation), min(0.1 + 0.92 * value, 0.95))


def harmonised(color: Rgb, usual: Rgb) -> Rgb:
    """The game's `color` drawn toward a surface's `usual` one, as far as it stays what it was."""
    level = luma(color) + min(max(0.45 * (luma(usual) - luma(color)), -0.1), 0.14)
    if is_neutral(color):
        return at_luma(usual, level)
    apart = abs((hsv(color)[0] - hsv(usual)[0] + 0.5) % 1 - 0.5)
    share = 0.6 if apart < 0.11 and not is_neutral(usual) else 0.15
    return at_luma(mixed(softened(color), at_luma(usual, luma(color)), share), level)


def floor_for(setting: Setting, color: Rgb) -> Paint:
    """The floor, for a game that fills its window with `color`."""
    paint = _floor_like(setting, color)
    if natural(paint.color) == "grass" and (over := luma(paint.color) - _LUSH) > 0:
        usual = at_luma(SURFACES["lawn"].color, _LUSH + 0.2 * over)
        return paint._replace(color=mixed(paint.color, usual, min(8 * over, 0.9)))
    return paint


def _floor_like(setting: Setting, color: Rgb) -> Paint:
    surface, usual = setting.floor
    suggested = natural(color)
    if setting.mown and not is_dark(color) and suggested != "grass":
        return Paint(surface, at_luma(usual, min(luma(color) + 0.2, luma(usual))))
    if setting.name in _PAVED and is_neutral(color) and 0.12 < luma(color) < 0.56:
        return Paint("road", harmonised(color, SURFACES["road"].color))
    if setting.name == "pitch" and min(color) > 200:
        return Paint("ice", at_luma(SURFACES["ice"].color, 0.88))
    if setting.abstract and not is_neutral(color) and suggested not in ("dirt", "sand"):
        return Paint("felt", softened(color))
    if is_dark(color) and not (suggested == "grass" and max(color) > 60):
        return Paint(surface, mixed(setting.dusk, at_luma(color, luma(setting.dusk)), 0.25 * any(color)))
    if suggested and suggested != natural(usual) and (setting.natural or suggested == "grass"):
        is_sky = suggested == "water" and luma(color) > 0.62
        if not is_sky:
            return Paint(suggested, harmonised(color, SURFACES[suggested].color))
    if setting.natural and not is_neutral(color) and suggested != natural(usual):
        return Paint(surface, at_luma(usual, (luma(color) + luma(usual)) / 2))
    if is_neutral(color) and luma(color) > 0.7:
        return Paint(surface, at_luma(usual, max(luma(usual), 0.5 * luma(usual) + 0.42)))
    return Paint(surface, harmonised(color, usual))
