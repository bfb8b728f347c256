"""A wizard raids a dragon's hoard."""

import pygame
from greybox import Box, play, spawn

MAP = """
################
#.....#........#
#.....#........#
#..............#
#..............#
#..............#
#.....#........#
#.....#........#
################
"""


class Wizard(Box):
    color, size, velocity = "royalblue", (44, 56), (0.4, 0)


class Skeleton(Box):
    color, size, velocity = "gray85", (36, 50), (-0.4, 0)


class Spider(Box):
    color, size, velocity, round = "purple", (46, 36), (-0.3, -0.1), True


class Dragon(Box):
    color, size, velocity = "red3", (104, 88), (-0.2, 0)


class Fireball(Box):
    color, size, velocity, round = "orange", (26, 20), (1.5, 0), True


class Chest(Box):
    color, size = "goldenrod", (42, 34)


class Potion(Box):
    color, size, round = "hotpink", (22, 28), True


class Torch(Box):
    color, size = "yellow", (18, 36)


class Barrel(Box):
    color, size = "sienna", (32, 38)


def draw_background(screen: pygame.Surface, tick: int) -> None:
    screen.fill((70, 64, 62))
    for row, line in enumerate(MAP.split()):
        for column, mark in enumerate(line):
            if mark == "#":
                pygame.draw.rect(screen, (120, 120, 134), (40 * column, 40 * row, 40, 40))


PLACES = {
    Torch: [(180, 62), (460, 62)],
    Barrel: [(64, 66), (100, 66), (575, 295)],
    Chest: [(570, 75)],
    Potion: [(290, 290)],
    Skeleton: [(340, 120), (385, 250)],
    Spider: [(480, 290)],
    Dragon: [(520, 170)],
    Fireball: [(150, 180), (215, 180)],
    Wizard: [(130, 180)],
}
play("Dungeon Raid", "Floor 3", draw_background, spawn(PLACES))
