"""Two copies of a backdrop slide past and wrap around, while the actors keep to the window."""

import itertools

import pygame
from _arena import RED, SIZE, WIDTH, advance, disc, level, open_window

screen = open_window()
backdrop, picture, walkers = level(SIZE), disc(16, RED), []


def true_camera():
    return 6 * tick, 0


def truth():
    return [(walker.serial, walker.box()) for walker in walkers]


for tick in itertools.count():
    advance(walkers, tick)
    slide = 6 * tick % WIDTH
    screen.blit(backdrop, (-slide, 0))
    screen.blit(backdrop, (WIDTH - slide, 0))
    for walker in walkers:
        screen.blit(picture, walker.box())
    pygame.display.flip()
