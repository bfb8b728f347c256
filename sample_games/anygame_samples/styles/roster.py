"""What every bundled look can play: the samples' kinds, and those that jam games often have."""

from __future__ import annotations

from typing import NamedTuple

from anygame_samples.finished.style import Style
from anygame_sdk.frame import Vec3
from anygame_sdk.looks.look import Role, Tag


class Kind(NamedTuple):
    role: Role
    body: int  # its usual size in a window 360 pixels high
    box: Vec3 | None = None  # length, up and width in metres, if the kart sample has it


KINDS = {
    "Knight": Kind("hero", 26),
    "Ship": Kind("hero", 28),
    "Bird": Kind("hero", 20),
    "Goblin": Kind("enemy", 20),
    "Wolf": Kind("enemy", 22),
    "Ogre": Kind("enemy", 34),
    "Bat": Kind("enemy", 18),
    "Slime": Kind("enemy", 18),
    "Skeleton": Kind("enemy", 22),
    "Ghost": Kind("enemy", 22),
    "Saucer": Kind("enemy", 28),
    "ArcherTower": Kind("tower", 32),
    "CannonTower": Kind("tower", 32),
    "FrostTower": Kind("tower", 32),
    "Castle": Kind("tower", 56),
    "Flag": Kind("tower", 30),
    "PlayerKart": Kind("vehicle", 37, (2.0, 1.3, 1.4)),
    "RivalKart": Kind("vehicle", 37, (2.0, 1.3, 1.4)),
    "Arrow": Kind("shot", 12),
    "Cannonball": Kind("shot", 8),
    "FrostBolt": Kind("shot", 10),
    "Fireball": Kind("shot", 12),
    "Ball": Kind("shot", 12),
    "Gem": Kind("pickup", 10),
    "Heart": Kind("pickup", 12),
    "Chest": Kind("pickup", 20),
    "Coin": Kind("pickup", 14, (0.9, 0.9, 0.9)),
    "Key": Kind("pickup", 14),
    "Tree": Kind("prop", 38),
    "Pine": Kind("prop", 90, (3.0, 6.0, 3.0)),
    "Rock": Kind("prop", 22),
    "Mushroom": Kind("prop", 16),
    "Crate": Kind("prop", 28, (1.2, 1.2, 1.2)),
    "Block": Kind("prop", 30),
    "Spike": Kind("prop", 20),
    "Explosion": Kind("burst", 28),
}
TAGS: dict[str, tuple[Tag, ...]] = {
    "Ship": ("spacecraft", "points_up"),
    "Saucer": ("spacecraft",),
    **dict.fromkeys(("Bird", "Flag", "Key", "Ball", "Spike"), ("niche",)),
}
#: Seen from above. The first is the one that casting takes for the look's main ground.
FLOORS = ("grass", "dirt", "stone", "water", "sand", "road", "kerb", "snow", "planks", "space")
#: Seen from the side.
WALLS = ("cliff", "brick")


def kinds_played(style: Style, subject: str) -> list[str]:
    return style.models[subject].plays.split() or [subject]


def missing(style: Style) -> list[str]:
    """The kinds and materials that a style has no art for."""
    drawn = {*style.surfaces, *(kind for name in style.models for kind in kinds_played(style, name))}
    return [name for name in (*KINDS, *FLOORS, *WALLS) if name not in drawn]
