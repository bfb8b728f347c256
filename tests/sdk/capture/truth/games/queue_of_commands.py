"""A render queue of command objects, each of which lives for one frame."""

import itertools

import pygame
from _arena import GRASS, RED, advance, disc, open_window

screen = open_window()
picture, walkers = disc(16, RED), []


class DrawCall:
    def __init__(self, image, rect):
        self.image, self.rect = image, rect

    def run(self, surface):
        surface.blit(self.image, self.rect)


def truth():
    return [(walker.serial, walker.box()) for walker in walkers]


for tick in itertools.count():
    advance(walkers, tick)
    calls = [DrawCall(picture, walker.box()) for walker in walkers]
    screen.fill(GRASS)
    for call in sorted(calls, key=lambda call: call.rect.bottom):
        call.run(screen)
    pygame.display.flip()
