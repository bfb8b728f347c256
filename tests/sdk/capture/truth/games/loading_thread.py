"""While the game draws, a thread of its own paints pictures and a level on other surfaces."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import pygame
from _arena import RED, SIZE, advance, disc, level, open_window

screen = open_window()
ground, picture, walkers = level(SIZE), disc(16, RED), []


def load():
    return level(SIZE), pygame.transform.scale(disc(32, RED), (16, 16))


def truth():
    return [(walker.serial, walker.box()) for walker in walkers]


with ThreadPoolExecutor(1) as loader:
    for tick in itertools.count():
        loading = loader.submit(load)
        advance(walkers, tick)
        screen.blit(ground, (0, 0))
        for walker in walkers:
            screen.blit(picture, walker.box())
        pygame.display.flip()
        if tick % 20 == 19:
            ground, picture = loading.result()
