"""Each frame's state is made anew from the last one's, and an actor may change sides in it."""

import itertools
from dataclasses import dataclass, replace

import pygame
from _arena import BLUE, GRASS, RED, disc, open_window, square

FRAMES = 30
screen = open_window()
pictures = {"red": disc(16, RED), "blue": disc(16, BLUE)}


@dataclass(frozen=True)
class Critter:
    team: str
    x: int
    y: int


def truth():
    return [(critter.y, square(critter.x, critter.y, 16)) for critter in state]


state = [Critter("red", 20, 30 + 40 * n) for n in range(5)]
for tick in itertools.count():
    state = [replace(c, x=c.x + 4, team="blue" if 10 * tick > c.y else "red") for c in state]
    screen.fill(GRASS)
    for critter in state:
        screen.blit(pictures[critter.team], (critter.x - 8, critter.y - 8))
    pygame.display.flip()
