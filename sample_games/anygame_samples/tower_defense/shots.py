"""What towers fire. A shot homes in on its target."""

from __future__ import annotations

import pygame
from pygame import Vector2

from anygame_samples.arcade import STEP, Color
from anygame_samples.arcade.curves import bearing, direction
from anygame_samples.tower_defense.enemies import Enemy


class Shot:
    speed: float  # pixels a second
    sparks: tuple[Color, int]

    def __init__(self, pos: Vector2, target: Enemy, damage: float) -> None:
        self.pos = pos
        self.target = target
        self.damage = damage
        self.heading = bearing(target.pos - pos)

    @property
    def arrived(self) -> bool:
        return self.pos.distance_to(self.target.pos) < 5

    def update(self) -> None:
        self.heading = bearing(self.target.pos - self.pos)
        self.pos = self.pos.move_towards(self.target.pos, self.speed * STEP)

    def strike(self, enemies: list[Enemy]) -> None:
        self.target.hurt(self.damage * (1 - self.target.armour))

    def draw(self, screen: pygame.Surface) -> None:
        raise NotImplementedError


class Arrow(Shot):
    speed, sparks = 260, ((255, 240, 190), 2)

    def draw(self, screen: pygame.Surface) -> None:
        corners = [self.pos + direction(self.heading + turn) * 6 for turn in (0, 2.65, -2.65)]
        pygame.draw.polygon(screen, (255, 238, 140), corners)


class Cannonball(Shot):
    speed, sparks = 170, ((255, 160, 50), 12)

    def strike(self, enemies: list[Enemy]) -> None:
        for enemy in enemies:
            if not enemy.flies and enemy.pos.distance_to(self.pos) < 36:
                enemy.hurt(self.damage)

    def draw(self, screen: pygame.Surface) -> None:
        pygame.draw.circle(screen, (28, 28, 34), self.pos, 4)


class FrostBolt(Shot):
    speed, sparks = 200, ((190, 240, 255), 6)

    def strike(self, enemies: list[Enemy]) -> None:
        self.target.hurt(self.damage)
        for enemy in enemies:
            if enemy.pos.distance_to(self.pos) < 28:
                enemy.chill = 1.6

    def draw(self, screen: pygame.Surface) -> None:
        corners = [self.pos + corner for corner in ((0, -5), (4, 0), (0, 4), (-5, 0))]
        pygame.draw.polygon(screen, (160, 240, 255), corners)
