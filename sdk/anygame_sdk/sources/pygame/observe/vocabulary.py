"""What the names in a game's code say about the things that they draw."""

from __future__ import annotations

import re
from functools import lru_cache

from anygame_sdk.frame.strokes import LAYERS
from anygame_sdk.lexicon import word_set
from anygame_sdk.names import split_words

SCENERY, _, EFFECTS, HUD = LAYERS  # not from strokes.py, for a clip is read without pygame
MENUS = word_set("pygame", "menus")
HUD_WORDS = word_set("pygame", "menus", "hud")
EFFECT_WORDS = word_set("pygame", "effects")
WAYS = word_set("pygame", "ways")
SCENERY_WORDS = word_set("pygame", "ways", "scenery")
SURFACES = word_set("pygame", "surfaces")
_SHOWN = word_set("pygame", "shown")
PROPS = word_set("pygame", "props")
SHOTS = word_set("pygame", "shots")
ACTORS = word_set("pygame", "props", "shots", "actors")
_CROWDS = word_set("pygame", "crowds")
_GAUGES = word_set("pygame", "gauges")
_READOUTS = word_set("pygame", "readouts")
_ABOUT = word_set("pygame", "gauges", "readouts", "labels")
BACKDROPS = word_set("pygame", "backdrops")
PIECES = word_set("pygame", "pieces")
_GENERIC = word_set("pygame", "generic")
STAGES = word_set("pygame", "stages")
_WHOLE_SCREENS = word_set("pygame", "menus", "screens")
_PAINTERS = word_set("pygame", "painters")
CAMERAS = word_set("pygame", "cameras")
PLACES = word_set("pygame", "places")
FILLER = word_set("pygame", "places", "filler")

_BREAK = re.compile(r"_|(?<=[a-z])(?=[A-Z])")


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    """The words of a name in any case style, lower case and without a plural s."""
    found = split_words(name)
    return tuple(
        w[:-1] if w.endswith("s") and not w.endswith(("ss", "pos")) and len(w) > 3 else w for w in found
    )


def layer_of_function(name: str) -> str | None:
    """The layer that a function such as `draw_health_bar` announces."""
    found = set(words(name))
    if found & {"and", "with"} or len(found) > 5:
        return None
    nouns = _nouns(words(name)) if found & {"draw", "render", "display", "show"} else []
    last = nouns[-1:]
    if found >= {"game", "over"} or nouns[:1] == ["next"] or not _READOUTS.isdisjoint(last):
        return HUD
    return _layer(found) or (None if _GAUGES.isdisjoint(last) else EFFECTS)


def layer_of_painter(name: str) -> str | None:
    """The layer that a class such as `ParticleSystem`, `Score` or `Track` announces for its methods."""
    found = words(name)
    if found and found[-1] in _PAINTERS:
        found = found[:-1]
    elif layer_of_thing(name) == EFFECTS:
        return None  # a subclass may be anything
    return None if _WHOLE_SCREENS.intersection(found) else _layer(set(found[-1:]))


@lru_cache(maxsize=4096)
def layer_of_thing(name: str) -> str | None:
    """The layer that a class or variable announces. The last word counts: a WallTower is a tower."""
    found = words(name)
    if found and found[0] in ("floating", "damage") and found[-1] in ("text", "number", "label"):
        return EFFECTS
    if found and found[0] in ("ui", "hud", "gui"):
        return HUD
    if found and found[0] in ("background", "bg") and _layer(set(found[1:])) is None:
        return SCENERY
    if is_generic(name) and found[-1] != "sprite":  # a RoadObject lies on the road
        return None
    return _layer(set(_nouns(found)[-1:]))


@lru_cache(maxsize=4096)
def is_actor(name: str) -> bool:
    found = words(name)
    return not ACTORS.isdisjoint(found) and found[-1] not in _ABOUT


def is_shown_piece(name: str) -> bool:
    """Whether it is the piece to come, or one that is put aside."""
    found = words(name)
    return len(found) > 1 and found[0] in _SHOWN and (found[-1] in PIECES or found[-1] in ACTORS)


def is_crowd(name: str) -> bool:
    return not _CROWDS.isdisjoint(words(name)[-1:])


def is_generic(name: str) -> bool:
    """Whether a class, such as `GameObject`, may stand for anything."""
    return not _GENERIC.isdisjoint(words(name)[-1:])


def stem(name: str) -> str:
    """`player` from `player_rect`; empty when the name says nothing."""
    parts = [part for part in _BREAK.split(name) if part and not set(words(part)) <= FILLER]
    joined = "_".join(parts).lower()
    return joined if len(joined) > 2 or joined in ACTORS else ""


def _nouns(found: tuple[str, ...]) -> list[str]:
    return [word for word in found if word not in FILLER]


def _layer(found: set[str]) -> str | None:
    for layer, known in ((HUD, HUD_WORDS), (EFFECTS, EFFECT_WORDS), (SCENERY, SCENERY_WORDS)):
        if found & known:
            return layer
    return None
