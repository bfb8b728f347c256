"""Actors are drawn in batches: from a list, from a generator, and by `fblits` where there is one."""

import itertools

import pygame
from _arena import BLUE, GOLD, GRASS, RED, advance, disc, open_window

screen = open_window()
red, blue, gold = disc(16, RED), disc(16, BLUE), disc(16, GOLD)
bats, rats, bees = [], [], []
fastest = "fblits" if hasattr(screen, "fblits") else "blits"


def truth():
    return [((n, walker.serial), walker.box()) for n, kin in enumerate((bats, rats, bees)) for walker in kin]


for tick in itertools.count():
    for kin in (bats, rats, bees):
        advance(kin, tick)
    screen.fill(GRASS)
    screen.blits([(red, bat.box()) for bat in bats])
    screen.blits(((blue, rat.box().topleft) for rat in rats), False)
    getattr(screen, fastest)([(gold, bee.box().topleft) for bee in bees])
    pygame.display.flip()
