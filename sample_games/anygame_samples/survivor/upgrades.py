"""What the knight may learn at each level."""

from __future__ import annotations

from dataclasses import dataclass

from anygame_samples.survivor.actors import Knight


@dataclass(frozen=True)
class Upgrade:
    title: str
    detail: str
    stat: str  # an attribute of Knight
    gain: float
    most: int  # how many times it can be taken

    def apply(self, knight: Knight) -> None:
        setattr(knight, self.stat, getattr(knight, self.stat) + self.gain)
        knight.health = min(knight.full_health, knight.health + 15)


#: The strongest first.
UPGRADES = (
    Upgrade("Twin flame", "one more fireball", "volley", 1, 5),
    Upgrade("Hot coals", "more damage", "damage", 5, 8),
    Upgrade("Lance", "pierce one more foe", "pierce", 1, 3),
    Upgrade("Quick cast", "fire more often", "reload", -0.06, 4),
    Upgrade("Black powder", "more explosions", "blast", 0.15, 4),
    Upgrade("Iron heart", "20 more health", "full_health", 20, 1000),
    Upgrade("Lodestone", "pull gems from afar", "magnet", 28, 4),
    Upgrade("Swift boots", "run faster", "speed", 10, 4),
)
