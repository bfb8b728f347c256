"""Stones in two colours are added to a ruled board, each colour by a line of its own."""

import itertools
import random

import pygame
from _arena import DIRT, WHITE, open_window, square

FRAMES = 24
INK = (0, 0, 0)
screen = open_window()
board = [[0] * 7 for _ in range(7)]
turns = random.sample(list(itertools.product(range(7), repeat=2)), FRAMES)


def truth():
    return [((r, c), square(30 + 30 * c, 30 + 30 * r, 28)) for r, c in turns if board[r][c]]


def show():
    screen.fill(DIRT)
    for n in range(7):
        pygame.draw.line(screen, INK, (30, 30 + 30 * n), (210, 30 + 30 * n))
        pygame.draw.line(screen, INK, (30 + 30 * n, 30), (30 + 30 * n, 210))
    for r in range(7):
        for c in range(7):
            if board[r][c] == 1:
                pygame.draw.circle(screen, INK, (30 + 30 * c, 30 + 30 * r), 14)
            elif board[r][c] == 2:
                pygame.draw.circle(screen, WHITE, (30 + 30 * c, 30 + 30 * r), 14)


for tick, (row, column) in enumerate(turns):
    board[row][column] = 1 + tick % 2
    show()
    pygame.display.flip()
