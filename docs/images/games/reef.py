"""A submarine looks for treasure."""

import pygame
from greybox import Box, play, spawn


class Submarine(Box):
    color, size, velocity = "gold", (104, 58), (0.6, 0)


class Shark(Box):
    color, size, velocity = "gray60", (120, 56), (-0.6, 0)


class Jellyfish(Box):
    color, size, velocity, round = "orchid", (40, 52), (0, -0.3), True


class Clownfish(Box):
    color, size, velocity, round = "darkorange", (38, 24), (-0.8, 0), True


class Turtle(Box):
    color, size, velocity, round = "seagreen", (62, 38), (0.4, 0), True


class Crab(Box):
    color, size, velocity = "red3", (46, 32), (0.3, 0)


class Chest(Box):
    color, size = "sienna", (52, 42)


class Coral(Box):
    color, size = "salmon", (52, 56)


def draw_background(screen: pygame.Surface, tick: int) -> None:
    screen.fill((20, 90, 150))
    pygame.draw.rect(screen, (200, 180, 120), (0, 312, 640, 48))


PLACES = {
    Coral: [(280, 284), (590, 284)],
    Chest: [(490, 291)],
    Crab: [(360, 296)],
    Jellyfish: [(340, 90), (400, 225), (585, 215)],
    Clownfish: [(320, 215), (345, 245), (290, 250)],
    Turtle: [(60, 215)],
    Shark: [(540, 110)],
    Submarine: [(150, 135)],
}
play("Reef Dive", "Depth 120 m", draw_background, spawn(PLACES))
