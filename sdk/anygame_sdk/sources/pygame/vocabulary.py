"""What the names in a game's code say about the things that they draw."""

from __future__ import annotations

import re
from functools import lru_cache

from anygame_sdk.names import split_words
from anygame_sdk.sources.pygame.strokes import EFFECTS, HUD, SCENERY


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


MENUS = _set("menu title splash intro credit lobby")
HUD_WORDS = MENUS | _set(
    "hud ui gui button btn panel score scoreboard overlay minimap radar cursor crosshair tooltip dialog "
    "icon banner sidebar toolbar hotbar inventory widget slider checkbox gameover card dialogue modal toast "
    "notification speedometer leaderboard joystick"
)
EFFECT_WORDS = _set(
    "particle spark sparkle trail aura glow beam bar healthbar hpbar range floating floater popup smoke "
    "effect fx vfx ripple shockwave lightning confetti muzzle highlight preview puff debris cloud flash "
    "dust skid exhaust splatter ember indicator selection fog vignette snowflake flake rain raindrop"
)
#: Where actors can and cannot go.
WAYS = _set("path road track lane wall ground floor water river grid")
SCENERY_WORDS = WAYS | _set(
    "background bg backdrop tile tilemap terrain map platform grass sky starfield scenery decor decoration "
    "tuft lake pond maze pipe hill mountain kerb curb"
)
#: Actors that a backdrop may show too.
PROPS = _set("tree rock tower brick crate barrel bird building castle camp")
SHOTS = _set("bullet shot projectile missile arrow fireball rocket bomb grenade")
_OTHERS = _set(
    "player hero enemy enemie monster boss alien invader zombie ghost ball paddle ship car snake food apple "
    "fruit coin gem pellet pickup powerup item turret asteroid goal unit piece pawn character creature "
    "fighter soldier warrior knight archer mage wizard goblin orc slime skeleton dragon minion creep npc "
    "opponent rival ally allie pokemon robot tank kart truck vehicle plane spaceship ufo meteor puck chest "
    "potion ai tetromino tetrimino"
)
ACTORS = PROPS | SHOTS | _OTHERS
_CROWDS = _set("crowd squad army swarm horde mob troop snake")
#: As a name's last word, these make it about an actor, not the actor: `enemy_hp`, `draw_player_stats`.
_GAUGES = _set("hp health mana stamina")
_READOUTS = _set("stat info status live timer count instruction control help message log legend")
_ABOUT = _GAUGES | _READOUTS | _set("name text label option choice slot cost type")
#: Scenery that is only there to be looked at.
BACKDROPS = _set("background bg backdrop sky star starfield decor decoration tuft grass")
#: Names that leave the naming to something else: a piece to its whole, a class to its instances.
PIECES = _set("body segment seg part piece block")
_GENERIC = _set("entity actor object sprite character creature unit thing item")
#: Classes that hold or draw the whole game, whatever position they have.
STAGES = _set("game app application world scene level renderer manager system engine camera group state view")
_WHOLE_SCREENS = MENUS | _set("ui gui panel widget overlay")  # such a class may draw the game too
_PAINTERS = _set("renderer manager system layer emitter pool")
CAMERAS = _set("camera cam scroll offset shake viewport view cx cy ox oy")
PLACES = _set("x y pos position rect center centre centerx centery topleft loc location xy hitbox")
#: Words that name a variable's type or role, not the thing that it belongs to.
FILLER = PLACES | _set(
    "self draw render blit paint show display screen surface surf img image sprite list all new get obj "
    "object element entry data left right top bottom row col cell point"
)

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
    return _layer(set(_nouns(found)[-1:]))


@lru_cache(maxsize=4096)
def is_actor(name: str) -> bool:
    found = words(name)
    return not ACTORS.isdisjoint(found) and found[-1] not in _ABOUT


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
