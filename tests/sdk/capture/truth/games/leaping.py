"""Pieces are (column, row) tuples. In each turn one is lifted, at times for a while, and set down afar."""

import itertools
import random

import pygame
from _arena import GRASS, RED, open_window, square

screen = open_window()
squares = list(itertools.product(range(8), range(6)))
pieces, lifted = dict(enumerate(random.sample(squares, 6))), None


def truth():
    return [(n, square(40 * x + 20, 40 * y + 20, 24)) for n, (x, y) in pieces.items()]


for tick in itertools.count():
    if tick % 8 == 2:
        lifted = random.choice(list(pieces))
        del pieces[lifted]
    if tick % 16 in (2, 14):
        pieces[lifted] = random.choice([free for free in squares if free not in pieces.values()])
    screen.fill(GRASS)
    for x, y in sorted(pieces.values()):
        pygame.draw.circle(screen, RED, (40 * x + 20, 40 * y + 20), 12)
    pygame.display.flip()
