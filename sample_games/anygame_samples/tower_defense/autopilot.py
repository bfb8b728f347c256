"""A bot that builds where towers cover the most path, then upgrades them."""

from __future__ import annotations

import random

from pygame import Vector2

from anygame_samples.arcade import STEP
from anygame_samples.tower_defense import level
from anygame_samples.tower_defense.game import Game
from anygame_samples.tower_defense.towers import TOP_LEVEL, ArcherTower, CannonTower, FrostTower, Tower

BUILD_ORDER: tuple[type[Tower], ...] = (CannonTower, FrostTower, ArcherTower, ArcherTower)
MOST_TOWERS = 11


class Autopilot:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.pause = 0.3
        self.watched = level.PATH.points[::10] + level.FLYWAY.points[::25]

    def update(self) -> None:
        self.pause -= STEP
        if self.pause > 0:
            return
        self.pause = random.uniform(0.4, 0.9)
        towers = self.game.towers
        if len(towers) < min(4 + self.game.wave, MOST_TOWERS):
            self._build(BUILD_ORDER[(len(towers) - 1) % len(BUILD_ORDER)])
        elif unfinished := [tower for tower in towers if tower.level < TOP_LEVEL]:
            self.game.upgrade(min(unfinished, key=lambda tower: tower.upgrade_cost))

    def _build(self, kind: type[Tower]) -> None:
        if self.game.gold < kind.cost:
            return
        field = level.FIELD
        width = min(field.width, 150 + 45 * len(self.game.towers))  # spread out from the entrance
        tries = (
            Vector2(field.x + random.randrange(width), field.y + random.randrange(field.h)) for _ in range(40)
        )
        if sites := [site for site in tries if self.game.has_room(site)]:
            self.game.build(kind, max(sites, key=lambda site: self._worth(site, kind.base_range)))

    def _worth(self, site: Vector2, reach: int) -> float:
        crowding = sum(site.distance_to(tower.pos) < 56 for tower in self.game.towers)
        return sum(site.distance_to(point) < reach for point in self.watched) - 7 * crowding
