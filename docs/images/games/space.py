"""One ship against a wave of aliens."""

import random

import pygame
from greybox import Box, play, spawn


class Player(Box):
    color, size, velocity = "dodgerblue", (62, 66), (0.5, 0)


class Enemy(Box):
    color, size, velocity = "red2", (46, 44), (0, 0.4)


class Mothership(Box):
    color, size, velocity = "purple", (110, 84), (-0.3, 0.1)


class Ufo(Box):
    color, size, velocity, round = "green3", (60, 36), (0.7, 0), True


class Asteroid(Box):
    color, size, velocity, round = "gray50", (52, 52), (-0.2, 0.5), True


class Laser(Box):
    color, size, velocity = "yellow", (8, 24), (0, -1.5)


class Shield(Box):
    color, size, velocity, round = "cyan", (28, 28), (0, 0.5), True


def draw_background(screen: pygame.Surface, tick: int) -> None:
    screen.fill((8, 8, 24))
    stars = random.Random(1)
    for _ in range(70):
        pygame.draw.circle(screen, "white", (stars.randrange(640), (stars.randrange(360) + tick) % 360), 1)


PLACES = {
    Asteroid: [(70, 140), (580, 230), (520, 40)],
    Mothership: [(350, 58)],
    Enemy: [(180, 80), (245, 125), (420, 125), (485, 100)],
    Ufo: [(540, 165)],
    Shield: [(450, 250)],
    Laser: [(335, 225), (335, 270), (335, 315)],
    Player: [(305, 300)],
}
play("Star Raid", "Score 4200", draw_background, spawn(PLACES))
