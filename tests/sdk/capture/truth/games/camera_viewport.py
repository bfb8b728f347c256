"""Everything is drawn on a surface as large as the level, and the window shows a part cut from it."""

import itertools

import pygame
from _arena import RED, advance, level, open_window, pan

screen = open_window((240, 180))
ground, world, walkers = level((400, 300)), pygame.Surface((400, 300)), []


def true_camera():
    return view.topleft


def truth():
    return [(walker.serial, walker.box(view.topleft)) for walker in walkers]


for tick in itertools.count():
    advance(walkers, tick)
    world.blit(ground, (0, 0))
    for walker in walkers:
        pygame.draw.ellipse(world, RED, walker.box())
    view = pygame.Rect(pan(tick), screen.get_size())
    screen.blit(world, (0, 0), view)
    pygame.display.flip()
