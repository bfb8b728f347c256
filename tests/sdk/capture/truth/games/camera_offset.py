"""The camera is subtracted as each tile and actor is drawn. Actors out of view are skipped, and come back."""

import itertools
import random

import pygame
from _arena import DIRT, GRASS, RED, advance, open_window, pan

screen = open_window((240, 180))
tiles = [[random.choice((GRASS, GRASS, DIRT)) for _ in range(12)] for _ in range(9)]
walkers = []


def true_camera():
    return camera


def truth():
    return [(walker.serial, walker.box(camera)) for walker in walkers]


for tick in itertools.count():
    advance(walkers, tick)
    camera = pan(tick)
    for row, colors in enumerate(tiles):
        for column, color in enumerate(colors):
            pygame.draw.rect(screen, color, (32 * column - camera[0], 32 * row - camera[1], 32, 32))
    for walker in walkers:
        if screen.get_rect().colliderect(walker.box(camera)):
            pygame.draw.ellipse(screen, RED, walker.box(camera))
    pygame.display.flip()
