"""The attackers, and the waves that they come in."""

from __future__ import annotations

import random

import pygame
from pygame import Vector2

from anygame_samples.arcade import FLASH_SECONDS, STEP, WHITE, Color
from anygame_samples.arcade.curves import bearing, direction
from anygame_samples.tower_defense.level import FLYWAY, PATH


class Enemy:
    size: int
    color: Color
    speed: float  # pixels a second
    base_health: float
    bounty: int
    armour = 0.0  # the share of an arrow's damage that it shrugs off
    flies = False
    threat = 1  # lives lost when it reaches the castle

    def __init__(self, wave: int) -> None:
        self.route = FLYWAY if self.flies else PATH
        self.full_health = self.health = self.base_health * (1 + 0.15 * (wave - 1) + 0.0115 * (wave - 1) ** 2)
        self.travelled = 0.0
        self.lane = Vector2(random.uniform(-4, 4), random.uniform(-7, -1))
        self.pos = self.route.at(0) + self.lane
        self.heading = 0.0
        self.flash = 0.0
        self.chill = 0.0  # seconds left at half speed

    @property
    def to_go(self) -> float:
        """Pixels left to the castle's wall."""
        return self.route.length - 30 - self.travelled

    def update(self) -> None:
        self.travelled += self.speed * STEP * (0.5 if self.chill > 0 else 1.0)
        pos = self.route.at(self.travelled) + self.lane
        self.heading = bearing(pos - self.pos)
        self.pos = pos
        self.flash -= STEP
        self.chill -= STEP

    def hurt(self, damage: float) -> None:
        self.health -= damage
        if self.flash < -2 * FLASH_SECONDS:  # under steady fire it blinks, and does not stay white
            self.flash = FLASH_SECONDS

    @property
    def shade(self) -> Color:
        return WHITE if self.flash > 0 else self.color

    def draw(self, screen: pygame.Surface) -> None:
        pygame.draw.circle(screen, self.shade, self.pos, self.size // 2)
        for side in (-0.55, 0.55):
            eye = self.pos + direction(self.heading + side) * self.size * 0.3
            pygame.draw.circle(screen, (30, 24, 30), eye, 2)


class Goblin(Enemy):
    size, color, speed, base_health, bounty = 20, (176, 222, 48), 50, 30, 4


class Wolf(Enemy):
    size, color, speed, base_health, bounty = 22, (84, 92, 116), 88, 22, 4

    def draw(self, screen: pygame.Surface) -> None:
        corners = [self.pos + direction(self.heading + turn) * 12 for turn in (0, 1.3, 2.5, -2.5, -1.3)]
        pygame.draw.polygon(screen, self.shade, corners)


class Ogre(Enemy):
    size, color, speed, base_health, bounty = 30, (204, 70, 56), 32, 150, 16
    armour, threat = 0.5, 3


class Bat(Enemy):
    size, color, speed, base_health, bounty = 18, (138, 62, 190), 62, 16, 3
    flies = True

    def draw(self, screen: pygame.Surface) -> None:
        outline = [(0, -3), (8, -9), (8, 2), (0, 8), (-9, 2), (-9, -9)]
        pygame.draw.polygon(screen, self.shade, [self.pos + corner for corner in outline])


def muster(wave: int) -> list[type[Enemy]]:
    """Who comes in a wave, in marching order. Every third wave is a pack, a swarm or a siege in turn."""
    ranks: list[type[Enemy]] = [Goblin] * (5 + wave) + [Wolf] * (1 + wave // 2)
    ranks += [Bat] * (1 + wave // 2) + [Ogre] * (wave // 2)
    if wave % 3 == 0:
        specials: list[list[type[Enemy]]] = [[Ogre] * (wave // 4), [Wolf] * wave, [Bat] * wave]
        ranks += specials[wave // 3 % 3]
    random.shuffle(ranks)
    return ranks
