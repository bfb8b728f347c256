"""The main thread moves the actors and flips. Other threads draw them."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import pygame
from _arena import BLUE, GRASS, RED, advance, open_window

screen = open_window()
armies = {RED: [], BLUE: []}


def draw(color):
    for walker in armies[color]:
        pygame.draw.rect(screen, color, walker.box())


def truth():
    return [((color, walker.serial), walker.box()) for color, army in armies.items() for walker in army]


with ThreadPoolExecutor(2) as painters:
    for tick in itertools.count():
        for army in armies.values():
            advance(army, tick)
        screen.fill(GRASS)
        list(painters.map(draw, armies))
        pygame.display.flip()
