"""Tells a passing colour, such as a hit flash, from an entity's usual one."""

from __future__ import annotations

from anygame_sdk.frame import Rgb
from anygame_sdk.sources.pygame.observe.figures import Figure, is_solid
from anygame_sdk.sources.pygame.track.tracks import FigureTrack, KindHistory
from anygame_sdk.sources.swatch import gap

NO_TINT = (0, 0, 0, 0)
_DISTINCT = 48  # the least change in one channel that is not just animation
_LONGEST = 4.0  # seconds after which a colour is no longer passing
_NEWBORN = 0.25  # seconds


def colour(figure: Figure, kind: KindHistory, time: float) -> tuple[Rgb, tuple[int, int, int, int], bool]:
    """The entity's usual colour, its tint now, and whether it is drawn in about its usual colour."""
    track = figure.track
    now, silhouette = seen(figure)
    usual = track.color
    if usual is None:
        usual, track.color, track.since = now, now, time
    steady = now == usual or gap(now, usual) < _DISTINCT
    if not steady:
        if track.odd_since is None:
            track.odd_since = time
        lasted, before = time - track.odd_since, track.odd_since - track.since
        recoloured = not silhouette or silhouette in kind.silhouettes or is_white(now)
        born_flashing = before < _NEWBORN and is_white(usual) and not is_white(now)
        if recoloured and not born_flashing and lasted < min(_LONGEST, max(before, 2 * _NEWBORN)):
            return usual, _tint(usual, now), False
        if recoloured or born_flashing:
            usual, track.color, track.since = now, now, track.odd_since
    elif silhouette and len(kind.silhouettes) < 256:
        kind.silhouettes.add(silhouette)
    track.odd_since = None
    return usual, NO_TINT, steady


def is_white(color: Rgb) -> bool:
    return min(color) > 240


def may_be_flash(track: FigureTrack, time: float) -> bool:
    """Whether an entity's only colour so far is a white that may pass: it came into view as it was hit."""
    return track.color is not None and is_white(track.color) and time - track.since < _NEWBORN


def seen(figure: Figure) -> tuple[Rgb, int]:
    """The colour of the last part that covers most of the body and, if it is a picture, its solid area."""
    top = figure.body
    if len(figure.parts) > 1:
        core = top.rect
        for part in figure.parts[figure.parts.index(top) + 1 :]:
            shared = part.rect.clip(core)
            if shared.w * shared.h >= 0.7 * core.w * core.h and is_solid(part):
                top = part
    if top.picture is None:
        return top.color, 0
    measures = ((top.content and top.content.upright) or top.picture).measures
    return measures.color, measures.area


def _tint(usual: Rgb, now: Rgb) -> tuple[int, int, int, int]:
    """The weakest wash that turns `usual` into `now`."""
    pairs = list(zip(usual, now, strict=True))
    share = max((b - a) / (255 - a) if b > a else (a - b) / a for a, b in pairs if a != b)
    red, green, blue = (min(255, max(0, round(a + (b - a) / share))) for a, b in pairs)
    return red, green, blue, round(255 * share)
