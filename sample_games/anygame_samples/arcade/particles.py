"""Sparks that fly out of a hit."""

from __future__ import annotations

import math
import random

import pygame
from pygame import Vector2

from anygame_samples.arcade import STEP, Color
from anygame_samples.arcade.curves import direction


class Particle:
    def __init__(self, pos: Vector2, color: Color) -> None:
        self.pos = Vector2(pos)
        self.color = color
        self.velocity = direction(random.uniform(0, math.tau)) * random.uniform(40, 120)
        self.life = random.uniform(0.2, 0.45)

    def update(self) -> None:
        self.pos += self.velocity * STEP
        self.velocity *= 0.93
        self.life -= STEP

    def draw(self, screen: pygame.Surface, scroll: tuple[int, int] = (0, 0)) -> None:
        side = 3 if self.life > 0.2 else 2
        pygame.draw.rect(screen, self.color, (self.pos.x - scroll[0], self.pos.y - scroll[1], side, side))


def burst(pos: Vector2, color: Color, count: int) -> list[Particle]:
    return [Particle(pos, color) for _ in range(count)]
