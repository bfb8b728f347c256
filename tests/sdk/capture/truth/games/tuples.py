"""Actors are tuples, made anew in each frame and drawn from back to front, so only their shapes persist."""

import itertools

import pygame
from _arena import GRASS, RED, newcomers, open_window, square

screen = open_window()
enemies = []


def truth():
    return [(n, square(x, y, 16)) for n, x, y, *_ in enemies]


for tick in itertools.count():
    enemies = [(n, x + dx, y + dy, dx, dy, end) for n, x, y, dx, dy, end in enemies if end > tick]
    enemies = sorted([*enemies, *newcomers(tick)], key=lambda enemy: enemy[2])
    screen.fill(GRASS)
    for _, x, y, *_ in enemies:
        pygame.draw.circle(screen, RED, (int(x), int(y)), 8)
    pygame.display.flip()
