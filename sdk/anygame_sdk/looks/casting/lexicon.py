"""What the words in game programmers' names suggest."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable
from itertools import pairwise

from anygame_sdk.errors import LookError
from anygame_sdk.looks.look import Role
from anygame_sdk.names import split_words

_ROLES: dict[Role, str] = {
    "hero": "ship spaceship player hero knight avatar character protagonist survivor warrior wizard "
    "mage paladin soldier starship bird samurai astronaut",
    "enemy": "enemy enemie monster mob foe creep minion boss zombie goblin orc ogre troll skeleton ghost "
    "snake worm slime bat wolf spider alien invader ufo demon dragon vampire rat bug bee chimp "
    "bandit attacker saucer drone golem goomba mummy wraith crab shark imp grunt brute phantom "
    "beast mutant",
    "tower": "flag checkpoint finish exit goal door portal tower turret castle base fort keep "
    "building house defender sentry barrack",
    "vehicle": "kart car truck vehicle racer bike buggy",
    "shot": "bullet shot projectile arrow missile rocket laser bolt fireball cannonball ball bomb shell "
    "grenade spell dart knife orb",
    "pickup": "pickup powerup coin gem heart chest loot item key star food apple fruit potion bonus "
    "treasure xp dot pellet disc token collectible gold drop upgrade medkit medikit ammo",
    "prop": "tree pine rock stone boulder bush mushroom crate box barrel wall block brick obstacle pipe "
    "ledge lift elevator trap hazard spike cactus cacti platform asteroid meteor paddle "
    "prop decoration plant",
    "burst": "explosion blast burst boom impact",
}
_ROLE_OF = {word: role for role, names in _ROLES.items() for word in names.split()}

#: Words on one line suggest one another, whether they name a kind, a subject or a material.
_AKIN = [
    frozenset(line.split())
    for line in (
        "ogre troll giant golem brute boss tank big large heavy strong elite",
        "wolf dog fox rat fast quick runner scout swift",
        "bat bee fly flying flyer drone dragon vampire",
        "ghost spirit wraith phantom",
        "saucer alien ufo invader drone",
        "ship spaceship starship plane jet fighter",
        "bird flappy chick duck",
        "skeleton zombie undead bone skull",
        "slime blob jelly ooze snake worm",
        "goblin orc imp grunt enemy creep minion",
        "frost ice freeze cold slow snow",
        "cannon cannonball missile bomb rocket mortar splash shell grenade",
        "ball puck",
        "archer arrow bow sniper basic dart",
        "fireball fire flame plasma spell bullet shot projectile",
        "castle base fort keep home house building door portal",
        "flag checkpoint finish exit goal",
        "heart health heal life hp medkit medikit potion apple food",
        "gem xp experience crystal diamond jewel",
        "coin gold money star score dot pellet disc token",
        "chest treasure loot powerup bonus upgrade",
        "tree pine bush plant forest cactus cacti",
        "rock boulder asteroid meteor obstacle",
        "spike trap hazard thorn",
        "crate box barrel",
        "block brick wall platform ledge lift elevator paddle pipe",
        "player hero knight warrior",
        "rival opponent enemy ai cpu traffic",
        "grass lawn meadow field turf",
        "dirt path trail mud earth soil lane",
        "water lake river sea pond ocean pool",
        "stone wall cobble paving dungeon ruin",
        "sand beach shore desert",
        "road track street asphalt",
        "kerb curb rumble",
        "planks plank wood bridge deck platform",
        "space starfield galaxy",
    )
]

#: The parts of a bundled look that suit only some games.
_SPACECRAFT = {"Ship", "Saucer"}
_SPECIAL = {"Bird", "Flag", "Key", "Ball", "Spike"}


def vocabulary(name: str) -> list[str]:
    """A name's words in the singular, with neighbours joined too, so that `PowerUps` gives `powerup`."""
    name = re.sub(r"-[0-9a-f]{6}$", "", name)  # capture ends a material's name with its colour
    parts = [
        word.removesuffix("s") if len(word) > 3 and word[-2:] != "ss" else word for word in split_words(name)
    ]
    return parts + [a + b for a, b in pairwise(parts) if a + b in _ROLE_OF]


def role_named(name: str) -> Role | None:
    """The role that a name gives away. The last noun decides: an `EnemyBullet` is a shot."""
    nouns = [word for piece in name.split(".") for word in reversed(vocabulary(piece)) if word in _ROLE_OF]
    if not nouns:
        return None
    return "enemy" if _ROLE_OF[nouns[0]] == "hero" and "enemy" in nouns else _ROLE_OF[nouns[0]]


def likeness(name: str, other: str) -> float:
    """4 for one name, 3 for the same words, else a mean over `other`'s words: 2 if shared, 1 if akin."""
    ours, theirs = vocabulary(name), vocabulary(other)
    if name.casefold() == other.casefold():
        return 4.0
    if ours and ours == theirs:
        return 3.0
    akin = set().union(*(group for group in _AKIN if not group.isdisjoint(ours)))
    return sum(2 if word in ours else word in akin for word in theirs) / max(len(theirs), 1)


def aptness(aliases: Iterable[str], *, in_space: bool) -> float:
    """How well a subject suits the setting, on the scale of `likeness`."""
    if not _SPACECRAFT.isdisjoint(aliases):
        return 2.0 if in_space else -1.0
    return 0.0 if _SPECIAL.isdisjoint(aliases) else -0.8


def chosen(choices: dict[str, str], names: Iterable[str], what: str) -> dict[str, str]:
    """A table from `agr.toml` with its keys case-folded and its values spelled as the look spells them."""
    known = {"".join(split_words(name)) or name: name for name in names} | {name: name for name in names}
    table = {}
    for key, value in choices.items():
        found = known.get(value) or known.get("".join(split_words(value)))
        if found is None:
            options = list(dict.fromkeys(known.values()))
            near = difflib.get_close_matches(value, options, n=1)
            advice = f"Did you mean '{near[0]}'? " if near else ""
            raise LookError(
                f"agr.toml casts '{key}' as '{value}', but the look has no such {what}. "
                f"{advice}It has: {', '.join(options)}."
            )
        table[key.casefold()] = found
    return table
