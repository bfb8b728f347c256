"""The defences. A tower turns to the enemy nearest the castle and fires once it is on target."""

from __future__ import annotations

import pygame
from pygame import Vector2

from anygame_samples.arcade import STEP, Color
from anygame_samples.arcade.curves import bearing, direction, turn_between
from anygame_samples.tower_defense.enemies import Enemy
from anygame_samples.tower_defense.shots import Arrow, Cannonball, FrostBolt, Shot

TOP_LEVEL = 4
TURN_RATE = 9.0  # radians a second


class Tower:
    size = 32
    title: str
    color: Color
    cost: int
    base_range: int
    damage: float
    reload: float  # seconds
    shot: type[Shot]
    barrel_width = 4
    hits_fliers = True

    def __init__(self, pos: Vector2) -> None:
        self.pos = Vector2(pos)
        self.level = 1
        self.spent = self.cost
        self.heading = 3.14
        self.cooldown = 0.0

    @property
    def range(self) -> int:
        return self.base_range + 8 * (self.level - 1)

    @property
    def upgrade_cost(self) -> int:
        return self.cost * self.level

    @property
    def refund(self) -> int:
        return self.spent * 7 // 10

    def update(self, enemies: list[Enemy]) -> Shot | None:
        self.cooldown -= STEP
        pos, reach = self.pos, self.range
        near = [e for e in enemies if pos.distance_to(e.pos) <= reach and (self.hits_fliers or not e.flies)]
        if not near:
            return None
        target = min(near, key=lambda enemy: enemy.to_go)
        turn = turn_between(self.heading, bearing(target.pos - pos))
        self.heading += max(-TURN_RATE * STEP, min(TURN_RATE * STEP, turn))
        if self.cooldown > 0 or abs(turn) > 0.3:
            return None
        self.cooldown = self.reload * 0.9 ** (self.level - 1)
        return self.shot(pos + direction(self.heading) * 16, target, self.damage * 1.8 ** (self.level - 1))

    def draw(self, screen: pygame.Surface) -> None:
        self.draw_base(screen)
        muzzle = self.pos + direction(self.heading) * 14
        pygame.draw.line(screen, (40, 36, 44), self.pos, muzzle, self.barrel_width)
        pygame.draw.circle(screen, (40, 36, 44), self.pos, 6)

    def draw_base(self, screen: pygame.Surface) -> None:
        pygame.draw.rect(screen, self.color, (self.pos.x - 16, self.pos.y - 16, 32, 32), border_radius=4)


class ArcherTower(Tower):
    title, color, shot = "Archer", (236, 164, 52), Arrow
    cost, base_range, damage, reload = 50, 88, 9, 0.55


class CannonTower(Tower):
    title, color, shot = "Cannon", (112, 104, 128), Cannonball
    cost, base_range, damage, reload = 80, 78, 20, 1.4
    barrel_width, hits_fliers = 8, False

    def draw_base(self, screen: pygame.Surface) -> None:
        pygame.draw.circle(screen, self.color, self.pos, 16)


class FrostTower(Tower):
    title, color, shot = "Frost", (110, 214, 240), FrostBolt
    cost, base_range, damage, reload = 60, 76, 5, 0.9

    def draw_base(self, screen: pygame.Surface) -> None:
        outline = [(0, -16), (15, -8), (15, 8), (0, 15), (-16, 8), (-16, -8)]
        pygame.draw.polygon(screen, self.color, [self.pos + corner for corner in outline])


TOWERS: tuple[type[Tower], ...] = (ArcherTower, CannonTower, FrostTower)
