"""A render queue that holds only (depth, picture, Rect), so the actors are not on the stack when it draws."""

import itertools

import pygame
from _arena import BLUE, GRASS, RED, advance, disc, open_window

screen = open_window()
pictures, walkers = [disc(16, RED), disc(16, BLUE)], []


def flush(queue):
    for _, picture, rect in sorted(queue, key=lambda entry: entry[0]):
        screen.blit(picture, rect)


def truth():
    return [(walker.serial, walker.box()) for walker in walkers]


for tick in itertools.count():
    advance(walkers, tick)
    screen.fill(GRASS)
    flush([(walker.y, pictures[walker.serial % 2], walker.box()) for walker in walkers])
    pygame.display.flip()
