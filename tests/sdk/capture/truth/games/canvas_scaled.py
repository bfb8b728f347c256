"""Pixel art: a small canvas is scaled to twice its size, and set between black bars."""

import itertools

import pygame
from _arena import GRASS, RED, advance, disc, open_window

screen = open_window((360, 240))
canvas, picture, walkers = pygame.Surface((160, 120)), disc(8, RED), []


def corner(walker):
    return int(walker.x) // 2 - 4, int(walker.y) // 2 - 4


def truth():
    return [(w.serial, (20 + 2 * corner(w)[0], 2 * corner(w)[1], 16, 16)) for w in walkers]


for tick in itertools.count():
    advance(walkers, tick)
    canvas.fill(GRASS)
    for walker in walkers:
        canvas.blit(picture, corner(walker))
    screen.fill((0, 0, 0))
    screen.blit(pygame.transform.scale(canvas, (320, 240)), (20, 0))
    pygame.display.flip()
