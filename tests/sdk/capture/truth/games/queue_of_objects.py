"""A render queue of fresh (depth, object) tuples and of bound methods, sorted in each frame."""

import itertools

import pygame
from _arena import BLUE, GRASS, RED, Walker, advance, disc, open_window

screen = open_window()


class Orc(Walker):
    image = disc(16, RED)


class Elf(Walker):
    def draw(self):
        pygame.draw.rect(screen, BLUE, self.box())


def truth():
    return [((type(walker), walker.serial), walker.box()) for walker in orcs + elves]


orcs, elves = [], []
for tick in itertools.count():
    advance(orcs, tick, Orc)
    advance(elves, tick, Elf)
    screen.fill(GRASS)
    for entry in sorted([(orc.y, orc) for orc in orcs], key=lambda entry: entry[0]):
        screen.blit(entry[1].image, entry[1].box())
    for _, paint in sorted([(elf.y, elf.draw) for elf in elves], key=lambda entry: entry[0]):
        paint()
    pygame.display.flip()
